"""The catalogue through which every sentence for people passes.

A message is a whole sentence in English, with named fields in braces. The English is also its key
in the catalogue of another language, so it must stand in the call as a literal.
"""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from gettext import NullTranslations

_ENGLISH = NullTranslations()
_catalogue: ContextVar[NullTranslations] = ContextVar("catalogue", default=_ENGLISH)


def say(message: str, /, **fields: object) -> str:
    """The message in the reader's language. Give numbers as numbers: "{games:,}", "{rate:.1%}"."""
    return translated(message).format(**fields)


def say_count(one: str, many: str, count: int, /, **fields: object) -> str:
    """The form that suits `count`, which is also a field."""
    return translated_count(one, many, count).format(count=count, **fields)


def to_say(message: str) -> str:
    """Marks a message that is kept in a table, for `say` to word once the language is known."""
    return message


def say_number(value: float, spec: str = "") -> str:
    """A number that stands alone, in a cell or on an axis. `spec` is as for `format`."""
    return format(value, spec)


def translated(message: str) -> str:
    """With its fields still open. For templates, which fill in their own."""
    return _catalogue.get().gettext(message)


def translated_count(one: str, many: str, count: int) -> str:
    return _catalogue.get().ngettext(one, many, count)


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
