"""Runs one measurement in a process of its own: with its own cores and cache, on any release."""

import json
import os
import shutil
import subprocess
import sys
import tarfile
from collections.abc import Callable, Mapping
from functools import cache
from importlib import import_module
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

ROOT = Path(__file__).parents[1]
RELEASE = "4c5220f"
"""The commit of release 1.0.0, which figures are set beside."""
ABILITIES = str(ROOT / "tests" / "engine" / "abilities.toml")
"""A game that uses nearly every word of the language."""


def isolated(
    function: Callable[..., Any],
    *arguments: Any,
    cores: int = 0,
    env: Mapping[str, str] = {},
    checkout: Path = ROOT,
) -> Any:
    """Call a function of this package in a new process. `cores=0` leaves it every core."""
    call = json.dumps([function.__module__, function.__name__, arguments, cores])
    finished = subprocess.run(
        [sys.executable, "-m", __name__, call],
        cwd=checkout,
        env={**os.environ, "PYTHONPATH": str(checkout), **env},
        capture_output=True,
        text=True,
    )
    if finished.returncode:
        raise RuntimeError(f"{function.__name__} failed:\n{finished.stderr}")
    return json.loads(finished.stdout.splitlines()[-1])


def released() -> Path:
    """A checkout of the release, with today's benchmarks. It needs Numba 0.68."""
    return Path(_release_folder().name)


@cache
def _release_folder() -> TemporaryDirectory[str]:
    folder = TemporaryDirectory()
    archive = subprocess.check_output(
        ["git", "archive", RELEASE, "choc_sim", "strategies"], cwd=ROOT
    )
    with tarfile.open(fileobj=BytesIO(archive)) as files:
        files.extractall(folder.name, filter="data")
    shutil.copytree(ROOT / "benchmarks", Path(folder.name, "benchmarks"))
    return folder


def _serve(call: str) -> None:
    module, function, arguments, cores = json.loads(call)
    if cores and hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:cores])
    print(json.dumps(getattr(import_module(module), function)(*arguments)))


if __name__ == "__main__":
    _serve(sys.argv[1])
