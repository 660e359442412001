"""Who plays the units: this process alone, or a pool of processes on this machine."""

import multiprocessing
import os
import pickle
import signal
import threading
import traceback
import warnings
from collections import Counter
from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, suppress
from multiprocessing.connection import Connection
from queue import SimpleQueue
from typing import Any, Protocol, Self

from .._base.errors import InputError
from .._base.garbage import without_collecting
from .._base.languages import in_language
from .._base.messages import language, say
from .interrupts import holding_interrupts
from .keys import Matchup
from .packing import PackedTally
from .units import UNIT_SECONDS, Assignment, Unit, Worker, play_unit

_ATTEMPTS = 4
_MOST_UNITS_A_SECOND, _LONGEST_UNIT_SECONDS = 20, 4.0
_MOST_ON_WINDOWS = 60  # It cannot wait on more.


class Workers(Protocol):
    units_each: int
    """How many units a worker is given at a time."""

    def count(self) -> int:
        """How many there are now."""

    def submit(self, unit: Unit) -> Future[Any]: ...

    def tallies(self, unit: Unit, done: Future[Any]) -> list[PackedTally]:
        """What the unit played: nothing if it was lost and should be tried again."""

    def close(self) -> None:
        """Stop at once, whatever is being played."""


class ThisProcess:
    units_each = 1

    def __init__(self) -> None:
        self._worker = Worker()

    def count(self) -> int:
        return 1

    def submit(self, unit: Unit) -> Future[list[PackedTally]]:
        done: Future[list[PackedTally]] = Future()
        done.set_result(self._worker.play(unit))
        return done

    def tallies(self, unit: Unit, done: Future[list[PackedTally]]) -> list[PackedTally]:
        return done.result()

    def close(self) -> None:
        pass


class Pool:
    """Worker processes from joblib. They outlive neither the run nor its process.

    Each runs one joblib task for as long as it lives, and gets units down a pipe of its own. A task
    for each unit would not do: joblib draws tasks ahead of their results, while our units are cut
    to the speed just measured, and it waits for ever on a worker that dies halfway through an
    answer. A pipe with one writer just ends.
    """

    units_each = 1
    # joblib keeps one set of processes for the whole program, and a pool occupies all of them.
    _in_use = threading.Lock()

    def __init__(self, jobs: int) -> None:
        self._jobs = jobs
        self._losses: Counter[tuple[bytes, int]] = Counter()
        self._running = ExitStack()
        try:
            self._start()
        except BaseException:
            self.close()
            raise

    @classmethod
    def if_possible(cls, jobs: int | None) -> Self | None:
        """None with one job, inside a process that may start none, or beside another pool."""
        import joblib

        jobs = jobs or every_core()
        with joblib.parallel_config(backend="loky"):
            jobs = joblib.effective_n_jobs(min(jobs, _MOST_ON_WINDOWS) if os.name == "nt" else jobs)
        return cls(jobs) if jobs > 1 and cls._in_use.acquire(blocking=False) else None

    def count(self) -> int:
        return self._jobs

    def submit(self, unit: Unit) -> Future[bytes | None]:
        if self._broken.is_set():
            self._running.close()
            self._start()
        # Pickled here, so that a bot that cannot travel says so itself.
        return self._couriers.submit(self._exchange, pickled_unit(unit))

    def tallies(self, unit: Unit, done: Future[bytes | None]) -> list[PackedTally]:
        if (pickled := done.result()) is None:
            matchup, games = unit.assignments[0]
            self._losses[matchup.key, games.start] += 1
            if self._losses[matchup.key, games.start] >= _ATTEMPTS:
                raise keep_dying(unit)
            return []
        return unpickled_tallies(pickled)

    def close(self) -> None:
        try:
            self._running.close()
        finally:
            self._in_use.release()

    def _start(self) -> None:
        from joblib import Parallel, delayed

        ours, theirs = zip(*(multiprocessing.Pipe() for _ in range(self._jobs)), strict=True)
        # Nothing is sent on this one: the system closes our end however this process stops.
        lifeline, held = multiprocessing.Pipe(duplex=False)
        self._broken = threading.Event()
        self._idle: SimpleQueue[Connection] = SimpleQueue()
        for pipe in ours:
            self._idle.put(self._running.enter_context(pipe))
        self._couriers = self._running.enter_context(ThreadPoolExecutor(self._jobs))
        self._running.enter_context(held)
        parallel = Parallel(
            self._jobs,
            backend="loky",
            return_as="generator",
            batch_size=1,
            max_nbytes=None,
            initializer=_start_worker,
            initargs=(lifeline, theirs),
        )
        with holding_interrupts():
            tasks = parallel(delayed(_serve)(number) for number in range(self._jobs))
            self._running.callback(_abandon, tasks)
            for pipe in (lifeline, *theirs):
                pipe.close()

    def _exchange(self, pickled: bytes) -> bytes | None:
        """None if the worker has died. Then joblib ends the others, and all must start again."""
        pipe = self._idle.get()
        try:
            pipe.send_bytes(pickled)
            return pipe.recv_bytes()
        except (EOFError, OSError):
            self._broken.set()
            return None
        finally:
            self._idle.put(pipe)


