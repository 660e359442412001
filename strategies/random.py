"""The bottom of the ladder: how CHOC goes with no skill at all."""

from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike, NDArray

from choc_sim import SKIP, Aim, Character, Rules, Strategy, View

PLAY_VERSION = 1


class Random(Strategy):
    """Never rerolls, and takes every other decision by lot."""

    def aims(self, rules: Rules, character: Character) -> list[Aim]:
        return [replace(aim, rolls=1) for aim in super().aims(rules, character)]

    def use_power(self, view: View) -> ArrayLike:
        return view.random() < 0.5

    def choose_card(self, view: View) -> ArrayLike:
        hand = view.hand
        card = _draw_lot(view, hand, blanks=view.rules.readings.card_optional)
        return np.where(card < len(hand), card, SKIP)

    def use_shield(self, view: View) -> ArrayLike:
        return view.random() < 0.5

    def use_option(self, view: View) -> ArrayLike:
        return view.random() < 0.5

    def choose_victim(self, view: View) -> ArrayLike:
        opponents = view.in_game.astype(np.int32)
        opponents[view.seat] = 0
        return _draw_lot(view, opponents)


def _draw_lot(view: View, tickets: NDArray[np.int32], blanks: int = 0) -> NDArray[np.int32]:
    """A row of `tickets` in proportion to its count, or the row after the last for a blank."""
    lot = (view.random() * (tickets.sum(axis=0, dtype=np.int32) + blanks)).astype(np.int32)
    row = np.zeros(len(view), np.int32)
    for count in tickets:
        lot -= count
        row += lot >= 0
    return row
