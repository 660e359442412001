"""How far pooled win rates would move if the bots that learn had learnt from other luck."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from itertools import permutations

import numpy as np

from .._play.bots.built_in import figures_by_lineup
from .._play.plan import Lineup, Plan, Variant
from .estimates import Floats
from .facts import Contenders
from .pools import Layout, Pools

_BEFORE_LEARNING = "1.0.0"
"""In runs of this release, no bot learnt."""


def learning_variances(
    plan: Plan, variants: Sequence[Variant], layout: Layout, pools: Pools, of: Contenders
) -> Floats:
    """By (variant, pool). Each cast is learnt on its own, once for all of its seatings."""
    variances = np.zeros((len(variants), len(pools.keys)))
    if plan.package_version == _BEFORE_LEARNING:
        return variances
    lineups = layout.tournament.lineups
    for row, variant in enumerate(variants):
        if noises := _noises(variant, layout, of):
            for pool, seats in enumerate(pools.members):
                by_cast: dict[tuple[str, ...], float] = defaultdict(float)
                for seat in seats:
                    by_cast[_cast(lineups[seat.lineup])] += noises[seat.lineup] / len(seats)
                variances[row, pool] = sum(noise * noise for noise in by_cast.values())
    return variances


def _noises(variant: Variant, layout: Layout, of: Contenders) -> list[float]:
    """A standard deviation for each line-up, or none at all if no bot can learn."""
    learners = {
        name: figures_by_lineup(variant.bots[name].installed, "learning_noise").values()
        for name in layout.strategies
    }

    lineups = layout.tournament.lineups if any(learners.values()) else ()
    seatings = {lineup.characters for lineup in lineups}

    @cache
    def noise(strategy: str, cast: tuple[str, ...]) -> float:
        # Over all the seatings of a cast, much of the noise cancels.
        extent = of if seatings.issuperset(permutations(cast)) else "line-up"
        noises = (figure(variant.rules.only(cast), len(cast)) for figure in learners[strategy])
        return float(max((each[extent] for each in noises), default=0))

    return [max(noise(name, _cast(each)) for name in each.strategies) for each in lineups]


def _cast(lineup: Lineup) -> tuple[str, ...]:
    return tuple(sorted(lineup.characters))
