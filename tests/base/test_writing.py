"""Files that another program holds open, as Excel does on Windows."""

import errno
from collections import Counter
from pathlib import Path

import pytest

from choc_sim._base import writing
from choc_sim._base.writing import LockedFilesError, write_all


@pytest.fixture
def refusals(monkeypatch):
    """By name: how many more times a file cannot be replaced."""
    left, replace = Counter(), Path.replace

    def guarded(draft, path):
        left[path.name] -= 1
        if left[path.name] >= 0:
            raise PermissionError(errno.EACCES, "Access is denied")
        return replace(draft, path)

    monkeypatch.setattr(Path, "replace", guarded)
    monkeypatch.setattr(writing, "_RETRY_PAUSES", (0, 0))
    return left


def files(folder, names, data):
    return ((folder / name, data) for name in names)


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_a_file_that_is_held_for_a_moment_is_written(tmp_path, refusals):
    refusals["a"] = 2
    write_all(files(tmp_path, "ab", b"new"))
    assert contents(tmp_path) == {"a": b"new", "b": b"new"}


def test_all_the_others_are_written_and_the_locked_ones_named(tmp_path, refusals):
    write_all(files(tmp_path, "abcd", b"old"))
    refusals["a"] = refusals["c"] = 99
    with pytest.raises(LockedFilesError) as caught:
        write_all(files(tmp_path, "ab", b"new"), lambda: write_all(files(tmp_path, "cd", b"new")))
    assert contents(tmp_path) == {"a": b"old", "b": b"new", "c": b"old", "d": b"new"}
    assert str(caught.value).startswith(f"{tmp_path / 'a'} and {tmp_path / 'c'} are open in")


def test_a_folder_that_cannot_be_written_is_not_taken_for_a_lock(tmp_path, refusals, monkeypatch):
    refusals["a"] = 99
    monkeypatch.setattr("os.access", lambda path, mode: False)
    with pytest.raises(PermissionError) as caught:
        write_all(files(tmp_path, "ab", b"new"))
    assert not isinstance(caught.value, LockedFilesError)
