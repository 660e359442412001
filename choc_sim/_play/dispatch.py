"""Keeps the workers busy, and commits each unit to the store as it comes back.

About how long a plan takes on this machine, from a short trial of each mix of strategies.
"""

import time
from collections import defaultdict
from collections.abc import Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from typing import Any

from .backlog import Backlog, mix_of
from .keys import matches
from .plan import Plan
from .progress import Progress
from .store import Piece, Store
from .units import UNIT_SECONDS, Stretch, Unit, Worker
from .workers import ThisProcess, Workers

# Worker processes take a second or two to start, which a short run would not earn back.
_TRIAL_SECONDS = 0.1
_WORTH_A_POOL_SECONDS = 3.0


class Dispatcher:
    def __init__(self, jobs: int | None, cluster: str | None, progress: Progress) -> None:
        self._jobs = jobs
        self._progress = progress
        self._workers: Workers | None = None
        self._seconds_alone = 0.0
        self._may_grow = cluster is None and jobs != 1
        if cluster is not None:
            from .cluster import Cluster

            self._workers = Cluster(cluster)

    def close(self) -> None:
        if self._workers:
            self._workers.close()
            self._workers = None

    def play(self, backlog: Backlog, store: Store, *, users_bots: bool) -> None:
        if not backlog.games_left:
            return
        if self._workers is None:
            self._progress.wait("Starting the engine. The first time, this takes a while.")
            self._workers = ThisProcess()  # It compiles, so that a pool finds the kernels cached.
        out: dict[Future[Any], Unit] = {}
        committed = time.perf_counter()
        while backlog.games_left:
            # A user who asks for workers wants to see their bot play in them.
            workers = self._chosen(self._workers, backlog, at_once=users_bots and bool(self._jobs))
            self._hand_out(workers, backlog, out)
            pieces = _collect(workers, backlog, out)
            if pieces:
                if not isinstance(workers, ThisProcess):
                    self._hand_out(workers, backlog, out)  # Before waiting for the disk.
                before, committed = committed, time.perf_counter()
                self._commit(store, pieces, committed - before)
            seconds_left = backlog.seconds_left / max(workers.count(), 1)
            self._progress.update(backlog.fraction_done, seconds_left)

    def _chosen(self, workers: Workers, backlog: Backlog, at_once: bool) -> Workers:
        worth_it = self._seconds_alone + backlog.seconds_left > _WORTH_A_POOL_SECONDS
        if self._may_grow and (at_once or worth_it):
            from .workers import Pool

            self._may_grow = False
            jobs = self._jobs or every_core()
            if jobs > 1:
                self._workers = workers = Pool(jobs)
        return workers

    def _hand_out(self, workers: Workers, backlog: Backlog, out: dict[Future[Any], Unit]) -> None:
        count = workers.count()
        seconds = _TRIAL_SECONDS if self._may_grow else UNIT_SECONDS
        while len(out) < count * workers.units_each and (unit := backlog.take(count, seconds)):
            out[workers.submit(unit)] = unit

    def _commit(self, store: Store, pieces: list[Piece], seconds: float) -> None:
        """The time on the clock is shared among the pieces, so that they add up to the run's."""
        scale = seconds / max(sum(piece.seconds for piece in pieces), 1e-9)
        store.add(piece._replace(seconds=piece.seconds * scale) for piece in pieces)
        store.commit()
        self._progress.games += sum(piece.stop - piece.first for piece in pieces)
        self._seconds_alone += seconds


def _collect(workers: Workers, backlog: Backlog, out: dict[Future[Any], Unit]) -> list[Piece]:
    if not out:
        time.sleep(0.2)  # A cluster with no workers for now.
    pieces = []
    for done in wait(out, timeout=0.2, return_when=FIRST_COMPLETED).done:
        unit = out.pop(done)
        played = workers.pieces(unit, done)
        backlog.settle(unit, played)
        pieces += played
    return pieces


def every_core() -> int:
    """The cores that this process may use, which in a container are not all of the machine's."""
    from joblib import cpu_count

    return int(cpu_count())


_ESTIMATE_SECONDS = 0.6
_START_AND_REPORT_SECONDS = 3.0


def estimate_seconds(plan: Plan, jobs: int | None = None) -> float:
    """With nothing stored. A tournament with `precision` counts for the most that it may play."""
    mixes: dict[tuple[str, ...], dict[bytes, Stretch]] = defaultdict(dict)
    for tournament, match in sorted(matches(plan), key=lambda listed: listed[0].games):
        stretch = Stretch(match, range(tournament.games))
        mixes[mix_of(stretch)][match.key] = stretch
    worker, trial = Worker(), _ESTIMATE_SECONDS / len(mixes)
    seconds = sum(_seconds(list(mix.values()), worker, trial) for mix in mixes.values())
    return _START_AND_REPORT_SECONDS + seconds / (jobs or every_core())


def _seconds(stretches: Sequence[Stretch], worker: Worker, trial: float) -> float:
    """From both ends of the plan, between which the variants of a sweep usually lie."""
    _, first_pace = _tried(stretches[0], worker, trial / 2)
    # Not from the first, whose start also loads what all line-ups share.
    start, last_pace = _tried(stretches[-1], worker, trial / 2)
    games = sum(len(stretch.games) for stretch in stretches)
    return len(stretches) * start + games * (first_pace + last_pace) / 2


def _tried(stretch: Stretch, worker: Worker, seconds: float) -> tuple[float, float]:
    """The seconds to start the line-up, for which a bot may prepare, and then those of a game."""
    [start] = worker.play(Unit([stretch._replace(games=range(1))]))
    [played] = worker.play(Unit([stretch], seconds))
    return start.seconds, played.seconds / played.stop
