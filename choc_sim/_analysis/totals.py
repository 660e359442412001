"""A tournament's tallies, added up by pool.

Tallies are unpacked a chunk at a time: many variants of a small tournament, so that NumPy handles
them at once, or some line-ups of a large one, so that it never fills the memory.
"""

from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import cached_property, partial
from itertools import groupby
from typing import Generic, NamedTuple, TypeVar

import numpy as np

from .._game.rules import Rules
from .._game.tables.components import Moments
from .._game.tally import REPLICATES, Tally
from .._play.plan import Variant
from .._play.played import Played
from .estimates import Estimate, Flags, Numbers
from .facts import Contenders
from .learning import learning_variances
from .pools import Layout, Pools

CHUNK_BYTES = 16_000_000

Content = TypeVar("Content")

# Counts about a whole table, which can be pooled by name like the fields of a tally.
_DERIVED: dict[str, Callable[[Tally], Numbers]] = {
    "games_won": lambda tally: tally.wins.sum(axis=2),
    "table_wins": lambda tally: tally.wins,
}


class LineupCounts(NamedTuple):
    """The few counts that are kept for every line-up, each by (variant, line-up, seat)."""

    games: Numbers
    wins: Numbers
    draws: Numbers
    timeouts: Numbers
    turns: Numbers


class _Chunks(Generic[Content]):
    """Reads each run of line-ups again at every pass, unless there is only one."""

    def __init__(self, runs: Sequence[slice], read: Callable[[slice], Content]) -> None:
        self.runs, self._read = runs, read
        self._only = [(runs[0], read(runs[0]))] if len(runs) == 1 else []

    def __iter__(self) -> Iterator[tuple[slice, Content]]:
        return iter(self._only) if self._only else ((run, self._read(run)) for run in self.runs)


