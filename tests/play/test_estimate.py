"""The estimate of a run's time, with a worker whose speed is known."""

import pytest

from choc_sim import Experiment
from choc_sim._base.cache import seconds_building
from choc_sim._play import estimate
from choc_sim._play.packing import PackedTally
from choc_sim._play.planning import make_plan
from choc_sim._play.units import Worker
from choc_sim.strategies import expert


@pytest.fixture
def estimated(monkeypatch):
    """On two workers. `prepared` holds the sets of characters that the trials prepared for."""

    def estimated(experiment, game=0.0, call=0.0, preparing=0.0, slowness=0):
        def play(worker, unit):
            [(matchup, games)] = unit.assignments
            seconds = call + len(games) * game
            if (cast := estimate._cast(matchup)) not in estimated.prepared:
                estimated.prepared.add(cast)
                seconds_building["preparation"] += preparing
                seconds += preparing
            return [PackedTally(matchup.key, 0, len(games), seconds, None, b"")]

        estimated.prepared = set()
        monkeypatch.setattr(Worker, "play", play)
        monkeypatch.setattr(estimate, "_slowness", lambda: slowness)
        return estimate.estimate_seconds(make_plan(experiment), jobs=2)

    return estimated


def test_each_distinct_game_counts_at_the_measured_speed(estimated):
    twice = Experiment(games=600, variants={"same": {}}, tournament=[{}])
    assert estimated(twice, game=0.01) == pytest.approx(30 * 600 * 0.01 / 2)


def test_the_fixed_cost_of_a_call_is_not_taken_for_that_of_a_game(estimated):
    duels = Experiment(games=100_000, tournament=[{}])
    assert 1 <= estimated(duels, game=1e-4, call=0.3) / (30 * 10.3 / 2) < 1.25


def test_of_many_kinds_of_line_up_a_few_stand_for_all(estimated):
    tournaments = [
        {"games": 1000 + more, "seats": ["brute:greedy", f"rogue:b{more}"]} for more in range(64)
    ]
    bots = {f"b{at}": {"strategy": "hoarder", "reserve": at} for at in range(64)}
    seconds = estimated(Experiment(bots=bots, tournament=tournaments), game=0.01)
    assert seconds == pytest.approx(64 * 1032 * 0.01 / 2, rel=0.01)


def test_preparing_counts_once_for_each_set_of_characters_that_is_left(estimated):
    experiment = Experiment(sweep={"game.power_cost": [4, 5]}, tournament=[{}])
    seconds = estimated(experiment, preparing=3)
    assert seconds == pytest.approx((2 * 15 - len(estimated.prepared)) * 3 / 2)


def test_a_bot_that_must_learn_learns_only_one_set_for_the_estimate(estimated, monkeypatch):
    monkeypatch.setattr(expert, "learning_seconds", lambda *table: 10)
    crowds = Experiment(tournament={"players": 3, "strategies": ["expert"]})
    assert estimated(crowds, preparing=8) == pytest.approx(19 * 8 / 2)
    assert len(estimated.prepared) == 1


def test_tables_and_the_report_take_longer_with_more_bots_and_line_ups(estimated):
    tournaments = [{}, {"strategies": ["greedy", "hoarder"]}, {"players": 4, "mirrors": True}]
    least, *more = (estimated(Experiment(tournament=one), slowness=1) for one in tournaments)
    assert 2 < least < min(more) - 0.5
