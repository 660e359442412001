"""The figures that the goals put bounds on, and how they are read from games."""

import copy
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np

from ..._analysis.estimates import Estimate, Floats, Interval
from ..._analysis.pools import Layout
from ..._analysis.summary import estimate, pools_of
from ..._analysis.totals import PooledTallies, totals_of
from ..._game.metrics import Gap, Mean
from ..._play.plan import Tournament
from ..._play.played import Played
from .task import Goal

# By unit, a generous standard deviation of one game's figure. It only sizes the first sample.
_SPREADS = {"share": 0.5, "turns": 12.0}
# By unit, the coarsest scale for a mean. Wide bounds may still lie close to the rules' own figure.
_COARSEST = {"share": 0.05, "turns": 1.0}


class Figure(NamedTuple):
    """A character's or a seat's win rate less the fair share, or a mean over games."""

    tournament: str
    strategy: str
    goal: Goal
    contender: str | int | None
    """For a gap, the character or the seat."""
    seats: int
    """How many seats of the tournament's line-ups count towards it."""

    @property
    def unit(self) -> str:
        return self.goal.metric.unit if isinstance(self.goal.metric, Mean) else "share"

    @property
    def scale(self) -> float:
        """The step in which the search weighs it: half the width of its bounds, or less."""
        metric, low, high = self.goal
        return high if isinstance(metric, Gap) else min((high - low) / 2, _COARSEST[metric.unit])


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

    def __init__(self, goals: Sequence[Goal], tournaments: Sequence[Tournament]) -> None:
        self._goals = goals
        self._layouts = [Layout(tournament) for tournament in tournaments]
        self.figures = [figure for layout in self._layouts for figure in self._figures(layout)]
        self.low, self.high = np.array([_limits(figure) for figure in self.figures]).T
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
                (_SPREADS[figure.unit] / (error * figure.scale)) ** 2 / figure.seats
                for figure in self.figures
                if figure.tournament == tournament.name
            ),
            default=0,
        )

    def read(self, played: Played) -> list[Reading]:
        """One for each variant."""
        by_tournament = (
            [part for totals in totals_of(played, layout) for part in self._parts(totals)]
            for layout in self._layouts
        )
        readings = []
        for parts in zip(*by_tournament, strict=True):
            estimates, longest, timeouts = zip(*parts, strict=True)
            turns = dict(
                zip((each.tournament.name for each in self._layouts), longest, strict=True)
            )
            ceilings = [
                turns[each.tournament] if each.unit == "turns" else 1 for each in self.figures
            ]
            figures = Estimate.joined([one for several in estimates for one in several])
            readings.append(Reading(figures, np.array(ceilings, np.float64), max(timeouts)))
        return readings

    def _parts(self, totals: PooledTallies) -> Iterator[tuple[list[Estimate], int, float]]:
        """For each variant: its figures in one tournament, its longest game, and its time-outs."""
        groups = [
            (estimate(goal.metric, totals), span) for goal, span in self._groups(totals.layout)
        ]
        timeouts = (totals.outcomes.timeouts / totals.outcomes.games).max(axis=(1, 2))
        for row, lengths in enumerate(totals.lengths):
            longest = int(np.flatnonzero(lengths.any(axis=0))[-1])
            yield [figures[row, span] for figures, span in groups], longest, float(timeouts[row])

    def _groups(self, layout: Layout) -> Iterator[tuple[Goal, slice]]:
        """Each goal with the pools of each strategy. A gap takes at least two to compare."""
        for goal in self._goals:
            for _, span in pools_of(goal.metric, layout).spans():
                if isinstance(goal.metric, Mean) or span.stop - span.start > 1:
                    yield goal, span

    def _figures(self, layout: Layout) -> Iterator[Figure]:
        for goal, span in self._groups(layout):
            pools = pools_of(goal.metric, layout)
            for key, seats in zip(pools.keys[span], pools.members[span], strict=True):
                contender = key[1] if isinstance(goal.metric, Gap) else None
                yield Figure(layout.tournament.name, key[0], goal, contender, len(seats))


def _limits(figure: Figure) -> tuple[float, float]:
    """Its bounds. No share can pass 0 or 1, so no room is needed from a bound there."""
    metric, low, high = figure.goal
    if isinstance(metric, Mean) and metric.unit == "share":
        return (-1 if low == 0 else low), (2 if high == 1 else high)
    return low, high
