"""Simulated logs, whose truth is known, against predictions that have errors of their own."""

from dataclasses import replace
from itertools import permutations, product

import numpy as np
import pytest
from scipy.stats import binom, binomtest

from choc_sim._analysis.playtests import Review
from choc_sim._analysis.sums import Sum
from choc_sim._play.playtests.log import Game, Log
from choc_sim._play.playtests.predicting import Prediction

STRENGTHS = {"a": 1.3, "b": 1.0, "c": 0.8, "d": 1.0}
DUELS = list(permutations(STRENGTHS, 2))
ANY_TABLE = list(map(tuple, ["aa", "ab", "ca", "bca", "abcd"]))
LIVES = np.r_[0, 0.85 ** np.arange(30)] / (0.85 ** np.arange(30)).sum()


class World:
    """Games in which the first seat is favoured, and the length depends on who wins."""

    def __init__(self, seed, strengths=STRENGTHS, rounds=8):
        self.random, self.strengths, self.rounds = np.random.default_rng(seed), strengths, rounds

    def play(self, seating, count):
        odds = np.array([self.strengths[name] for name in seating])
        odds[0] *= 1.4
        winners = self.random.choice(len(seating), count, p=odds / odds.sum())
        turns = (self.rounds - 3 + self.random.poisson(3, count)) * len(seating) + winners + 1
        return winners, turns, self.random.choice(len(LIVES), count, p=LIVES)

    def forecast(self, seatings, count=20_000, noise=0.0):
        played = {seating: self.play(seating, count) for seating in seatings}
        return {
            seating: Prediction(
                np.bincount(winners, minlength=len(seating)),
                np.bincount(turns),
                noise,
                np.bincount(lives),
            )
            for seating, (winners, turns, lives) in played.items()
        }

    def log(self, seatings, count):
        """The line-ups come in turn."""
        return Log(
            [
                Game(seating, int(winner), length=int(turns), life=int(life))
                for at, seating in enumerate(seatings)
                for winner, turns, life in zip(
                    *self.play(seating, len(range(at, count, len(seatings)))), strict=True
                )
            ]
        )


EVEN = {"bot": {("a", "b"): Prediction(np.array([10**9, 10**9]), np.array([0, 2 * 10**9]))}}


def duels(wins, games):
    return [Game(("a", "b"), int(at >= wins)) for at in range(games)]


def test_a_sum_has_the_chances_of_every_way_to_make_it():
    parts = [(np.array([0.7, 0.3]), 5), (np.array([0, 0.2, 0, 0.8]), 3), (np.array([0, 1.0]), 900)]
    exact = np.ones(1)
    for chances, count in parts:
        for _ in range(count):
            exact = np.convolve(exact, chances)
    found = [Sum(parts).above(total) for total in range(890, len(exact))]
    assert found == pytest.approx(1 - exact.cumsum()[890:], abs=1e-10)


def test_the_error_of_a_sum_adds_its_variance():
    chances = -np.diff([Sum([(np.array([0.5, 0.5]), 20)], 3).above(at) for at in range(-21, 41)])
    assert chances @ (np.arange(-20, 41) - 10) ** 2 == pytest.approx(5 + 3)


@pytest.mark.parametrize("wins", [0, 4, 5, 10, 15, 16, 20])
def test_one_line_up_gets_the_binomial_test(wins):
    a = Review(Log(duels(wins, 20)), EVEN).characters[0]
    exact = binomtest(wins, 20).pvalue
    assert a.expected.p_value(a.total) == pytest.approx(exact, abs=1e-7)
    assert a.agrees == (exact > 0.05 / 3)


def test_the_gap_that_would_show_has_the_stated_power():
    a = Review(Log(duels(20, 40)), EVEN).characters[0]
    assert binom.sf(a.luck_range[1] * 40, 40, 0.5 + a.detectable_gap) == pytest.approx(
        0.8, abs=1e-3
    )
    assert Review(Log(duels(2, 5)), EVEN).characters[0].detectable_gap is None


@pytest.mark.parametrize("gap", [0.2, 0.1, 0.05])
def test_the_games_that_are_called_for_are_enough_and_not_far_more(gap):
    review = Review(Log(duels(20, 40)), EVEN)
    games = review.games_to_show(review.typical, gap)
    highest = Review(Log(duels(0, games)), EVEN).characters[0].luck_range[1] * games
    assert 0.79 < binom.sf(round(highest), games, 0.5 + gap) < 0.88


@pytest.mark.parametrize(
    ("seatings", "games", "predicted_from"),
    [(DUELS[:2], 8, 400), (ANY_TABLE, 40, 400), (DUELS[:1], 100, 100)],
    ids=["a few", "mirrors and larger tables", "as few predicted as logged"],
)
def test_false_alarms_come_in_at_most_one_log_in_twenty(seatings, games, predicted_from):
    world, logs = World(1), 100
    alarms = sum(
        bool(
            Review(
                world.log(seatings, games), {"bot": world.forecast(seatings, predicted_from)}
            ).alarms
        )
        for _ in range(logs)
    )
    assert alarms <= binom.ppf(0.95, logs, 0.05)


