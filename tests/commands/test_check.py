import re
import unicodedata
from pathlib import Path

import pytest
import tomlkit
from typer.testing import CliRunner

import choc_sim
from choc_sim import Experiment, Rules
from choc_sim._commands.check import _idle_variants
from choc_sim._commands.cli import app
from choc_sim._game.rules import DEFAULT_FILE
from choc_sim._play.planning import make_plan
from tests.game.workbooks.books import CARDS, xlsx

DOCS = Path(__file__).parents[2] / "docs"


@pytest.fixture
def check(tmp_path):
    def check(text):
        (tmp_path / "file.toml").write_text(text, encoding="utf-8")
        result = CliRunner().invoke(app, ["check", str(tmp_path / "file.toml")])
        assert (result.exit_code, result.stderr) == (0, "")
        return result.stdout

    return check


def rules_with(changes=None, add=None):
    rules = Rules.default().changed(changes, add=add)
    return tomlkit.dumps(rules.model_dump(mode="json", exclude_none=True))


def warnings(output):
    return re.findall("^Warning: (.*)", output, re.MULTILINE)


def blocks(page, language):
    return re.findall(f"(?s)```{language}\n(.*?)```", (DOCS / page).read_text(encoding="utf-8"))


def test_the_shipped_rules_are_shown_with_exact_odds_and_no_warning(check):
    output = check(DEFAULT_FILE.read_text(encoding="utf-8"))
    # The chances in three rolls are those known from Yahtzee.
    assert re.search(r"full_house +damage 5, mana 2 +3.86% +36.29%", output)
    assert re.search(r"five_of_a_kind .* 0.08% +4.60%", output)
    assert re.search(r"guardian +2.17 ", output)
    assert "Deck of 54 cards" in output
    assert "are assumed" in output
    assert warnings(output) == []


SIXES = {"pattern": "three_of_a_kind", "faces": [6], "damage": 3}
NO_MANA = {"game.hand_size": 0, "characters.brute.series.*.mana": 0}


@pytest.mark.parametrize(
    ("changes", "add", "warning"),
    [
        ({"series.four_of_a_kind.damage": 3}, None, '"four_of_a_kind" is never .* three_of_a_kind'),
        (None, {"series.pair": {}}, '"pair" is never worth claiming: it pays nothing'),
        (None, {"series.sixes": SIXES}, '"sixes" is never worth claiming'),
        ({"characters.rogue.series.large_straight.damage": 5}, None, "claiming for rogue"),
        ({"characters.mystic.power.cost": 31}, None, "mystic can never be paid: .* holds 30"),
        (NO_MANA, None, "brute can never be paid: no series"),
        ({"characters.brute.power": {"damage": 0, "heal": 0}}, None, "brute does nothing"),
        ({"game.max_turns": 5}, None, "mostly time out: 64 of 64"),
        ({"game.start_mana": [20, 20]}, None, "asks for 40 mana"),
        ({"game.hand_size": 14}, None, "cannot fill 4 hands"),
    ],
)
def test_what_is_likely_unmeant_gets_one_warning(check, changes, add, warning):
    (given,) = warnings(check(rules_with(changes, add)))
    assert re.search(warning, given)


def test_a_series_that_some_player_would_prefer_gets_none(check):
    assert warnings(check(rules_with(add={"series.sixes": SIXES | {"unblockable": True}}))) == []


def test_an_experiment_is_counted_and_its_variants_are_warned_of(check, tmp_path):
    output = check(
        'games = 1_000\nsweep."game.max_turns" = [500, 4]\n[variants."[red]dear"]\n'
        "characters.rogue.power.cost = 31\n[bots.idle]\nstrategy = 'random'\n[[tournament]]"
    )
    assert re.search(r"120,000 games in all, seed 1: about \d+ ", output)
    assert "4 variants" in output
    assert [warning[:66] for warning in warnings(output)] == [
        "the bot idle plays in no tournament.",
        "in game.max_turns=4 and 1 other variant, games mostly time out: 64",
        "in [red]dear, game.max_turns=500 and 1 other variant, the power of",
    ]
    assert [path.name for path in tmp_path.iterdir()] == ["file.toml"]


