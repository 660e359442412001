"""What a cell may hold, and how each form of it is read and written.

Reading raises ValueError, with the remedy. Whatever is written reads back exactly: a text that
would not is put between double quotes.
"""

import re
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from itertools import groupby
from typing import Any, NamedTuple

from ..._base import limits
from ..._base.messages import say, to_say
from ..._base.names import nearest, shown
from ..._base.spreadsheets.cells import Cell, Value, tidied
from ..._base.validation import fields_of
from ..tables.components import Face, Power
from .terms import ANSWERS, KINDS, MOMENTS, NUMBERS, PATTERNS, WORDS, Terms

NO_MOMENT = ""
"""Stands for the moment of a talent that names none."""

_QUOTED = re.compile('(?s)\\s*["\u201c\u00ab](.*)["\u201d\u00bb]\\s*')
_NUMBERED = re.compile(
    r"(?P<before>\D*?) ?[:=]? ?(?P<number>\d{1,9}) ?(?P<percent>%?) ?(?P<after>\D*)"
)
_FACES = re.compile(
    r"(?:^|[,;\n/|]) *([1-6])(?: ?(?:[-\u2013à]|to) ?([1-6]))?(?: ?[:=] *| +(?=[^\W\d]|\"))"
)


class Form(NamedTuple):
    read: Callable[[Cell], Any]
    """Gives None for a cell that says nothing."""
    write: Callable[[Any], Value | None]
    choices: Terms | None = None


def _is_nothing(text: str) -> bool:
    return len(text) < 20 and not re.search(r"\d", text) and WORDS.exactly(text) == "nothing"


def _number(cell: Cell) -> int | None:
    return None if _is_nothing(cell.text) else cell.whole_number()


def _copies(cell: Cell) -> int | None:
    return _number(cell._replace(value=cell.text.strip("xX\N{MULTIPLICATION SIGN}") or cell.text))


def _flag(cell: Cell) -> bool:
    answer = "true" if cell.text in ("\u2713", "\u2714", "\u2611") else ANSWERS.exactly(cell.text)
    if not answer:
        raise ValueError(say("{value} is not allowed. Write yes or no.", value=shown(cell.text)))
    return answer == "true"


def _choice(terms: Terms, refusal: str) -> Form:
    def read(cell: Cell) -> str | None:
        if (key := terms.exactly(cell.text)) or _is_nothing(cell.text):
            return key
        choices = nearest("", terms.choices())
        if near := terms.near_spelling(cell.text):
            choices = " ".join([say("Did you mean {name}?", name=shown(near)), choices])
        raise ValueError(say(refusal, value=shown(cell.text), choices=choices))

    return Form(read, terms.said, terms)


def _text_form(tidy: Callable[[str], str | None]) -> Form:
    def read(written: str) -> str | None:
        """Quotes are part of a text, unless they protect something that tidying would change."""
        core = written.strip('"')
        is_protected = len(written) > 1 and written[0] == written[-1] == '"' and tidy(core) != core
        return written[1:-1] if is_protected else tidy(written)

    return Form(
        lambda cell: read(str(cell.value)),
        lambda text: text if read(text) == text else quoted(text),
    )


def quoted(text: str) -> str:
    return f'"{text}"'


def is_quoted(text: str) -> bool:
    return bool(_QUOTED.fullmatch(text))


def _sentence(text: str) -> str | None:
    if inner := _QUOTED.fullmatch(text):
        return inner[1]
    text = tidied(text).removesuffix(".")
    return None if _is_nothing(text) or text.strip() in ("", "0") else text


def _written_sentence(sentence: str) -> str:
    return sentence if _sentence(sentence) == sentence else quoted(sentence)


def _faces(cell: Cell) -> tuple[int, ...] | None:
    """A French spreadsheet takes "5,6" for a number, so a point parts two faces too."""
    if _is_nothing(cell.text):
        return None
    if span := re.fullmatch(r"([1-6]) ?(?:[-\u2013à]|to) ?([1-6])", cell.text):
        return tuple(range(int(span[1]), int(span[2]) + 1))
    if not re.fullmatch(r"(?:[1-6](?:[ ,;./]|et|ou|and|or)*)+", cell.text):
        message = say('{value} is not a list of faces. Write it as "5 6".', value=shown(cell.text))
        raise ValueError(message)
    return tuple(map(int, re.findall("[1-6]", cell.text)))


def _seats(cell: Cell) -> tuple[int, ...] | None:
    if _is_nothing(cell.text) or cell.text == "0":
        return None
    if not re.fullmatch(r"\d{1,9}(?:(?: ?[,;/] ?| )\d{1,9}){1,3}", cell.text):
        message = say(
            '{value} is not allowed. Write 2 to 4 amounts, one for each seat, as in "0 1 1 2".',
            value=shown(cell.text),
        )
        raise ValueError(message)
    amounts = tuple(map(int, re.findall(r"\d+", cell.text)))
    return amounts + (0,) * (limits.PLAYERS - len(amounts))


