from itertools import product

import pytest

from choc_sim._game.rules import Series
from tests.referee.dice import FACES, Roller, meets

# The best keeps for one series: ways in 7,776 at one roll, then the chances at two and three.
# The last column is also the published figure for Yahtzee.
ODDS = {
    "three_of_a_kind": (1656, 0.541323731139, 0.743195270030),
    "four_of_a_kind": (156, 0.132301668953, 0.290793583507),
    "five_of_a_kind": (6, 0.012631458619, 0.046028642526),
    "full_house": (300, 0.191222279378, 0.362882878520),
    "small_straight": (1200, 0.411787773713, 0.615442312904),
    "large_straight": (240, 0.129747116801, 0.261095016734),
}


@pytest.mark.parametrize("pattern", ODDS)
def test_best_keeps_reach_the_known_odds(pattern):
    roller = Roller({"it": Series(pattern=pattern)}, {"it": 1})
    ways, *chances = ODDS[pattern]
    found = [roller.chances(rolls)["it"] for rolls in (1, 2, 3)]
    assert found == pytest.approx([ways / 7776, *chances], abs=1e-11)


@pytest.mark.parametrize(
    ("pattern", "faces", "ways"),
    [
        ("pair", None, 7776 - 720),
        ("two_pairs", None, 1800 + 300),
        ("three_of_a_kind", (6,), 1656 // 6),
    ],
)
def test_further_patterns_are_met_as_often_as_counting_says(pattern, faces, ways):
    assert sum(meets(dice, pattern, faces) for dice in product(FACES, repeat=5)) == ways


def test_five_equal_faces_are_no_full_house_and_four_are_not_two_pairs():
    assert not meets((4, 4, 4, 4, 4), "full_house")
    assert not meets((4, 4, 4, 4, 1), "two_pairs")


@pytest.mark.parametrize(("wilds", "ways"), [(0, 1), (1, 1 + 25), (2, 1 + 25 + 250)])
def test_each_wild_stands_in_for_one_die(wilds, ways):
    roller = Roller({"it": Series(needs="6 6 6 6 6")}, {"it": 1})
    assert roller.chances(1, wilds)["it"] == pytest.approx(ways / 7776)
