import runpy
from pathlib import Path

import numpy as np
import pytest

from choc_sim import BotError, Rules, Strategy, check_strategy
from choc_sim._engine.engine import Engine, Player
from choc_sim.strategies.greedy import Greedy
from choc_sim.strategies.hoarder import Hoarder
from choc_sim.strategies.monte_carlo import MonteCarlo
from choc_sim.strategies.random import Random
from tests.engine.translating import ABILITIES, OPTIONS

RULES = Rules.default()
Careful = runpy.run_path(str(Path(__file__).parents[2] / "experiments/example_bot.py"))["Careful"]


def lower_bound_against_greedy(strategy, games, rules=RULES):
    """The win rate over the mirror matches in both seats, less two standard errors."""
    engine, wins = Engine(rules, seed=1), []
    for character in rules.characters:
        players = [Player(character, strategy, "bot"), Player(character, Greedy(), "greedy")]
        wins += [engine.tally(players, range(games)).wins[0].sum()]
        wins += [engine.tally(players[::-1], range(games)).wins[1].sum()]
    return np.mean(wins) / games - 1 / np.sqrt(games * len(wins))


@pytest.mark.parametrize("strategy", [Greedy(), Hoarder(), Random(), MonteCarlo(4), Careful()])
def test_every_shipped_bot_conforms(strategy):
    assert len(check_strategy(strategy, games=60)) == 6


def test_monte_carlo_beats_greedy():
    assert lower_bound_against_greedy(MonteCarlo(), games=600) > 0.52


@pytest.mark.parametrize("strategy", [Hoarder(), Random(), MonteCarlo(2)])
def test_they_conform_on_rules_with_abilities(strategy):
    assert len(check_strategy(strategy, OPTIONS, games=30)) == 8


def test_monte_carlo_beats_greedy_at_a_game_with_abilities():
    assert lower_bound_against_greedy(MonteCarlo(32), 150, ABILITIES) > 0.52


@pytest.mark.parametrize(
    ("changes", "least"),
    [
        ({"game.on.turn_end": "may lose 5 life"}, 0.9),
        ({"series.small_straight.damage": 0, "series.small_straight.does": "deal 15"}, 0.75),
        ({"series.three_of_a_kind.does": "lose 12 life"}, 0.53),
    ],
    ids=["a bad option", "a series that pays by its sentence", "one that harms"],
)
def test_monte_carlo_finds_out_what_a_sentence_is_worth(changes, least):
    rules = RULES.only(["brute"]).changed(changes)
    assert lower_bound_against_greedy(MonteCarlo(16), 300, rules) > least


def test_monte_carlo_values_mana_for_a_power_that_works_by_its_sentence():
    def price(rules):
        return MonteCarlo().aims(rules, rules.character("brute"))[0].mana

    written = RULES.changed({"characters.brute.power": {"damage": 0, "heal": 0, "does": "deal 15"}})
    assert price(written) == pytest.approx(price(RULES), rel=0.25)


def test_the_example_bot_beats_greedy():
    assert lower_bound_against_greedy(Careful(), games=20_000) > 0.5


class OwnDice(Strategy):
    def __init__(self):
        self.rng = np.random.default_rng(0)

    def use_power(self, view):
        return self.rng.random(len(view)) < 0.5


class Neighbourly(Strategy):
    def use_power(self, view):
        return view.life > view.life.mean()


class DuelsOnly(Strategy):
    def choose_victim(self, view):
        return 1 - view.seat


@pytest.mark.parametrize(
    ("strategy", "said"),
    [
        (OwnDice(), "played the same games differently"),
        (Neighbourly(), "played the same games differently"),
        (DuelsOnly(), "With 3 players: .*choose_victim"),
        (Greedy, "is not a bot"),
    ],
)
def test_the_check_finds_a_faulty_bot(strategy, said):
    with pytest.raises(BotError, match=said):
        check_strategy(strategy)


class Forgetful(Strategy):
    def use_option(self, view):
        return view.life > view.life.mean()


class CountsTheLiving(Strategy):
    """Sound wherever a player at 0 life is out."""

    def choose_victim(self, view):
        living = view.all_life > 0
        living[view.seat] = False
        return living.argmax(axis=0)


class ByName(Random):
    def choose_card(self, view):
        strike = list(view.rules.cards).index("strike")
        assert (view.hand.sum(axis=0) <= view.rules.game.hand_size).all()
        return np.where(view.hand[strike] > 0, strike, view.default)


def test_a_bot_with_its_own_use_option_is_tried_on_abilities():
    with pytest.raises(BotError, match=r"With added abilities.*same games differently"):
        check_strategy(Forgetful())


@pytest.mark.parametrize(
    ("strategy", "decision"), [(CountsTheLiving(), "choose_victim"), (ByName(), "choose_card")]
)
def test_a_bot_must_cope_with_abilities_only_if_its_rules_have_some(strategy, decision):
    assert len(check_strategy(strategy)) == 6
    with pytest.raises(BotError, match=f"With added abilities.*{decision}"):
        check_strategy(strategy, RULES.changed({"cards.jab.cost": 1}))


def test_the_check_leaves_out_what_a_bot_refuses():
    class Honest(DuelsOnly):
        def check(self, rules, players):
            if players > 2:
                raise ValueError("duels only")

    assert "3 players" not in check_strategy(Honest())
