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

Careful = runpy.run_path(str(Path(__file__).parents[2] / "experiments/example_bot.py"))["Careful"]


def lower_bound_against_greedy(strategy, games):
    """The win rate over the mirror matches in both seats, less two standard errors."""
    engine, wins = Engine(Rules.default(), seed=1), []
    for character in Rules.default().characters:
        players = [Player(character, strategy, "bot"), Player(character, Greedy(), "greedy")]
        wins += [engine.tally(players, range(games)).wins[0].sum()]
        wins += [engine.tally(players[::-1], range(games)).wins[1].sum()]
    return np.mean(wins) / games - 1 / np.sqrt(games * len(wins))


@pytest.mark.parametrize("strategy", [Greedy(), Hoarder(), Random(), MonteCarlo(4), Careful()])
def test_every_shipped_bot_conforms(strategy):
    assert len(check_strategy(strategy, games=60)) == 6


def test_monte_carlo_beats_greedy():
    assert lower_bound_against_greedy(MonteCarlo(), games=600) > 0.52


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


def test_the_check_leaves_out_what_a_bot_refuses():
    class Honest(DuelsOnly):
        def check(self, rules, players):
            if players > 2:
                raise ValueError("duels only")

    assert "3 players" not in check_strategy(Honest())
