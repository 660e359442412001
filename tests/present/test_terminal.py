"""The summary, in a terminal and in Jupyter."""

import io
import re
import sys

import pytest
from matplotlib.figure import Figure
from rich.cells import cell_len

from choc_sim._present.terminal import glance_text, print_summary
from tests.analysis.runs import TRIPLET, results_of
from tests.present.cases import CASES, FIGHTER, LONG, PAIR, case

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
    stream = io.TextIOWrapper(io.BytesIO(), "cp1252", "backslashreplace", write_through=True)
    monkeypatch.setattr(sys, "stdout", stream)
    print_summary(awkward._analysed)
    printed = stream.buffer.getvalue().decode("cp1252")
    assert ":smile: \\" in printed
    assert "#|" in printed or "|#" in printed


def test_names_are_text_in_jupyter(awkward):
    page = awkward._repr_html_()
    assert "<td>&lt;b&gt;$1$</td>" in page
    assert "<b>$1$" not in page
    assert "<i>" not in page


def test_the_summary_shows_the_rates_of_the_table(awkward):
    guardian = awkward.characters.set_index("character").loc["guardian", "win_rate"]
    line = next(line for line in repr(awkward).splitlines() if re.match(r"guardian +\|", line))
    assert f" {guardian * 100:.1f} ±" in line
    assert line.endswith("too strong")
    full = glance_text(awkward._analysed, full=True)
    assert re.search(rf"(?m)^guardian +{guardian * 100:.1f} ±\d\.\d \+$", full)


def test_early_in_a_partial_run_the_line_ups_are_shown():
    results = results_of(
        lambda _, lineup, __: 50 * (lineup.characters[0] == "rogue"), tournament=[{}]
    )
    assert repr(results).count("rogue:greedy vs") == 5


def fits_a_screen(results):
    """With the lines that the command line prints around it."""
    lines = repr(results).splitlines()
    return len(lines) + 6 <= 45 and max(map(cell_len, lines)) <= 80


@pytest.mark.parametrize("name", CASES)
def test_it_fits_a_screen_and_gives_the_next_step(name):
    assert fits_a_screen(case(name))
    assert ("\nNext, " in repr(case(name))) == (case(name).answer.kind == "answer")


@pytest.mark.parametrize("name", CASES)
def test_the_answer_is_three_sentences_at_most_and_follows_the_caveats(name):
    results = case(name)
    first = next((each for each in results.findings if not each.is_caveat), results.findings[-1])
    assert results.answer is first
    assert len(re.findall(r"\.( |$)", results.answer.text)) <= 3


def test_it_fits_with_twenty_long_names_and_a_note_on_each():
    crowd = {
        f"{LONG[:length]}{length}": FIGHTER | {"start_life": length - 20, "approximate": LONG}
        for length in range(40, 100, 3)
    }
    results = results_of(
        title=LONG, games=40, add={"characters": crowd}, tournament=[{"characters": list(crowd)}]
    )
    assert fits_a_screen(results)
    assert "\nNext, add causes = true" in repr(results)


def test_the_answer_comes_first_unless_a_warning_does():
    def first_screen(name):
        return " ".join(repr(case(name)).split())

    text = first_screen("plain")
    assert text.index(case("plain").answer.text) < text.index("assumed values, so")
    text = first_screen("nobody wins")
    assert text.index("time out") < text.index(case("nobody wins").answer.text)
    page = case("plain")._repr_html_()
    assert page.index("Next, ") < page.index("<svg") < page.index("<li>") < page.index("<table")


def test_a_variant_that_nobody_wins_is_not_ranked_as_even():
    results = results_of(
        games=50,
        sweep={"game.max_turns": [500, 1, 2, *range(60, 71)]},
        tournament=[{"characters": PAIR}],
    )
    ranked = glance_text(results._analysed, full=True).split("% by variant")[1].split("Margins")[0]
    assert re.findall(r"^(\d+) ", ranked, re.MULTILINE) == ["500", *map(str, range(60, 71))]
    drawn = [label.get_text() for label in results.plot.gaps(Figure().subplots()).get_yticklabels()]
    assert "turn limit 60" in drawn
    assert "turn limit 1" not in drawn


def test_one_exact_line_up_shows_no_gap():
    seats = {"seats": ["brute:greedy", "healer:hoarder"]}
    results = results_of(games=50, sweep={"game.power_cost": [4, 5]}, tournament=[seats])
    for text in repr(results), glance_text(results._analysed, full=True):
        assert "by variant" in text
        assert "gap" not in text.lower()
