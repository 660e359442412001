"""The top of the ladder: strong play at the speed of a sweep."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from choc_sim import Aim, Character, Rules, Strategy, View

from ._expert.aims import distinct_aims
from ._expert.duel import Duel
from ._expert.lookahead import Games
from ._expert.preparing import prepared_duel
from ._expert.rivals import nearest_on_the_right

PLAY_VERSION = 1


class Expert(Strategy):
    """Looks one move ahead, into tables that it works out for each pair of characters.

    The tables give the chance of winning from both lives and both counts of mana, with average
    cards. To that it adds what it knows: its own hand, and how likely the defender is to hold a
    shield. Among more players, it plays a duel against all its opponents rolled into one.
    """

    def aims(self, rules: Rules, character: Character) -> list[Aim]:
        return distinct_aims(rules, character)

    def use_power(self, view: View) -> ArrayLike:
        return _in_each_duel(view, Duel.use_power)

    def choose_aim(self, view: View) -> ArrayLike:
        return _in_each_duel(view, Duel.choose_aim)

    def choose_card(self, view: View) -> ArrayLike:
        return _in_each_duel(view, Duel.choose_card)

    def choose_victim(self, view: View) -> ArrayLike:
        """Powers from the right hit this player; those on the left are spent on its rivals."""
        return nearest_on_the_right(view, view.all_mana)


def _in_each_duel(view: View, decide: Callable[[Duel, View, Games], NDArray[Any]]) -> ArrayLike:
    """After eliminations, the defender differs from game to game."""
    answers, asked = np.zeros(len(view), np.int8), view.asked
    rules, characters = view.rules, view.characters
    for seat, defender in enumerate(characters):
        if seat == view.seat:
            continue
        [games] = (asked & (view.opponent == seat) if len(characters) > 2 else asked).nonzero()
        if len(games):
            duel = prepared_duel(rules, view.character.name, defender.name)
            answers[games] = decide(duel, view, games).view(np.int8)
    return answers
