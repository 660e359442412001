"""The time that `check` foretells, against the run that follows it. Each starts with no cache."""

import re
import subprocess
import sys
import tempfile
from os import environ
from pathlib import Path

from .commands import command
from .isolation import ROOT
from .rows import Row

_SECONDS = {"second": 1, "minute": 60, "hour": 3_600}
_COSTS = 'sweep = { "game.power_cost" = [3, 4, 5] }\n'
EXPERIMENTS = {
    "3,000 greedy duels": "games = 100\n[[tournament]]",
    "150 M greedy duels": "games = 5_000_000\n[[tournament]]",
    "300 variants": """games = 1_000
        [sweep]
        "game.start_life" = { min = 41, max = 70 }
        "game.mana_pool" = { min = 21, max = 30 }
        [[tournament]]""",
    "card worth at 2 and 3 players": """games = 1_000
        card_worth = true
        tournament = [{ players = 2 }, { players = 3 }]""",
    "a long report": f"""games = 200
        {_COSTS}
        [[tournament]]
        strategies = ["greedy", "hoarder", "random"]
        [[tournament]]
        strategies = ["greedy", "hoarder"]
        mix = true""",
    "Monte Carlo": 'games = 150\n[[tournament]]\nstrategies = ["monte_carlo"]',
    "the expert's tables": f'games = 20_000\n{_COSTS}[[tournament]]\nstrategies = ["expert"]',
    "the expert learning": """games = 1_000
        [[tournament]]
        players = 3
        characters = ["brute", "healer", "mystic", "rogue"]
        strategies = ["expert"]""",
}


def measure() -> list[Row]:
    rows = []
    for name, experiment in EXPERIMENTS.items():
        foretold, taken = foretold_and_taken(experiment)
        factor = max(foretold / taken, taken / foretold)
        rows.append(Row(f"{name}: {foretold} s for {taken:.0f} s", [factor], "x", at_most=2))
    return rows


def foretold_and_taken(experiment: str) -> tuple[int, float]:
    with tempfile.TemporaryDirectory() as folder:
        file, cache = Path(folder, "experiment.toml"), {"CHOC_SIM_CACHE": f"{folder}/cache"}
        file.write_text(experiment, encoding="utf-8")
        check = [sys.executable, "-m", "choc_sim", "check", file]
        said = subprocess.check_output(check, cwd=ROOT, env=environ | cache, text=True)
        [(count, unit)] = re.findall(r"about (\d+) (second|minute|hour)s? on this machine", said)
        run = command("run", str(file), "--out", f"{folder}/out", **cache)
    return int(count) * _SECONDS[unit], run.seconds
