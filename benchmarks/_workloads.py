"""What is timed. Each function runs in a process of its own, and returns its figures."""

import hashlib
import inspect
import re
import sys
import time
from collections.abc import Callable
from typing import Any
from unittest.mock import patch

import numpy as np
from numpy.typing import ArrayLike

import choc_sim
from choc_sim import Experiment, Results, Rules, View, compiled
from choc_sim._engine import batch, rollouts
from choc_sim._engine.kernels import luck
from choc_sim._engine.memory import Memory
from choc_sim.strategies.greedy import Greedy

# LLVM makes some loops a call to the C library's own vector code.
_VECTOR_LOOP = re.compile(r"^vector\.body|call void @llvm\.mem(?:set|cpy)", re.M)


class Patient(Greedy):
    def use_power(self, view: View) -> ArrayLike:
        return (view.mana >= 8) | (view.life <= 10)


class Choosy(Greedy):
    def choose_card(self, view: View) -> ArrayLike:
        potion = list(view.rules.cards).index("potion")
        return np.where((view.life < 20) & (view.hand[potion] > 0), potion, view.default)


def tournament(strategy: str, players: int, games: int, jobs: int = 1) -> dict[str, float]:
    """Games and turns a second over every line-up, through `run`, tables included."""
    characters = list(Rules.default().characters)[: 4 if players == 4 else None]
    entry = {"players": players, "strategies": [strategy], "characters": characters}
    own = {"patient": Patient(), "choosy": Choosy()}
    bots = {strategy: own[strategy]} if strategy in own else None
    experiment = Experiment(tournament=[entry])
    choc_sim.run(experiment, bots=bots, games=1, jobs=1)
    seconds, results = _timed(lambda: choc_sim.run(experiment, bots=bots, games=games, jobs=jobs))
    lengths = results.lengths
    turns = int((lengths.turns * lengths.games).sum())
    return {"games": int(lengths.games.sum()) / seconds, "turns": turns / seconds}


def tables_digest() -> str:
    """Equal wherever the tables are."""
    duels = {"strategies": ["greedy", "hoarder", "random"]}
    results = choc_sim.run(Experiment(tournament=[duels, {"players": 3}]), games=500, jobs=1)
    text = "".join(table.to_csv() for table in results.tables.values())
    return hashlib.sha256(text.encode()).hexdigest()


def monte_carlo(games: int) -> dict[str, float]:
    """Games and rollout turns a second. An untimed run of the same games counts the turns."""
    entry = {"characters": ["brute", "healer", "rogue"], "strategies": ["monte_carlo"]}
    experiment = Experiment(tournament=[entry])
    choc_sim.run(experiment, games=1, jobs=1)
    seconds, results = _timed(lambda: choc_sim.run(experiment, games=games, jobs=1))
    turns, play_on = 0, vars(rollouts)["play_on"]

    def count_turns(batches: Any) -> None:
        nonlocal turns
        lanes = batches["games"][0]
        before = int(batches["turns"][0, :lanes].sum()) - lanes  # The turn under way counts.
        play_on(batches)
        turns += int(batches["final"]["turns"][0, :lanes].sum() - before)

    with patch.object(rollouts, "play_on", count_turns):
        choc_sim.run(experiment, games=games, jobs=1)
    return {"games": int(results.lengths.games.sum()) / seconds, "turns": turns / seconds}


def floor() -> float:
    """Greedy duels a second, if a game cost only its key and the random numbers that it uses."""
    rules = Rules.default()
    actions = choc_sim.run(Experiment(tournament=[{"players": 2}]), games=2000, jobs=1).actions
    uses = 2 * actions.groupby("source").uses_per_game.mean()
    # A dice turn takes a series, a defence face and a card; extra dice and a shield one more each.
    numbers = 2 * rules.game.hand_size + 3 * uses["defence"] + uses["extra_dice"] + uses["shield"]
    memory, lanes, batches = Memory(batch.batch_type(0)), 1024, 10_000
    memory.lanes[...] = lanes
    _only_luck(memory.batches, 1, 1)
    seconds, _ = _timed(lambda: _only_luck(memory.batches, batches, round(numbers)))
    return lanes * batches / seconds


@compiled
def _only_luck(memory: Any, batches: int, numbers: int) -> None:
    for first in range(batches):
        luck.give_keys(memory[0], np.uint64(1), first, 0, memory[0].lanes)
        for purpose in range(numbers):
            luck.draw_luck(memory[0], purpose)


def scalar_loops() -> dict[str, Any]:
    """Compile afresh, and name the kernels with fewer vector loops than loops over every lane."""
    from choc_sim._engine.engine import warm_up
    from choc_sim._engine.kernels import counting, setup, turn

    seconds, _ = _timed(warm_up)
    code = "".join(
        next(iter(entry.inspect_llvm().values()))  # type: ignore[attr-defined]
        for entry in (setup.set_up, turn.play_on, counting.count_games)
    )
    scalar = set()
    for name, module in sys.modules.copy().items():
        if name.startswith("choc_sim._engine.kernels."):
            for kernel in vars(module).values():
                if getattr(kernel, "overloads", None) and kernel.__module__ == name:
                    loops = inspect.getsource(kernel.py_func).count("in range(batch.lanes)")
                    mangled = f"{len(kernel.__name__)}{kernel.__name__}B"
                    bodies = re.findall(rf"^define [^\n]*{mangled}.*?^}}", code, re.M | re.S)
                    if any(len(_VECTOR_LOOP.findall(b)) < loops for b in bodies):
                        scalar.add(kernel.__name__)
    return {"scalar": sorted(scalar), "seconds": seconds}


def _timed(work: Callable[[], Any]) -> tuple[float, Results]:
    start = time.perf_counter()
    result = work()
    if isinstance(result, Results):
        result.summary  # noqa: B018 - tables are part of the work, whenever they are built
    return time.perf_counter() - start, result
