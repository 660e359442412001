"""The catalogue through which every sentence for people passes.

A message is a whole sentence in English, with named fields in braces. The English is also its key
in the catalogue of another language, so it must stand in the call as a literal.
"""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from gettext import NullTranslations
from numbers import Real
from string import Formatter
from typing import Any

_ENGLISH = NullTranslations()
_catalogue: ContextVar[NullTranslations | None] = ContextVar("catalogue", default=None)
"""None until a language is chosen."""
_NO_BREAK = "\N{NO-BREAK SPACE}"
_MARKS_OF_NUMBERS = {"fr": str.maketrans({",": _NO_BREAK, ".": ",", "%": f"{_NO_BREAK}%"})}
_UNSIGNED_PERCENTAGE = re.compile(r"(?P<width>\d*)\.(?P<decimals>\d+)%")


class _Figures(Formatter):
    def format_field(self, value: Any, format_spec: str) -> str:
        """A number without a format is one that users might type, and stays as files have it."""
        if not format_spec or not isinstance(value, Real):
            return format(value, format_spec)
        return _rounded(value, format_spec).translate(_MARKS_OF_NUMBERS.get(language(), {}))


def _rounded(value: Any, spec: str) -> str:
    """Rounding never turns a few losses into 100%, or a few wins into 0%, and never gives -0."""
    if (percentage := _UNSIGNED_PERCENTAGE.fullmatch(spec)) and 0 < value < 1:
        bare, least = f".{percentage['decimals']}%", 10.0 ** -(int(percentage["decimals"]) + 2)
        for end, bound in (0, f"<{least:{bare}}"), (1, f">{1 - least:{bare}}"):
            if format(value, bare) == format(end, bare):
                return bound.rjust(int(percentage["width"] or 0))
    zero = format(abs(value * 0), spec)
    return zero if format(abs(value), spec) == zero else format(value, spec)


_FIGURES = _Figures()


def say(message: str, /, **fields: object) -> str:
    """The message in the reader's language. Give numbers as numbers: "{games:,}", "{rate:.1%}"."""
    return _FIGURES.vformat(translated(message), (), fields)


def say_count(one: str, many: str, count: int, /, **fields: object) -> str:
    """The form that suits `count`, which is also a field."""
    return _FIGURES.vformat(translated_count(one, many, count), (), {"count": count, **fields})


def to_say(message: str) -> str:
    """Marks a message that is kept in a table, for `say` to word once the language is known."""
    return message


def say_number(value: float, spec: str = "") -> str:
    """A number that stands alone, in a cell or on an axis. `spec` is as for `format`."""
    return _FIGURES.format_field(value, spec)


def say_rate(rate: float, sign: bool = False) -> str:
    """In per cent to one decimal, for a column or an axis that says so. A difference has a sign."""
    return (
        say_number(rate * 100, "+z.1f") if sign else say_number(rate, ".1%").rstrip(f"%{_NO_BREAK}")
    )


def language() -> str:
    """The code of the language that is being spoken. Each catalogue gives its own for "en"."""
    return translated(to_say("en"))


def is_language_chosen() -> bool:
    return _catalogue.get() is not None


def translated(message: str) -> str:
    """With its fields still open. For templates, which fill in their own."""
    return (_catalogue.get() or _ENGLISH).gettext(message)


def translated_count(one: str, many: str, count: int) -> str:
    return (_catalogue.get() or _ENGLISH).ngettext(one, many, count)


def all_of(items: Iterable[str]) -> str:
    """As in "a, b and c". Empty if there are none."""
    return _series(list(items), to_say("{others} and {last}"))


def any_of(items: Iterable[str]) -> str:
    """As in "a, b or c". Empty if there are none."""
    return _series(list(items), to_say("{others} or {last}"))


@contextmanager
def speaking(catalogue: NullTranslations) -> Iterator[None]:
    """Word the messages of this block, in this thread alone, from another catalogue."""
    before = _catalogue.set(catalogue)
    try:
        yield
    finally:
        _catalogue.reset(before)


def _series(items: list[str], ending: str) -> str:
    if len(items) < 2:
        return "".join(items)
    return say(ending, others=", ".join(items[:-1]), last=items[-1])
