"""What changed between two sets of rules."""

import pytest

from choc_sim import Rules
from choc_sim._base.mistakes import dotted
from choc_sim._game.description.differences import differences

FINISHER = {"kind": "attack", "amount": 2, "count": 2, "does": "if foe.life <= 10: deal 4"}
RULES = Rules.default().changed(add={"cards.finisher": FINISHER})


def listed(before, after):
    found = (each for whole in differences(before, after) for each in whole.by_number())
    return [(dotted(each.key), each.before, each.after) for each in found]


def words(before, after):
    return [each.in_words(after) for each in differences(before, after)]


@pytest.mark.parametrize(
    ("path", "before", "after"),
    [
        ("game.power_cost", 5, 4),
        ("game.start_life", 50, 40),
        ("game.start_mana.2", 0, 3),
        ("game.on.setup", None, "gain 1 mana"),
        ("readings.card_optional", False, True),
        ("series.full_house.damage", 5, 6),
        ("series.three_of_a_kind.faces", None, (5, 6)),
        ("characters.brute.start_life", 50, 45),
        ("characters.brute.power.cost", 5, 6),
        ("characters.brute.defence.6.counter", 2, 0),
        ("characters.brute.series.full_house.mana", 2, 3),
        ("characters.rogue.series.large_straight.damage", 9, 8),
        ("cards.finisher.does.2", 4, 5),
        ("cards.finisher.does", FINISHER["does"], "deal 4"),
    ],
)
def test_one_edit_is_one_row_under_the_path_that_makes_it(path, before, after):
    edited = RULES.changed({path: after})
    assert listed(RULES, edited) == [(path, before, after)]
    assert listed(edited, RULES) == [(path, after, before)]


def test_a_character_that_escapes_a_common_change_is_listed():
    edited = RULES.changed({"game.start_life": 40, "characters.brute.start_life": 50})
    assert listed(RULES, edited) == [
        ("game.start_life", 50, 40),
        ("characters.brute.start_life", 50, 50),
    ]


def test_names_notes_and_spacing_are_no_change():
    notes = {"cards.jab.approximate": "roughly", "cards.finisher.does": "if foe.life<=10 :deal 4"}
    assert listed(RULES, RULES.changed({"name": "Second", "assumed": False} | notes)) == []


def test_whole_things_are_added_and_removed():
    ninja = {"power": {"damage": 9}, "defence": [{}] * 6}
    added = RULES.changed(add={"characters.ninja": ninja, "tokens.poison": {"max": 3}})
    assert listed(RULES, added) == [
        ("characters.ninja", None, ninja),
        ("tokens.poison", None, {"max": 3}),
    ]
    assert words(RULES, added) == ["new character: ninja", "new token: poison"]
    assert listed(RULES, Rules.default()) == [("cards.finisher", FINISHER, None)]
    assert words(RULES, Rules.default()) == ["removed card: finisher"]


def test_the_order_of_the_cards_is_a_change_and_that_of_the_characters_is_not():
    tables = {
        name: dict(reversed(getattr(RULES, name).items())) for name in ("cards", "characters")
    }
    turned = RULES.model_copy(update=tables)
    assert listed(RULES, turned) == [("cards", list(RULES.cards), list(turned.cards))]


def test_an_ability_is_told_whole():
    edited = RULES.changed({"cards.finisher.does.1": 12, "characters.brute.power.heal": 0})
    assert words(RULES, edited) == [
        "brute's power healing: 1 → 0",
        'finisher\'s ability: "if foe.life <= 10: deal 4" → "if foe.life <= 12: deal 4"',
    ]
