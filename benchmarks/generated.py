"""The expert against greedy, on rules from the generator that the referee's tests use.

Each rule set is compiled and learnt, so the topic plays only the first few. For more, give their
number, and perhaps the first: `python -m benchmarks.generated 100`. It needs the `dev` extra.
"""

import math
import sys
from collections.abc import Iterator, Sequence
from importlib import import_module
from random import Random

import numpy as np

from choc_sim import Rules
from choc_sim._engine.engine import Engine, Player
from choc_sim.strategies.expert import Expert
from choc_sim.strategies.greedy import Greedy

from .rows import Row

GAMES = 4_000
ERRORS = 3.3
"""Standard errors, so that luck alone fails one of 100 rule sets at most one time in 20."""


def measure(count: int = 6, first: int = 0) -> Iterator[Row]:
    """The upper end of a gain's range is below 0 only if the expert is surely worse."""
    generating, surely_below = import_module("tests.referee.generating"), 0
    for number in range(first, first + count):
        designer = generating.AbilityDesigner if number % 2 else generating.Designer
        rules, seats, _ = designer(Random(number)).case()
        gain = _gain(rules, [seat.partition(":")[0] for seat in seats])
        surely_below += gain[-1] < 0
        kind = "abilities" if rules.has_abilities else "plain"
        yield Row(f"rule set {number} ({kind}, {len(seats)} players): its gain", gain, "points")
    yield Row(f"surely below greedy, of {count}", [surely_below], at_most=0)


def _gain(rules: Rules, names: Sequence[str]) -> list[float]:
    """In each seat in turn, over greedy there. A game that nobody wins counts as a fair share."""
    engine, greedy, expert = Engine(rules, seed=1), Greedy(), Expert()
    players = [Player(name, greedy, "greedy") for name in names]
    usual, gains = engine.outcomes(players, range(GAMES)).winner, np.zeros(GAMES)
    for seat, name in enumerate(names):
        seated = [*players[:seat], Player(name, expert, "expert"), *players[seat + 1 :]]
        for sign, winner in ((1, engine.outcomes(seated, range(GAMES)).winner), (-1, usual)):
            gains += sign * 100 * np.where(winner < 0, 1 / len(names), winner == seat) / len(names)
    margin = ERRORS * gains.std(ddof=1) / math.sqrt(GAMES)
    return [gains.mean() + side * margin for side in (-1, 0, 1)]


if __name__ == "__main__":
    for row in measure(*map(int, sys.argv[1:])):
        print(row, flush=True)
