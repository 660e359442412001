"""Which of a run's strategies is the strongest."""

from collections import defaultdict
from collections.abc import Iterable

import numpy as np

from .._play.bots.built_in import BEST_PLAYERS
from .._play.plan import Variant
from .._play.played import Played
from .pools import Layout
from .totals import PooledTallies

# Strongest first. None stands for a user's bot, until games against the others place it.
_LADDER = (*BEST_PLAYERS, "monte_carlo", "greedy", "hoarder", None, "random")


def strongest_first(played: Played, layouts: Iterable[Layout], variant: Variant) -> list[str]:
    """In the order of the ladder, but each after all that surely won more in a meeting."""
    names: dict[str, None] = {}
    beaten_by = defaultdict(set)
    for layout in layouts:
        names |= dict.fromkeys(layout.strategies)
        if layout.compares_strategies:
            rates = PooledTallies(played, layout, [variant]).win_rate(layout.by_strategy)[0]
            leads = (rates[:, None] - rates[None]).difference_interval().low > 0
            for winner, loser in np.argwhere(leads):
                beaten_by[layout.strategies[loser]].add(layout.strategies[winner])

    def rung(name: str) -> int:
        strategy = variant.bots[name].strategy
        return _LADDER.index(strategy if strategy in _LADDER else None)

    ladder, ranked, met = sorted(names, key=rung), [], set()

    def place(name: str) -> None:
        if name not in met:
            met.add(name)
            for stronger in filter(beaten_by[name].__contains__, ladder):
                place(stronger)
            ranked.append(name)

    for name in ladder:
        place(name)
    return ranked
