"""Gathers all that is wrong in an input, and words it as one error."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple, Self

from .errors import InputError
from .messages import say, say_count
from .names import fold, printable
from .toml_lexer import Lexeme, definitions, line_within

Key = tuple[str | int, ...]
"""The way to a value: names, and list positions counted from 0."""

MOST_LISTED = 100


class Mistake(NamedTuple):
    key: Key
    message: str
    unknown: str = ""
    """The name that was not found, if that is the mistake."""
    offset: int | None = None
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
            self.listing((self._line(mistake), _worded(mistake)) for mistake in distinct)
        )
        error.mistakes = distinct
        return error

    def listing(self, messages: Iterable[tuple[int, str]]) -> str:
        """One message from several, each given with its line, or with 0."""
        entries = []
        for line, text in sorted(messages, key=lambda message: message[0]):
            entry = "\n    ".join(map(printable, text.split("\n")))
            entries.append(
                say("line {line}: {mistake}", line=line, mistake=entry) if line else entry
            )
        file = printable(self.name)
        if len(entries) == 1:
            return say("{file}: {mistake}", file=file, mistake=entries[0])
        if len(entries) < MOST_LISTED:
            heading = say_count(
                "{file} has {count:,} mistake:",
                "{file} has {count:,} mistakes:",
                len(entries),
                file=file,
            )
        else:
            heading = say("{file} has many mistakes:", file=file)
        return "\n  ".join([heading, *entries[:MOST_LISTED]])

    def _line(self, mistake: Mistake) -> int:
        """The line of the value or, if the file omits it, of the table that should hold it."""
        path = dotted(mistake.key)[:1_000]
        while path:
            if lexeme := self._lexemes.get(path) or self._lexemes.get(fold(path)):
                return (
                    lexeme.line if mistake.offset is None else line_within(lexeme, mistake.offset)
                )
            path = path.rpartition(".")[0]
        return 0

    @cached_property
    def _lexemes(self) -> dict[str, Lexeme]:
        """Where each key is first defined, both as written and folded; for a text, the text."""
        written: dict[str, Lexeme] = {}
        for key, lexeme in definitions(self.text):
            first = written.setdefault(dotted(key), lexeme)
            if first.in_key and not lexeme.in_key and lexeme.kind == "text":
                written[dotted(key)] = lexeme
        return {fold(path): lexeme for path, lexeme in reversed(written.items())} | written


def _worded(mistake: Mistake) -> str:
    where = printable(dotted(mistake.key)[:300])
    return say("{key}: {mistake}", key=where, mistake=mistake.message) if where else mistake.message
