"""What a store remembers of its latest run, and the tallies of a run read back from it.

What running hands to analysis.
"""

import json
import zlib
from collections.abc import Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

import numpy as np

from .._base.errors import InputError
from .._game.tally import Tally
from .folder import store_in
from .keys import KEY_BYTES, sections
from .packing import format_1_layout, pack, packed_sum, unpack
from .plan import Blank, Plan, Tournament, Variant, plan_from_json, plan_to_json
from .store import Store, unbroken

_ALL = slice(None)


class Played(Protocol):
    """A plan and the tallies of its games, complete or not."""

    @property
    def plan(self) -> Plan: ...

    @property
    def partial(self) -> bool:
        """Whether games are still to be played."""

    @property
    def games_played(self) -> int: ...

    @property
    def seconds(self) -> float:
        """Time spent playing them, over every start of the run."""

    def tallies(
        self,
        variant: Variant,
        tournament: Tournament,
        blank: Blank | None = None,
        lineups: slice = _ALL,
    ) -> Tally:
        """One tally per line-up of the tournament, stacked in their order.

        `lineups` picks a chunk of at least one, and only those are unpacked.

        Each covers game numbers from 0 up without a gap. In a complete run, all of a tournament
        have the same number of games; in a partial one each has its own, possibly 0.
        """


@dataclass(frozen=True)
class Record:
    plan: Plan
    keys: Sequence[bytes]
    """Of every match. They are stored, not worked out again, so that any release finds them."""
    games: Mapping[str, int]
    """Per line-up, by tournament. With `precision` it rises from one check to the next."""
    settled: bool
    """Whether `games` is final."""

    def write_plan(self, store: Store) -> None:
        store.write("plan", zlib.compress(json.dumps(plan_to_json(self.plan)).encode(), 1))
        store.write("keys", b"".join(self.keys))

    def write_games(self, store: Store) -> None:
        store.write("games", json.dumps({"games": self.games, "settled": self.settled}).encode())


class Snapshot:
    """A run's tallies, still packed, and no longer tied to the store. It is a `Played`."""

    def __init__(self, record: Record, store: Store) -> None:
        self.plan = record.plan
        self.partial = not record.settled
        self.games_played = 0
        self._blobs: dict[tuple[str, str, Blank | None], list[bytes]] = {}
        keys = iter(record.keys)
        sums: dict[tuple[bytes, int], bytes] = {}
        seconds: dict[int, float] = {}
        for variant, tournament, blank in sections(self.plan):
            blobs = self._blobs[variant.name, tournament.name, blank] = []
            for _ in tournament.lineups:
                key, wanted = next(keys), record.games[tournament.name]
                spans = unbroken(store.spans(key), wanted)
                games = spans[-1].stop if spans else 0
                if games and (key, games) not in sums:
                    sums[key, games] = packed_sum(store.counts(spans))
                    seconds |= {span.row: span.seconds for span in spans}
                blobs.append(sums[key, games] if games else _no_games(variant, tournament))
                self.games_played += games
                self.partial |= games < wanted
        self.seconds = float(sum(seconds.values()))

    def tallies(
        self,
        variant: Variant,
        tournament: Tournament,
        blank: Blank | None = None,
        lineups: slice = _ALL,
    ) -> Tally:
        counts = unpack(self._blobs[variant.name, tournament.name, blank][lineups])
        empty = Tally.empty_for(variant.rules, tournament.players)
        return empty.with_counts(counts, format_1_layout(empty.players, empty.cards))


def read_run(folder: Path) -> Snapshot:
    """The latest run of the folder as it stands, even while it is being played."""
    with closing(Store(store_in(folder), writing=False)) as store:
        plan, keys, games = (store.read(name) for name in ("plan", "keys", "games"))
        if not (plan and keys and games):
            raise InputError(f"The run in {folder} was stopped before it began. Run it again.")
        record = Record(
            plan_from_json(json.loads(zlib.decompress(plan))),
            [keys[start : start + KEY_BYTES] for start in range(0, len(keys), KEY_BYTES)],
            **json.loads(games),
        )
        return Snapshot(record, store)


def _no_games(variant: Variant, tournament: Tournament) -> bytes:
    layout = format_1_layout(tournament.players, len(variant.rules.cards))
    return pack(np.zeros(layout.size + 1, np.int64))
