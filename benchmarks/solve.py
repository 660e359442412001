"""The time and memory that `solve` takes for one match-up of the default rules."""

import tempfile
from pathlib import Path

from .commands import REPEATS, Cost, command
from .rows import Row

# A typical match-up, a best response, and a mirror with long games.
LINEUPS = (
    ("brute:optimal", "healer:optimal"),
    ("brute:optimal", "healer:greedy"),
    ("healer:optimal", "healer:optimal"),
)


def measure() -> list[Row]:
    _solve(LINEUPS[0], start_life=5)  # Compiles the kernels.
    rows = []
    for seats in LINEUPS:
        seconds, megabytes = zip(*(_solve(seats) for _ in range(REPEATS)), strict=True)
        rows.append(Row(" vs ".join(seats), seconds, "s", at_most=60))
        rows.append(Row("its peak memory", megabytes, "MB", at_most=1000))
    return rows


def _solve(seats: tuple[str, str], start_life: int = 50) -> Cost:
    """Through the command, with no solution on disk."""
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "duel.toml")
        file.write_text(
            f'[set]\n"game.hand_size" = 0\n"game.start_life" = {start_life}\n'
            f"[[tournament]]\nseats = {list(seats)}\n",
            encoding="utf-8",
        )
        return command("solve", str(file), "--out", folder, CHOC_SIM_CACHE=folder)
