"""One step of look-ahead into a duel's tables, for many positions at once.

Positions have shape (ROWS, games), in cells, with the rows named below. Places in a table are
worked out in one loop and read in another: the first is then vectorised, and the second's cache
misses overlap. Indices are unsigned to spare Numba's test for a negative one.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from choc_sim import compiled

from .outcomes import ONE, ZERO, Amount, Floats, Outcome, Outcomes, damage_dealt, mana_after

ROWS = 6
MANA, THEIR_MANA, LIFE, THEIR_LIFE, POOL, DICE_DAMAGE = range(ROWS)
_SPAN = np.float32(2)

Table = NDArray[np.int16]
Places = NDArray[np.uint32]
Games = NDArray[np.intp]
Shape = tuple[int, ...]


@compiled
def locate(amounts: tuple[NDArray[np.int32], ...], cells: Floats, games: Games) -> Floats:
    """The positions of these games. `cells` has, for each row, the cell of each amount."""
    positions = np.empty((len(amounts), len(games)), np.float32)
    for row in range(len(amounts)):
        amount, last = amounts[row], cells.shape[1] - 1
        for number in range(len(games)):
            counted = min(max(amount[np.uint64(games[number])], 0), last)
            positions[row, number] = cells[row, np.uint64(counted)]
    return positions


@compiled
def expected(table: Table, positions: Floats, move: Outcomes) -> tuple[Floats, Places]:
    """In each position: the mean value of the move, and where its likeliest outcome leads."""
    count, flat = positions.shape[1], table.reshape(-1)
    values, places = np.zeros(count, np.float32), np.empty(count, np.uint32)
    planes, last_change = np.empty(count, np.float32), (np.inf, np.inf, np.inf)
    for outcome in move:
        change = float(outcome.mana), float(outcome.their_mana), float(outcome.steal)
        if change != last_change:  # Most faces of the defence die move no mana.
            _land_mana(table.shape, positions, outcome, planes)
            last_change = change
        _land_life(table.shape, positions, outcome, planes, places)
        chance = outcome.chance
        for number in range(count):
            values[number] += chance * np.float32(flat[places[number]])
    return values, places


@compiled
def life_values(table: Table, positions: Floats) -> Floats:
    """The table's slope: what one more cell of lead in life is worth in each position."""
    count, flat, shape = positions.shape[1], table.reshape(-1), table.shape
    ahead, behind = np.empty(count, np.uint32), np.empty(count, np.uint32)
    for number in range(count):
        plane = _plane(shape, positions[MANA, number], positions[THEIR_MANA, number])
        life = positions[LIFE, number]
        theirs = max(positions[THEIR_LIFE, number] - positions[DICE_DAMAGE, number], ONE)
        ahead[number] = _place(shape, plane, life + _SPAN, max(theirs - _SPAN, ONE))
        behind[number] = _place(shape, plane, max(life - _SPAN, ONE), theirs + _SPAN)
    values = np.empty(count, np.float32)
    for number in range(count):
        rise = np.float32(flat[ahead[number]] - flat[behind[number]])
        values[number] = rise / np.float32(4 * _SPAN)
    return values


@compiled
def _land_mana(shape: Shape, positions: Floats, outcome: Outcome, planes: Floats) -> None:
    for number in range(len(planes)):
        mana, their_mana = mana_after(
            outcome, positions[MANA, number], positions[THEIR_MANA, number], positions[POOL, number]
        )
        planes[number] = _plane(shape, mana, their_mana)


@compiled
def _land_life(
    shape: Shape, positions: Floats, outcome: Outcome, planes: Floats, places: Places
) -> None:
    for number in range(len(places)):
        life = max(positions[LIFE, number] + outcome.life, ZERO)
        left = positions[THEIR_LIFE, number] - damage_dealt(outcome, positions[DICE_DAMAGE, number])
        healed = left + outcome.their_heal
        places[number] = _place(shape, planes[number], life, healed if left > ZERO else ZERO)


@compiled
def _plane(shape: Shape, mana: Amount, their_mana: Amount) -> Amount:
    """Where these counts of mana begin in a table laid flat. Past an axis's end is its end."""
    row = min(mana, np.float32(shape[0] - 1)) * np.float32(shape[1])
    return (row + min(their_mana, np.float32(shape[1] - 1))) * np.float32(shape[2] * shape[3])


@compiled
def _place(shape: Shape, plane: Amount, life: Amount, their_life: Amount) -> Any:
    row = plane + min(life, np.float32(shape[2] - 1)) * np.float32(shape[3])
    return np.int32(row + min(their_life, np.float32(shape[3] - 1)))
