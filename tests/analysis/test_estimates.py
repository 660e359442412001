"""The intervals, on coin tosses whose true rates are known."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from choc_sim._analysis.estimates import Estimate, wilson
from choc_sim._game.tally import REPLICATES

RUNS = 10_000
POOLED = np.array(False)


def by_replicate(games):
    return np.bincount(np.arange(games) % REPLICATES, minlength=REPLICATES)


def rate(wins, games, sharing=1):
    return Estimate.of_rate(wins, np.broadcast_to(games, wins.shape), np.array(sharing))


def coverage(interval, truth):
    return ((interval.low <= truth) & (truth <= interval.high)).mean()


@pytest.mark.parametrize(
    ("wins", "games", "low", "high"),
    [
        (81, 263, 0.2553, 0.3662),
        (15, 148, 0.0624, 0.1605),
        (0, 20, 0, 0.1611),
        (1, 29, 0.0061, 0.1718),
        (29, 29, 0.8830, 1),
    ],
)
def test_wilson_matches_known_values(wins, games, low, high):
    interval = wilson(np.array(wins / games), np.array(games))
    assert interval == pytest.approx((low, high), abs=5e-5)


@pytest.mark.parametrize("games", [200, 1_000, 100_000])
@pytest.mark.parametrize("truth", [0.1, 0.5])
@pytest.mark.parametrize("copies", [1, 5])
def test_a_rate_is_covered_even_if_every_game_counts_many_times(games, truth, copies):
    sizes = by_replicate(games)
    wins = np.random.default_rng(1).binomial(sizes, truth, (RUNS, REPLICATES))
    interval = rate(wins * copies, sizes * copies, copies).rate_interval(POOLED)
    assert 0.94 < coverage(interval, truth) < 0.96


@pytest.mark.parametrize("games", [1, 2, 3, 7, 8, 9, 20, 33, 60])
@pytest.mark.parametrize("truth", [0.01, 0.2, 0.5])
def test_a_handful_of_games_is_not_overconfident(games, truth):
    sizes = by_replicate(games) * 4
    one, other = np.random.default_rng(2).binomial(sizes, truth, (2, RUNS // 2, REPLICATES))
    # With so few outcomes possible, Wilson's own interval dips below 95% at some rates.
    plain = coverage(wilson(one.sum(axis=1) / sizes.sum(), sizes.sum()), truth)
    assert coverage(rate(one, sizes).rate_interval(POOLED), truth) >= min(plain, 0.93)
    assert coverage((rate(one, sizes) - rate(other, sizes)).difference_interval(), 0) > 0.94


@pytest.mark.parametrize("changed_games", [0.5, 2, 5, 12, 40, 400])
def test_a_change_that_rarely_alters_a_result_is_covered(changed_games):
    rng, sizes = np.random.default_rng(3), by_replicate(10_000)
    before = rng.binomial(sizes, 0.5, (RUNS, REPLICATES))
    after = before + rng.binomial(sizes - before, changed_games / 5_000)
    interval = (rate(after, sizes) - rate(before, sizes)).difference_interval()
    assert coverage(interval, changed_games / 10_000) > 0.935


def test_games_that_only_one_side_played_are_not_taken_as_paired():
    rng, shared, extra = np.random.default_rng(4), by_replicate(320), by_replicate(3_200)
    early = rng.binomial(shared, 0.5, (RUNS, REPLICATES))
    late = early + rng.binomial(extra, 0.5, (RUNS, REPLICATES))
    interval = (rate(late, shared + extra) - rate(early, shared)).difference_interval()
    assert 0.94 < coverage(interval, 0) < 0.96


def test_corrected_intervals_hold_together():
    sizes = by_replicate(5_000)
    one, other = np.random.default_rng(5).binomial(sizes, 0.5, (2, 2_000, 20, REPLICATES))
    interval = (rate(one, sizes) - rate(other, sizes)).difference_interval(comparisons=20)
    assert 0.03 < interval.excludes_zero.any(axis=1).mean() < 0.065


@settings(derandomize=True, deadline=None, database=None)
@given(
    games=st.integers(1, 70) | st.integers(1, 2_000_000_000),
    seats_won=st.integers(0, 4),
    independent=st.booleans(),
)
def test_a_rate_without_any_spread_still_has_an_interval(games, seats_won, independent):
    sizes = games // REPLICATES + by_replicate(games % REPLICATES)
    estimate = rate(sizes * seats_won, sizes * 4, sharing=4)
    low, high = estimate.rate_interval(np.array(independent))
    assert 0 <= low <= seats_won / 4 <= high <= 1
    assert high - low > 0.5 / games
