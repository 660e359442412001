"""Results know what was played, wherever they come from."""

import pickle
from pathlib import Path

import pytest

import choc_sim
from choc_sim import Experiment, Rules
from tests.play.lab import command

EXPERIMENT = """
rules = "house.toml"
add.cards.poke = { kind = "attack", amount = 1, count = 2 }
set.game.start_life = 12
sweep.game.power_cost = [4, 5]
variants.rich.game.mana_pool = 40

[[tournament]]
characters = ["brute", "healer"]
"""
SHIPPED = Path(choc_sim.__file__).parent / "_game" / "choc.toml"


@pytest.fixture
def file(tmp_path):
    (tmp_path / "house.toml").write_bytes(SHIPPED.read_bytes())
    (tmp_path / "costs.toml").write_text(EXPERIMENT, encoding="utf-8")
    return tmp_path / "costs.toml"


def test_the_experiment_comes_back_whatever_becomes_of_its_rules_file(file):
    out, rules_file = file.parent / "results" / "costs", file.with_name("house.toml")
    original = Experiment.from_file(file)
    results = choc_sim.run(file, games=9, seed=5, jobs=1, out=out)
    assert results.experiment == original.changed(games=9, seed=5, rules="house.toml")
    assert choc_sim.load(out).experiment == results.experiment

    text = rules_file.read_text(encoding="utf-8")
    rules_file.write_text(text.replace("hand_size = 3", "hand_size = 2"), encoding="utf-8")
    assert Rules.from_file(rules_file).game.hand_size == 2
    edited = choc_sim.load(out).experiment
    rules_file.unlink()
    loaded = choc_sim.load(out)
    assert (loaded.seed, loaded.rules, loaded.experiment) == (5, original.rules, edited)
    assert choc_sim.run(loaded.experiment, jobs=1).characters.equals(results.characters)


def test_findings_come_in_the_run_s_language_whatever_became_of_the_tables():
    experiment = Experiment(games=50, tournament=[{"characters": ["brute", "healer"]}])
    untouched, edited = (choc_sim.run(experiment, jobs=1, language="fr") for _ in range(2))
    edited.summary.loc[:, "mean_turns"] *= 100
    del edited.lengths["turns"]
    assert pickle.loads(pickle.dumps(edited)).findings == untouched.findings
    assert edited.answer in edited.findings
    assert "parties" in edited.answer.text


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("run", "games = 9"),
        ("solve", "set.game = { hand_size = 0, start_life = 4, mana_pool = 2, power_cost = 1 }"),
        ("tune", 'tune = { vary.game.rolls = [2, 3], goals.mean_turns.max = 50, checks = "none" }'),
    ],
)
def test_quiet_shows_the_results_without_the_progress(name, text, tmp_path):
    file = tmp_path / "duel.toml"
    file.write_text(f'{text}\n[[tournament]]\nseats = ["brute:greedy", "healer:greedy"]\n')
    loud, quiet = (command(name, file, "--out", tmp_path / "out", *q) for q in ([], ["--quiet"]))
    assert loud.stderr
    assert (quiet.exit_code, quiet.stderr) == (0, "")
    assert "duel" in quiet.stdout


def test_full_adds_the_tables_to_the_one_screen(file):
    out = file.parent / "out"
    brief = command("run", file, "--out", out, "--games", 20, "--jobs", 1).stdout
    full = command("report", out, "--full").stdout
    assert len(brief.splitlines()) <= 45
    for table in "Characters at", "Win rate in % by variant", "Cards at":
        assert (table in brief, table in full) == (False, True)
