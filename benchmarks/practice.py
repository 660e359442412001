"""A whole tournament under the expert and the veteran: what more practice does to its verdicts.

The noise of learning averages out over a character's casts. A lack of practice need not.
"""

from collections.abc import Iterator
from itertools import combinations, permutations

import numpy as np
from joblib import Parallel, delayed
from numpy.typing import NDArray

from choc_sim import Rules
from choc_sim._engine.engine import Engine, Player
from choc_sim.strategies.expert import Expert
from choc_sim.strategies.veteran import Veteran

from .rows import Row

PLAYERS, GAMES = 3, 3_072


def measure() -> Iterator[Row]:
    names = list(Rules.default().characters)
    casts = list(combinations(names, PLAYERS))
    wins = sum(Parallel(n_jobs=-1)(delayed(_wins)(names, cast) for cast in casts))
    rates = 100 * wins / wins.sum(axis=1, keepdims=True) * len(names) / PLAYERS
    for name, (expert, veteran) in zip(names, rates.T, strict=True):
        yield Row(f"{name}, {expert:.1f}% under the expert: its move", [veteran - expert], "points")
    yield Row("root mean square", [np.sqrt(np.mean((rates[1] - rates[0]) ** 2))], "points")


def _wins(names: list[str], cast: tuple[str, ...]) -> NDArray[np.int64]:
    """By bot and character."""
    engine, wins = Engine(Rules.default(), seed=1), np.zeros((2, len(names)), np.int64)
    for row, bot in zip(wins, (Expert(), Veteran()), strict=True):
        for seated in permutations(cast):
            tally = engine.tally([Player(name, bot, "") for name in seated], range(GAMES))
            row[list(map(names.index, seated))] += tally.wins.sum(axis=1)
    return wins
