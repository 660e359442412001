"""Plays out a strategy's possible answers, as further batches on the same engine."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .._base import limits
from . import batch
from .kernels.answers import ALL_LEGAL, first_illegal
from .kernels.imagining import imagine, sum_scores
from .kernels.turn import play_on
from .match import Match
from .memory import Memory, borrow

_LANES = 4096
# Scores are summed as whole numbers, so that no decision hangs on a CPU's last bit.
_SCORE_STEPS = 1 << 16


def play_rollouts(
    match: Match,
    real: Memory,
    answers: Sequence[int],
    count: int,
    score: Callable[[NDArray[np.float64]], ArrayLike],
) -> NDArray[np.float64]:
    """See `View.rollouts`."""
    if not 1 <= count <= limits.ROLLOUTS:
        raise ValueError(f"the count of rollouts must be from 1 to {limits.ROLLOUTS}, not {count}")
    seat, options = real.decider.item(), np.array(answers, np.int64)
    legal = _legal(real, options)
    means = np.where(legal, 0.0, -np.inf)
    option, lanes = map(np.ascontiguousarray, np.nonzero(legal & (legal.sum(axis=0) > 1)))
    chosen, sums = options[option], np.empty(len(lanes), np.int64)
    scores = _score_table(real, score)
    with borrow(real.batches.dtype) as memory:
        memory.seat(real.rules, match.imagined_seats(seat), tallying=False)
        memory.seats["decides"] = False
        entries = max(1, _LANES // count)
        for start in range(0, len(lanes), entries):
            part = slice(start, start + entries)
            stream = match.strategy_stream
            imagine(real.batches, memory.batches, stream, lanes[part], chosen[part], int(count))
            play_on(memory.batches)
            sum_scores(memory.batches, seat, scores, sums[part])
    means[option, lanes] = sums / (count * _SCORE_STEPS)
    return means


def _legal(real: Memory, options: NDArray[np.int64]) -> NDArray[np.bool_]:
    """Shape (options, lanes)."""
    lanes = real.lanes.item()
    legal: NDArray[np.bool_] = np.tile(real.asked[:lanes] != 0, (len(options), 1))
    if real.phase in batch.YES_OR_NO_PHASES:
        legal[~np.isin(options, (False, True))] = False
        return legal
    default = real.answer[:lanes].copy()
    for allowed, option in zip(legal, options, strict=True):
        real.answer[:lanes] = np.clip(option, batch.NONE - 1, limits.CARD_TYPES)
        if first_illegal(real.batches) != ALL_LEGAL:
            allowed &= real.mask[:lanes] == 0
    real.answer[:lanes] = default
    return legal


def _score_table(
    real: Memory, score: Callable[[NDArray[np.float64]], ArrayLike]
) -> NDArray[np.int64]:
    widest = int(real.seats["most_life"][: real.players].max())
    margins = np.arange(-widest, widest + 1, dtype=np.float64)
    scores = np.asarray(score(margins), np.float64)
    if scores.shape != margins.shape or not (np.abs(scores) <= 1).all():
        raise ValueError("score must give a number from -1 to 1 for each margin")
    steps: NDArray[np.int64] = np.rint(scores * _SCORE_STEPS).astype(np.int64)
    return steps
