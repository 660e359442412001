"""The baseline bots decide as their table says."""

import pytest

from tests.referee.stage import Stage

EVERY_KIND = "shield blank drain potion clover thief jab strike again"


@pytest.mark.parametrize(
    ("bot", "standing", "order"),
    [
        ("greedy", False, "again strike jab thief clover potion drain blank shield"),
        ("hoarder", False, "clover thief again drain strike jab potion blank shield"),
        ("greedy", True, "again strike jab thief clover potion shield drain blank"),
        ("hoarder", True, "clover thief again drain strike jab potion shield blank"),
    ],
)
def test_card_order(bot, standing, order):
    game = Stage(bot=bot, hands=[EVERY_KIND], readings={"standing_shield": standing})
    me, played = game.mover, []
    while me.hand:
        me.lay_down(me.bot.choose_card(game, me), played)
    assert played == order.split()


def test_a_shield_that_would_stand_is_never_skipped():
    game = Stage(hands=["shield"], readings={"standing_shield": True, "card_optional": True})
    assert game.mover.bot.choose_card(game, game.mover) == "shield"


@pytest.mark.parametrize(
    ("life", "mana", "uses"),
    [
        ([11, 11], [9, 2], False),
        ([11, 21], [10, 1], True),
        ([11, 10], [9, 2], True),
        ([10, 11], [9, 2], True),
        ([11, 11], [9, 3], True),
    ],
    ids=["holds", "reserve", "lethal", "panic", "empty pool"],
)
def test_hoarder_holds_its_power_until_it_has_a_reason(life, mana, uses):
    game = Stage(bot="hoarder", life=life, mana=mana)
    assert game.mover.bot.use_power(game, game.mover) == uses


def test_greedy_rolls_for_damage_and_hoarder_for_mana():
    dice = (2, 2, 3, 4, 5)
    assert Stage(bot="greedy").mover.bot.keep(dice, 1, 0) == (2, 3, 4, 5)
    assert Stage(bot="hoarder").mover.bot.keep(dice, 1, 0) == (2, 2)


def test_of_the_richest_opponents_the_nearest_on_the_left_is_robbed():
    game = Stage(players=4, mana=[3, 1, 2, 3])
    me = game.players[1]
    assert me.bot.choose_victim(game, me).seat == 3


NEW_CARDS = {
    "trick": {"kind": "special", "count": 1, "does": "deal 9"},
    "feat": {"kind": "special", "amount": 9, "count": 1, "does": "deal 1"},
    "poke": {"kind": "attack", "amount": 2, "count": 1, "does": "deal 9"},
    "meteor": {"kind": "attack", "amount": 9, "cost": 2, "count": 1},
    "wall": {"kind": "shield", "count": 1},
}


@pytest.mark.parametrize(
    ("bot", "mana", "order"),
    [
        ("greedy", 2, "meteor jab poke feat trick thief potion shield wall"),
        ("greedy", 1, "jab poke feat trick thief potion shield wall meteor"),
        ("hoarder", 2, "thief meteor jab poke feat trick potion shield wall"),
    ],
)
def test_specials_follow_attacks_the_unpaid_come_last_and_ties_go_by_the_file(bot, mana, order):
    hand = "wall shield potion thief trick feat poke jab meteor"
    game = Stage(bot=bot, hands=[hand], mana=[mana], cards=NEW_CARDS)
    me, played = game.mover, []
    assert me.bot.choose_shield(game, me) == "shield"
    while me.hand:
        me.lay_down(me.bot.choose_card(game, me), played)
    assert played == order.split()


@pytest.mark.parametrize(("hand", "choice"), [("meteor shield", None), ("meteor", "meteor")])
def test_only_a_shield_is_worth_skipping_for(hand, choice):
    game = Stage(hands=[hand], cards=NEW_CARDS, readings={"card_optional": True})
    assert game.mover.bot.choose_card(game, game.mover) == choice


def test_keeps_allow_for_wilds():
    sixes = {"sixes": {"needs": "6 6 6 6 6", "damage": 99}}
    bot, dice = Stage(series=sixes).mover.bot, (1, 2, 3, 4, 6)
    assert bot.keep(dice, 1, 0) == (1, 2, 3, 4)
    assert bot.keep(dice, 1, 2) == (6,)
