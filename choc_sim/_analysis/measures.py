"""Wins and games by replicate from one variant's stacked tally, for a search to weigh."""

from functools import lru_cache
from typing import NamedTuple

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


def _record(batch: Batch, pools: Pools) -> Record:
    return Record(pools.keys, pools.total(batch.tally.wins)[0], pools.total(batch.games)[0])
