"""Real dice for a series that the engine drew without rolling any.

Each roll is drawn with its true chance given the claim: its plain chance, times the chance that
the plan leads from it to that claim. Nothing is rejected, so a rare series costs no more.
"""

from collections import Counter
from itertools import compress
from random import Random
from typing import NamedTuple

import numpy as np

from .._game.dice import FIRST_ROLL, KEEPS, NOTHING, ROLLS, Dice, DicePlan, reroll_chances


class Throw(NamedTuple):
    """One change of the dice on the table: a roll, or the use of wilds."""

    kept: Dice
    dice: Dice
    """All five, those kept included."""
    turned: Dice = ()
    """If wilds made this change: what the turned dice showed before."""


def rolls_leading_to(claim: int, plan: DicePlan, luck: Random) -> list[Throw]:
    """A turn's rolls under the plan, given that they end in this claim, then any wilds it needs."""
    rerolled = reroll_chances()
    leads_there = [(plan.claims == claim).astype(np.float64)]
    for keeps in plan.keeps[::-1]:
        leads_there.insert(0, (rerolled @ leads_there[0])[keeps])

    def roll_from(keep: int, stage: int) -> int:
        weights = rerolled[keep] * leads_there[stage]
        return luck.choices(range(len(ROLLS)), weights.tolist())[0]

    roll = roll_from(KEEPS.index(()), 0)
    throws = [Throw((), ROLLS[roll])]
    for stage, keeps in enumerate(plan.keeps, start=1):
        keep = int(keeps[roll])
        if keep < FIRST_ROLL:
            roll = roll_from(keep, stage)
            throws.append(Throw(KEEPS[keep], ROLLS[roll]))
    if claim != NOTHING and not plan.met_as_rolled[claim, roll]:
        ways = (turning(ROLLS[roll], goal) for goal in compress(ROLLS, plan.met_as_rolled[claim]))
        throws.append(min(ways, key=lambda way: len(way.turned)))
    return throws


def turning(dice: Dice, goal: Dice) -> Throw:
    shown, wanted = Counter(dice), Counter(goal)
    return Throw(tuple((shown & wanted).elements()), goal, tuple((shown - wanted).elements()))
