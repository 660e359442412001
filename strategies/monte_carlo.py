"""A bot that tries each move many times in its head."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray

from choc_sim import SKIP, Aim, Character, Rules, Strategy, View

PLAY_VERSION = 1
MOST_ROLLOUTS = 8192


class MonteCarlo(Strategy):
    """Picks power or dice, the aim and the card by playing each out `rollouts` times.

    Counting wins over independent rollouts is so noisy that it loses to greedy. So options share
    their luck, an ending is scored by its life margin, and the usual move stands unless another
    beats it by more than noise would.
    """

    def __init__(self, rollouts: int = 64) -> None:
        if not 1 <= rollouts <= MOST_ROLLOUTS:
            raise ValueError(f"rollouts must be from 1 to {MOST_ROLLOUTS}, not {rollouts}")
        self.rollouts = rollouts

    def aims(self, rules: Rules, character: Character) -> list[Aim]:
        # The first, which rollouts use too, prices mana by what the power adds over a dice turn.
        power = character.power
        price = (power.damage + power.heal) / character.power_cost / 2
        return [Aim(damage=1, mana=price * share + 1e-3, heal=0.5) for share in (1, 0, 3)]

    def use_power(self, view: View) -> ArrayLike:
        return self._best(view, [False, True])

    def choose_aim(self, view: View) -> ArrayLike:
        return self._best(view, range(len(self.aims(view.rules, view.character))))

    def choose_card(self, view: View) -> ArrayLike:
        return self._best(view, [*range(len(view.rules.cards)), SKIP])

    def _best(self, view: View, answers: Sequence[int]) -> NDArray[np.int_]:
        clear_win = view.character.start_life / 5
        scores = view.rollouts(answers, self.rollouts, lambda margin: np.tanh(margin / clear_win))
        options = np.array(answers)
        scores += (options[:, None] == view.default) * 0.1 / np.sqrt(self.rollouts)
        best: NDArray[np.int_] = options[scores.argmax(axis=0)]
        return best
