"""Stored games are reused for as long as the engine's version stays the same."""

import json

from choc_sim._version import ENGINE_VERSION
from tests.play.pinning import PINNED, outcomes


def test_outcomes_change_only_with_the_engine_version(tmp_path, monkeypatch):
    monkeypatch.setenv("CHOC_SIM_CACHE", str(tmp_path))
    now = {"engine_version": ENGINE_VERSION, "outcomes": outcomes()}
    advice = "Raise ENGINE_VERSION, then run: python -m tests.play.pinning"
    assert now == json.loads(PINNED.read_bytes()), advice
