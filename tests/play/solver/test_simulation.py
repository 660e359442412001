"""The solver against the engine, which plays the real bots."""

import numpy as np
import pytest

from choc_sim import BotError, InputError, Rules, Solver
from choc_sim._base import limits
from choc_sim._engine.engine import DRAW, TIMEOUT, Engine, Player
from choc_sim._play.solver import perfect_play, policies
from choc_sim._play.solver.exact_rates import solve_lineup
from choc_sim.strategies.greedy import Greedy
from choc_sim.strategies.hoarder import Hoarder
from choc_sim.strategies.optimal import Optimal
from tests.play.solver.tiny import BOTS, EVERYTHING, HOARDING, NAMES, TINY, score, solved

RICH = TINY.changed(EVERYTHING)
HARMLESS = {"characters.*.defence.*.counter": 0, "characters.*.power.damage": 0}


def simulated(rules, strategies, games, names=NAMES):
    players = [Player(*seat, "bot") for seat in zip(names, strategies, strict=True)]
    return Engine(rules, seed=5).outcomes(players, range(games))


def assert_agree(rates, outcomes):
    games = len(outcomes.winner)
    exact = {0: rates.wins[0], 1: rates.wins[1], DRAW: rates.draws, TIMEOUT: rates.timeouts}
    for ending, rate in exact.items():
        error = np.sqrt(abs(rate * (1 - rate)) / games)
        assert np.mean(outcomes.winner == ending) == pytest.approx(rate, abs=4 * error + 1e-8)
    error = outcomes.turns.std() / np.sqrt(games)
    assert outcomes.turns.mean() == pytest.approx(rates.mean_turns, abs=4 * error + 1e-6)


def test_the_baseline_bots_at_full_size():
    rules = Rules.default().changed({"game.hand_size": 0})
    names, strategies = ("mystic", "rogue"), (Hoarder(), Greedy())
    rates = solve_lineup(rules, names, strategies, lambda stage, turns: None).rates
    assert_agree(rates, simulated(rules, strategies, 1_000_000, names))


@pytest.mark.parametrize("max_turns", [5, 500])
@pytest.mark.parametrize(
    "strategies",
    [
        (Greedy(), BOTS["hoarder"]),
        (Optimal(), Optimal()),
        (Optimal(against="optimal"), Greedy()),
        (BOTS["hoarder"], Optimal(against="hoarder", **HOARDING)),
        (Optimal(against="greedy"), Optimal(against="hoarder")),
    ],
    ids=["baseline", "equilibrium", "equilibrium-greedy", "best response", "both mistaken"],
)
def test_draws_and_time_outs_are_those_of_the_bots_that_run_plays(strategies, max_turns):
    rules = RICH.changed({"game.max_turns": max_turns})
    rates = solved(rules, *strategies)
    assert rates.draws > 0.001
    assert (rates.timeouts > 0.1) == (max_turns == 5)
    assert_agree(rates, simulated(rules, strategies, 20_000))


def test_optimal_responds_to_the_seated_bot_unless_told_otherwise():
    hoarder = BOTS["hoarder"]
    response = solved(RICH, Optimal(), hoarder)
    assert response == solved(RICH, Optimal(against="Hoarder", **HOARDING), hoarder)
    equilibrium = score(solved(RICH, Optimal(against="optimal"), hoarder))
    assert score(response) > equilibrium > score(solved(RICH, Optimal(), Optimal()))


def test_a_winner_who_risks_nothing_by_waiting_still_ends_the_game(monkeypatch):
    monkeypatch.setattr(limits, "SOLVED_VALUES", 0)
    unarmed = {f"characters.bob.series.{name}.damage": 0 for name in TINY.series}
    rules = TINY.changed(HARMLESS | unarmed | {"game.max_turns": 2000})
    rates = solved(rules, "optimal", "optimal")
    assert rates.wins[0] == pytest.approx(1, abs=1e-8)
    assert rates.mean_turns < 100


def test_a_limit_that_changes_the_best_play_is_refused_if_it_cannot_be_followed(monkeypatch):
    monkeypatch.setattr(limits, "SOLVED_VALUES", 0)
    with pytest.raises(InputError, match="limit of 7 turns changes the best play"):
        solved(TINY, "optimal", "optimal")
    with pytest.raises(BotError, match="Bot 'bot': The limit of 7 turns changes the best play"):
        simulated(TINY, (Optimal(), Optimal()), 10)


def test_a_limit_that_is_near_but_changes_nothing_lets_optimal_play(monkeypatch):
    monkeypatch.setattr(limits, "SOLVED_VALUES", 0)
    checks = []
    check = perfect_play.check_turn_limit
    monkeypatch.setattr(
        perfect_play, "check_turn_limit", lambda *given: checks.append(check(*given))
    )
    rules = TINY.changed({"game.start_life": 2, "game.mana_pool": 2, "game.max_turns": 20})
    simulated(rules, (Optimal(), Optimal()), 1_000)
    assert len(checks) == 1


def test_a_player_who_would_lose_by_fighting_stalls():
    # Bob rolls his defence only when hit, and then his counter is fatal. He cannot hurt Ann.
    unarmed = {f"characters.bob.series.{name}.damage": 0 for name in TINY.series}
    thorns = {f"characters.bob.defence.{face}.counter": 9 for face in range(1, 7)}
    rules = TINY.changed(
        {"readings.defence_on_miss": False, "characters.*.power.damage": 0, "game.max_turns": 500}
        | unarmed
        | thorns
    )
    assert solved(rules, "greedy", "greedy").wins[1] == pytest.approx(1, abs=1e-8)
    with pytest.raises(InputError, match="never ends"):
        solved(rules, "optimal", "greedy")


def test_a_small_memory_of_positions_changes_no_rate(monkeypatch):
    expected = solved(RICH, "optimal", "optimal")
    monkeypatch.setattr(policies, "_REMEMBERED", 35)
    assert solved(RICH, "optimal", "optimal") == expected


def test_a_solution_is_worked_out_once_and_few_stay_in_memory(monkeypatch):
    variants = [TINY.changed({"game.power_cost": cost}) for cost in (1, 2, 3)]
    first = [simulated(rules, [Optimal()] * 2, 50).winner for rules in variants]
    assert len(perfect_play._recent) == 2
    monkeypatch.delattr(policies, "find_values")
    again = [simulated(rules, [Optimal()] * 2, 50).winner for rules in variants]
    assert np.array_equal(first, again)


def test_a_changed_baseline_bot_has_no_best_response():
    class Patient(Greedy):
        def use_power(self, view):
            return view.mana >= 8

    with pytest.raises(InputError, match="Greedy and Hoarder themselves"):
        Solver(Patient())
