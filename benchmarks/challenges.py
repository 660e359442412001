"""How well the expert plays where it learns. Nothing is timed, so the machine may be busy."""

import math
from collections.abc import Iterator, Sequence
from itertools import permutations

import numpy as np
from numpy.typing import ArrayLike

import choc_sim
from choc_sim import Experiment, Rules, Strategy, View
from choc_sim._engine.engine import Engine, Player
from choc_sim.strategies.challenger import Challenger
from choc_sim.strategies.expert import Expert
from choc_sim.strategies.greedy import Greedy
from choc_sim.strategies.veteran import Veteran

from .isolation import ROOT
from .rows import Row

MARSH = Rules.from_file(ROOT / "experiments" / "games" / "marsh.toml")
PAIR, CAST = ("adder", "tortoise"), ("brute", "healer", "rogue", "mystic")
GAMES = 46_080
_MOST_SEATINGS = 6


class Sparing(Expert):
    """Holds back from finishing a dying neighbour, for as long as a third player is in."""

    def use_power(self, view: View) -> ArrayLike:
        kills = view.opponent_life <= view.character.power.damage
        return np.asarray(super().use_power(view), bool) & ~(kills & _is_crowded(view))


class Banking(Expert):
    """Saves its mana for the last duel, unless the pool runs dry."""

    def use_power(self, view: View) -> ArrayLike:
        saves = _is_crowded(view) & (view.pool > 0) & (view.life > 10)
        return np.asarray(super().use_power(view), bool) & ~saves


def _is_crowded(view: View) -> ArrayLike:
    return np.asarray(view.in_game.sum(axis=0) > 2)


def measure() -> Iterator[Row]:
    """Each range is a 95% interval."""
    yield from duels()
    for players in (3, 4):
        yield from crowds(players)


def duels() -> Iterator[Row]:
    yield Row("the marsh: gain against greedy", gain(MARSH, PAIR, Expert(), Greedy()), "points")
    yield Row("Veteran against the expert", gain(MARSH, PAIR, Veteran(), Expert()), "points")
    yield Row("against 256 rollouts", _against_rollouts(), "% of decided games", at_least=50)


def crowds(players: int) -> Iterator[Row]:
    rules, cast = Rules.default(), CAST[:players]
    among_greedy = gain(rules, cast, Expert(), Greedy())
    yield Row(f"{players} players: the expert's gain among greedy ones", among_greedy, "points")
    for bot in (Sparing(), Banking(), Challenger()):
        label = f"{type(bot).__name__} among experts"
        yield Row(label, gain(rules, cast, bot, Expert()), "points", at_most=0.5)
    yield Row("Veteran among experts", gain(rules, cast, Veteran(), Expert()), "points")


def gain(rules: Rules, cast: Sequence[str], own: Strategy, others: Strategy) -> list[float]:
    """Over the fair share of the decided games, in every seat of some seatings.

    It gives a 95% interval's ends and its middle.
    """
    engine, players, orders = Engine(rules, seed=1), len(cast), list(permutations(cast))
    seatings = orders[:: math.ceil(len(orders) / _MOST_SEATINGS)]
    games, leads = GAMES // len(seatings) // players, []
    for names in seatings:
        for seat in range(players):
            seated = [Player(name, own if name == names[seat] else others, "") for name in names]
            wins = engine.tally(seated, range(games)).wins
            leads.append(wins[seat] - wins.mean(axis=0))
    by_replicate = 100 * np.mean(leads, axis=0) * len(leads[0]) / games
    margin = 2.04 * by_replicate.std(ddof=1) / math.sqrt(len(by_replicate))
    return [by_replicate.mean() + side * margin for side in (-1, 0, 1)]


def _against_rollouts(games: int = 500) -> list[float]:
    bots = {"deep": {"strategy": "monte_carlo", "rollouts": 256}}
    entry = {"strategies": ["expert", "deep"], "mix": True, "characters": list(PAIR)}
    experiment = Experiment(rules=MARSH, bots=bots, tournament=[entry])
    wins = choc_sim.run(experiment, games=games, jobs=1).strategies.set_index("strategy").wins
    share = wins["expert"] / wins.sum()
    # The two seatings of a deal share their luck, and so count as one game.
    margin = 1.96 * math.sqrt(share * (1 - share) / (wins.sum() / 2))
    return [100 * (share + side * margin) for side in (-1, 0, 1)]
