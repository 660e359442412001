import numpy as np
import pytest

from choc_sim import InputError, Rules

RULES = Rules.default()
KNIGHT = {"power": {"damage": 9}, "defence": [{}] * 6}


@pytest.mark.parametrize(
    "changes",
    [
        {"characters.brute.power.damage": 13},
        {"Characters.BRUTE.power.Damage": "13"},
        {"characters": {"brute": {"power": {"damage": 13.0}}}},
        {"characters.brute": {"power.damage": np.int64(13)}},
        {'characters."brute".power': {"damage": 13}},
    ],
)
def test_every_way_to_write_a_path_changes_that_value_alone(changes):
    expected = RULES.model_dump()
    expected["characters"]["brute"]["power"]["damage"] = 13
    assert RULES.changed(changes).model_dump() == expected
    assert RULES.characters["brute"].power.damage == 14


def test_positions_count_from_one():
    rules = RULES.changed({"characters.rogue.defence.5.block": 4, "game.start_mana.2": 1})
    face = rules.characters["rogue"].defence[4]
    assert (face.block, face.counter, rules.game.start_mana) == (4, 1, (0, 1, 0, 0))


def test_a_named_path_wins_over_a_star():
    rules = RULES.changed({"characters.rogue.start_life": 30, "characters.*.start_life": 40})
    assert [entry.start_life for entry in rules.characters.values()] == [40] * 5 + [30]


def test_a_star_passes_over_cards_without_an_amount():
    cards = RULES.changed({"cards.*.amount": 7}).cards
    assert [name for name in cards if cards[name].amount != 7] == ["shield", "extra_dice"]


def test_a_characters_own_series_starts_from_the_common_payout():
    rules = RULES.changed({"characters.brute.series.full_house.damage": 9})
    own, common = (rules.character(name).series["full_house"] for name in ("brute", "healer"))
    assert (own.damage, own.mana, common.damage) == (9, 2, 5)


def test_one_change_makes_a_blank():
    assert RULES.changed({"cards.jab.kind": "blank"}) == RULES.with_blank("jab")


@pytest.mark.parametrize("name", ["Dr. No", "v1.2", "brute 2", "007", "l'Été", "power", "min"])
def test_any_name_can_be_added_and_reached(name):
    rules = RULES.changed(
        {f"characters.{name.upper()}.power.heal": 2}, add={f"characters.{name}": KNIGHT}
    )
    assert (rules.character(name).power.damage, rules.character(name).power.heal) == (9, 2)


def test_a_no_break_space_in_a_name_is_a_space():
    rules = RULES.changed(add={"characters.Le\u00a0Noir": KNIGHT})
    assert rules.changed({"characters.le noir.start_life": 9}) != rules


def test_an_addition_may_be_spread_over_paths():
    whole = {"cards.fire": {"kind": "attack", "amount": 6, "count": 0}}
    spread = {"cards.fire.kind": "attack", "cards": {"Fire": {"amount": 6, "count": 0}}}
    assert RULES.changed(add=spread) == RULES.changed(add=whole)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"game.powr_cost": 3}, 'Did you mean "power_cost"'),
        ({"power_cost": 3}, 'would be "game.power_cost"'),
        ({"characters.brut.start_life": 3}, 'no character "brut". Did you mean "brute"'),
        ({"cards.fire": {"kind": "blank", "count": 1}}, r"no card .*\[add\]"),
        ({"series.pair.damage": 1}, 'no series "pair"'),
        ({"characters.rogue.defence.0.block": 1}, "count from 1 to 6"),
        ({"game.start_mana.5": 1}, "count from 1 to 4"),
        ({"game.rolls.x": 1}, "single value"),
        ({"game.rolls": {"min": 1, "max": 3}}, "whole number"),
        ({"game": 1}, "must be a table"),
        ({"game.rolls": 1, "game": {"rolls": 2}}, "set twice"),
        ({"cards.shield.kind": "attack"}, "needs an amount"),
        ({"cards.*.count": 0}, "cannot fill 2 hands"),
        ({"series.small_straight.faces": [1]}, "cannot narrow"),
        ([("game.rolls", 1)], "must be a table"),
    ],
)
def test_a_faulty_change_is_refused(changes, message):
    with pytest.raises(InputError, match=message):
        RULES.changed(changes)


@pytest.mark.parametrize(
    ("add", "message"),
    [
        ({"cards.JAB": {"kind": "blank", "count": 1}}, "cards.jab exists already"),
        ({"game.rolls": 1}, "exists already"),
        ({"card.fire": {}}, 'Did you mean "cards"'),
        ({"cards.fire": 3}, "must be a table"),
        ({"cards.fire": {"kind": "blank"}}, "count: this key is missing"),
        ({"cards.fire.count": 1, "cards": {"fire.count": 2}}, "given twice"),
        ({"series.lucky": {"damage": 1}}, "needs a pattern"),
    ],
)
def test_a_faulty_addition_is_refused(add, message):
    with pytest.raises(InputError, match=message):
        RULES.changed(add=add)


def test_a_part_of_other_rules_replaces_with_its_zeros():
    face = RULES.characters["healer"].defence[5]
    changed = RULES.changed({"characters.rogue.defence.6": face})
    assert changed.characters["rogue"].defence[5] == face
