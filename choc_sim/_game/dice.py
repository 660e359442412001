"""The five dice, solved: which rolls meet a series, the best keeps, and the exact chances.

A keep is a multiset of 0 to 5 dice. There are 462, ordered by size, so the last 252 are the rolls.
`_ONE_MORE` links each keep to the six that one more die makes. Throwing dice walks up these links
and choosing what to keep walks down them, which is far cheaper than pairing keeps with rolls.

The order of every sum and comparison here decides ties, and so is part of every seeded game.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import combinations_with_replacement, permutations
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._base.compiling import compiled, jitable
from .tables.components import Series
from .tables.rulebook import Character

Dice = tuple[int, ...]
Flags = NDArray[np.bool_]
Floats = NDArray[np.float64]
# A list or an array. The walks below are quickest on lists in Python, and on arrays once compiled.
_Cells = Any

DICE = 5
FACES = (1, 2, 3, 4, 5, 6)
NOTHING = -1
KEEPS = tuple(
    keep for size in range(DICE + 1) for keep in combinations_with_replacement(FACES, size)
)
ROLLS = tuple(keep for keep in KEEPS if len(keep) == DICE)
_KEEP_COUNT, _ROLL_COUNT = len(KEEPS), len(ROLLS)
FIRST_ROLL = _KEEP_COUNT - _ROLL_COUNT
_POSITION = {keep: position for position, keep in enumerate(KEEPS)}
_ONE_MORE = tuple(
    tuple(_POSITION[tuple(sorted((*keep, face)))] for face in FACES) for keep in KEEPS[:FIRST_ROLL]
)
"""Shape (keeps of under five dice, faces): the position in `KEEPS` after one more die."""
# Unsigned, because Numba checks a signed index for being negative at every use.
_ONE_MORE_ARRAY = np.array(_ONE_MORE, np.uint16)

_EQUAL_FACES = {"pair": 2, "three_of_a_kind": 3, "four_of_a_kind": 4, "five_of_a_kind": 5}
_CONSECUTIVE_FACES = {"small_straight": 4, "large_straight": 5}
# Keeps this close, relative to the largest worth, are equally good: rounding must not choose.
_TIE = 1e-13
# Python solves this many aims in about the time that it takes to load Numba.
_AIMS_WORTH_COMPILING = 500
_aims_seen = 0


@dataclass(frozen=True)
class DicePlan:
    """How to play the dice for one aim."""

    keeps: NDArray[np.int16]
    """Shape (rolls - 1, 252): the position in `KEEPS` to hold after each roll but the last."""
    claims: NDArray[np.int16]
    """Shape (252,): the series claimed on each final roll, or `NOTHING`."""
    chances: Floats
    """Shape (series,): the chance of claiming each."""
    met_as_rolled: Flags
    """Shape (series, 252): the rolls that meet each series with no die turned by a wild."""


def rolls_meeting(board: Iterable[Series], wilds: int = 0) -> Flags:
    """Shape (series, 252): whether each roll meets each series, if `wilds` dice may be turned."""
    rows = [
        _rolls_meeting(series.pattern, series.faces or FACES, series.needs, wilds)
        for series in board
    ]
    return np.array(rows, dtype=np.bool_).reshape(len(rows), _ROLL_COUNT)


def plan_dice(
    character: Character, worths: Sequence[float], rolls: int, wilds: int = 0
) -> DicePlan:
    """The best way to roll when the character's series have these worths."""
    board = character.series.values()
    keeps, claims, chances = _plan(rolls_meeting(board, wilds), worths, rolls)
    return DicePlan(
        np.array(keeps, np.int16).reshape(rolls - 1, _ROLL_COUNT),
        np.array(claims, np.int16),
        np.array(chances),
        rolls_meeting(board),
    )


@lru_cache(maxsize=16_384)
def chances_on(
    board: tuple[Series, ...], worths: tuple[float, ...], rolls: int, wilds: int
) -> tuple[float, ...]:
    """Of each series, for one aim. Variants and seatings ask for the same ones again and again."""
    [chances] = series_chances(rolls_meeting(board, wilds), np.array([worths]), rolls)
    return tuple(chances.tolist())


def series_chances(met: Flags, worths: NDArray[Any], rolls: int) -> Floats:
    """Shape (aims, series), as `worths`: the chance of each claim under each aim's best keeps.

    `met` comes from `rolls_meeting`. Python and compiled code give the very same numbers.
    """
    global _aims_seen
    _aims_seen += len(worths)
    if _aims_seen < _AIMS_WORTH_COMPILING:
        return np.array([_plan(met, aim, rolls)[2] for aim in worths]).reshape(worths.shape)
    return _chances_of_each(
        _ONE_MORE_ARRAY,
        np.require(met, np.bool_, ["C", "W"]),
        np.require(worths, np.float64, ["C", "W"]),
        int(rolls),
    )


