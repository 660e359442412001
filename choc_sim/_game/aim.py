"""An aim: a way of keeping dice, stated as what each series is worth."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from numbers import Integral, Real

from .._base import limits
from .tables.rulebook import Character


@dataclass(frozen=True)
class Aim:
    """Keep and claim so as to get the most worth, on average. Claiming nothing is worth 0.

    A series is worth its damage, mana and healing, each times its weight, plus its `bonus`.
    """

    damage: float = 0.0
    mana: float = 0.0
    heal: float = 0.0
    bonus: Mapping[str, float] = field(default_factory=dict)
    """Extra worth by series name."""
    rolls: int | None = None
    """Stop after this many rolls, even if the rules allow more."""

    def __post_init__(self) -> None:
        weights = (self.damage, self.mana, self.heal, *self.bonus.values())
        if not all(isinstance(weight, Real) and math.isfinite(weight) for weight in weights):
            raise ValueError(f"an aim's weights must be finite numbers, not {weights}")
        if self.rolls is not None and not (isinstance(self.rolls, Integral) and self.rolls >= 1):
            raise ValueError(f"an aim's rolls must be a whole number from 1 up, not {self.rolls!r}")

    def worths(self, character: Character) -> tuple[float, ...]:
        """What each series of the character's board is worth, in the board's order."""
        return tuple(
            self.damage * series.damage
            + self.mana * series.mana
            + self.heal * series.heal
            + self.bonus.get(name, 0.0)
            for name, series in character.series.items()
        )

    def chances(self, character: Character, rolls: int) -> tuple[float, ...]:
        """The exact chance of claiming each series, where the rules allow this many rolls."""
        from .dice import chances_on

        if not (isinstance(rolls, Integral) and 1 <= rolls <= limits.ROLLS):
            raise ValueError(f"rolls must be a whole number from 1 to {limits.ROLLS}: {rolls!r}")
        board = tuple(character.series.values())
        return chances_on(board, self.worths(character), rolls_used(self, rolls), 0)


def rolls_used(aim: Aim, allowed: int) -> int:
    return min(aim.rolls or allowed, allowed)
