"""Plays out a strategy's possible answers, as further games on the same engine."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .._base import limits
from .._base.messages import say
from .._game.gameplay.state import NONE
from .._game.machines.lanes import BLOCK
from .batch import Asking, Batch, Blocks, borrow
from .copying import CHOICE

_LANES = 4096
# Scores are summed as whole numbers, so that no decision hangs on a CPU's last bit.
_SCORE_STEPS = 1 << 16
# No strategy calls `View.random` so often, so rollouts have this draw to themselves.
_DRAW = (1 << 32) - 1

Score = Callable[[NDArray[np.float64]], ArrayLike]


def play_rollouts(
    real: Batch, question: Asking, answers: Sequence[int], count: int, score: Score
) -> NDArray[np.float64]:
    """See `View.rollouts`."""
    if not 1 <= count <= limits.ROLLOUTS:
        message = "the count of rollouts must be from 1 to {most}, not {count}"
        raise ValueError(say(message, most=limits.ROLLOUTS, count=count))
    options = np.array(answers, np.int64)
    legal = _legal(real, question, options)
    option, lanes = np.nonzero(legal & (legal.sum(axis=0) > 1))
    choices = np.empty(len(lanes), CHOICE)
    choices["game"], choices["answer"] = (
        real.games_of(question)[lanes] - real.origin,
        options[option],
    )
    sums, scores = np.empty(len(lanes), np.int64), _score_table(real, score)
    real.rollouts += len(lanes) * int(count)
    with borrow(real.kernel) as batch:
        batch.seat(real.lineup, real.lineup.imagined_numbers(question.seat), counting=False)
        batch.prepare(range(real.origin, real.origin))
        at_once = max(1, _LANES // count)
        for start in range(0, len(lanes), at_once):
            part = slice(start, start + at_once)
            margins = _margins(real, batch, question, choices[part], int(count))
            sums[part] = scores.take(margins + len(scores) // 2).reshape(-1, count).sum(axis=1)
    means = np.where(legal, 0.0, -np.inf)
    means[option, lanes] = sums / (count * _SCORE_STEPS)
    return means


def _margins(
    real: Batch, batch: Batch, question: Asking, choices: NDArray[np.void], count: int
) -> NDArray[np.int32]:
    """At the end of each choice's rollouts: the decider's life, less its best opponent's."""
    games = len(choices) * count
    blocks = Blocks.of(np.arange(-(-games // BLOCK), dtype=np.int64))
    memories = *batch.memories, *real.memories[:2], choices.ctypes.data
    numbers = question.site + _DRAW, count, len(choices) - 1
    batch.kernel.imagine(blocks.address, blocks.length, *memories, *numbers)
    batch.carry_on(blocks)
    lives = batch.read(blocks, "players", "life")[:, :games]
    own = lives[question.seat].copy()
    lives[question.seat] = 0
    return np.asarray(own - lives.max(axis=0))


def _legal(real: Batch, question: Asking, options: NDArray[np.int64]) -> NDArray[np.bool_]:
    """Shape (options, games)."""
    asked = real.read(question.blocks, "question", "asked") != 0
    legal = np.empty((len(options), len(asked)), np.bool_)
    for allowed, option in zip(legal, options.clip(NONE - 1, limits.CARD_TYPES), strict=True):
        allowed[:] = asked & ~real.illegal(question, np.full(len(asked), option, np.int8))
    return legal


def _score_table(real: Batch, score: Score) -> NDArray[np.int64]:
    widest = max(int(seat.numbers["most_life"]) for seat in real.lineup.seats)
    margins = np.arange(-widest, widest + 1, dtype=np.float64)
    scores = np.asarray(score(margins), np.float64)
    if scores.shape != margins.shape or not (np.abs(scores) <= 1).all():
        raise ValueError(say("score must give a number from -1 to 1 for each margin"))
    return np.asarray(np.rint(scores * _SCORE_STEPS).astype(np.int64))
