"""Parses TOML as people type it: mends what has one meaning, and explains the rest."""

import re
import tomllib
from collections.abc import Iterator
from itertools import groupby
from typing import Any

from . import limits
from .errors import InputError
from .messages import say, to_say
from .mistakes import MOST_LISTED, Input
from .names import printable
from .toml_lexer import Lexeme, lexemes
from .values import THOUSANDS

_PLAIN_KEY = re.compile(r"[A-Za-z0-9_-]+")
_OTHER_KEY = re.compile(r"[\w-]+|\*")
# These come along with text that is pasted from a web page or from another file.
_INVISIBLE = re.compile("[\u200b\u2060\ufeff]")
_MEANT_ESCAPE = re.compile(r'\\(?:[\\"]|u[0-9A-Fa-f]{4}|U[0-9A-Fa-f]{8})')
_STRAY_BACKSLASH = re.compile(r"\\[^btnfr]")
_PATH = re.compile(r'\.(toml|py)(:\w+)?"$', re.IGNORECASE)
_WHERE = re.compile(r" \(at (?:line (\d+), column \d+|end of document)\)$")
_BACKSLASH = to_say(
    "a backslash between double quotes starts an escape. Write a Windows path with / "
    "or between single quotes: 'C:\\games\\rules.toml'."
)
# Each is looked for in a line whose texts are emptied and whose comment is gone.
_SLIPS = {
    re.compile(pattern): explanation
    for pattern, explanation in {
        "[\u201c\u201d\u201e\u00ab\u00bb\u2018]|(?<!\\w)\u2019": to_say(
            'curly quotes, as a word processor makes them. Use straight quotes: "name".'
        ),
        "\u2019": to_say('a name with a curly apostrophe needs straight quotes around it: "name".'),
        r'\w""': to_say('a name with an apostrophe needs straight quotes around it: "l\'épée".'),
        r"= *[-+]?\d+(,\d+(?![\w ]*=)|( \d{3})+\b)|\d,0\d": to_say(
            "a decimal comma, or a separator in a number. "
            "Write decimals with a point (0.002), and large numbers as 50000 or 50_000."
        ),
        r"[=\[,] *[\d.]+ *%": to_say(
            "a percentage. Write a fraction, 0.02, or block_percent = 50."
        ),
        r"^ *\[* *[\w.-]+ +\w[\w .-]*[=\]]": to_say(
            'a name with spaces needs quotes: "Black Knight".'
        ),
        r"= *(?!(?i:true|false)\b|inf\b|nan\b)[^\W\d]": to_say(
            'a text needs straight quotes ("name"), and yes or no is written true or false.'
        ),
        r"(^|[{,]) *[\w\"]+ *:": to_say("a colon. Write key = value."),
        r"[=\[,] *0\d": to_say("a number cannot start with 0. Write 3, not 03."),
        "^ *```": to_say("a Markdown fence, copied along with an example. Delete this line."),
        ";": to_say("a semicolon. Separate values with commas, and start a comment with #."),
    }.items()
}
# By how the parser's own English reason starts.
_PARSER_ADVICE = {
    "Cannot overwrite a value": to_say(
        "not valid TOML: this key is given twice. Keep one of the two."
    ),
    "Invalid initial character for a key part": to_say(
        "not valid TOML: a key is missing or misspelt. A {{ ... }} table stays on one line, "
        "with no comma at its end."
    ),
    "Illegal character '\\n'": to_say("not valid TOML: a closing quote is missing."),
    "Unterminated string": to_say("not valid TOML: a closing quote is missing."),
    "Invalid value": to_say("not valid TOML: a value is missing or cannot be read."),
    "Invalid statement": to_say("not valid TOML: a line must start with a key, a [table] or #."),
    "Expected newline": to_say("not valid TOML: something follows where the line should end."),
    "Expected '='": to_say("not valid TOML: = is missing after a key."),
    "Expected ']": to_say("not valid TOML: a heading lacks its closing bracket."),
    "Unclosed array": to_say("not valid TOML: a list lacks a comma or its closing bracket."),
    "Unclosed inline table": to_say(
        "not valid TOML: a {{ ... }} table lacks a comma or its closing brace."
    ),
    "Cannot declare": to_say("not valid TOML: this table is given twice. Keep one heading."),
    "Duplicate inline table key": to_say(
        "not valid TOML: a key is given twice in this table. Keep one of the two."
    ),
}
_MOST_PARSES = 5


