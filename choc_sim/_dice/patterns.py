"""The 252 distinct rolls of five dice, and which of them meet a series."""

from collections import Counter
from collections.abc import Iterable
from functools import cache
from itertools import combinations_with_replacement

import numpy as np
from numpy.typing import NDArray

from .._rules.model import Series

DICE = 5
FACES = (1, 2, 3, 4, 5, 6)
ROLLS = tuple(combinations_with_replacement(FACES, DICE))

_EQUAL_FACES = {"pair": 2, "three_of_a_kind": 3, "four_of_a_kind": 4, "five_of_a_kind": 5}
_CONSECUTIVE_FACES = {"small_straight": 4, "large_straight": 5}


def rolls_meeting(board: Iterable[Series]) -> NDArray[np.bool_]:
    """Shape (series, rolls): whether each roll meets each series of a character's board."""
    rows = [_rolls_meeting(series.pattern, series.faces or FACES) for series in board]
    return np.array(rows, dtype=np.bool_).reshape(len(rows), len(ROLLS))


@cache
def _rolls_meeting(pattern: str, faces: tuple[int, ...]) -> NDArray[np.bool_]:
    return np.array(
        [_meets(Counter(die for die in roll if die in faces), pattern) for roll in ROLLS]
    )


def _meets(dice: Counter[int], pattern: str) -> bool:
    if pattern in _EQUAL_FACES:
        return any(count >= _EQUAL_FACES[pattern] for count in dice.values())
    if pattern in _CONSECUTIVE_FACES:
        length = _CONSECUTIVE_FACES[pattern]
        return any(all(low + step in dice for step in range(length)) for low in dice)
    if pattern == "two_pairs":
        return sum(count >= 2 for count in dice.values()) == 2
    if pattern == "full_house":
        return sorted(dice.values()) == [2, 3]
    raise ValueError(f"unknown pattern {pattern!r}")
