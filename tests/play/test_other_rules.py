"""A variant that is another rules file, and a rules file that is run alone."""

import json
from pathlib import Path

import pytest

import choc_sim
from choc_sim import Experiment, InputError, Rules
from choc_sim._game.rules import DEFAULT_FILE
from choc_sim._play.planning import make_plan, question_of
from choc_sim._play.units import Worker
from tests.engine.translating import built_in

SHIPPED = DEFAULT_FILE.read_text(encoding="utf-8")
PAIR = {"characters": ["brute", "healer"]}
NEWCOMER = "[characters.monk]\npower = { damage = 9 }\ndefence = [{}, {}, {}, {}, {}, {}]\n"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def with_version_2(text, **keys):
    Path("v2.toml").write_text(text, encoding="utf-8")
    return Experiment(**{"variants": {"v2": {"rules": "v2.toml"}}, "tournament": PAIR} | keys)


def test_it_plays_the_same_games_as_the_same_change_by_path(tmp_path):
    variants = {
        "v2": {"rules": tmp_path / "v2.toml", "game.rolls": 2},
        "by_path": {"characters.brute.power.damage": 9, "game.rolls": 2},
    }
    experiment = with_version_2(
        SHIPPED.replace("damage = 14", "damage = 9"),
        variants=variants,
        set={"characters.*.start_life": 20},
        sweep={"game.power_cost": [4, 5]},
    )
    table = choc_sim.run(experiment, games=200, out="out", jobs=1).characters
    by_file, by_path = (table[table["variant"].str.startswith(name)] for name in variants)
    columns = ["game.power_cost", "wins", "compared_to", "delta", "delta_low"]
    assert by_file[columns].to_numpy().tolist() == by_path[columns].to_numpy().tolist()
    assert by_file["delta"].abs().min() > 0
    assert (
        json.loads(Path("out/run.json").read_bytes())["experiment"]["variants"]["v2"]["rules"]
        == "v2.toml"
    )


def test_other_cards_are_stored_whole():
    experiment = with_version_2(SHIPPED.replace("jab = ", "poke = "))
    results = choc_sim.run(experiment, games=50, out="out", jobs=1)
    Path("v2.toml").unlink()
    cards = choc_sim.load("out").cards
    assert cards.equals(results.cards)
    assert cards.groupby("variant")["card"].first().tolist() == ["jab", "poke"]
    assert choc_sim.replay("out", variant="v2").turns


@pytest.mark.parametrize(
    ("text", "keys", "said"),
    [
        (SHIPPED.replace("characters.healer", "characters.medic"), {}, 'lack "healer"'),
        (SHIPPED.replace("jab = ", "poke = "), {"set": {"cards.jab.amount": 1}}, 'no card "jab"'),
        (SHIPPED.replace("rolls = 3", "rolls = 0"), {}, "game.rolls"),
        (SHIPPED, {"variants": {"v2": {"rules": "v3.toml"}}}, "v3.toml"),
        (SHIPPED, {"variants": {"v2": {"rules": 2}}}, "2"),
    ],
    ids=["a character", "a path", "its own mistake", "no file", "no name"],
)
def test_what_does_not_fit_is_refused_at_the_variant(text, keys, said):
    with pytest.raises(InputError, match=rf"(?s)variants\.v2\.rules.*{said}"):
        with_version_2(text, **keys)


def test_a_newcomer_is_not_left_out_in_silence():
    with pytest.warns(UserWarning, match='adds "monk"'):
        make_plan(with_version_2(SHIPPED + NEWCOMER))


def test_rules_alone_ask_who_is_too_strong_and_why():
    Path("mine.toml").write_text(SHIPPED, encoding="utf-8")
    for given, source in ("mine.toml", "mine.toml"), (Rules.default(), None):
        plan = make_plan(question_of(given))
        assert (plan.title, plan.source) == ("Is CHOC (assumed values) balanced?", source)
        assert plan.causes
        assert list(plan.reference.bots) == ["expert", "greedy"]


@pytest.mark.parametrize("lives", [{}, {"brute": 80, "rogue": 30}])
def test_rules_alone_are_asked_why_only_of_the_furthest_off(lives, monkeypatch):
    """Greedy plays in the expert's place, which would have to prepare every exchange."""
    monkeypatch.setattr(Worker, "_strategy", lambda worker, bot: built_in("greedy"))
    changes = {f"characters.{name}.start_life": life for name, life in lives.items()}
    rules = Rules.default().only(["brute", "healer", "rogue"] if lives else ["brute"])
    results = choc_sim.run(rules.changed(changes), games=300, jobs=1, out="out")
    assert results.experiment.rules == results.rules
    assert choc_sim.load("out").causes.equals(results.causes)
    measured = results.causes.groupby(["strategy", "character"]).size().to_dict()
    assert measured == {("expert", name): 5 for name in lives}
    assert ("owes its edge to its starting life" in results.answer.text) == bool(lives)
