"""The disk cache, for machine code and for what bots work out before they play.

An entry is one file, named after its key, that starts with a checksum of the key and the content.
So a file that is cut, damaged or misplaced is built again, and a disk that fails costs only time.
"""

import hashlib
import linecache
import os
import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from io import BytesIO
from pathlib import Path
from typing import Any

import numpy as np
from filelock import FileLock
from numpy.typing import NDArray
from platformdirs import user_cache_path

from .._version import ENGINE_VERSION, __version__
from . import limits

Arrays = Mapping[str, NDArray[Any]]

_CHECKSUM_BYTES = hashlib.sha256().digest_size
# The folder may hold other people's files. Earlier versions wrote the last pattern.
_OWN_FILES = ("entry-*.bin", "entry-*.part", "prepared-*.npz")

seconds_building: defaultdict[str, float] = defaultdict(float)
"""What this process has spent on "code" and on bots' "preparation", for estimates of time."""


def cached_bytes(name: str, key: str, build: Callable[[], bytes], kind: str = "code") -> bytes:
    """What `build` returns, from disk if it was built before. The key must cover all its inputs."""
    path = _path(name, key)
    if (content := _read(path)) is not None:
        return content
    with _locked(path):
        # Another process may have built it while this one waited.
        if (content := _read(path)) is None:
            content = _timed(build, kind)
            with suppress(OSError):
                _write(path, content)
            with suppress(OSError):
                _trim(newest=path)
    return content


def is_cached(name: str, key: str) -> bool:
    """Whether `cached_bytes` would find a sound entry."""
    return _read(_path(name, key)) is not None


def cached(name: str, key: str, build: Callable[[], Arrays]) -> dict[str, NDArray[Any]]:
    """The arrays that `build` returns, from disk if they were built before under this name and key.

    The key must cover all that they depend on, such as `rules.fingerprint`; the code that defines
    `build` and the Python files beside it are covered already. Where the disk fails, they are
    built afresh.
    """
    built: list[dict[str, NDArray[Any]]] = []

    def archive() -> bytes:
        built.append(dict(build()))
        file = BytesIO()
        np.savez(file, **built[0])  # type: ignore[arg-type]
        return file.getvalue()

    content = cached_bytes(name, repr((key, _source_digest(build))), archive, "preparation")
    if built:
        return built[0]
    # Arrays of Python objects are refused, because reading them could run code.
    with suppress(ValueError), np.load(BytesIO(content), allow_pickle=False) as stored:
        return dict(stored)
    return dict(build())


def _timed(build: Callable[[], bytes], kind: str) -> bytes:
    """A build within another is counted once."""
    started = time.perf_counter() - sum(seconds_building.values())
    content = build()
    seconds_building[kind] += time.perf_counter() - sum(seconds_building.values()) - started
    return content


def _source_digest(build: Callable[[], Arrays]) -> str:
    digest = hashlib.sha256()
    function = getattr(build, "func", build)
    if hasattr(function, "__code__"):
        source = function.__code__.co_filename
        # A notebook cell has no file, nor has a bot on a cluster. The name of a bot's module
        # holds a digest of all its sources.
        digest.update(repr((function.__module__, linecache.getlines(source))).encode())
        if Path(source).is_file():
            for sibling in sorted(Path(source).parent.glob("*.py")):
                digest.update(sibling.read_bytes())
    return digest.hexdigest()


def _path(name: str, key: str) -> Path:
    folder = os.environ.get("CHOC_SIM_CACHE") or user_cache_path("choc-sim", appauthor=False)
    digest = hashlib.sha256(repr((name, key, __version__, ENGINE_VERSION)).encode())
    return Path(folder, f"entry-{digest.hexdigest()[:40]}.bin")


def _checksum(path: Path, content: bytes) -> bytes:
    digest = hashlib.sha256(path.name.encode())
    digest.update(content)
    return digest.digest()


@contextmanager
def _locked(path: Path) -> Iterator[None]:
    """Where no lock can be had, the work goes on without one."""
    with ExitStack() as stack:
        with suppress(OSError, NotImplementedError):
            path.parent.mkdir(parents=True, exist_ok=True)
            stack.enter_context(FileLock(path.with_suffix(".lock")))
        yield


def _read(path: Path) -> bytes | None:
    try:
        with path.open("rb", buffering=0) as file:
            checksum, content = file.read(_CHECKSUM_BYTES), file.readall()
    except OSError:
        return None
    if checksum != _checksum(path, content):
        return None
    with suppress(OSError):
        os.utime(path)  # Marks it as recently used.
    return content


def _write(path: Path, content: bytes) -> None:
    draft = path.with_suffix(".part")
    try:
        with draft.open("wb") as file:
            file.writelines((_checksum(path, content), content))
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def _trim(newest: Path) -> None:
    """Delete the entries that were used longest ago, until the rest fit the limit."""
    files = {file: file.stat() for pattern in _OWN_FILES for file in newest.parent.glob(pattern)}
    total = 0
    for file in sorted(files, key=lambda file: -files[file].st_mtime_ns):
        total += files[file].st_size
        if total > limits.CACHE_BYTES and file != newest:
            file.unlink(missing_ok=True)
            file.with_suffix(".lock").unlink(missing_ok=True)
