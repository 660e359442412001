import tomllib

import pytest

from choc_sim import Rules
from choc_sim._commands.tune.files import template_of
from choc_sim._game.rules import DEFAULT_FILE
from choc_sim._game.saving.edited_files import rules_text

SHIPPED = template_of(DEFAULT_FILE)
HOME_MADE = """\
# Règles de la maison
Name = "Duel"

[Characters."Chevalier Noir"]  # le méchant
Power.Damage = "9"  # trop fort ?
defence = [
    {},  # raté
    {}, {}, {}, {}, { block = 1 },
]

[GAME]
start_life = 30.0
hand_size = 0
mana_pool = 20
power_cost = 4
rolls = 3
extra_rolls = 1
start_mana = [0, 0]  # deux joueurs

[Characters."fée"]
defence = [{}, {}, {}, {}, {}, { heal = 1 }]

[series.Pair]
damage = 2  # peu

[Characters."fée".power]
heal = 5

# La pioche
[cards.jab]
kind = "attack"
amount = 2
count = 9"""
NEW_CHARACTER = {"power": {"damage": 3}, "defence": [{}] * 6, "series": {"pair": {"mana": 1}}}


def comments(text):
    return [line[line.index("#") :] for line in text.splitlines() if "#" in line]


def read(text):
    return Rules(**tomllib.loads(text))


def test_only_the_changed_line_differs():
    rules = Rules.default().changed({"characters.brute.power.damage": 12})
    assert rules_text(rules, SHIPPED) == SHIPPED.replace("damage = 14,", "damage = 12,")


def test_a_key_added_between_braces_is_spaced_like_the_rest():
    rules = Rules.default().changed({"characters.brute.power.cost": 6})
    assert "power = { damage = 14, heal = 1, cost = 6 }\n" in rules_text(rules, SHIPPED)


def test_a_new_line_stays_above_the_comment_of_the_next_table():
    rules = read(HOME_MADE).changed({"characters.fée.power.cost": 2})
    assert "heal = 5\ncost = 2\n\n# La pioche\n[cards" in rules_text(rules, HOME_MADE)


@pytest.mark.parametrize(
    ("template", "changes", "add"),
    [
        (SHIPPED, {"characters.*.start_life": 48, "characters.*.defence.1.block": 2}, {}),
        (SHIPPED, {"characters.*.series.full_house.damage": 9, "cards.jab.kind": "blank"}, {}),
        (SHIPPED, {"readings.card_optional": True, "cards.jab.amount": 0, "name": 'a "b"\\'}, {}),
        (SHIPPED, {"series.four_of_a_kind.faces": [5, 6]}, {"characters.Dr. No": NEW_CHARACTER}),
        (SHIPPED, {}, {"cards.dud": {"kind": "heal", "amount": 0, "count": 0}}),
        (HOME_MADE, {"characters.*.power.damage": 7, "characters.*.power.cost": 2}, {}),
        (HOME_MADE, {"game.start_mana.4": 2, "game.max_turns": 99, "readings.overheal": 3}, {}),
        (HOME_MADE, {"characters.*.defence.1.mana": 1, "characters.*.start_life": 31}, {}),
        (HOME_MADE, {"characters.*.series.pair.mana": 1, "series.pair.heal": 1}, {}),
        (
            HOME_MADE,
            {},
            {"cards.wall": {"kind": "shield", "count": 4}, "characters.x": NEW_CHARACTER},
        ),
    ],
    ids=lambda value: "" if isinstance(value, str) else " ".join(value),
)
def test_edits_read_back_exactly_and_keep_every_comment(template, changes, add):
    rules = read(template).changed(changes, add=add)
    text = rules_text(rules, template)
    assert read(text).fingerprint == rules.fingerprint
    assert read(text).name == rules.name
    assert comments(text) == comments(template)


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16", "utf-8-sig"])
def test_any_encoding_that_can_be_read_serves_as_a_template(tmp_path, encoding):
    file = tmp_path / "rules.toml"
    file.write_bytes(HOME_MADE.replace("\n", "\r\n").encode(encoding))
    rules = Rules.from_file(file).changed({"characters.fée.power.heal": 4})
    text = rules_text(rules, template_of(file))
    assert read(text) == rules
    assert comments(text) == comments(HOME_MADE)


def test_rules_without_a_file_are_written_in_full():
    rules = Rules.default().changed(
        {"game.start_mana.2": 1}, add={"characters.Dr. No": NEW_CHARACTER}
    )
    assert read(rules_text(rules, template_of(None))) == rules


def test_a_template_with_cards_in_another_order_is_not_used():
    rules = Rules.default()
    reordered = rules.model_copy(update={"cards": dict(reversed(rules.cards.items()))})
    assert list(read(rules_text(reordered, SHIPPED)).cards) == list(reordered.cards)
