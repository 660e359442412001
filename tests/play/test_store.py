"""A folder that is damaged, busy, newer or somebody else's is refused, and left as it is."""

import errno
import os
import shutil
import sqlite3
from contextlib import closing

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import choc_sim
from choc_sim._engine.engine import Engine
from choc_sim._game.tally import Tally
from choc_sim._play import store
from choc_sim._play.packing import pack, packed_sum, unpack
from choc_sim._play.planning import make_plan
from choc_sim._play.runner import Runner
from choc_sim._play.store import FORMAT, StoredGames, missing, unbroken
from tests.engine.translating import players_of
from tests.play.lab import command

seeded = settings(derandomize=True, deadline=None, max_examples=60, database=None)
counts = st.lists(st.integers(0, 300) | st.integers(0, 2**60), min_size=1, max_size=20)
PLAIN = {"power": {"damage": 10}, "defence": [{}] * 6}


@seeded
@given(st.lists(counts, min_size=1, max_size=4))
def test_packed_counts_come_back_and_add_up(rows):
    blobs = [pack(np.array(row, np.int64)) for row in rows]
    padded = np.array([row + [0] * (max(map(len, rows)) - len(row)) for row in rows])
    assert unpack(blobs).tolist() == padded.tolist()
    assert unpack([packed_sum(blobs)])[0].tolist() == padded.sum(axis=0).tolist()


@seeded
@given(
    st.lists(st.tuples(st.integers(0, 30), st.integers(1, 10)), max_size=8),
    st.sets(st.integers(1, 40), min_size=1, max_size=3),
)
def test_once_the_missing_games_are_played_each_counts_exactly_once(stored, targets):
    rows = [StoredGames(first, first + length) for first, length in stored]
    rows += [StoredGames(gap.start, gap.stop) for gap in missing(rows, targets)]
    assert not missing(rows, targets)
    for games in targets:
        counted = [game for row in unbroken(rows, games) for game in range(*row[:2])]
        assert counted == list(range(games))


def test_any_chunk_of_line_ups_comes_back_as_the_engine_counted_it():
    boards = {
        "add": {
            "characters.plain": {**PLAIN, "series": {"extra": {"pattern": "pair", "damage": 3}}}
        }
    }
    cast = [{"characters": ["plain", "brute", "mystic"], "strategies": ["greedy"]}]
    plan = make_plan(choc_sim.Experiment(games=300, tournament=cast, **boards))
    [variant], [tournament] = plan.variants, plan.tournaments
    with Runner(jobs=1, quiet=True) as runner:
        played = runner.play(plan)
    engine = Engine(variant.rules, plan.seed)
    for chunk in (slice(None), slice(1, 3), slice(5, 99)):
        seated = [players_of(str(lineup).split(" vs ")) for lineup in tournament.lineups[chunk]]
        counted = Tally.stack([engine.tally(players, range(300)) for players in seated])
        assert np.array_equal(
            played.tallies(variant, tournament, None, chunk).counts, counted.counts
        )


def executing(statement):
    def damage(path):
        with closing(sqlite3.connect(path)) as database, database:
            database.execute(statement)

    return damage


def flip_a_bit_of_a_tally(path):
    with closing(sqlite3.connect(path)) as database:
        [tally] = database.execute("SELECT counts FROM tallies").fetchone()
    path.write_bytes(path.read_bytes().replace(tally, tally[:-1] + bytes([tally[-1] ^ 1])))


@pytest.mark.parametrize(
    ("damage", "words"),
    [
        (lambda path: path.write_bytes(b"my own notes" * 100), "damaged"),
        (lambda path: path.write_bytes(path.read_bytes()[:40_000]), "damaged"),
        (flip_a_bit_of_a_tally, "damaged"),
        (executing("UPDATE tallies SET first = first + 1"), "damaged"),
        (executing("UPDATE tallies SET counts = 'text'"), "damaged"),
        (executing("UPDATE run SET data = x'00' WHERE name = 'plan'"), "damaged"),
        (executing("DROP TABLE tallies"), "damaged"),
        (executing("UPDATE tallies SET layout = layout + 1"), "damaged"),
        (executing("UPDATE layouts SET data = x'7b7d'"), "damaged"),
        (executing("DELETE FROM layouts"), "damaged"),
        (executing("PRAGMA application_id = 0"), "another kind"),
        (executing(f"PRAGMA user_version = {FORMAT + 1}"), "newer release"),
    ],
)
def test_a_store_that_cannot_be_trusted(lab, finished, damage, words):
    shutil.copytree(finished.out, lab.out)
    damage(lab.store)
    before = lab.store.read_bytes()
    for result in (lab.run(), lab.run("--fresh"), command("report", lab.out)):
        assert result.exit_code == 2
        assert words in result.stderr
    assert lab.store.read_bytes() == before
    assert lab.tables() == finished.tables()


