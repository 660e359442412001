"""Gathers all that is wrong in an input, and words it as one error."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple, Self

from .errors import InputError
from .names import counted, fold, printable
from .toml_lexer import key_lines

Key = tuple[str | int, ...]
"""The way to a value: names, and list positions counted from 0."""

MOST_LISTED = 100


class Mistake(NamedTuple):
    key: Key
    message: str
    unknown: str = ""
    """The name that was not found, if that is the mistake."""
    offset: int = 0
    """Where the mistake is within a text, which may run over several lines."""


class MistakesError(InputError):
    """Carries its mistakes, so that a caller who knows their file can add the lines."""

    mistakes: tuple[Mistake, ...] = ()

    @classmethod
    def of(cls, mistake: Mistake) -> Self:
        """For a check on a table that blames one of its entries."""
        error = cls(mistake.message)
        error.mistakes = (mistake,)
        return error


def dotted(key: Key) -> str:
    """The key as users write it."""
    return ".".join(str(part + 1) if isinstance(part, int) else part for part in key)


@dataclass(frozen=True)
class Input:
    """Where an input came from: a file and its text, or a call in Python."""

    name: str
    text: str = ""
    folder: Path = Path()
    """Where the files that it names are looked for."""

    def refuse(self, mistakes: Sequence[Mistake]) -> None:
        """Raise if there is any mistake."""
        if mistakes:
            raise self.error(mistakes) from None

    def error(self, mistakes: Sequence[Mistake]) -> MistakesError:
        distinct = tuple(dict.fromkeys(mistakes))[:MOST_LISTED]
        error = MistakesError(
            self.listing((self._line(mistake.key), _worded(mistake)) for mistake in distinct)
        )
        error.mistakes = distinct
        return error

    def listing(self, messages: Iterable[tuple[int, str]]) -> str:
        """One message from several, each given with its line, or with 0."""
        entries = [
            (f"line {line}: " if line else "") + "\n    ".join(map(printable, text.split("\n")))
            for line, text in sorted(messages, key=lambda message: message[0])
        ]
        if len(entries) == 1:
            return f"{printable(self.name)}: {entries[0]}"
        count = counted(len(entries), "mistake") if len(entries) < MOST_LISTED else "many mistakes"
        return "\n  ".join([f"{printable(self.name)} has {count}:", *entries[:MOST_LISTED]])

    def _line(self, key: Key) -> int:
        """The line of the key or, if the file omits it, of the table that should hold it."""
        path = dotted(key)[:1_000]
        while path:
            if line := self._lines.get(path) or self._lines.get(fold(path)):
                return line
            path = path.rpartition(".")[0]
        return 0

    @cached_property
    def _lines(self) -> dict[str, int]:
        """The first line of each key, both as written and folded."""
        written = {dotted(key): line for key, line in reversed(list(key_lines(self.text)))}
        return {fold(path): line for path, line in written.items()} | written


def _worded(mistake: Mistake) -> str:
    where = printable(dotted(mistake.key)[:300])
    return f"{where}: {mistake.message}" if where else mistake.message
