"""Goals come from the registry of metrics, and faulty ones are refused early."""

import json
import subprocess
import sys

import pytest

from tests.commands.tune.duels import BRUTE, THREE, played, rows, said, tuned

# A process of its own, since the entry must be there before the experiment file's keys are made.
NEW_METRIC = """
import json
from choc_sim._game.metrics import METRICS, Mean

METRICS.append(Mean("stalls", "timeouts", goal="How many games may stall."))

import choc_sim
from choc_sim._commands.schemas import schemas

experiment = choc_sim.Experiment(
    games=200,
    set={"game.max_turns": 12},
    tournament={"characters": ["brute", "rogue"]},
    tune={
        "vary": {"game.max_turns": [12, 16, 60]},
        "goals": {"stalls": {"max": 0.04}},
        "checks": "none",
    },
)
summary = choc_sim.run(experiment, jobs=1).summary
tuning = choc_sim.tune(experiment, jobs=1, out="out")
keys = json.loads(schemas()["experiment.schema.json"])["definitions"]["Goals"]["properties"]
found = {
    "column": summary["stalls"].item(),
    "timeouts": summary["timeout_share"].item(),
    "verdict": tuning.verdict,
    "max_turns": tuning.rules.game.max_turns,
    "figure": tuning.figures.to_dict("records")[-1],
    "text": repr(tuning),
    "schema": keys["stalls"]["description"],
}
print(json.dumps(found))
"""

BAD_GOAL = """
import sys
import choc_sim

try:
    choc_sim.tune("bad.toml")
except choc_sim.InputError as error:
    print(error)
assert not {"numba", "pandas", "scipy.special"} & set(sys.modules)
"""


def printed(program, folder):
    """In the folder, but with the package that the tests have."""
    program = f"import os, sys; sys.path[:] = {sys.path!r}; os.chdir({str(folder)!r})\n{program}"
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_one_entry_gives_a_column_a_goal_and_its_schema(tmp_path):
    found = json.loads(printed(NEW_METRIC, tmp_path))
    assert found["column"] == found["timeouts"] > 0.5
    assert (found["verdict"], found["max_turns"]) == ("met", 60)
    figure = found["figure"]
    assert (figure["goal"], figure["goal_min"], figure["goal_max"]) == ("stalls", 0, 0.04)
    assert abs(figure["before"] - found["column"]) < 0.05
    assert "at most 4 in 100" in found["text"]
    assert found["schema"] == "How many games may stall."


def test_a_faulty_goal_is_refused_before_the_heavy_libraries_load(tmp_path):
    (tmp_path / "bad.toml").write_text("[[tournament]]\n[tune.goals]\nseat_gaps = 0.1\n")
    assert 'Did you mean "seat_gap"?' in printed(BAD_GOAL, tmp_path)


def test_a_note_stands_beside_the_proposal_on_its_thing(tmp_path):
    notes = {"characters.brute.approximate": "no rage", "cards.jab.approximate": "no range"}
    tuning = tuned({BRUTE: [14, 24]}, out=tmp_path, set={BRUTE: 24} | notes)
    changes, _, rest = repr(tuning).partition("Changes\n")[2].partition("\nGoals\n")
    page = (tmp_path / "report.html").read_text("utf-8").partition('class="changes"')[2]
    for beside in changes, page.partition("</ul>")[0]:
        assert "no rage" in beside
        assert "no range" not in beside
    assert "no range" in rest


def after(tuning, goal):
    return tuning.figures.query("goal == @goal").set_index("subject")["after"]


def test_every_pairing_is_brought_near_even():
    tuning = tuned(goals={"matchup_gap": 0.07}, seed=3)
    games = played(tuning.rules).matchups
    assert tuning.met
    assert list(after(tuning, "matchup_gap").index) == [
        "brute vs healer",
        "brute vs rogue",
        "healer vs rogue",
    ]
    assert tuning.figures["before"].max() > 0.2
    for subject, edge in after(tuning, "matchup_gap").items():
        one, other = subject.split(" vs ")
        duels = games[(games["character"] == one) & games["lineup"].str.contains(other)]
        rate = duels["win_rate"].mean()
        assert abs(rate - 0.5) < 0.07
        assert edge == pytest.approx(rate - 0.5, abs=0.02)


def test_a_stronger_bot_is_no_gap_in_a_pairing():
    mixed = {"characters": THREE[:2], "strategies": ["greedy", "hoarder"], "mix": True}
    tuning = tuned({BRUTE: [14]}, {"matchup_gap": 0.1}, set={}, tournament=mixed)
    assert tuning.met


def test_an_overpowered_card_is_weakened_and_cards_outside_the_deck_do_not_count():
    path = "cards.strike.amount"
    tuning = tuned(
        {path: {"min": 2, "max": 20}},
        {"card_worth": {"min": -0.01, "max": 0.03}},
        set={path: 20, "cards.thief.count": 0},
        tournament={"characters": THREE[:2]},
    )
    cards = played(tuning.rules, card_worth=True, characters=THREE[:2]).cards.set_index("card")
    worth = after(tuning, "card_worth")
    assert tuning.met
    assert tuning.figures["before"].max() > 0.03 > cards["worth_per_copy"].max() > 0.02
    assert list(worth.index) == [card for card in cards.index if card != "thief"]
    assert worth["strike"] == pytest.approx(cards["worth_per_copy"]["strike"], abs=0.002)


def test_games_against_itself_do_not_dilute_a_characters_gap():
    edges = [
        after(
            tuned({BRUTE: [24]}, tournament={"characters": THREE, "mirrors": mirrors}),
            "character_gap",
        )["brute"]
        for mirrors in (False, True)
    ]
    assert edges[0] == pytest.approx(edges[1], abs=0.02)


@pytest.mark.parametrize(("turns", "least"), [(60, 20), (1, 20), (1, 30)])
def test_a_gap_is_not_closed_by_letting_games_time_out(turns, least, tmp_path):
    vary = {"game.start_life": {"min": least, "max": 300}}
    tuning = tuned(vary, {"seat_gap": 0.03}, set={"game.max_turns": turns}, out=tmp_path)
    assert tuning.verdict == "not met"
    assert f"game.max_turns, which is {turns}." in tuning.obstacles[0]
    if least == 30:  # No first turn deals that much.
        assert after(tuning, "seat_gap").isna().all()
        assert "nan" not in said(tuning) + (tmp_path / "report.html").read_text("utf-8")
    elif turns == 60:
        assert after(tuning, "timeout_share").item() < 0.015


def test_gaps_are_judged_on_the_games_that_somebody_won():
    goals = {"character_gap": 0.2, "timeout_share": 1}
    tuning = tuned({BRUTE: [24]}, goals, set={BRUTE: 24, "game.max_turns": 11})
    table = played(tuning.rules).characters
    assert (table["win_rate"] - table["win_rate"].mean()).max() < 0.2
    assert tuning.verdict == "not met"
    assert after(tuning, "character_gap")["brute"] > 0.3


def test_time_outs_are_mended_though_no_goal_names_them():
    tuning = tuned({"game.max_turns": [12, 20, 60]}, {"seat_gap": 0.3}, set={"game.max_turns": 12})
    assert tuning.met
    assert rows(tuning) == [("game.max_turns", 12, 60)]
