"""The engine's speed on one core: beside the release, on other rules and CPUs, and beside peers."""

from collections.abc import Callable
from functools import partial
from importlib.util import find_spec
from random import Random
from typing import Any

from choc_sim._engine.compiler import FEATURES_VARIABLE

from . import peers, workloads
from .isolation import ABILITIES, isolated, released
from .rows import Row, ratios

REPEATS = 3
OTHER_CPUS = {"AVX2 alone": "+avx2", "SSE2 alone": "", "no vector unit": "-sse,-sse2"}
# What is played on both releases: the strategy, games a line-up, players and rules.
BOTH = {
    "greedy duels": ("greedy", 400_000),
    "the same 54 cards as 54 types": ("greedy", 200_000, 2, workloads.ONE_TYPE_A_CARD),
    "four players": ("greedy", 120_000, 4),
    "a NumPy `use_power`": ("patient", 200_000),
    "a NumPy `choose_card`": ("choosy", 200_000),
    "a NumPy `choose_aim`": ("aiming", 200_000),
    "Monte Carlo against itself": ("monte_carlo", 64),
}
_LEAST_GAIN = {"greedy duels": 1.75, "a NumPy `choose_card`": 1.0, "a NumPy `choose_aim`": 1.0}

_play = partial(isolated, workloads.tournament, cores=1)


def measure() -> list[Row]:
    groups: list[dict[str, Callable[[], Any]]] = [
        {name: partial(_play, *how), f"{name}, before": partial(_play, *how, checkout=released())}
        for name, how in BOTH.items()
    ]
    groups[0]["abilities"] = partial(_play, "greedy", 150_000, 2, ABILITIES)
    groups.append({"SSE2": partial(_play, "greedy", 30_000, env={FEATURES_VARIABLE: ""})})
    if find_spec("pgx") and find_spec("pyspiel"):
        groups[0]["Pgx"] = partial(isolated, peers.pgx_steps, cores=1)
        groups[0]["OpenSpiel"] = partial(isolated, peers.open_spiel_steps, cores=1)
    # Trials that are compared run next to each other, in another order in each round.
    rounds = [
        {name: group[name]() for group in groups for name in luck.sample([*group], len(group))}
        for luck in map(Random, range(REPEATS))
    ]
    return [*_speeds(rounds), *_beside_peers(rounds), _distinct_results()]


def _speeds(rounds: list[dict[str, Any]]) -> list[Row]:
    games = {
        name: [each[name]["games"] for each in rounds] for name in rounds[0] if name not in _PEERS
    }
    duels, many = games["greedy duels"], "the same 54 cards as 54 types"
    rows = []
    for name in BOTH:
        gain = ratios(games[name], games[f"{name}, before"])
        rows.append(Row(name, games[name], "games/s"))
        rows.append(Row("against release 1.0.0", gain, "x", _LEAST_GAIN.get(name)))
    return [
        *rows,
        Row("54 types, against greedy duels", ratios(games[many], duels), "x", 0.5),
        Row("a game with abilities", games["abilities"], "games/s"),
        Row("against greedy duels", ratios(games["abilities"], duels), "x", 0.35),
        Row("greedy duels with SSE2 alone", games["SSE2"], "games/s"),
    ]


_PEERS = {"Pgx": "Kuhn poker", "OpenSpiel": "Pig"}


def _beside_peers(rounds: list[dict[str, Any]]) -> list[Row]:
    if not _PEERS.keys() <= rounds[0].keys():
        print('No peers are measured: install them with `pip install ".[peers]"`.')
        return []
    turns, rows = [each["greedy duels"]["turns"] for each in rounds], []
    for peer, game in _PEERS.items():
        steps = [each[peer] for each in rounds]
        rows.append(Row(f"{peer}, {game}", steps, "steps/s"))
        rows.append(Row("turns here against its steps", ratios(turns, steps), "x"))
    return rows


def _distinct_results() -> Row:
    cpus = [{}, *({FEATURES_VARIABLE: features} for features in OTHER_CPUS.values())]
    digests = {isolated(workloads.tables_digest, ABILITIES, env=env) for env in cpus}
    label = f"distinct results on this CPU and with {', '.join(OTHER_CPUS)}"
    return Row(label, [len(digests)], at_most=1)