def best_mean_worths(character: Character, worths: Floats, rolls: int) -> Floats:
    """Shape (aims,): the mean worth under the best keeps, for very many aims at once.

    `worths` has shape (1 + series, aims), and its first row is the worth of claiming nothing.
    """
    steps, last = _unrolled(tuple(character.series.values()), rolls)
    return _run_steps(steps, last, np.ascontiguousarray(worths))


@cache
def reroll_chances() -> Floats:
    """Shape (keeps, 252): the chance of each roll when the dice not kept are thrown."""
    chances = np.eye(_KEEP_COUNT, _ROLL_COUNT, -FIRST_ROLL)
    _average_throws(_ONE_MORE, chances)
    return chances


# Which rolls meet a series


@cache
def _rolls_meeting(pattern: str | None, faces: Dice, needs: str | None, wilds: int) -> Flags:
    if wilds:
        return _with_a_wild(_rolls_meeting(pattern, faces, needs, wilds - 1))
    if needs:
        return np.array([_meets_needs(roll, needs.split()) for roll in ROLLS])
    counts = (Counter(die for die in roll if die in faces) for roll in ROLLS)
    return np.array([_meets_pattern(dice, pattern) for dice in counts])


def _with_a_wild(met: Flags) -> Flags:
    """Rolls that share four dice are one turned die apart."""
    alike = np.array([rolls for rolls in _ONE_MORE if rolls[0] >= FIRST_ROLL]) - FIRST_ROLL
    return np.isin(np.arange(_ROLL_COUNT), alike[met[alike].any(axis=1)])


def _meets_needs(roll: Dice, words: list[str]) -> bool:
    return any(
        all(die in word for die, word in zip(dice, words, strict=True))
        for dice in set(permutations(map(str, roll), len(words)))
    )


def _meets_pattern(dice: Counter[int], pattern: str | None) -> bool:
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


# The best keeps. `_solve` runs as it stands for a few aims, and compiled for many.


def _plan(met: Flags, worths: Iterable[float], rolls: int) -> tuple[_Cells, _Cells, _Cells]:
    keeps = [[0] * _ROLL_COUNT for _ in range(rolls - 1)]
    claims, chances = [NOTHING] * _ROLL_COUNT, [0.0] * len(met)
    scratch = [0.0] * _KEEP_COUNT, [0] * _KEEP_COUNT
    _solve(_ONE_MORE, met.tolist(), list(map(float, worths)), scratch, keeps, claims, chances)
    return keeps, claims, chances


@compiled
def _chances_of_each(one_more: _Cells, met: Flags, worths: Floats, rolls: int) -> Floats:
    keeps = np.empty((rolls - 1, _ROLL_COUNT), np.uint16)
    claims, chances = np.empty(_ROLL_COUNT, np.int16), np.zeros_like(worths)
    scratch = np.empty(_KEEP_COUNT), np.empty(_KEEP_COUNT, np.uint16)
    for aim in range(len(worths)):
        _solve(one_more, met, worths[aim], scratch, keeps, claims, chances[aim])
    return chances


@jitable
def _solve(
    one_more: _Cells,
    met: _Cells,
    worths: _Cells,
    scratch: tuple[_Cells, _Cells],
    keeps: _Cells,
    claims: _Cells,
    chances: _Cells,
) -> None:
    """Fill in `keeps`, `claims` and `chances`, as in a `DicePlan`, from the last roll backwards."""
    value, best = scratch
    largest = _claim_best(met, worths, claims, value)
    for reroll in range(len(keeps) - 1, -1, -1):
        _average_throws(one_more, value)
        _keep_best(one_more, value, best, largest * _TIE)
        chosen = keeps[reroll]
        for roll in range(_ROLL_COUNT):
            chosen[roll] = best[FIRST_ROLL + roll]
    _follow(one_more, keeps, claims, value, chances)


@jitable
def _claim_best(met: _Cells, worths: _Cells, claims: _Cells, value: _Cells) -> float:
    """Give each roll the value of its best series, the first of equals. Return the largest."""
    for roll in range(_ROLL_COUNT):
        claims[roll], value[FIRST_ROLL + roll] = NOTHING, 0.0
    largest = 0.0
    for series in range(len(worths) - 1, -1, -1):
        worth, meets = worths[series], met[series]
        for roll in range(_ROLL_COUNT):
            if meets[roll] and worth >= value[FIRST_ROLL + roll]:
                claims[roll], value[FIRST_ROLL + roll] = series, worth
                if worth > largest:
                    largest = worth
    return largest


@jitable
def _average_throws(one_more: _Cells, value: _Cells) -> None:
    """Give each keep the mean value of the rolls that throwing the other dice leads to."""
    for keep in range(FIRST_ROLL - 1, -1, -1):
        total = 0.0
        for face in range(6):
            total += value[one_more[keep][face]]
        value[keep] = total / 6


