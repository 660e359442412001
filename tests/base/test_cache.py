"""The disk cache gives the right bytes whatever the disk does."""

import linecache
import os
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import numpy as np
import pytest

from choc_sim import cached
from choc_sim._base import limits
from choc_sim._base.cache import cached_bytes, is_cached

CONTENT = bytes(range(1, 256)) * 4


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("CHOC_SIM_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


def fetch(key, content=CONTENT):
    return cached_bytes("name", key, lambda: content)


def entries(folder):
    return [file for file in folder.iterdir() if file.stat().st_size > len(CONTENT)]


@contextmanager
def nearly_full_disk():
    resource = pytest.importorskip("resource")
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (100, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


def test_an_entry_is_built_once_for_each_name_and_key():
    assert not is_cached("name", "a")
    assert [fetch("a", b"1"), fetch("a", b"2"), fetch("b", b"3")] == [b"1", b"1", b"3"]
    assert is_cached("name", "a")
    assert not is_cached("other", "a")


def test_damage_to_any_block_or_a_cut_anywhere_is_noticed_and_mended(folder):
    fetch("a")
    (entry,) = entries(folder)
    sound = entry.read_bytes()
    for start in range(0, len(sound), 16):
        for damaged in (sound[:start], sound[:start] + bytes(16) + sound[start + 16 :]):
            entry.write_bytes(damaged)
            assert not is_cached("name", "a")
            assert fetch("a") == CONTENT
            assert is_cached("name", "a")


def test_one_keys_file_is_not_taken_for_anothers(folder):
    fetch("a"), fetch("b", CONTENT * 2)
    first, second = sorted(entries(folder), key=lambda file: file.stat().st_size)
    second.write_bytes(first.read_bytes())
    assert fetch("b", CONTENT * 2) == CONTENT * 2


def test_a_failed_write_leaves_nothing_and_brings_nothing_old_back(folder):
    fetch("old")
    before = set(folder.iterdir())
    with nearly_full_disk():
        assert fetch("new", CONTENT * 2) == CONTENT * 2
    assert not any(file.stat().st_size for file in set(folder.iterdir()) - before)
    assert not is_cached("name", "new")
    assert fetch("new", CONTENT * 2) == CONTENT * 2


def test_no_folder_is_needed(folder):
    folder.touch()
    assert fetch("a") == CONTENT
    assert not is_cached("name", "a")


def test_an_error_in_the_build_is_the_callers_to_see(folder):
    with pytest.raises(FileNotFoundError):
        cached_bytes("name", "a", (folder / "absent").read_bytes)
    assert fetch("a") == CONTENT


def test_workers_who_ask_at_once_build_once():
    builds, ready = [], threading.Barrier(4)

    def build():
        builds.append(np.sort(np.random.default_rng(0).random(1_000_000)))
        return CONTENT

    def ask(_):
        ready.wait()
        return cached_bytes("name", "a", build)

    with ThreadPoolExecutor(4) as workers:
        assert list(workers.map(ask, range(4))) == [CONTENT] * 4
    assert len(builds) == 1


def test_past_the_limit_the_entry_used_longest_ago_goes_and_no_other_file(folder, monkeypatch):
    monkeypatch.setattr(limits, "CACHE_BYTES", 2.5 * len(CONTENT))
    fetch("a"), fetch("b")
    (folder / "mine.bin").write_bytes(CONTENT * 9)
    for file in folder.iterdir():
        os.utime(file, (0, 0))
    fetch("a"), fetch("c")
    assert [is_cached("name", key) for key in "abc"] == [True, False, True]
    assert (folder / "mine.bin").exists()


@pytest.mark.parametrize(("dtype", "expected"), [(int, [0, 0, 1]), (object, [0, 1, 2])])
def test_arrays_are_kept_unless_they_hold_python_objects(dtype, expected):
    numbers = iter(range(3))

    def build():
        return {"table": np.array([next(numbers)], dtype)}

    tables = [cached("bot", key, build)["table"] for key in "aab"]
    assert [table[0] for table in tables] == expected
    assert all(table.flags.writeable for table in tables)


def test_preparation_follows_code_that_has_no_file(monkeypatch):
    def prepared(module, number, helper):
        cell = f"lambda: {{'table': np.array({number} + helper)}}"
        monkeypatch.setitem(linecache.cache, "<cell>", (len(cell), None, [cell], "<cell>"))
        scope = {"__name__": module, "np": np, "helper": helper}
        return cached("bot", "key", eval(compile(cell, "<cell>", "eval"), scope))["table"]

    assert prepared("first", 1, helper=0) == 1
    assert prepared("first", 2, helper=0) == 2
    assert prepared("second", 2, helper=1) == 3
