"""One step of look-ahead into a duel's tables, game by game."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from choc_sim import SKIP, compiled

from .outcomes import Outcome, damage_dealt, mana_after

POSITION = np.dtype(
    [
        *((field, "i4") for field in ("life", "their_life", "mana", "their_mana", "pool")),
        ("dice_damage", "i4"),
        ("shielded", "f4"),  # the chance that an attack card is stopped
        ("game", "i4"),
    ]
)
"""One game as the attacker sees it, in cells."""
Position = Any
Records = NDArray[np.void]
Table = NDArray[np.int16]
Floats = NDArray[np.float32]


@compiled
def expected(table: Table, positions: Records, which: NDArray[np.intp], move: Records) -> Floats:
    """The mean value of the move's outcomes, in some of the positions."""
    values = np.empty(len(which), np.float32)
    for place in range(len(which)):
        position, total = positions[which[place]], np.float32(0)
        for outcome in move:
            total += outcome.chance * np.float32(table[_landing(table.shape, position, outcome)])
        values[place] = total
    return values


@compiled
def life_values(table: Table, positions: Records) -> Floats:
    """The table's slope: what one more cell of lead in life is worth in each position."""
    full, their_full = table.shape[2] - 1, table.shape[3] - 1
    values = np.empty(len(positions), np.float32)
    for place in range(len(positions)):
        position = positions[place]
        mana, their_mana, life = position.mana, position.their_mana, position.life
        theirs = max(position.their_life - position.dice_damage, 1)
        ahead = table[mana, their_mana, min(life + 2, full), max(theirs - 2, 1)]
        behind = table[mana, their_mana, max(life - 2, 1), min(theirs + 2, their_full)]
        values[place] = (ahead - behind) / 8
    return values


@compiled
def best_cards(
    table: Table,
    positions: Records,
    hand: NDArray[np.int32],
    outcomes: Records,
    starts: NDArray[np.int64],
    keeping: Any,
) -> tuple[NDArray[np.int64], Floats]:
    """The card to play in each position, or `SKIP`, and its value with the hand that it leaves."""
    count = len(positions)
    holders = np.arange(count)
    without = expected(table, positions, holders, outcomes[starts[-2] :])
    later = life_values(table, positions)
    best, chosen = without.copy(), np.empty(count, np.int64)
    for place in range(count):
        position = positions[place]
        nearer_end = max(min(position.life, position.their_life - position.dice_damage), 1)
        later[place] *= nearer_end / (nearer_end + keeping.half_life)
        chosen[place] = SKIP
    for card in range(len(hand)):
        held = 0
        for place in range(count):  # Without a branch, which would be guessed wrong too often.
            holders[held] = place
            held += hand[card, positions[place].game] > 0
        move = outcomes[starts[card] : starts[card + 1]]
        values = expected(table, positions, holders[:held], move)
        for holder in range(held):
            place, value = holders[holder], values[holder]
            if keeping.attacks[card]:
                stopped = without[place] + keeping.shield * later[place]
                value += positions[place].shielded * (stopped - value)
            value += keeping.renewal[card] * later[place]
            rival, rival_value = chosen[place], best[place]
            better = (value > rival_value) | ((rival == SKIP) & (not keeping.may_skip))
            chosen[place] = card if better else rival
            best[place] = value if better else rival_value
    return chosen, best


@compiled
def aims_after(
    aims: NDArray[np.uint8], positions: Records, cards: NDArray[np.int64], effects: Records
) -> NDArray[np.uint8]:
    """The best aim in each position once its card has had its effect. `SKIP`'s is the last."""
    chosen = np.empty(len(positions), np.uint8)
    for place in range(len(positions)):
        chosen[place] = aims[_landing(aims.shape, positions[place], effects[cards[place]])]
    return chosen


@compiled
def _landing(shape: tuple[int, ...], position: Position, outcome: Outcome) -> Any:
    """The cell to which the outcome leads. Unsigned, to spare Numba's test for a negative index."""
    mana, their_mana = mana_after(outcome, position.mana, position.their_mana, position.pool)
    left = position.their_life - damage_dealt(outcome, position.dice_damage)
    return (
        np.uint64(min(mana, shape[0] - 1)),
        np.uint64(min(their_mana, shape[1] - 1)),
        np.uint64(min(max(position.life + outcome.life, 0), shape[2] - 1)),
        np.uint64(min(left + outcome.their_heal, shape[3] - 1) * (left > 0)),
    )
