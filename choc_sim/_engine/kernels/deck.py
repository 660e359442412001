"""The deck and the discards. Drawing at random from counts is drawing from a shuffled pile."""

import numpy as np

from ..batch import Batch, Row
from ..jit import kernel
from . import luck
from .rows import add, fill, keep_where, subtract


@kernel
def draw_card(batch: Batch, seat: int, purpose: int) -> None:
    """The seat draws one card where `batch.drawing` is set, if the deck or discards hold one."""
    if _find_empty_decks(batch):
        _reshuffle(batch)
    luck.draw_luck(batch, purpose)
    position, deck_size, count = batch.position, batch.deck_size, batch.count.dtype.type
    for lane in range(batch.lanes):
        position[lane] = luck.below(batch.luck[lane], deck_size[lane])
    for lane in range(batch.lanes):
        draws = (batch.drawing[lane] != 0) & (deck_size[lane] != 0)
        deck_size[lane] -= draws
        position[lane] |= count(draws - 1)  # all ones: past the end of any deck
    for card in range(batch.rules.card_types):
        deck, hand = batch.deck[card], batch.hand[seat][card]
        for lane in range(batch.lanes):
            # Unsigned: once past its card, the position wraps round and meets no other.
            copies, found = deck[lane], position[lane] < deck[lane]
            position[lane] -= copies
            deck[lane] = copies - found
            hand[lane] += found


@kernel
def count_hand(batch: Batch, seat: int) -> None:
    """Fill `batch.count` with the number of cards that the seat holds."""
    fill(batch, batch.count, 0)
    for card in range(batch.rules.card_types):
        add(batch, batch.hand[seat][card], batch.count)


@kernel
def discard_all(batch: Batch, seat: int, staying: Row) -> None:
    for card in range(batch.rules.card_types):
        keep_where(batch, batch.hand[seat][card], staying)
        if batch.rules.stands[card]:
            keep_where(batch, batch.standing[seat][card], staying)


@kernel
def _find_empty_decks(batch: Batch) -> bool:
    found = np.int8(0)
    for lane in range(batch.lanes):
        empty = (batch.drawing[lane] != 0) & (batch.deck_size[lane] == 0)
        batch.reshuffling[lane] = empty
        found = np.int8(found | empty)
    return bool(found)


@kernel
def _reshuffle(batch: Batch) -> None:
    discards = batch.position
    for card in range(batch.rules.card_types):
        fill(batch, discards, batch.rules.copies[card])
        for seat in range(batch.players):
            subtract(batch, batch.hand[seat][card], discards)
            if batch.rules.stands[card]:
                subtract(batch, batch.standing[seat][card], discards)
        keep_where(batch, discards, batch.reshuffling)
        add(batch, discards, batch.deck[card])
        add(batch, discards, batch.deck_size)
