"""Blocks of games in memory, played until they end or until a strategy must be asked."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .._game import luck
from .._game.lanes import BLOCK
from .._game.records import blank
from .._game.seating import Numbers
from .._game.state import DECISIONS, STAGES, Decision, Totals
from .kernel import FINISHED, MOST_BLOCKS, Job, Kernel
from .lineup import ReadyLineup

MOST_WAITING = 1024
"""How many blocks a batch holds at once."""

_MOST_KERNELS = 4

Ints = NDArray[np.int32]

_IN_ORDER, _ONLY_THE_FIRST = (
    np.arange(MOST_WAITING, dtype=np.int64),
    np.zeros(MOST_BLOCKS, np.int64),
)
# The luck of a strategy depends on these numbers. A new decision takes a name instead.
_LUCK_OF: dict[Decision, int] = {
    "power": 1,
    "aim": 2,
    "card": 3,
    "extra aim": 4,
    "victim": 5,
    "shield": 6,
}


class Asking(NamedTuple):
    """The decision at which some blocks wait."""

    blocks: NDArray[np.int64]
    when: int
    decision: Decision
    seat: int
    foe: int
    option: tuple[str, int] | None
    """The path of the sentence, and the number of its step from 1."""
    site: int
    """Where the strategy's own luck for this decision starts."""


class Batch:
    def __init__(self, kernel: Kernel) -> None:
        self.kernel, sizes = kernel, kernel.structure.sizes()
        # Pages that no game reaches are never touched, and so take no memory.
        self.state = blank(kernel.state_dtype, MOST_WAITING)
        self.paused = blank(kernel.paused_dtype, MOST_WAITING)
        self.totals, self.job = blank(Totals.dtype(sizes)), blank(Job.dtype(sizes))
        self.job["lanes"] = np.arange(BLOCK)
        self._header = self.job[["stream", "strategy_stream", "origin", "first", "stop"]]
        self._when, self._endings = self.state["question"]["when"], self.job["endings"][0]
        self._fixed = [
            each.ctypes.data for each in (self.state, self.paused, self.totals, self.job)
        ]

    def seat(self, lineup: ReadyLineup, numbers: Numbers, *, counting: bool) -> None:
        self.lineup, self._numbers = lineup, numbers
        self.memories = [*self._fixed[:2], numbers.ctypes.data, *self._fixed[2:]]
        self._counting = counting

    def play(self, games: range, *, asking: bool) -> Iterator[Asking]:
        """Each question must be answered before the next is taken."""
        self.prepare(games)
        # Blocks that never wait take turns in one place, which stays in the CPU's nearest cache.
        self.carry_on((_IN_ORDER if asking else _ONLY_THE_FIRST)[: self._blocks])
        while asking and (question := self._earliest_question()):
            yield question
            self.carry_on(question.blocks)

    def prepare(self, games: range) -> None:
        self.origin = games.start - games.start % BLOCK
        self._wanted = slice(games.start - self.origin, games.stop - self.origin)
        self._header[0] = *self.lineup.streams, self.origin, self._wanted.start, self._wanted.stop
        self.totals.view(np.uint8).fill(0)
        self.totals["counting"] = -self._counting
        self._blocks = -(-self._wanted.stop // BLOCK)

    def carry_on(self, blocks: NDArray[np.int64]) -> None:
        self.kernel.play(blocks.ctypes.data, len(blocks), *self.memories)

    def endings(self, field: str) -> NDArray[Any]:
        """By game: "winner" or "turns"."""
        return np.ravel(self._endings[field][: self._blocks])[self._wanted]

    def read(self, blocks: NDArray[np.int64], rows: NDArray[Any]) -> Ints:
        """Rows of `state`, of shape (blocks, ..., lanes), as a copy of shape (..., games)."""
        *outer, _ = rows.shape[1:]
        if len(outer) > 1:
            return np.stack([self.read(blocks, rows[:, at]) for at in range(outer[0])])
        start, count = rows.ctypes.data - self._fixed[0], outer[0] if outer else 1
        routine = f"read{8 * rows.itemsize}"
        return self.compute(routine, blocks, outer, len(blocks), start, count, rows.strides[1])

    def compute(
        self, routine: str, blocks: NDArray[np.int64], rows: list[int], *given: int
    ) -> Ints:
        out = np.empty((*rows, len(blocks) * BLOCK), np.int32)
        self._call(routine, blocks, out, *given)
        return out

    def illegal(self, question: Asking, answers: NDArray[np.int8]) -> NDArray[np.bool_]:
        """By game: whether it was asked, and the rules do not allow its answer."""
        flags, aims = answers.copy(), self.lineup.seats[question.seat].habits.aims
        self._call("refuse", question.blocks, flags, len(aims))
        return np.asarray(flags != 0)

    def answer(self, question: Asking, answers: NDArray[np.int8]) -> None:
        self._call("answer", question.blocks, answers)

    def games_of(self, question: Asking) -> NDArray[np.int64]:
        """The number of each game that is waiting."""
        return (question.blocks[:, None] * BLOCK + np.arange(BLOCK)).ravel() + self.origin

    def _call(
        self, routine: str, blocks: NDArray[np.int64], out: NDArray[Any], *given: int
    ) -> None:
        addresses = blocks.ctypes.data, len(blocks), *self.memories, out.ctypes.data
        self.kernel.views[routine](*addresses, *given)

    def _earliest_question(self) -> Asking | None:
        whens = self._when[: self._blocks].copy()
        if (when := int(whens.min())) == FINISHED:
            return None
        blocks = np.flatnonzero(whens == when)
        state = self.state[blocks[0]]
        asked = state["question"]
        decision, seat, option = DECISIONS[asked["decision"]], int(asked["decider"]), None
        site = (int(state["step"]) * 8 + _LUCK_OF.get(decision, 0)) * 4 + seat << 32
        if decision == "option":
            path = self.lineup.path_of(seat, asked["clause"], asked["entry"])
            option = path, int(asked["step"]) + 1
            site = luck.named(site, STAGES[asked["stage"]], option) >> 2
        return Asking(blocks, when, decision, seat, int(asked["foe"]), option, site)


_idle: dict[Kernel, list[Batch]] = {}


@contextmanager
def borrow(kernel: Kernel) -> Iterator[Batch]:
    """A batch for the caller alone. They are reused, as fresh memory costs a thousand games.

    After an error it is dropped, with whatever games were waiting in it.
    """
    try:
        batch = _idle.get(kernel, []).pop()
    except IndexError:
        batch = Batch(kernel)
    yield batch
    if kernel not in _idle and len(_idle) >= _MOST_KERNELS:
        _idle.clear()
    _idle.setdefault(kernel, []).append(batch)
