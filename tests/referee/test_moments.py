"""When effects run, and when players leave the game, one scenario a rule."""

import pytest

from tests.referee.generating import MOMENTS
from tests.referee.stage import ALL, COUNTER, MISS, NOTHING, TRIPLE, given

REVIVE = "gain 5 life"


def story(*throws, **changes):
    """The sources of the effects that run in one turn, and the moments, each with its owner."""
    does = {"does": "gain 1 ward"}
    keys = {
        "series": {"three_of_a_kind": does},
        "characters": {"ann": {"power": does}},
        "card": {"kind": "attack"} | does,
        "face": does,
    }
    game, told = given(**keys | changes), []
    run, moment = game.run, game.moment

    def tell_run(sentences, owner, source, *sort):
        if sentences and source[0] != "ability":
            told.append(f"{owner.character.name}:{source[0]}")
        run(sentences, owner, source, *sort)

    def tell_moment(name, player):
        told.append(f"{player.character.name}:{name}")
        moment(name, player)

    game.run, game.moment = tell_run, tell_moment
    game.turn(*throws)
    return " ".join(told)


def test_the_order_of_a_dice_turn():
    assert story(TRIPLE, "1", bob={"fall": REVIVE}, life=[20, 3]) == (
        "ann:turn_start ann:series ann:card ann:attack "
        "bob:defence bob:defend bob:fall bob:hurt ann:turn_end"
    )


def test_the_order_of_a_power_turn():
    assert story(mana=[5]) == "ann:turn_start ann:power bob:defend bob:hurt ann:turn_end"


def test_a_shield_stops_the_whole_card_and_hurt_needs_a_loss():
    assert story(MISS, "1", shield="gain 1 ward") == (
        "ann:turn_start bob:card ann:attack bob:defence bob:defend ann:turn_end"
    )


def test_defend_runs_without_a_defence_roll():
    assert story(MISS, readings={"defence_on_miss": False}) == (
        "ann:turn_start ann:card ann:attack bob:defend ann:turn_end"
    )


def test_a_defender_falls_once_and_is_not_hurt_and_the_turn_has_no_end():
    told = story(mana=[5], life=[20, 3], players=3)
    assert told == "ann:turn_start ann:power bob:defend bob:fall"


@pytest.mark.parametrize("effect", ["lose 20 life", "foe loses 20 life"])
def test_the_turn_is_over_but_counts_if_its_start_eliminates_either_side(effect):
    game = given(ann={"turn_start": effect, "turn_end": "others lose 1 life"}, players=3).turn()
    assert (sorted(game.life), game.turns) == ([0, 20, 20], 1)
    assert game.mover.seat == (1 if effect == "lose 20 life" else 2)


def test_the_turn_goes_on_if_its_start_eliminates_a_bystander():
    game = given(ann={"turn_start": "others lose 20 life"}, players=3)
    assert game.turn(TRIPLE, NOTHING).life == [20, 17, 0]


@pytest.mark.parametrize("moment", MOMENTS)
def test_the_game_goes_first_then_the_character_then_each_token_held_by_then(moment):
    on = {moment: "if seat = 1: gain 1 first"}
    tokens = {
        "early": {"on": {moment: "foe gains 50 ward"}},
        "second": {"on": {moment: "gain 1 early, gain 1 third, lose 1 last, foe gains 1 ward"}},
        "third": {"on": {moment: "lose 1 third, foe gains 2 * foe.ward ward"}},
        "last": {"on": {moment: "foe gains 50 ward"}},
        "first": {},
    }
    ann = {moment: "if first: gain 1 second, gain 1 last"}
    game = given(game={"on": on}, ann=ann, tokens=tokens)
    if moment != "setup":
        game.moment(moment, game.players[0])
    assert game.held("ward") == [0, 3]


def test_setup_runs_seat_by_seat_once_all_is_dealt_against_the_owners_left():
    setup = "gain foe.mana + foe.cards + foe.ward ward"
    game = given(game={"on": {"setup": setup}, "start_mana": [1, 2, 3]}, players=3)
    assert game.held("ward") == [3, 4, 5]


def test_setup_ends_in_a_check():
    game = given(ann={"setup": "lose 20 life", "fall": "foe loses 1 life"}, players=3)
    assert (game.life, game.mover.seat, len(game.living)) == ([0, 19, 20], 1, 2)
    game = given(game={"on": {"setup": "lose 20 life"}})
    assert (game.over, game.winner, game.turns) == (True, None, 0)


def test_the_power_can_be_paid_with_mana_from_the_start_of_the_turn_and_draws_nothing():
    game = given(ann={"turn_start": "gain 5 mana"}, hands=[""]).turn()
    assert (game.life, game.hands[0]) == ([20, 10], "")


def test_the_keys_of_a_power_a_series_and_a_card_act_before_its_does():
    does = {"does": "gain life + mana + incoming ward"}
    game = given(characters={"ann": {"power": does}}, life=[1], mana=[6]).turn()
    assert game.held("ward")[0] == 5 + 1 + 10
    game = given(series={"three_of_a_kind": {"heal": 1} | does}, life=[1]).turn(TRIPLE, NOTHING)
    assert game.held("ward")[0] == 2 + 2 + 3
    game = given(card={"kind": "heal", "amount": 3, "cost": 1} | does, life=[1], mana=[3])
    assert game.turn(MISS, NOTHING).held("ward")[0] == 4 + 2


