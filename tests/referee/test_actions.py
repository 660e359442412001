"""Each action, and each key that comes with abilities, one scenario a rule."""

import pytest

from tests.referee.stage import BLOCK, COUNTER, MISS, NOTHING, STRAIGHT, TRIPLE, given

ROOMY = {"game": {"start_life": 10_000}, "readings": {"overheal": 10_000}}


def after_setup(effect, **changes):
    return given(ann={"setup": effect}, **changes)


def test_life_stays_between_zero_and_the_cap():
    assert after_setup("gain 9 life", life=[15], readings={"overheal": 2}).life == [22, 20]
    assert after_setup("lose 99 life, gain 1 life").life == [1, 20]


def test_nothing_blocks_a_loss_of_life():
    game = given(card={"does": "foe loses 3 life"}, bob={"defend": "prevent 9"})
    assert game.turn(MISS, BLOCK).life == [20, 17]


def test_mana_comes_from_the_pool_and_goes_back_to_it():
    game = after_setup("gain 9 mana, foe loses 9 mana, lose 1 mana", mana=[0, 5])
    assert (game.mana, game.pool) == ([6, 0], 6)


def test_cards_are_drawn_up_to_a_hand_of_twenty_while_there_are_any():
    assert len(after_setup("gain 30 cards", deck=["jab"] * 30).players[0].hand) == 20
    assert len(after_setup("gain 30 cards").players[0].hand) == 16


def test_the_game_without_cards_draws_none():
    assert after_setup("gain 1 card", game={"hand_size": 0}, hands=[]).hands == ["", ""]


def test_cards_are_lost_at_random_to_the_discards():
    game = after_setup("lose 1 card, foe loses 5 cards", hands=["jab potion", "thief"])
    assert (game.hands, game.discards) == (["jab", ""], ["potion", "thief"])


def test_tokens_stay_between_zero_and_their_max():
    assert after_setup("gain 200 ward").held("ward") == [99, 0]
    game = after_setup("lose 2 ward, gain 1 ward, foe gains 9 ward", tokens={"ward": {"max": 3}})
    assert game.held("ward") == [1, 3]


def test_others_are_all_but_the_owner_and_the_foe_from_the_owners_left():
    game = given(bob={"defend": "others gain 8 mana, others lose 1 life"}, players=4)
    assert (game.turn(MISS, NOTHING).mana, game.life) == ([0, 0, 8, 4], [20, 20, 19, 19])


def test_a_steal_takes_what_the_foe_has_even_if_the_owner_cannot_hold_it():
    assert after_setup("steal 5 mana", mana=[1, 3]).mana == [4, 0]
    assert after_setup("foe gains 2 ward, steal 3 ward").held("ward") == [2, 0]
    game = after_setup("foe gains 3 ward, gain 2 ward, steal 2 ward", tokens={"ward": {"max": 3}})
    assert game.held("ward") == [3, 1]


@pytest.mark.parametrize(
    ("changes", "dice_card_and_all"),
    [
        ({"series": {"three_of_a_kind": {"does": "deal 2"}}}, 505),
        ({"series": {"three_of_a_kind": {"does": "deal 2", "unblockable": True}}}, 5),
        ({"card": {"does": "deal 2"}}, 325),
        ({"card": {"does": "pierce 2"}}, 305),
        ({"ann": {"attack": "deal 2"}}, 505),
    ],
)
def test_the_attacker_deals_damage_of_the_sources_sort(changes, dice_card_and_all):
    bob = {"defend": "foe loses 100 * dice_damage + 10 * card_damage + incoming life"}
    game = given(bob=bob, life=[1000], **ROOMY, **changes).turn(TRIPLE, NOTHING)
    assert 1000 - game.life[0] == dice_card_and_all


def test_a_power_deals_unblockable_damage():
    characters = {"ann": {"power": {"does": "deal 2"}}}
    assert given(characters=characters, bob={"defend": "block 9"}, mana=[5]).turn().life == [20, 8]


def test_a_series_claimed_with_extra_dice_deals_dice_damage_and_the_card_card_damage():
    series = {"three_of_a_kind": {"does": "deal 2"}}
    card = {"kind": "extra_dice", "does": "deal dice_damage"}
    assert given(series=series, card=card, face={"block": 99}).turn(MISS, TRIPLE, "1").life[1] == 15


def test_the_defender_adds_to_the_counter():
    bob = {"defend": "deal 4", "hurt": "deal 8"}
    face = {"counter": 1, "does": "deal 2"}
    game = given(
        bob=bob, face=face, shield="deal 16", hands=["jab", "shield"], life=[40, 20], **ROOMY
    )
    assert game.turn(TRIPLE, "1").life == [40 - 31, 17]


def test_a_block_adds_to_the_faces_before_its_percentage_and_spares_the_card():
    game = given(bob={"defend": "block 3"}, face={"block": 1, "block_percent": 50})
    assert game.turn(STRAIGHT, "1").life == [20, 18]
    assert given(bob={"defend": "block 9"}, hands=["jab"]).turn(TRIPLE, NOTHING).life == [20, 18]


