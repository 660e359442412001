"""Characters or seats set against each other, under one strategy and in every variant."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from .._experiment.plan import Tournament
from .estimates import Estimate, Flags, Floats
from .pools import Pools

Contenders = Literal["character", "seat"]


@dataclass(frozen=True)
class Contest:
    of: Contenders
    tournament: Tournament
    strategy: str
    names: list[str]
    rates: Estimate
    """Shape (variant, contender)."""
    even: bool
    """Whether all contenders play on the same terms, without which no verdict is given."""

    @cached_property
    def edges(self) -> Estimate:
        """Each win rate less the fair share."""
        return self.rates - self.rates.mean(axis=1)

    @cached_property
    def gaps(self) -> Floats:
        return np.asarray(np.abs(self.edges.value).max(axis=1))

    @cached_property
    def known(self) -> Flags:
        """The variants in which every line-up with this strategy has games."""
        return ~np.isnan(self.gaps)

    @cached_property
    def one_sided(self) -> Flags:
        """The variants in which the strategy wins, or fails to, under half as often as is usual.

        Small gaps prove nothing there: all win rates are equal if every game times out, or if
        the other bot always loses.
        """
        share, usual = self.rates.value.mean(axis=1), 1 / self.tournament.players
        return np.asarray((share < usual / 2) | (1 - share < (1 - usual) / 2))


def contests(
    of: Contenders, tournament: Tournament, pools: Pools, rates: Estimate, even: bool
) -> list[Contest]:
    """One for each strategy, from rates of shape (variant, pool)."""
    names = [f"seat {name}" if of == "seat" else name for _, name in pools.keys]
    return [
        Contest(of, tournament, strategy, names[span], rates[:, span], even)
        for strategy, span in pools.spans()
    ]


def fair_shares(pools: Pools, rates: Floats) -> Floats:
    """For each pool, the mean rate over the pools of its strategy."""
    shares = np.empty_like(rates)
    for _, span in pools.spans():
        shares[:, span] = rates[:, span].mean(axis=1, keepdims=True)
    return shares


def gaps(pools: Pools, rates: Floats) -> Floats:
    """For each strategy, the largest distance from its fair share."""
    distances = np.abs(rates - fair_shares(pools, rates))
    return np.stack([distances[:, span].max(axis=1) for _, span in pools.spans()], axis=1)