def test_a_folder_in_use_refuses_a_run_but_can_be_read(lab, finished):
    shutil.copytree(finished.out, lab.out)
    with Runner(lab.out, quiet=True):
        result = lab.run("--fresh")
        assert command("report", lab.out).exit_code == 0
    assert result.exit_code == 2
    assert "Another run" in result.stderr
    assert lab.games_played_by() == 0


@pytest.fixture
def other_program(lab, finished):
    shutil.copytree(finished.out, lab.out)
    with closing(sqlite3.connect(lab.store, isolation_level=None)) as database:
        yield database


def hold(database, lock):
    database.execute(f"BEGIN {lock}")
    database.execute("SELECT * FROM run").fetchall()


LOCKS = ["DEFERRED", "IMMEDIATE", "EXCLUSIVE"]


@pytest.mark.parametrize("lock", LOCKS)
def test_a_locked_store_is_called_locked_and_left_whole(lab, other_program, monkeypatch, lock):
    monkeypatch.setattr(store, "_PATIENCE_SECONDS", 0)
    hold(other_program, lock)
    result = lab.run("--games", 601)
    assert result.exit_code == 1
    assert "tallies.sqlite is locked by another program" in result.stderr
    other_program.rollback()
    assert choc_sim.load(lab.out).games_played == 2 * 12 * 600


@pytest.mark.parametrize("lock", LOCKS)
def test_a_run_says_that_it_waits_for_a_lock_and_then_goes_on(
    lab, other_program, monkeypatch, lock
):
    monkeypatch.setattr(store, "_SILENT_SECONDS", 0)
    monkeypatch.setattr(store.time, "sleep", lambda seconds: other_program.rollback())
    hold(other_program, lock)
    result = lab.run("--games", 601)
    assert result.exit_code == 0
    assert "is locked by another program. Waiting" in result.stderr
    assert choc_sim.load(lab.out).games_played == 2 * 12 * 601


def test_sqlite_itself_never_waits_since_ctrl_c_would_not_stop_it(lab, other_program):
    with closing(store.Store(lab.store)) as opened:
        assert opened._pragma("busy_timeout") == 0


def test_a_users_file_with_one_of_our_names_stops_the_run(lab):
    lab.out.mkdir()
    (lab.out / "summary.csv").write_bytes(b"mine")
    result = lab.run("--fresh")
    assert result.exit_code == 2
    assert "summary.csv" in result.stderr
    assert {path.name: path.read_bytes() for path in lab.out.iterdir()} == {"summary.csv": b"mine"}


def test_other_files_stay_and_only_our_own_drafts_are_cleared(lab):
    lab.out.mkdir()
    draft, mine = lab.out / ".0123456789abcdef.part", [lab.out / "notes.csv", lab.out / ".a.part"]
    for path in (draft, *mine):
        path.write_bytes(b"kept")
    lab.games_played_by("--fresh")
    assert [path.read_bytes() for path in mine] == [b"kept", b"kept"]
    assert not draft.exists()


def test_report_on_a_read_only_folder_says_how_to_write_elsewhere(finished, monkeypatch):
    def refuse(lock):
        raise OSError(errno.EROFS, "Read-only file system")

    monkeypatch.setattr("filelock.FileLock.acquire", refuse)
    result = command("report", finished.out)
    assert result.exit_code == 2
    assert "is read-only. Copy it" in result.stderr


def test_a_read_only_folder_is_refused_though_its_lock_files_open(finished, monkeypatch):
    monkeypatch.setattr("os.access", lambda path, mode: mode != os.W_OK)
    assert "is read-only. Copy it" in command("report", finished.out).stderr
    assert "as the output folder: Permission denied" in finished.run().stderr


def test_a_file_is_no_output_folder(lab):
    lab.out.write_bytes(b"mine")
    assert lab.run().exit_code == 2
    assert lab.out.read_bytes() == b"mine"


def test_a_folder_without_a_run_is_not_created(tmp_path):
    with pytest.raises(choc_sim.InputError, match="holds no stored run"):
        choc_sim.load(tmp_path)
    assert command("report", tmp_path / "nowhere").exit_code == 2
    assert not list(tmp_path.iterdir())
