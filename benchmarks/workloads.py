"""What is timed. It uses the public API alone, so that it also runs on an earlier release."""

import hashlib
import time
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

import choc_sim
from choc_sim import Aim, Character, Experiment, Rules, View
from choc_sim.strategies.greedy import Greedy


class Patient(Greedy):
    def use_power(self, view: View) -> ArrayLike:
        return (view.mana >= 8) | (view.life <= 10)


class Choosy(Greedy):
    def choose_card(self, view: View) -> ArrayLike:
        potion = list(view.rules.cards).index("potion")
        return np.where((view.life < 20) & (view.hand[potion] > 0), potion, view.default)


class Aiming(Greedy):
    def aims(self, rules: Rules, character: Character) -> list[Aim]:
        return [*super().aims(rules, character), Aim(mana=1, damage=1e-3)]

    def choose_aim(self, view: View) -> ArrayLike:
        return np.where(view.mana == view.character.power_cost - 1, 1, 0)


OWN_BOTS = {"patient": Patient, "choosy": Choosy, "aiming": Aiming}
ONE_TYPE_A_CARD = "one type a card"


def rules_named(name: str | None) -> Rules:
    """The shipped rules, the same with every card a type of its own, or a file."""
    if name != ONE_TYPE_A_CARD:
        return Rules.from_file(name) if name else Rules.default()
    keys: dict[str, Any] = Rules.default().model_dump(exclude_none=True)
    cards = keys["cards"].items()
    keys["cards"] = {
        f"{kind} {copy}": card | {"count": 1}
        for kind, card in cards
        for copy in range(card["count"])
    }
    return Rules(**keys)


def tournament(
    strategy: str, games: int, players: int = 2, rules: str | None = None
) -> dict[str, float]:
    """Games and turns a second over every line-up, through `run`, tables included."""
    played = rules_named(rules)
    characters = list(played.characters)[: 4 if players > 2 else None]
    entry = {"players": players, "strategies": [strategy], "characters": characters}
    bots = {strategy: OWN_BOTS[strategy]()} if strategy in OWN_BOTS else None
    experiment = Experiment(rules=played, tournament=[entry])
    choc_sim.run(experiment, bots=bots, games=1, jobs=1)
    start = time.perf_counter()
    lengths = choc_sim.run(experiment, bots=bots, games=games, jobs=1).lengths
    seconds = time.perf_counter() - start
    turns = int((lengths.turns * lengths.games).sum())
    return {"games": int(lengths.games.sum()) / seconds, "turns": turns / seconds}


def tables_digest(rules: str) -> str:
    """Equal wherever the tables are."""
    tournaments = [{"strategies": ["greedy", "hoarder", "random"]}, {"players": 3}]
    results = choc_sim.run(Experiment(rules=rules, tournament=tournaments), games=200, jobs=1)
    text = "".join(table.to_csv() for table in results.tables.values())
    return hashlib.sha256(text.encode()).hexdigest()
