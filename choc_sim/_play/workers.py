"""What the runner needs of a set of workers, and the simplest set: this process alone.

Worker processes on this machine, from joblib. They outlive neither the run nor its process.
"""

import multiprocessing
import os
import pickle
import signal
import threading
import time
from collections import Counter
from concurrent.futures import BrokenExecutor, Future
from contextlib import suppress
from multiprocessing.connection import Connection, wait
from typing import Any, Protocol

from joblib.externals.loky import ProcessPoolExecutor

from .interrupts import holding_interrupts
from .store import Piece
from .units import Unit, Worker, play_unit


class Workers(Protocol):
    units_each: int
    """How many units a worker is given at a time."""

    def count(self) -> int:
        """How many there are now."""

    def submit(self, unit: Unit) -> Future[Any]: ...

    def pieces(self, unit: Unit, done: Future[Any]) -> list[Piece]:
        """What the unit played: nothing if it was lost and should be tried again."""

    def close(self) -> None:
        """Stop at once, whatever is being played."""


class ThisProcess:
    units_each = 1

    def __init__(self) -> None:
        self._worker = Worker()

    def count(self) -> int:
        return 1

    def submit(self, unit: Unit) -> Future[list[Piece]]:
        done: Future[list[Piece]] = Future()
        done.set_result(self._worker.play(unit))
        return done

    def pieces(self, unit: Unit, done: Future[list[Piece]]) -> list[Piece]:
        return done.result()

    def close(self) -> None:
        pass


def crash_message(unit: Unit) -> str:
    return (
        f"Workers keep dying, last while playing {unit.stretches[0].match.lineup}. "
        "A bot may be crashing, or memory may be running out: try fewer workers."
    )


_ATTEMPTS = 4
_STUCK_SECONDS = 1.0
_MOST_ON_WINDOWS = 60  # It cannot wait on more.
_THREAD_LIMITS = "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"


class Pool:
    units_each = 1

    def __init__(self, jobs: int) -> None:
        self._jobs = min(jobs, _MOST_ON_WINDOWS) if os.name == "nt" else jobs
        self._losses: Counter[tuple[bytes, int]] = Counter()
        # Nothing is sent: the system closes our end however this process stops.
        self._lifeline, self._our_end = multiprocessing.Pipe(duplex=False)
        self._executor = self._new_executor()
        self._healthy_at = time.monotonic()

    def count(self) -> int:
        with suppress(AttributeError):  # A later joblib may differ inside, and need no help.
            self._free_reader()
        return self._jobs

    def submit(self, unit: Unit) -> Future[list[Piece]]:
        # Pickled here, so that a bot that cannot travel says so itself.
        pickled = pickle.dumps(unit)
        try:
            return self._submit(pickled)
        except BrokenExecutor:
            self._executor.shutdown(kill_workers=True)
            self._executor = self._new_executor()
            return self._submit(pickled)

    def pieces(self, unit: Unit, done: Future[list[Piece]]) -> list[Piece]:
        try:
            return done.result()
        except BrokenExecutor as error:
            match, games = unit.stretches[0]
            self._losses[match.key, games.start] += 1
            if self._losses[match.key, games.start] >= _ATTEMPTS:
                raise ChildProcessError(crash_message(unit)) from error
            return []

    def close(self) -> None:
        self._executor.shutdown(kill_workers=True)
        self._our_end.close()
        self._lifeline.close()

    def _submit(self, pickled: bytes) -> Future[list[Piece]]:
        with holding_interrupts():
            future: Future[list[Piece]] = self._executor.submit(_play, pickled)
        return future

    def _free_reader(self) -> None:
        """If a worker dies halfway through an answer, the executor waits for the rest for ever.

        Once nobody is left to write, it sees that it is broken. It has no public way to do this.
        """
        workers = list(self._executor._processes.values())
        if not (workers and wait([worker.sentinel for worker in workers], timeout=0)):
            self._healthy_at = time.monotonic()
        elif time.monotonic() - self._healthy_at > _STUCK_SECONDS:
            for worker in workers:
                worker.terminate()
            self._executor._result_queue._writer.close()

    def _new_executor(self) -> ProcessPoolExecutor:
        one_thread = {name: os.environ.get(name, "1") for name in _THREAD_LIMITS}
        return ProcessPoolExecutor(
            self._jobs, initializer=_start_worker, initargs=(self._lifeline,), env=one_thread
        )


def _play(pickled: bytes) -> list[Piece]:
    return play_unit(pickle.loads(pickled))


def _start_worker(lifeline: Connection) -> None:
    # A terminal sends Ctrl-C to every process, and only the parent should answer it.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_end_with_parent, args=(lifeline,), daemon=True).start()


def _end_with_parent(lifeline: Connection) -> None:
    with suppress(EOFError, OSError):
        lifeline.recv_bytes()
    os._exit(1)
