"""How a duel ends, found by carrying the chance of every position forward turn by turn."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

import numpy as np

from .duel import BLOCK, DRAW, ENDINGS, FIRST_WINS, SECOND_WINS, Duel, Floats, Positions
from .induction import Progress

# The total chance of the lines of play that are too rare to follow.
NEGLECTED = 1e-9
# Each turn may neglect this share of what is still allowed.
_SHARE = 0.05


class Policy(Protocol):
    def chances(self, turn: int, positions: Positions) -> Floats:
        """(move, position): how likely the mover's part of the turn is to end with each move."""


class Rates(NamedTuple):
    wins: tuple[float, float]
    draws: float
    timeouts: float
    mean_turns: float


def find_rates(duel: Duel, policies: Sequence[Policy], progress: Progress) -> Rates:
    positions, chances = duel.start, np.ones(1)
    endings, turns, allowed = np.zeros(ENDINGS), 0.0, NEGLECTED
    ahead = np.zeros(duel.shape)
    for turn in range(duel.rules.game.max_turns):
        seat = turn % 2
        turns += chances.sum()
        for first in range(0, len(chances), BLOCK):
            block = slice(first, first + BLOCK)
            here = Positions(positions.rows[block], positions.columns[block])
            duel.spread(seat, here, chances[block] * policies[seat].chances(turn, here), ahead)
        endings += ahead[-ENDINGS:].sum(axis=1)
        ahead[-ENDINGS:] = 0
        positions, chances, neglected = _take_likely(ahead, allowed * _SHARE)
        allowed -= neglected
        progress(turn + 1)
        if not len(chances):
            break
    wins = float(endings[FIRST_WINS]), float(endings[SECOND_WINS])
    return Rates(wins, float(endings[DRAW]), float(chances.sum()), float(turns))


def _take_likely(table: Floats, allowed: float) -> tuple[Positions, Floats, float]:
    """Empty the table. Give its positions and their chances, but for the rarest, and their sum."""
    cells = np.flatnonzero(table > 0)
    chances = table.take(cells)
    table.put(cells, 0)
    rising = np.append(np.sort(chances), np.inf)
    likely = chances >= rising[np.searchsorted(rising.cumsum(), allowed)]
    rows, columns = np.divmod(cells[likely].astype(np.uint32), table.shape[1])
    return Positions(rows, columns), chances[likely], float(chances[~likely].sum())
