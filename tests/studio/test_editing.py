"""Drafts, and what each edit does to the rules."""

import re
from pathlib import Path

import pytest

from choc_sim import InputError, Rules
from choc_sim._base import limits
from choc_sim._base.languages import in_language
from choc_sim._game.rules import DEFAULT_FILE
from choc_sim._game.saving.edited_files import is_same_game
from choc_sim._studio.editing.draft import TABLES, Draft
from choc_sim._studio.editing.recipes import RECIPES
from choc_sim._studio.editing.sentences import completions
from tests.studio.drafts import MARSH, SMALL, draft_of, edited, with_value

TESTS = Path(__file__).parents[1]


@pytest.mark.parametrize("path", [DEFAULT_FILE, MARSH, SMALL, TESTS / "engine/abilities.toml"])
def test_a_draft_gives_back_its_rules(path):
    assert is_same_game(draft_of(path).rules, Rules.from_file(path))


def test_a_mistake_lies_at_its_field_and_loses_nothing():
    start = draft_of(SMALL)
    keys = [
        ("characters", "imp", "series", "pair", "mana"),
        ("characters", "nun", "defence", 4, "block"),
    ]
    draft = with_value(with_value(start, *keys[0], "lots"), *keys[1], -1)
    draft = with_value(draft, "cards", "jab", "does", "gain 2 lief")
    assert draft.rules is None
    found = {draft.at(draft.place_of(each.key)): each.offset for each in draft.mistakes}
    assert found == {"lots": None, -1: None, "gain 2 lief": 7}
    mended = with_value(with_value(draft, *keys[0], 1), *keys[1], "1")
    assert is_same_game(with_value(mended, "cards", "jab", "does", "").rules, start.rules)


def test_trying_another_kind_keeps_a_cards_numbers():
    start = with_value(draft_of(SMALL), "cards", "jab", "cost", 1)
    shield = with_value(start, "cards", "jab", "kind", "shield")
    assert (shield.rules.cards["jab"].amount, shield.rules.cards["jab"].cost) == (0, 0)
    assert with_value(shield, "cards", "jab", "kind", "attack").rules == start.rules
    assert with_value(start, "cards", "shield", "kind", "heal").rules.cards["shield"].amount == 0


@pytest.mark.parametrize("table", TABLES)
def test_things_are_added_copied_and_removed(table):
    start = draft_of(MARSH)
    first, *_ = names = list(getattr(start.rules, table))
    draft = edited(edited(edited(start, "add", table), "add", table), "copy", table, first)
    *kept, new, newer, copy = getattr(draft.rules, table)
    assert (kept, newer[:-2], copy[:-2]) == (names, new, first)
    for name in new, newer, copy:
        draft = edited(draft, "remove", table, name)
    assert draft == start


def test_a_table_cannot_grow_past_its_limit():
    draft = draft_of(SMALL)
    for _ in range(limits.TOKENS):
        draft = edited(draft, "add", "tokens")
    with pytest.raises(InputError, match="the limit is 32"):
        edited(draft, "add", "tokens")


def test_a_renamed_series_keeps_its_dice_and_its_owners():
    draft = edited(draft_of(SMALL), "rename", "series", "pair", name="twins")
    twins = draft.rules.character("imp").series["twins"]
    assert (twins.pattern, twins.damage) == ("pair", 3)
    assert not edited(draft, "remove", "series", "twins").rules.characters["imp"].series


def test_a_renamed_token_is_renamed_in_every_sentence():
    start = draft_of(MARSH)
    draft = edited(start, "rename", "tokens", "ward", name="égide")
    assert draft.rules.game.on.setup == "if seat > 1: gain 4 égide"
    assert "ward" not in draft.rules.model_dump_json()
    assert draft.renamed_since(start) == {("tokens", "ward"): "égide"}


def test_a_copied_token_speaks_of_itself():
    copy = edited(draft_of(MARSH), "copy", "tokens", "mud").rules.tokens["mud_2"]
    assert copy.on.turn_start == "lose 1 roll, lose 1 mud_2"


