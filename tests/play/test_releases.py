"""What one release owes to the stores of those before it."""

import json
import shutil

import pytest

import choc_sim
from choc_sim._play.store import FORMAT
from choc_sim._version import ENGINE_VERSION
from tests.play.lab import command
from tests.play.pinning import HERE, PINNED, counts, outcomes


@pytest.mark.parametrize("version", range(1, FORMAT + 1))
def test_a_stored_run_of_every_format_opens(tmp_path, version):
    folder = shutil.copytree(HERE / f"format_{version}", tmp_path / "run")
    results = choc_sim.load(folder)
    assert not results.partial
    assert counts(results) == (folder / "counts.txt").read_text(encoding="utf-8").splitlines()
    assert command("report", folder).exit_code == 0


def test_outcomes_change_only_with_the_engine_version(tmp_path, monkeypatch):
    monkeypatch.setenv("CHOC_SIM_CACHE", str(tmp_path))
    now = {"engine_version": ENGINE_VERSION, "outcomes": outcomes()}
    advice = "Raise ENGINE_VERSION, then run: python -m tests.play.pinning"
    assert now == json.loads(PINNED.read_bytes()), advice
