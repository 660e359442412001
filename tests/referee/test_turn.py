"""The set-up, the power, the dice, the defence and the end, one scenario a rule."""

from tests.referee.stage import (
    ALL,
    BLOCK,
    COUNTER,
    HEAL,
    MANA,
    MISS,
    NOTHING,
    STRAIGHT,
    TRIPLE,
    Stage,
)


def test_starting_mana_is_taken_in_seat_order_while_the_pool_lasts():
    game = Stage(players=3, game={"start_mana": [4, 5, 6, 7], "hand_size": 2})
    assert (game.mana, game.pool) == ([4, 5, 3], 0)
    assert game.hands == ["blank blank"] * 3
    assert game.mover.seat == 0


def test_a_character_may_have_its_own_life_cost_and_payouts():
    ann = {"start_life": 7, "power": {"cost": 2}, "series": {"three_of_a_kind": {"damage": 6}}}
    assert Stage(characters={"ann": ann}).turn(TRIPLE, NOTHING).life == [7, 14]
    assert Stage(characters={"ann": ann}).turn(TRIPLE, NOTHING).mana == [0, 0]
    assert Stage(characters={"ann": ann}).turn(STRAIGHT, NOTHING).life == [7, 12]
    assert Stage(characters={"ann": ann}, mana=[2]).turn().life == [7, 10]


def test_the_power_replaces_dice_card_and_defence():
    game = Stage(life=[10], mana=[6], hands=["jab"]).turn()
    assert (game.life, game.mana, game.pool) == ([14, 10], [1, 0], 11)
    assert game.hands[0] == "jab"


def test_the_power_needs_its_whole_cost():
    assert Stage(mana=[4]).turn(MISS, NOTHING).mana == [4, 0]


def test_healing_stops_at_the_starting_life():
    assert Stage(life=[19], mana=[5]).turn().life == [20, 10]


def test_a_series_pays_damage_and_mana():
    game = Stage().turn(TRIPLE, NOTHING)
    assert (game.life, game.mana, game.pool) == ([20, 17], [2, 0], 10)


def test_only_one_series_is_claimed():
    game = Stage(series={"full_house": {"damage": 5}}).turn("33366", NOTHING)
    assert (game.life, game.mana) == ([20, 15], [0, 0])


def test_a_series_left_off_the_board_pays_nothing():
    assert Stage().turn("12346", NOTHING).life == [20, 20]


def test_a_kept_die_may_be_rerolled_later():
    game = Stage(game={"rolls": 3}, series={"large_straight": {"damage": 0}})
    keeps = iter([(1, 1), (4, 4)])
    game.mover.bot.keep = lambda dice, rolls_left, wilds: next(keeps)
    assert game.turn("11235", "446", "423", NOTHING).life == [20, 17]


def test_mana_comes_only_from_the_pool():
    game = Stage(mana=[0, 11]).turn(TRIPLE, MANA)
    assert (game.mana, game.pool) == ([1, 11], 0)


def test_a_block_stops_dice_damage_and_no_more():
    assert Stage().turn(STRAIGHT, BLOCK).life == [20, 14]
    assert Stage().turn(MISS, BLOCK).life == [20, 20]


def test_a_face_heals_after_the_damage():
    assert Stage().turn(STRAIGHT, HEAL).life == [20, 15]


def test_every_part_of_a_face_applies_even_on_a_miss():
    game = Stage(life=[20, 10]).turn(MISS, ALL)
    assert (game.life, game.mana) == ([16, 13], [0, 2])


def test_lethal_damage_comes_before_the_rest_of_the_face():
    game = Stage(life=[20, 5], hands=["strike"]).turn(MISS, ALL)
    assert (game.life, game.mana) == ([20, 0], [0, 0])
    assert game.over
    assert (game.winner.seat, game.turns) == (0, 1)


def test_a_counter_can_eliminate_the_attacker_whose_left_then_moves():
    game = Stage(players=3, life=[4]).turn(TRIPLE, COUNTER)
    assert (game.life, game.pool, game.mover.seat) == ([0, 17, 20], 12, 1)


def test_the_eliminated_give_up_mana_and_hand_and_are_passed_over():
    game = Stage(players=3, life=[20, 8], mana=[0, 4], hands=["blank", "potion"])
    game.turn(STRAIGHT, NOTHING)
    assert (game.pool, game.discards, game.mover.seat) == (12, ["blank", "potion"], 2)
    assert game.turn(TRIPLE, NOTHING).life == [17, 0, 20]
    assert game.turn(TRIPLE, NOTHING).life == [17, 0, 17]


def test_a_game_undecided_at_the_turn_limit_has_no_winner():
    game = Stage(game={"max_turns": 2}).turn(STRAIGHT, NOTHING)
    assert not game.over
    assert game.turn(MISS, NOTHING).over
    assert game.winner is None


def test_a_win_on_the_last_turn_is_a_win():
    assert Stage(life=[20, 8], game={"max_turns": 1}).turn(STRAIGHT, NOTHING).winner.seat == 0
