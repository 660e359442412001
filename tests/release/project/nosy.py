"""Bots whose every answer depends on all that they see: any change to the view changes games."""

import numpy as np

from choc_sim import SKIP, Aim, Strategy

ARRAYS = (
    "default",
    "life",
    "mana",
    "opponent",
    "opponent_life",
    "opponent_mana",
    "all_life",
    "all_mana",
    "pool",
    "turn",
    "hand",
    "discards",
    "unseen",
    "standing_shields",
    "dice_damage",
    "unblockable_damage",
    "card_damage",
)


class Nosy(Strategy):
    """Overrides every decision, and chooses among several aims."""

    def __init__(self, salt: int = 0):
        self.salt = salt

    def check(self, rules, players):
        if players > 4 or not rules.game.rolls:
            raise ValueError("this is not CHOC")

    def aims(self, rules, character):
        return [
            Aim(damage=1, mana=0.37, heal=0.11),
            Aim(damage=0.13, mana=1, heal=1.7),
            Aim(damage=0.01, bonus={"large_straight": 1}),
            Aim(damage=1, rolls=1),
        ]

    def card_order(self, rules, character):
        return ["heal", "steal", "shield", "drain", "attack", "extra_dice", "mana", "blank"]

    def use_power(self, view):
        return self.whim(view) % 3 > 0

    def choose_aim(self, view):
        return self.whim(view) % 4

    def choose_card(self, view):
        whim = self.whim(view)
        card = np.where(whim % 5 == 0, view.default, pick(view.hand, whim))
        return np.where(view.rules.readings.card_optional & (whim % 7 == 0), SKIP, card)

    def use_shield(self, view):
        return self.whim(view) % 2 == 0

    def choose_victim(self, view):
        opponents = np.sign(view.all_life)
        opponents[view.seat] = 0
        return pick(opponents, self.whim(view))

    def whim(self, view):
        """A number for each game, stirred from the whole view and two random numbers."""
        rows = [view.seat, view.extra_dice, view.asked, view.character.power.damage]
        rows += [len(view.rules.characters), view.rules.game.mana_pool]
        rows += [each.start_life + each.power_cost + len(each.series) for each in view.characters]
        rows += [(view.random() * 1000).astype(np.int64) for _ in range(2)]
        for name in ARRAYS:
            rows.extend(np.atleast_2d(getattr(view, name)))
        whim = np.full(len(view), self.salt, np.int64)
        for row in rows:
            whim = (whim * 31 + row) % 1_000_003
        return whim


class Fussy(Nosy):
    """Says what each series is worth in each game."""

    def choose_aim(self, view):
        places = np.arange(1, len(view.character.series) + 1)[:, None]
        return 1 + self.whim(view) * places**2 % 1009 / 100


def pick(tickets, whim):
    """A row of `tickets` whose count is not 0."""
    ticket = whim % np.maximum(tickets.sum(axis=0), 1)
    return (tickets.cumsum(axis=0) > ticket).argmax(axis=0)
