"""The tallies of one tournament under several variants, so that NumPy handles them at once."""

from collections.abc import Hashable, Iterator, Sequence

import numpy as np

from .._game.rules import Rules
from .._game.tally import Tally
from .._play.plan import Variant
from .._play.record import Played
from .estimates import Estimate, Flags, Numbers
from .pools import Layout, Pools

# Large enough to spread NumPy's cost per call, small enough that a sweep never fills the memory.
BATCH_BYTES = 16_000_000


class Batch:
    """Every field of `tally` starts with the axes (variant, line-up)."""

    def __init__(self, layout: Layout, tallies: Sequence[Tally]) -> None:
        self.layout = layout
        self.tally = Tally.stack(tallies)
        self.games = self.for_each_seat(self.tally.games)
        self.sizes = self.for_each_seat(self.tally.games.sum(axis=-1))
        self._even = bool((self.sizes == self.sizes[:, :1]).all())
        self._covered = self.total(layout.by_game, self.sizes) > 0
        self._rates: dict[Pools, Estimate] = {}

    def for_each_seat(self, counts: Numbers) -> Numbers:
        """Counts about whole games, repeated along a seat axis."""
        shape = (*counts.shape[:2], self.tally.players, *counts.shape[2:])
        return np.broadcast_to(counts[:, :, None], shape)

    def total(self, pools: Pools, counts: Numbers) -> Numbers:
        """Counts by seat, pooled so that every line-up weighs the same even in a partial run."""
        return pools.total(counts, None if self._even else self.sizes)

    def win_rate(self, pools: Pools) -> Estimate:
        if pools not in self._rates:
            wins, games = self.total(pools, self.tally.wins), self.total(pools, self.games)
            self._rates[pools] = pools.rate(wins, games)
        return self._rates[pools]

    def covers(self, pools: Pools) -> Flags:
        """For each pool, whether all the line-ups of its strategy have games.

        Other pools get no row: their figures would tell which line-ups were played first.
        """
        strategies = [self.layout.strategies.index(key[0]) for key in pools.keys]
        return self._covered[:, strategies]


def batches(played: Played, layout: Layout) -> Iterator[tuple[list[Variant], Batch]]:
    """Every variant in order. Those of one batch have the same cards and series."""
    variants: list[Variant] = []
    tallies: list[Tally] = []
    widest = 0
    for variant in played.plan.variants:
        tally = played.tallies(variant, layout.tournament)
        widest = max(widest, tally.counts.nbytes)
        full = widest * len(tallies) >= BATCH_BYTES
        if variants and (full or _names(variant.rules) != _names(variants[0].rules)):
            yield variants, Batch(layout, tallies)
            variants, tallies, widest = [], [], tally.counts.nbytes
        variants.append(variant)
        tallies.append(tally)
    yield variants, Batch(layout, tallies)


def _names(rules: Rules) -> Hashable:
    boards = (tuple(entry.series) for entry in rules.characters.values())
    return tuple(rules.cards), tuple(rules.series), *boards
