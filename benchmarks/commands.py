"""Whole commands as a user types them: start-up, workers, the store, tables and report included."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

import psutil

from .isolation import ROOT
from .rows import Row, ratios

REPEATS = 3
LINEUPS = 30
DUELS = "[[tournament]]\nplayers = 2\nstrategies = ['greedy']\n"
SWEEP = """[sweep]
"game.start_life" = { min = 46, max = 55 }
"game.power_cost" = { min = 2, max = 11 }
"characters.*.power.heal" = { min = 0, max = 9 }
"""
_DEFENCE = "[{}, { block = 1 }, { block = 2 }, { counter = 1 }, { heal = 1 }, { mana = 1 }]"


class Cost(NamedTuple):
    seconds: float
    megabytes: float
    """The peak of the largest process."""


def measure() -> list[Row]:
    cores = os.cpu_count() or 1
    _run(DUELS, 1, 1)
    trials = {
        "help": lambda: command("--help"),
        "tiny": lambda: _run(DUELS, 100, cores),
        "tiny, cold": lambda: _run(DUELS, 100, cores, is_cold=True),
        "10 M": lambda: _run(DUELS, 10**7 // LINEUPS, cores),
        "100 M": lambda: _run(DUELS, 10**8 // LINEUPS, cores),
        "one core": lambda: _run(DUELS, 10**7, 1),
        "two cores": lambda: _run(DUELS, 10**7, 2),
        "sweep": lambda: _run(SWEEP + DUELS, 1000, 1),
    }
    rounds = [{name: trial() for name, trial in trials.items()} for _ in range(REPEATS)]
    seconds = {name: [each[name].seconds for each in rounds] for name in trials}
    memory = {name: [each[name].megabytes for each in rounds] for name in trials}
    sizes = ("10 M", "100 M")
    return [
        Row("`--help`", seconds["help"], "s", at_most=0.3),
        Row("3,000 games with their report", seconds["tiny"], "s", at_most=3),
        Row("the same with nothing compiled", seconds["tiny, cold"], "s"),
        Row("against the warm run", ratios(seconds["tiny, cold"], seconds["tiny"]), "x", None, 3),
        *(Row(f"{size} games, every core", seconds[size], "s") for size in sizes),
        *(Row(f"{size} games, peak memory", memory[size], "MB", at_most=280) for size in sizes),
        Row(
            "memory at ten times the games",
            ratios(memory["100 M"], memory["10 M"]),
            "x",
            None,
            1.15,
        ),
        Row(
            "two cores against one, 300 M games",
            ratios(seconds["one core"], seconds["two cores"]),
            "x",
            1.8,
        ),
        Row("1,000 variants at 1,000 games a line-up, one core", seconds["sweep"], "s"),
        Row("its peak memory", memory["sweep"], "MB", at_most=500),
        Row("`power_cost.toml`, with nothing cached", [_first_run().seconds], "s", None, 60),
        Row("24,024 line-ups of four, peak memory", [_crowd(14).megabytes], "MB", at_most=700),
        Row("93,024 line-ups of four, peak memory", [_crowd(19).megabytes], "MB", at_most=1_500),
    ]


def _crowd(characters: int) -> Cost:
    """Every seating of four of so many characters, of whom the rules ship six."""
    added = (
        f"characters.c{n} = {{ power = {{ damage = {7 + n % 8} }}, defence = {_DEFENCE} }}"
        for n in range(characters - 6)
    )
    return _run(
        "\n".join(["[add]", *added, "[[tournament]]", "players = 4"]), 32, os.cpu_count() or 1
    )


def _run(experiment: str, games: int, jobs: int, is_cold: bool = False) -> Cost:
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "experiment.toml")
        file.write_text(f"games = {games}\n{experiment}", encoding="utf-8")
        cache = {"CHOC_SIM_CACHE": f"{folder}/cache"} if is_cold else {}
        return command("run", str(file), "--out", f"{folder}/out", "--jobs", str(jobs), **cache)


def _first_run() -> Cost:
    with tempfile.TemporaryDirectory() as folder:
        arguments = "run", "experiments/power_cost.toml", "--out", f"{folder}/out"
        return command(*arguments, CHOC_SIM_CACHE=f"{folder}/cache")


def command(*arguments: str, **env: str) -> Cost:
    line, quiet = [sys.executable, "-m", "choc_sim", *arguments], subprocess.DEVNULL
    start, peak = time.perf_counter(), 0
    process = psutil.Popen(line, cwd=ROOT, env=os.environ | env, stdout=quiet, stderr=quiet)
    while True:
        try:
            if process.wait(timeout=0.2):
                raise RuntimeError(f"choc-sim {' '.join(arguments)} failed")
            return Cost(time.perf_counter() - start, peak / 1e6)
        except psutil.TimeoutExpired:
            peak = max(peak, *map(_peak_bytes, [process, *process.children(recursive=True)]))


def _peak_bytes(process: psutil.Process) -> int:
    """Linux keeps the true peak; elsewhere it is sampled."""
    try:
        status = Path(f"/proc/{process.pid}/status")
        if not status.exists():
            return int(process.memory_info().rss)
        return int(status.read_text().split("VmHWM:")[1].split()[0]) * 1024
    except (OSError, IndexError, psutil.Error):
        return 0
