"""Playing a card, and answering one with a shield."""

import numpy as np

from ..._game.tally import FIRST_CARD
from ..batch import ATTACK, NONE, SHIELD, STEAL, Batch, Row
from ..jit import kernel
from . import luck
from .deck import count_hand, draw_card
from .payouts import collect, count_uses, drain, steal
from .rows import anywhere, copy, fill, index_for_seat, index_where, keep_where, look_up


@kernel
def offer_card(batch: Batch) -> None:
    attacker = batch.attacker
    copy(batch, batch.rolling, batch.asked)
    if batch.rules.standing_shield or not batch.rules.hand_size:
        count_hand(batch, attacker)
        keep_where(batch, batch.asked, batch.count)
    _find_first_held(batch, batch.hand[attacker], batch.seats[attacker].card_order)
    copy(batch, batch.held_card, batch.answer)


@kernel
def play_card(batch: Batch) -> None:
    """Play the chosen card, with the effects that need no further decision."""
    attacker = batch.attacker
    cards = batch.seats[attacker].cards
    for lane in range(batch.lanes):
        asked, answer = batch.asked[lane] != 0, batch.answer[lane]
        batch.card[lane] = answer if asked else np.int16(NONE)
        batch.skipped[lane] = asked & (answer == NONE)
    copy(batch, batch.card, batch.held_card)
    for card in range(cards.size):
        _play_from_hand(batch, attacker, card, batch.card)
        if batch.rules.standing_shield and batch.seats[attacker].kind[card] == SHIELD:
            _change_pile(batch, batch.standing[attacker][card], card, 1)
    where_played(batch, ATTACK, batch.attacked)
    if not look_up(batch, cards.damage, cards.size, batch.card, batch.card_damage):
        fill(batch, batch.card_damage, 0)
    collect(batch, attacker, cards, batch.card, FIRST_CARD)
    for defender in range(batch.players):
        if batch.defends[defender]:
            index_for_seat(batch, batch.card, batch.defender, defender, batch.index)
            drain(batch, defender, cards, batch.index)


@kernel
def where_played(batch: Batch, kind: int, out: Row) -> None:
    seat = batch.seats[batch.attacker]
    fill(batch, out, 0)
    for card in range(seat.cards.size):
        if seat.kind[card] == kind:
            wanted = np.int16(card)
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
            seat = np.int16((batch.attacker + distance) % batch.players)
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
            index_for_seat(batch, batch.card, batch.victim, victim, batch.index)
            steal(batch, thief, victim, batch.seats[thief].cards, batch.index, FIRST_CARD)


@kernel
def offer_shield(batch: Batch) -> None:
    defender = batch.decider
    piles = batch.standing if batch.rules.standing_shield else batch.hand
    _find_first_held(batch, piles[defender], batch.seats[defender].shields)
    wanted = np.int16(defender)
    for lane in range(batch.lanes):
        attacked = (batch.attacked[lane] != 0) & (batch.defender[lane] == wanted)
        batch.asked[lane] = attacked & (batch.held_card[lane] != NONE)
    fill(batch, batch.answer, 1)


@kernel
def use_shield(batch: Batch) -> None:
    defender, shield = batch.decider, batch.index
    for lane in range(batch.lanes):
        held = np.int16(batch.held_card[lane])
        used = (batch.asked[lane] != 0) & (batch.answer[lane] != 0)
        shield[lane] = held if used else np.int16(NONE)
        batch.shield[lane] &= shield[lane]  # NONE is all ones
        batch.card_damage[lane] *= ~used
    copy(batch, shield, batch.held_card)
    for card in batch.seats[defender].shields:
        if card == NONE:
            break
        if batch.rules.standing_shield:
            _change_pile(batch, batch.standing[defender][card], card, -1)
        else:
            _play_from_hand(batch, defender, card, shield)
    if not batch.rules.standing_shield:
        for lane in range(batch.lanes):
            batch.drawing[lane] = batch.held_card[lane] != NONE
        draw_card(batch, defender, luck.REPLACEMENT)


@kernel
def refill_hand(batch: Batch) -> None:
    """Draw back up. Only standing shields can have kept a hand short from an earlier turn."""
    attacker, hand_size = batch.attacker, batch.rules.hand_size
    for lane in range(batch.lanes):
        batch.drawing[lane] = (batch.rolling[lane] != 0) & (batch.skipped[lane] == 0)
    for card in range(hand_size):
        draw_card(batch, attacker, luck.DRAW + card)
        if not batch.rules.standing_shield:
            break
        count_hand(batch, attacker)
        for lane in range(batch.lanes):
            batch.drawing[lane] &= batch.count[lane] < hand_size
        if not anywhere(batch, batch.drawing):
            break


@kernel
def _find_first_held(batch: Batch, pile: Row, order: Row) -> None:
    """Fill `batch.held_card` with the first card of the order that the pile holds, or NONE."""
    fill(batch, batch.held_card, NONE)
    for card in order:
        if card == NONE:
            break
        held = pile[card]
        for lane in range(batch.lanes):
            found = batch.held_card[lane]
            batch.held_card[lane] = card if (found == NONE) & (held[lane] != 0) else found


@kernel
def _play_from_hand(batch: Batch, seat: int, card: int, chosen: Row) -> None:
    """`batch.held_card` is the 8-bit twin of `chosen`."""
    _discard(batch, batch.hand[seat][card], batch.played[seat][card >> 3], card, 1 << (card & 7))
    count_uses(batch, seat, FIRST_CARD + card, chosen, card)


@kernel
def _discard(batch: Batch, hand: Row, played: Row, card: int, bit: int) -> None:
    wanted = np.int8(card)
    for lane in range(batch.lanes):
        plays = batch.held_card[lane] == wanted
        hand[lane] -= plays
        played[lane] |= np.uint8(bit) if plays else np.uint8(0)


@kernel
def _change_pile(batch: Batch, pile: Row, card: int, change: int) -> None:
    wanted = np.int8(card)
    for lane in range(batch.lanes):
        pile[lane] += change * (batch.held_card[lane] == wanted)
