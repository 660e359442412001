"""The attack dice. An aim fixes the chance of each series, so one random number picks it."""

import numpy as np

from ..._game.tally import DAMAGE, FIRST_CARD, FIRST_SERIES, HEAL, MANA
from ..batch import NONE, Batch, Row
from ..jit import kernel
from . import luck
from .payouts import collect, collect_heal, collect_mana, count_uses, credit
from .rows import add, copy, fill, index_where, look_up


@kernel
def offer_aim(batch: Batch, rolling: Row) -> None:
    copy(batch, rolling, batch.asked)
    fill(batch, batch.answer, 0)


@kernel
def roll_dice(batch: Batch) -> None:
    attacker = batch.attacker
    board = batch.seats[attacker].series
    _claim_series(batch, luck.SERIES, batch.series, batch.dice_damage)
    collect(batch, attacker, board, batch.series, FIRST_SERIES)
    if look_up(batch, board.sure_damage, board.size, batch.series, batch.amount):
        add(batch, batch.amount, batch.sure_damage)
    for series in range(board.size):
        count_uses(batch, attacker, FIRST_SERIES + series, batch.series, series)


@kernel
def roll_extra_dice(batch: Batch) -> None:
    """Roll again, and tally what comes of it under the card that allowed it."""
    attacker = batch.attacker
    board, series = batch.seats[attacker].series, batch.extra_series
    if not batch.anyone_asked:
        fill(batch, series, NONE)
        fill(batch, batch.extra_damage, 0)
        return
    _claim_series(batch, luck.EXTRA_SERIES, series, batch.extra_damage)
    if collect_heal(batch, attacker, board, series):
        credit_extra_dice(batch, HEAL, batch.amount)
    if collect_mana(batch, attacker, board, series):
        credit_extra_dice(batch, MANA, batch.amount)
    if look_up(batch, board.sure_damage, board.size, series, batch.amount):
        add(batch, batch.amount, batch.sure_damage)
        credit_extra_dice(batch, DAMAGE, batch.amount)


@kernel
def credit_extra_dice(batch: Batch, measure: int, amount: Row) -> None:
    seat = batch.seats[batch.attacker]
    totals = batch.counts.actions[batch.attacker][measure][FIRST_CARD:]
    credit(batch, totals, amount, batch.card, seat.extra_dice_bound, seat.cards.size)


@kernel
def _claim_series(batch: Batch, purpose: int, series: Row, damage: Row) -> None:
    seat = batch.seats[batch.attacker]
    if batch.series_given:
        index_where(batch, batch.answer, batch.asked, series)
        batch.series_given = False
    else:
        fill(batch, series, NONE)
        luck.draw_luck(batch, purpose)
        for aim in range(seat.aims):
            if seat.aims == 1 or _aiming(batch, aim):
                aiming = batch.asked if seat.aims == 1 else batch.mask
                _draw_series(batch, seat.odds[purpose][aim], seat.series.size)
                _keep_series(batch, batch.steps, aiming, series)
    if not look_up(batch, seat.series.damage, seat.series.size, series, damage):
        fill(batch, damage, 0)


@kernel
def _aiming(batch: Batch, aim: int) -> bool:
    """Mask the lanes that roll with this aim, and say whether there are any."""
    wanted, found = np.int16(aim), np.int16(0)
    for lane in range(batch.lanes):
        aiming = (batch.asked[lane] != 0) & (batch.answer[lane] == wanted)
        batch.mask[lane] = aiming
        found = np.int16(found | aiming)
    return bool(found)


@kernel
def _draw_series(batch: Batch, odds: Row, size: int) -> None:
    """Count in `batch.steps` the falling odds that the luck is within; past the board, 0."""
    # Six compares a pass: they fit in registers, and cover most boards at once.
    for first in range(0, max(size, 1), 6):
        a, b, c = odds[first], odds[first + 1], odds[first + 2]
        d, e, f = odds[first + 3], odds[first + 4], odds[first + 5]
        for lane in range(batch.lanes):
            roll, before = np.int32(batch.luck[lane] >> 1), batch.steps[lane] * (first > 0)
            within = (roll < a) + (roll < b) + (roll < c) + (roll < d) + (roll < e) + (roll < f)
            batch.steps[lane] = before + within


@kernel
def _keep_series(batch: Batch, steps: Row, aiming: Row, series: Row) -> None:
    """Step on from NONE, where the dice were rolled with this aim."""
    for lane in range(batch.lanes):
        series[lane] += np.int16(steps[lane]) * (aiming[lane] != 0)
