"""What a run or a search needs to know while it plays, from one variant's stacked tally."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from .._engine.tally import Tally
from .._experiment.plan import Tournament
from .batch import Batch
from .estimates import Numbers
from .pools import Key, Layout, Pools

_layout = lru_cache(maxsize=16)(Layout)


class Record(NamedTuple):
    """Wins and games of shape (key, replicate)."""

    keys: list[Key]
    wins: Numbers
    games: Numbers


def character_record(tournament: Tournament, tally: Tally) -> Record:
    """Keyed by (strategy, character)."""
    layout = _layout(tournament)
    return _record(Batch(layout, [tally]), layout.by_character)


def seat_record(tournament: Tournament, tally: Tally) -> Record:
    """Keyed by (strategy, seat), with seats counted from 1."""
    layout = _layout(tournament)
    return _record(Batch(layout, [tally]), layout.by_seat)


def widest_margin(tournament: Tournament, tally: Tally) -> float:
    """The furthest that an interval of the characters table reaches from its win rate."""
    layout = _layout(tournament)
    rate = Batch(layout, [tally]).win_rate(layout.by_character)
    low, high = rate.rate_interval(layout.by_character.single)
    return float(np.nan_to_num(np.maximum(rate.value - low, high - rate.value), nan=1.0).max())


def _record(batch: Batch, pools: Pools) -> Record:
    return Record(pools.keys, pools.total(batch.tally.wins)[0], pools.total(batch.games)[0])
