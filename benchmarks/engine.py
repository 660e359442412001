"""The engine's speed beside its own variants, its floor and its peers."""

import tempfile
from collections.abc import Callable
from functools import partial
from importlib.util import find_spec
from random import Random
from typing import Any

from . import _peers, _workloads
from .isolation import isolated
from .rows import Row, ratios

REPEATS = 5
AVX2 = {"NUMBA_CPU_NAME": "haswell", "NUMBA_CPU_FEATURES": "+avx2,+bmi2"}
NO_VECTORISER = {"NUMBA_LOOP_VECTORIZE": "0"}

_one_core = partial(isolated, cores=1)
_play = partial(_one_core, _workloads.tournament)


def measure() -> list[Row]:
    trials: dict[str, Callable[[], Any]] = {
        "duels": lambda: _play("greedy", 2, 300_000),
        "four": lambda: _play("greedy", 4, 150_000),
        "numpy": lambda: _play("patient", 2, 250_000),
        "numpy_card": lambda: _play("choosy", 2, 300_000),
        "avx2": lambda: _play("greedy", 2, 250_000, env=AVX2),
        "scalar": lambda: _play("greedy", 2, 15_000, env=NO_VECTORISER),
        "monte_carlo": lambda: _one_core(_workloads.monte_carlo, 300),
        "few_games": lambda: _one_core(_workloads.monte_carlo, 100),
        "floor": lambda: _one_core(_workloads.floor),
    }
    if find_spec("pgx") and find_spec("pyspiel"):
        trials["pgx"] = lambda: _one_core(_peers.pgx_steps)
        trials["open_spiel"] = lambda: _one_core(_peers.open_spiel_steps)
    # Each round has another order, so that no trial always gets the machine in the same state.
    shuffled = (Random(seed).sample(list(trials), len(trials)) for seed in range(REPEATS))
    rounds = [{name: trials[name]() for name in order} for order in shuffled]
    return [*_speeds(rounds), *_against_peers(rounds), *_vector_code()]


def _series(
    rounds: list[dict[str, Any]], trial: str, figure: str = "", per: float = 1
) -> list[float]:
    return [(each[trial][figure] if figure else each[trial]) / per for each in rounds]


def _speeds(rounds: list[dict[str, Any]]) -> list[Row]:
    turns, games = _series(rounds, "duels", "turns"), _series(rounds, "duels", "games")

    def share(trial: str) -> list[float]:
        return ratios(_series(rounds, trial, "turns"), turns)

    return [
        Row("greedy duels, one core", _series(rounds, "duels", "games", 1e6), "M games/s", 7),
        Row("the same in turns", _series(rounds, "duels", "turns", 1e6), "M turns/s"),
        Row("against the vectoriser off", [1 / each for each in share("scalar")], "x", 12),
        Row("built for AVX2 alone, against native", share("avx2"), "x", 0.5),
        Row("four players", _series(rounds, "four", "games", 1e6), "M games/s"),
        Row("four players against duels, per turn", share("four"), "x", 0.5),
        Row("a NumPy `use_power` against greedy, per turn", share("numpy"), "x", 0.7),
        Row("a NumPy `choose_card`, likewise", share("numpy_card"), "x", 0.7),
        Row("Monte Carlo against itself", _series(rounds, "monte_carlo", "games"), "games/s"),
        Row("its rollout turns against the engine's", share("monte_carlo"), "x", 0.7),
        Row("the same at 100 games a line-up", share("few_games"), "x", 0.7),
        Row("floor: the random numbers alone", _series(rounds, "floor", per=1e6), "M games/s"),
        Row("time against the floor", ratios(_series(rounds, "floor"), games), "x"),
    ]


def _against_peers(rounds: list[dict[str, Any]]) -> list[Row]:
    if "pgx" not in rounds[0]:
        print('No peers are measured: install them with `pip install ".[peers]"`.')
        return []
    turns = _series(rounds, "duels", "turns")
    return [
        Row("Pgx, Kuhn poker, one core", _series(rounds, "pgx", per=1e6), "M steps/s"),
        Row("turns here against Pgx's steps", ratios(turns, _series(rounds, "pgx")), "x", 9),
        Row("OpenSpiel, Pig, one core", _series(rounds, "open_spiel", per=1e6), "M steps/s"),
        Row("turns here against its steps", ratios(turns, _series(rounds, "open_spiel")), "x"),
    ]


def _vector_code() -> list[Row]:
    with tempfile.TemporaryDirectory() as empty_cache:
        built = isolated(_workloads.scalar_loops, env=AVX2 | {"NUMBA_CACHE_DIR": empty_cache})
    label = " ".join(["kernels with a loop left scalar under AVX2", *built["scalar"]])
    digests = {isolated(_workloads.tables_digest, env=env) for env in ({}, AVX2, NO_VECTORISER)}
    return [
        Row("distinct results among the three builds", [len(digests)], at_most=1),
        Row(label, [len(built["scalar"])], at_most=0),
        Row("first compilation", [built["seconds"]], "s"),
    ]
