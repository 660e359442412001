"""The network that says what a position is worth, and how it learns from games.

Each feature of a position adds a row of 32 or 64 numbers. The sums that are positive, half of them
negated, add up to the log-odds of winning. A row fills the lanes that games otherwise do, and all
is in whole numbers, so every CPU learns and judges alike.
"""

from collections.abc import Mapping
from functools import cache, reduce
from operator import add
from typing import Any, NamedTuple, cast

import numpy as np
from numpy.typing import NDArray

from choc_sim._engine.compiler import Function, Processor, Program, Routine
from choc_sim._engine.tracer import Tracer
from choc_sim._game.machines.lanes import BLOCK, Address, Lanes, Width, maximum, minimum, where
from choc_sim._game.machines.records import Many, Place, Record, Row, Shared, Sizes, blank

from .features import Features

CERTAIN = 1 << 14
"""A chance is out of this many."""
LISTED = 29
"""The most features of one position that are learnt from."""

Weights = NDArray[np.int16]

# One unit of log-odds, in play and while learning, when small steps must not be lost.
_PLAY_BITS, _LEARNING_BITS = 10, 22
_MOST_ODDS, _CURVE_BITS = 10 << _PLAY_BITS, 2
# Out of 1,024: how far a target looks past the next waypoint, and what a win keeps for each that
# it has to wait.
_FORESIGHT, _PATIENCE = 512, 1023
_ROW = Width(32)
# How far first weights lie from 0: each on its own, and along a run of rows.
_ROUGHNESS, _SLOPE = 0.03, 0.2


class Curve(Record):
    signs = Row(16)
    chances = Many((2 * _MOST_ODDS >> _CURVE_BITS) + 1, Shared(16))
    """The logistic curve."""


class Memory(Record):
    """One waypoint of a game that was played for practice."""

    player = Shared(16)
    """Which seat of which game: a position in the outcomes."""
    explored = Shared(16)
    """-1 if the move from here was made at random."""
    target = Shared(16)
    features = Many(LISTED, Shared(16))
    """A 0 ends the list."""


SIZES = Sizes.of(BLOCK)


