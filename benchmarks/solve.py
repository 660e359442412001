"""The time and memory that `solve` takes for one match-up of the default rules."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

# A typical match-up, a best response, and the one whose games are longest.
LINEUPS = (
    ("brute:optimal", "healer:optimal"),
    ("brute:optimal", "healer:greedy"),
    ("healer:optimal", "healer:optimal"),
)


def measure() -> list[tuple[str, float, str]]:
    """What was measured, the figure, and its unit."""
    _solve(LINEUPS[0], start_life=5)  # Compiles the kernels.
    rows = []
    for seats in LINEUPS:
        seconds, megabytes = _solve(seats)
        name = f"solve {' vs '.join(seats)}"
        rows += [(name, seconds, "s"), (f"{name}, peak memory", megabytes, "MB")]
    return rows


def _solve(seats: tuple[str, str], start_life: int = 50) -> tuple[float, float]:
    """Through the command, with no solution on disk."""
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "duel.toml")
        file.write_text(
            f'[set]\n"game.hand_size" = 0\n"game.start_life" = {start_life}\n'
            f"[[tournament]]\nseats = {list(seats)}\n",
            encoding="utf-8",
        )
        command = [sys.executable, "-m", "choc_sim", "solve", str(file), "--out", folder]
        environment = os.environ | {"CHOC_SIM_CACHE": folder}
        started = time.perf_counter()
        with subprocess.Popen(command, env=environment, stdout=subprocess.DEVNULL) as process:
            _, status, usage = os.wait4(process.pid, 0)
        if status:
            raise subprocess.CalledProcessError(os.waitstatus_to_exitcode(status), command)
        per_megabyte = 2**20 if sys.platform == "darwin" else 2**10
        return time.perf_counter() - started, usage.ru_maxrss / per_megabyte
