"""Runs one measurement in a process of its own, with its own compiler settings and cores."""

import json
import os
import subprocess
import sys
from collections.abc import Callable, Mapping
from importlib import import_module
from pathlib import Path
from typing import Any


def isolated(
    function: Callable[..., Any], *arguments: Any, cores: int = 0, env: Mapping[str, str] = {}
) -> Any:
    """Call a function of this package in a new process. `cores=0` leaves it every core."""
    call = json.dumps([function.__module__, function.__name__, arguments, cores])
    finished = subprocess.run(
        [sys.executable, "-m", __name__, call],
        cwd=Path(__file__).parents[1],
        env={**os.environ, **env},
        capture_output=True,
        text=True,
    )
    if finished.returncode:
        raise RuntimeError(f"{function.__name__} failed:\n{finished.stderr}")
    return json.loads(finished.stdout.splitlines()[-1])


def _serve(call: str) -> None:
    module, function, arguments, cores = json.loads(call)
    if cores and hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:cores])
    print(json.dumps(getattr(import_module(module), function)(*arguments)))


if __name__ == "__main__":
    _serve(sys.argv[1])
