"""A bot that no experiment names by its file: it is passed to `run` as an object."""

from choc_sim.strategies.hoarder import Hoarder


class Timid(Hoarder):
    def __init__(self, below: int = 10):
        super().__init__()
        self.below = below

    def use_shield(self, view):
        return view.life < self.below
