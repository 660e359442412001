"""Stores of every format open, and an upgrade loses no game, however it is cut short."""

import json
import os
import shutil
import sqlite3
import subprocess
import sys
import zlib
from contextlib import closing
from itertools import count

import numpy as np
import pytest

import choc_sim
from choc_sim._game.tally import OVERKILL
from choc_sim._play.played import read_run
from choc_sim._play.store import FORMAT, Store
from tests.play.lab import command, environment
from tests.play.pinning import HERE, counts, stored_experiment

SECRET = "/home/somebody/private"

# Forks a copy for each of the upgrade's statements, and kills it as that one begins. The cache is
# tiny, so that SQLite has already written unfinished work into the file.
KILL_AT_EACH_STATEMENT = """
import itertools, os, shutil, sqlite3, sys
from pathlib import Path
from choc_sim._play.store import Store

def doomed(*arguments, connect=sqlite3.connect, **options):
    database, begun = connect(*arguments, **options), itertools.count()
    database.execute("PRAGMA cache_size = 1")
    database.set_trace_callback(lambda _: next(begun) == last and os.kill(os.getpid(), 9))
    return database

sqlite3.connect = doomed
for last in itertools.count():
    folder = shutil.copytree(sys.argv[1], Path(sys.argv[2], str(last)))
    if not os.fork():
        Store(folder / "tallies.sqlite").close()
        os._exit(0)
    if not os.wait()[1]:
        break
"""


def copy_of(version, folder):
    return shutil.copytree(HERE / f"format_{version}", folder / "run")


def query(folder, statement, *values):
    with closing(sqlite3.connect(folder / "tallies.sqlite")) as database, database:
        database.execute("PRAGMA secure_delete = OFF")  # Some builds of SQLite have it on.
        return database.execute(statement, values).fetchall()


def rows_of(folder):
    return sorted(query(folder, "SELECT key, first, stop, seconds, checksum, counts FROM tallies"))


def format_of(folder):
    return query(folder, "PRAGMA user_version")[0][0]


def upgrade(folder):
    Store(folder / "tallies.sqlite").close()


def assert_gives_its_counts(folder):
    results = choc_sim.load(folder)
    assert not results.partial
    assert counts(results) == (folder / "counts.txt").read_text(encoding="utf-8").splitlines()


@pytest.mark.parametrize("version", range(1, FORMAT + 1))
def test_a_run_of_every_format_is_read_and_left_as_it_is(tmp_path, version):
    folder = copy_of(version, tmp_path)
    store = folder / "tallies.sqlite"
    store.chmod(0o444)
    before = store.read_bytes()
    assert_gives_its_counts(folder)
    assert command("report", folder).exit_code == 0
    assert store.read_bytes() == before
    assert format_of(folder) == version


def test_a_run_upgrades_the_store_once_and_says_so(lab):
    shutil.copytree(HERE / "format_1", lab.out)
    before = rows_of(lab.out)
    assert "now has format 2" in lab.run("--games", 1).stderr
    assert "format" not in lab.run("--games", 1).stderr
    assert set(before) < set(rows_of(lab.out))


def test_old_and_new_games_add_up_except_in_what_the_old_never_counted(tmp_path):
    """Half of each line-up's games in format_2 were played by the release that wrote format 1."""
    choc_sim.run(stored_experiment(2), out=tmp_path / "new", jobs=1)
    mixed, new = (
        played.tallies(played.plan.variants[0], played.plan.tournaments[0])
        for played in map(read_run, [copy_of(2, tmp_path), tmp_path / "new"])
    )
    assert np.isnan(mixed.life_lost).all()
    assert not np.isnan(new.life_lost).any()
    assert np.isnan(mixed.actions[..., OVERKILL]).all()
    assert np.array_equal(mixed.actions[..., :OVERKILL], new.actions[..., :OVERKILL])
    for field in ("games", "wins", "dealt", "lengths"):
        assert np.array_equal(getattr(mixed, field), getattr(new, field))


def test_an_upgrade_leaves_no_absolute_path_even_in_unused_pages(tmp_path):
    folder = copy_of(1, tmp_path)
    [[data]] = query(folder, "SELECT data FROM run WHERE name = 'plan'")
    plan = json.loads(zlib.decompress(data)) | {"source": f"{SECRET}/duels.toml"}
    # Not compressed, so that the path can be seen. The longer plan is left in free pages.
    for padding in ({"padding": SECRET * 10_000}, {}):
        data = zlib.compress(json.dumps(plan | padding).encode(), 0)
        query(folder, "REPLACE INTO run VALUES ('plan', ?, ?)", zlib.crc32(data), data)
    assert (folder / "tallies.sqlite").read_bytes().count(SECRET.encode()) > 1000
    upgrade(folder)
    assert SECRET.encode() not in (folder / "tallies.sqlite").read_bytes()
    assert read_run(folder).plan.source == "duels.toml"
    assert_gives_its_counts(folder)


def test_a_new_store_does_not_say_where_it_was_made(finished):
    [[data]] = query(finished.out, "SELECT data FROM run WHERE name = 'plan'")
    assert b"saver.py" in zlib.decompress(data)
    assert finished.folder.name.encode() not in zlib.decompress(data) + finished.store.read_bytes()


def test_a_damaged_store_is_not_upgraded(tmp_path):
    folder = copy_of(1, tmp_path)
    query(folder, "UPDATE tallies SET stop = stop + 1 WHERE rowid = 3")
    before = (folder / "tallies.sqlite").read_bytes()
    with pytest.raises(choc_sim.InputError, match="damaged"):
        upgrade(folder)
    assert (folder / "tallies.sqlite").read_bytes() == before


def assert_whole_and_upgrades(folder, rows):
    played = read_run(folder)
    assert (played.partial, rows_of(folder)) == (False, rows)
    upgrade(folder)
    assert (format_of(folder), rows_of(folder)) == (FORMAT, rows)
    assert read_run(folder).games_played == played.games_played


@pytest.mark.skipif(os.name != "posix", reason="forks")
def test_an_upgrade_that_is_killed_at_any_statement(tmp_path):
    original, killed = copy_of(1, tmp_path), tmp_path / "killed"
    arguments = [sys.executable, "-c", KILL_AT_EACH_STATEMENT, original, killed]
    subprocess.run(arguments, env=environment(), check=True)
    assert len(list(killed.glob("*/tallies.sqlite-journal"))) >= 3  # Inside a transaction.
    for folder in killed.iterdir():
        assert_whole_and_upgrades(folder, rows_of(original))


def test_an_upgrade_that_fills_the_disk_at_any_size(tmp_path):
    resource = pytest.importorskip("resource")
    original, unlimited = copy_of(1, tmp_path), resource.getrlimit(resource.RLIMIT_FSIZE)
    for failures in count():
        folder = copy_of(1, tmp_path / str(failures))
        resource.setrlimit(resource.RLIMIT_FSIZE, (failures * 10_000, unlimited[1]))
        try:
            upgrade(folder)
            break
        except OSError as error:
            message = str(error)
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, unlimited)
        assert "disk has room" in message
        assert format_of(folder) == 1
        assert_whole_and_upgrades(folder, rows_of(original))
    assert failures > 5
