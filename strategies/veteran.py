"""The expert after much more practice, to confirm a verdict that matters."""

from choc_sim import Rules

from . import expert
from .expert import Expert

PLAY_VERSION = 1

play_version, starting_point = expert.play_version, expert.starting_point
learning_noise = expert.learning_noise


def learning_seconds(rules: Rules, players: int, origin: Rules | None) -> float:
    return Veteran._PRACTICE * expert.learning_seconds(rules, players, origin)


class Veteran(Expert):
    """Learns for eight times as long. Where the expert plays by tables, the two are the same."""

    _PRACTICE = 8