def test_a_bots_learning_noise_raises_no_false_alarm_and_limits_what_can_be_shown():
    random, alarms = np.random.default_rng(2), {0: 0, 0.025: 0}
    logs = [
        Log(duels(wins, 1_000)) for wins in random.binomial(1_000, random.normal(0.5, 0.025, 40))
    ]
    for noise, log in product(alarms, logs):
        review = Review(log, {"bot": {("a", "b"): EVEN["bot"]["a", "b"]._replace(noise=noise)}})
        alarms[noise] += bool(review.alarms)
    assert alarms[0.025] <= 2 < 6 <= alarms[0]
    assert review.games_to_show(review.typical, 0.05) is None


def test_a_planted_gap_is_found_as_often_as_is_claimed():
    seatings = [("a", "b"), ("b", "a")]
    predictions = {"bot": World(3).forecast(seatings)}
    claimed = Review(World(4).log(seatings, 60), predictions).characters[1]
    rate = claimed.predicted + claimed.detectable_gap
    odds = rate / (1 - rate) / (claimed.predicted / (1 - claimed.predicted))
    world = World(5, STRENGTHS | {"b": 1.02 * odds})  # Unequal line-ups dilute the odds a little.
    found = [Review(world.log(seatings, 60), predictions).characters[1] for _ in range(100)]
    assert np.mean([each.value for each in found]) == pytest.approx(rate, abs=0.015)
    assert 70 <= sum(each.is_alarm for each in found) <= 90


def test_the_prediction_is_for_the_very_line_ups_and_whoever_started():
    forecast = {
        ("a", "b"): Prediction(np.array([90_000, 10_000]), np.array([0, 100_000])),
        ("b", "a"): Prediction(np.array([70_000, 30_000]), np.array([0, 100_000])),
    }
    games = [Game(("a", "b"), 1, first=first) for first in (0, 1, 1, None)]
    a, b, first = Review(Log(games), {"bot": forecast}).comparisons
    assert a.predicted == pytest.approx((0.9 + 0.3 + 0.3 + 0.6) / 4, abs=1e-4)
    assert (a.total, b.total, first.total, first.games) == (0, 4, 2, 3)
    assert first.predicted == pytest.approx((0.9 + 0.7 + 0.7) / 3, abs=1e-4)


def test_draws_and_mirrors_tilt_nothing():
    predictions = {"bot": EVEN["bot"] | {("a", "a"): EVEN["bot"]["a", "b"]}}
    games = [*duels(10, 20), *[Game(("a", "b"), None)] * 60]
    games += [Game(("a", "a"), at % 2) for at in range(10)]
    review = Review(Log(games), predictions)
    a = review.characters[0]
    assert (a.games, a.total, a.open_games, a.predicted) == (100, 20, 20, pytest.approx(0.2))
    assert not review.alarms


def test_the_table_resembles_the_only_bot_that_fits():
    rounds = {"quick": 8, "twin": 8, "slow": 10}
    predictions = {
        bot: World(6, rounds=count).forecast(DUELS, 2_000) for bot, count in rounds.items()
    }
    reviews = {
        count: Review(World(7, rounds=count).log(DUELS, 60), predictions) for count in (8, 10, 14)
    }
    assert set(reviews[8].fitting_bots) == {"quick", "twin"}
    assert reviews[10].fitting_bots == ["slow"]
    assert (reviews[14].fitting_bots, next(iter(reviews[14].distances))) == ([], "slow")
    assert reviews[8].games_to_tell_apart("quick", "twin") is None
    assert reviews[8].games_to_tell_apart("quick", "slow") < 20


def test_rounds_taken_for_turns_are_noticed_and_raise_no_alarm():
    world = World(8)
    predictions, log = {"bot": world.forecast(DUELS, 2_000)}, world.log(DUELS, 60)
    rounds = replace(log, games=[game._replace(length=-(-game.length // 2)) for game in log.games])
    assert Review(log, predictions).other_unit is None
    for miscounted in rounds, replace(log, unit="rounds"):
        review = Review(miscounted, predictions)
        assert review.length.in_doubt
        assert not review.alarms
        assert Review(replace(miscounted, unit_is_stated=True), predictions).length.is_alarm
    assert Review(replace(rounds, unit="rounds"), predictions).length.agrees
    neither = replace(log, games=[game._replace(length=4) for game in log.games])
    assert Review(neither, predictions).length.is_alarm


def test_a_player_who_keeps_to_a_character_or_seat_is_named():
    games = [game._replace(players=("A", "BCD"[at % 3])) for at, game in enumerate(duels(9, 12))]
    review = Review(Log(games), EVEN)
    habits = [(each.player, each.comparison.character, each.games) for each in review.habits]
    assert habits == [("A", "a", 12), ("A", "", 12)]
    assert review.players[0] == ("A", 12, 9, pytest.approx(6))


def test_games_that_time_out_predict_no_length():
    stalling = Prediction(np.array([400, 400]), np.array([0, 0, 800, 0, 200]), timeouts=200)
    log = Log([Game(("a", "b"), 0, length=2)] * 10)
    _, predicted = Review(log, {"bot": {("a", "b"): stalling}}).lengths()
    assert predicted.tolist() == [0, 0, 10, 0, 0]
