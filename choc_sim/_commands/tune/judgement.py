"""Judges one rule set against the goals, on games that had no part in choosing it."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

from .goals import Gauge, Reading
from .space import Point
from .trials import OutOfGamesError, Trials

Verdict = Literal["met", "not met", "undecided"]
MET: Verdict = "met"
NOT_MET: Verdict = "not met"
UNDECIDED: Verdict = "undecided"


@dataclass(frozen=True)
class Judgement:
    gauge: Gauge
    reading: Reading
    out_of_games: bool = False
    """Whether the budget refused a look that was wanted."""

    @cached_property
    def verdicts(self) -> list[Verdict]:
        """On each figure."""
        low, high = self.reading.interval(self.gauge.comparisons)
        inside = (low >= self.gauge.low) & (high <= self.gauge.high)
        outside = (high < self.gauge.low) | (low > self.gauge.high)
        return [
            MET if met else NOT_MET if missed else UNDECIDED
            for met, missed in zip(inside, outside, strict=True)
        ]

    @property
    def verdict(self) -> Verdict:
        return overall(self.verdicts)

    @property
    def is_final(self) -> bool:
        """Whether the goals are met, or could not be with any number of games."""
        gauge = self.gauge.narrowed(self.gauge.noise(self.reading) / self.gauge.scale)
        at_best = Judgement(gauge, self.reading.without_learning())
        return self.verdict != UNDECIDED or at_best.verdict == NOT_MET

    def furthest(self, positions: Iterable[int]) -> int:
        """Of those figures, the one that misses its goal most clearly, or comes nearest to it."""
        excess, order = self.gauge.excess(self.reading.values), [MET, UNDECIDED, NOT_MET]
        # Seats mirror each other in a duel, so rounding noise must not choose between them.
        return max(positions, key=lambda at: (order.index(self.verdicts[at]), excess[at].round(6)))


def overall(each: list[Verdict]) -> Verdict:
    return NOT_MET if NOT_MET in each else UNDECIDED if UNDECIDED in each else MET


def judge(trials: Trials, point: Point, seed: int, limit: float, last_looks: range) -> Judgement:
    """Play on until the verdict is final, and stop at one of `last_looks` if the games allow."""

    def looked(look: int) -> Judgement:
        return Judgement(trials.gauge, trials.read([point], look, seed, limit)[0])

    found = looked(0)
    for look in range(1, min(last_looks.stop, trials.last_look(found.reading) + 1)):
        if found.is_final and look > last_looks.start:
            break
        try:
            found = looked(look)
        except OutOfGamesError:
            return replace(found, out_of_games=True)
    return found
