"""A built-in bot is known by the version of its play, and fingerprints outlast the release."""

import dataclasses
import hashlib
import shutil
from pathlib import Path
from unittest.mock import patch

import pytest

import choc_sim
from choc_sim import Aim, BotError, Experiment, Rules, Strategy
from choc_sim._game.rules import DEFAULT_FILE
from choc_sim._play.bots import built_in, code
from choc_sim._play.bots.bot import bot_from_object, find_bot
from choc_sim._play.plan import changed_plays
from choc_sim._play.planning import make_plan
from choc_sim.strategies import expert, hoarder
from choc_sim.strategies._expert import replying
from choc_sim.strategies.greedy import Greedy
from choc_sim.strategies.hoarder import Hoarder
from choc_sim.strategies.optimal import Optimal
from tests.strategies.haste import learning_hastily

# What `seeded_play` gives, by bot and version. Add a line for a new version, and never change one.
PLAYS = {
    ("challenger", 1): "dd27368755635ba8",
    ("challenger", 2): "a4a285a285b08e1e",
    ("expert", 1): "f7689c339869a8d3",
    ("expert", 3): "5c3c4ad10731b64c",
    ("greedy", 1): "5287d35d5f362c46",
    ("hoarder", 1): "59840e253d2cd124",
    ("monte_carlo", 1): "1e78ea155f055dc1",
    ("optimal", 1): "f8ebce2919224945",
    ("random", 1): "9cad6d7864fd89a7",
    ("veteran", 1): "11be6b4733c41b07",
}
SUBCLASS = "from choc_sim.strategies.hoarder import Hoarder\nclass Mine(Hoarder): pass\n"


def seeded_play(name, learning=False):
    seats = [f"healer:{name}", f"rogue:{name}", f"mystic:{name}"]
    keys = {
        "tournament": [{"seats": seats[:2]}, {"seats": seats}],
        "variants": {"optional": {"readings.card_optional": True}},
    }
    if name == "expert":  # Only ordinary duels are still at version 1.
        del keys["tournament"][0 if learning else 1]
    if name == "challenger":
        keys = {"tournament": {"seats": [seats[0], "rogue:hoarder"]}}
    if name == "optimal":
        small = {"hand_size": 0, "start_life": 12, "mana_pool": 5, "power_cost": 3, "max_turns": 12}
        keys = {"tournament": {"seats": seats[:2]}, "set": {"game": small}}
    games = 24 if name == "monte_carlo" else 400
    # The challenger would otherwise lose its trial, and play as the expert.
    with learning_hastily(), patch.object(replying, "_beats", return_value=True):
        matchups = choc_sim.run(Experiment(seed=5, games=games, **keys), jobs=1).matchups
    figures = matchups[["wins", "mean_turns"]].to_csv(float_format="%.6f", lineterminator=" ")
    return hashlib.sha256(figures.encode()).hexdigest()[:16]


@pytest.mark.parametrize("name", built_in.built_in_names())
def test_play_changes_only_with_its_version(name):
    advice = f"Raise PLAY_VERSION in strategies/{name}.py, and add the new version to PLAYS."
    assert seeded_play(name) == PLAYS.get((name, built_in.play_version(name))), advice


def test_what_the_expert_learns_changes_only_with_its_version():
    version = expert.play_version(choc_sim.Rules.default(), 3)
    assert seeded_play("expert", learning=True) == PLAYS.get(("expert", version))


def test_a_new_comment_changes_no_fingerprint(tmp_path, monkeypatch):
    before = find_bot("greedy", {}, tmp_path).fingerprint
    copy = shutil.copytree(built_in.built_in_folder(), tmp_path / "strategies")
    with (copy / "greedy.py").open("a", encoding="utf-8") as file:
        file.write("# A new comment.\n")
    for module in (built_in, code):
        monkeypatch.setattr(module, "built_in_folder", lambda: copy)
    assert find_bot("greedy", {}, tmp_path).fingerprint == before


def fresh_rules():
    return Rules.from_file(DEFAULT_FILE)


