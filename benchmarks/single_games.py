"""How long `games()` and `decisions()` take to give their rows, in CPU time and once compiled."""

from collections.abc import Callable, Iterator
from time import process_time

import pandas as pd

import choc_sim
from choc_sim import Experiment, Rules

from .isolation import ABILITIES
from .rows import Row

DUELS = 500_000
"""They make a million rows."""
REPEATS = 3


def measure() -> Iterator[Row]:
    plain, with_abilities = (
        choc_sim.run(Experiment(rules=rules, games=DUELS, tournament={}), quiet=True)
        for rules in (Rules.default(), Rules.from_file(ABILITIES))
    )
    yield Row("a million rows of `games()`", _per_million(plain.games, DUELS), "s", at_most=5)
    yield Row("the same with abilities", _per_million(with_abilities.games, DUELS), "s", at_most=5)
    yield Row("a million rows of `decisions()`", _per_million(plain.decisions, 30_000), "s")


def _per_million(rows: Callable[[int], pd.DataFrame], games: int) -> list[float]:
    rows(1_000)
    seconds = []
    for _ in range(REPEATS):
        start, count = process_time(), len(rows(games))
        seconds.append((process_time() - start) * 1e6 / count)
    return seconds