@cache
def curve() -> NDArray[np.void]:
    """Made with operations that every CPU rounds alike, which `exp` is not."""
    odds = np.arange(-_MOST_ODDS, _MOST_ODDS + 1, 1 << _CURVE_BITS) / (1 << _PLAY_BITS)
    against = 1 + np.abs(odds) / 256
    for _ in range(8):
        against *= against
    record: Any = blank(Curve.dtype(SIZES))
    record["signs"] = np.repeat([1, -1], BLOCK // 2)
    # A real win must beat any guess, and a real loss must not.
    record["chances"] = np.rint(np.where(odds < 0, 1, against) / (1 + against) * (CERTAIN - 2)) + 1
    return cast(NDArray[np.void], record)


class Sums:
    """Of a position's rows. A row lies in `memory` as several parts, of one vector each."""

    def __init__(self, tracer: Tracer, memory: str, width: Width, parts: int) -> None:
        self._tracer, self._memory, self._width = tracer, memory, width
        self.parts = [tracer.variable(tracer.number(0, width)) for _ in range(parts)]

    def places(self, row: Lanes) -> list[Address]:
        size, parts = self._width.bits // 8 * BLOCK, len(self.parts)
        return [Address(self._memory, part * size, row * (size * parts)) for part in range(parts)]

    def add(self, row: Lanes) -> None:
        for part, place in zip(self.parts, self.places(row), strict=True):
            part.set(part.get() + self._tracer.load(place, self._width))

    def chance(self, curve: Curve) -> Lanes:
        units = reduce(add, (maximum(part.get(), 0) for part in self.parts))
        if self._width == _ROW:
            units = (units >> _LEARNING_BITS - _PLAY_BITS).sized(16)
        odds = minimum(maximum(self._tracer.total(units * curve.signs), -_MOST_ODDS), _MOST_ODDS)
        return curve.chances[odds + _MOST_ODDS >> _CURVE_BITS]


class Knowledge(NamedTuple):
    """All that learning needs in order to carry on."""

    fine_weights: NDArray[np.int32]
    errors: NDArray[np.int64]
    """By row: the sum of the squared errors that it has had a part in."""

    @classmethod
    def of_nothing(cls, features: Features, luck: np.random.RandomState) -> "Knowledge":
        def noise(rows: int) -> NDArray[np.float64]:
            return luck.random_sample((rows, features.parts * BLOCK)) * 2 - 1

        weights = noise(features.rows) * _ROUGHNESS
        for first, length in features.runs:
            rising = np.arange(length)[:, None] / length - 0.3
            weights[first : first + length] = rising * noise(1) * _SLOPE
        weights[0] = 0
        fine = np.rint(weights * (1 << _LEARNING_BITS)).astype(np.int32)
        return cls(fine, np.zeros(features.rows, np.int64))

    def weights(self) -> Weights:
        shift = _LEARNING_BITS - _PLAY_BITS
        return (self.fine_weights + (1 << shift - 1) >> shift).astype(np.int16)


class Learner:
    def __init__(self, known: Knowledge, processor: Processor, luck: np.random.RandomState) -> None:
        self.known = Knowledge(known.fine_weights.copy(), known.errors.copy())
        parts = known.fine_weights.shape[1] // BLOCK
        self._luck, self._routines = luck, _routines(processor, parts)

    def learn(
        self, memories: NDArray[np.void], outcomes: NDArray[np.int32], fair: int, rate: float
    ) -> None:
        """A row's steps shrink as it is used, so that rare ones learn as fast as common ones."""
        weights, errors = self.known
        squares = 1 + errors / CERTAIN**2
        steps = np.rint(rate * (1 << _LEARNING_BITS) / np.sqrt(squares)).astype(np.int32)
        arrays = memories, weights, curve(), outcomes, steps, errors
        addresses = [each.ctypes.data for each in arrays]
        backwards = np.arange(len(memories), dtype=np.int64)[::-1].copy()
        shuffled = self._luck.permutation(np.flatnonzero(memories["explored"] == 0))
        for routine, order in (("aim", backwards), ("descend", shuffled)):
            self._routines[routine](order.ctypes.data, len(order), *addresses, fair)


@cache
def _routines(processor: Processor, parts: int) -> Mapping[str, Routine]:
    memories = {"memory": Memory.dtype(SIZES).itemsize}
    memories |= dict.fromkeys(("weights", "curve", "outcomes", "steps", "errors"), 0)
    functions = {}
    for name, routine in {"aim": _Lesson.set_target, "descend": _Lesson.descend}.items():
        routine(_Lesson(tracer := Tracer(), parts))
        functions[name] = Function(tracer.code, memories, ["fair"], ahead={"memory": [0]})
    return Program(processor, functions).load()


class _Lesson:
    """What is done with one memory."""

    def __init__(self, tracer: Tracer, parts: int) -> None:
        self._tracer, self._memory = tracer, Memory(Place(tracer, SIZES, Address("memory", 0)))
        self._curve = Curve(Place(tracer, SIZES, Address("curve", 0)))
        self._sums, count = Sums(tracer, "weights", _ROW, parts), tracer.variable(tracer.number(0))
        for _ in tracer.repeat_while(lambda: self._memory.features[count.get()] != 0):
            self._sums.add(self._memory.features[count.get()])
            count.set(count.get() + 1)
        self._count, self._guess = count.get(), self._sums.chance(self._curve)

    def set_target(self) -> None:
        """Backwards, by temporal differences: a waypoint is worth what the player's next was."""
        tracer, memory, one = self._tracer, self._memory, Width(32, per_game=False)
        ahead = Address("outcomes", 0, memory.player * 4)
        target = _mixed(tracer.load(ahead, one), tracer.argument("fair"), _PATIENCE)
        memory.target = target
        tracer.store(
            ahead,
            one,
            where(memory.explored != 0, self._guess, _mixed(target, self._guess, _FORESIGHT)),
        )

    def descend(self) -> None:
        tracer, error = self._tracer, self._memory.target - self._guess
        slopes = [self._curve.signs.sized(32) & (part.get() > 0) for part in self._sums.parts]
        for feature in tracer.count(self._count):
            row = self._memory.features[feature]
            step = tracer.load(Address("steps", 0, row * 4), Width(32, per_game=False))
            # Bits come in from the left as zeros, but none of those reaches the lower 32.
            change = error * step + CERTAIN // 2 >> CERTAIN.bit_length() - 1
            for place, slope in zip(self._sums.places(row), slopes, strict=True):
                tracer.store(place, _ROW, tracer.load(place, _ROW) + slope * change)
            errors, wide = Address("errors", 0, row * 8), Width(64, per_game=False)
            tracer.store(errors, wide, tracer.load(errors, wide) + error * error)


def _mixed(first: Lanes, second: Lanes, share: int) -> Lanes:
    return first * share + second * (1024 - share) + 512 >> 10
