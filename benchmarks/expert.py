"""The ladder of bots in duels without abilities, and the speed of the expert's tables."""

import math
import tempfile
import time
from collections.abc import Mapping
from itertools import combinations
from typing import Any

import choc_sim
from choc_sim import Experiment, Rules

from . import workloads
from .isolation import isolated
from .rows import Row

REPEATS = 3
OTHER_RULES: dict[str, dict[str, Any]] = {
    "cost 3, life 25": {"game.power_cost": 3, "game.start_life": 25},
    "cost 8, life 80": {"game.power_cost": 8, "game.start_life": 80},
    "stronger cards in hands of five": {
        "game.hand_size": 5,
        "cards.strike.amount": 8,
        "cards.potion.amount": 7,
        "cards.thief.amount": 3,
        "cards.shield.count": 16,
    },
}


def measure() -> list[Row]:
    return [*strength(), *speed()]


def strength() -> list[Row]:
    """Each range is a 95% interval."""
    return [
        Row("random against greedy", win_rate("random", "greedy", 100_000), "%"),
        Row("hoarder against greedy", win_rate("hoarder", "greedy", 100_000), "%"),
        Row("Monte Carlo against greedy", win_rate("monte_carlo", "greedy", 4_000), "%"),
        Row("the same with 256 rollouts", win_rate("deep", "greedy", 2_000), "%"),
        Row("expert against greedy", win_rate("expert", "greedy", 100_000), "%", at_least=57),
        *(
            Row(f"the same with {name}", win_rate("expert", "greedy", 20_000, changes), "%", 53)
            for name, changes in OTHER_RULES.items()
        ),
        Row("against random", win_rate("expert", "random", 20_000), "%"),
        Row("against hoarder", win_rate("expert", "hoarder", 20_000), "%"),
        Row("against 256 rollouts", win_rate("expert", "deep", 2_000), "%", at_least=50),
    ]


def speed() -> list[Row]:
    runs = [isolated(workloads.tournament, "expert", 30_000, cores=1) for _ in range(REPEATS)]
    with tempfile.TemporaryDirectory() as nothing_prepared:
        seconds = isolated(preparation, cores=1, env={"CHOC_SIM_CACHE": nothing_prepared})
    return [
        Row("expert against expert, one core", [run["games"] for run in runs], "games/s", 100_000),
        Row("preparing a pair of characters", seconds, "s", at_most=5),
    ]


def win_rate(
    bot: str,
    rival: str,
    games: int,
    changes: Mapping[str, Any] = {},
    players: int = 2,
    rules: Rules | None = None,
) -> list[float]:
    """One bot's, in every seat of every mirror match: a 95% interval's ends and its middle.

    Games of one line-up are independent. The seats of a mirror share their luck, so the interval
    is that of the seats' mean error, which holds whatever their correlation.
    """
    rules = rules or Rules.default()
    characters = rules.characters
    lineups = [
        {"seats": [f"{name}:{bot if seat == own else rival}" for seat in range(players)]}
        for name in characters
        for own in range(players)
    ]
    bots = {"deep": {"strategy": "monte_carlo", "rollouts": 256}} if "deep" in (bot, rival) else {}
    experiment = Experiment(rules=rules, tournament=lineups, bots=bots, set=changes)
    matchups = choc_sim.run(experiment, games=games).matchups
    rate = matchups[matchups.strategy == bot].win_rate.mean()
    margin = 1.96 * math.sqrt(rate * (1 - rate) / (games * len(characters)))
    return [100 * (rate + side * margin) for side in (-1, 0, 1)]


def preparation() -> list[float]:
    """The seconds to play a first game between each pair of characters, once compiled."""
    characters = list(Rules.default().characters)
    seconds = []
    for pair in [characters[:1] * 2, *combinations(characters, 2)]:
        experiment = Experiment(tournament=[{"seats": [f"{name}:expert" for name in pair]}])
        start = time.perf_counter()
        choc_sim.run(experiment, games=1, jobs=1)
        seconds.append(time.perf_counter() - start)
    return seconds[1:]
