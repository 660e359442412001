"""How far win rates move when a table is learnt again: from another seed, or for much longer."""

from collections.abc import Iterator
from itertools import combinations, permutations

import numpy as np
from joblib import Parallel, delayed
from numpy.typing import NDArray

from choc_sim import Rules
from choc_sim._engine.engine import Engine, Player
from choc_sim.strategies.expert import Expert, learning_noise
from choc_sim.strategies.veteran import Veteran

from .isolation import ABILITIES
from .rows import Row

SEEDS = 3
# By the number of players: how many casts to try, and the games that each plays after each seed.
TRIALS = {2: (5, 65_536), 3: (6, 49_152), 4: (4, 49_152)}


def measure() -> Iterator[Row]:
    """Root mean squares over the casts. They include a little sampling error."""
    for players, (count, games) in TRIALS.items():
        casts = _casts(players, count)
        measured = Parallel(n_jobs=-1)(delayed(_spreads)(*each, games) for each in casts)
        for of, allowed in learning_noise(casts[0][0], players).items():
            by_cast = 100 * np.array([each[of] for each in measured])
            seeds, veteran = np.sqrt(np.mean(by_cast**2, axis=0))
            yield Row(f"{players} players, a {of}: between seeds", [seeds], "points")
            yield Row("from the veteran's", [veteran], "points", at_most=100 * allowed)
            yield Row("the same, by cast", list(by_cast[:, 1]), "points")


def _casts(players: int, count: int) -> list[tuple[Rules, tuple[str, ...]]]:
    """With abilities and without in turn, except that plain duels need no learning."""
    games = [Rules.from_file(ABILITIES), *([Rules.default()] if players > 2 else [])]
    casts = []
    for number in range(count):
        rules = games[number % len(games)]
        possible = list(combinations(rules.characters, players))
        casts.append((rules, possible[number * len(possible) // count]))
    return casts


def _spreads(rules: Rules, cast: tuple[str, ...], games: int) -> dict[str, NDArray]:
    """How far the experts' win rates are from each other, and from the veteran's."""
    orders = np.array(list(permutations(range(len(cast)))))
    bots = [*map(_reseeded, range(1, SEEDS + 1)), Veteran()]
    rates = np.array([_rates(rules, np.array(cast)[orders], games, bot) for bot in bots])
    pooled = {
        "character": np.take_along_axis(rates, orders.argsort()[None], axis=2).mean(axis=1),
        "seat": rates.mean(axis=1),
        "line-up": rates,
    }
    return {
        of: np.sqrt([each[:-1].var(axis=0, ddof=1).mean(), np.mean((each[:-1] - each[-1]) ** 2)])
        for of, each in pooled.items()
    }


def _reseeded(seed: int) -> Expert:
    class Reseeded(Expert):
        _LEARNING_SEED = seed

    return Reseeded()


def _rates(rules: Rules, seatings: NDArray[np.str_], games: int, bot: Expert) -> list[NDArray]:
    """By seating and seat."""
    engine, each = Engine(rules, seed=1), games // len(seatings)
    lineups = ([Player(name, bot, "expert") for name in row] for row in seatings.tolist())
    return [engine.tally(players, range(each)).wins.sum(axis=1) / each for players in lineups]
