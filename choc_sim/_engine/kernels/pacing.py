"""Who leads after each round. A finished game reads the same however often it is read."""

import numpy as np

from ..._jit import kernel
from ..batch import NOBODY, Batch
from .rows import fill

MID_GAME = np.uint8(0x80)


@kernel
def read_lead(batch: Batch) -> None:
    top, first, halved = batch.top_life, batch.index, batch.mask
    fill(batch, top, -1)
    fill(batch, halved, 0)
    for seat in range(batch.players):
        life, half, number = batch.life[seat], batch.seats[seat].start_life // 2, np.int8(seat)
        for lane in range(batch.lanes):
            own, best, ahead = life[lane], top[lane], first[lane]
            ahead = np.int8(NOBODY) if own == best else ahead
            first[lane] = number if own > best else ahead
            top[lane] = max(own, best)
            halved[lane] |= own <= np.int16(half)
    for lane in range(batch.lanes):
        before, now = batch.leader[lane], first[lane]
        batch.lead_changes[lane] += (before != NOBODY) & (now != NOBODY) & (now != before)
        batch.leader[lane] = before if now == NOBODY else now
    _note_who_is_behind(batch)


@kernel
def _note_who_is_behind(batch: Batch) -> None:
    mid_game = batch.mask
    for lane in range(batch.lanes):
        mid_game[lane] &= (batch.running[lane] != 0) & (batch.behind[lane] == 0)
        batch.behind[lane] |= MID_GAME * (mid_game[lane] != 0)
    for seat in range(batch.players):
        life, bit = batch.life[seat], np.uint8(1 << seat)
        for lane in range(batch.lanes):
            trails = (mid_game[lane] != 0) & (life[lane] < batch.top_life[lane])
            batch.behind[lane] |= bit * trails
