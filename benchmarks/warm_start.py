"""A variant that the expert learns from its origin, beside the same one learnt from nothing."""

import math
import os
import tempfile
import time
from collections.abc import Iterator, Sequence
from itertools import permutations
from typing import Any
from unittest.mock import patch

import numpy as np

from choc_sim import Rules, View
from choc_sim._engine.engine import Engine, Player
from choc_sim.strategies._expert.network import Weights
from choc_sim.strategies.expert import Expert, learning_noise, starting_point

from .challenges import CAST, GAMES, MARSH, PAIR, gain
from .rows import Row

# Each is about as far from its origin as a nearby variant may be.
CASES: list[tuple[Rules, tuple[str, ...], dict[str, Any]]] = [
    (MARSH, PAIR, {"characters.adder.power.does.1": 4, "game.power_cost": 4}),
    (Rules.default(), CAST[:3], {"game.power_cost": 7, "game.start_life": 40}),
]


class Taught(Expert):
    """It keeps what it learnt at its first table, so that two ways of learning can meet."""

    weights: Weights | None = None

    def __init__(self, rules: Rules, cast: Sequence[str], origin: Rules | None) -> None:
        start = time.process_time()
        Engine(rules, 1, origin=origin).tally([Player(each, self, "") for each in cast], range(1))
        self.seconds = time.process_time() - start

    def _weights_to_judge_by(self, view: View) -> Weights | None:
        if self.weights is None:
            self.weights = super()._weights_to_judge_by(view)
        return self.weights


def measure() -> Iterator[Row]:
    for origin, cast, changes in CASES:
        rules, players = origin.changed(changes), len(cast)
        assert starting_point(rules.only(cast), players, origin)
        with tempfile.TemporaryDirectory() as empty, patch.dict(os.environ, CHOC_SIM_CACHE=empty):
            Taught(origin, cast, None)
            warm, cold = (Taught(rules, cast, start) for start in (origin, None))
        yield Row(f"{players} players: time, warm over cold", [warm.seconds / cold.seconds])
        yield Row("the warm one's gain among cold ones", gain(rules, cast, warm, cold), "points")
        moved = np.abs(_rates(rules, cast, warm) - _rates(rules, cast, cold)).max()
        allowed = 1.96 * math.sqrt(2) * learning_noise(rules, players)["character"]
        yield Row("the most that a character moves", [100 * moved], "points", None, 100 * allowed)


def _rates(rules: Rules, cast: Sequence[str], expert: Expert) -> Any:
    """By character."""
    engine, seatings = Engine(rules, seed=1), list(permutations(cast))
    each = range(GAMES // len(seatings))
    wins = (
        engine.tally([Player(name, expert, "") for name in names], each).wins[np.argsort(names)]
        for names in seatings
    )
    return sum(by_replicate.sum(axis=1) for by_replicate in wins) / GAMES
