"""The figures that the goals put bounds on, and their readings."""

import copy
import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np

from ..._analysis.estimates import Estimate, Flags, Floats, Interval
from ..._analysis.pools import Layout
from ..._analysis.totals import totals_of
from ..._game.metrics import CardWorth, Mean
from ..._game.rules import Rules
from ..._game.tally import REPLICATES
from ..._play.plan import Tournament
from ..._play.played import Played
from ..._play.tune_tables import Goal
from .meters import Contender, meter_of, should_count

# A generous standard deviation of one game's figure. It only sizes the first sample. A goal that
# was not stated is mostly far from its bound, so it asks for few games.
_SPREADS = {"gap": 0.5, "turns": 12.0, "worth": 0.1, "unstated": 0.02}
# The coarsest scale. Wide bounds may still lie close to the rules' own figure.
_COARSEST = {"gap": 0.5, "share": 0.05, "turns": 1.0, "worth": 0.0025}
_FAR_OUTSIDE = 0.5


class Figure(NamedTuple):
    """A win rate less the fair share, the worth of a card, or a mean over games."""

    tournament: str
    players: int
    goal: Goal
    strategy: str
    contender: Contender
    seats: int

    @property
    def unit(self) -> str:
        if isinstance(self.goal.metric, Mean):
            return self.goal.metric.unit
        return "worth" if isinstance(self.goal.metric, CardWorth) else "gap"

    @property
    def scale(self) -> float:
        """The step in which the search weighs it: half the width of its bounds, or less."""
        return min((self.goal.high - self.goal.low) / 2, _COARSEST[self.unit])

    @property
    def spread(self) -> float:
        if self.goal.stated and self.unit == "share":
            share = min(self.goal.high, 0.5)
            return math.sqrt(share * (1 - share))
        return _SPREADS[self.unit if self.goal.stated else "unstated"]

    @property
    def limits(self) -> tuple[float, float]:
        """Its bounds. No share can pass 0 or 1, so no room is needed from a bound there."""
        low, high = self.goal.low, self.goal.high
        if self.unit == "share":
            return (-1 if low == 0 else low), (2 if high == 1 else high)
        return low, high

    @property
    def counts_timeouts(self) -> bool:
        return isinstance(self.goal.metric, Mean) and self.goal.metric.field == "timeouts"

    @property
    def is_length(self) -> bool:
        return isinstance(self.goal.metric, Mean) and self.goal.metric.field == "turns"


@dataclass(frozen=True)
class Reading:
    """Every figure of one rule set."""

    figures: Estimate
    missing: Flags
    """Where there was nothing to measure. Such a figure holds a stand-in, which is never shown."""
    ceilings: Floats
    """The most that one game added to each figure: 1, or the turns of the longest game."""
    timeouts: float
    """Their share of the games, in the line-up with the most."""
    turns: float
    """The mean length of a game, in the tournament with the longest."""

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

    def without_learning(self) -> Self:
        """Only as unsure as more games could mend."""
        return replace(self, figures=self.figures.with_learning(np.zeros_like(self.values)))

    def __sub__(self, other: Self) -> Self:
        """A paired difference, if both come from the same games."""
        return replace(
            self,
            figures=self.figures - other.figures,
            missing=self.missing | other.missing,
            ceilings=np.maximum(self.ceilings, other.ceilings),
        )

    @classmethod
    def joined(cls, parts: Sequence[Self]) -> Self:
        return cls(
            Estimate.joined([part.figures for part in parts]),
            np.concatenate([part.missing for part in parts]),
            np.concatenate([part.ceilings for part in parts]),
            max(part.timeouts for part in parts),
            max(part.turns for part in parts),
        )


