"""What passes between the kernels and a strategy: its answers and its random numbers."""

import numpy as np
from numpy.typing import NDArray

from ..batch import AIM, CARD, NONE, VICTIM, Batch, Row
from ..jit import compiled, inline, kernel
from . import luck
from .rows import anywhere

ALL_LEGAL = -1
_OUT_OF_RANGE = -2
CERTAIN = 2**31 - 1


@compiled
def narrow(batches: Batch, answers: NDArray[np.int64]) -> None:
    """Take answers that may not fit a row. NumPy would wrap them, perhaps to legal ones."""
    batch = batches[0]
    for lane in range(batch.lanes):
        answer = answers[lane]
        batch.answer[lane] = answer if np.int16(answer) == answer else _OUT_OF_RANGE


@compiled
def first_illegal(batches: Batch) -> int:
    """The first lane whose aim, card or victim is illegal. `batch.mask` then has them all."""
    batch = batches[0]
    if not _find_illegal(batch):
        return ALL_LEGAL
    lane = 0
    while not batch.mask[lane]:
        lane += 1
    return lane


@kernel
def _find_illegal(batch: Batch) -> bool:
    """Mask the lanes that were asked and whose answer the rules do not allow."""
    seat, illegal = batch.decider, batch.mask
    aims = 0 if batch.phase in (CARD, VICTIM) else batch.seats[seat].aims
    may_skip = batch.phase == CARD and batch.rules.card_optional
    for lane in range(batch.lanes):
        answer = batch.answer[lane]
        legal = (np.uint16(answer) < np.uint16(aims)) | may_skip & (answer == NONE)
        illegal[lane] = (batch.asked[lane] != 0) & ~legal
    if batch.phase == CARD:
        for card in range(batch.rules.card_types):
            _allow(batch, card, batch.hand[seat][card])
    if batch.phase == VICTIM:
        for victim in range(batch.players):
            if victim != seat:
                _allow(batch, victim, batch.life[victim])
    return anywhere(batch, illegal)


@kernel
def _allow(batch: Batch, answer: int, available: Row) -> None:
    wanted = np.int16(answer)
    for lane in range(batch.lanes):
        batch.mask[lane] &= (batch.answer[lane] != wanted) | (available[lane] == 0)


@compiled
def roll_for_worths(batches: Batch, all_chances: NDArray[np.float64]) -> None:
    """Draw from each lane's chances, shape (lanes, series), and answer with the series."""
    batch = batches[0]
    luck.draw_luck(batch, luck.SERIES if batch.phase == AIM else luck.EXTRA_SERIES)
    for lane in range(batch.lanes):
        if batch.asked[lane]:
            chances = all_chances[lane]
            series, chance = len(chances), 0.0
            while series > 0 and batch.luck[lane] >> 1 >= np.rint(chance * CERTAIN):
                series -= 1
                chance += chances[series]
            within = batch.luck[lane] >> 1 < np.rint(chance * CERTAIN)
            batch.answer[lane] = series if within else NONE
    batch.series_given = True


@inline
def strategy_key(batch: Batch, stream: np.uint64, lane: int, draw: int) -> np.uint64:
    """A key for the deciding strategy. It comes from a stream that the game itself never uses."""
    key = luck.branch(stream, batch.first_game + batch.game[lane])
    decision = (batch.step * 8 + batch.phase) * 4 + batch.decider
    return luck.branch(key, decision << 32 | draw)


@compiled
def strategy_random(batches: Batch, stream: np.uint64, draw: int, out: NDArray[np.float64]) -> None:
    batch = batches[0]
    for lane in range(batch.lanes):
        out[lane] = np.int32(strategy_key(batch, stream, lane, draw) >> np.uint64(33)) * 2.0**-31
