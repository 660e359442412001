"""docs/python.md is true."""

import re
from pathlib import Path

from matplotlib import pyplot

import choc_sim
from choc_sim._present.plots import Plots

PAGE = (Path(__file__).parents[2] / "docs" / "python.md").read_text(encoding="utf-8")


def test_its_examples_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    pyplot.switch_backend("agg")
    exec("\n".join(re.findall("```python\n(.*?)```", PAGE, re.DOTALL)), {"__name__": "examples"})
    pyplot.close("all")
    assert (tmp_path / "matchups.png").read_bytes().startswith(b"\x89PNG")


def test_it_lists_every_public_name_and_plot():
    plots = [name for name in dir(Plots) if not name.startswith("_")]
    assert {*choc_sim.__all__, *plots} <= set(re.findall(r"`(\w+)`", PAGE))
