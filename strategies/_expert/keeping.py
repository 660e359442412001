"""What a card is worth in the hand, which the tables cannot say: they know no hands."""

import math
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from choc_sim import Rules

from .lookahead import POSITION, Floats, Table, expected, life_values
from .side import Side


class Keeping(NamedTuple):
    """Worths are in cells of life, for a game with no end in sight."""

    renewal: Floats
    """By card: what the hand gains when this card leaves it and an unknown one is drawn."""
    attacks: NDArray[np.bool_]
    """By card: whether a shield can stop it."""
    shield: float
    """The worth of a shield, which the defender gives up to stop an attack."""
    half_life: float
    """The life left at which a card that is kept is as likely as not to be played in time."""
    may_skip: bool


def keeping(rules: Rules, side: Side, before_dice: Table) -> Keeping:
    cards, hand_size = rules.cards.values(), rules.game.hand_size
    counts = np.array([card.count for card in cards], np.int64)
    attacks = np.array([card.kind == "attack" for card in cards], np.bool_)
    shields = np.array([card.kind == "shield" for card in cards], np.bool_)

    worths = _mid_game_worths(side, before_dice)
    shield = _mean(worths[attacks], counts[attacks])
    worths[attacks] *= 1 - chance_to_hold(counts[shields].sum(), counts.sum(), hand_size)
    worths[shields] = shield
    drawn = _mean(worths, counts)
    # A standing shield is the other way round: it is of use only once played.
    renewal = drawn - np.where(shields & rules.readings.standing_shield, -worths, worths)
    half_life = hand_size * side.grid.blow / side.grid.life_unit
    may_skip = rules.readings.card_optional
    return Keeping(renewal.astype(np.float32), attacks, shield, half_life, may_skip)


def chance_to_hold(wanted: Any, cards: Any, hand_size: int) -> Any:
    """The chance that a hand dealt from so many cards has one of those wanted."""
    none = 1.0
    for dealt in range(hand_size):
        none = none * (np.maximum(cards - wanted - dealt, 0) / np.maximum(cards - dealt, 1))
    return 1 - none


def _mid_game_worths(side: Side, table: Table) -> NDArray[np.float64]:
    """By card: what it adds to the table's value, over what a cell of life adds."""
    manas = [range(min(side.cost + 1, cells)) for cells in side.shape[:2]]
    lives = [range(cells // 4 + 1, cells * 3 // 4 + 1, 3) for cells in side.shape[2:]]
    axes = np.meshgrid(*manas, *lives)
    positions = np.zeros(axes[0].size, POSITION)
    for field, cells in zip(("mana", "their_mana", "life", "their_life"), axes, strict=True):
        positions[field] = cells.ravel()
    positions["pool"] = np.maximum(side.grid.pool - positions["mana"] - positions["their_mana"], 0)
    everywhere, (outcomes, starts) = np.arange(len(positions)), side.cards
    *played, none = (
        math.fsum(expected(table, positions, everywhere, outcomes[start:stop]))
        for start, stop in pairwise(starts)
    )
    life = math.fsum(life_values(table, positions))
    return (np.array(played) - none) / life if life > 0 else np.zeros(len(played))


def _mean(worths: NDArray[np.float64], counts: NDArray[np.int64]) -> float:
    return math.fsum(worths * counts) / max(int(counts.sum()), 1)
