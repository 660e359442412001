"""Setting games up: life, mana, the deck and the deal."""

import numpy as np

from ..batch import BEGIN, NOBODY, Batch
from ..jit import compiled, kernel
from .deck import draw_card
from .luck import deal_purpose, give_keys
from .packing import lanes_for
from .rows import copy, fill
from .seats import find_defenders


@compiled
def set_up(batches: Batch, stream: np.uint64, first_game: int, games: int) -> None:
    batch = batches[0]
    batch.first_game, batch.step, batch.phase, batch.series_given = first_game, 0, BEGIN, False
    open_lanes(batch, games)
    give_keys(batch, stream, first_game, 0, batch.lanes)
    _seat_players(batch)
    _deal(batch)
    fill(batch, batch.turns, 0)
    fill(batch, batch.lead_changes, 0)
    fill(batch, batch.leader, NOBODY)
    fill(batch, batch.marks, 0)
    find_defenders(batch)


@kernel
def open_lanes(batch: Batch, games: int) -> None:
    """Number the lanes. Those that only fill the last stripe never run."""
    batch.games, batch.lanes = games, lanes_for(games)
    for lane in range(batch.lanes):
        batch.game[lane] = lane
    for lane in range(batch.lanes):
        batch.running[lane] = batch.game[lane] < np.int16(games)


@kernel
def _seat_players(batch: Batch) -> None:
    pool = int(batch.rules.mana_pool)
    for seat in range(batch.players):
        mana = min(pool, batch.rules.start_mana[seat])
        pool -= mana
        fill(batch, batch.mana[seat], mana)
        fill(batch, batch.life[seat], batch.seats[seat].start_life)
    fill(batch, batch.pool, pool)


@kernel
def _deal(batch: Batch) -> None:
    deck_size = 0
    for card in range(batch.rules.card_types):
        deck_size += batch.rules.copies[card]
        fill(batch, batch.deck[card], batch.rules.copies[card])
    fill(batch, batch.deck_size, deck_size)
    for seat in range(batch.players):
        for card in range(batch.rules.card_types):
            fill(batch, batch.hand[seat][card], 0)
            if card % 8 == 0:
                fill(batch, batch.played[seat][card // 8], 0)
            if batch.rules.stands[card]:
                fill(batch, batch.standing[seat][card], 0)
    fill(batch, batch.drawing, 1)
    for seat in range(batch.players):
        for card in range(batch.rules.hand_size):
            draw_card(batch, seat, deal_purpose(seat, card))
        for card in range(batch.rules.card_types):
            copy(batch, batch.hand[seat][card], batch.opening_hand[seat][card])
