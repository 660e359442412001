from functools import cache

import matplotlib
import pytest

from choc_sim._present.report import write_report
from tests.present.cases import case

matplotlib.use("agg")


@pytest.fixture(scope="session")
def report_of(tmp_path_factory):
    """The path of a case's report, written once."""

    @cache
    def written(name):
        folder = tmp_path_factory.mktemp("report")
        write_report(case(name)._analysed, folder)
        return folder / "report.html"

    return written