def holding(thing):
    bot = Greedy()
    bot.held = thing
    return bot


# The fingerprints in this file are those that release 1.0.0 gave.
@pytest.mark.parametrize(
    ("name", "parameters", "released"),
    [
        ("greedy", {}, "0285ae8f07dfad29fb3239421b222db0"),
        ("random", {}, "5702cdbc1bc327d986c19650ab90e3ed"),
        ("optimal", {}, "92d8d69a5ce4072b357e4b23ca12b809"),
        ("hoarder", {"reserve": 2}, "d747b7c7767f524e69d1ab6431aa7cf9"),
        ("mine.py", {}, "6919822b9f66d81f0638db3dbaa327be"),
    ],
)
def test_a_named_bot_keeps_its_released_fingerprint(tmp_path, name, parameters, released):
    (tmp_path / "mine.py").write_text(SUBCLASS, encoding="utf-8")
    assert find_bot(name, parameters, tmp_path).fingerprint == released


PUBLIC = """Aim BotError Character Experiment InputError Replay Results Rules Solver Strategy Tuning
View cached check_strategy compiled load replay run solve tune"""


@pytest.mark.parametrize(
    ("make", "released"),
    [
        (Strategy, "290fce488fa334e01e0a4335c5f69074"),
        (lambda: Hoarder(3), "85abe95fea1c0691d18323c567b64cf9"),
        (lambda: Optimal("hoarder"), "3f30a7ceefbcbcf77a92f30035036503"),
        (lambda: holding(Aim(damage=1, bonus={"pair": 2})), "0ebca6f463ad9f4ab690d1dbd0540183"),
        (lambda: holding(fresh_rules()), "b60510452f84f62b0ee2b728ca809c8f"),
        (lambda: holding(fresh_rules().character("brute")), "7c2561964a45006b6a325f5680f3432f"),
        (
            lambda: holding([getattr(choc_sim, name) for name in PUBLIC.split()]),
            "78e333b7fad1f9bbc1599e2401abdfc0",
        ),
    ],
)
def test_an_object_keeps_its_released_fingerprint(make, released):
    assert bot_from_object(make()).fingerprint == released


def test_a_later_field_counts_once_it_leaves_its_default():
    fields = [(each.name, each.type) for each in dataclasses.fields(Aim)]
    later = dataclasses.make_dataclass("Aim", [*fields, ("spite", int, 0)], frozen=True)
    later.__module__ = Aim.__module__
    aim = Aim(damage=1)
    plain, idle, used = (
        bot_from_object(holding(each)).fingerprint
        for each in (aim, later(**vars(aim)), later(**vars(aim), spite=1))
    )
    assert plain == idle != used


def test_a_new_version_opens_old_runs_refuses_their_replay_and_plays_anew(
    tmp_path, monkeypatch, capsys
):
    monkeypatch.chdir(tmp_path)
    Path("mine.py").write_text(SUBCLASS, encoding="utf-8")
    strategies = ["greedy", "hoarder", "mine.py"]
    experiment = Experiment(
        games=20, tournament=[{"seats": [f"brute:{name}", "rogue:greedy"]} for name in strategies]
    )
    old = choc_sim.run(experiment, jobs=1, out="out")
    plan = make_plan(experiment)
    assert changed_plays(plan, plan) == []

    monkeypatch.setattr(hoarder, "PLAY_VERSION", hoarder.PLAY_VERSION + 1)
    assert choc_sim.load("out").matchups.equals(old.matchups)
    assert choc_sim.replay("out", lineup="brute:greedy vs rogue:greedy").turns
    for name in strategies[1:]:
        with pytest.raises(BotError, match="The play of hoarder has changed since this run"):
            choc_sim.replay("out", lineup=f"brute:{name} vs rogue:greedy")

    capsys.readouterr()
    choc_sim.run(experiment, jobs=1, out="out")
    said = " ".join(capsys.readouterr().err.split())
    assert 'line-ups with "hoarder" and "mine.py" are played anew' in said
    assert "Played 40 games" in said
