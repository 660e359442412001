"""Writes a set of files, of which a spreadsheet or a virus scanner may be holding some."""

import errno
import os
import time
from collections.abc import Callable, Iterable
from pathlib import Path

from .files import write_atomically
from .messages import all_of, say_count
from .names import printable

_RETRY_PAUSES = (0.1, 0.2, 0.4, 0.8)

Files = Iterable[tuple[Path, bytes]]


class LockedFilesError(PermissionError):
    """These files are as they were, and all the others are written."""

    def __init__(self, paths: list[Path]) -> None:
        self.paths = paths
        message = say_count(
            "{files} is open in another program, or read-only, so it is out of date. "
            "The other files are written. Close it and try again.",
            "{files} are open in another program, or read-only, so they are out of date. "
            "The other files are written. Close them and try again.",
            len(paths),
            files=all_of(map(str, paths)),
        )
        super().__init__(printable(message))

    def __reduce__(self) -> tuple[object, ...]:
        return type(self), (self.paths,)


def write_all(files: Files, then: Callable[[], object] = lambda: None) -> None:
    """Replace each file whole. Those that stay locked for a second or two are named at the end.

    `then` may write further files with this function. One error names the locked ones of both.
    """
    waiting, given_up = _write_unlocked(files), []
    try:
        then()
    except LockedFilesError as error:
        given_up = error.paths
    for pause in _RETRY_PAUSES:
        if waiting:
            time.sleep(pause)
            waiting = _write_unlocked(waiting)
    if locked := [*(path for path, _ in waiting), *given_up]:
        raise LockedFilesError(locked)


def _write_unlocked(files: Files) -> list[tuple[Path, bytes]]:
    """Returns the others."""
    locked = []
    for path, data in files:
        try:
            write_atomically(path, data)
        except OSError as error:
            is_refused = isinstance(error, PermissionError) or error.errno == errno.EBUSY
            if not (is_refused and os.access(path.parent, os.W_OK)):
                raise
            locked.append((path, data))
    return locked
