"""Picks a card, by what it does now and by the hand that it leaves."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from choc_sim import SKIP, compiled

from .lookahead import (
    DICE_DAMAGE,
    LIFE,
    ROWS,
    THEIR_LIFE,
    Games,
    Places,
    Table,
    expected,
    life_values,
)
from .outcomes import ONE, Floats, Moves

Piles = NDArray[np.int32]
"""Shape (cards, games)."""
Plays = NDArray[np.int64]
"""By position, a card with its value and the place to which it most likely leads.

All three share one number, the value highest, so that one `max` keeps the best without a branch.
"""
_CARD_BIT, _VALUE_BIT = 24, 32
_VALUE_STEPS = np.float32(16)
_FORBIDDEN = np.float32(-1e6)


class Keeping(NamedTuple):
    """Worths are in cells of life, for a game with no end in sight."""

    renewal: Floats
    """By card: what the hand gains when this card leaves it and an unknown one is drawn."""
    stripped: Floats
    """By card: the worth of the shield that it takes to stop it, or 0 if none can."""
    half_life: np.float32
    """The life left at which a card that is kept is as likely as not to be played in time."""
    may_skip: bool


@compiled
def best_cards(
    table: Table,
    positions: Floats,
    hand: Piles,
    games: Games,
    shielded: Floats,
    cards: Moves,
    keeping: Keeping,
) -> Plays:
    """The best card, or `SKIP`. `shielded` is the chance that an attack card is stopped."""
    (outcomes, starts), (renewals, stripped, half_life, may_skip) = cards, keeping
    without, places = expected(table, positions, outcomes[starts[-2] :])
    later = _later_life_values(table, positions, half_life)
    best = np.empty(len(games), np.int64)
    for number in range(len(games)):
        best[number] = _play(without[number] if may_skip else _FORBIDDEN, SKIP, places[number])
    for card in range(len(hand)):
        holders = _holders(hand[card], games)
        move, renewal, shield = (
            outcomes[starts[card] : starts[card + 1]],
            renewals[card],
            stripped[card],
        )
        values, places = expected(table, _columns(positions, holders), move)
        for number in range(len(holders)):
            holder, value = holders[number], values[number]
            if shield:
                value += shielded[holder] * (without[holder] + shield * later[holder] - value)
            value += renewal * later[holder]
            best[holder] = max(best[holder], _play(value, card, places[number]))
    return best


def values_of(plays: Plays) -> Floats:
    return (plays >> _VALUE_BIT).astype(np.float32) / _VALUE_STEPS


def cards_of(plays: Plays) -> NDArray[np.int8]:
    return (plays >> _CARD_BIT).astype(np.int8)


def places_of(plays: Plays) -> NDArray[np.int64]:
    return plays & ((1 << _CARD_BIT) - 1)


@compiled
def _play(value: np.float32, card: int, place: np.uint32) -> np.int64:
    steps = np.int64(np.int32(value * _VALUE_STEPS))
    return steps << _VALUE_BIT | (card & 0xFF) << _CARD_BIT | np.int64(place)


@compiled
def chances_to_hold(unseen: Piles, wanted: NDArray[np.bool_], hand_size: int) -> Floats:
    """By game: the chance that a hand dealt from the unseen cards has one of those wanted."""
    count = unseen.shape[1]
    cards, others = np.zeros(count, np.float32), np.zeros(count, np.float32)
    for card in range(len(unseen)):
        is_other = np.float32(not wanted[card])
        for game in range(count):
            copies = np.float32(unseen[card, game])
            cards[game] += copies
            others[game] += copies * is_other
    chances = np.zeros(count, np.float32)
    for dealt in range(hand_size):
        for game in range(count):
            wanted_left = cards[game] - others[game]
            share = min(wanted_left / max(cards[game] - np.float32(dealt), ONE), ONE)
            chances[game] += (ONE - chances[game]) * share
    return chances


@compiled
def _later_life_values(table: Table, positions: Floats, half_life: np.float32) -> Floats:
    """The value of a cell of life that waits in the hand, and is lost if the game ends first."""
    values = life_values(table, positions)
    for number in range(len(values)):
        theirs = positions[THEIR_LIFE, number] - positions[DICE_DAMAGE, number]
        nearer_end = max(min(positions[LIFE, number], theirs), ONE)
        values[number] *= nearer_end / (nearer_end + half_life)
    return values


@compiled
def _holders(copies: NDArray[np.int32], games: Games) -> Places:
    """Which of the games hold the card, found without a branch."""
    holders, found = np.empty(len(games), np.uint32), np.uint64(0)
    for number in range(len(games)):
        holders[found] = number
        found += np.uint64(copies[np.uint64(games[number])] != 0)
    return holders[:found]


@compiled
def _columns(positions: Floats, numbers: Places) -> Floats:
    columns = np.empty((ROWS, len(numbers)), np.float32)
    for column in range(len(numbers)):
        number = numbers[column]
        for row in range(ROWS):
            columns[row, column] = positions[row, number]
    return columns
