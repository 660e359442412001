from itertools import combinations

import numpy as np
import pytest
from scipy.special import chdtrc

from choc_sim._game.gameplay import luck
from choc_sim._game.machines.interpreter import Interpreter
from choc_sim._game.machines.lanes import Lanes, Width

GAMES = 2**17
ADDRESSES = [(step, purpose) for step in (0, 1, 2, 40) for purpose in (0, 1, 2, 3, 32, 64, 65)]


def lanes(values, bits):
    return Lanes(
        Interpreter(len(values), {}), Width(bits), np.array(values).astype(f"i{bits // 8}")
    )


@pytest.fixture(scope="module")
def numbers():
    """Shape (addresses, games)."""
    keys = luck.branch(7, lanes(np.arange(GAMES), 64))
    halves = keys.lowest(32), (keys >> 32).lowest(32)
    salts = [luck.salt(keys.machine.number(step), purpose) for step, purpose in ADDRESSES]
    return np.array([luck.uniform(*halves, salt).raw for salt in salts]).view(np.uint32)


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


@pytest.mark.parametrize("limit", [1, 6, 54, 255, 10_000])
def test_scaling_to_a_limit_is_exact_on_both_sides_of_every_step(limit):
    steps = -(-(np.arange(limit + 1) << 32) // limit)
    drawn = np.random.default_rng(0).integers(2**32, size=200)
    numbers = np.concatenate([steps[:-1], steps[1:] - 1, drawn])
    assert np.array_equal(luck.Luck.of(lanes(numbers, 32)).below(limit).raw, numbers * limit >> 32)
    # Alone, a number cannot count on its neighbours to bring the carry about.
    for number in numbers[:: 1 + limit // 20].tolist():
        assert luck.Luck.of(lanes([number], 32)).below(limit).raw == number * limit >> 32
