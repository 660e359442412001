"""Who leads after each round. A finished game reads the same however often it is read."""

import numpy as np

from ..batch import MID_GAME, NOBODY, Batch
from ..jit import kernel
from .rows import fill


@kernel
def read_lead(batch: Batch) -> None:
    top, first, halved = batch.amount, batch.index, batch.mask
    fill(batch, top, -1)
    fill(batch, halved, 0)
    for seat in range(batch.players):
        life, half, number = batch.life[seat], batch.seats[seat].start_life // 2, np.int16(seat)
        for lane in range(batch.lanes):
            own, best, ahead = life[lane], top[lane], first[lane]
            ahead = np.int16(NOBODY) if own == best else ahead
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
    """`batch.mask` has where somebody is down to half, and `batch.amount` the highest life."""
    mid_game, found = batch.mask, np.int16(0)
    for lane in range(batch.lanes):
        unmarked = np.int16(batch.marks[lane] & MID_GAME) == 0
        now = (mid_game[lane] != 0) & (batch.running[lane] != 0) & unmarked
        mid_game[lane] = now
        found = np.int16(found | now)
    if found:
        for seat in range(batch.players):
            _mark_if_behind(batch, seat, MID_GAME | 1 << seat)


@kernel
def _mark_if_behind(batch: Batch, seat: int, behind: int) -> None:
    life = batch.life[seat]
    for lane in range(batch.lanes):
        marks = np.int16(behind) if life[lane] < batch.amount[lane] else np.int16(MID_GAME)
        batch.marks[lane] |= marks if batch.mask[lane] else np.int16(0)
