"""What the expert does that a person could copy, counted from its decisions against itself."""

from itertools import permutations

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from choc_sim import Aim, Rules, View
from choc_sim._engine.engine import Engine, Player
from choc_sim.strategies.expert import Expert

from .rows import Row

GAMES = 2_000
# `reach` is the defender's life less the power's damage, and `short` is the power's cost less mana.
POWER_SITUATIONS = {
    "any": "short <= 0",
    "it kills": "reach <= 0",
    "it can pay for two": "reach > 0 and powers > 1",
    "10 life or less": "reach > 0 and powers == 1 and life <= 10",
    "a strong card in hand": "reach > 0 and powers == 1 and life > 10 and strong_card",
    "no strong card": "reach > 0 and powers == 1 and life > 10 and not strong_card",
    "some of its healing would be wasted": "reach > 0 and wasted",
}
AIM_SITUATIONS = {
    "both lives above 30": "life > 30 and their_life > 30",
    "2 mana short, and the power would leave 1 to 3 life": "short == 2 and 1 <= reach <= 3",
    "4 or 5 short, and the power would kill": "short >= 4 and reach <= 0",
    "the defender's power would kill": "threatened",
}
STRONG_CARDS = ("strike", "potion", "extra_dice")


class Watched(Expert):
    def __init__(self) -> None:
        self.powers: list[pd.DataFrame] = []
        self.rolls: list[pd.DataFrame] = []

    def use_power(self, view: View) -> ArrayLike:
        used = np.asarray(super().use_power(view))
        self.powers.append(_situations(view).assign(held=used == 0)[view.asked])
        return used

    def choose_aim(self, view: View) -> ArrayLike:
        chosen = np.asarray(super().choose_aim(view))
        if not view.extra_dice:
            aims = [*self.aims(view.rules, view.character), Aim(damage=1, mana=1e-3)]
            pays = np.array([[s.damage, s.mana] for s in view.character.series.values()])
            means = [aim.chances(view.character, view.rules.game.rolls) for aim in aims] @ pays
            damage, mana = (means - means[-1])[chosen].T
            self.rolls.append(_situations(view).assign(damage=damage, mana=mana)[view.asked])
        return chosen


def measure() -> list[Row]:
    powers, rolls = decisions()
    rows = [
        Row(f"holds the power back: {name}", [100 * powers.query(test).held.mean()], "%")
        for name, test in POWER_SITUATIONS.items()
    ]
    for name, test in AIM_SITUATIONS.items():
        for payout, gain in rolls.query(test)[["mana", "damage"]].mean().items():
            rows.append(Row(f"rolls for more {payout} than greedy: {name}", [gain]))
    return rows


def decisions() -> tuple[pd.DataFrame, pd.DataFrame]:
    """Every choice of power or dice, and every aim, in duels of each pair in both seats."""
    rules, watched = Rules.default(), Watched()
    engine = Engine(rules, seed=1)
    for pair in sorted(permutations(rules.characters, 2), key=sorted):
        engine.tally([Player(name, watched, "expert") for name in pair], range(GAMES))
    return pd.concat(watched.powers), pd.concat(watched.rolls)


def _situations(view: View) -> pd.DataFrame:
    own, theirs = view.character, view.characters[1 - view.seat]
    can_pay = view.opponent_mana >= theirs.power_cost
    return pd.DataFrame(
        {
            "strong_card": view.hand[[name in STRONG_CARDS for name in view.rules.cards]].any(0),
            "life": view.life,
            "their_life": view.opponent_life,
            "reach": view.opponent_life - own.power.damage,
            "short": own.power_cost - view.mana,
            "powers": view.mana // own.power_cost,
            "wasted": view.life + own.power.heal > own.start_life,
            "threatened": can_pay & (view.life <= theirs.power.damage),
        }
    )
