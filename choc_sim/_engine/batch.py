"""Blocks of games in memory, played until they end or until a strategy must be asked."""

import ctypes
from collections.abc import Iterator
from contextlib import contextmanager
from math import prod
from typing import Any, NamedTuple, cast

import numpy as np
from numpy.typing import NDArray

from .._game.gameplay import luck
from .._game.gameplay.state import STAGES, STOPS, Stop, Totals
from .._game.machines.lanes import BLOCK, MOST_BYTE
from .._game.machines.records import Records, blank
from .exchange import ANSWER_BITS
from .job import FINISHED, MOST_BLOCKS, Job
from .kernel import Kernel
from .lineup import ReadyLineup

MOST_WAITING = 2048
"""How many blocks a batch holds at once."""

_MOST_KERNELS = 4
_READY = {np.dtype(bool), *(np.dtype(f"i{bits // 8}") for bits in ANSWER_BITS)}

Ints = NDArray[np.int32]

_IN_ORDER = np.arange(MOST_WAITING, dtype=np.int64)
_ONLY_THE_FIRST = np.zeros(MOST_BLOCKS, np.int64)
# The luck of a strategy depends on these numbers. A new decision takes a name instead.
_LUCK_OF: dict[Stop, int] = {
    "power": 1,
    "aim": 2,
    "card": 3,
    "extra aim": 4,
    "victim": 5,
    "shield": 6,
}


def _address(array: NDArray[Any]) -> int:
    """NumPy's own way takes four times as long, which tells at several calls a question."""
    if not (array.size and array.flags.writeable):
        return int(array.ctypes.data)
    return ctypes.addressof(ctypes.c_char.from_buffer(cast(Any, array)))


class Blocks(NamedTuple):
    """Some blocks of a batch, as routines take them."""

    numbers: NDArray[np.int64]
    address: int
    length: int

    @classmethod
    def of(cls, numbers: NDArray[np.int64]) -> "Blocks":
        return cls(numbers, _address(numbers), len(numbers))


