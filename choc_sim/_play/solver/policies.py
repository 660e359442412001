"""How each seat plays in every position: as a baseline bot does, or perfectly."""

import hashlib
import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from ..._base.cache import Arrays, cached
from ..._engine.strategy import Strategy
from ..._game.dice import Flags, Floats, rolls_meeting, series_chances
from ..._game.rules import Character, Rules
from .duel import NOTHING, POWER, SERIES, Duel, Integers, Positions
from .induction import SIGNS, TurnsDone, Values, best_values, find_values

# The most chances that a policy remembers: 80 MB.
_REMEMBERED = 10_000_000


class FixedPolicy:
    """A baseline bot's play as a table, filled in by asking the bot about every position."""

    def __init__(self, duel: Duel, seat: int, strategy: Strategy) -> None:
        character = duel.characters[seat]
        aims = strategy.aims(duel.rules, character)
        # (move, option): the options are the aims, and then the power.
        self._chances = np.zeros((len(character.series) + 2, len(aims) + 1))
        self._chances[POWER, len(aims)] = 1
        for option, aim in enumerate(aims):
            claimed = np.array(aim.chances(character, duel.rules.game.rolls))
            self._chances[SERIES, option] = claimed
            self._chances[NOTHING, option] = max(0, 1 - claimed.sum())
        self._options = np.zeros(duel.shape, np.uint8)
        for positions in duel.blocks(np.arange(duel.lives.shape[1])):
            view = _view(duel, seat, positions)
            uses_power = view.asked & strategy.use_power(view)
            self._options[positions] = np.where(uses_power, len(aims), strategy.choose_aim(view))

    @property
    def fingerprint(self) -> str:
        return hashlib.sha256(self._chances.tobytes() + self._options.tobytes()).hexdigest()

    def chances(self, turn: int, positions: Positions) -> Floats:
        return self._chances.take(self._options[positions], axis=1)


@dataclass(frozen=True)
class _View:
    """The part of the engine's view that a position holds. To ask for more is an error."""

    rules: Rules
    character: Character
    life: Integers
    mana: Integers
    opponent_life: Integers
    opponent_mana: Integers
    pool: Integers
    asked: Flags


def _view(duel: Duel, seat: int, positions: Positions) -> Any:
    lives, manas = duel.lives[:, positions.rows], duel.manas[:, positions.columns]
    return _View(
        rules=duel.rules,
        character=duel.characters[seat],
        life=lives[seat],
        mana=manas[seat],
        opponent_life=lives[1 - seat],
        opponent_mana=manas[1 - seat],
        pool=duel.rules.game.mana_pool - manas.sum(axis=0),
        asked=duel.can_pay(seat, positions),
    )


class BestMove(NamedTuple):
    use_power: Flags
    """Shape (games,): an answer to `Strategy.use_power`."""
    worths: Floats
    """Shape (series, games): an answer to `Strategy.choose_aim`."""


def cached_values(duel: Duel, bots: Mapping[int, Strategy], progress: TurnsDone) -> Values:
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
    """The move that the next turn's values favour, for whoever moves on this turn (from 0)."""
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
