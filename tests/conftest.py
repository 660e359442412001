import gc

import pytest

from tests.strategies.haste import learning_hastily

# A process here holds every compiled kernel, which makes each full collection slow.
gc.set_threshold(50_000, 20, 20)


@pytest.fixture
def hasty_expert():
    """For tests in which the expert must learn, but need not play well."""
    with learning_hastily():
        yield


@pytest.fixture
def no_report(monkeypatch):
    """For tests that save a run and never open its report, which takes longer than their games."""
    monkeypatch.setattr("choc_sim._present.report.write_report", lambda results, folder: None)
