"""Comparing names as people do, and quoting them in messages."""

import difflib
import json
import re
import unicodedata
from collections.abc import Iterable, Mapping
from functools import lru_cache

from .messages import say

_ALIKE = 0.75
"""One wrong letter in four. "cost" and "count" are less alike than this."""
_LONGEST_QUOTE = 80
_LONGEST_LIST = 16
_NO_BREAK_SPACES = str.maketrans("\u00a0\u202f", "  ")
DIRECTION_CONTROLS = frozenset("\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069")
"""They turn round all that follows them. Hebrew and Arabic need none of them."""


@lru_cache(maxsize=4_096)
def fold(name: str) -> str:
    """What is left of a name without letter case, Unicode form, odd and outer spaces."""
    return unicodedata.normalize("NFC", name.strip().casefold().translate(_NO_BREAK_SPACES))


def spelling(name: str, valid: Iterable[str]) -> str | None:
    """The valid name that differs from `name` only by what `fold` ignores, if there is one."""
    folded = fold(name)
    return next((candidate for candidate in valid if fold(candidate) == folded), None)


def near_spelling(name: str, valid: Iterable[str]) -> str | None:
    """The valid name that `name` could be a slip for, or one word of. Never a mere look-alike."""
    by_fold = {fold(candidate): candidate for candidate in valid}
    folded = fold(name)[:_LONGEST_QUOTE]
    # A short word with another first letter is another word: "deal" is no slip for "heal".
    rivals = [other for other in by_fold if len(folded) > 5 or other[:1] == folded[:1]]
    close = difflib.get_close_matches(folded, rivals, n=1, cutoff=_ALIKE)
    close = close or [other for other in by_fold if folded in re.split("[_ .]", other)]
    return by_fold[close[0]] if close else None


def nearest(name: str, valid: Iterable[str]) -> str:
    """The sentences that follow a refused name: a near spelling if any, then the valid names."""
    names = list({fold(candidate): candidate for candidate in valid}.values())
    if not names:
        return say("There is none to choose from.")
    listed = ", ".join(names[:_LONGEST_LIST])
    if len(names) > _LONGEST_LIST:
        allowed = say("Allowed: {names}, ...", names=listed)
    else:
        allowed = say("Allowed: {names}.", names=listed)
    near = near_spelling(name, names)
    return f"{say('Did you mean {name}?', name=shown(near))} {allowed}" if near else allowed


def as_toml(value: object) -> str:
    """A value on one line, as a file would have it."""
    match value:
        case bool() | str():
            return json.dumps(value, ensure_ascii=False)
        case int() if value.bit_length() > 256:
            return say("a huge number")
        case Mapping():
            entries = ", ".join(f"{key} = {as_toml(entry)}" for key, entry in value.items())
            return f"{{ {entries} }}" if entries else "{}"
        case list() | tuple():
            return f"[{', '.join(map(as_toml, value))}]"
    return str(value)


def shown(value: object) -> str:
    """A value for a message: short, and unable to steer the terminal."""
    text = as_toml(value)
    start = printable(text[:_LONGEST_QUOTE])
    return start if len(text) <= _LONGEST_QUOTE else f"{start}..."


def printable(text: str) -> str:
    """The text with its control characters spelt out."""
    return "".join(ascii(letter)[1:-1] if is_control(letter) else letter for letter in text)


def is_control(letter: str) -> bool:
    return letter in DIRECTION_CONTROLS or unicodedata.category(letter) in {"Cc", "Cs", "Zl", "Zp"}
