"""The defence roll, the damage and what follows from them."""

import numpy as np

from ..._game.tally import DAMAGE, FIRST_CARD, FIRST_SERIES, POWER, USES
from ..batch import FACES, FIRST_FACE, NONE, Batch, Row
from ..jit import kernel
from . import luck
from .dice import credit_extra_dice
from .payouts import collect, credit, drain, steal
from .rows import count_equal, equals, index_where, look_up, unset_outside


@kernel
def roll_defence(batch: Batch) -> None:
    rules = batch.rules
    on_miss, after_power = rules.defence_on_miss, rules.defence_after_power
    luck.draw_luck(batch, luck.DEFENCE)
    for lane in range(batch.lanes):
        batch.face[lane] = luck.below(batch.luck[lane], FACES)
    if on_miss and not after_power:
        unset_outside(batch, batch.face, batch.rolling)
        return
    for lane in range(batch.lanes):
        pending = batch.dice_damage[lane] | batch.extra_damage[lane]
        pending |= batch.card_damage[lane] | batch.sure_damage[lane]
        after_dice = (batch.rolling[lane] != 0) & (on_miss | (pending != 0))
        batch.mask[lane] = after_dice | (after_power & (batch.power[lane] != NONE))
    unset_outside(batch, batch.face, batch.mask)


@kernel
def defend(batch: Batch, defender: int) -> None:
    """Settle the turn in the lanes where this seat defends."""
    attacker, faces, face = batch.attacker, batch.seats[defender].faces, batch.index
    equals(batch, batch.defender, defender, batch.mask)
    index_where(batch, batch.face, batch.mask, face)
    if batch.tallying:
        rolls = batch.lanes - count_equal(batch, face, NONE)
        batch.counts.actions[defender, USES, FIRST_FACE] += rolls
    _block(batch, faces, face)
    _wound(batch, defender)
    if batch.rules.dying_counter:  # The counter lands before the fallen are left out.
        _counter(batch, defender, face)
    unset_outside(batch, face, batch.mask)
    if not batch.rules.dying_counter:
        _counter(batch, defender, face)
    collect(batch, defender, faces, face, FIRST_FACE)
    if batch.seats[attacker].takes_mana or batch.seats[defender].takes_mana:
        _take_mana(batch, defender, face)


@kernel
def credit_damage(batch: Batch) -> None:
    """Tally the damage that landed. Sure damage always does, so it follows from the uses."""
    seat, totals = batch.seats[batch.attacker], batch.counts.actions[batch.attacker][DAMAGE]
    board, cards = seat.series, seat.cards
    credit(batch, totals[FIRST_SERIES:], batch.dice_damage, batch.series, board.damage, board.size)
    credit(batch, totals[FIRST_CARD:], batch.card_damage, batch.card, cards.damage, cards.size)
    credit_extra_dice(batch, DAMAGE, batch.extra_damage)


@kernel
def _block(batch: Batch, faces: Row, face: Row) -> None:
    """Take what the face stops off the pending damage: the first roll's, then the card's."""
    stopped, percent = batch.amount, batch.other_amount
    covers_card = batch.rules.block_covers_card
    blocks = look_up(batch, faces.block, FACES, face, stopped)
    if look_up(batch, faces.block_percent, FACES, face, percent):
        for lane in range(batch.lanes):
            block = stopped[lane] * blocks
            damage = batch.dice_damage[lane] + batch.extra_damage[lane]
            damage += batch.card_damage[lane] * covers_card
            left = max(np.int32(damage - block), np.int32(0))
            stopped[lane] = block + np.uint32(left * percent[lane]) // np.uint32(100)
    elif not blocks:
        return
    _absorb(batch, stopped, batch.dice_damage)
    _absorb(batch, stopped, batch.extra_damage)
    if covers_card:
        _absorb(batch, stopped, batch.card_damage)


@kernel
def _absorb(batch: Batch, block: Row, damage: Row) -> None:
    for lane in range(batch.lanes):
        absorbed = min(block[lane], damage[lane])
        damage[lane] -= absorbed
        block[lane] -= absorbed


@kernel
def _wound(batch: Batch, defender: int) -> None:
    """Deal the pending damage within the mask, and narrow the mask to those who survive it."""
    life = batch.life[defender]
    for lane in range(batch.lanes):
        damage = batch.dice_damage[lane] + batch.extra_damage[lane]
        damage += batch.card_damage[lane] + batch.sure_damage[lane]
        hit = batch.mask[lane] != 0
        left = max(np.int16(life[lane] - damage * hit), np.int16(0))
        life[lane] = left
        batch.mask[lane] = hit & (left > 0)


@kernel
def _counter(batch: Batch, defender: int, face: Row) -> None:
    counters, life = batch.seats[defender].faces.damage, batch.life[batch.attacker]
    if look_up(batch, counters, FACES, face, batch.amount):
        for lane in range(batch.lanes):
            life[lane] = max(np.int16(life[lane] - batch.amount[lane]), np.int16(0))
        totals = batch.counts.actions[defender][DAMAGE][FIRST_FACE:]
        credit(batch, totals, batch.amount, face, counters, FACES)


@kernel
def _take_mana(batch: Batch, defender: int, face: Row) -> None:
    """Last of all, if both live: the power's steal and drain, then the face's."""
    attacker, used = batch.attacker, batch.other_index
    power, faces = batch.seats[attacker].power, batch.seats[defender].faces
    life = batch.life[attacker]
    for lane in range(batch.lanes):
        batch.mask[lane] &= life[lane] > 0
    index_where(batch, batch.power, batch.mask, used)
    unset_outside(batch, face, batch.mask)
    steal(batch, attacker, defender, power, used, POWER)
    drain(batch, defender, power, used)
    steal(batch, defender, attacker, faces, face, FIRST_FACE)
    drain(batch, attacker, faces, face)