def parse_toml(source: Input) -> tuple[dict[str, Any], str]:
    """The data, and the mended text that it was parsed from."""
    pieces = list(lexemes(source.text))
    text = "".join(map(_mended, pieces))
    lines = text.split("\n")
    problems = dict(_too_deep(pieces))
    if not problems:
        problems = dict(_ambiguities(pieces))
        try:
            data = tomllib.loads(text)
        except tomllib.TOMLDecodeError:
            problems = dict(_slips(pieces)) | problems
            problems |= _parser_problems(lines, problems)
        except ValueError:
            problems[0] = say("a number has thousands of digits.")
    if problems:
        written = source.text.split("\n")
        raise InputError(source.listing(_quoted(written, *problem) for problem in problems.items()))
    return data, text


def _mended(lexeme: Lexeme) -> str:
    if lexeme.kind == "space" and lexeme.text.strip(" \t"):
        return " "  # French keyboards and word processors put in no-break spaces.
    if lexeme.kind != "word":
        return lexeme.text
    word = _INVISIBLE.sub("", lexeme.text)
    if not lexeme.in_key:
        return word.lower() if word.lower() in ("true", "false") else word
    return f'"{word}"' if not _PLAIN_KEY.fullmatch(word) and _OTHER_KEY.fullmatch(word) else word


def _ambiguities(pieces: list[Lexeme]) -> Iterator[tuple[int, str]]:
    """What a parser might accept, and read otherwise than the user does."""
    for at, lexeme in enumerate(pieces):
        if lexeme.text.startswith('"') and not lexeme.text.startswith('"""'):
            text = _MEANT_ESCAPE.sub("", lexeme.text)
            # In "games\new.toml", a parser sees a line break where the user sees a folder.
            if _STRAY_BACKSLASH.search(text) or ("\\" in text and _PATH.search(text)):
                yield lexeme.line, say(_BACKSLASH)
        elif lexeme.text == "000" and not lexeme.in_key:
            number = "".join(piece.text for piece in pieces[at - 2 : at + 1])
            if THOUSANDS.fullmatch(number):
                message = say(
                    "{number} may be meant as thousands. "
                    "Write decimals with a point (0.002), and large numbers as 50000 or 50_000.",
                    number=number,
                )
                yield lexeme.line, message


def _too_deep(pieces: list[Lexeme]) -> Iterator[tuple[int, str]]:
    dots = 0
    for lexeme in pieces:
        dots = dots + (lexeme.text == ".") if lexeme.in_key and lexeme.text != "\n" else 0
        if lexeme.depth + dots > limits.NESTING:
            message = say("nested too deeply: the limit is {limit} levels.", limit=limits.NESTING)
            yield lexeme.line, message
            return


def _slips(pieces: list[Lexeme]) -> Iterator[tuple[int, str]]:
    for line, group in groupby(pieces, lambda lexeme: lexeme.line):
        stand_ins = {"text": '""', "comment": "", "space": " "}
        code = "".join(stand_ins.get(lexeme.kind, lexeme.text) for lexeme in group)[:1_000]
        if explanation := next((text for slip, text in _SLIPS.items() if slip.search(code)), None):
            yield line, say(explanation)


def _parser_problems(lines: list[str], known: dict[int, str]) -> dict[int, str]:
    """What else the parser finds, when each faulty line in turn is taken out."""
    found: dict[int, str] = {}
    while len(found) < _MOST_PARSES and len(known) < MOST_LISTED:
        faulty = known.keys() | found.keys()
        # Without a heading, or a line of a long list, what follows would be blamed wrongly.
        last = min((at for at in faulty if not _stands_alone(lines, at)), default=len(lines) + 1)
        kept = ("" if at in faulty else line for at, line in enumerate(lines, 1))
        try:
            tomllib.loads("\n".join(kept))
            break
        except ValueError as error:
            where = _WHERE.search(str(error))
            line = int(where[1]) if where and where[1] else len(lines)
            if line >= last or line in faulty:
                break
            reason = _WHERE.sub("", str(error))
            fitting = (text for start, text in _PARSER_ADVICE.items() if reason.startswith(start))
            advice = next(fitting, to_say("not valid TOML: {reason}."))
            found[line] = say(advice, reason=reason[:200])
    return found


def _stands_alone(lines: list[str], line: int) -> bool:
    text = lines[line - 1]
    return "=" in text and text.count("[") == text.count("]") and not text.rstrip().endswith(",")


def _quoted(lines: list[str], line: int, explanation: str) -> tuple[int, str]:
    excerpt = printable(lines[line - 1].strip()[:100]) if line else ""
    return line, f"{explanation}\n{excerpt}".strip()
