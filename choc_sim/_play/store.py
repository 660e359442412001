"""The SQLite file that holds every tally played in a folder, and what its latest run was.

docs/running.md describes the formats.
"""

import json
import sqlite3
import struct
import time
import zlib
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from .._base.errors import InputError
from .._base.garbage import without_collecting
from .._base.messages import say
from .._game.tally import TallyLayout
from .packing import PackedTally
from .plan_json import without_absolute_paths

FORMAT = 2

# Format 1 had this one layout and did not write it down. Its rows do not say how many seats and
# cards they have, so those sizes are left open, for the line-up that is read to fill in.
FORMAT_1_LAYOUT = """{
    "fields": {
        "games": ["replicate"], "wins": ["seat", "replicate"], "draws": ["replicate"],
        "timeouts": ["replicate"], "turns": ["replicate"], "dry_pools": ["replicate"],
        "lead_changes": ["replicate"], "comebacks": ["replicate"], "winner_life": ["replicate"],
        "dealt": ["seat", "card", "replicate"], "dealt_wins": ["seat", "card", "replicate"],
        "played": ["seat", "card"], "played_wins": ["seat", "card"],
        "actions": ["seat", "source", "measure"]
    },
    "axes": {
        "replicate": {"replicates": 32}, "seat": {"seats": null}, "card": {"cards": null},
        "source": {"power": 1, "defence": 1, "series": 32, "cards": null, "abilities": 0},
        "measure": {"uses": 1, "damage": 1, "heal": 1, "mana": 1}
    }
}"""

_APPLICATION_ID = int.from_bytes(b"CHOC")
_CREATE_LAYOUTS = (
    "CREATE TABLE layouts (id INTEGER PRIMARY KEY, checksum INTEGER NOT NULL, data BLOB NOT NULL)"
)
# A rollback journal, not a write-ahead log, which fails on network drives and read-only media.
_SCHEMA = (
    "PRAGMA page_size = 16384",
    "BEGIN",
    f"PRAGMA application_id = {_APPLICATION_ID}",
    f"PRAGMA user_version = {FORMAT}",
    "CREATE TABLE run (name TEXT PRIMARY KEY, checksum INTEGER NOT NULL, data BLOB NOT NULL)",
    """CREATE TABLE tallies (
        key BLOB NOT NULL, first INTEGER NOT NULL, stop INTEGER NOT NULL, seconds REAL NOT NULL,
        checksum INTEGER NOT NULL, counts BLOB NOT NULL, layout INTEGER NOT NULL DEFAULT 0
    )""",
    _CREATE_LAYOUTS,
    "COMMIT",
)
_INSERT_TALLIES = (
    "INSERT INTO tallies (rowid, key, first, stop, seconds, checksum, counts, layout) VALUES "
)
_ROWS_AT_ONCE = 100  # An old SQLite takes at most 999 values in a statement.
_RANGE = struct.Struct("<qq")
# How long to wait for a lock. A run under way waits longer, since `report` may be reading.
_PATIENCE_SECONDS, _PATIENCE_UNDER_WAY_SECONDS = 10.0, 120.0
_SILENT_SECONDS, _RETRY_SECONDS = 1.0, 0.02
# Any other error from SQLite means that the file itself is at fault.
_MACHINE_FAULTS = ("CANTOPEN", "FULL", "IOERR", "LOCKED", "NOMEM", "PERM", "READONLY")

Outcome = TypeVar("Outcome")


class StoredGames(NamedTuple):
    """Games `first` to `stop` - 1 of a match-up, and where the store has their tally."""

    first: int
    stop: int
    row: int = 0
    seconds: float = 0.0
    layout: int = 0


