"""Real dice for a series that the engine drew without rolling any.

Each roll is drawn with its true chance given the claim: its plain chance, times the chance that
the plan leads from it to that claim. Nothing is rejected, so a rare series costs no more.
"""

from functools import cache
from random import Random
from typing import NamedTuple

import numpy as np

from .._game.dice import FIRST_ROLL, KEEPS, ROLLS, WITH_ONE_MORE, DicePlan, Floats

Dice = tuple[int, ...]


class Roll(NamedTuple):
    kept: Dice
    dice: Dice
    """All five, those kept included."""


def rolls_leading_to(claim: int, plan: DicePlan, luck: Random) -> list[Roll]:
    """A turn's rolls under the plan, given that they end in this claim."""
    leads_there = [(plan.claims == claim).astype(np.float64)]
    for keeps in plan.keeps[::-1]:
        leads_there.insert(0, (_reroll_chances() @ leads_there[0])[keeps])

    def roll_from(keep: int, stage: int) -> int:
        weights = _reroll_chances()[keep] * leads_there[stage]
        return luck.choices(range(len(ROLLS)), weights.tolist())[0]

    roll = roll_from(KEEPS.index(()), 0)
    rolls = [Roll((), ROLLS[roll])]
    for stage, keeps in enumerate(plan.keeps, start=1):
        keep = int(keeps[roll])
        if keep < FIRST_ROLL:
            roll = roll_from(keep, stage)
            rolls.append(Roll(KEEPS[keep], ROLLS[roll]))
    return rolls


@cache
def _reroll_chances() -> Floats:
    """Shape (keeps, rolls): the chance of each roll when the dice not kept are thrown."""
    chances = np.eye(len(KEEPS), len(ROLLS), -FIRST_ROLL)
    for keep in reversed(range(FIRST_ROLL)):
        chances[keep] = chances[WITH_ONE_MORE[keep]].mean(axis=0)
    return chances
