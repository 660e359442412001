"""The dice that are shown are those of a real player who happened to claim that series."""

from collections import Counter
from math import sqrt
from random import Random

import pytest

from choc_sim import Aim, Rules
from choc_sim._game.dice import NOTHING, plan_dice
from choc_sim._present.shown_dice import rolls_leading_to
from tests.referee.dice import Roller, after_rerolling, meets

BRUTE = Rules.default().character("brute")
NAMES = list(BRUTE.series)


def test_a_rare_series_comes_at_each_roll_as_often_as_it_should():
    worths = Aim(bonus={"five_of_a_kind": 1}).worths(BRUTE)
    plan, luck, draws = plan_dice(BRUTE, worths, rolls=3), Random(1), 5000
    claim = NAMES.index("five_of_a_kind")
    lengths = Counter(len(rolls_leading_to(claim, plan, luck)) for _ in range(draws))
    within_one, within_two, within_three = 6 / 7776, 0.012631458619, 0.046028642526
    for rolls, chance in ((1, within_one), (2, within_two - within_one)):
        expected = draws * chance / within_three
        assert lengths[rolls] == pytest.approx(expected, abs=4 * sqrt(expected))


@pytest.mark.parametrize("name", [None, "full_house", "large_straight"])
def test_each_first_roll_comes_as_often_as_bayes_says(name):
    worths = Aim(damage=1, mana=1e-3).worths(BRUTE)
    roller = Roller(BRUTE.series, dict(zip(NAMES, worths, strict=True)))
    joint = Counter()
    for first, chance in after_rerolling(()).items():
        for last, further in after_rerolling(roller.keep(first, 1)).items():
            joint[len(set(first))] += chance * further * (roller.claim(last) == name)

    plan, luck, draws = plan_dice(BRUTE, worths, rolls=2), Random(1), 2000
    claim = NAMES.index(name) if name else NOTHING
    seen = Counter(len(set(rolls_leading_to(claim, plan, luck)[0].dice)) for _ in range(draws))
    for different_faces, chance in joint.items():
        expected = draws * chance / joint.total()
        assert seen[different_faces] == pytest.approx(expected, abs=4 * sqrt(expected))


def test_a_series_that_the_aim_never_seeks_is_still_reached():
    worths = Aim(damage=1e-9, bonus={"large_straight": 1}).worths(BRUTE)
    plan = plan_dice(BRUTE, worths, rolls=10)
    claim = NAMES.index("five_of_a_kind")
    assert plan.chances[claim] < 1e-6
    assert meets(rolls_leading_to(claim, plan, Random(1))[-1].dice, "five_of_a_kind")


def test_wilds_turn_as_few_dice_as_the_claim_needs():
    worths = Aim(bonus={"five_of_a_kind": 1}).worths(BRUTE)
    plan, luck, used = plan_dice(BRUTE, worths, rolls=2, wilds=2), Random(1), set()
    for _ in range(3000):
        *earlier, last = rolls_leading_to(NAMES.index("five_of_a_kind"), plan, luck)
        assert len(set(last.dice)) == 1
        assert not any(throw.turned for throw in earlier)
        if last.turned:
            assert tuple(sorted(last.kept + last.turned)) == earlier[-1].dice
            assert last.dice[0] not in last.turned
        used.add(len(last.turned))
    assert used == {0, 1, 2}