@jitable
def _keep_best(one_more: _Cells, value: _Cells, best: _Cells, tie: float) -> None:
    """Give each keep the value of its best part, and note that part in `best`."""
    for keep in range(_KEEP_COUNT):
        best[keep] = keep
    for keep in range(FIRST_ROLL):
        worth, held = value[keep], best[keep]
        for face in range(6):
            larger = one_more[keep][face]
            if worth > value[larger] + tie:
                value[larger], best[larger] = worth, held


@jitable
def _follow(
    one_more: _Cells, keeps: _Cells, claims: _Cells, chance: _Cells, chances: _Cells
) -> None:
    """Carry the chance of holding each keep forward from the first roll to the claim."""
    for keep in range(_KEEP_COUNT):
        chance[keep] = 0.0
    chance[0] = 1.0
    for reroll in range(len(keeps) + 1):
        for keep in range(FIRST_ROLL):
            share, chance[keep] = chance[keep] / 6, 0.0
            if share:
                for face in range(6):
                    chance[one_more[keep][face]] += share
        if reroll < len(keeps):
            for roll in range(_ROLL_COUNT):
                reached, chance[FIRST_ROLL + roll] = chance[FIRST_ROLL + roll], 0.0
                chance[keeps[reroll][roll]] += reached
    for roll in range(_ROLL_COUNT):
        if claims[roll] != NOTHING:
            chances[claims[roll]] += chance[FIRST_ROLL + roll]


# The best mean worth alone. With no keeps to name, the walk unrolls into a list of steps, each the
# mean or the largest of six earlier values. Keeps that the board cannot tell apart share a step.

_MEAN, _LARGEST = range(2)
# Aims solved side by side: enough to fill the vector units, few enough to stay in the CPU's cache.
_LANES = 112


class _Steps:
    """Values are numbered: first the worths, then the result of each step."""

    def __init__(self, worths: int) -> None:
        self.steps: list[tuple[int, ...]] = []
        self._worths = worths
        self._known: dict[tuple[int, ...] | frozenset[int], int] = {}
        self._largest_of: dict[int, frozenset[int]] = {}

    def mean(self, values: Iterable[int]) -> int:
        six = tuple(sorted(values))
        return self._add(six, _MEAN, six)

    def largest(self, values: Iterable[int]) -> int:
        distinct = sorted(set(values))
        if len(distinct) > 6:
            return self.largest([self.largest(distinct[:6]), *distinct[6:]])
        options = frozenset[int]().union(*(self._largest_of.get(v, {v}) for v in distinct))
        value = self._add(options, _LARGEST, (distinct * 6)[:6])
        self._largest_of[value] = options
        return value

    def _add(self, key: tuple[int, ...] | frozenset[int], kind: int, six: Iterable[int]) -> int:
        if len(set(key)) == 1:
            return min(key)
        if key not in self._known:
            self._known[key] = self._worths + len(self.steps)
            self.steps.append((kind, *six))
        return self._known[key]


@lru_cache(maxsize=64)
def _unrolled(board: tuple[Series, ...], rolls: int) -> tuple[NDArray[np.uint32], int]:
    """The steps, and the number of the value that answers."""
    steps = _Steps(1 + len(board))
    claimable = ([0, *(1 + np.flatnonzero(met)).tolist()] for met in rolls_meeting(board).T)
    value = [0] * FIRST_ROLL + [steps.largest(worths) for worths in claimable]
    for earlier_rolls in reversed(range(rolls)):
        for keep in reversed(range(FIRST_ROLL)):
            value[keep] = steps.mean(value[larger] for larger in _ONE_MORE[keep])
        if earlier_rolls:
            options = [[own] for own in value]
            for keep in range(_KEEP_COUNT):
                value[keep] = steps.largest(options[keep])
                for larger in _ONE_MORE[keep] if keep < FIRST_ROLL else ():
                    options[larger].append(value[keep])
    return np.array(steps.steps, np.uint32).reshape(-1, 7), value[0]


@compiled
def _run_steps(steps: _Cells, last: int, worths: Floats) -> Floats:
    given, aims = worths.shape
    means = np.empty(aims)
    v = np.empty((given + len(steps), _LANES))
    for first in range(0, aims, _LANES):
        lanes = min(_LANES, aims - first)
        for row in range(given):
            for i in range(lanes):
                v[row, i] = worths[row, first + i]
        for step in range(len(steps)):
            kind, a, b, c = steps[step, 0], steps[step, 1], steps[step, 2], steps[step, 3]
            d, e, f, out = steps[step, 4], steps[step, 5], steps[step, 6], given + step
            if kind == _MEAN:
                for i in range(lanes):
                    total = v[a, i] + v[b, i] + v[c, i] + v[d, i] + v[e, i] + v[f, i]
                    v[out, i] = total * (1 / 6)
            else:
                for i in range(lanes):
                    v[out, i] = max(v[a, i], v[b, i], v[c, i], v[d, i], v[e, i], v[f, i])
        for i in range(lanes):
            means[first + i] = v[last, i]
    return means
