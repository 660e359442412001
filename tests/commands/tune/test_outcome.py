from dataclasses import replace

import numpy as np
import pytest

from choc_sim._analysis.estimates import Estimate
from choc_sim._commands.tune.goals import Gauge, Reading
from choc_sim._commands.tune.outcome import ATTEMPTS, confirmed_best, overall, verdicts
from choc_sim._commands.tune.search import Search
from choc_sim._commands.tune.task import make_task
from choc_sim._commands.tune.trials import Trials
from choc_sim._game.tally import REPLICATES
from choc_sim._play.runner import Runner
from tests.commands.tune.duels import BRUTE, experiment


@pytest.fixture(scope="module")
def task():
    return make_task(experiment({BRUTE: {"min": 4, "max": 26}}, {"character_gap": 0.06}))


@pytest.fixture(scope="module")
def gauge(task):
    return Gauge(task.goals, task.plan.tournaments)


def sampled(random, edges, games=32_000):
    each = np.full((len(edges), REPLICATES), games // REPLICATES)
    rates = Estimate.of_rate(random.binomial(each, 0.5 + np.array(edges)[:, None]), each, 1)
    figures = replace(rates, value=rates.value - 0.5)
    return Reading(figures, np.ones(len(edges)), 0)


@pytest.mark.parametrize(
    ("edge", "expected"), [(0.03, "met"), (0.058, "undecided"), (-0.09, "not met")]
)
def test_a_goal_is_met_only_if_the_whole_interval_is_inside(gauge, edge, expected):
    reading = sampled(np.random.default_rng(1), [edge, 0, 0])
    assert overall(verdicts(gauge, reading)) == expected


def test_rules_just_outside_a_goal_hardly_ever_pass(gauge):
    random = np.random.default_rng(2)
    found = [overall(verdicts(gauge, sampled(random, [0.0601, 0, 0]))) for _ in range(2_000)]
    # One look of one attempt may use a fifteenth of the 5%.
    assert found.count("met") <= 2_000 * 0.05 / 15


class Gullible(Search):
    """Believes in each of the given damages in turn."""

    def __init__(self, trials, damages):
        super().__init__(trials, seed=1)
        self.left = list(damages)

    def run(self):
        self.fitting = {point := (self.left.pop(0),)}
        return point


def believed(task, gauge, *damages):
    with Runner(jobs=1, quiet=True) as runner:
        trials = Trials(task, gauge, runner)
        return confirmed_best(trials, Gullible(trials, damages), seed=1)


def test_a_winner_that_fails_gives_way_to_another_on_another_seed(task, gauge):
    first, second = believed(task, gauge, 14), believed(task, gauge, 22, 14)
    assert (second.point, second.verdict) == ((14,), "met")
    assert first.seed != second.seed


def test_attempts_are_limited_and_the_closest_is_reported(task, gauge):
    damages = [24, 20, *[22] * (ATTEMPTS - 2), 14]
    found = believed(task, gauge, *damages)
    assert (found.point, found.verdict) == ((20,), "not met")
