"""The tables of who wins: matchups, characters, seats, strategies and head_to_head."""

from collections.abc import Sequence

import numpy as np

from .._play.plan import Plan
from .batch import Batch
from .estimates import Estimate, Numbers, ratio, wilson
from .pools import Layout, Pools
from .rows import Rows, texts
from .variants import plays_alike, references
from .verdicts import fair_shares


def matchups(batch: Batch) -> Rows:
    layout, tally = batch.layout, batch.tally
    wins = tally.wins.sum(axis=-1)
    rate = ratio(wins, batch.sizes)
    low, high = wilson(rate, batch.sizes)
    return Rows(
        batch.sizes > 0,
        lineup=layout.lineup_names[:, None],
        seat=np.arange(tally.players) + 1,
        character=texts(seat.character for seat in layout.seats).reshape(-1, tally.players),
        strategy=texts(seat.strategy for seat in layout.seats).reshape(-1, tally.players),
        games=batch.sizes,
        wins=wins,
        draws=tally.draws.sum(axis=-1, keepdims=True),
        timeouts=tally.timeouts.sum(axis=-1, keepdims=True),
        win_rate=rate,
        ci_low=low,
        ci_high=high,
        mean_turns=ratio(tally.turns.sum(axis=-1, keepdims=True), batch.sizes),
    )


def seats(batch: Batch) -> Rows:
    pools = batch.layout.by_seat
    return Rows(
        batch.covers(pools),
        strategy=pools.labels(0),
        seat=pools.labels(1).astype(np.int64),
        **record(batch, pools),
    )


def strategies(batch: Batch) -> Rows:
    pools = batch.layout.by_strategy
    keep = batch.covers(pools) & batch.layout.mixed
    return Rows(keep, strategy=pools.labels(0), **record(batch, pools))


def head_to_head(batch: Batch) -> Rows:
    pools = batch.layout.by_duel
    columns = record(batch, pools)
    return Rows(
        ~np.isnan(columns["win_rate"]),
        strategy=pools.labels(0),
        character=pools.labels(1),
        opponent=pools.labels(2),
        **columns,
    )


def characters(
    plan: Plan, layout: Layout, records: Sequence[dict[str, Numbers]], rates: Estimate
) -> Rows:
    """From every batch's `record` at once, since a variant may be compared with any other."""
    pools = layout.by_character
    fair_share = fair_shares(pools, rates.value)
    against = references(plan)
    delta = rates - rates[against]
    low, high = delta.difference_interval()
    for variant, pool in np.argwhere(delta.never_differed):
        pair = plan.variants[variant], plan.variants[against[variant]]
        lineups = (layout.tournament.lineups[seat.lineup] for seat in pools.members[pool])
        if plays_alike(*pair, lineups):
            low[variant, pool] = high[variant, pool] = 0
    return Rows(
        ~np.isnan(fair_share),
        strategy=pools.labels(0),
        character=pools.labels(1),
        **{name: np.concatenate([part[name] for part in records]) for name in records[0]},
        fair_share=fair_share,
        compared_to=texts(variant.compared_to for variant in plan.variants)[:, None],
        delta=delta.value,
        delta_low=low,
        delta_high=high,
    )


def record(batch: Batch, pools: Pools) -> dict[str, Numbers]:
    """The columns from `games` to `ci_high`."""
    tally, rate = batch.tally, batch.win_rate(pools)
    low, high = rate.rate_interval(independent=pools.single)
    return {
        "games": pools.total(batch.sizes),
        "wins": pools.total(tally.wins.sum(axis=-1)),
        "draws": pools.total(batch.for_each_seat(tally.draws.sum(axis=-1))),
        "timeouts": pools.total(batch.for_each_seat(tally.timeouts.sum(axis=-1))),
        "win_rate": rate.value,
        "ci_low": low,
        "ci_high": high,
    }
