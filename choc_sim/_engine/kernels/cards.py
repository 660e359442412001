"""Playing a card, and answering one with a shield."""

import numpy as np

from ..._jit import kernel
from ..batch import ATTACK, NONE, SHIELD, STEAL, Batch, Row
from ..tally import FIRST_CARD
from . import luck
from .deck import count_hand, draw_card
from .payouts import collect, count_uses, drain, steal
from .rows import anywhere, copy, equals, fill, index_where, look_up


@kernel
def offer_card(batch: Batch) -> None:
    attacker = batch.attacker
    if batch.rules.standing_shield or not batch.rules.hand_size:
        count_hand(batch, attacker)
        for lane in range(batch.lanes):
            batch.asked[lane] = (batch.rolling[lane] != 0) & (batch.count[lane] != 0)
    else:
        copy(batch, batch.rolling, batch.asked)
    _first_held(batch, batch.hand[attacker], batch.seats[attacker].card_order, batch.answer)


@kernel
def play_card(batch: Batch) -> None:
    """Play the chosen card, with the effects that need no further decision."""
    attacker = batch.attacker
    cards = batch.seats[attacker].cards
    index_where(batch, batch.answer, batch.asked, batch.card)
    for lane in range(batch.lanes):
        skipped = (batch.asked[lane] != 0) & (batch.card[lane] == NONE)
        batch.drawing[lane] = (batch.rolling[lane] != 0) & ~skipped
    for card in range(cards.size):
        _play_from_hand(batch, attacker, card, batch.card)
        if batch.rules.standing_shield and batch.seats[attacker].kind[card] == SHIELD:
            _move_where_chosen(batch, batch.standing[attacker][card], card, batch.card, 1)
    where_played(batch, ATTACK, batch.attacked)
    if not look_up(batch, cards.damage, cards.size, batch.card, batch.card_damage):
        fill(batch, batch.card_damage, 0)
    collect(batch, attacker, cards, batch.card, FIRST_CARD)
    for defender in range(batch.players):
        if batch.defends[defender]:
            _card_against(batch, batch.defender, defender, batch.index)
            drain(batch, defender, cards, batch.index)


@kernel
def where_played(batch: Batch, kind: int, out: Row) -> None:
    seat = batch.seats[batch.attacker]
    fill(batch, out, 0)
    for card in range(seat.cards.size):
        if seat.kind[card] == kind:
            wanted = np.int8(card)
            for lane in range(batch.lanes):
                out[lane] |= batch.card[lane] == wanted


@kernel
def offer_victim(batch: Batch) -> None:
    """By default, the living opponent with most mana; among equals, the nearest to the left."""
    where_played(batch, STEAL, batch.asked)
    copy(batch, batch.defender, batch.answer)
    if batch.players > 2:
        most = batch.amount
        fill(batch, most, -1)
        for distance in range(1, batch.players):
            seat = np.int8((batch.attacker + distance) % batch.players)
            life, mana = batch.life[seat], batch.mana[seat]
            for lane in range(batch.lanes):
                held, best, victim = mana[lane], most[lane], batch.answer[lane]
                richer = (life[lane] > 0) & (held > best)
                most[lane] = held if richer else best
                batch.answer[lane] = seat if richer else victim


@kernel
def steal_mana(batch: Batch) -> None:
    thief = batch.attacker
    index_where(batch, batch.answer, batch.asked, batch.victim)
    for victim in range(batch.players):
        if victim != thief:
            _card_against(batch, batch.victim, victim, batch.index)
            steal(batch, thief, victim, batch.seats[thief].cards, batch.index, FIRST_CARD)


@kernel
def offer_shield(batch: Batch) -> None:
    defender = batch.decider
    piles = batch.standing if batch.rules.standing_shield else batch.hand
    _first_held(batch, piles[defender], batch.seats[defender].shields, batch.held_shield)
    wanted = np.int8(defender)
    for lane in range(batch.lanes):
        attacked = (batch.attacked[lane] != 0) & (batch.defender[lane] == wanted)
        batch.asked[lane] = attacked & (batch.held_shield[lane] != NONE)
    fill(batch, batch.answer, 1)


@kernel
def use_shield(batch: Batch) -> None:
    defender, shield = batch.decider, batch.index
    for lane in range(batch.lanes):
        held = batch.held_shield[lane]
        used = (batch.asked[lane] != 0) & (batch.answer[lane] != 0)
        shield[lane] = held if used else np.int8(NONE)
        batch.shield[lane] &= shield[lane]  # NONE is all ones
        batch.mask[lane] = used
    for lane in range(batch.lanes):
        batch.card_damage[lane] *= batch.mask[lane] == 0
    for card in batch.seats[defender].shields:
        if card == NONE:
            break
        if batch.rules.standing_shield:
            _move_where_chosen(batch, batch.standing[defender][card], card, shield, -1)
        else:
            _play_from_hand(batch, defender, np.int64(card), shield)
    if not batch.rules.standing_shield:
        draw_card(batch, defender, batch.mask, luck.REPLACEMENT)


@kernel
def refill_hand(batch: Batch) -> None:
    """Draw back up. Only standing shields can have kept a hand short from an earlier turn."""
    attacker, drawing = batch.attacker, batch.drawing
    for card in range(batch.rules.hand_size):
        draw_card(batch, attacker, drawing, luck.DRAW + card)
        if not batch.rules.standing_shield:
            break
        count_hand(batch, attacker)
        for lane in range(batch.lanes):
            drawing[lane] &= batch.count[lane] < batch.rules.hand_size
        if not anywhere(batch, drawing):
            break


@kernel
def _first_held(batch: Batch, pile: Row, order: Row, out: Row) -> None:
    """The first card of the order that the pile holds, or NONE."""
    fill(batch, out, NONE)
    for card in order:
        if card == NONE:
            break
        held = pile[card]
        for lane in range(batch.lanes):
            chosen = out[lane]
            out[lane] = card if (chosen == NONE) & (held[lane] != 0) else chosen


@kernel
def _play_from_hand(batch: Batch, seat: int, card: int, chosen: Row) -> None:
    hand, played = batch.hand[seat][card], batch.played[seat][card >> 3]
    wanted, bit = np.int8(card), np.uint8(1 << (card & 7))
    for lane in range(batch.lanes):
        plays = chosen[lane] == wanted
        hand[lane] -= plays
        played[lane] |= bit * plays
    count_uses(batch, seat, FIRST_CARD + card, chosen, card)


@kernel
def _move_where_chosen(batch: Batch, pile: Row, card: int, chosen: Row, change: int) -> None:
    wanted = np.int8(card)
    for lane in range(batch.lanes):
        pile[lane] += change * (chosen[lane] == wanted)


@kernel
def _card_against(batch: Batch, target: Row, seat: int, out: Row) -> None:
    """The card played, in the lanes where `target` is this seat."""
    equals(batch, target, seat, batch.mask)
    index_where(batch, batch.card, batch.mask, out)
