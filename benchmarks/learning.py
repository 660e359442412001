"""The expert where it learns by self-play: with abilities, and with three or four players."""

import math
import tempfile
from collections.abc import Iterator
from itertools import permutations
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

import choc_sim
from choc_sim import Experiment, Rules, Strategy, View
from choc_sim._engine.engine import Engine, Player
from choc_sim.strategies.expert import Expert

from . import workloads
from .commands import command
from .expert import win_rate
from .isolation import ABILITIES, isolated
from .rows import Row

CAST = "brute", "healer", "rogue", "mystic"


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
    """The range of a win rate is its 95% interval."""
    for label, players, rules in [("duels with abilities", 2, ABILITIES), ("3 players", 3, None)]:
        yield Row(
            f"learning six characters, {label}, every core", [_first_run(players, rules)], "s"
        )
    game = Rules.from_file(ABILITIES)
    yield Row("abilities, against greedy", win_rate("expert", "greedy", 20_000, rules=game), "%")
    yield Row("against 256 rollouts", _against_rollouts(game), "% of decided games", at_least=50)
    speed = isolated(workloads.tournament, "expert", 10_000, 2, ABILITIES, cores=1)["games"]
    yield Row("abilities, against itself, one core", [speed], "games/s", at_least=100_000)
    for players in (3, 4):
        among = win_rate("expert", "greedy", 5_000, players=players)
        yield Row(f"one expert among {players} greedy players", among, "%")
        for challenger in (Sparing(), Banking()):
            label = f"{type(challenger).__name__} among {players} experts: its gain"
            yield Row(label, _gain(challenger, players), "points", at_most=0.5)


def _first_run(players: int, rules: str | None) -> float:
    with tempfile.TemporaryDirectory() as folder:
        file, named = Path(folder, "experiment.toml"), f"rules = {rules!r}\n" if rules else ""
        tournament = f"[[tournament]]\nplayers = {players}\nstrategies = ['expert']\n"
        file.write_text(f"{named}games = 32\n{tournament}", encoding="utf-8")
        return command("run", str(file), "--out", f"{folder}/out", CHOC_SIM_CACHE=folder).seconds


def _against_rollouts(rules: Rules, games: int = 500) -> list[float]:
    bots = {"deep": {"strategy": "monte_carlo", "rollouts": 256}}
    entry = {"strategies": ["expert", "deep"], "mix": True, "mirrors": "only"}
    table = choc_sim.run(Experiment(rules=rules, bots=bots, tournament=[entry]), games=games)
    wins = table.strategies.set_index("strategy").wins
    share = wins["expert"] / wins.sum()
    # The two seatings of a deal share their luck, and so count as one game.
    margin = 1.96 * math.sqrt(share * (1 - share) / (wins.sum() / 2))
    return [100 * (share + side * margin) for side in (-1, 0, 1)]


def _gain(challenger: Strategy, players: int, games: int = 8_000) -> list[float]:
    """In every seat of a few seatings, over what the expert wins there with the same luck."""
    engine, expert, gains = Engine(Rules.default(), seed=1), Expert(), []
    for cast in list(permutations(CAST[:players]))[:: players - 2][:4]:
        experts = [Player(name, expert, "expert") for name in cast]
        usual = engine.tally(experts, range(games)).wins
        for seat, player in enumerate(experts):
            seated = [*experts[:seat], player._replace(strategy=challenger), *experts[seat + 1 :]]
            gains.append(engine.tally(seated, range(games)).wins[seat] - usual[seat])
    by_replicate = 100 * np.mean(gains, axis=0) * len(gains[0]) / games
    margin = 2.04 * by_replicate.std(ddof=1) / math.sqrt(len(by_replicate))
    return [by_replicate.mean() + side * margin for side in (-1, 0, 1)]
