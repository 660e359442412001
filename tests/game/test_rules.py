import copy
import pickle
import re

import pytest

from choc_sim import InputError, Rules
from choc_sim._base import limits
from choc_sim._game.rules import DEFAULT_FILE

TEXT = DEFAULT_FILE.read_text(encoding="utf-8")
FULL_HOUSE = "full_house = { damage = 5, mana = 2 }"


@pytest.fixture
def edited(tmp_path):
    def edited(*replacements, text=TEXT):
        for old, new in replacements:
            assert f"\n{old}" in text
            text = text.replace(f"\n{old}", f"\n{new}", 1)
        (tmp_path / "rules.toml").write_text(text, encoding="utf-8")
        return Rules.from_file(tmp_path / "rules.toml")

    return edited


def line_of(start):
    return TEXT[: TEXT.index(f"\n{start}")].count("\n") + 2


def test_other_spellings_give_the_same_rules(edited):
    rules = edited(
        ("[game]", "[GAME]"),
        ("start_life = 50", 'Start_Life = "50"'),
        ("rolls = 3", "rolls = 3.0"),
        ("start_mana = [0, 0, 0, 0]", "start_mana = [0, 0]"),
        ("card_optional = false", 'card_optional = "FALSE"'),
        ("full_house", "Full_House"),
        ('jab = { kind = "attack"', 'jab = { KIND = "Attack"'),
        ("large_straight = { damage = 9", "LARGE_STRAIGHT = { damage = 9"),
    )
    assert rules == Rules.default()
    assert rules.fingerprint == Rules.default().fingerprint


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("rolls = 3", "rolls = true", "game.rolls: true is not allowed.* from 1 to 10"),
        ("rolls = 3", "rolls = 2.5", "2.5 is not allowed"),
        ("rolls = 3", "rolls = nan", "nan is not allowed"),
        ("rolls = 3", 'rolls = "2,5"', "decimal comma"),
        ("start_life = 50", 'start_life = "5.000"', "separator"),
        ("start_life = 50", "start_life = 32768", "from 1 to 10,000"),
        ("power_cost = 5", "power_cost = 0", "from 1 to"),
        ("card_optional = false", "card_optional = 1", "true or false"),
        ("overheal", "overhael", 'Did you mean "overheal"'),
        ("start_mana = [0, 0, 0, 0]", "start_mana = [1]", "2 to 4 amounts"),
        ("start_mana = [0, 0, 0, 0]", "start_mana = [0, -1]", "start_mana.2: -1"),
        ("defence = [{}, {}, ", "defence = [{}, ", "6 tables.* has 5"),
        ("full_house", "ful_house", 'Did you mean "full_house"'),
        (FULL_HOUSE, 'x = { pattern = "triple" }', '"triple" is not a pattern'),
        (FULL_HOUSE, "full_house = { faces = [6] }", "cannot narrow a full_house"),
        (FULL_HOUSE, "pair = { faces = [7] }", "faces.1: 7"),
        (FULL_HOUSE, "pair = { faces = [] }", "1 to 6 faces"),
        (FULL_HOUSE, "pair = { faces = [2, 2] }", "twice"),
        ("large_straight = { damage = 9", "large_strait = { damage = 9", "large_straight"),
        ('shield = { kind = "shield"', 'shield = { amount = 2, kind = "shield"', "has no amount"),
        ('jab = { kind = "attack", amount = 2', 'jab = { kind = "attack"', "needs an amount"),
        ("[characters.healer]", "[characters.Brute]", "differ only by letter case"),
        ("jab", '"*"', "cannot be a name"),
        ("jab", '""', "a name of 1 to"),
    ],
)
def test_a_mistake_is_refused_with_its_file_and_line(edited, old, new, message):
    with pytest.raises(InputError, match=f"rules.toml: line {line_of(old)}: .*{message}"):
        edited((old, new))


def test_all_mistakes_are_listed_and_none_that_follows_from_them(edited):
    edits = [
        ("rolls = 3", "rolls = 0"),
        ("small_straight = { damage = 5", "small_straight = { damage = -5"),
        ("full_house", "ful_house"),
        ("power = { damage = 14", "power = { damag = 14"),
        ('jab = { kind = "attack"', 'jab = { kind = "atack"'),
    ]
    with pytest.raises(InputError) as refusal:
        edited(*edits)
    lines = re.findall(r"line (\d+)", str(refusal.value))
    assert lines == [str(line_of(old)) for old, _ in edits]


@pytest.mark.parametrize(
    ("table", "entries", "message"),
    [
        ("cards", {}, "deck of 0 cards cannot fill 2 hands of 3"),
        ("cards", {name: {"kind": "blank", "count": 6_000} for name in "ab"}, "12,000 cards"),
        ("cards", {str(n): {} for n in range(limits.CARD_TYPES + 1)}, "limit is 64"),
        ("characters", {str(n): {} for n in range(limits.CHARACTERS + 1)}, "limit is 64"),
        ("characters", {}, "at least one character"),
        ("series", {str(n): {"pattern": "pair"} for n in range(31)}, "33 series on one board"),
        ("game", None, "must be a table"),
    ],
)
def test_the_constructor_checks_as_a_file_is_checked(table, entries, message):
    with pytest.raises(InputError, match=message):
        Rules(**Rules.default().model_dump() | {table: entries})


def test_a_characters_own_series_replaces_the_payout_and_keeps_the_pattern():
    sixes = {"pattern": "three_of_a_kind", "faces": [6], "damage": 9, "mana": 2}
    rules = Rules.default().changed(add={"series.Sixes": sixes})
    rules = rules.changed(add={"characters.brute.series.SIXES": {"damage": 11}})
    own = rules.character("brute").series["Sixes"]
    assert (own.pattern, own.faces, own.damage, own.mana) == ("three_of_a_kind", (6,), 11, 0)
    assert len(rules.character("brute").series) == 7


def test_the_fingerprint_cannot_go_stale():
    rules = Rules.default().changed({"name": "Another"})
    untouched = Rules(**rules.model_dump())
    assert rules.fingerprint == Rules.default().fingerprint
    assert (rules, hash(rules)) == (untouched, hash(untouched))
    game = rules.game.model_dump() | {"rolls": 2}
    others = [
        rules.model_copy(update={"game": game}),
        rules.with_blank("jab"),
        rules.only(["rogue"]),
    ]
    assert len({each.fingerprint for each in [rules, *others]}) == 4
    with pytest.raises(InputError, match="rolls"):
        rules.model_copy(update={"game": game | {"rolls": 0}})
    for each in [rules, *others, pickle.loads(pickle.dumps(rules)), copy.deepcopy(rules)]:
        for table in (each.cards, each.characters, each.characters["rogue"].series):
            with pytest.raises(TypeError, match="read-only"):
                table["new"] = None


def test_a_notebook_shows_names_as_text():
    rules = Rules.default().changed(add={"cards.<b>": {"kind": "blank", "count": 1}})
    assert "<td>&lt;b&gt;</td>" in rules._repr_html_()
    assert repr(rules) == "<Rules 'CHOC (assumed values)': 6 characters, 6 series, 55 cards>"
