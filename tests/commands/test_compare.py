"""`compare` as users call it: what it takes, what it writes and what it leaves alone."""

import shutil
from pathlib import Path
from unittest.mock import Mock

import pandas as pd
import pytest
from typer.testing import CliRunner

import choc_sim
from choc_sim import Experiment, InputError, Rules
from choc_sim._commands.cli import app
from choc_sim._commands.compare import command
from choc_sim._game.rules import DEFAULT_FILE
from choc_sim._play.experiment import usual_question
from choc_sim._play.runner import Runner
from tests.base.test_messages import Cyrillic, english, read

V1 = DEFAULT_FILE.read_text(encoding="utf-8")
V2 = V1.replace("damage = 14, heal = 1", "damage = 24, heal = 1")
SEATED = {"games": 300, "tournament": [{"characters": ["brute", "healer", "rogue"]}]}
STRONGER = {"characters.brute.power.damage": 24}


@pytest.fixture(autouse=True)
def versions(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("v1.toml").write_text(V1, encoding="utf-8")
    Path("v2.toml").write_text(V2, encoding="utf-8")


@pytest.fixture
def greedy_alone(monkeypatch):
    """The expert would take most of the time."""

    def question(rules):
        return Experiment(rules=rules, causes=True, tournament=[{}])

    monkeypatch.setattr(command, "usual_question", question)


@pytest.fixture(scope="module")
def both():
    return choc_sim.run(Experiment(variants={"v2": STRONGER}, **SEATED), jobs=1, quiet=True)


def compare(*arguments):
    return CliRunner().invoke(app, ["compare", *arguments, "--jobs", "1"])


def test_rules_play_the_usual_question_without_its_causes():
    plan = command._usual_plan(Rules.default(), None, 7)
    assert plan.tournaments == tuple(usual_question(Rules.default()).tournaments)
    assert (plan.tournaments[0].lineups[0].strategies[0], plan.seed) == ("expert", 7)
    assert not plan.probes


@pytest.mark.usefixtures("greedy_alone")
def test_two_rules_files_are_played_once_and_answered():
    first, again = (compare("v1.toml", "v2.toml", "--games", "200") for _ in range(2))
    assert first.stdout.startswith("Did v2 help?\nNo, v2 is less balanced")
    assert "- brute's power damage: 14 → 24" in first.stdout
    assert len(first.stdout.splitlines()) <= 45
    # Of the second version, only the line-ups with the brute.
    assert "Played 8,000 games" in first.stderr
    assert "Nothing to play" in again.stderr
    assert again.stdout == first.stdout
    folder = Path("results/v1_vs_v2")
    changes = (folder / "changes.csv").read_text(encoding="utf-8-sig")
    assert changes == "path,before,after\ncharacters.brute.power.damage,14,24\n"
    characters = pd.read_csv(folder / "characters.csv", index_col="character")
    assert 0 < characters.loc["brute", "delta_low"] < characters.loc["brute", "delta_high"]
    assert "No, v2 is less balanced" in (folder / "report.html").read_text(encoding="utf-8")


@pytest.mark.usefixtures("greedy_alone")
def test_a_run_beside_rules_stands_for_its_rules(both):
    found = choc_sim.compare(both, "v2.toml", games=32, jobs=1, quiet=True)
    assert list(found.changes["path"]) == list(STRONGER)
    assert len(found.characters) == 6
    assert sorted(path.name for path in Path().iterdir()) == ["v1.toml", "v2.toml"]


def test_folders_results_and_variants_give_the_same_figures(both):
    for name in "v1", "v2":
        experiment = Experiment(rules=f"{name}.toml", **SEATED)
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(choc_sim.Results, "save", lambda *_: None)
            choc_sim.run(experiment, out=name, jobs=1, quiet=True)
    of_folders, of_variants = choc_sim.compare("v1", "v2"), choc_sim.compare(both, variant_b="V2")
    assert set(of_variants.seats["compared_to"]) == {"baseline"}
    for name in "balance", "characters", "seats", "cards", "length":
        one, other = (getattr(each, name).iloc[:, 2:] for each in (of_folders, of_variants))
        pd.testing.assert_frame_equal(one, other)
    assert "has tallies.sqlite, from you or" in compare("v1", "v2", "--out", "v2").stderr


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["v1.toml"], "Name a second version"),
        (["v1.toml", "v3.toml"], "v3.toml does not exist"),
        (["v1.toml", "duels.toml"], "duels.toml is an experiment"),
        (["v1.toml", "."], "holds no stored run"),
        (["v1.toml", "v2.toml", "--variant-b", "x"], "Only a run has variants"),
        (["v1.toml", "v2.toml", "--games", "0"], "games"),
        (["v1.toml", "v2.toml", "--out", "v1.toml/x"], "v1.toml is not a folder that may be"),
        (["v1.toml", "v2.toml", "--out", "."], "has cards.csv, from you or"),
    ],
)
def test_bad_input_gets_one_message_and_nothing_is_written(arguments, message):
    Path("duels.toml").write_text("[[tournament]]", encoding="utf-8")
    Path("cards.csv").write_text("mine", encoding="utf-8")
    result = compare(*arguments)
    assert (result.exit_code, result.stdout) == (2, "")
    assert message in result.stderr
    assert len(list(Path().iterdir())) == 4


def test_mistakes_in_python(both):
    with pytest.raises(InputError, match='Did you mean "baseline"'):
        choc_sim.compare(both, variant_b="baselin")
    with pytest.raises(InputError, match="leave out games and seed"):
        choc_sim.compare(both, both, games=9, seed=0)
    with pytest.raises(InputError, match="3 cannot be compared"):
        choc_sim.compare(both, 3)


@pytest.mark.usefixtures("greedy_alone")
def test_other_files_of_the_same_names_replace_nothing_unasked(monkeypatch):
    def said(year, *options):
        files = (f"{year}/game/{name}.toml" for name in ("v1", "v2"))
        return compare(*files, "--games", "2", *options).output

    monkeypatch.setattr("choc_sim._present.comparison.report.write_report", lambda *_: None)
    for year in "old", "new":
        Path(year, "game").mkdir(parents=True)
        for name in "v1.toml", "v2.toml":
            shutil.copy(name, Path(year, "game"))
    first = Path("results/v1_vs_v2")
    assert f"Tables: {first}\n" in said("old")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Runner, "play", Mock(side_effect=KeyboardInterrupt))
        assert f"so these go to {first}-2." in said("new")
    assert not Path(f"{first}-2", "report.html").exists()
    assert f"so these go to {first}-2." in said("new")
    assert f"Tables: {first}\n" in said("old")
    assert 'Replacing the results of "v1 and v2"' in said("new", "--out", str(first))


class Foreign(Cyrillic):
    def gettext(self, message):
        return "fr" if message == "en" else super().gettext(message)


def test_every_word_is_translated_and_names_stay_text(monkeypatch):
    name = "<i>=Zorg"
    experiment = Experiment(variants={name: STRONGER}, **SEATED)
    results = choc_sim.run(experiment, jobs=1, quiet=True)
    monkeypatch.setattr("choc_sim._base.languages._catalogue", lambda code: Foreign())
    found = choc_sim.compare(results, variant_b=name, out="out", language="fr")
    pages = [found._repr_html_(), Path("out/report.html").read_text(encoding="utf-8")]
    texts = [repr(found), *map(read, pages)]
    assert not any(name in page for page in pages)
    assert set().union(*(english(text, "Zorg", "SVG") for text in texts)) == set()
    assert set(found.characters["moved"]) == {"up", "down"}
