"""Works out the metrics: their columns in the summary, and the estimates that goals bound."""

from collections.abc import Iterator
from typing import assert_never

import numpy as np

from .._game.metrics import METRICS, Gap, Mean, Metric, SeatEdge, Uses
from .._game.tally import USES
from .dataframes import Rows
from .estimates import Estimate, Numbers, ratio
from .pools import Layout, Pools
from .totals import PooledTallies


def summary(totals: PooledTallies) -> Rows:
    pools = totals.layout.by_game
    return Rows(
        totals.covers(pools),
        strategy=pools.labels(0),
        games=pools.total(totals.outcomes.games),
        **{name: column for metric in METRICS for name, column in _columns(metric, totals)},
    )


def pools_of(metric: Gap | Mean, layout: Layout) -> Pools:
    """What the metric has an estimate for: each character or seat, or each strategy's games."""
    if isinstance(metric, Mean):
        return layout.by_game
    return layout.by_character if metric.between == "character" else layout.by_seat


def estimate(metric: Gap | Mean, totals: PooledTallies) -> Estimate:
    """By (variant, pool): a mean, or a win rate less the fair share."""
    pools = pools_of(metric, totals.layout)
    if isinstance(metric, Mean):
        return pools.rate(totals.of(pools, metric.field), totals.of(pools, metric.per))
    rates = (totals.win_rate(pools)[:, span] for _, span in pools.spans())
    return Estimate.joined([each - each.mean(axis=1) for each in rates], axis=1)


def _columns(metric: Metric, totals: PooledTallies) -> Iterator[tuple[str, Numbers]]:
    """Each by (variant, strategy)."""
    layout = totals.layout
    match metric:
        case Gap():
            distances = np.abs(estimate(metric, totals).value)
            spans = pools_of(metric, layout).spans()
            yield metric.name, np.stack([distances[:, span].max(axis=1) for _, span in spans], 1)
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
        case _:
            assert_never(metric)


def _seat_edges(totals: PooledTallies) -> Estimate:
    """By (variant, strategy, seat), over the games that a strategy sits in."""
    pools = totals.layout.by_game
    wins = totals.of(pools, "table_wins")
    rates = pools.rate(wins, np.broadcast_to(totals.of(pools, "games")[:, :, None], wins.shape))
    return totals.with_learning(rates, pools, "seat") - rates.mean(axis=2)
