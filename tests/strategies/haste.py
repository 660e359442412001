"""Cuts the learning of the expert and the challenger short."""

from contextlib import contextmanager

import pytest


def forget():
    """All that this process has learnt."""
    from choc_sim.strategies._expert import replying, self_play

    for memory in (self_play._grounded, self_play._polished, replying._kept):
        memory.cache_clear()


@contextmanager
def learning_hastily(rounds=2):
    """In this process alone. Such networks stay off the disk, and are forgotten afterwards."""
    from choc_sim.strategies._expert import replying, self_play

    course = replying._COURSE._replace(
        rounds=max(2, rounds // 4), most_games=min(32 + 16 * rounds, 512)
    )
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(self_play, "_ROUNDS", dict.fromkeys(self_play._ROUNDS, rounds))
        patch.setattr(replying, "_COURSE", course)
        patch.setattr(replying, "_TRIAL_GAMES", 50 * rounds)
        for module in (self_play, replying):
            patch.setattr(module, "cached", lambda name, key, build: build())
        forget()
        try:
            yield
        finally:
            forget()
