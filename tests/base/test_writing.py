import os

import pytest

from choc_sim._base.files import write_atomically


def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path, monkeypatch):
    path = tmp_path / "new" / "table.csv"
    write_atomically(path, b"old")

    def full_disk(descriptor):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", full_disk)
    with pytest.raises(OSError, match=r"No space.*table\.csv"):
        write_atomically(path, b"new")
    assert [(file, file.read_bytes()) for file in path.parent.iterdir()] == [(path, b"old")]
