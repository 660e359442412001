"""The best keeps for an aim, and the exact chance of each series under them.

A keep is a multiset of 0 to 5 dice. There are 462, ordered by size, so the last 252 are the rolls.
Rolling the other dice one at a time, and dropping dice one at a time, both walk this lattice,
which is far cheaper than pairing every keep with every roll.

The 252 distinct rolls of five dice, and which of them meet a series.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import combinations_with_replacement

import numpy as np
from numpy.typing import NDArray

from .._base.compiling import compiled, kernel
from .rules import Character, Series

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


Floats = NDArray[np.float64]
Indices = NDArray[np.int16]

NOTHING = -1
KEEPS = tuple(
    keep for size in range(DICE + 1) for keep in combinations_with_replacement(FACES, size)
)
_KEEP_COUNT = len(KEEPS)
_ROLL_COUNT = len(ROLLS)
FIRST_ROLL = _KEEP_COUNT - _ROLL_COUNT
_POSITION = {keep: position for position, keep in enumerate(KEEPS)}
WITH_ONE_MORE = np.array(
    [[_POSITION[tuple(sorted((*keep, face)))] for face in FACES] for keep in KEEPS[:FIRST_ROLL]],
    dtype=np.uint16,  # Numba checks a signed index for being negative at every use.
)
"""Shape (keeps of under five dice, faces): the keep that one more die makes."""
# Keeps this close, relative to the largest worth, are equally good: rounding must not choose.
_TIE = 1e-13


@dataclass(frozen=True)
class DicePlan:
    keeps: Indices
    """Shape (rolls - 1, 252): the position in `KEEPS` to hold after each roll but the last."""
    claims: Indices
    """Shape (252,): the series claimed on each final roll, or `NOTHING`."""
    chances: Floats
    """Shape (series,): the chance of claiming each."""


def plan_dice(character: Character, worths: Sequence[float], rolls: int) -> DicePlan:
    """The best way to roll when the character's series have these worths."""
    met = rolls_meeting(character.series.values())
    return DicePlan(*solve_dice(met, np.array(worths, dtype=np.float64), rolls))


@compiled
def solve_dice(
    met: NDArray[np.bool_], worths: Floats, rolls: int
) -> tuple[Indices, Indices, Floats]:
    """The fields of a `DicePlan`."""
    keeps = np.empty((rolls - 1, _ROLL_COUNT), np.int16)
    claims = np.empty(_ROLL_COUNT, np.int16)
    chances = np.zeros(len(worths))
    scratch = np.empty(_KEEP_COUNT)
    best = np.empty(_KEEP_COUNT, np.int16)
    largest = _claim_best(met, worths, claims, scratch)
    for reroll in range(rolls - 2, -1, -1):
        _keep_best(scratch, best, keeps[reroll], largest * _TIE)
    _follow(keeps, claims, scratch, chances)
    return keeps, claims, chances


@kernel
def _claim_best(met: NDArray[np.bool_], worths: Floats, claims: Indices, value: Floats) -> float:
    largest = 0.0
    for roll in range(_ROLL_COUNT):
        claim, worth = NOTHING, 0.0
        for series in range(len(worths) - 1, -1, -1):
            if met[series, roll] and worths[series] >= worth:
                claim, worth = series, worths[series]
        claims[roll], value[FIRST_ROLL + roll] = claim, worth
        largest = max(largest, worth)
    return largest


@kernel
def _keep_best(value: Floats, best: Indices, keeps: Indices, tie: float) -> None:
    """Turn the value of each roll into its value with one more reroll to come."""
    for keep in range(FIRST_ROLL - 1, -1, -1):
        total = 0.0
        for face in range(6):
            total += value[WITH_ONE_MORE[keep, face]]
        value[keep] = total / 6
    for keep in range(_KEEP_COUNT):
        best[keep] = keep
    for keep in range(FIRST_ROLL):
        worth, held = value[keep], best[keep]
        for face in range(6):
            larger = WITH_ONE_MORE[keep, face]
            if worth > value[larger] + tie:
                value[larger], best[larger] = worth, held
    for roll in range(_ROLL_COUNT):
        keeps[roll] = best[FIRST_ROLL + roll]


@kernel
def _follow(keeps: Indices, claims: Indices, chance: Floats, chances: Floats) -> None:
    """Carry the chance of holding each keep forward from the first roll to the claim."""
    for keep in range(_KEEP_COUNT):
        chance[keep] = keep == 0
    for reroll in range(len(keeps) + 1):
        for keep in range(FIRST_ROLL):
            share, chance[keep] = chance[keep] / 6, 0
            if share:
                for face in range(6):
                    chance[WITH_ONE_MORE[keep, face]] += share
        if reroll < len(keeps):
            for roll in range(_ROLL_COUNT):
                reached, chance[FIRST_ROLL + roll] = chance[FIRST_ROLL + roll], 0
                chance[keeps[reroll, roll]] += reached
    for roll in range(_ROLL_COUNT):
        if claims[roll] != NOTHING:
            chances[claims[roll]] += chance[FIRST_ROLL + roll]
