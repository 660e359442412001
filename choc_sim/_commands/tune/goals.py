"""The figures that the goals put bounds on, and how they are read from tallies."""

import copy
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np

from ..._analysis.batch import Batch
from ..._analysis.estimates import Estimate, Floats, Interval
from ..._analysis.pools import Layout, Pools
from ..._base import limits
from ..._game.tally import Tally
from ..._play.experiment_file import Goals
from ..._play.plan import Tournament

CHARACTER_GAP, SEAT_GAP, MEAN_TURNS = "character_gap", "seat_gap", "mean_turns"
# A generous standard deviation of one game's figure. It only sizes the first sample.
_SPREADS = {CHARACTER_GAP: 0.5, SEAT_GAP: 0.5, MEAN_TURNS: 12.0}


class Figure(NamedTuple):
    """A character's or a seat's win rate less the fair share, or a mean number of turns."""

    tournament: str
    strategy: str
    goal: str
    subject: str
    low: float
    high: float
    seats: int
    """How many seats of the tournament's line-ups count towards it."""

    @property
    def scale(self) -> float:
        """The unit in which the search weighs it: the gap allowed, or a turn at most."""
        return min((self.high - self.low) / 2, 1.0)

    @property
    def setting(self) -> str:
        return f"{self.tournament}, {self.strategy}"

    @property
    def unit(self) -> str:
        return "turns" if self.goal == MEAN_TURNS else "points"

    @property
    def bounds(self) -> str:
        if self.goal != MEAN_TURNS:
            return f"within {self.high * 100:g} point{'' if self.high == 0.01 else 's'}"
        if self.high == limits.TURNS:
            return f"{self.low:g} turns or more"
        return f"{self.low:g} to {self.high:g} turns"

    def amount(self, value: float, margin: float, signed: bool = False) -> str:
        """In its unit, with the margin rounded up and digits enough to compare with the goal."""
        factor = 1 if self.goal == MEAN_TURNS else 100
        digits = 2 if self.scale * factor >= 0.1 else 3
        reach = math.ceil(margin * factor * 10**digits) / 10**digits
        return f"{value * factor:{'+' if signed else ''}z.{digits}f} ±{reach:.{digits}f}"

    def told(self, value: float, margin: float) -> str:
        size = f"{self.amount(abs(value), margin)} {self.unit}"
        if self.goal == MEAN_TURNS:
            return f"games last {size}"
        return f"{self.subject} is {size} {'above' if value > 0 else 'below'} a fair share"


@dataclass(frozen=True)
class Reading:
    """Every figure of one rule set."""

    figures: Estimate
    ceilings: Floats
    """The most that one game added to each figure: 1, or the turns of the longest game."""
    timeouts: float
    """Their share of the games, in the line-up with the most."""

    @property
    def values(self) -> Floats:
        return self.figures.value

    def interval(self, comparisons: int = 1) -> Interval:
        """That many `comparisons` all hold together 95% of the time."""
        errors = self.figures.errors / self.ceilings[:, None]
        shares = replace(self.figures, value=self.values / self.ceilings, errors=errors)
        low, high = shares.difference_interval(comparisons)
        return Interval(low * self.ceilings, high * self.ceilings)

    def margins(self, comparisons: int = 1) -> Floats:
        return self.values - self.interval(comparisons).low

    def __sub__(self, other: Self) -> Self:
        """A paired difference, if both come from the same games."""
        ceilings = np.maximum(self.ceilings, other.ceilings)
        return replace(self, figures=self.figures - other.figures, ceilings=ceilings)


class Gauge:
    """Knows the figures of an experiment, in a fixed order."""

    def __init__(self, goals: Goals, tournaments: Sequence[Tournament]) -> None:
        self._goals = goals
        self._layouts = [Layout(tournament) for tournament in tournaments]
        self.figures = [figure for layout in self._layouts for figure in self._figures(layout)]
        self.low = np.array([figure.low for figure in self.figures])
        self.high = np.array([figure.high for figure in self.figures])
        self.scale = np.array([figure.scale for figure in self.figures])

    def excess(self, values: Floats) -> Floats:
        """How far each figure is outside its bounds, by its scale. Inside, it is negative."""
        return np.asarray(np.maximum(self.low - values, values - self.high) / self.scale)

    def narrowed(self, room: float) -> Self:
        """With every bound moved inwards by that share of its scale."""
        gauge = copy.copy(self)
        gauge.low, gauge.high = self.low + room * self.scale, self.high - room * self.scale
        return gauge

    def games_for(self, tournament: Tournament, error: float) -> float:
        """Games per line-up after which each standard error is about that share of its scale."""
        return max(
            (
                (_SPREADS[figure.goal] / (error * figure.scale)) ** 2 / figure.seats
                for figure in self.figures
                if figure.tournament == tournament.name
            ),
            default=0,
        )

    def read(self, tallies: Sequence[Tally]) -> Reading:
        """From each tournament's stack of tallies."""
        parts, ceilings = [], []
        for layout, tally in zip(self._layouts, tallies, strict=True):
            batch = Batch(layout, [tally])
            for goal, pools, span in self._groups(layout):
                if goal == MEAN_TURNS:
                    turns = pools.total(batch.for_each_seat(batch.tally.turns))
                    parts.append(pools.rate(turns, pools.total(batch.games))[0, span])
                    ceilings += [np.flatnonzero(tally.lengths.any(axis=0))[-1]]
                else:
                    rates = batch.win_rate(pools)[0, span]
                    parts.append(rates - rates.mean(axis=0))
                    ceilings += [1] * len(rates.value)
        timeouts = max((each.timeouts.sum(-1) / each.games.sum(-1)).max() for each in tallies)
        return Reading(Estimate.joined(parts), np.array(ceilings, np.float64), float(timeouts))

    def _groups(self, layout: Layout) -> Iterator[tuple[str, Pools, slice]]:
        """Each goal under each strategy. A gap takes at least two to compare."""
        for goal, pools in [
            (CHARACTER_GAP, layout.by_character),
            (SEAT_GAP, layout.by_seat),
            (MEAN_TURNS, layout.by_game),
        ]:
            for _, span in pools.spans():
                if getattr(self._goals, goal) and (goal == MEAN_TURNS or pools.keys[span][1:]):
                    yield goal, pools, span

    def _figures(self, layout: Layout) -> Iterator[Figure]:
        for goal, pools, span in self._groups(layout):
            wanted = getattr(self._goals, goal)
            low, high = (wanted.min, wanted.max) if goal == MEAN_TURNS else (-wanted, wanted)
            for key, seats in zip(pools.keys[span], pools.members[span], strict=True):
                subject = {SEAT_GAP: f"seat {key[-1]}", MEAN_TURNS: "turns"}.get(goal, str(key[-1]))
                yield Figure(layout.tournament.name, key[0], goal, subject, low, high, len(seats))
