"""Formulas and steps, one scenario a rule."""

import pytest

from tests.referee.abilities import Effect
from tests.referee.sentences import Reader
from tests.referee.stage import MISS, NOTHING, STRAIGHT, TRIPLE, given

VALUES = {
    "2 + 3 * 4": 14,
    "(2 + 3) * 4": 20,
    "9 - 4 - 3": 2,
    "7 / 2 * 2": 6,
    "(0 - 7) / 2": -4,
    "-7 / 2": -4,
    "7 / 0": 0,
    "min(3, 1 + 1) + max(3, 4)": 6,
    "(2 < 2) + 2 * (2 <= 2) + 4 * (2 > 2) + 8 * (2 >= 2)": 10,
    "(1 < 2) + 2 * (1 <= 2) + 4 * (1 > 2) + 8 * (1 >= 2)": 3,
    "(2 = 2) + 2 * (2 == 2) + 4 * (2 != 2) + 8 * (2 != 3)": 11,
    "1 + 1 = 2": 1,
    "1 or 1 and 0": 1,
    "not 0 and 0": 0,
    "not 2 = 3": 1,
    "5 and 0 - 3": 1,
    "0 or 7": 1,
    "200 * 200 / 2": 5_000,
    "0 - 9999 - 9999 + 1": -9_999,
    "LIFE - foe.life": 2,
    "mana * 10 + foe.mana": 34,
    "cards * 10 + foe.card": 21,
    "wards * 10 + foe.ward": 60,
    "pool": 5,
    "die": 0,
}


@pytest.mark.parametrize("formula", VALUES)
def test_the_value_of_a_formula(formula):
    game = given(ann={"setup": "gain 6 ward"}, life=[9, 7], mana=[3, 4], hands=["jab jab"])
    effect = Effect(game, game.players[0], source=None, sort=None)
    assert effect.value(Reader(formula).formula()) == VALUES[formula]


def at_the_end(effect, *throws, **changes):
    """The game after a turn in which nothing happens but this effect of Ann's."""
    return given(ann={"turn_end": effect}, **changes).turn(MISS, NOTHING, *throws)


def test_the_value_of_a_name_is_kept_within_the_limit():
    roomy = {"game": {"start_life": 10_000}, "readings": {"overheal": 10_000}}
    game = at_the_end("gain life - 9990 ward", life=[15_000], **roomy)
    assert game.held("ward") == [10, 0]


def test_an_amount_below_zero_is_zero():
    assert at_the_end("lose 1 - 5 life", life=[10]).life == [10, 20]


def test_turn_and_seat_count_from_one_and_turn_is_zero_in_setup():
    on = dict.fromkeys(["setup", "turn_start"], "gain 10 * turn + seat ward")
    game = given(game={"on": on})
    assert game.held("ward") == [1, 2]
    assert game.turn(MISS, NOTHING).turn(MISS, NOTHING).held("ward") == [12, 24]


def test_players_are_those_still_in_the_game():
    ann = {"turn_start": "others lose 20 life; gain players ward", "turn_end": "lose players life"}
    game = given(ann=ann, players=3).turn(MISS, NOTHING)
    assert (game.held("ward")[0], game.life) == (3, [18, 20, 0])


def test_pending_damage_is_by_sort_before_any_block_and_zero_once_dealt():
    bob = {
        "defend": "gain 10 * dice_damage + card_damage ward",
        "hurt": "deal dice_damage + card_damage + incoming",
    }
    card = {"kind": "attack", "amount": 2, "does": "pierce 1"}
    game = given(bob=bob, card=card, face={"block": 2}).turn(TRIPLE, "1")
    assert (game.held("ward"), game.life) == ([0, 32], [20, 16])


def test_incoming_ignores_life_and_counts_the_face_only_after_its_does():
    face = {"block": 2, "block_percent": 50, "does": "foe gains incoming ward"}
    game = given(bob={"defend": "foe loses incoming life"}, face=face, life=[20, 1])
    assert (game.turn(STRAIGHT, "1").held("ward")[0], game.life) == (8, [17, 0])


def test_lost_leaves_out_damage_past_zero_and_lasts_one_turn():
    bob = {"fall": "gain lost life", "turn_start": "gain lost life"}
    game = given(bob=bob, life=[20, 3]).turn(STRAIGHT, NOTHING)
    assert game.life == game.turn(MISS, NOTHING).life == [20, 3]


def test_stopped_is_the_amount_of_the_card_and_lasts_one_turn():
    game = given(
        bob={"turn_end": "lose stopped life"}, shield="deal stopped", hands=["strike", "shield"]
    )
    assert game.turn(MISS, NOTHING).turn(MISS, NOTHING).life == [15, 20]


def test_each_written_throw_is_new_and_die_is_the_latest():
    game = at_the_end("gain 2d6 - d6 ward; lose die life", "56", "4")
    assert (game.held("ward"), game.life) == ([7, 0], [16, 20])


def test_die_belongs_to_one_run_of_one_effect():
    game = at_the_end(
        "lose die life; gain d6 ward", "2", "3", game={"on": {"turn_end": "gain d6 ward"}}
    )
    assert (game.held("ward"), game.life) == ([5, 0], [20, 20])


@pytest.mark.parametrize("condition", ["0 and d6", "1 or d6"])
def test_and_and_or_work_out_both_sides(condition):
    assert at_the_end(f"if {condition}: gain 1 mana; gain die ward", "4").held("ward") == [4, 0]


def test_a_step_works_out_all_its_amounts_first_and_the_next_step_sees_its_results():
    assert at_the_end("gain 2 ward, lose ward life").life == [20, 20]
    assert at_the_end("gain 2 ward; lose ward life").life == [18, 20]
    assert at_the_end("gain 2 ward\nlose ward life").life == [18, 20]


def test_actions_go_from_left_to_right():
    assert at_the_end("gain 5 life, lose 3 life").life == [17, 20]


def test_only_the_branch_taken_is_worked_out():
    assert at_the_end("if 1: gain d6 ward else lose 2d6 life", "3").held("ward") == [3, 0]
    assert at_the_end("if 0: gain d6 ward else lose 2d6 life", "34").life == [13, 20]


@pytest.mark.parametrize(
    ("step", "offered"),
    [
        ("may lose 2 mana, lose 1 card", True),
        ("may lose 3 mana", False),
        ("may lose 2 mana, lose 1 mana", False),
        ("may gain 1 mana, lose 3 mana", False),
        ("may lose 2 cards", False),
        ("may lose 1 ward", False),
        ("may lose 99 life, gain 1 life", True),
        ("may foe loses 9 mana", True),
        ("if 0: may gain 1 mana", False),
    ],
)
@pytest.mark.parametrize("bot", ["greedy", "hoarder"])
def test_may_is_offered_to_one_who_holds_what_it_loses(step, offered, bot):
    game = at_the_end(f"{step} else gain 1 ward, lose 9 mana", mana=[2], bot=bot)
    assert game.held("ward")[0] == (not offered)


@pytest.mark.parametrize(("coin", "throws", "wards"), [(0.49, "3", 3), (0.5, "35", 15)])
def test_random_declines_half_the_time_once_the_amounts_are_known(coin, throws, wards):
    game = given(ann={"turn_end": "may gain d6 ward else gain die * d6 ward"}, bot="random")
    game.luck.coins = [coin]
    assert game.turn(MISS, NOTHING, throws).held("ward") == [wards, 0]
