"""How fast the expert learns and plays with abilities, and with three or four players."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

from . import workloads
from .commands import command
from .isolation import ABILITIES, isolated
from .rows import Row


def measure() -> Iterator[Row]:
    speed = isolated(workloads.tournament, "expert", 10_000, 2, ABILITIES, cores=1)["games"]
    yield Row("abilities, against itself, one core", [speed], "games/s", at_least=100_000)
    for players, rules, most in ((2, ABILITIES, 30), (3, None, 90), (4, None, 90)):
        label = f"compiling, and learning six characters for {players} players, every core"
        yield Row(label, [_first_run(players, rules)], "s", at_most=most)


def _first_run(players: int, rules: str | None) -> float:
    with tempfile.TemporaryDirectory() as folder:
        file, named = Path(folder, "experiment.toml"), f"rules = {rules!r}\n" if rules else ""
        tournament = f"[[tournament]]\nplayers = {players}\nstrategies = ['expert']\n"
        file.write_text(f"{named}games = 32\n{tournament}", encoding="utf-8")
        return command("run", str(file), "--out", f"{folder}/out", CHOC_SIM_CACHE=folder).seconds