class Arena:
    """A tournament, and the figures that are read from one sample of its games.

    Cards have a sample of their own, since each of its games is played again for every blank.
    """

    def __init__(
        self, tournament: Tournament, goals: Sequence[Goal], rules: Rules, with_blanks: bool
    ) -> None:
        self.tournament, self.with_blanks = tournament, with_blanks
        blanks = with_blanks * tournament.players * len(rules.cards)
        self.matchups = len(tournament.lineups) * (1 + blanks)
        """The most that one rule set takes."""
        self._layout = Layout(tournament)
        meters = {
            goal: meter_of(goal.metric, self._layout, rules)
            for goal in goals
            if isinstance(goal.metric, CardWorth) == with_blanks
        }
        self._meters = [meter for meter in meters.values() if meter.subjects]
        self.figures = [
            Figure(tournament.name, tournament.players, goal, *subject)
            for goal, meter in meters.items()
            for subject in meter.subjects
        ]

    def games_for(self, error: float) -> float:
        """Games per line-up after which each standard error is about that share of its scale."""
        return max((each.spread / (error * each.scale)) ** 2 / each.seats for each in self.figures)

    def read(self, played: Played) -> Iterator[Reading]:
        """One for each variant."""
        in_turns = np.array([figure.unit == "turns" for figure in self.figures])
        for totals in totals_of(played, self._layout):
            figures = Estimate.joined([meter.read(totals) for meter in self._meters], axis=1)
            games = np.maximum(totals.outcomes.games, 1)
            timeouts = (totals.outcomes.timeouts / games).max(axis=(1, 2))
            turns = (totals.outcomes.turns / games).mean(axis=(1, 2))
            for row, variant in enumerate(totals.variants):
                longest = np.flatnonzero(totals.lengths[row].any(axis=0)).max(initial=1)
                yield Reading(
                    *self._filled_in(figures[row], variant.rules),
                    np.where(in_turns, float(longest), 1.0),
                    float(timeouts[row]),
                    float(turns[row]),
                )

    def _filled_in(self, figures: Estimate, rules: Rules) -> tuple[Estimate, Flags]:
        """A card that does not count meets its goal. Whatever else has no value misses it."""
        exempt = np.array(
            [
                self.with_blanks and not should_count(rules.cards[str(each.contender)])
                for each in self.figures
            ]
        )
        missing = exempt | np.isnan(figures.value)
        stand_ins = [
            each.goal.low + each.scale if is_exempt else each.goal.high + _FAR_OUTSIDE
            for each, is_exempt in zip(self.figures, exempt, strict=True)
        ]
        filled = Estimate(
            np.where(missing, stand_ins, figures.value),
            np.where(missing[:, None], 0, figures.errors),
            np.where(missing, REPLICATES, figures.replicates),
            np.where(missing, np.inf, figures.trials),
            np.where(exempt, 0, figures.learning),
        )
        return filled, missing


class Gauge:
    """Knows the figures of an experiment, in a fixed order."""

    def __init__(
        self, goals: Sequence[Goal], tournaments: Sequence[Tournament], rules: Rules, looks: int
    ) -> None:
        """`looks` is how many times the figures may be judged."""
        arenas = (
            Arena(tournament, goals, rules, with_blanks)
            for with_blanks in (False, True)
            for tournament in tournaments
        )
        self.arenas = [arena for arena in arenas if arena.figures]
        self.figures = [figure for arena in self.arenas for figure in arena.figures]
        self.low, self.high = np.array([figure.limits for figure in self.figures]).T
        self.scale = np.array([figure.scale for figure in self.figures])
        self.stated = np.array([figure.goal.stated for figure in self.figures])
        # "Met" takes every figure, so a goal that holds by default gives luck no further chance.
        self.comparisons = int(self.stated.sum()) * looks
        """Every figure, at every look, is a chance for luck to pass a goal."""

    def excess(self, values: Floats) -> Floats:
        """How far each figure is outside its bounds, by its scale. Inside, it is negative."""
        return np.asarray(np.maximum(self.low - values, values - self.high) / self.scale)

    def stalls(self, reading: Reading) -> bool:
        """Whether too many of its games time out."""
        timeouts = [figure.counts_timeouts for figure in self.figures]
        return bool((reading.values > self.high)[timeouts].any())

    def narrowed(self, room: float | Floats) -> Self:
        """With every bound moved inwards by that share of its scale."""
        gauge = copy.copy(self)
        gauge.low, gauge.high = self.low + room * self.scale, self.high - room * self.scale
        return gauge

    def noise(self, reading: Reading) -> Floats:
        """The margin that a bot's learning leaves each figure after endless games."""
        return reading.figures.learning_margin(self.comparisons)

    def read(self, played: Mapping[bool, Played]) -> list[Reading]:
        """One for each variant, from its games without and with blanks."""
        by_arena = (arena.read(played[arena.with_blanks]) for arena in self.arenas)
        return [Reading.joined(parts) for parts in zip(*by_arena, strict=True)]
