"""How three or four players are seen as a duel."""

import numpy as np
from numpy.typing import NDArray

from choc_sim import View

Ints = NDArray[np.int32]


def rival_life_and_mana(view: View) -> tuple[Ints, Ints]:
    """All the life that stands in the way of a win, and the mana of the player who attacks us."""
    if len(view.characters) == 2:
        return view.opponent_life, view.opponent_mana
    lives = view.all_life
    attacker = nearest_on_the_right(view, lives)
    life: Ints = lives.sum(axis=0, dtype=np.int32) - view.life
    return life, view.all_mana[attacker, np.arange(len(view))]


def nearest_on_the_right(view: View, amounts: Ints) -> Ints:
    """The seat of the nearest with any of this amount, or else the defender's."""
    nearest = view.opponent
    for distance in range(2, len(amounts)):
        seat = (view.seat + distance) % len(amounts)
        nearest[amounts[seat] > 0] = seat
    return nearest
