"""Keeps an output folder to one run at a time, and the user's own files in it safe."""

import errno
import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Literal

from filelock import FileLock, Timeout

from .._base.errors import NOT_ALLOWED, InputError
from .._base.files import DRAFTS
from .._base.messages import all_of, say
from .._base.names import printable

Command = Literal["run", "solve", "tune", "compare", "playtests"]

STORE_NAME = "tallies.sqlite"
TUNING_FOLDER, TUNING_REPORT = "tuning", "tune.html"
"""`tune` keeps its store apart, and a copy of its report that a later run leaves alone."""
COMPARISON_RECORD, PREDICTIONS_FOLDER, EXACT_TABLE = "comparison.json", "predictions", "exact.csv"
"""What `compare`, `playtests` and `solve` leave in a folder."""
COMPARED_FOLDER = "compared"
"""A comparison's store lies apart, since it is not that of one run."""
_PLAYING_LOCK, _WRITING_LOCK = ".choc-sim-playing.lock", ".choc-sim-writing.lock"


def store_in(folder: Path) -> Path:
    """The store of a folder that must have one."""
    if (folder / STORE_NAME).is_file():
        return folder / STORE_NAME
    if (folder / TUNING_FOLDER / STORE_NAME).is_file():
        raise InputError(
            say(
                "{folder} holds the results of tune, not of a run. To get them again, repeat the "
                "same tune: it plays no game that is stored. For all the tables, run an experiment "
                "on its rules.toml.",
                folder=folder,
            )
        )
    raise InputError(
        say(
            "{folder} holds no stored run. Name the output folder of a run: it has {store}.",
            folder=folder,
            store=STORE_NAME,
        )
    )


def refuse_to_replace(
    folder: Path, command: Command, names: Iterable[str], is_own: Callable[[Path], bool]
) -> None:
    """Before any work: the named files must be absent or the command's own, in a usable folder."""
    _check_usable(folder)
    present = (folder / name for name in names if os.path.lexists(folder / name))
    if foreign := [path.name for path in present if not is_own(path)]:
        message = say(
            "{command} cannot write to {folder}: it has {files}, from you or from another command. "
            "Move that away, or choose another output folder.",
            command=command,
            folder=folder,
            files=all_of(foreign),
        )
        raise InputError(printable(message))


def refuse_to_overwrite(folder: Path, names: Iterable[str]) -> None:
    """For a run. Files of its names are its own only where a run has been before."""
    if not has_held_a_run(folder):
        refuse_to_replace(folder, "run", names, _is_tuning_report)


def bears(path: Path, sign: bytes) -> bool:
    """Whether it is a file with these bytes in it."""
    return path.is_file() and sign in path.read_bytes()


@contextmanager
def playing_in(folder: Path) -> Iterator[None]:
    """Create the folder and hold it. The system lets go of the lock however the process ends."""
    lock = FileLock(folder / _PLAYING_LOCK)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        _check_writable(folder)
        lock.acquire(timeout=0)
    except Timeout:
        raise InputError(
            say(
                "Another run is already using {folder}. "
                "Wait for it to end, or choose another folder.",
                folder=folder,
            )
        ) from None
    except OSError as error:
        if error.errno not in (errno.EEXIST, errno.ENOTDIR, *NOT_ALLOWED):
            raise
        raise InputError(
            say(
                "Cannot use {folder} as the output folder: {reason}. Choose another.",
                folder=folder,
                reason=error.strerror,
            )
        ) from error
    try:
        yield
    finally:
        lock.release()


@contextmanager
def writing_in(folder: Path) -> Iterator[None]:
    """Take turns at the tables, so that a report of a run under way cannot outlast its end."""
    lock = FileLock(folder / _WRITING_LOCK)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        _check_writable(folder)
        lock.acquire()
    except OSError as error:
        if error.errno not in NOT_ALLOWED:
            raise
        raise InputError(
            say(
                "{folder} is read-only. Copy it to where you can write, or in Python use "
                "choc_sim.load(folder).save(another_folder).",
                folder=folder,
            )
        ) from error
    try:
        for draft in folder.glob(DRAFTS):  # Left by a process killed as it wrote.
            draft.unlink()
        yield
    finally:
        lock.release()


def has_held_a_run(folder: Path) -> bool:
    return bears(folder / "run.json", b'"engine_version"') or (folder / STORE_NAME).exists()


def _check_usable(folder: Path) -> None:
    """Without creating anything."""
    nearest = next(path for path in (folder, *folder.absolute().parents) if os.path.lexists(path))
    if not (nearest.is_dir() and os.access(nearest, os.W_OK)):
        raise InputError(
            say(
                "Cannot use {folder} as the output folder: {nearest} is not a folder that may be "
                "written to. Choose another.",
                folder=folder,
                nearest=nearest,
            )
        )


def _check_writable(folder: Path) -> None:
    """A lock file that is there already may open all the same."""
    if folder.exists() and not os.access(folder, os.W_OK):
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))


def _is_tuning_report(path: Path) -> bool:
    copy = path.with_name(TUNING_REPORT)
    return path.is_file() and copy.is_file() and path.read_bytes() == copy.read_bytes()
