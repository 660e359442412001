"""A bot that tries each move many times in its head."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike, NDArray

from choc_sim import SKIP, Aim, Character, Rules, Strategy, View

PLAY_VERSION = 1
MOST_ROLLOUTS = 8192
MOST_AIMS = 64


class MonteCarlo(Strategy):
    """Picks power or dice, the aim, the card and each option by playing it out `rollouts` times.

    Counting wins over independent rollouts is so noisy that it loses to greedy. So answers share
    their luck, an ending is scored by its life margin, and the usual move stands unless another
    beats it by more than noise would.
    """

    def __init__(self, rollouts: int = 64) -> None:
        if not 1 <= rollouts <= MOST_ROLLOUTS:
            raise ValueError(f"rollouts must be from 1 to {MOST_ROLLOUTS}, not {rollouts}")
        self.rollouts = rollouts

    def aims(self, rules: Rules, character: Character) -> list[Aim]:
        """It reads no sentence. It guesses that one is of usual worth, and lets rollouts judge."""
        board, power = character.series, character.power
        usual = max(sum(series.damage for series in board.values()) / max(len(board), 1), 1)
        worth = max(power.damage + power.heal, 2 * usual if power.does else 0)
        # The first, which rollouts use too, prices mana by what the power adds over a dice turn.
        price = worth / character.power_cost / 2
        written = [name for name, series in board.items() if series.does]
        guesses = {name: usual for name in written if not board[name].damage}
        aims = [
            Aim(damage=1, mana=price * share + 1e-3, heal=0.5, bonus=guesses) for share in (1, 0, 3)
        ]
        # For each series with a sentence, one aim seeks it and one shuns it.
        bonuses = [guesses | {name: size * usual} for name in written for size in (3, -3)]
        return [*aims, *(replace(aims[0], bonus=bonus) for bonus in bonuses)][:MOST_AIMS]

    def use_power(self, view: View) -> ArrayLike:
        return self._best(view, [False, True])

    def choose_aim(self, view: View) -> ArrayLike:
        return self._best(view, range(len(self.aims(view.rules, view.character))))

    def choose_card(self, view: View) -> ArrayLike:
        return self._best(view, [*range(len(view.rules.cards)), SKIP])

    def use_option(self, view: View) -> ArrayLike:
        return self._best(view, [False, True])

    def _best(self, view: View, answers: Sequence[int]) -> NDArray[np.int_]:
        clear_win = view.character.start_life / 5
        scores = view.rollouts(answers, self.rollouts, lambda margin: np.tanh(margin / clear_win))
        options = np.array(answers)
        scores += (options[:, None] == view.default) * 0.1 / np.sqrt(self.rollouts)
        best: NDArray[np.int_] = options[scores.argmax(axis=0)]
        return best