def test_the_card_is_on_the_discards_before_it_acts():
    game = given(card={"does": "gain 1 card; gain cards ward"})
    game.deck = []
    assert (game.turn(MISS, NOTHING).hands[0], game.held("ward")[0]) == ("it", 1)


def test_the_attacker_draws_only_if_below_the_hand_size_and_before_attack():
    game = given(ann={"attack": "deal cards"}, game={"hand_size": 3}, hands=["blank"])
    assert game.turn(MISS, NOTHING).life == [20, 17]
    assert given(hands=["jab potion thief"]).turn(MISS, NOTHING).hands[0] == "potion thief"


@pytest.mark.parametrize(("hand", "cards"), [("shield", 1), ("shield jab jab jab", 4)])
def test_a_shield_draws_one_card_whatever_the_hand_before_its_does(hand, cards):
    game = given(shield="deal cards", hands=["jab", hand], game={"hand_size": 3})
    assert game.turn(MISS, NOTHING).life == [20 - cards, 20]


@pytest.mark.parametrize("standing", [False, True])
def test_a_shield_played_on_its_owners_turn_runs_nothing(standing):
    game = given(shield="gain 1 ward", hands=["shield"], readings={"standing_shield": standing})
    assert game.turn(MISS, NOTHING).held("ward") == [0, 0]


def test_of_standing_shields_the_first_in_the_file_acts_and_draws_nothing():
    cards = {"wall": {"kind": "shield", "count": 1, "does": "deal 9"}}
    readings = {"standing_shield": True}
    game = given(shield="deal stopped", cards=cards, hands=["jab", ""], readings=readings)
    bob = game.players[1]
    bob.standing = ["wall", "shield"]
    assert (game.turn(MISS, NOTHING).life, bob.standing, bob.hand) == ([18, 20], ["wall"], [])


def test_damage_from_attack_calls_for_a_defence_roll():
    game = given(ann={"attack": "pierce 1"}, readings={"defence_on_miss": False})
    assert game.turn(MISS, COUNTER).life == [16, 19]


def test_a_defender_saved_by_fall_gets_the_face_then_hurt_then_the_counter():
    game = given(bob={"fall": REVIVE, "hurt": "deal life"}, life=[20, 2], hands=["strike"])
    assert (game.turn(MISS, ALL).life, game.mana) == ([20 - 4 - 8, 8], [0, 2])


@pytest.mark.parametrize(("dying_counter", "life"), [(False, 20), (True, 14)])
def test_a_fallen_defenders_counter_needs_dying_counter(dying_counter, life):
    game = given(bob={"defend": "deal 2"}, life=[20, 1], readings={"dying_counter": dying_counter})
    assert game.turn(TRIPLE, COUNTER).life == [life, 0]


def test_a_defender_who_had_life_for_hurt_counters_and_falls_at_the_check():
    bob = {"hurt": "lose 20 life", "fall": REVIVE}
    game = given(bob=bob, face={"counter": 4, "steal": 1}).turn(TRIPLE, "1")
    assert (game.life, game.mana) == ([16, 5], [2, 0])


def test_a_defender_whose_fall_has_run_gets_no_second_one_at_step_nine():
    game = given(bob={"fall": REVIVE, "hurt": "lose 20 life"}, life=[20, 1])
    assert game.turn(TRIPLE, NOTHING).winner.seat == 0


def test_a_defender_may_fall_again_after_the_end_of_the_turn():
    game = given(ann={"turn_end": "foe loses 20 life"}, bob={"fall": REVIVE}, life=[20, 1])
    assert game.turn(TRIPLE, NOTHING).life == [20, 5]


def test_a_check_goes_once_round_the_table_from_the_attacker():
    ann, bob = {"fall": REVIVE}, {"turn_start": "lose 20 life", "fall": "others lose 20 life"}
    assert given(ann=ann, bob=bob, players=3).turn(MISS, NOTHING).turn().life == [5, 0, 20]
    bob = {"defend": "lose 20 life, gain 1 life", "fall": "foe loses 20 life"}
    game = given(ann=ann | {"turn_end": "foe loses 1 life"}, bob=bob).turn(MISS, NOTHING)
    assert (game.life, game.living) == ([0, 0], [])


def test_a_bystanders_foe_is_the_attacker():
    characters = {"cat": {"on": {"fall": "foe loses 3 life"}}}
    game = given(ann={"turn_end": "others lose 20 life"}, characters=characters, players=4)
    assert game.turn(MISS, NOTHING).life == [17, 20, 0, 0]


def test_between_checks_a_player_at_zero_acts_and_can_be_healed():
    series = {"three_of_a_kind": {"does": "lose 20 life"}}
    assert given(series=series, hands=["potion"]).turn(TRIPLE, NOTHING).life == [4, 17]
    game = given(series=series, life=[20, 3]).turn(TRIPLE, NOTHING)
    assert (game.over, game.winner) == (True, None)


def test_the_eliminated_lose_their_tokens():
    game = given(bob={"setup": "gain 3 ward"}, life=[20, 3]).turn(TRIPLE, NOTHING)
    assert game.held("ward") == [0, 0]
