"""A disk cache for what a bot works out from the rules before it plays."""

import hashlib
import linecache
import os
import zipfile
from collections.abc import Callable, Mapping
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any

import numpy as np
from filelock import FileLock
from numpy.typing import NDArray
from platformdirs import user_cache_path

from .._version import ENGINE_VERSION, __version__

Arrays = Mapping[str, NDArray[Any]]

_MOST_BYTES = 2 << 30


def cached(name: str, key: str, build: Callable[[], Arrays]) -> dict[str, NDArray[Any]]:
    """The arrays that `build` returns, from disk if they were built before under this name and key.

    The key must cover all that they depend on, such as `rules.fingerprint`; the code that defines
    `build` and the Python files beside it are covered already. Where the disk fails, they are
    built afresh.
    """
    path = _folder() / f"{_digest(name, key, build)}.npz"
    with ExitStack() as stack:
        with suppress(OSError):
            path.parent.mkdir(parents=True, exist_ok=True)
            # A second worker waits for the first instead of repeating its work.
            stack.enter_context(FileLock(path.with_suffix(".lock")))
        with suppress(OSError, ValueError, EOFError, zipfile.BadZipFile):
            return _read(path)
        arrays = dict(build())
        with suppress(OSError):
            _write(path, arrays)
        return arrays


def _folder() -> Path:
    return Path(os.environ.get("CHOC_SIM_CACHE") or user_cache_path("choc-sim", appauthor=False))


def _digest(name: str, key: str, build: Callable[[], Arrays]) -> str:
    digest = hashlib.sha256(repr((name, key, __version__, ENGINE_VERSION)).encode())
    function = getattr(build, "func", build)
    if hasattr(function, "__code__"):
        source = function.__code__.co_filename
        # A notebook cell has no file, nor has a bot on a cluster. The name of a bot's module
        # holds a digest of all its sources.
        digest.update(repr((function.__module__, linecache.getlines(source))).encode())
        if Path(source).is_file():
            for sibling in sorted(Path(source).parent.glob("*.py")):
                digest.update(sibling.read_bytes())
    return f"prepared-{digest.hexdigest()[:32]}"


def _read(path: Path) -> dict[str, NDArray[Any]]:
    with path.open("rb") as file, np.load(file, allow_pickle=False) as stored:
        arrays = dict(stored)
    with suppress(OSError):
        path.touch()
    return arrays


def _write(path: Path, arrays: Arrays) -> None:
    # No need to be atomic: a cut or damaged file fails its checksum and is built again.
    with path.open("wb") as file:
        np.savez(file, **arrays)  # type: ignore[arg-type]
    total = 0
    stored = {entry: entry.stat() for entry in path.parent.glob("prepared-*.npz")}
    for entry in sorted(stored, key=lambda entry: -stored[entry].st_mtime):
        total += stored[entry].st_size
        if total > _MOST_BYTES and entry != path:
            entry.unlink()
            entry.with_suffix(".lock").unlink(missing_ok=True)
