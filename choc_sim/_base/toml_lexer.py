"""Splits TOML into lexemes, to learn what a parser does not tell: where things are."""

import re
import tomllib
from bisect import bisect_right
from collections.abc import Iterator
from typing import NamedTuple

# A text that is never closed ends with its line, so that broken files can be split too.
_LEXEME = re.compile(
    r"""(?P<comment>\#.*)
    |(?P<text>"{3}(?:[^"\\]|\\[\s\S]|"(?!""))*+"{3,5}|'{3}(?:[^']|'(?!''))*+'{3,5}
        |"(?:[^"\\\n]|\\.?)*+"?|'[^'\n]*+'?)
    |(?P<space>[^\S\n]+)
    |(?P<mark>[\[\]{}=,.\n])
    |(?P<word>[^\s\[\]{}=,.\#"']+)""",
    re.VERBOSE,
)


class Lexeme(NamedTuple):
    kind: str
    text: str
    line: int
    in_key: bool
    """Whether it stands in a key or a [heading], not in a value."""
    depth: int
    """How many lists and inline tables are open after it."""
    start: int


def lexemes(text: str) -> Iterator[Lexeme]:
    """Every piece of the text, in order."""
    line, in_key = 1, True
    brackets: list[str] = []
    for match in _LEXEME.finditer(text):
        piece = match[0]
        if piece == "{" or (piece == "[" and not in_key):
            brackets.append(piece)
            in_key = piece == "{"
        elif piece in ("]", "}") and brackets:
            brackets.pop()
            in_key = False
        elif piece == "=":
            in_key = False
        elif (piece == "," and brackets[-1:] == ["{"]) or (piece == "\n" and not brackets):
            in_key = True
        yield Lexeme(match.lastgroup or "", piece, line, in_key, len(brackets), match.start())
        line += piece.count("\n")


def line_within(lexeme: Lexeme, offset: int) -> int:
    """The line of one character of a text, once its escapes are read."""
    quotes, lines = lexeme.text[:3], lexeme.text.split("\n")

    def length(count: int) -> int:
        start = "\n".join(lines[:count])
        return len(tomllib.loads(f"key = {start}\n{quotes}")["key"])

    return lexeme.line + bisect_right(range(1, len(lines)), offset, key=length)


def definitions(text: str) -> Iterator[tuple[tuple[str, ...], Lexeme]]:
    """Each key and value of valid TOML, with its full key. Positions count from 1."""
    repeats: dict[tuple[str, ...], int] = {}
    # The key of the current heading, then of each open bracket.
    parents: list[tuple[str, ...]] = [()]
    key: tuple[str, ...] = ()
    previous = ""
    for lexeme in lexemes(text):
        piece = lexeme.text
        if lexeme.kind in ("space", "comment"):
            continue
        if lexeme.depth == len(parents):
            parents.append(key)
            key = (*key, "1") if piece == "[" else key
        elif lexeme.depth < len(parents) - 1:
            key = parents.pop()
        elif not lexeme.in_key:
            if piece == ",":
                key = (*parents[-1], str(int(key[-1]) + 1))
            elif piece != "\n":
                yield key, lexeme
        elif piece in (",", "\n"):
            key = parents[-1]
        elif piece == "[":
            key = ()
        elif piece == "]":
            if previous == "]":
                repeats[key] = repeats.get(key, 0) + 1
                key = (*key, str(repeats[key]))
                yield key, lexeme
            parents = [key]
        elif lexeme.kind != "mark":
            key = (*key, tomllib.loads(f"key = {piece}")["key"] if lexeme.kind == "text" else piece)
            yield key, lexeme
        previous = piece
