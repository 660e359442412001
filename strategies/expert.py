"""The top of the ladder: strong play at the speed of a sweep."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from choc_sim import Aim, Character, Rules, Strategy, View

from ._expert.aims import distinct_aims
from ._expert.duel import Duel, Games, duel


class Expert(Strategy):
    """Looks one move ahead into tables that it works out from the rules for each pair of characters.

    The tables give the chance of winning from both lives and both counts of mana, with average
    cards. To that it adds what it knows: its own hand, and how likely the defender is to hold a
    shield. Among more players, it plays a duel against the one that it attacks.
    """

    def aims(self, rules: Rules, character: Character) -> list[Aim]:
        return distinct_aims(rules, character)

    def use_power(self, view: View) -> ArrayLike:
        return _in_each_duel(view, Duel.use_power)

    def choose_aim(self, view: View) -> ArrayLike:
        return _in_each_duel(view, Duel.choose_aim)

    def choose_card(self, view: View) -> ArrayLike:
        return _in_each_duel(view, Duel.choose_card)


def _in_each_duel(view: View, decide: Callable[[Duel, View, Games], ArrayLike]) -> ArrayLike:
    """After eliminations, the defender differs from game to game."""
    answers, asked, opponent = np.zeros(len(view), np.int8), view.asked, view.opponent
    for seat, defender in enumerate(view.characters):
        games = np.flatnonzero(asked & (opponent == seat))
        if len(games):
            prepared = duel(view.rules, view.character.name, defender.name)
            answers[games] = decide(prepared, view, games)
    return answers
