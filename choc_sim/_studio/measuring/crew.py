"""The workers that play for the figures. One never learns, so that it is free for the next edit."""

import asyncio
import math
import time
from collections.abc import Callable, Coroutine, Iterable, Sequence
from typing import Any

import numpy as np

from ..._game.dice import ROLLS, series_chances
from ..._play.packing import PackedTally
from ..._play.units import Assignment, Unit, play_unit
from ..worker import Worker
from .league import League, Shelf

# An edit waits for the work that is out.
_SECONDS_AT_A_TIME = 0.05
_NO_HURRY = 1e6
_MOST_ASSIGNMENTS = 200
_MANY_AIMS = 1_000
_MODULES = "choc_sim._play.units", "choc_sim.strategies.expert"


class Crew:
    def __init__(self, learners: int, shelf: Shelf) -> None:
        self._shelf, self._quick = shelf, Worker(_MODULES)
        self._learners = [Worker(_MODULES, patient=True) for _ in range(learners)]
        self._idle: asyncio.Queue[Worker] = asyncio.Queue()
        for worker in self._learners:
            self._idle.put_nowait(worker)
        self._lessons: dict[bytes, asyncio.Task[None]] = {}

    async def play(self, leagues: Sequence[League], look: int) -> None:
        """Whatever the shelf lacks for this look."""
        while lacking := [each for league in leagues for each in self._shelf.lacking(league, look)]:
            waiting = list({(each.matchup.key, each.games): each for each in lacking}.values())
            workers = self.at_hand()
            share = min(math.ceil(len(waiting) / len(workers)), _MOST_ASSIGNMENTS)
            await _all(self._work(worker, waiting, share) for worker in workers)

    def keep_to(self, lessons: Iterable[Assignment]) -> None:
        """End any lesson but these."""
        wanted = {each.matchup.key for each in lessons}
        for key, lesson in list(self._lessons.items()):
            if key not in wanted or lesson.done():
                self._lessons.pop(key).cancel()

    async def learn(self, lessons: Sequence[Assignment], watch: Callable[[float], object]) -> None:
        """`watch` is told the share that is done. If this is cancelled, the lessons go on."""
        for lesson in lessons:
            if lesson.matchup not in self._shelf and lesson.matchup.key not in self._lessons:
                self._lessons[lesson.matchup.key] = asyncio.create_task(self._learn(lesson))
        for done, task in enumerate(asyncio.as_completed(list(self._lessons.values())), 1):
            await task
            watch(done / len(self._lessons))

    async def rehearse(self, lessons: Sequence[Assignment]) -> None:
        """Have the workers load what they will need after the next edit."""
        await _all(worker.call(_load_the_dice) for worker in self.at_hand())
        for lesson in lessons:
            brief = [lesson._replace(games=range(1))]
            await _all(worker.call(_play_some, brief) for worker in self.at_hand())

    async def close(self) -> None:
        self.keep_to([])
        await asyncio.gather(*(worker.close() for worker in (self._quick, *self._learners)))

    def at_hand(self) -> list[Worker]:
        """Games that were given to a learner could otherwise wait for a whole lesson."""
        if not all(lesson.done() for lesson in self._lessons.values()):
            return [self._quick]
        return [self._quick, *(worker for worker in self._learners if worker.is_free)]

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


def _load_the_dice() -> None:
    """In a worker. So many aims bring in compiled code, which some edit would else wait for."""
    series_chances(np.ones((1, len(ROLLS)), np.bool_), np.zeros((_MANY_AIMS, 1)), rolls=1)


async def _all(work: Iterable[Coroutine[Any, Any, object]]) -> None:
    """A task group would wrap the first error, which callers want as it is."""
    tasks = list(map(asyncio.create_task, work))
    try:
        await asyncio.gather(*tasks)
    finally:
        for task in tasks:
            task.cancel()
