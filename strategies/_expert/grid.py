"""Fits a duel of any size into tables of bounded size, whose steps are called cells."""

import math
from collections import defaultdict
from itertools import accumulate

import numpy as np
from numpy.typing import NDArray

from choc_sim import Aim, Character, Rules

from .effects import Effect, Move
from .outcomes import OUTCOME, Moves

_LIFE_CELLS = 64
_CELLS_PER_BLOW = 6
_CELLS_PER_COST = 8
# An amount between two cells goes to either, in proportion, by being rounded at each of these.
_ROUNDINGS = (1 / 8, 3 / 8, 5 / 8, 7 / 8)


class Grid:
    """A cell is one point of life or one token of mana, unless the rules count in large numbers."""

    def __init__(self, rules: Rules, *pair: Character) -> None:
        self._tokens, self._overheal = rules.game.mana_pool, rules.readings.overheal
        life = max(character.start_life for character in pair) + self._overheal
        self.blow = blow = max(_usual_blow(rules, character) for character in pair)
        costs = [character.power_cost for character in pair if character.power_cost <= self._tokens]
        self.life_unit = max(min(math.ceil(life / _LIFE_CELLS), int(blow / _CELLS_PER_BLOW)), 1)
        self.mana_unit = math.ceil(max(costs, default=1) / _CELLS_PER_COST)
        self.pool = math.ceil(self._tokens / self.mana_unit)

    def cost(self, character: Character) -> int:
        return max(round(character.power_cost / self.mana_unit), 1)

    def life_cells(self, character: Character) -> NDArray[np.int32]:
        """The cell of each life. Lives too long for the table count as somewhat below full."""
        lives = np.arange(character.start_life + self._overheal + 1, dtype=np.int32)
        cells = -(-lives // self.life_unit)
        room_to_heal = np.minimum(cells[-1] - cells, _LIFE_CELLS // 4)
        return np.asarray(np.minimum(cells, _LIFE_CELLS - room_to_heal), np.int32)

    def mana_cells(self, character: Character) -> NDArray[np.int32]:
        """The cell of each count of mana. It stops a little past the price of two powers."""
        cost = self.cost(character)
        last = 2 * cost + 2 if character.power_cost <= self._tokens else 0
        cells = np.arange(self._tokens + 1, dtype=np.int32) * cost // character.power_cost
        return np.asarray(np.minimum(cells, last), np.int32)

    def moves(self, moves: list[Move]) -> Moves:
        scaled = [self._scaled(move) for move in moves]
        outcomes = [(chance, *cells) for move in scaled for cells, chance in move.items()]
        starts = [0, *accumulate(map(len, scaled))]
        return Moves(np.array(outcomes, OUTCOME), np.array(starts, np.int64))

    def certain(self, effects: list[Effect]) -> NDArray[np.void]:
        """One outcome for each effect, to the nearest cells."""
        return np.array([(1, *self._cells(effect, 1 / 2)) for effect in effects], OUTCOME)

    def _scaled(self, move: Move) -> dict[Effect, float]:
        roundings = _ROUNDINGS if self.life_unit * self.mana_unit > 1 else (0,)
        chances: dict[Effect, float] = defaultdict(float)
        for chance, effect in move:
            for rounding in roundings:
                chances[self._cells(effect, rounding)] += chance / len(roundings)
        return chances

    def _cells(self, effect: Effect, rounding: float) -> Effect:
        life, mana = self.life_unit, self.mana_unit
        units = Effect(life, life, life, life, life, mana, mana, mana, block_percent=1)
        amounts = zip(effect, units, strict=True)
        return Effect(*(math.floor(amount / unit + rounding) for amount, unit in amounts))


def _usual_blow(rules: Rules, character: Character) -> float:
    """Roughly the damage of one turn, from whichever source does most."""
    chances = Aim(damage=1).chances(character, rules.game.rolls)
    board = zip(chances, character.series.values(), strict=True)
    dice = math.fsum(chance * series.damage for chance, series in board)
    deck = rules.cards.values() if rules.game.hand_size else ()
    attacks = sum(card.amount * card.count for card in deck if card.kind == "attack")
    cards = attacks / max(sum(card.count for card in deck), 1)
    power = character.power.damage if character.power_cost <= rules.game.mana_pool else 0
    return max(dice, cards, power / 2)
