"""The workers that play for the figures. One never learns, so that it is free for the next edit."""

import asyncio
import math
import time
from collections.abc import Callable, Iterable, Sequence

from ..._play.packing import PackedTally
from ..._play.units import Assignment, Unit, play_unit
from ..worker import Worker
from .league import League, Shelf

# An edit waits for the work that is out.
_SECONDS_AT_A_TIME = 0.05
_NO_HURRY = 1e6
_MOST_ASSIGNMENTS = 200
_MODULES = "choc_sim._play.units", "choc_sim.strategies.expert"


class Crew:
    def __init__(self, learners: int, shelf: Shelf) -> None:
        self._shelf, self._quick = shelf, Worker(_MODULES)
        self._learners = [Worker(_MODULES, patient=True) for _ in range(learners)]
        self._idle: asyncio.Queue[Worker] = asyncio.Queue()
        for worker in self._learners:
            self._idle.put_nowait(worker)
        self._lessons: dict[bytes, asyncio.Task[None]] = {}

    async def play(self, leagues: Sequence[League], look: int, *, alone: bool = False) -> None:
        """Whatever the shelf lacks for this look. `alone` leaves the learners to their lessons."""
        workers = [self._quick] if alone else [self._quick, *self._learners]
        while lacking := [each for league in leagues for each in self._shelf.lacking(league, look)]:
            waiting = list({(each.matchup.key, each.games): each for each in lacking}.values())
            share = min(math.ceil(len(waiting) / len(workers)), _MOST_ASSIGNMENTS)
            await _all([asyncio.create_task(self._work(at, waiting, share)) for at in workers])

    def teach(self, lessons: Iterable[Assignment]) -> int:
        """Begin those that are needed, and end any others. Returns how many there are."""
        wanted = {each.matchup.key: each for each in lessons if each.matchup not in self._shelf}
        for key, lesson in list(self._lessons.items()):
            if key not in wanted or lesson.done():
                self._lessons.pop(key).cancel()
        for key in (key for key in wanted if key not in self._lessons):
            self._lessons[key] = asyncio.create_task(self._learn(wanted[key]))
        return len(wanted)

    async def learn(self, watch: Callable[[int], object]) -> None:
        """Wait for the lessons. `watch` is told how many are left."""
        left = set(self._lessons.values())
        while left:
            watch(len(left))
            done, left = await asyncio.wait(left, return_when=asyncio.FIRST_COMPLETED)
            for lesson in done:
                lesson.result()
        watch(0)

    async def rehearse(self, lessons: Iterable[Assignment]) -> None:
        """Have the quick worker load what it will need after the next edit."""
        for lesson in lessons:
            await self._quick.call(_play_some, [lesson._replace(games=range(1))])

    async def close(self) -> None:
        self.teach([])
        await asyncio.gather(*(worker.close() for worker in (self._quick, *self._learners)))

    async def _work(self, worker: Worker, waiting: list[Assignment], share: int) -> None:
        while taken := waiting[:share]:
            del waiting[:share]
            tallies = await worker.call(_play_some, taken)
            self._shelf.add(tallies)
            waiting[:0] = taken[len(tallies) :]

    async def _learn(self, lesson: Assignment) -> None:
        worker = await self._idle.get()
        try:
            self._shelf.add(await worker.call(_play_some, [lesson]))
        finally:
            self._idle.put_nowait(worker)


def _play_some(assignments: Sequence[Assignment]) -> list[PackedTally]:
    """In a worker, until its time is up. Each is played whole, which spares the expert's calls."""
    deadline, tallies = time.monotonic() + _SECONDS_AT_A_TIME, []
    for assignment in assignments:
        tallies += play_unit(Unit([assignment], _NO_HURRY))
        if time.monotonic() > deadline:
            break
    return tallies


async def _all(tasks: Sequence[asyncio.Task[None]]) -> None:
    """A task group would wrap the first error, which callers want as it is."""
    try:
        await asyncio.gather(*tasks)
    finally:
        for task in tasks:
            task.cancel()
