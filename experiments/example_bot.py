"""A bot written to teach. Copy it, change it, and name the file in an experiment:

    [bots.mine]
    strategy = "example_bot.py"
    caution = 0.4

A bot plays thousands of games at once, so it has no `if` on the state of a game: `view.life` is an
array with one entry per game, and so is the answer. Write `&`, `|` and `np.where` instead.
"""

import numpy as np
from numpy.typing import ArrayLike

from choc_sim import Aim, Character, Rules, View
from choc_sim.strategies.greedy import Greedy

BALANCED, FINISHING = 0, 1


class Careful(Greedy):
    """Greedy, with three habits of its own. What it does not override stays as greedy has it."""

    def __init__(self, caution: float = 0.25) -> None:
        # The constructor's arguments are the parameters that an experiment can set and sweep.
        self.caution = caution

    def aims(self, rules: Rules, character: Character) -> list[Aim]:
        # Say what you are rolling for, and the lab works out the best dice to keep.
        return [Aim(damage=1, mana=1.5, heal=1), Aim(damage=1)]

    def choose_aim(self, view: View) -> ArrayLike:
        # Mana is of no use in a game that is about to end.
        return np.where(view.opponent_life <= 6, FINISHING, BALANCED)

    def use_power(self, view: View) -> ArrayLike:
        # Wait until none of the power's healing would be wasted, unless the power wins now.
        # The answer counts only in the games where the power can be paid.
        power = view.character.power
        hurt = view.character.start_life - view.life >= power.heal
        return hurt | (view.opponent_life <= power.damage)

    def choose_card(self, view: View) -> ArrayLike:
        # Start from the default, and play a healing card instead when life is low.
        choice, hand = view.default, view.hand  # hand[row] counts one card in each game
        in_danger = view.life <= self.caution * view.character.start_life
        for row, card in enumerate(view.rules.cards.values()):
            if card.kind == "heal":
                choice = np.where(in_danger & (hand[row] > 0), row, choice)
        return choice
