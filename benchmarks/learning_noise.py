"""How far win rates move when the expert learns the same table again from another seed."""

from collections.abc import Iterator
from itertools import combinations, permutations

import numpy as np
from numpy.typing import NDArray

from choc_sim import Rules
from choc_sim._engine.engine import Engine, Player
from choc_sim.strategies.expert import Expert, learning_noise

from .isolation import ABILITIES
from .rows import Row

SEEDS = 4
# By the number of players: how many casts to try, and the games that each plays after each seed.
TRIALS = {2: (5, 65_536), 3: (4, 49_152), 4: (3, 49_152)}


def measure() -> Iterator[Row]:
    """Standard deviations, with the range over the casts. They include a little sampling error."""
    for players, (count, games) in TRIALS.items():
        casts = _casts(players, count)
        measured = [_spreads(*each, games) for each in casts]
        allowed = learning_noise(casts[0][0], players)
        for of in allowed:
            spreads = np.array([each[of] for each in measured])
            yield Row(f"{players} players, a {of}, by cast", list(100 * spreads), "points")
            overall = 100 * np.sqrt(np.mean(spreads**2))
            yield Row("over all those casts", [overall], "points", at_most=100 * allowed[of])


def _casts(players: int, count: int) -> list[tuple[Rules, tuple[str, ...]]]:
    """With abilities and without in turn, except that plain duels need no learning."""
    games = [Rules.from_file(ABILITIES), *([Rules.default()] if players > 2 else [])]
    casts = []
    for number in range(count):
        rules = games[number % len(games)]
        possible = list(combinations(rules.characters, players))
        casts.append((rules, possible[number * len(possible) // count]))
    return casts


def _spreads(rules: Rules, cast: tuple[str, ...], games: int) -> dict[str, float]:
    orders = np.array(list(permutations(range(len(cast)))))
    rates = np.array([_rates(rules, np.array(cast)[orders], games, seed) for seed in range(SEEDS)])
    pooled = {
        "character": np.take_along_axis(rates, orders.argsort()[None], axis=2).mean(axis=1),
        "seat": rates.mean(axis=1),
        "line-up": rates,
    }
    return {of: each.var(axis=0, ddof=1).mean() ** 0.5 for of, each in pooled.items()}


def _rates(rules: Rules, seatings: NDArray[np.str_], games: int, seed: int) -> list[NDArray]:
    """By seating and seat."""

    class Reseeded(Expert):
        _LEARNING_SEED = seed

    engine, expert, each = Engine(rules, seed=1), Reseeded(), games // len(seatings)
    lineups = ([Player(name, expert, "expert") for name in row] for row in seatings.tolist())
    return [engine.tally(players, range(each)).wins.sum(axis=1) / each for players in lineups]
