"""How long `tune` takes, whether a separate run agrees with it, and how CMA-ES does instead.

`python -m benchmarks.tune` runs only the comparison, which needs the `tune` extra.
"""

import tempfile
import time
from collections.abc import Iterator
from importlib.util import find_spec
from itertools import product
from typing import Any

import numpy as np

import choc_sim
from choc_sim._commands.tune.confirmation import MET, confirmed_best
from choc_sim._commands.tune.goals import Gauge
from choc_sim._commands.tune.model import shortfall
from choc_sim._commands.tune.request import make_task
from choc_sim._commands.tune.search import Search
from choc_sim._commands.tune.space import Point
from choc_sim._commands.tune.trials import Trials
from choc_sim._play.runner import Runner

from .isolation import isolated
from .rows import HEADER, Row

SEEDS = (1, 2, 3)
STARTS = {
    "default": {},
    "lopsided": {"characters.brute.power.damage": 28, "game.power_cost": 4},
}
VARY = {
    "characters.*.power.damage": {"min": 3, "max": 30},
    "characters.*.power.heal": {"min": 0, "max": 10},
    "characters.*.start_life": {"min": 40, "max": 60},
}
TARGETS = {
    "characters": ({}, {"character_gap": 0.01}, ["greedy"]),
    "seats too": (
        {"game.start_mana.2": {"min": 0, "max": 4}},
        {"character_gap": 0.01, "seat_gap": 0.02},
        ["greedy"],
    ),
    "greedy and expert": ({}, {"character_gap": 0.02}, ["greedy", "expert"]),
}
CHECK_SEED, CHECK_GAMES = 99, 500_000
EQUAL_BUDGET = 50_000_000


def measure() -> Iterator[Row]:
    for target, start in product(["characters", "seats too"], STARTS):
        yield from _target(target, start, SEEDS, seconds=60)
    for start in STARTS:
        yield from _target("greedy and expert", start, SEEDS[:1], seconds=900)
    if find_spec("cmaes"):
        yield from _comparison()


def _experiment(target: str, start: str, seed: int, **tune: Any) -> choc_sim.Experiment:
    more, goals, strategies = TARGETS[target]
    return choc_sim.Experiment(
        seed=seed,
        set=STARTS[start],
        tournament={"strategies": strategies},
        tune={"vary": VARY | more, "goals": goals, **tune},
    )


def _target(target: str, start: str, seeds: tuple[int, ...], seconds: int) -> Iterator[Row]:
    runs = []
    for seed in seeds:
        with tempfile.TemporaryDirectory() as folder:
            # An empty cache makes the expert prepare, as it must for a designer's new rules.
            env = {"CHOC_SIM_CACHE": folder} if "expert" in target else {}
            runs.append(isolated(_tuned_and_checked, target, start, seed, folder, env=env))
    column = {name: [run[name] for run in runs] for name in runs[0]}
    yield Row(f"tune {target}, from {start} rules", column["seconds"], "s", at_most=seconds)
    yield Row("share of seeds confirmed", [float(np.mean(column["met"]))], at_least=1)
    yield Row("changes", column["changes"])
    for goal, gap in TARGETS[target][1].items():
        worst = 100 * max(column[goal])
        yield Row(f"worst {goal} in a separate run", [worst], "points", at_most=100 * gap)


def _tuned_and_checked(target: str, start: str, seed: int, folder: str) -> dict[str, float]:
    tournament = {"strategies": TARGETS[target][2]}
    tiny = choc_sim.Experiment(set={"game.start_life": 5}, tournament=tournament)
    choc_sim.run(tiny, games=1, jobs=1)  # Compiles the kernels.
    began = time.perf_counter()
    tuning = choc_sim.tune(_experiment(target, start, seed), out=f"{folder}/out")
    seconds = time.perf_counter() - began
    check = choc_sim.Experiment(rules=f"{folder}/out/rules.toml", tournament=tournament)
    summary = choc_sim.run(check, games=CHECK_GAMES, seed=CHECK_SEED).summary
    gaps = summary[["character_gap", "seat_gap"]].max().to_dict()
    return {"seconds": seconds, "met": tuning.met, "changes": len(tuning.changes), **gaps}


class _WithGlances(Trials):
    """CMA-ES needs many candidates, so it gets a look -1 with an eighth of the first's games."""

    def games(self, look: int) -> dict[str, int]:
        usual = super().games(max(look, 0))
        return {name: games // 8 if look < 0 else games for name, games in usual.items()}


class _CmaSearch(Search):
    """CMA-ES with margin, its form for whole numbers, in place of the local model.

    The objective, the shared luck, the racing and the final undoing of changes are the same.
    """

    def _reach(self) -> None:
        from cmaes import CMAwM

        space = self._space
        bounds = np.array([(knob.values[0], knob.values[-1]) for knob in space.knobs], float)
        mean, steps = np.array(space.start, float), np.ones(len(bounds))
        optimiser = CMAwM(mean, 1.5, bounds, steps, seed=self._seed)
        while True:
            asked = [optimiser.ask() for _ in range(optimiser.population_size)]
            points = [tuple(int(value) for value in whole) for whole, _ in asked]
            scores = self._scores(points)
            if self.fitting:
                return
            optimiser.tell([(raw, score) for (_, raw), score in zip(asked, scores, strict=True)])

    def _scores(self, points: list[Point]) -> list[float]:
        glanced = dict(zip(points, self._read(points, look=-1), strict=True))
        excess = {point: self._gauge.excess(glanced[point].values).max() for point in glanced}
        leader = min(excess, key=excess.__getitem__)
        # A glance's standard error is about half of the gap allowed.
        if excess[leader] < self._gauge.excess(self.readings[self.best].values).max() + 0.5:
            self._race([leader])
        return [
            float(shortfall(self._gauge, glanced[point].values, self._space.cost(point).changes))
            for point in points
        ]


def _comparison() -> Iterator[Row]:
    for start, (name, kind) in product(
        STARTS, {"local model": Search, "CMA-ES": _CmaSearch}.items()
    ):
        met, gaps, changes, games = zip(*(_race(kind, start, seed) for seed in SEEDS), strict=True)
        yield Row(f"{name}, from {start} rules: seeds confirmed of {len(SEEDS)}", [sum(met)])
        yield Row("character_gap", gaps, "points")
        yield Row("changes", changes)
        yield Row("games", games, "million")


def _race(kind: type[Search], start: str, seed: int) -> tuple[bool, float, int, float]:
    task = make_task(_experiment("characters", start, seed, max_games=EQUAL_BUDGET))
    with Runner(jobs=1, quiet=True) as runner:
        trials = _WithGlances(task, Gauge(task.goals, task.plan.tournaments), runner)
        found = confirmed_best(trials, kind(trials, seed), seed)
    gap = 100 * float(np.abs(found.reading.values).max())
    return found.verdict == MET, gap, task.space.cost(found.point).changes, trials.spent / 1e6


if __name__ == "__main__":
    print(HEADER)
    for row in _comparison():
        print(row, flush=True)