def every_core() -> int:
    """The cores that this process may use, which in a container are not all of the machine's."""
    from joblib import cpu_count

    return int(cpu_count())


def unit_seconds(workers: int) -> float:
    """Many workers get longer units, since this process spends some milliseconds on each."""
    return min(max(UNIT_SECONDS, workers / _MOST_UNITS_A_SECOND), _LONGEST_UNIT_SECONDS)


@without_collecting()
def pickled_unit(unit: Unit) -> bytes:
    """Units and tallies travel as plain tuples, which pickle several times as fast."""
    rows = [(games.start, games.stop, *matchup) for matchup, games in unit.assignments]
    return pickle.dumps((rows, unit.seconds, language()))


@without_collecting()
def unpickled_tallies(pickled: bytes | memoryview) -> list[PackedTally]:
    """What `play_pickled` returned. An error in its place is raised."""
    answer = pickle.loads(pickled)
    if isinstance(answer, BaseException):
        raise answer
    return list(map(PackedTally._make, answer))


def keep_dying(unit: Unit) -> ChildProcessError:
    return ChildProcessError(
        say(
            "Workers keep dying, last while playing {lineup}. "
            "A bot may be crashing, or memory may be running out: try fewer workers.",
            lineup=unit.assignments[0].matchup.lineup,
        )
    )


def _abandon(tasks: Any) -> None:
    """Closing its generator makes joblib kill the workers, and warn of the unfinished tasks."""
    with warnings.catch_warnings(action="ignore", category=UserWarning):
        tasks.close()


# The rest runs in the workers.

_pipes: list[Connection] = []


def _start_worker(lifeline: Connection, pipes: Sequence[Connection]) -> None:
    # A terminal sends Ctrl-C to every process, and only the parent should answer it.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_end_with_parent, args=(lifeline,), daemon=True).start()
    _pipes.extend(pipes)


def _end_with_parent(lifeline: Connection) -> None:
    with suppress(EOFError, OSError):
        lifeline.recv_bytes()
    os._exit(1)


def _serve(number: int) -> None:
    pipe = _pipes.pop(number)
    for other in _pipes:
        other.close()
    with pipe:
        while True:
            pipe.send_bytes(_answer(pipe.recv_bytes()))


def play_pickled(pickled: bytes) -> bytes:
    rows, seconds, spoken = pickle.loads(pickled)
    assignments = [Assignment(Matchup(*rest), range(first, stop)) for first, stop, *rest in rows]
    with in_language(None, spoken):  # For a bot's errors.
        return pickle.dumps(list(map(tuple, play_unit(Unit(assignments, seconds)))))


def _answer(pickled: bytes) -> bytes:
    try:
        return play_pickled(pickled)
    except BaseException as error:
        if not isinstance(error, InputError | MemoryError | OSError):
            error.add_note(traceback.format_exc())  # A fault of ours, whose place would be lost.
        return pickle.dumps(error)
