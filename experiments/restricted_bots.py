"""The bots of restricted_play.toml. Each gives up one option, and is otherwise greedy."""

from choc_sim import Character, Rules, View
from choc_sim.strategies.greedy import Greedy


class NoPower(Greedy):
    def use_power(self, view: View) -> bool:
        return False


class NoShield(Greedy):
    """Unused shields stay in its hand, so its loss includes having fewer cards to choose from."""

    def use_shield(self, view: View) -> bool:
        return False

    def card_order(self, rules: Rules, character: Character) -> list[str]:
        # Under `standing_shield`, to play a shield is to use it.
        return [kind for kind in super().card_order(rules, character) if kind != "shield"]
