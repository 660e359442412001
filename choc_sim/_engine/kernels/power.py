"""The power: paid for with mana, in place of dice and card."""

import numpy as np

from ..._game.tally import POWER
from ..batch import NOBODY, NONE, Batch
from ..jit import kernel
from .payouts import collect, count_uses
from .rows import fill


@kernel
def offer_power(batch: Batch) -> None:
    mana, cost = batch.mana[batch.attacker], batch.seats[batch.attacker].power_cost
    for lane in range(batch.lanes):
        batch.asked[lane] = (batch.defender[lane] != NOBODY) & (mana[lane] >= cost)
    fill(batch, batch.answer, 1)


@kernel
def use_power(batch: Batch) -> None:
    """Pay for the power where it was chosen. Everywhere else the attacker rolls."""
    attacker = batch.attacker
    seat, mana = batch.seats[attacker], batch.mana[attacker]
    for lane in range(batch.lanes):
        used = (batch.asked[lane] != 0) & (batch.answer[lane] != 0)
        batch.rolling[lane] = (batch.defender[lane] != NOBODY) & ~used
        batch.power[lane] = np.int16(0) if used else np.int16(NONE)
    cost, damage = seat.power_cost, seat.power.sure_damage[0]
    for lane in range(batch.lanes):
        used = batch.power[lane] != NONE
        mana[lane] -= cost * used
        batch.pool[lane] += cost * used
        batch.sure_damage[lane] = damage * used
    collect(batch, attacker, seat.power, batch.power, POWER)
    count_uses(batch, attacker, POWER, batch.power, 0)
