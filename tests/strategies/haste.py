"""Cuts the expert's learning short."""

from contextlib import contextmanager

import pytest


@contextmanager
def learning_hastily(rounds=2):
    """In this process alone. Such networks stay off the disk, and are forgotten afterwards."""
    from choc_sim.strategies._expert import self_play

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(self_play, "_ROUNDS", dict.fromkeys(self_play._ROUNDS, rounds))
        patch.setattr(self_play, "cached", lambda name, key, build: build())
        self_play._learnt.cache_clear()
        try:
            yield
        finally:
            self_play._learnt.cache_clear()