class Store:
    """Changes take effect together, at `commit`. With no path, the store ends when it closes.

    A store of format 1 is read as it is, and upgraded only when it is opened for writing.
    `announce` is told why nothing moves, if another program holds the file.
    """

    def __init__(
        self,
        path: Path | None,
        *,
        writing: bool = True,
        announce: Callable[[str], None] = lambda text: None,
    ) -> None:
        self.upgraded = False
        self._path, self._announce = path, announce
        self._patience = _PATIENCE_SECONDS
        self._entries: dict[str, bytes] = {}
        self._games: dict[bytes, list[StoredGames]] = defaultdict(list)
        self._layouts: dict[int, TallyLayout] = {}
        self._layout_ids: dict[TallyLayout, int] = {}
        with self._explained():
            self._database = sqlite3.connect(path or "", timeout=0)
        try:
            with self._explained():
                self._open(writing)
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        self._database.close()

    def commit(self) -> None:
        with self._explained():
            self._patiently(self._database.commit)
        self._patience = _PATIENCE_UNDER_WAY_SECONDS

    def games(self, key: bytes) -> Sequence[StoredGames]:
        return self._games.get(key, ())

    def layout(self, number: int) -> TallyLayout:
        """Its sizes for seats and cards may be open: see `FORMAT_1_LAYOUT`."""
        return self._layouts[number]

    def counts(self, stored: Iterable[StoredGames]) -> Iterator[bytes]:
        query = "SELECT counts FROM tallies WHERE rowid = ?"
        if not self._database.in_transaction:
            self._execute("BEGIN")  # Or each row would lock the file and look for changes anew.
        for games in stored:
            try:
                yield self._execute(query, (games.row,)).fetchone()[0]
            except sqlite3.Error as error:
                raise self._explanation(error) from error

    @without_collecting()
    def add(self, tallies: Iterable[PackedTally], time_scale: float = 1.0) -> None:
        """Their seconds are multiplied by `time_scale`. A sweep may bring thousands at a time."""
        with self._explained():
            [last] = self._execute("SELECT coalesce(max(rowid), 0) FROM tallies").fetchone()
            values: list[object] = []
            known, number = None, 0
            for row, (key, first, stop, seconds, layout, counts) in enumerate(tallies, last + 1):
                if layout is not known:  # Comparing equal ones takes longer than storing a row.
                    known, number = layout, self._layout_id(layout)
                seconds *= time_scale
                checksum = _checksum(key, first, stop, number, counts)
                # For bytes, but not for a bytearray, sqlite3 makes a slow search for an adapter.
                values += row, bytearray(key), first, stop, seconds, checksum
                values += bytearray(counts), number
                self._games[key].append(StoredGames(first, stop, row, seconds, number))
                if (row - last) % _ROWS_AT_ONCE == 0:
                    self._insert(values)
                    values.clear()
            if values:
                self._insert(values)

    def forget(self, keys: Iterable[bytes]) -> None:
        rows = [(games.row,) for key in keys for games in self._games.pop(key, ())]
        with self._explained():
            self._patiently(self._database.executemany, "DELETE FROM tallies WHERE rowid = ?", rows)

    def read(self, name: str) -> bytes | None:
        """An entry of the latest run."""
        return self._entries.get(name)

    def write(self, name: str, data: bytes) -> None:
        self._entries[name] = data
        with self._explained():
            self._execute("REPLACE INTO run VALUES (?,?,?)", (name, zlib.crc32(data), data))

    def read_plan(self) -> dict[str, Any] | None:
        data = self.read("plan")
        return json.loads(zlib.decompress(data)) if data else None

    def write_plan(self, plan: dict[str, Any]) -> None:
        """Folders get shared, so the store never tells where it was made."""
        self.write("plan", zlib.compress(json.dumps(without_absolute_paths(plan)).encode(), 1))

    def _open(self, writing: bool) -> None:
        if not writing:
            self._execute("BEGIN")  # One view of the file, while a run adds to it.
        if not self._pragma("schema_version"):
            for statement in _SCHEMA if writing else ():
                self._execute(statement)
            return
        version = self._checked_format()
        self._index(version)
        if writing and version == 1:
            self._upgrade()
            self._index(FORMAT)  # Rows may have new numbers.
            self.upgraded = True

    def _checked_format(self) -> int:
        if self._pragma("application_id") != _APPLICATION_ID:
            raise self._damaged(say("it is a database of another kind"))
        version: int = self._pragma("user_version")
        if not 1 <= version <= FORMAT:
            raise InputError(
                say(
                    "{path} has format {found}, from a newer release of choc-sim; this one reads "
                    "format {known}. Upgrade choc-sim, or choose another folder.",
                    path=self._path,
                    found=version,
                    known=FORMAT,
                )
            )
        if self._pragma("quick_check(1)") != "ok":
            raise self._damaged(say("it fails SQLite's own check"))
        return version

    @without_collecting()
    def _index(self, version: int) -> None:
        """Reads the whole file, so that damage shows before anything is added to it."""
        self._entries = self._verified("run")
        layouts = {0: FORMAT_1_LAYOUT.encode()} if version == 1 else self._verified("layouts")
        self._layouts = {
            number: TallyLayout.from_json(json.loads(data)) for number, data in layouts.items()
        }
        self._layout_ids = {layout: number for number, layout in self._layouts.items()}
        self._games.clear()
        column = "0" if version == 1 else "layout"
        query = f"SELECT rowid, key, first, stop, seconds, checksum, counts, {column} FROM tallies"
        rows = self._execute(query)
        for row, key, first, stop, seconds, checksum, counts, layout in rows:
            if _checksum(key, first, stop, layout, counts) != checksum:
                raise self._damaged(say("a tally fails its checksum"))
            if layout not in self._layouts:
                raise self._damaged(say("the layout of a tally is missing"))
            self._games[key].append(StoredGames(first, stop, row, seconds, layout))

    def _verified(self, table: str) -> dict[Any, bytes]:
        rows = self._execute(f"SELECT * FROM {table}").fetchall()
        if any(zlib.crc32(data) != checksum for _, checksum, data in rows):
            raise self._damaged(say("the description of the run fails its checksum"))
        return {name: data for name, _, data in rows}

    def _upgrade(self) -> None:
        """From format 1, changing no tally. SQLite makes each of the two steps all or nothing."""
        # Earlier plans linger in free pages, with their absolute paths.
        self._execute("VACUUM")

        self._execute("PRAGMA secure_delete = ON")  # Or the present one would join them.
        self._execute("BEGIN IMMEDIATE")
        self._execute("ALTER TABLE tallies ADD COLUMN layout INTEGER NOT NULL DEFAULT 0")
        self._execute(_CREATE_LAYOUTS)
        self._write_layout(0, self._layouts[0])
        if plan := self.read_plan():
            self.write_plan(plan)
        self._execute(f"PRAGMA user_version = {FORMAT}")
        self._patiently(self._database.commit)

    def _insert(self, values: Sequence[object]) -> None:
        """The columns of several tallies, end to end."""
        self._execute(
            _INSERT_TALLIES + ",".join(["(?,?,?,?,?,?,?,?)"] * (len(values) // 8)), values
        )

    def _layout_id(self, layout: TallyLayout) -> int:
        number = self._layout_ids.get(layout)
        if number is None:
            number = max(self._layouts, default=0) + 1
            self._write_layout(number, layout)
            self._layouts[number], self._layout_ids[layout] = layout, number
        return number

    def _write_layout(self, number: int, layout: TallyLayout) -> None:
        data = json.dumps(layout.to_json()).encode()
        query = "INSERT INTO layouts VALUES (?,?,?)"
        self._execute(query, (number, zlib.crc32(data), data))

    def _pragma(self, name: str) -> Any:
        return self._execute(f"PRAGMA {name}").fetchone()[0]

    def _execute(self, statement: str, values: Sequence[object] = ()) -> sqlite3.Cursor:
        return self._patiently(self._database.execute, statement, values)

    def _patiently(self, step: Callable[..., Outcome], *arguments: object) -> Outcome:
        """Waits for a lock here, since Ctrl-C cannot reach SQLite's own waiting."""
        waited, is_silent = 0.0, True
        while True:
            try:
                return step(*arguments)
            except sqlite3.OperationalError as error:
                if "BUSY" not in getattr(error, "sqlite_errorname", ""):
                    raise
            if waited >= self._patience:
                raise TimeoutError(
                    say(
                        "{path} is locked by another program, such as a database browser. "
                        "Close that program, and try again.",
                        path=self._path,
                    )
                )
            if is_silent and waited >= _SILENT_SECONDS:
                is_silent = False
                self._announce(
                    say("{path} is locked by another program. Waiting for it.", path=self._path)
                )
            time.sleep(_RETRY_SECONDS)
            waited += _RETRY_SECONDS

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.Error, struct.error, TypeError, UnicodeError) as error:
            raise self._explanation(error) from error

    def _explanation(self, error: Exception) -> Exception:
        if any(fault in getattr(error, "sqlite_errorname", "") for fault in _MACHINE_FAULTS):
            return OSError(
                say(
                    "Cannot use {path}: {reason}. "
                    "Check that the disk has room and that the folder can be written.",
                    path=self._path or say("a temporary file"),
                    reason=error,
                )
            )
        return self._damaged(error)

    def _damaged(self, reason: object) -> InputError:
        return InputError(
            say(
                "{path} is damaged, or is not a store of choc-sim: {reason}. It has been left as "
                "it is. Restore a copy, move it away to play again, or choose another folder.",
                path=self._path,
                reason=reason,
            )
        )


def _checksum(key: bytes, first: int, stop: int, layout: int, counts: bytes) -> int:
    """It starts from the layout's id, so with layout 0 it is the checksum of format 1."""
    return zlib.crc32(counts, zlib.crc32(key + _RANGE.pack(first, stop), layout))


def unbroken(stored: Sequence[StoredGames], games: int) -> list[StoredGames]:
    """The rows that serve a run of so many games, as far as their first gap."""
    cover, reached = _best_cover(stored, games), 0
    for count, each in enumerate(cover):
        if each.first != reached:
            return cover[:count]
        reached = each.stop
    return cover


def missing(stored: Sequence[StoredGames], targets: Iterable[int]) -> list[range]:
    """The games to play so that rows add up to exactly each of the targets."""
    if not stored:
        return [range(first, stop) for first, stop in pairwise([0, *sorted(targets)])]
    gaps: list[StoredGames] = []
    for games in sorted(targets):
        reached = 0
        for each in (*_best_cover([*stored, *gaps], games), StoredGames(games, games)):
            if reached < each.first:
                gaps.append(StoredGames(reached, each.first))
            reached = each.stop
    return [range(gap.first, gap.stop) for gap in gaps]


def _best_cover(stored: Sequence[StoredGames], games: int) -> list[StoredGames]:
    """Rows that do not overlap and hold as many of the first `games` games as any can, in order.

    A tally cannot be cut, so lowering `games` leaves rows that overlap those played before.
    """
    usable = [each for each in stored if each.stop <= games]
    if len(usable) < 2:
        return usable
    usable.sort(key=lambda each: each.stop)
    stops = [each.stop for each in usable]
    most = [0]  # most[n]: the games that the first n rows can cover.
    for each in usable:
        with_it = most[bisect_right(stops, each.first)] + each.stop - each.first
        most.append(max(most[-1], with_it))
    chosen, count = [], len(usable)
    while count:
        if most[count] == most[count - 1]:
            count -= 1
        else:
            chosen.append(usable[count - 1])
            count = bisect_right(stops, chosen[-1].first)
    return chosen[::-1]
