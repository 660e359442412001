"""How the games of probes differ from a tournament's ordinary games, whose luck they share."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import NamedTuple, TypeVar

import numpy as np

from .._play.keys import Twist, lineups_of
from .._play.plan import Probe, Variant
from .._play.played import Played
from .estimates import Estimate, Numbers
from .learning import learning_variances
from .pools import Layout, Pools

Asked = TypeVar("Asked")

_LINEUPS_AT_ONCE = 256


class Wins(NamedTuple):
    """Both by (line-up, seat, replicate)."""

    wins: Numbers
    games: Numbers


class Probed:
    """One tournament under one variant."""

    def __init__(self, played: Played, layout: Layout, variant: Variant) -> None:
        self.plan, self.layout, self.variant = played.plan, layout, variant
        self._played, self._tournament = played, layout.tournament

    def asking(self, kind: type[Asked]) -> Iterator[tuple[Asked, Probe]]:
        for probe in self.plan.probes_of(self.variant, self._tournament):
            if isinstance(probe.question, kind):
                yield probe.question, probe

    def wins(self, twist: Twist) -> Wins:
        starts = range(0, len(lineups_of(self._tournament, twist)), _LINEUPS_AT_ONCE)
        wins, games = [], []
        for run in (slice(start, start + _LINEUPS_AT_ONCE) for start in starts):
            tally = self._played.tallies(self.variant, self._tournament, twist, run)
            wins.append(tally.wins.copy())
            games.append(np.repeat(tally.games[:, None], tally.players, axis=1))
        return Wins(np.concatenate(wins), np.concatenate(games))

    def gains(self, probes: Iterable[Probe]) -> Estimate:
        """By pool of `without_mirrors`: what the probes' games win more than those they replace."""
        changed = Wins(*(counts.copy() for counts in self._ordinary))
        for probe in probes:
            rows = [self._rows[lineup] for lineup in probe.lineups]
            changed.wins[rows], changed.games[rows] = self.wins(probe)
        rates = rate_of(changed, self.layout.without_mirrors).with_learning(self._learning)
        return rates - self._ordinary_rates

    @cached_property
    def _ordinary(self) -> Wins:
        return self.wins(None)

    @cached_property
    def _ordinary_rates(self) -> Estimate:
        return rate_of(self._ordinary, self.layout.without_mirrors).with_learning(self._learning)

    @cached_property
    def _learning(self) -> Numbers:
        pools = self.layout.without_mirrors
        [variances] = learning_variances(self.plan, [self.variant], self.layout, pools, "character")
        return np.asarray(variances)

    @cached_property
    def _rows(self) -> dict[object, int]:
        return {lineup: row for row, lineup in enumerate(self._tournament.lineups)}


def rate_of(counts: Wins, pools: Pools) -> Estimate:
    """By pool. Every line-up weighs the same, even in a partial run."""
    named = {name: each[None] for name, each in counts._asdict().items()}
    totals = pools.totals([(slice(0, len(counts.wins)), named)], named["games"].sum(axis=-1))
    return pools.rate(totals["wins"], totals["games"])[0]
