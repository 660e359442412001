"""Perfect play: in each position, the move that the values of the next turn favour.

How a duel ends, found by carrying the chance of every position forward turn by turn.
"""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple, Protocol

import numpy as np

from ..._base.cache import Arrays, cached
from ..._engine.strategy import Strategy
from ..._game.dice import rolls_meeting, series_chances
from .duel import (
    BLOCK,
    DRAW,
    ENDINGS,
    FIRST_WINS,
    NOTHING,
    POWER,
    SECOND_WINS,
    SERIES,
    Duel,
    Flags,
    Floats,
    Positions,
)
from .fixed import FixedPolicy
from .induction import SIGNS, Progress, Values, best_values, find_values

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


# The most chances that a policy remembers: 80 MB.
_REMEMBERED = 10_000_000


class BestMove(NamedTuple):
    use_power: Flags
    """Shape (games,): an answer to `Strategy.use_power`."""
    worths: Floats
    """Shape (series, games): an answer to `Strategy.choose_aim`."""


def cached_values(duel: Duel, bots: Mapping[int, Strategy], progress: Progress) -> Values:
    """The values when these seats are taken by fixed bots."""
    fixed = {seat: FixedPolicy(duel, seat, bot) for seat, bot in bots.items()}

    def build() -> Arrays:
        values = find_values(duel, fixed, progress)
        return {"tables": values.tables, "skipped": np.array(values.skipped)}

    names = [character.name for character in duel.characters]
    opponents = {seat: policy.fingerprint for seat, policy in fixed.items()}
    stored = cached("solve", repr((duel.rules.fingerprint, names, opponents)), build)
    return Values(stored["tables"], int(stored["skipped"]))


def best_move(duel: Duel, values: Values, turn: int, positions: Positions) -> BestMove:
    """For whoever moves on this turn, counted from 0."""
    seat = turn % 2
    ahead = values.tables[values.index(duel.rules.game.max_turns - turn - 1)]
    moves = SIGNS[seat] * duel.move_values(seat, positions, ahead)
    power_is_best = moves[POWER] >= best_values(duel, seat, positions, moves)
    return BestMove(power_is_best & duel.can_pay(seat, positions), moves[SERIES] - moves[NOTHING])


class PerfectPolicy:
    """`best_move` as chances. Positions come back turn after turn, so it remembers them."""

    def __init__(self, duel: Duel, seat: int, values: Values) -> None:
        self._duel, self._values = duel, values
        self._met = rolls_meeting(duel.characters[seat].series.values())
        moves = len(self._met) + 2
        slots = min(math.prod(duel.shape), _REMEMBERED // moves)
        self._keys = np.full(slots, -1)
        self._known = np.zeros((slots, moves))

    def chances(self, turn: int, positions: Positions) -> Floats:
        table = self._values.index(self._duel.rules.game.max_turns - turn - 1)
        keys = np.ravel_multi_index((table, *positions), self._values.tables.shape)
        slots = keys % len(self._keys)
        chances = self._known[slots]
        new = np.flatnonzero(self._keys[slots] != keys)
        chances[new] = self._solve(turn, Positions(positions.rows[new], positions.columns[new]))
        self._keys[slots[new]] = keys[new]
        stored = new[self._keys[slots[new]] == keys[new]]  # Two may have wanted the same slot.
        self._known[slots[stored]] = chances[stored]
        return np.ascontiguousarray(chances.T)

    def _solve(self, turn: int, positions: Positions) -> Floats:
        """(position, move)"""
        use_power, worths = best_move(self._duel, self._values, turn, positions)
        chances = np.zeros((len(use_power), len(worths) + 2))
        chances[:, POWER] = use_power
        aims = worths.T.compress(~use_power, axis=0)
        chances[~use_power, SERIES] = series_chances(self._met, aims, self._duel.rules.game.rolls)
        chances[:, NOTHING] = np.maximum(0, 1 - chances.sum(axis=1))
        return chances
