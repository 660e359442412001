"""How long the designer's further questions take, on every core and with nothing stored."""

import time
from collections.abc import Iterator

import choc_sim
from choc_sim import Experiment

from .rows import Row

GAMES = 100_000


def measure() -> Iterator[Row]:
    choc_sim.run(Experiment(games=1, tournament={}), quiet=True)  # So that nothing compiles below.
    for key in ("prices", "causes", "card_worth"):
        start = time.perf_counter()
        results = choc_sim.run(Experiment(games=GAMES, tournament={}, **{key: True}), quiet=True)
        seconds = time.perf_counter() - start
        yield Row(f"{key}, greedy duels, {GAMES:,} games a line-up", [seconds], "s", at_most=20)
        if key == "prices":
            margins = 100 * (results.prices["points_high"] - results.prices["points"])
            yield Row("the widest margin of a price", [margins.max()], "points", at_most=0.1)
