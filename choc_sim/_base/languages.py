"""Chooses the language of messages: by an argument, or else by the file or the run at hand."""

import inspect
import io
import re
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext, suppress
from functools import cache, wraps
from gettext import GNUTranslations, NullTranslations
from os import PathLike
from pathlib import Path
from typing import Concatenate, Literal, ParamSpec, Protocol, TypeVar, get_args

from .errors import InputError
from .messages import is_language_chosen, say, speaking
from .names import fold, nearest, shown

Language = Literal["en", "fr"]
LANGUAGES: tuple[Language, ...] = get_args(Language)
CATALOGUES = Path(__file__).with_name("catalogues")

# The key is looked for in the bare text, so that even a file that cannot be parsed is refused in
# its own language. In run.json it has quotes and a colon.
_LANGUAGE_KEY = re.compile(rb"""(?im)^[\t ]*"?language"?[\t ]*[=:][\t ]*["'](\w\w)["']""")
_MOST_BYTES = 1 << 20


class Speaker(Protocol):
    @property
    def language(self) -> str: ...


Owner = TypeVar("Owner", bound=Speaker)
Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


def in_language(chosen: object, otherwise: object = None) -> AbstractContextManager[None]:
    """The chosen one; or the one that is being spoken, if somebody chose it; or `otherwise`."""
    if chosen is None:
        code = None if is_language_chosen() else otherwise
        return speaking(_catalogue(code)) if code in LANGUAGES else nullcontext()
    if fold(str(chosen)) not in LANGUAGES:
        choices = nearest(str(chosen), LANGUAGES)
        raise InputError(
            say("{value} is not a language. {choices}", value=shown(chosen), choices=choices)
        )
    return speaking(_catalogue(fold(str(chosen))))


def multilingual(command: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """The command speaks its argument `language`, or else that of its first argument."""
    first = next(iter(inspect.signature(command).parameters))

    @wraps(command)
    def spoken(*arguments: Arguments.args, **keywords: Arguments.kwargs) -> Result:
        subject = arguments[0] if arguments else keywords.get(first)
        with in_language(keywords.get("language"), language_of(subject)):
            return command(*arguments, **keywords)

    return spoken


def in_own_language(
    method: Callable[Concatenate[Owner, Arguments], Result],
) -> Callable[Concatenate[Owner, Arguments], Result]:
    """For what a result says later, long after the call that chose its language."""

    @wraps(method)
    def spoken(self: Owner, /, *arguments: Arguments.args, **keywords: Arguments.kwargs) -> Result:
        with in_language(self.language if self.language in LANGUAGES else None):
            return method(self, *arguments, **keywords)

    return spoken


def language_of(subject: object) -> str | None:
    """Of an experiment or a run: an object, a file or an output folder."""
    if not isinstance(subject, str | PathLike):
        return getattr(subject, "language", None)
    with suppress(OSError, ValueError, RuntimeError):
        path = Path(subject).expanduser()
        if (file := path / "run.json" if path.is_dir() else path).is_file():
            with file.open("rb") as opened:
                # Without its zeros and its byte-order mark, UTF-16 reads as plain text.
                text = opened.read(_MOST_BYTES).replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe")
            if found := _LANGUAGE_KEY.search(text):
                return found[1].decode().lower()
    return None


@cache
def _catalogue(code: str) -> NullTranslations:
    if code == "en":
        return NullTranslations()
    from babel.messages.mofile import write_mo
    from babel.messages.pofile import read_po

    compiled = io.BytesIO()
    with (CATALOGUES / f"{code}.po").open("rb") as file:
        write_mo(compiled, read_po(file))
    compiled.seek(0)
    return GNUTranslations(compiled)
