"""A bot that studies the others at its table, to test how far their play can be trusted."""

from functools import lru_cache

from choc_sim import Rules, Strategy, View
from choc_sim._engine.engine import Player
from choc_sim._engine.lineup import ReadyLineup

from . import expert
from ._expert.network import Weights
from ._expert.practice import Pupil
from ._expert.replying import best_reply
from ._expert.self_play import NOISE
from .expert import Expert

PLAY_VERSION = 2

# It builds on what the expert learns, and may fall back on its play.
play_version, starting_point = expert.play_version, expert.starting_point

_EXPERT = Player("", Expert(), "expert", fingerprint="in place of a challenger")


def learning_seconds(rules: Rules, players: int, origin: Rules) -> float:
    """Against a fast rival."""
    return 3 * players


def learning_noise(rules: Rules, players: int) -> dict[str, float]:
    """It learns at every table, and is taken to vary as the expert does where that learns."""
    return NOISE[players]


class Challenger(Expert):
    """Plays against the very bots in the other seats, and learns what positions are worth then.

    If a trial shows that this is no better than the expert's play, it plays as the expert. It takes
    another challenger for an expert, since each would otherwise wait for the other to learn.
    """

    def _weights_to_judge_by(self, view: View) -> Weights | None:
        batch, _ = view._waiting()
        reply = _reply(batch.lineup, view.seat)
        return super()._weights_to_judge_by(view) if reply is None else reply


@lru_cache(maxsize=4)
def _reply(lineup: ReadyLineup, own: int) -> Weights | None:
    others = (seat.player for at, seat in enumerate(lineup.seats) if at != own)
    rivals = [_EXPERT if _is_a_challenger(each.strategy) else each for each in others]
    return best_reply(lineup, rivals, _EXPERT.strategy)


def _is_a_challenger(strategy: Strategy) -> bool:
    """Or what sits in its place while it learns."""
    return isinstance(strategy, Challenger | Pupil) or strategy is _EXPERT.strategy