def test_the_examples_of_the_manual_work(check, tmp_path):
    *rules, question = blocks("your-game.md", "toml")
    game = re.search(r"(?s)\n\[game\].*?\n\n", DEFAULT_FILE.read_text(encoding="utf-8"))[0]
    (tmp_path / "rules.toml").write_text("".join([*rules, game]), encoding="utf-8")
    assert "characters.Fée.power.damage=12" in check(question)
    assert "6 variants" in check(blocks("files.md", "toml")[0])
    names = {}
    exec(*blocks("files.md", "python"), names)
    assert len(names["crowded"].variants) == 6


def test_files_saved_otherwise_give_the_same_games(tmp_path):
    rules = DEFAULT_FILE.read_text(encoding="utf-8").replace("healer", "fée")
    experiment = 'rules = "règles.toml"\ngames = 50\n[[tournament]]\ncharacters = ["fée", "rogue"]'

    def wins(rules, experiment):
        (tmp_path / "règles.toml").write_bytes(rules)
        (tmp_path / "essai.toml").write_bytes(experiment)
        return choc_sim.run(tmp_path / "essai.toml", jobs=1).matchups[["wins", "mean_turns"]]

    shouted = rules.upper().replace("JAB", "jab").replace("\n", "\r\n").encode("cp1252")
    decomposed = unicodedata.normalize("NFD", experiment.title()).encode("utf-16")
    assert wins(shouted, decomposed).equals(wins(rules.encode(), experiment.encode()))


def test_a_variant_that_changes_nothing_that_plays_is_pointed_out():
    variants = {
        "real": {"characters.rogue.defence.6.block": 0},
        "merged": {"characters.rogue.defence.6": {}},
        "unseated": {"characters.mystic.power.cost": 4},
    }
    tournament = {"characters": ["brute", "rogue"]}
    [warning] = _idle_variants(make_plan(Experiment(variants=variants, tournament=tournament)))
    assert warning.startswith('"merged" does not differ from "baseline"')
    assert "1 other variant." in warning


def checked(path):
    result = CliRunner().invoke(app, ["check", str(path)])
    assert (result.exit_code, result.stderr) == (0, "")
    return result.stdout


@pytest.mark.parametrize("name", ["cartes.csv", "cartes.txt"])
def test_a_lone_table_is_shown_with_what_it_needs(tmp_path, name):
    text = "Nom;Type;Qté;Valeur;Effet;Art\nDard;Attaque;2;1;l'adversaire gagne 1 venin;x\n"
    (tmp_path / name).write_text(text, encoding="utf-16")
    output = checked(tmp_path / name)
    assert re.search(r"Dard +attack +2 +1 +l'adversaire", output)
    assert all(
        each in output for each in ('"Art" is passed over', "tokens: venin", f'cards = "{name}"')
    )


def test_what_a_workbook_holds_that_is_not_played_is_listed(tmp_path, monkeypatch):
    monkeypatch.setattr("choc_sim._commands.check._timeouts", lambda *_: ())  # Spares compiling.
    monkeypatch.setattr("choc_sim._commands.check._about_plan", lambda _: ())
    xlsx(tmp_path, Notes=[["?"]], Cartes=[*CARDS, ["À revoir"]])
    (tmp_path / "jeu.toml").write_text(rules_with(), encoding="utf-8")
    (tmp_path / "essai.toml").write_text('rules = "jeu.xlsx"\n[[tournament]]\nmirrors = true')
    for name in ("jeu.xlsx", "essai.toml"):
        notes = re.findall("^Note: (.*)", checked(tmp_path / name), re.MULTILINE)
        expected = ['sheet "Notes"', 'cell A5: "À revoir"', 'column "Illustration"', "other rules"]
        assert all(words in note for words, note in zip(expected, notes, strict=True))
