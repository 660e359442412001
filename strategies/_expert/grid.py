"""Fits a duel of any size into tables of bounded size, whose steps are called cells."""

import math
from collections import defaultdict
from itertools import accumulate

import numpy as np
from numpy.typing import NDArray

from choc_sim import Aim, Character, Rules

from .effects import Effect, Move
from .outcomes import OUTCOME, Floats, Moves

Amounts = NDArray[np.int64]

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
        self.blow = max(_usual_blow(rules, character) for character in pair)
        costs = [character.power_cost for character in pair if character.power_cost <= self._tokens]
        self.life_unit = max(
            min(math.ceil(life / _LIFE_CELLS), int(self.blow / _CELLS_PER_BLOW)), 1
        )
        self.mana_unit = math.ceil(max(costs, default=1) / _CELLS_PER_COST)
        self.pool = math.ceil(self._tokens / self.mana_unit)

    def cost(self, character: Character) -> int:
        return max(round(character.power_cost / self.mana_unit), 1)

    def cells(self, attacker: Character, defender: Character) -> Floats:
        """Shape (rows of a position, amounts): the cell of each amount from 0, rising."""
        most_life = max(attacker.start_life, defender.start_life) + self._overheal
        # Pending damage may pass a life, since a block comes off it.
        amounts = np.arange(max(self._tokens, 2 * most_life) + 1)
        rows = [
            *(self._mana_cells(character, amounts) for character in (attacker, defender)),
            *(self._life_cells(character, amounts) for character in (attacker, defender)),
            np.ceil(amounts / self.mana_unit),
            np.rint(amounts / self.life_unit),
        ]
        return np.array(rows, np.float32)

    def moves(self, moves: list[Move]) -> Moves:
        scaled = [self._scaled(move) for move in moves]
        outcomes = [
            (move[effect], *effect)
            for move in scaled
            for effect in sorted(move, key=move.__getitem__)
        ]
        starts = [0, *accumulate(map(len, scaled))]
        return Moves(np.array(outcomes, OUTCOME), np.array(starts, np.int64))

    def _life_cells(self, character: Character, amounts: Amounts) -> Amounts:
        """Lives too long for the table all count as somewhat below full."""
        cells = -(-np.minimum(amounts, character.start_life + self._overheal) // self.life_unit)
        room_to_heal = np.minimum(cells[-1] - cells, _LIFE_CELLS // 4)
        return np.asarray(np.minimum(cells, _LIFE_CELLS - room_to_heal))

    def _mana_cells(self, character: Character, amounts: Amounts) -> Amounts:
        """They stop a little past the price of two powers."""
        cost = self.cost(character)
        last = 2 * cost + 2 if character.power_cost <= self._tokens else 0
        cells = np.minimum(amounts, self._tokens) * cost // character.power_cost
        return np.asarray(np.minimum(cells, last))

    def _scaled(self, move: Move) -> dict[Effect, float]:
        is_exact = self.life_unit == self.mana_unit == 1
        chances: dict[Effect, float] = defaultdict(float)
        for chance, effect in move:
            rounded = [effect] if is_exact else [self._rounded(effect, at) for at in _ROUNDINGS]
            for cells in rounded:
                chances[cells] += chance / len(rounded)
        return chances

    def _rounded(self, effect: Effect, rounding: float) -> Effect:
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
