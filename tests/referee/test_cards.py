"""Each kind of card and the deck, one scenario a rule."""

from tests.referee.stage import BLOCK, MISS, NOTHING, STRAIGHT, TRIPLE, Stage


def test_the_card_is_discarded_and_replaced():
    game = Stage(hands=["jab"], deck=["potion"]).turn(MISS, NOTHING)
    assert (game.hands[0], game.discards) == ("potion", ["jab"])


def test_a_block_does_not_stop_an_attack_card():
    assert Stage(hands=["strike"]).turn(MISS, BLOCK).life == [20, 15]


def test_a_shield_stops_the_card_but_not_the_dice_and_the_defender_draws_first():
    game = Stage(hands=["strike", "shield"], deck=["potion", "thief"]).turn(TRIPLE, NOTHING)
    assert game.life == [20, 17]
    assert (game.hands, game.discards) == (["thief", "potion"], ["strike", "shield"])


def test_a_lone_shield_must_be_played_and_does_nothing():
    game = Stage(hands=["shield", "strike"]).turn(MISS, NOTHING)
    assert game.discards == ["shield"]
    assert game.turn(MISS, NOTHING).life == [15, 20]


def test_a_heal_card():
    assert Stage(life=[10], hands=["potion"]).turn(MISS, NOTHING).life == [14, 20]


def test_a_mana_card_takes_what_the_series_left_in_the_pool():
    assert Stage(hands=["clover"]).turn(TRIPLE, NOTHING).mana == [5, 0]
    assert Stage(mana=[0, 8], hands=["clover"]).turn(TRIPLE, NOTHING).mana == [4, 8]


def test_a_drain_card_returns_up_to_its_amount_of_the_defenders_mana():
    game = Stage(players=3, mana=[0, 3, 4], hands=["drain"]).turn(MISS, NOTHING)
    assert (game.mana, game.pool) == ([0, 1, 4], 7)
    assert Stage(mana=[0, 1], hands=["drain"]).turn(MISS, NOTHING).mana == [0, 0]


def test_a_steal_card_takes_up_to_its_amount_from_any_opponent():
    assert Stage(players=3, mana=[0, 3, 4], hands=["thief"]).turn(MISS, NOTHING).mana == [2, 3, 2]
    assert Stage(mana=[0, 1], hands=["thief"]).turn(MISS, NOTHING).mana == [1, 0]


def test_extra_dice_add_up_against_one_defence_roll_with_no_second_card():
    game = Stage(hands=["again"], deck=["jab"]).turn(STRAIGHT, TRIPLE, BLOCK)
    assert (game.life, game.mana, game.hands[0]) == ([20, 11], [2, 0], "jab")


def test_extra_dice_have_their_own_number_of_rolls():
    game = Stage(hands=["again"], game={"extra_rolls": 2})
    assert game.turn(MISS, "22345", "6", NOTHING).life == [20, 12]


def test_an_empty_deck_is_made_anew_from_the_discards_with_the_card_just_played():
    game = Stage(hands=["jab"])
    game.deck, game.discards = [], ["potion"]
    game.turn(MISS, NOTHING)
    assert (game.hands[0], game.deck, game.discards) == ("potion", ["jab"], [])


def test_the_game_without_cards():
    game = Stage(game={"hand_size": 0}).turn(TRIPLE, NOTHING)
    assert (game.life, game.hands, game.discards) == ([20, 17], ["", ""], [])
