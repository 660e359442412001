from dataclasses import replace

import numpy as np
import pytest

from choc_sim._analysis.estimates import Estimate
from choc_sim._commands.tune.goals import Reading
from choc_sim._commands.tune.judgement import Judgement
from choc_sim._commands.tune.outcome import confirmed_best
from choc_sim._commands.tune.progress import SearchProgress
from choc_sim._commands.tune.search import Search
from choc_sim._commands.tune.task import ATTEMPTS
from choc_sim._commands.tune.trials import Trials
from choc_sim._game.tally import REPLICATES
from choc_sim._play.runner import Runner
from tests.commands.tune.duels import BRUTE, experiment, task_of


@pytest.fixture(scope="module")
def task():
    return task_of(experiment({BRUTE: {"min": 4, "max": 26}}, {"character_gap": 0.06}))


@pytest.fixture(scope="module")
def gauge(task):
    return task.gauge


def sampled(random, edge, games=32_000):
    """Of three characters, one with that edge, and no time-outs."""
    each = np.full((4, REPLICATES), games // REPLICATES)
    rates = Estimate.of_rate(random.binomial(each, [[0.5 + edge], [0.5], [0.5], [0]]), each, 1)
    figures = replace(rates, value=rates.value - [0.5, 0.5, 0.5, 0])
    return Reading(figures, np.zeros(4, bool), np.ones(4), 0, 20)


@pytest.mark.parametrize(
    ("edge", "expected"), [(0.03, "met"), (0.058, "undecided"), (-0.09, "not met")]
)
def test_a_goal_is_met_only_if_the_whole_interval_is_inside(gauge, edge, expected):
    reading = sampled(np.random.default_rng(1), edge)
    assert Judgement(gauge, reading).verdict == expected


def test_rules_just_outside_a_goal_hardly_ever_pass(gauge):
    random = np.random.default_rng(2)
    found = [Judgement(gauge, sampled(random, 0.0601)).verdict for _ in range(2_000)]
    # One look of one attempt may use a fifteenth of the 5%.
    assert found.count("met") <= 2_000 * 0.05 / 15


@pytest.mark.parametrize(("edge", "is_final"), [(0.045, False), (0.06, True)])
def test_no_more_games_are_played_where_only_learning_leaves_a_doubt(gauge, edge, is_final):
    reading = sampled(np.random.default_rng(1), edge, games=128_000)
    noise = np.array([0.005**2, 0, 0, 0])
    judged = Judgement(gauge, replace(reading, figures=reading.figures.with_learning(noise)))
    assert (judged.verdict, judged.is_final) == ("undecided", is_final)


class Gullible(Search):
    """Believes in each of the given damages in turn."""

    def __init__(self, trials, damages):
        super().__init__(trials, 1, SearchProgress(quiet=True))
        self.left = list(damages)

    def run(self):
        self.fitting = {point := (self.left.pop(0),)}
        return point


def believed(task, *damages):
    with Runner(jobs=1, quiet=True) as runner:
        trials = Trials(task, runner, task.budget / task.first_looks)
        return confirmed_best(trials, Gullible(trials, damages), 1, 0, SearchProgress(quiet=True))


def test_a_winner_that_fails_gives_way_to_another_on_another_seed(task):
    first, second = believed(task, 14), believed(task, 22, 14)
    assert (second.point, second.judged.verdict) == ((14,), "met")
    assert first.seed != second.seed


def test_attempts_are_limited_and_the_closest_is_reported(task):
    damages = [24, 20, *[22] * (ATTEMPTS - 2), 14]
    found = believed(task, *damages)
    assert (found.point, found.judged.verdict) == ((20,), "not met")
