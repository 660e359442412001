"""Which seats of which line-ups count towards each row of a table."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from .._play.plan import Lineup, Tournament
from .dataframes import texts
from .estimates import Estimate, Floats, Numbers

Key = tuple[Any, ...]


class LineupSeat(NamedTuple):
    """One seat of one line-up. Both positions count from 0."""

    lineup: int
    position: int
    strategy: str
    character: str


class Pools:
    """Seats grouped under keys, each of which starts with a strategy."""

    def __init__(self, lineups: Sequence[Lineup], members: dict[Key, list[LineupSeat]]) -> None:
        self.keys = list(members)
        self.members = list(members.values())
        self.single = np.array([len(seats) == 1 for seats in self.members], dtype=bool)
        # Line-ups with the same characters in the same seats get the same dice and cards.
        self._sharing = np.array(
            [
                max(Counter(lineups[seat.lineup].characters for seat in seats).values())
                for seats in self.members
            ]
        )
        self._indices = [
            (np.array([seat.lineup for seat in seats]), np.array([seat.position for seat in seats]))
            for seats in self.members
        ]

    def labels(self, part: int) -> Numbers:
        """One part of every key, as a column."""
        return texts(key[part] for key in self.keys)

    def spans(self) -> Iterator[tuple[str, slice]]:
        """Each strategy with the run of pools that are its own."""
        start = 0
        for strategy, count in Counter(key[0] for key in self.keys).items():
            yield strategy, slice(start, start + count)
            start += count

    def total(self, counts: Numbers, lineups: slice | None = None) -> Numbers:
        """Adds counts of shape (variant, line-up, seat, ...) up to (variant, pool, ...).

        The counts are those of all line-ups, or of the given run of them.
        """
        return self.totals([(lineups or slice(0, counts.shape[1]), {"": counts})])[""]

    def totals(
        self, chunks: Iterable[tuple[slice, Mapping[str, Numbers]]], games: Numbers | None = None
    ) -> dict[str, Numbers]:
        """The same for several counts by name, which come one run of line-ups after another.

        `games` is needed where line-ups have unequal numbers of them. Each line-up is then scaled
        down to the smallest of its pool, so one without games leaves the pool empty.
        """
        weights = [] if games is None else [_weights(games[:, *at]) for at in self._indices]
        totals: dict[str, Numbers] = {}
        for run, named in chunks:
            for name, counts in named.items():
                if name not in totals:
                    shape = (len(counts), len(self.keys), *counts.shape[3:])
                    totals[name] = np.zeros(shape, np.float64 if weights else np.int64)
                if counts.dtype.kind == "f":  # Some of them were never counted, and are NaN.
                    totals[name] = totals[name].astype(np.float64)
            for pool, (lineups, seats) in enumerate(self._indices):
                first, stop = lineups.searchsorted([run.start, run.stop])
                if first == stop:
                    continue
                members = lineups[first:stop] - run.start, seats[first:stop]
                for name, counts in named.items():
                    weight = weights[pool][:, first:stop] if weights else None
                    _add(totals[name][:, pool], counts[:, *members], weight)
        return totals

    def rate(self, wins: Numbers, games: Numbers) -> Estimate:
        """The win rate from totals of shape (variant, pool, ..., replicate)."""
        return Estimate.of_rate(wins, games, _padded(self._sharing[None], wins.ndim - 1))


class Layout:
    """A tournament's pools, and what it can compare fairly."""

    def __init__(self, tournament: Tournament) -> None:
        self.tournament = tournament
        self.seats = [
            LineupSeat(number, position, lineup.strategies[position], lineup.characters[position])
            for number, lineup in enumerate(tournament.lineups)
            for position in range(tournament.players)
        ]
        self.strategies = list(dict.fromkeys(seat.strategy for seat in self.seats))
        self.characters = list(dict.fromkeys(seat.character for seat in self.seats))
        self.mixed = any(len(set(lineup.strategies)) > 1 for lineup in tournament.lineups)

    @cached_property
    def by_strategy(self) -> Pools:
        return self._pools(self.seats, lambda seat: (seat.strategy,))

    @cached_property
    def by_character(self) -> Pools:
        return self._pools(self.seats, lambda seat: (seat.strategy, seat.character))

    @cached_property
    def without_mirrors(self) -> Pools:
        """By character, in its games against others alone. One that has none has no pool."""
        players, kept = self.tournament.players, self.tournament.seats_against_others
        if len(kept) == len(self.seats):
            return self.by_character
        seats = [self.seats[lineup * players + position] for lineup, position in kept]
        return self._pools(seats, lambda seat: (seat.strategy, seat.character))

    @cached_property
    def against_others(self) -> Pools:
        """What characters are judged on. Games against itself would pull each towards fair."""
        return self.without_mirrors if self.compares_characters else self.by_character

    @cached_property
    def by_seat(self) -> Pools:
        return self._pools(self.seats, lambda seat: (seat.strategy, seat.position + 1))

    @cached_property
    def by_duel(self) -> Pools:
        def duel(seat: LineupSeat) -> Key:
            opponent = self.tournament.lineups[seat.lineup].characters[1 - seat.position]
            return seat.strategy, seat.character, opponent

        return self._pools(self.seats if self.tournament.players == 2 else [], duel)

    @cached_property
    def by_game(self) -> Pools:
        """Each line-up once for each strategy in it, however many seats that strategy has."""
        once = {(seat.lineup, seat.strategy): seat for seat in self.seats}
        return self._pools(list(once.values()), lambda seat: (seat.strategy,))

    @cached_property
    def lineup_names(self) -> Numbers:
        return texts(map(str, self.tournament.lineups))

    @cached_property
    def compares_characters(self) -> bool:
        """Whether they meet, and all get the same seats and opponents."""
        return not self.tournament.only_mirrors and self._unchanged_by(
            lambda lineup: lineup._replace(characters=_next(lineup.characters, self.characters))
        )

    @cached_property
    def compares_strategies(self) -> bool:
        """Whether they meet, and all get the same seats and characters."""
        return self.mixed and self._unchanged_by(
            lambda lineup: lineup._replace(strategies=_next(lineup.strategies, self.strategies))
        )

    @cached_property
    def compares_seats(self) -> bool:
        """Whether every seat gets the same characters and strategies."""
        return self._unchanged_by(lambda lineup: Lineup(*(row[1:] + row[:1] for row in lineup)))

    def _unchanged_by(self, change: Callable[[Lineup], Lineup]) -> bool:
        lineups = set(self.tournament.lineups)
        return {change(lineup) for lineup in lineups} == lineups

    def _pools(self, seats: list[LineupSeat], key: Callable[[LineupSeat], Key]) -> Pools:
        def order(pool: Key) -> list[int]:
            rest = (at if isinstance(at, int) else self.characters.index(at) for at in pool[1:])
            return [self.strategies.index(pool[0]), *rest]

        members: dict[Key, list[LineupSeat]] = {}
        for seat in seats:
            members.setdefault(key(seat), []).append(seat)
        ordered = {pool: members[pool] for pool in sorted(members, key=order)}
        return Pools(self.tournament.lineups, ordered)


def _next(names: tuple[str, ...], cycle: list[str]) -> tuple[str, ...]:
    return tuple(cycle[(cycle.index(name) + 1) % len(cycle)] for name in names)


def _weights(games: Numbers) -> Floats:
    return np.asarray(games.min(axis=1, keepdims=True) / np.maximum(games, 1))


def _add(total: Numbers, counts: Numbers, weights: Floats | None) -> None:
    if weights is None:
        total += counts.sum(axis=1)
    else:
        # Strictly one after another, so that rounding does not depend on where a chunk ends.
        terms = counts * _padded(weights, counts.ndim)
        terms[:, 0] += total
        total[...] = terms.cumsum(axis=1)[:, -1]


def _padded(array: Numbers, axes: int) -> Numbers:
    return array.reshape(array.shape + (1,) * (axes - array.ndim))