def test_prevent_takes_any_sort_after_blocks_and_lasts_one_turn():
    face = {"block_percent": 50, "does": "if turn = 1: prevent 5"}
    game = given(face=face, card={"does": "deal 1, pierce 2"})
    assert game.turn(STRAIGHT, "1").life == [20, 18]
    assert game.turn(MISS, NOTHING).turn(STRAIGHT, "1").life == [20, 14]


def test_a_ward_wears_down():
    tokens = {"ward": {"on": {"defend": "prevent min(ward, incoming), lose incoming ward"}}}
    game = given(bob={"setup": "gain 5 ward"}, tokens=tokens).turn(TRIPLE, NOTHING)
    assert (game.life, game.held("ward")) == ([20, 20], [0, 2])
    game.turn(MISS, NOTHING).turn(TRIPLE, NOTHING)
    assert (game.life, game.held("ward")) == ([20, 19], [0, 0])


@pytest.mark.parametrize(
    ("ann", "bob", "life"),
    [
        ("deal 9999, deal 9999", "block 0", [20_000, 10_000]),
        ("pierce 9999, pierce 9999, deal 9999", "block 0", [20_000, 1]),
        ("pierce 9999, deal 9999", "prevent 9999, prevent 9999", [20_000, 10_002]),
        ("deal 0", "deal 9999, deal 9999", [10_000, 20_000]),
    ],
)
def test_no_action_raises_a_pending_total_past_the_limit(ann, bob, life):
    game = given(ann={"attack": ann}, bob={"defend": bob}, life=[20_000] * 2, **ROOMY)
    assert game.turn(MISS, NOTHING).life == life


def test_keys_alone_may_pass_the_limit_but_a_block_action_may_not():
    series = {"large_straight": {"damage": 10_000}}
    game = given(
        ann={"attack": "deal 5"},
        bob={"defend": "block 9999, block 9999"},
        series=series,
        hands=["again"],
        life=[20, 10_010],
    )
    assert game.turn(STRAIGHT, STRAIGHT, NOTHING).life == [20, 10]


@pytest.mark.parametrize(
    ("effect", "asked"),
    [
        ("gain 1 roll", (2, 0)),
        ("lose 5 rolls, gain 2 rolls", (3, 0)),
        ("gain 50 rolls, lose 3 rolls", (7, 0)),
        ("gain 1 wild", (1, 1)),
        ("gain 1 wild, gain 2 wilds", (1, 2)),
    ],
)
def test_rolls_and_wilds_last_one_turn_and_are_not_for_extra_dice(effect, asked):
    game, calls = given(ann={"turn_start": effect}, hands=["again"]), []
    game.roll_for_a_series = lambda player, *rolls_and_wilds: calls.append(rolls_and_wilds)
    game.turn(NOTHING).turn(NOTHING)
    assert calls == [asked, (1, 0), (1, 0)]


@pytest.mark.parametrize(("wilds", "life"), [(0, 20), (1, 17), (2, 12)])
@pytest.mark.parametrize("bot", ["greedy", "random"])
def test_wilds_turn_dice_to_any_face(wilds, life, bot):
    game = given(ann={"turn_start": f"gain {wilds} wilds"}, bot=bot)
    assert game.turn("11244", NOTHING).life == [20, life]


def test_skip_loses_power_dice_card_and_draw_but_not_the_start_or_the_end_of_the_turn():
    ann = {"turn_start": "skip; lose 1 life", "attack": "lose 2 life", "turn_end": "lose 4 life"}
    game = given(ann=ann, bob={"defend": "deal 8"}, mana=[5], hands=[""]).turn()
    assert (game.life, game.mana, game.hands[0]) == ([15, 20], [5, 0], "")
    assert (game.turns, game.mover.seat) == (1, 1)


def test_a_special_card_meets_no_shield_and_its_amount_does_nothing():
    game = given(card={"amount": 5, "does": "deal 1"}, shield="deal 9").turn(MISS, NOTHING)
    assert (game.life, game.hands[1]) == ([20, 19], "shield")


def test_a_cost_is_paid_after_the_dice_and_even_if_a_shield_stops_the_card():
    card = {"kind": "attack", "amount": 5, "cost": 2}
    game = given(card=card).turn(TRIPLE, NOTHING)
    assert (game.life, game.mana, game.pool) == ([20, 12], [0, 0], 12)
    game = given(card=card, shield="deal 1").turn(TRIPLE, NOTHING)
    assert (game.life, game.mana) == ([19, 17], [0, 0])


def test_a_card_that_cannot_be_paid_for_is_discarded_and_meets_no_shield():
    card = {"kind": "attack", "amount": 5, "cost": 2, "does": "gain 1 ward"}
    game = given(card=card, shield="deal 1", mana=[1]).turn(MISS, COUNTER)
    assert (game.life, game.mana, game.held("ward")) == ([16, 20], [1, 0], [0, 0])
    assert (game.discards, game.hands) == (["it"], ["blank", "shield"])


@pytest.mark.parametrize(
    ("dice", "life"), [("66215", 13), ("63366", 13), ("66145", 20), ("61234", 20)]
)
def test_needs_takes_a_different_die_for_each_word(dice, life):
    series = {"mine": {"needs": "123 123 6 6", "damage": 9}}
    characters = {"ann": {"series": {"mine": {"damage": 7}}}}
    assert given(series=series, characters=characters).turn(dice, NOTHING).life == [20, life]
