"""A bot that builds on a built-in one, and imports a file beside it."""

from danger import in_danger

from choc_sim.strategies.greedy import Greedy


class Patient(Greedy):
    def __init__(self, reserve: int = 8):
        self.reserve = reserve

    def use_power(self, view):
        return (view.mana >= self.reserve) | in_danger(view)