class PooledTallies:
    """Of one tournament, under variants with the same sources. Arrays start with the variant."""

    def __init__(self, played: Played, layout: Layout, variants: Sequence[Variant]) -> None:
        self.plan, self.layout, self.variants = played.plan, layout, variants
        self.played = played
        size = max(1, CHUNK_BYTES // (len(variants) * _lineup_bytes(layout, variants)))
        starts = range(0, len(layout.tournament.lineups), size)
        read = partial(_stacked_tallies, played, layout, variants)
        self._chunks = _Chunks([slice(start, start + size) for start in starts], read)
        self._pooled: dict[tuple[Pools, str], Numbers] = {}
        self._rates: dict[Pools, Estimate] = {}

        parts, self.lengths = [], np.zeros((len(variants), len(layout.strategies), 0), np.int64)
        """Games by (variant, strategy, turns)."""
        for run, tally in self._chunks:
            parts.append([_by_seat(tally, name).sum(axis=-1) for name in LineupCounts._fields])
            lengths = layout.by_game.total(_for_each_seat(tally, tally.lengths), run)
            self.lengths = _padded_sum(self.lengths, lengths)
        self.outcomes = LineupCounts(
            *map(partial(np.concatenate, axis=1), zip(*parts, strict=True))
        )
        self._fields = [*tally.layout.places, *_DERIVED]
        games = self.outcomes.games
        self._unequal_games = None if (games == games[:, :1]).all() else games

    def of(self, pools: Pools, field: str) -> Numbers:
        """A field by (variant, pool, ...). Every line-up weighs the same, even in a partial run."""
        if (pools, field) not in self._pooled:
            # Unpacking costs more than adding up, so a pass over many chunks takes every field.
            fields = self._fields if len(self._chunks.runs) > 1 else [field]
            chunks = (
                (run, {name: _by_seat(tally, name) for name in fields})
                for run, tally in self._chunks
            )
            totals = pools.totals(chunks, self._unequal_games)
            self._pooled |= {(pools, name): total for name, total in totals.items()}
        return self._pooled[pools, field]

    def games(self, pools: Pools) -> Numbers:
        """The games behind what `of` gives, by (variant, pool)."""
        return np.asarray(self.of(pools, "games").sum(axis=-1))

    def win_rate(self, pools: Pools) -> Estimate:
        if pools not in self._rates:
            rates = pools.rate(self.of(pools, "wins"), self.of(pools, "games"))
            if pools in (self.layout.by_character, self.layout.against_others):
                rates = self.with_learning(rates, pools, "character")
            elif pools is self.layout.by_seat:
                rates = self.with_learning(rates, pools, "seat")
            self._rates[pools] = rates
        return self._rates[pools]

    def with_learning(self, rates: Estimate, pools: Pools, of: Contenders) -> Estimate:
        """Rates by (variant, pool, ...), with what a bot's learning adds to their variance."""
        variances = learning_variances(self.plan, self.variants, self.layout, pools, of)
        return rates.with_learning(variances)

    def covers(self, pools: Pools) -> Flags:
        """For each pool, whether all the line-ups of its strategy have games.

        Other pools get no row: their figures would tell which line-ups were played first.
        """
        strategies = [self.layout.strategies.index(key[0]) for key in pools.keys]
        return np.asarray(self.games(self.layout.by_game)[:, strategies] > 0)

    @cached_property
    def blanked_win_rate(self) -> Estimate:
        """Of a seat for which alone a card is blank, by (variant, strategy, card)."""
        pools, chunks = self.layout.by_strategy, _Chunks(self._chunks.runs, self._blanked)
        games = np.concatenate([counts["games"].sum(axis=-1) for _, counts in chunks], axis=1)
        totals = pools.totals(chunks, games)
        return pools.rate(totals["wins"], totals["games"])

    def _blanked(self, run: slice) -> dict[str, Numbers]:
        """Wins and games by (variant, line-up, blanked seat, blanked card, replicate)."""
        tournament, cards = self.layout.tournament, list(self.variants[0].rules.cards)
        shape = (*self.outcomes.games[:, run].shape, len(cards), REPLICATES)
        wins, games = np.zeros((2, *shape), np.int64)
        for row, variant in enumerate(self.variants):
            for blank in self.plan.blanks(variant, tournament):
                tally = self.played.tallies(variant, tournament, blank, run)
                at = row, slice(None), blank.seat, cards.index(blank.card)
                wins[at], games[at] = tally.wins[:, blank.seat], tally.games
        return {"wins": wins, "games": games}


def totals_of(played: Played, layout: Layout) -> Iterator[PooledTallies]:
    """For every variant in order, as many at a time as fit in a chunk."""
    for _, group in groupby(played.plan.variants, lambda variant: _sources(variant.rules)):
        variants = list(group)
        variant_bytes = len(layout.tournament.lineups) * _lineup_bytes(layout, variants)
        size = max(1, CHUNK_BYTES // variant_bytes)
        for start in range(0, len(variants), size):
            yield PooledTallies(played, layout, variants[start : start + size])


def has_any(moments: Moments) -> bool:
    return any(vars(moments).values())


def _sources(rules: Rules) -> Hashable:
    """What decides the rows of the cards and the actions."""
    entries = rules.characters.values()
    plain = tuple(rules.cards), tuple(rules.series), *(tuple(entry.series) for entry in entries)
    if not rules.has_abilities:
        return plain
    moments = rules.game.on, *(entry.on for entry in entries)
    return plain, tuple(rules.tokens), *map(has_any, moments)


def _lineup_bytes(layout: Layout, variants: Sequence[Variant]) -> int:
    """The most that one line-up's tally can take."""
    longest = max(variant.rules.game.max_turns for variant in variants)
    return Tally.empty_for(variants[0].rules, layout.tournament.players, longest).counts.nbytes


def _stacked_tallies(
    played: Played, layout: Layout, variants: Sequence[Variant], run: slice
) -> Tally:
    return Tally.stack([played.tallies(each, layout.tournament, None, run) for each in variants])


def _by_seat(tally: Tally, field: str) -> Numbers:
    """By (variant, line-up, seat, ...). A count about the whole table is the same for each seat."""
    if field in _DERIVED:
        return _for_each_seat(tally, _DERIVED[field](tally))
    counts: Numbers = getattr(tally, field)
    return counts if "seat" in dict(tally.layout.fields)[field] else _for_each_seat(tally, counts)


def _for_each_seat(tally: Tally, counts: Numbers) -> Numbers:
    shape = (*counts.shape[:2], tally.players, *counts.shape[2:])
    return np.broadcast_to(counts[:, :, None], shape)


def _padded_sum(one: Numbers, other: Numbers) -> Numbers:
    shorter, longer = sorted([one, other], key=lambda counts: counts.shape[-1])
    longer[..., : shorter.shape[-1]] += shorter
    return longer
