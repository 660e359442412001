"""The other side of each reading, and the optional keys, one scenario a rule."""

from tests.referee.stage import ALL, BLOCK, COUNTER, MISS, NOTHING, STRAIGHT, TRIPLE, Stage

STANDING = {"standing_shield": True}


def bob_always_rolls(**face):
    return {"bob": {"defence": [face] * 6}}


def test_overheal_raises_the_cap():
    assert Stage(mana=[5], readings={"overheal": 3}).turn().life == [23, 10]


def test_card_optional_skips_the_card_and_the_draw():
    game = Stage(hands=["shield"], readings={"card_optional": True}).turn(MISS, NOTHING)
    assert (game.hands[0], game.discards) == ("shield", [])


def test_block_covers_card():
    game = Stage(hands=["strike"], readings={"block_covers_card": True})
    assert game.turn(MISS, BLOCK).life == [20, 17]


def test_without_defence_on_miss_the_defender_rolls_only_against_damage():
    readings = {"defence_on_miss": False}
    assert Stage(readings=readings).turn(MISS).life == [20, 20]
    assert Stage(readings=readings, hands=["jab", "shield"]).turn(MISS).life == [20, 20]
    assert Stage(readings=readings, hands=["jab"]).turn(MISS, COUNTER).life == [16, 18]
    assert Stage(readings=readings).turn(TRIPLE, COUNTER).life == [16, 17]


def test_defence_after_power_applies_all_of_the_face_but_its_block():
    game = Stage(mana=[5], readings={"defence_after_power": True}).turn(ALL)
    assert (game.life, game.mana) == ([16, 13], [0, 2])


def test_dying_counter_can_leave_nobody_alive():
    game = Stage(life=[4, 5], hands=["strike"], readings={"dying_counter": True}).turn(MISS, ALL)
    assert (game.life, game.over, game.winner) == ([0, 0], True, None)


def test_when_both_fall_the_next_living_seat_moves():
    game = Stage(players=4, life=[4, 8], readings={"dying_counter": True})
    assert game.turn(STRAIGHT, COUNTER).mover.seat == 2


def test_a_named_series_counts_only_its_faces():
    series = {"triple_six": {"pattern": "three_of_a_kind", "faces": [6], "damage": 9}}
    assert Stage(series=series).turn("66612", NOTHING).life == [20, 11]
    assert Stage(series=series).turn("55512", NOTHING).life == [20, 17]


def test_a_series_may_heal():
    game = Stage(life=[10], series={"large_straight": {"heal": 5}})
    assert game.turn(STRAIGHT, NOTHING).life == [15, 12]


def test_an_unblockable_series_passes_the_block_but_the_defender_still_rolls():
    series = {"large_straight": {"unblockable": True}}
    game = Stage(series=series, readings={"defence_on_miss": False})
    assert game.turn(STRAIGHT, ALL).life == [16, 15]


def test_block_percent_rounds_down_its_share_of_what_the_block_leaves():
    game = Stage(hands=["strike"], characters=bob_always_rolls(block=1, block_percent=50))
    assert game.turn(STRAIGHT, "1").life == [20, 20 - (7 - 3) - 5]


def test_a_face_steals_then_drains_after_the_attacker_took_its_mana():
    game = Stage(mana=[1], characters=bob_always_rolls(steal=2, drain=2)).turn(TRIPLE, "1")
    assert (game.mana, game.pool) == ([0, 2], 10)


def test_a_power_steals_before_the_face_does():
    characters = {"ann": {"power": {"steal": 2, "drain": 1}}} | bob_always_rolls(steal=1)
    game = Stage(mana=[5, 4], characters=characters, readings={"defence_after_power": True})
    assert game.turn("1").mana == [1, 2]


def test_nothing_is_stolen_unless_both_are_alive():
    characters = {"ann": {"power": {"steal": 2}}} | bob_always_rolls(counter=4, steal=2)
    assert Stage(life=[20, 5], mana=[5, 4], characters=characters).turn().mana == [0, 0]
    assert Stage(life=[4], mana=[3], characters=characters).turn(MISS, "1").mana == [0, 0]


def test_a_standing_shield_stops_one_attack_card():
    game = Stage(hands=["shield", "strike"], deck=["blank", "jab"], readings=STANDING)
    assert game.turn(MISS, NOTHING).discards == []
    assert game.turn(MISS, NOTHING).life == [20, 20]
    assert (game.hands, game.discards) == (["blank", "jab"], ["strike", "shield"])
    assert game.turn(MISS, NOTHING).turn(MISS, NOTHING).life == [18, 20]


def test_under_standing_shield_none_is_played_from_hand_in_defence():
    assert Stage(hands=["jab", "shield"], readings=STANDING).turn(MISS, NOTHING).life == [20, 18]


def test_a_standing_shield_can_leave_a_hand_empty_until_a_card_comes_back():
    game = Stage(hands=["shield", "jab"], readings=STANDING)
    game.deck = []
    assert game.turn(MISS, NOTHING).hands == ["", "jab"]
    assert game.turn(MISS, NOTHING).turn(MISS, NOTHING).hands == ["shield", "jab"]
