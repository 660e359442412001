from itertools import combinations

import numpy as np
import pytest
from scipy.special import chdtrc

from choc_sim import compiled
from choc_sim._engine import batch
from choc_sim._engine.kernels import luck
from choc_sim._engine.memory import Memory

BATCHES = 16
ADDRESSES = [(step, purpose) for step in (0, 1, 2, 40) for purpose in (0, 1, 2, 3, 32, 64, 65)]


@compiled
def _draw(batches, first, step, purpose):
    batches[0].step = step
    luck.give_keys(batches[0], np.uint64(7), first, 0, batches[0].lanes)
    luck.draw_luck(batches[0], purpose)


@pytest.fixture(scope="module")
def numbers():
    """Shape (addresses, games)."""
    memory = Memory(batch.batch_type(0))
    memory.lanes[...] = batch.CAPACITY
    drawn = np.empty((len(ADDRESSES), BATCHES, batch.CAPACITY), np.uint32)
    for row, address in zip(drawn, ADDRESSES, strict=True):
        for number, part in enumerate(row):
            _draw(memory.batches, number * batch.CAPACITY, *address)
            part[:] = memory.luck[: batch.CAPACITY]
    return drawn.reshape(len(ADDRESSES), -1)


def chance_if_uniform(first, second):
    cells = np.bincount(first >> 27 << 5 | second >> 27, minlength=1024)
    return chdtrc(1023, ((cells - cells.mean()) ** 2).sum() / cells.mean())


def test_the_numbers_of_one_game_are_independent(numbers):
    chances = [chance_if_uniform(*pair) for pair in combinations(numbers, 2)]
    assert min(chances) > 0.01 / len(chances)
    assert np.mean(chances) == pytest.approx(0.5, abs=0.05)


@pytest.mark.parametrize("apart", [1, 32])
def test_neighbouring_games_are_independent(numbers, apart):
    chances = [chance_if_uniform(row[apart:], row[:-apart]) for row in numbers]
    assert min(chances) > 0.01 / len(chances)


@pytest.mark.parametrize("limit", [1, 6, 54, 10_000])
def test_scaling_to_a_limit_is_exact(limit):
    scale = getattr(luck.below, "py_func", luck.below)
    for number in [0, 1, 2**32 - 1, *np.random.default_rng(0).integers(2**32, size=200).tolist()]:
        assert scale(np.uint32(number), limit) == number * limit >> 32