def _spaced(numbers: Sequence[int]) -> str:
    return " ".join(map(str, numbers))


def _payout(section: type[Power | Face], text: str) -> dict[str, Any]:
    """From "block 2, heal 1; gain 1 card": the numbers, then a sentence. Either may be missing."""
    head, *rest = re.split(r"[;\n] ?", text, maxsplit=1)
    numbers = _numbers(section, tidied(head).removesuffix("."))
    sentence = _sentence("".join(rest) if numbers else text)
    return numbers | ({"does": sentence} if sentence else {})


def _numbers(section: type[Power | Face], text: str) -> dict[str, Any]:
    """Empty unless the whole text is a list of them."""
    numbers = {}
    for part in re.split(r"[,+]| et | and ", text[: limits.SENTENCE_LENGTH]):
        found = _NUMBERED.fullmatch(part.strip())
        if not found or not re.fullmatch(r"[^\W\d]+", name := found["before"] + found["after"]):
            return {}
        key = f"{NUMBERS.exactly(name)}{'_percent' if found['percent'] else ''}"
        if key not in fields_of(section) or key in numbers:
            return {}
        numbers[key] = int(found["number"])
    return numbers


def _written_payout(section: type[Power | Face], values: Mapping[str, Any]) -> str:
    stated = {key: values[key] for key in fields_of(section) if values.get(key)}
    numbers = ", ".join(
        f"{NUMBERS.said(key.removesuffix('_percent'))} {number}{'%' * key.endswith('_percent')}"
        for key, number in stated.items()
        if key != "does"
    )
    if "does" not in stated:
        return numbers
    opening = f"{numbers}; " if numbers else ""
    plain = opening + stated["does"]
    return plain if _payout(section, plain) == stated else opening + quoted(stated["does"])


def _written_face(values: Mapping[str, Any]) -> str:
    return _written_payout(Face, values) or WORDS.said("nothing")


def _defence(cell: Cell) -> dict[int, dict[str, Any]]:
    """From "1-3 nothing, 4-5 block 1, 6 counter 2". Faces count from 0, as in a list."""
    opening, *pieces = _FACES.split(str(cell.value).strip())
    faces: dict[int, dict[str, Any]] = {}
    is_sound = not opening or (_is_nothing(opening) and not pieces)
    for first, last, text in zip(pieces[::3], pieces[1::3], pieces[2::3], strict=True):
        span = range(int(first) - 1, int(last or first))
        is_sound = is_sound and bool(span) and faces.keys().isdisjoint(span)
        faces |= dict.fromkeys(span, _payout(Face, text))
    if not is_sound:
        message = say(
            "{value} cannot be read as a defence die. Name each face once, with what it does, as "
            'in "1-3 nothing, 4-5 block 1, 6 counter 2".',
            value=shown(cell.text),
        )
        raise ValueError(message)
    return faces


def _written_defence(faces: Mapping[int, Mapping[str, Any]]) -> str:
    parts = []
    for text, group in groupby(range(1, 7), lambda face: _written_face(faces.get(face - 1, {}))):
        first, *others = group
        parts.append(f"{first}-{others[-1]} {text}" if others else f"{first} {text}")
    return ", ".join(parts)


def _talents(cell: Cell) -> dict[str, str | None]:
    """From lines such as "turn start: gain 1 roll"."""
    lines: dict[str, list[str]] = {}
    moment = NO_MOMENT
    for line in str(cell.value).split("\n"):
        label, colon, rest = line.partition(":")
        if colon and (named := MOMENTS.exactly(label)):
            moment, line = named, rest
        lines.setdefault(moment, []).append(line)
    return {moment: _sentence("\n".join(each)) for moment, each in lines.items()}


def _written_talents(sentences: Mapping[str, str | None]) -> str:
    return "\n".join(
        f"{MOMENTS.said(moment)}: {_written_sentence(sentence)}"
        for moment, sentence in sentences.items()
        if sentence
    )


NUMBER = Form(_number, int)
COPIES = Form(_copies, int)
FLAG = Form(_flag, lambda flag: ANSWERS.said("true" if flag else "false"), ANSWERS)
KIND = _choice(KINDS, to_say("{value} is not a kind of card. {choices}"))
PATTERN = _choice(PATTERNS, to_say("{value} is not a pattern. {choices}"))
NAME = _text_form(lambda text: " ".join(tidied(text).split()) or None)
TEXT = _text_form(lambda text: None if _is_nothing(text) else tidied(text).strip() or None)
SENTENCE = Form(lambda cell: _sentence(str(cell.value)), _written_sentence)
FACES = Form(_faces, _spaced)
SEATS = Form(_seats, _spaced)
POWER = Form(lambda cell: _payout(Power, str(cell.value)), partial(_written_payout, Power))
FACE = Form(lambda cell: _payout(Face, str(cell.value)), _written_face)
DEFENCE = Form(_defence, _written_defence)
TALENTS = Form(_talents, _written_talents)
