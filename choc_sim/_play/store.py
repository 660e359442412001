"""The SQLite file that holds every tally played in a folder, and what its latest run was.

Which stored ranges of game numbers serve a run, and which games are left to play.
"""

import sqlite3
import struct
import zlib
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from .._base.errors import InputError


class Span(NamedTuple):
    """Games `first` to `stop` - 1 of a match, tallied in one row of the store."""

    first: int
    stop: int
    row: int = 0
    seconds: float = 0.0


def best_cover(spans: Sequence[Span], games: int) -> list[Span]:
    """Spans that do not overlap and hold as many of the first `games` games as any can, in order.

    A tally cannot be cut, so lowering `games` leaves spans that overlap those played before.
    """
    usable = [span for span in spans if span.stop <= games]
    if len(usable) < 2:
        return usable
    usable.sort(key=lambda span: span.stop)
    stops = [span.stop for span in usable]
    most = [0]  # most[n]: the games that the first n spans can cover.
    for span in usable:
        with_it = most[bisect_right(stops, span.first)] + span.stop - span.first
        most.append(max(most[-1], with_it))
    chosen, count = [], len(usable)
    while count:
        if most[count] == most[count - 1]:
            count -= 1
        else:
            chosen.append(usable[count - 1])
            count = bisect_right(stops, chosen[-1].first)
    return chosen[::-1]


def unbroken(spans: Sequence[Span], games: int) -> list[Span]:
    """The best cover, as far as its first gap."""
    cover, reached = best_cover(spans, games), 0
    for count, span in enumerate(cover):
        if span.first != reached:
            return cover[:count]
        reached = span.stop
    return cover


def missing(spans: Sequence[Span], targets: Iterable[int]) -> list[range]:
    """The games to play so that spans add up to exactly each of the targets."""
    gaps: list[Span] = []
    for games in sorted(targets):
        reached = 0
        for span in (*best_cover([*spans, *gaps], games), Span(games, games)):
            if reached < span.first:
                gaps.append(Span(reached, span.first))
            reached = span.stop
    return [range(gap.first, gap.stop) for gap in gaps]


FORMAT = 1
_APPLICATION_ID = int.from_bytes(b"CHOC")
# A rollback journal, not a write-ahead log, which fails on network drives and read-only media.
_SCHEMA = f"""
    PRAGMA page_size = 16384;
    BEGIN;
    PRAGMA application_id = {_APPLICATION_ID};
    PRAGMA user_version = {FORMAT};
    CREATE TABLE run (name TEXT PRIMARY KEY, checksum INTEGER NOT NULL, data BLOB NOT NULL);
    CREATE TABLE tallies (
        key BLOB NOT NULL, first INTEGER NOT NULL, stop INTEGER NOT NULL, seconds REAL NOT NULL,
        checksum INTEGER NOT NULL, counts BLOB NOT NULL
    );
    COMMIT;
"""
_BUSY_SECONDS = 120
# Any other error from SQLite means that the file itself is at fault.
_MACHINE_FAULTS = ("BUSY", "CANTOPEN", "FULL", "IOERR", "LOCKED", "NOMEM", "PERM", "READONLY")


class Piece(NamedTuple):
    """The packed tally of some games of one match."""

    key: bytes
    first: int
    stop: int
    seconds: float
    counts: bytes


class Store:
    """Changes take effect together, at `commit`. With no path, the store ends when it closes."""

    def __init__(self, path: Path | None, *, writing: bool = True) -> None:
        self._path = path
        self._entries: dict[str, bytes] = {}
        self._spans: dict[bytes, list[Span]] = defaultdict(list)
        with self._explained():
            self._database = sqlite3.connect(path or "", timeout=_BUSY_SECONDS)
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
            self._database.commit()

    def spans(self, key: bytes) -> Sequence[Span]:
        return self._spans.get(key, ())

    def counts(self, spans: Iterable[Span]) -> Iterator[bytes]:
        query = "SELECT counts FROM tallies WHERE rowid = ?"
        for span in spans:
            try:
                yield self._database.execute(query, (span.row,)).fetchone()[0]
            except sqlite3.Error as error:
                raise self._explanation(error) from error

    def add(self, pieces: Iterable[Piece]) -> None:
        with self._explained():
            for key, first, stop, seconds, counts in pieces:
                values = key, first, stop, seconds, _checksum(key, first, stop, counts), counts
                added = self._database.execute("INSERT INTO tallies VALUES (?,?,?,?,?,?)", values)
                self._spans[key].append(Span(first, stop, added.lastrowid or 0, seconds))

    def forget(self, keys: Iterable[bytes]) -> None:
        rows = [(span.row,) for key in keys for span in self._spans.pop(key, ())]
        with self._explained():
            self._database.executemany("DELETE FROM tallies WHERE rowid = ?", rows)

    def read(self, name: str) -> bytes | None:
        """An entry of the latest run."""
        return self._entries.get(name)

    def write(self, name: str, data: bytes) -> None:
        self._entries[name] = data
        with self._explained():
            self._database.execute(
                "REPLACE INTO run VALUES (?,?,?)", (name, zlib.crc32(data), data)
            )

    def _damaged(self, reason: object) -> InputError:
        return InputError(
            f"{self._path} is damaged, or is not a store of choc-sim: {reason}. It has been left "
            "as it is. Restore a copy, move it away to play again, or choose another folder."
        )

    def _open(self, writing: bool) -> None:
        if not writing:
            self._database.execute("BEGIN")  # One view of the file, while a run adds to it.
        if self._pragma("schema_version"):
            self._check_header()
            self._index()
        elif writing:
            self._database.executescript(_SCHEMA)

    def _check_header(self) -> None:
        if self._pragma("application_id") != _APPLICATION_ID:
            raise self._damaged("it is a database of another kind")
        version = self._pragma("user_version")
        if version != FORMAT:
            raise InputError(
                f"{self._path} has format {version}, from a newer release of choc-sim; this one "
                f"reads format {FORMAT}. Upgrade choc-sim, or choose another folder."
            )
        if self._pragma("quick_check(1)") != "ok":
            raise self._damaged("it fails SQLite's own check")

    def _index(self) -> None:
        """Reads the whole file, so that damage shows before anything is added to it."""
        for name, checksum, data in self._database.execute("SELECT * FROM run"):
            if zlib.crc32(data) != checksum:
                raise self._damaged("the description of the run fails its checksum")
            self._entries[name] = data
        query = "SELECT rowid, key, first, stop, seconds, checksum, counts FROM tallies"
        for row, key, first, stop, seconds, checksum, counts in self._database.execute(query):
            if _checksum(key, first, stop, counts) != checksum:
                raise self._damaged("a tally fails its checksum")
            self._spans[key].append(Span(first, stop, row, seconds))

    def _pragma(self, name: str) -> object:
        return self._database.execute(f"PRAGMA {name}").fetchone()[0]

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.Error, struct.error, TypeError, UnicodeError) as error:
            raise self._explanation(error) from error

    def _explanation(self, error: Exception) -> Exception:
        if any(fault in getattr(error, "sqlite_errorname", "") for fault in _MACHINE_FAULTS):
            return OSError(
                f"Cannot use {self._path or 'a temporary file'}: {error}. "
                "Check that the disk has room and that the folder can be written."
            )
        return self._damaged(error)


def _checksum(key: bytes, first: int, stop: int, counts: bytes) -> int:
    return zlib.crc32(counts, zlib.crc32(key + struct.pack("<qq", first, stop)))
