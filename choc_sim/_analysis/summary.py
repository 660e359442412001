"""Works out the metrics' columns in the summary."""

from collections.abc import Iterator
from typing import assert_never

import numpy as np

from .._game.metrics import METRICS, CardWorth, DuelGap, Gap, Mean, Metric, SeatEdge, Uses
from .._game.tally import USES
from .dataframes import Rows
from .estimates import Estimate, Numbers, ratio
from .pools import Pools
from .totals import PooledTallies


def summary(totals: PooledTallies) -> Rows:
    pools = totals.layout.by_game
    return Rows(
        totals.covers(pools),
        strategy=pools.labels(0),
        games=pools.total(totals.outcomes.games),
        **{name: column for metric in METRICS for name, column in _columns(metric, totals)},
    )


def _columns(metric: Metric, totals: PooledTallies) -> Iterator[tuple[str, Numbers]]:
    """Each by (variant, strategy)."""
    layout = totals.layout
    match metric:
        case Gap(between="character"):
            pools = layout.against_others if metric.as_judged else layout.by_character
            yield metric.name, _gaps(totals, pools)
        case Gap():
            yield metric.name, _gaps(totals, layout.by_seat)
        case Mean():
            count, per = (totals.of(layout.by_game, name) for name in (metric.field, metric.per))
            yield metric.name, ratio(count.sum(axis=-1), per.sum(axis=-1))
        case Uses():
            uses = totals.of(layout.by_strategy, "actions")[..., metric.source, USES]
            yield metric.name, ratio(uses, totals.games(layout.by_game))
        case SeatEdge():
            edge = _seat_edges(totals)[:, :, metric.seat - 1]
            low, high = edge.difference_interval()
            yield metric.name, edge.value
            yield f"{metric.name}_low", low
            yield f"{metric.name}_high", high
        case DuelGap() | CardWorth():
            pass
        case _:
            assert_never(metric)


def _gaps(totals: PooledTallies, pools: Pools) -> Numbers:
    rates = (totals.win_rate(pools).value[:, span] for _, span in pools.spans())
    gaps = [np.abs(each - each.mean(axis=1, keepdims=True)).max(axis=1) for each in rates]
    return np.stack(gaps, axis=1)


def _seat_edges(totals: PooledTallies) -> Estimate:
    """By (variant, strategy, seat), over the games that a strategy sits in."""
    pools = totals.layout.by_game
    wins = totals.of(pools, "table_wins")
    rates = pools.rate(wins, np.broadcast_to(totals.of(pools, "games")[:, :, None], wins.shape))
    return totals.with_learning(rates, pools, "seat") - rates.mean(axis=2)
