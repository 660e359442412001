"""How long `tune` takes, and whether a separate run agrees with it."""

import tempfile
import time
from collections.abc import Iterator
from itertools import product
from pathlib import Path

import numpy as np

import choc_sim

from .isolation import isolated
from .rows import Row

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
SECONDS_OF_RELEASE = 35, 74
"""What 1.0.0 took under greedy and expert, from each start."""
BALANCE = Path(__file__).parents[1] / "experiments" / "balance.toml"
CHECK_SEED, CHECK_GAMES = 99, 500_000


def measure() -> Iterator[Row]:
    for target, start in product(["characters", "seats too"], STARTS):
        yield from _target(target, start, SEEDS, seconds=60)
    for start, seconds in zip(STARTS, SECONDS_OF_RELEASE, strict=True):
        yield from _target("greedy and expert", start, SEEDS[:1], seconds)
    for name, limit in ("balance", 120), ("wide range", 60):
        yield Row(f"tune {name}", [isolated(_timed, name)["seconds"]], "s", at_most=limit)


def _timed(name: str) -> dict[str, float]:
    """The shipped example, with its three proposals and their checks; or a hopeless wide range."""
    wide = {"vary": {"game.start_life": {"min": 20, "max": 2_000}}, "goals": {"seat_gap": 0.01}}
    experiment = BALANCE if name == "balance" else choc_sim.Experiment(tournament={}, tune=wide)
    began = time.perf_counter()
    choc_sim.tune(experiment)
    return {"seconds": time.perf_counter() - began}


def _experiment(target: str, start: str, seed: int) -> choc_sim.Experiment:
    more, goals, strategies = TARGETS[target]
    return choc_sim.Experiment(
        seed=seed,
        set=STARTS[start],
        tournament={"strategies": strategies},
        tune={"vary": VARY | more, "goals": goals},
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
    tiny = choc_sim.Experiment(set={"game.start_life": 25}, tournament=tournament)
    choc_sim.run(tiny, games=1, jobs=1)  # Compiles the engine and the tables' code.
    began = time.perf_counter()
    tuning = choc_sim.tune(_experiment(target, start, seed), out=f"{folder}/out")
    seconds = time.perf_counter() - began
    check = choc_sim.Experiment(rules=f"{folder}/out/rules.toml", tournament=tournament)
    summary = choc_sim.run(check, games=CHECK_GAMES, seed=CHECK_SEED).summary
    gaps = summary[["character_gap", "seat_gap"]].max().to_dict()
    return {"seconds": seconds, "met": tuning.met, "changes": len(tuning.changes), **gaps}
