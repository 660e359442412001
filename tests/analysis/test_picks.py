"""The equilibrium of choosing characters blind, and which strategy is the strongest."""

from pathlib import Path

import numpy as np
import pytest
from scipy.optimize import linprog

from choc_sim import Results
from choc_sim._analysis.picks import equilibria
from tests.analysis.runs import ADD_TRIPLETS, TRIPLETS, Games, Reruns, results_of
from tests.engine.translating import built_in

EXAMPLE_BOT = Path(__file__).parents[2] / "experiments" / "example_bot.py"


def by_linear_programming(edges):
    count = len(edges)
    return linprog(np.zeros(count), edges, np.zeros(count), np.ones((1, count)), [1]).x


@pytest.mark.parametrize("count", [2, 3, 6, 15, 40])
def test_the_equilibrium_is_the_one_that_scipy_finds(count):
    draws = np.random.default_rng(count).normal(size=(12, count, count))
    edges = (draws - draws.swapaxes(1, 2)) / 20
    for matrix, mix in zip(edges, equilibria(edges), strict=True):
        assert mix == pytest.approx(by_linear_programming(matrix), abs=1e-6)


def test_nothing_beats_the_equilibrium_even_with_many_ties():
    draws = np.random.default_rng(0).integers(0, 2, size=(2_000, 7, 7))
    edges = np.concatenate([draws - draws.swapaxes(1, 2), np.zeros((1, 7, 7))])
    mixes = equilibria(edges)
    assert mixes.sum(axis=1) == pytest.approx(1, abs=1e-6)
    assert mixes.min() >= 0
    assert np.einsum("mij,mj->mi", edges, mixes).max() < 1e-6


def test_a_character_that_beats_all_others_is_always_picked():
    lives = {"characters.ada.start_life": 60, "characters.cat.start_life": 42}
    results = results_of(
        games=2_000, add=ADD_TRIPLETS, set=lives, tournament={"characters": TRIPLETS}
    )
    columns = ["pick_rate", "pick_low", "pick_high", "best_counter", "dominated_by"]
    assert results.picks[columns].to_numpy().tolist() == [
        [1, 1, 1, "bea", ""],
        [0, 0, 0, "ada", "ada"],
        [0, 0, 0, "ada", "ada"],
    ]


def test_identical_characters_could_each_be_picked_and_none_is_dominated():
    keys = {"add": ADD_TRIPLETS, "set": {"game.start_life": 12}}
    picks = Results(Reruns(60, games=300, tournament={"characters": TRIPLETS}, **keys)).picks
    assert ((picks["pick_low"] < 1 / 3) & (picks["pick_high"] > 1 / 3)).mean() > 0.9
    assert (picks["dominated_by"] != "").mean() < 0.03


@pytest.mark.parametrize(
    "tournament",
    [
        {"players": 3, "characters": ["brute", "rogue", "healer"]},
        {"seats": ["brute:greedy", "rogue:greedy"]},
        {"characters": ["brute", "rogue"], "strategies": ["greedy", "random"], "mix": True},
    ],
)
def test_only_even_duels_have_picks(tournament):
    assert results_of(games=4, tournament=tournament).picks.empty


class WithAFeebleExpert(Games):
    def _strategy(self, bot):
        return built_in("random" if bot.strategy == "expert" else "greedy")


def test_a_bot_that_wins_a_meeting_passes_its_rival_and_moves_nobody_else():
    pair = {"characters": ["brute", "rogue"]}
    played = WithAFeebleExpert(
        games=100,
        bots={"mine": {"strategy": str(EXAMPLE_BOT)}},
        tournament=[
            pair | {"strategies": ["mine", "expert"], "mix": True},
            pair | {"strategies": ["greedy", "expert"]},
        ],
    )
    assert Results(played).strongest_first == ["mine", "expert", "greedy"]
