import pytest

from choc_sim._play.solver import perfect_play


@pytest.fixture(autouse=True)
def nothing_solved_yet(tmp_path, monkeypatch):
    monkeypatch.setenv("CHOC_SIM_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(perfect_play, "_recent", {})
