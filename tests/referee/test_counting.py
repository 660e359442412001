"""What abilities add to the tally, and to which source."""

import pytest

from tests.referee.stage import MISS, NOTHING, TRIPLE, given
from tests.referee.table import CHARACTER, DEFENCE, GAME, POWER

SERIES, IT, WARD = ("series", "three_of_a_kind"), ("card", "it"), ("token", "ward")


def test_each_run_of_an_ability_is_a_use_even_if_it_does_nothing():
    on = {"turn_end": "if 0: gain 1 life"}
    game = given(game={"on": {"setup": "gain 1 ward"} | on}, ann=on, tokens={"ward": {"on": on}})
    assert game.turn(MISS, NOTHING).counted("uses") == {
        (0, GAME): 2,
        (1, GAME): 1,
        (0, CHARACTER): 1,
        (0, WARD): 1,
        (0, ("card", "blank")): 1,
        (1, DEFENCE): 1,
    }


def test_only_what_the_owner_really_gains_is_counted():
    does = "gain 5 life, foe gains 5 life, foe gains 9 mana, gain 9 mana, steal 1 mana"
    game = given(card={"does": does}, life=[18, 9]).turn(MISS, NOTHING)
    assert (game.counted("heal"), game.counted("mana")) == ({(0, IT): 2}, {(0, IT): 4})


def test_a_series_claimed_with_extra_dice_is_credited_to_the_card():
    game = given(series={"three_of_a_kind": {"does": "deal 2"}}, card={"kind": "extra_dice"})
    assert game.turn(MISS, TRIPLE, NOTHING).counted("damage") == {(0, IT): 5}


def test_a_loss_of_life_by_another_counts_in_full_for_each_player_hit():
    game = given(card={"does": "foe loses 30 life, others lose 40 life"}, players=4)
    assert game.turn(MISS, NOTHING).counted("damage") == {(0, IT): 110}


def test_each_part_of_a_counter_has_its_own_source():
    face, bob = {"counter": 1, "does": "deal 2"}, {"defend": "deal 30"}
    game = given(face=face, bob=bob, shield="deal 4", hands=["jab", "shield"]).turn(MISS, "1")
    parts = {(1, DEFENCE): 3, (1, CHARACTER): 30, (1, ("card", "shield")): 4}
    assert game.counted("damage") == parts


@pytest.mark.parametrize(
    ("defence", "through"),
    [
        ("block 0", [3, 2, 2, 2, 2]),
        ("block 4", [0, 2, 1, 2, 2]),
        ("prevent 4", [0, 1, 2, 2, 2]),
        ("prevent 1, block 6", [0, 1, 0, 1, 2]),
        ("prevent 10", [0, 0, 0, 0, 1]),
    ],
)
def test_blocks_and_then_prevents_are_shared_in_a_fixed_order(defence, through):
    on = {"attack": "deal 2"}
    game = given(
        card={"does": "deal 2"},
        game={"on": on},
        ann=on | {"setup": "gain 1 ward"},
        tokens={"ward": {"on": on}},
        bob={"defend": defence},
        life=[20, 1],
    )
    damage = game.turn(TRIPLE, NOTHING).counted("damage")
    assert [damage.get((0, each), 0) for each in (SERIES, IT, GAME, CHARACTER, WARD)] == through


def test_the_owners_own_loss_of_life_has_its_own_figure():
    game = given(characters={"ann": {"power": {"does": "lose 30 life"}}}, mana=[5]).turn()
    assert game.figures()["life_lost", 0, POWER] == 20
    assert game.counted("damage") == {(0, POWER): 10}


@pytest.mark.parametrize(
    ("ann", "bob", "credited"),
    [
        ("foe gains 1 ward", "gain 0 ward", True),
        ("foe gains 2 ward", "gain 1 ward", True),
        ("foe gains 1 ward", "gain 1 ward", False),
        ("gain 1 ward", "steal 1 ward", False),
    ],
    ids=["given", "not raised", "raised by its holder", "stolen"],
)
def test_a_tokens_toll_is_damage_by_whoever_gave_it_last(ann, bob, credited):
    tokens = {"ward": {"max": 2, "on": {"defend": "lose 2 ward, lose 30 life"}}}
    game = given(ann={"setup": ann}, bob={"setup": bob}, tokens=tokens).turn(MISS, NOTHING)
    assert game.figures()["life_lost", 1, WARD] == 20
    assert game.counted("damage") == ({(0, WARD): 20} if credited else {})


def test_a_card_that_is_not_paid_for_is_played_and_one_that_is_lost_is_not():
    game = given(card={"cost": 1, "does": "deal 1"}, ann={"attack": "foe loses 1 card"})
    figures = game.turn(MISS, NOTHING).figures()
    assert figures["actions", 0, IT, "uses"] == figures["played", 0, "it"] == 1
    assert (game.hands[1], figures["played", 1, "blank"]) == ("", 0)


def test_the_opening_hand_is_the_one_dealt_before_setup():
    figures = given(ann={"setup": "lose 1 card, gain 1 card"}, deck=["jab"]).figures()
    assert (figures["dealt", 0, "blank"], figures["dealt", 0, "jab"]) == (1, 0)


def test_a_game_that_ends_in_setup_is_counted():
    game = given(ann={"setup": "foe loses 20 life"})
    figures = game.figures()
    assert (figures["lengths", 0], figures["wins", 0], figures["winner_life",]) == (1, 1, 20)
    assert game.leaders == [game.winner]
