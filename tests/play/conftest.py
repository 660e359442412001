import pytest

from tests.play.lab import Lab


@pytest.fixture(autouse=True)
def _no_report(monkeypatch):
    """Drawing it takes longer than all else that these tests do. `finished` has one."""
    monkeypatch.setattr("choc_sim._present.report.write_report", lambda results, folder: None)


@pytest.fixture
def lab(tmp_path):
    return Lab(tmp_path)


@pytest.fixture(scope="session")
def finished(tmp_path_factory):
    """The lab after an unbroken run in one process. Tests must not change it."""
    lab = Lab(tmp_path_factory.mktemp("finished"))
    assert lab.games_played_by() == 2 * 12 * 600
    assert len(lab.tables()) == 10
    return lab
