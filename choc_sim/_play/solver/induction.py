"""Value iteration, backwards from the turn limit.

A value is the first seat's chance of winning less its chance of losing, so a draw and a time-out
both count 0. After n steps the table holds the values of the game that has n turns left.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np

from ..._base import limits
from ..._game.dice import Flags, Floats, best_mean_worths
from .duel import DICE, FIRST_WINS, POWER, SECOND_WINS, Duel, Policy, Positions

TOLERANCE = 1e-6
SIGNS = (1, -1)
"""What turns a value into each seat's own."""

TurnsDone = Callable[[int], None]
"""Told how many turns have been worked out."""


@dataclass(frozen=True)
class Values:
    tables: Floats
    """(turns left, row, column). They end where more turns no longer change anything."""
    skipped: int
    """The turns left in the first table: above 0 if there was room for the last two alone."""

    def index(self, turns_left: int) -> int:
        """Of that table or, if it is not kept, of the nearest in which the same seat moves."""
        wanted = turns_left - self.skipped
        nearest = min(max(wanted, 0), len(self.tables) - 1)
        if (wanted - nearest) % 2:
            nearest += 1 if wanted < 0 else -1
        return nearest

    def at_start(self, duel: Duel) -> float:
        return float(self.tables[self.index(duel.rules.game.max_turns)][duel.start][0])


def find_values(duel: Duel, fixed: Mapping[int, Policy], progress: TurnsDone) -> Values:
    """The values when the seats in `fixed` follow those policies and the others play perfectly."""
    max_turns = duel.rules.game.max_turns
    latest = np.zeros((2, *duel.shape))  # By the seat to move.
    latest[:, FIRST_WINS], latest[:, SECOND_WINS] = SIGNS
    keep_all = (max_turns + 1) * latest[0].size <= limits.SOLVED_VALUES
    kept = np.empty((max_turns + 1 if keep_all else 1, *duel.shape))
    kept[0] = latest[0]
    changed = np.ones(duel.shape[0], np.bool_)
    for left in range(1, max_turns + 1):
        turn = max_turns - left
        seat = turn % 2
        # A row needs no second look until a row that it leads to has changed.
        stale = changed[duel.next_rows[seat]].any(axis=(1, 2)) | (left <= 2)
        changed = _step_back(duel, turn, fixed.get(seat), stale, latest)
        if keep_all:
            kept[left] = latest[seat]
        progress(left)
        if left >= 2 and not changed.any():
            break
    if keep_all:
        return Values(kept[: left + 1], 0)
    return Values(latest[[1 - seat, seat]], left - 1)


def _step_back(duel: Duel, turn: int, policy: Policy | None, stale: Flags, latest: Floats) -> Flags:
    """Bring the mover's table one round earlier, and tell which of its rows changed."""
    seat = turn % 2
    # Changes below `slack` are ignored. Values also shrink by twice that each turn, so that a
    # winner who risks nothing by waiting still ends the game. A turn thus errs by 3 * slack at
    # most, and a whole game by under half the tolerance, in the values and again in the play.
    slack = TOLERANCE / (8 * duel.rules.game.max_turns)
    changed = np.zeros(duel.shape[0], np.bool_)
    for positions in duel.blocks(np.flatnonzero(stale)):
        moves = duel.move_values(seat, positions, latest[1 - seat])
        if policy:
            values = np.einsum("mp,mp->p", policy.chances(turn, positions), moves)
        else:
            values = SIGNS[seat] * best_values(duel, seat, positions, SIGNS[seat] * moves)
        rows = positions.rows[:: duel.shape[1]]
        values = (1 - 2 * slack) * values.reshape(len(rows), -1)
        moved = abs(values - latest[seat, rows]).max(axis=1) > slack
        latest[seat, rows[moved]] = values[moved]
        changed[rows] = moved
    return changed


def best_values(duel: Duel, seat: int, positions: Positions, moves: Floats) -> Floats:
    """The better of the power and the dice, given the mover's own values (move, position)."""
    best = np.where(duel.can_pay(seat, positions), moves[POWER], -np.inf)
    # Where the power is as good as the luckiest roll, the dice need no solving.
    unsure = np.flatnonzero(moves[DICE].max(axis=0) > best)
    rolled = best_mean_worths(
        duel.characters[seat], moves[DICE].take(unsure, 1), duel.rules.game.rolls
    )
    best[unsure] = np.maximum(best[unsure], rolled)
    return best