class Asking(NamedTuple):
    """The decision at which some blocks wait."""

    blocks: Blocks
    when: int
    decision: Stop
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
        self._header = self.job[["stream", "strategy_stream", "origin", "first", "stop", "skipped"]]
        self._when, self._endings = self.state["question"]["when"], self.job["endings"][0]
        self._whens, self._is_refused = self.job["whens"][0], self.job["is_refused"]
        self._rows: dict[tuple[str | int, ...], tuple[str, tuple[int, ...], int, int]] = {}
        self._fixed = [
            each.ctypes.data for each in (self.state, self.paused, self.totals, self.job)
        ]

    def seat(self, lineup: ReadyLineup, numbers: Records, *, counting: bool) -> None:
        self.lineup, self._numbers = lineup, numbers
        self.memories = [*self._fixed[:2], numbers.ctypes.data, *self._fixed[2:]]
        self._counting, self._aims = counting, [len(seat.habits.aims) for seat in lineup.seats]
        self.rollouts = 0
        """How many games the strategies have imagined since they were seated."""
        self._questions: dict[int, tuple[Stop, int, int, tuple[str, int] | None, int]] = {}

    def play(self, games: range, *, asking: bool) -> Iterator[Asking]:
        """Each question must be answered before the next is taken."""
        self.prepare(games)
        # Blocks that never wait take turns in one place, which stays in the CPU's nearest cache.
        self.carry_on(Blocks.of((_IN_ORDER if asking else _ONLY_THE_FIRST)[: self._blocks]))
        while asking and (question := self.earliest_question()):
            yield question
            self.carry_on(question.blocks)

    def prepare(self, games: range) -> None:
        self.origin = games.start - games.start % BLOCK
        self._wanted = slice(games.start - self.origin, games.stop - self.origin)
        first, stop, skipped = self._wanted.start, self._wanted.stop, 0
        self._header[0] = *self.lineup.streams, self.origin, first, stop, skipped
        self.totals.view(np.uint8).fill(0)
        self.totals["counting"] = -self._counting
        self._blocks = -(-self._wanted.stop // BLOCK)

    def carry_on(self, blocks: Blocks) -> None:
        self.kernel.play(blocks.address, blocks.length, *self.memories)

    def earliest_question(self) -> Asking | None:
        whens = self._whens[: self._blocks]
        first = whens.argmin()
        if (when := whens.item(first)) == FINISHED:
            return None
        if when not in self._questions:
            self._questions[when] = self._question_of(self.state[first])
        return Asking(Blocks.of((whens == when).nonzero()[0]), when, *self._questions[when])

    def endings(self, field: str) -> NDArray[Any]:
        """By game: "winner" or "turns"."""
        return np.ravel(self._endings[field][: self._blocks])[self._wanted]

    def read(self, blocks: Blocks, *path: str | int) -> Ints:
        """The rows that these names and positions lead to in `State`, of shape (..., games)."""
        if path not in self._rows:
            rows = self.state
            for part in path:
                rows = rows[part] if isinstance(part, str) else rows[:, part]
            start = rows.ctypes.data - self._fixed[0]
            self._rows[path] = f"read{8 * rows.itemsize}", rows.shape[1:-1], start, rows.strides[1]
        routine, shape, start, apart = self._rows[path]
        if len(shape) > 1:
            return np.stack([self.read(blocks, *path, at) for at in range(shape[0])])
        return self.compute(routine, blocks, shape, blocks.length, start, prod(shape), apart)

    def compute(self, routine: str, blocks: Blocks, rows: tuple[int, ...], *given: int) -> Ints:
        out = np.empty((*rows, blocks.length * BLOCK), np.int32)
        self._call(routine, blocks, out, *given)
        return out

    def illegal(self, question: Asking, answers: NDArray[np.int8]) -> NDArray[np.bool_]:
        """By game: whether it was asked, and the rules do not allow its answer."""
        flags = answers.copy()
        self._call("refuse", question.blocks, flags, self._aims[question.seat])
        return np.asarray(flags != 0)

    def answer(self, question: Asking, answers: NDArray[Any]) -> bool:
        """Take whole numbers or flags, by game or one for all. Returns whether they are legal."""
        if answers.dtype not in _READY or not (answers.ndim and answers.flags.c_contiguous):
            small = np.minimum(answers, MOST_BYTE) if answers.dtype.kind == "u" else answers
            answers = np.full(
                question.blocks.length * BLOCK, small, np.int32 if small.itemsize < 8 else np.int64
            )
        routine = f"answer{8 * answers.itemsize}"
        self._call(routine, question.blocks, answers, self._aims[question.seat])
        if not self._is_refused[0]:
            return True
        self._is_refused[0] = 0
        return False

    def answers_to(self, question: Asking) -> NDArray[np.int8]:
        """By game, as they stand."""
        return self.read(question.blocks, "question", "answer").astype(np.int8)

    def claim(self, question: Asking, series: NDArray[np.int8]) -> None:
        """Answer with series in place of aims, which no strategy may do itself."""
        self._call("answer8", question.blocks, series, MOST_BYTE)

    def games_of(self, question: Asking) -> NDArray[np.int64]:
        """The number of each game that is waiting."""
        return (question.blocks.numbers[:, None] * BLOCK + np.arange(BLOCK)).ravel() + self.origin

    @contextmanager
    def gathered(
        self, question: Asking, lanes: NDArray[np.intp]
    ) -> Iterator[tuple["Batch", Asking]]:
        """Copies of some of the waiting games, side by side, to be looked at but not played on."""
        games = question.blocks.numbers[lanes // BLOCK] * BLOCK + lanes % BLOCK
        blocks = Blocks.of(_IN_ORDER[: -(-len(games) // BLOCK)])
        with borrow(self.kernel) as dense:
            dense.seat(self.lineup, self._numbers, counting=False)
            dense.origin = self.origin
            memories = *dense.memories, *self.memories[:2], _address(games)
            self.kernel.gather(blocks.address, blocks.length, *memories, len(games) - 1)
            yield dense, question._replace(blocks=blocks)
            dense.paused["at"][: blocks.length] = 0

    def _call(self, routine: str, blocks: Blocks, out: NDArray[Any], *given: int) -> None:
        self.kernel.views[routine](
            blocks.address, blocks.length, *self.memories, _address(out), *given
        )

    def _question_of(self, state: Any) -> tuple[Stop, int, int, tuple[str, int] | None, int]:
        asked = state["question"]
        decision, seat, option = STOPS[asked["decision"]], int(asked["decider"]), None
        # The lower half is left to count the draws within one decision.
        site = ((int(state["step"]) * 8 + _LUCK_OF.get(decision, 0)) * 4 + seat) << 32
        if decision == "option":
            path = self.lineup.path_of(seat, asked["clause"], asked["entry"])
            option = path, int(asked["step"]) + 1
            site = luck.named(site, STAGES[asked["stage"]], option) >> 2
        return decision, seat, int(asked["foe"]), option, site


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
