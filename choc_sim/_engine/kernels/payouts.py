"""Healing and mana, whether from a power, a series, a card or a defence face."""

import numpy as np

from ..._game.tally import HEAL, MANA, USES
from ..batch import Batch, Row
from ..jit import kernel
from .rows import count_equal, look_up, total_where


@kernel
def heal(batch: Batch, seat: int, amount: Row) -> None:
    """Heal up to the cap, and leave in `amount` what was healed."""
    life, most = batch.life[seat], batch.seats[seat].most_life
    for lane in range(batch.lanes):
        healed = min(amount[lane], np.int16(most - life[lane]))
        life[lane] += healed
        amount[lane] = healed


@kernel
def move_mana(batch: Batch, amount: Row, source: Row, target: Row) -> None:
    """Move as much as the source holds, and leave in `amount` what was moved."""
    for lane in range(batch.lanes):
        moved = min(amount[lane], source[lane])
        source[lane] -= moved
        target[lane] += moved
        amount[lane] = moved


@kernel
def collect_heal(batch: Batch, seat: int, payouts: Row, index: Row) -> bool:
    if not look_up(batch, payouts.heal, payouts.size, index, batch.amount):
        return False
    heal(batch, seat, batch.amount)
    return True


@kernel
def collect_mana(batch: Batch, seat: int, payouts: Row, index: Row) -> bool:
    if not look_up(batch, payouts.mana, payouts.size, index, batch.amount):
        return False
    move_mana(batch, batch.amount, batch.pool, batch.mana[seat])
    return True


@kernel
def collect(batch: Batch, seat: int, payouts: Row, index: Row, first_source: int) -> None:
    """The seat takes the healing and mana of the indexed payout."""
    totals = batch.counts.actions[seat]
    if collect_heal(batch, seat, payouts, index):
        credit(batch, totals[HEAL][first_source:], batch.amount, index, payouts.heal, payouts.size)
    if collect_mana(batch, seat, payouts, index):
        credit(batch, totals[MANA][first_source:], batch.amount, index, payouts.mana, payouts.size)


@kernel
def steal(batch: Batch, thief: int, victim: int, payouts: Row, index: Row, source: int) -> None:
    if look_up(batch, payouts.steal, payouts.size, index, batch.amount):
        move_mana(batch, batch.amount, batch.mana[victim], batch.mana[thief])
        totals = batch.counts.actions[thief][MANA][source:]
        credit(batch, totals, batch.amount, index, payouts.steal, payouts.size)


@kernel
def drain(batch: Batch, victim: int, payouts: Row, index: Row) -> None:
    if look_up(batch, payouts.drain, payouts.size, index, batch.amount):
        move_mana(batch, batch.amount, batch.mana[victim], batch.pool)


@kernel
def credit(batch: Batch, totals: Row, amount: Row, index: Row, bounds: Row, size: int) -> None:
    """Tally each lane's amount under its index. `bounds` has the most that each entry can give."""
    if batch.tallying:
        for entry in range(size):
            if bounds[entry]:
                totals[entry] += total_where(batch, amount, index, entry, bounds[entry])


@kernel
def count_uses(batch: Batch, seat: int, source: int, index: Row, entry: int) -> None:
    if batch.tallying:
        batch.counts.actions[seat, USES, source] += count_equal(batch, index, entry)
