"""What a card is worth in the hand, which the tables cannot say: they know no hands."""

import math
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from choc_sim import Rules

from .cards import Keeping, chances_to_hold
from .lookahead import MANA, POOL, ROWS, THEIR_MANA, Table, expected, life_values
from .side import Side


def keeping(rules: Rules, side: Side, before_dice: Table) -> Keeping:
    attacks, shields, counts = of_kind(rules, "attack"), of_kind(rules, "shield"), _counts(rules)
    worths = _mid_game_worths(side, before_dice)
    shield = _mean(worths[attacks], counts[attacks])
    worths[attacks] *= 1 - usual_shield_chance(rules)
    worths[shields] = shield
    # A standing shield is the other way round: it is of use only once it has left the hand.
    given_up = np.where(shields & rules.readings.standing_shield, -worths, worths)
    return Keeping(
        renewal=(_mean(worths, counts) - given_up).astype(np.float32),
        stripped=(attacks * shield).astype(np.float32),
        half_life=np.float32(rules.game.hand_size * side.grid.blow / side.grid.life_unit),
        may_skip=rules.readings.card_optional or not rules.game.hand_size,
    )


def of_kind(rules: Rules, kind: str) -> NDArray[np.bool_]:
    return np.array([card.kind == kind for card in rules.cards.values()], np.bool_)


def usual_shield_chance(rules: Rules) -> float:
    """The chance that a hand dealt from the whole deck holds a shield."""
    deck = _counts(rules).reshape(-1, 1)
    return float(chances_to_hold(deck, of_kind(rules, "shield"), rules.game.hand_size)[0])


def _counts(rules: Rules) -> NDArray[np.int32]:
    return np.array([card.count for card in rules.cards.values()], np.int32)


def _mid_game_worths(side: Side, table: Table) -> NDArray[np.float64]:
    """By card: what it adds to the table's value, over what a cell of life adds."""
    manas = [range(min(side.cost + 1, cells)) for cells in side.shape[:2]]
    lives = [range(cells // 4 + 1, cells * 3 // 4 + 1, 3) for cells in side.shape[2:]]
    cells = np.reshape(np.meshgrid(*manas, *lives), (len(side.shape), -1))
    positions = np.zeros((ROWS, cells.shape[1]), np.float32)
    positions[:POOL] = cells
    positions[POOL] = np.maximum(side.grid.pool - cells[MANA] - cells[THEIR_MANA], 0)
    outcomes, starts = side.cards
    *played, none = (
        math.fsum(expected(table, positions, outcomes[start:stop])[0].tolist())
        for start, stop in pairwise(starts)
    )
    life = math.fsum(life_values(table, positions).tolist())
    return (np.array(played) - none) / life if life > 0 else np.zeros(len(played))


def _mean(worths: NDArray[np.float64], counts: NDArray[np.int32]) -> float:
    return math.fsum(worths * counts) / max(int(counts.sum()), 1)
