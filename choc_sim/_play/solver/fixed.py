"""A baseline bot's play as a table, filled in by asking the bot itself about every position."""

import hashlib
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..._engine.strategy import Strategy
from ..._game.aim import rolls_used
from ..._game.dice import plan_dice
from ..._game.rules import Character, Rules
from .duel import NOTHING, POWER, SERIES, Duel, Flags, Floats, Integers, Positions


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


class FixedPolicy:
    def __init__(self, duel: Duel, seat: int, strategy: Strategy) -> None:
        character = duel.characters[seat]
        aims = strategy.aims(duel.rules, character)
        # (move, option): the options are the aims, and then the power.
        self._chances = np.zeros((len(character.series) + 2, len(aims) + 1))
        self._chances[POWER, len(aims)] = 1
        for option, aim in enumerate(aims):
            rolls = rolls_used(aim, duel.rules.game.rolls)
            claimed = plan_dice(character, aim.worths(character), rolls).chances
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
