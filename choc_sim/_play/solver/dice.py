"""What the best keeps are worth, for very many aims at once.

The lattice of keeps is unrolled into a list of steps, each the mean or the largest of six earlier
values. Keeps that the board cannot tell apart share a step, which saves more than half the work.
"""

from collections.abc import Iterable
from functools import lru_cache

import numpy as np

from ..._base.compiling import compiled
from ..._game.dice import DICE, FACES, KEEPS, ROLLS, rolls_meeting
from ..._game.rules import Character, Series
from .duel import Floats, Indices

_MEAN, _LARGEST = range(2)
# Aims solved side by side: enough to fill the vector units, few enough to stay in the cache.
_LANES = 112


def dice_values(character: Character, rolls: int, worths: Floats) -> Floats:
    """The mean worth under the best keeps. `worths` is (nothing and then each series, aim)."""
    steps, last = _unroll(tuple(character.series.values()), rolls)
    return _run(steps, last, np.ascontiguousarray(worths))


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
def _unroll(board: tuple[Series, ...], rolls: int) -> tuple[Indices, int]:
    """The steps, and the number of the value that answers."""
    steps = _Steps(1 + len(board))
    value = {
        roll: steps.largest([0, *(1 + np.flatnonzero(met)).tolist()])
        for roll, met in zip(ROLLS, rolls_meeting(board).T, strict=True)
    }
    for earlier_rolls in reversed(range(rolls)):
        for keep in reversed(KEEPS):
            if len(keep) < DICE:
                value[keep] = steps.mean(value[tuple(sorted((*keep, face)))] for face in FACES)
        if earlier_rolls:
            for keep in KEEPS:
                smaller = (keep[:die] + keep[die + 1 :] for die in range(len(keep)))
                value[keep] = steps.largest(value[held] for held in (keep, *smaller))
    return np.array(steps.steps, np.uint32).reshape(-1, 7), value[()]


@compiled
def _run(steps: Indices, last: int, worths: Floats) -> Floats:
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
