"""The record of a run: written to the store as it goes, and read back as a `Played`."""

import json
from collections.abc import Mapping, Sequence
from contextlib import closing
from functools import reduce
from itertools import islice
from operator import add
from pathlib import Path

from .._base.errors import InputError
from .._base.garbage import without_collecting
from .._base.messages import say
from .._game.tally import Tally, TallyLayout
from .folder import store_in
from .keys import Twist, lineups_of, schedule, split_keys
from .packing import packed_sum, unpack
from .plan import Lineup, Plan, Tournament, Variant
from .plan_json import plan_from_json, plan_to_json
from .store import Store, StoredGames, unbroken

_ALL = slice(None)

_Sums = list[tuple[TallyLayout, bytes]]
"""The games of a line-up, packed: one sum for each layout that they were stored in."""


class Played:
    """A plan and the tallies of its games, complete or not. It outlives the store.

    `keys` has one for each line-up of the plan's `schedule`, and `games` says how many games a
    line-up should have, by tournament. Unless `settled`, that may still rise.
    """

    @without_collecting()
    def __init__(
        self,
        store: Store,
        plan: Plan,
        keys: Sequence[bytes],
        games: Mapping[str, int],
        settled: bool = True,
    ) -> None:
        self.plan = plan
        self.partial = not settled
        """Whether games are still to be played."""
        self.games_played = 0
        self._sums: dict[tuple[str, str, Twist], list[_Sums]] = {}
        self._keys: dict[tuple[str, str], list[bytes]] = {}
        remaining = iter(keys)
        known: dict[tuple[bytes, int], _Sums] = {}
        seconds: dict[int, float] = {}
        for variant, tournament, twist in schedule(plan):
            sums = self._sums[variant.name, tournament.name, twist] = []
            own = list(islice(remaining, len(lineups_of(tournament, twist))))
            wanted = games[tournament.name]
            if twist is None:
                self._keys[variant.name, tournament.name] = own
            for key in own:
                stored = unbroken(store.games(key), wanted)
                count = stored[-1].stop if stored else 0
                if (key, count) not in known:
                    known[key, count] = _summed(store, stored)
                    seconds |= {each.row: each.seconds for each in stored}
                sums.append(known[key, count])
                self.games_played += count
                self.partial |= count < wanted
        self.seconds = float(sum(seconds.values()))
        """Time spent playing them, over every start of the run."""

    def key(self, variant: Variant, tournament: Tournament, lineup: Lineup) -> bytes:
        """The one that the line-up's ordinary games were stored under."""
        return self._keys[variant.name, tournament.name][tournament.lineups.index(lineup)]

    def tallies(
        self,
        variant: Variant,
        tournament: Tournament,
        twist: Twist = None,
        lineups: slice = _ALL,
    ) -> Tally:
        """One tally per line-up of the tournament or the probe, stacked in their order.

        `lineups` picks a chunk of at least one, and only those are unpacked.

        Each covers game numbers from 0 up without a gap. In a complete run, all of a tournament
        have the same number of games; in a partial one each has its own, possibly 0.
        """
        chunk = self._sums[variant.name, tournament.name, twist][lineups]
        empty = Tally.empty_for(variant.rules, tournament.players)
        if all(len(sums) == 1 and sums[0][0] is chunk[0][0][0] for sums in chunk):
            return _unpacked(empty, chunk[0][0][0], [sums[0][1] for sums in chunk])
        return Tally.stack(
            [
                reduce(add, (_unpacked(empty, layout, [blob])[0] for layout, blob in sums), empty)
                for sums in chunk
            ]
        )


def record_plan(store: Store, plan: Plan, keys: Sequence[bytes]) -> None:
    """The keys are stored, not worked out again, so that any release finds the games."""
    store.write_plan(plan_to_json(plan))
    store.write("keys", b"".join(keys))


def record_games(store: Store, games: Mapping[str, int], settled: bool) -> None:
    store.write("games", json.dumps({"games": games, "settled": settled}).encode())


def read_run(folder: Path) -> Played:
    """The latest run of the folder as it stands, even while it is being played."""
    with closing(Store(store_in(folder), writing=False)) as store:
        plan, joined, games = store.read_plan(), store.read("keys"), store.read("games")
        if not (plan and joined and games):
            raise InputError(
                say("The run in {folder} was stopped before it began. Run it again.", folder=folder)
            )
        return Played(store, plan_from_json(plan), split_keys(joined), **json.loads(games))


def _summed(store: Store, stored: Sequence[StoredGames]) -> _Sums:
    if len(stored) == 1:  # As for nearly every line-up of a large sweep.
        return [(store.layout(stored[0].layout), next(store.counts(stored)))]
    by_layout: dict[int, list[StoredGames]] = {}
    for each in stored:
        by_layout.setdefault(each.layout, []).append(each)
    return [(store.layout(at), packed_sum(store.counts(rows))) for at, rows in by_layout.items()]


def _unpacked(empty: Tally, layout: TallyLayout, blobs: Sequence[bytes]) -> Tally:
    return empty.with_counts(unpack(blobs), layout.resized(seats=empty.players, cards=empty.cards))
