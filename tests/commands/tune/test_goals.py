"""Goals come from the registry of metrics, and faulty ones are refused early."""

import json
import subprocess
import sys

from tests.commands.tune.duels import BRUTE, tuned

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
    tune={"vary": {"game.max_turns": [12, 16, 60]}, "goals": {"stalls": {"max": 0.04}}},
)
summary = choc_sim.run(experiment, jobs=1).summary
tuning = choc_sim.tune(experiment, jobs=1, out="out")
keys = json.loads(schemas()["experiment.schema.json"])["definitions"]["Goals"]["properties"]
found = {
    "column": summary["stalls"].item(),
    "timeouts": summary["timeout_share"].item(),
    "verdict": tuning.verdict,
    "max_turns": tuning.rules.game.max_turns,
    "figure": tuning.figures.to_dict("records")[0],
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
    assert "0 to 4 points" in found["text"]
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
