"""The simplest sensible bot, and the usual base for a bot of your own."""

from choc_sim import Strategy

PLAY_VERSION = 1


class Greedy(Strategy):
    """Hits as hard as it can right now, which is every default of `Strategy`.

    It uses the power whenever it can pay, rolls for damage, plays its most aggressive card, always
    shields, and steals from the richest.
    """
