"""Puts users' names on a chart as they are, in the room that there is. Lengths are in points."""

import re
import unicodedata
import warnings
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import cache, lru_cache
from os.path import commonprefix
from typing import Any

from matplotlib import get_data_path, rcParams
from matplotlib.font_manager import fontManager
from matplotlib.ft2font import FT2Font, LoadFlags

from ..._base.messages import say, say_number
from ..._base.names import printable
from .. import quantities

SIZE = 10.0
LEADING = 12.5
"""From one line of a name to the next."""
MOST_LINES = 4
FONT = "DejaVu Sans"
# It ships with Matplotlib and has a box for every letter. Naming it avoids a warning for each.
_LAST_RESORT = "Last Resort High-Efficiency"
_WORDS, _PARTS = re.compile(r"[^ ]+ *| +"), re.compile(r"[^_]+_*|_+")
_warned_of: set[str] = set()
_NOT_XML = re.compile("[\ufffe\uffff]")


def lettered(*texts: str, size: float = SIZE) -> dict[str, Any]:
    """The text properties under which these are drawn whole, and not as mathematics."""
    rare = sorted({letter for text in texts for letter in text if not letter.isascii()})
    spare = dict.fromkeys(_family_with(letter) for letter in rare)
    families = sorted(spare, key=lambda family: family == _LAST_RESORT)
    return {
        "fontfamily": [*rcParams["font.family"], *families],
        "fontsize": size,
        "parse_math": False,
        "usetex": False,
    }


def warn_of_missing_letters(texts: Iterable[str]) -> None:
    """Once for each letter that no installed font has, and that a PNG would show as a box."""
    letters = {letter for text in texts for letter in text if not letter.isascii()} - _warned_of
    visible = (letter for letter in letters if unicodedata.category(letter) not in ("Cf", "Mn"))
    if missing := sorted(letter for letter in visible if _family_with(letter) == _LAST_RESORT):
        _warned_of.update(missing)
        message = say(
            "No installed font has {letters}, so the plot shows boxes in their place. Install one "
            "that does, such as a Noto font, or use the report's SVG files.",
            letters=" ".join(missing),
        )
        warnings.warn(message, stacklevel=4)


def for_legend(name: str) -> str:
    """A label that a legend neither hides for its leading "_" nor reads as mathematics."""
    escaped = name.replace("$", r"\$").replace("\n", " ")
    return f"\N{ZERO WIDTH SPACE}{escaped}" if name.startswith("_") else escaped


def number(value: float, digits: int, signed: bool = False) -> str:
    """With a true minus, and with no sign at all if it rounds to 0."""
    text = quantities.signed(value, digits) if signed else say_number(value, f"z.{digits}f")
    return text.replace("-", "\N{MINUS SIGN}")


def width(text: str, size: float = SIZE) -> float:
    return max(sum(map(_advance, line)) for line in text.split("\n")) * size


def widest(texts: Iterable[str]) -> float:
    return max(map(width, texts), default=0)


def tallest(texts: Iterable[str]) -> float:
    return max((text.count("\n") + 1 for text in texts), default=1) * LEADING


def shortened(name: str, room: float, size: float = SIZE) -> str:
    """The name, less its middle if it is too long."""
    text = _NOT_XML.sub("\N{REPLACEMENT CHARACTER}", printable(name))
    if width(text, size) <= room:
        return text
    for kept in range(min(len(text), int(room)), 1, -1):
        short = f"{text[: kept - kept // 3]}…{text[len(text) - kept // 3 :]}"
        if width(short, size) <= room:
            return short
    return f"{text[0]}…"


def wrapped(name: str, room: float, most: int = MOST_LINES) -> str:
    """The name on as many lines as it needs. Only if it needs too many does it lose its middle."""
    for share in 1, 0.9, 0.8, 0.65, 0.5:
        lines = _broken(shortened(name, room * most * share), room)
        if len(lines) <= most:
            return "\n".join(lines)
    return shortened(name, room)


def labels(names: Sequence[str], room: float, most: int = 1) -> list[str]:
    """Each on at most so many lines, and if shortened, so that they can still be told apart."""
    short = [wrapped(name, room, most) for name in names]
    if len(set(short)) < len(set(names)):
        shared = len(commonprefix(list(names)))  # noqa: RUF071 - these are not paths
        short = [wrapped(f"…{name[shared:]}" if shared else name, room, most) for name in names]
    counts, ranks = Counter(short), {name: rank for rank, name in enumerate(sorted(names), 1)}
    return [
        label if counts[label] == 1 else wrapped(f"{name} #{ranks[name]}", room, most)
        for label, name in zip(short, names, strict=True)
    ]


def _broken(text: str, room: float) -> list[str]:
    """Between words, or else after an underscore, or else anywhere."""
    pieces = _WORDS.findall(text)
    for split in _PARTS.findall, list:
        pieces = [
            part
            for piece in pieces
            for part in ([piece] if width(piece.rstrip()) <= room else split(piece))
        ]
    lines = [""]
    for piece in pieces:
        if lines[-1] and width((lines[-1] + piece).rstrip()) > room:
            lines.append("")
        lines[-1] += piece
    return [line.rstrip() for line in lines]


@cache
def _font() -> FT2Font:
    return FT2Font(f"{get_data_path()}/fonts/ttf/DejaVuSans.ttf")


@lru_cache(maxsize=4096)
def _advance(letter: str) -> float:
    """As a share of the font's size. Few fonts are wider, so a browser's own will fit too."""
    font = _font()
    if not font.get_char_index(ord(letter)):
        return 1.25
    return font.load_char(ord(letter), LoadFlags.NO_SCALE).horiAdvance / font.units_per_EM


@lru_cache(maxsize=4096)
def _family_with(letter: str) -> str:
    if _font().get_char_index(ord(letter)):
        return FONT
    found = (family for family, letters in _installed().items() if ord(letter) in letters)
    return next(found, _LAST_RESORT)


@cache
def _installed() -> dict[str, set[int]]:
    """The letters of each plain font of this machine. Matplotlib's own are for mathematics."""
    fonts = {}
    for entry in sorted(fontManager.ttflist, key=lambda entry: entry.name):
        plain = (entry.style, entry.weight, entry.size) == ("normal", 400, "scalable")
        if plain and entry.name not in fonts and not entry.fname.startswith(get_data_path()):
            with suppress(OSError, RuntimeError):  # Removed since Matplotlib listed it.
                fonts[entry.name] = set(FT2Font(entry.fname, face_index=entry.index).get_charmap())
    return fonts