@pytest.mark.parametrize(
    ("table", "old", "new", "said"),
    [
        ("characters", "adder", " HERON", '"heron" is taken'),
        ("cards", "reed", "", "1 to 200 characters"),
        ("tokens", "mud", "wards", '"ward" is taken'),
        ("tokens", "mud", "vie", 'reads it as "life"'),
    ],
)
def test_a_bad_name_is_refused(table, old, new, said):
    with pytest.raises(InputError, match=said):
        edited(draft_of(MARSH), "rename", table, old, name=new)


@pytest.mark.parametrize(
    "key",
    [
        ("game",),
        ("game", "colour"),
        ("game", "start_mana"),
        ("game", "start_mana", 4),
        ("game", "rolls", "deeper"),
        ("cards", "jab"),
        ("cards", "jab", "name"),
        ("characters", "nun", "defence", 6, "block"),
        ("characters", "nun", "series", "pair", "damage"),
    ],
)
def test_only_single_values_of_things_that_exist_can_be_set(key):
    with pytest.raises(LookupError):
        with_value(draft_of(SMALL), *key, 1)


def test_changes_are_carried_onto_other_rules():
    saved = draft_of(SMALL)
    mine = with_value(
        with_value(saved, "game", "rolls", 3), "characters", "nun", "defence", 0, "heal", 1
    )
    mine = edited(edited(mine, "rename", "cards", "jab", name="poke"), "remove", "cards", "clover")
    others = {"game.rolls": 4, "cards.jab.amount": 3, "characters.nun.defence.2.block": 2}
    merged = Draft.of(saved.rules.changed(others), like=saved).changed_as(saved, mine).rules
    assert (merged.game.rolls, list(merged.cards), merged.cards["poke"].amount) == (
        3,
        ["poke", "shield"],
        3,
    )
    first, second, *_ = merged.characters["nun"].defence
    assert (first.heal, second.block) == (1, 2)


def test_the_recipes_are_the_cookbooks():
    text = (TESTS.parent / "docs/cookbook.md").read_text(encoding="utf-8")
    blocks = "".join(re.findall(r"(?s)```toml\n(.*?)```", text))
    assert [recipe[1:] for recipe in RECIPES] == re.findall(r"# (.*)\n(.*)", blocks)


def test_every_recipe_can_be_followed():
    start = draft_of(SMALL)
    for number, recipe in enumerate(RECIPES):
        named = "nun" if recipe.table == "characters" else None
        draft = edited(start, "cook", recipe.table, named, recipe=number)
        assert draft.mistakes == (), recipe
        assert draft.rules.fingerprint != start.rules.fingerprint


def test_a_talent_joins_those_of_its_moment():
    thorns = next(at for at, each in enumerate(RECIPES) if each.meaning.startswith("Thorns"))
    draft = edited(draft_of(MARSH), "cook", "characters", "tortoise", recipe=thorns)
    assert draft.rules.characters["tortoise"].on.hurt == "if lost >= 7: deal 2; deal 1"


@pytest.mark.parametrize(
    ("typed", "language", "words"),
    [
        ("p", "en", ["pierce", "prevent", "perd", "passe", "peut"]),
        ("deal 2, foe ", "en", ["gain", "lose"]),
        ("gain 2 ", "en", ["life", "mana", "cards", "épine", "rolls", "wilds"]),
        ("if foe.", "en", ["life", "mana", "cards", "épine"]),
        ("deal EP", "en", ["épine"]),
        ("deal di", "en", ["dice_damage", "die"]),
        ("l'adversaire ", "fr", ["gagne", "perd"]),
        ("gagne 2 v", "fr", ["vie"]),
        ("inflige d6", "fr", ["d6"]),
        ("gain gain ", "en", []),
    ],
)
def test_completions_follow_the_grammar(typed, language, words):
    with in_language(language):
        start, found = completions(typed, ["épine"])
    assert [each.word for each in found] == words
    assert typed[start:] == re.split("[ .]", typed)[-1]
