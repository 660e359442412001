import os
import subprocess
import sys
from itertools import combinations, product
from pathlib import Path

import numpy as np
import pytest

from choc_sim import Aim, Rules
from choc_sim._game.dice import (
    KEEPS,
    NOTHING,
    ROLLS,
    best_mean_worths,
    plan_dice,
    rolls_meeting,
    series_chances,
)
from choc_sim._game.rules import Series

BRUTE = Rules.default().character("brute")
# After one, two and three rolls. The last are the well-known figures of Yahtzee.
BEST_CHANCES = {
    "three_of_a_kind": (1656 / 7776, 0.541323731139, 0.743195270030),
    "four_of_a_kind": (156 / 7776, 0.132301668953, 0.290793583507),
    "five_of_a_kind": (6 / 7776, 0.012631458619, 0.046028642526),
    "full_house": (300 / 7776, 0.191222279378, 0.362882878520),
    "small_straight": (1200 / 7776, 0.411787773713, 0.615442312904),
    "large_straight": (240 / 7776, 0.129747116801, 0.261095016734),
}


@pytest.mark.parametrize("series", BEST_CHANCES)
def test_rolling_for_one_series_reaches_its_best_chance(series):
    worths = Aim(bonus={series: 1}).worths(BRUTE)
    position = list(BRUTE.series).index(series)
    chances = [plan_dice(BRUTE, worths, rolls).chances[position] for rolls in (1, 2, 3)]
    assert chances == pytest.approx(BEST_CHANCES[series], abs=1e-12)


def test_a_keep_is_part_of_its_roll():
    plan = plan_dice(BRUTE, Aim(damage=1, mana=2).worths(BRUTE), 3)
    for keeps in plan.keeps:
        for roll, keep in zip(ROLLS, keeps, strict=True):
            assert all(KEEPS[keep].count(face) <= roll.count(face) for face in KEEPS[keep])


def test_a_series_worth_less_than_nothing_is_not_claimed():
    plan = plan_dice(BRUTE, Aim(damage=-1).worths(BRUTE), 3)
    assert (plan.claims == NOTHING).all()
    assert not plan.chances.any()


@pytest.mark.parametrize("scale", [1e-6, 1e6])
def test_the_unit_of_worth_changes_no_keep(scale):
    worths = np.array(Aim(damage=1, mana=1.5).worths(BRUTE))
    assert (plan_dice(BRUTE, worths * scale, 3).keeps == plan_dice(BRUTE, worths, 3).keeps).all()


@pytest.mark.parametrize("wrong", [{"damage": float("nan")}, {"mana": "1"}, {"rolls": 0}])
def test_an_aim_refuses_what_is_no_weight_or_count(wrong):
    with pytest.raises(ValueError, match="an aim's"):
        Aim(**wrong)


@pytest.mark.parametrize(("own_limit", "allowed", "rolls"), [(None, 3, 3), (1, 3, 1), (3, 2, 2)])
def test_an_aim_tells_its_chances_within_both_limits_on_rolls(own_limit, allowed, rolls):
    chances = Aim(bonus={"five_of_a_kind": 1}, rolls=own_limit).chances(BRUTE, allowed)
    assert chances[-1] == pytest.approx(BEST_CHANCES["five_of_a_kind"][rolls - 1])


@pytest.mark.parametrize("rolls", [0, 11, 2.5])
def test_an_aim_has_no_chances_for_an_impossible_count_of_rolls(rolls):
    with pytest.raises(ValueError, match="rolls must be"):
        Aim(damage=1).chances(BRUTE, rolls)


@pytest.mark.parametrize("needs", ["6", "123 123 6 6", "12 1", "12 23 34 45 56", "123456 " * 5])
def test_each_word_of_needs_takes_a_die_of_its_own(needs):
    words = needs.split()
    enough = {
        tuple(sorted(map(int, dice))) for dice in product(*words, *["123456"] * (5 - len(words)))
    }
    assert rolls_meeting([Series(needs=needs)])[0].tolist() == [roll in enough for roll in ROLLS]


@pytest.mark.parametrize("wilds", [1, 2])
def test_a_roll_meets_a_series_if_turning_that_many_dice_can(wilds):
    board = [*BRUTE.series.values(), Series(needs="1 1 6 6 6")]
    for plain, wild in zip(rolls_meeting(board), rolls_meeting(board, wilds), strict=True):
        goals = (roll for roll, met in zip(ROLLS, plain, strict=True) if met)
        starts = {part for goal in goals for part in combinations(goal, 5 - wilds)}
        expected = [not starts.isdisjoint(combinations(roll, 5 - wilds)) for roll in ROLLS]
        assert wild.tolist() == expected


@pytest.mark.parametrize(("wilds", "alike"), [(1, "four_of_a_kind"), (2, "three_of_a_kind")])
def test_keeps_allow_for_wilds(wilds, alike):
    plan = plan_dice(BRUTE, Aim(bonus={"five_of_a_kind": 1}).worths(BRUTE), 3, wilds)
    assert plan.chances[-1] == pytest.approx(BEST_CHANCES[alike][2], abs=1e-12)


@pytest.mark.parametrize("rolls", [1, 3])
def test_many_aims_at_once_get_the_very_chances_of_each_alone_and_the_best_mean(rolls):
    # Small whole numbers make many keeps and claims equally good.
    worths = np.random.default_rng(0).integers(-1, 4, (1000, len(BRUTE.series)))
    chances = series_chances(rolls_meeting(BRUTE.series.values()), worths, rolls)
    assert np.array_equal(chances[:100], [plan_dice(BRUTE, w, rolls).chances for w in worths[:100]])
    means = best_mean_worths(BRUTE, np.vstack([np.zeros(len(worths)), worths.T]), rolls)
    assert means == pytest.approx((chances * worths).sum(axis=1), abs=1e-11)


def test_a_few_aims_need_no_numba():
    script = """
import sys, numpy, choc_sim
from choc_sim._game.dice import rolls_meeting, series_chances
met = rolls_meeting(choc_sim.Rules.default().character("brute").series.values())
print(series_chances(met, numpy.ones((64, len(met))), 3).any(), "numba" in sys.modules)
"""
    env = os.environ | {"PYTHONPATH": str(Path(__file__).parents[2])}
    printed = subprocess.check_output([sys.executable, "-c", script], env=env, text=True)
    assert printed.strip() == "True False"
