"""A bot that plays for mana."""

from numpy.typing import ArrayLike

from choc_sim import Aim, Character, Rules, Strategy, View

PLAY_VERSION = 1


class Hoarder(Strategy):
    """Rolls for mana, and saves it until it has `reserve` to spare or a reason to spend.

    The reasons: its powers in a row would kill, its life is down to `panic_life`, or the pool is
    empty, so that there is nothing more to hoard.
    """

    def __init__(self, reserve: int = 5, panic_life: int = 10) -> None:
        self.reserve = reserve
        self.panic_life = panic_life

    def aims(self, rules: Rules, character: Character) -> list[Aim]:
        return [Aim(mana=1, damage=1e-3, heal=1e-7)]

    def card_order(self, rules: Rules, character: Character) -> list[str]:
        shield = ["shield"] if rules.readings.standing_shield else []
        return ["mana", "steal", "extra_dice", "drain", "attack", "heal", *shield, "blank", "skip"]

    def use_power(self, view: View) -> ArrayLike:
        mana, cost = view.mana, view.character.power_cost
        rich = mana - cost >= self.reserve
        lethal = mana // cost * view.character.power.damage >= view.opponent_life
        spends: ArrayLike = rich | lethal | (view.life <= self.panic_life) | (view.pool == 0)
        return spends
