"""The summary, in a terminal and in Jupyter."""

import io
import re
import sys

import pytest
from matplotlib.figure import Figure

from choc_sim._present.terminal import print_summary
from tests.analysis.runs import TRIPLET, results_of
from tests.present.cases import PAIR, case

NAMES = ["[red]x[/red]", "<b>$1$", ":smile: 龍"]


@pytest.fixture(scope="module")
def awkward():
    return results_of(
        title="[bold] & <i>",
        games=2_000,
        add={"characters": dict.fromkeys(NAMES, TRIPLET)},
        tournament=[{"characters": [*NAMES, "guardian"]}],
    )


def test_names_are_printed_as_they_are_and_without_colour(awkward, capsys):
    print_summary(awkward._analysed)
    printed = capsys.readouterr().out
    assert all(name in printed for name in [*NAMES, "[bold] & <i>", "strike", "assumed"])
    assert "\x1b" not in printed


def test_output_that_cannot_hold_a_name_still_gets_the_summary(awkward, monkeypatch):
    stream = io.TextIOWrapper(io.BytesIO(), encoding="cp1252", write_through=True)
    monkeypatch.setattr(sys, "stdout", stream)
    print_summary(awkward._analysed)
    assert ":smile: ?" in stream.buffer.getvalue().decode("cp1252")


def test_names_are_text_in_jupyter(awkward):
    page = awkward._repr_html_()
    assert "<td>&lt;b&gt;$1$</td>" in page
    assert "<b>" not in page
    assert "<i>" not in page


def test_the_summary_shows_the_rates_of_the_table(awkward):
    guardian = awkward.characters.set_index("character").loc["guardian", "win_rate"]
    line = next(line for line in repr(awkward).splitlines() if line.startswith("guardian"))
    assert line.split()[1] == f"{guardian * 100:.1f}"
    assert line.endswith("+")


def test_early_in_a_partial_run_the_line_ups_are_shown():
    results = results_of(
        lambda _, lineup, __: 50 * (lineup.characters[0] == "rogue"), tournament=[{}]
    )
    assert repr(results).count("rogue:greedy vs") == 5


def test_a_large_sweep_stays_short_and_narrow():
    results = case("many variants")
    lines = repr(results).splitlines()
    assert "500 variants" in lines[1]
    assert len(lines) < 60
    assert max(map(len, lines)) <= 80
    assert len(results.findings) < 10


def test_a_variant_that_nobody_wins_is_not_ranked_as_even():
    results = results_of(
        games=50,
        sweep={"game.max_turns": [500, 1, 2, *range(60, 71)]},
        tournament=[{"characters": PAIR}],
    )
    ranked = repr(results).split("by variant")[1].split("Margins")[0]
    assert re.findall(r"^(\d+) ", ranked, re.MULTILINE) == ["500", *map(str, range(60, 71))]
    drawn = [label.get_text() for label in results.plot.gaps(Figure().subplots()).get_yticklabels()]
    assert "game.max_turns=60" in drawn
    assert "game.max_turns=1" not in drawn


def test_one_exact_line_up_shows_no_gap():
    seats = {"seats": ["brute:greedy", "healer:hoarder"]}
    results = results_of(games=50, sweep={"game.power_cost": [4, 5]}, tournament=[seats])
    assert "by variant" in repr(results)
    assert "gap" not in repr(results).lower()
