"""The base class of every bot."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Final

from .._game.aim import Aim

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

    from .._game.rules import Character, Rules
    from .view import View

SKIP: Final = -1
"""The answer to `choose_card` that plays no card. Legal only under `card_optional`."""


class Strategy:
    """A way of playing. Override what you want to change; the constructor takes the parameters.

    A decision covers many games at once: it gets a `View` and returns one answer per game, or one
    value for all. Answers count only where `view.asked`. Keep nothing per game between decisions,
    because the engine reorders games. A decision left alone never leaves compiled code.
    """

    def check(self, rules: Rules, players: int) -> None:
        """Raise `ValueError`, saying why, if this bot cannot play such games. Called before any."""

    def aims(self, rules: Rules, character: Character) -> Sequence[Aim]:
        """The ways of keeping dice that `choose_aim` picks from. By default, for damage."""
        return [Aim(damage=1, mana=1e-3, heal=1e-7)]

    def card_order(self, rules: Rules, character: Character) -> Sequence[str]:
        """Card kinds from most to least liked, which the default `choose_card` follows.

        Within a kind the highest amount goes first. "skip" may stand among the kinds, and counts
        under `card_optional` alone. Kinds left out come last, but "special" then follows "attack".
        A card that cannot be paid for comes after all the others.
        """
        shield = ["shield"] if rules.readings.standing_shield else []
        return ["extra_dice", "attack", "steal", "mana", "heal", *shield, "drain", "blank", "skip"]

    def use_power(self, view: View) -> ArrayLike:
        """True to use the power, false to roll. Asked where it can be paid. By default, always."""
        return True

    def choose_aim(self, view: View) -> ArrayLike:
        """The position of an aim in `aims`. By default, the first.

        Floats of shape (series, games) instead give each series' worth, game by game. That is
        exact but much slower, since the dice are then solved for every game.
        """
        return 0

    def choose_card(self, view: View) -> ArrayLike:
        """The row of `view.hand` to play, or `SKIP`. By default, the first in `card_order`."""
        return view.default

    def use_shield(self, view: View) -> ArrayLike:
        """True to stop an attack card. Asked where a shield is in hand. By default, always."""
        return True

    def choose_victim(self, view: View) -> ArrayLike:
        """The row of `view.all_mana` to steal from. By default, the opponent with most mana."""
        return view.default

    def use_option(self, view: View) -> ArrayLike:
        """True to take the `may` step that `view.option` names. By default, always."""
        return True
