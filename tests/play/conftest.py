import pytest

from tests.play.lab import Lab


@pytest.fixture(autouse=True)
def _never_a_report(no_report):
    """Only `finished` has one."""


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
