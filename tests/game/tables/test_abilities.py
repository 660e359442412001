import json
import re
import tomllib
from pathlib import Path

import pytest

from choc_sim import Experiment, InputError, Rules
from choc_sim._base.grids import as_text
from choc_sim._game.description.oddities import ignored_abilities, oddities
from choc_sim._game.description.rules_sheet import sheet_of
from choc_sim._game.saving.edited_files import rules_text
from choc_sim._play.plan_json import plan_from_json, plan_to_json
from choc_sim._play.planning import make_plan

FILE = Path(__file__).with_name("abilities.toml")
TEXT = FILE.read_text(encoding="utf-8")
RULES = Rules.from_file(FILE)
PLAIN = Rules.default()


def test_new_keys_stay_out_of_dumps_and_hashes():
    assert PLAIN.fingerprint == "9a8f50dbacaab8165a1ec6ab5d8334ae"
    assert PLAIN.cards["jab"].model_dump() == {"kind": "attack", "amount": 2, "count": 8}
    assert Rules(**RULES.model_dump()) == RULES
    assert (PLAIN.has_abilities, RULES.has_abilities) == (False, True)
    assert not PLAIN.changed({"cards.jab.cost": 1}).with_blank("jab").has_abilities


def test_a_note_is_kept_and_changes_no_hash():
    things = [
        "cards.*",
        "series.*",
        "tokens.*",
        "characters.*",
        "characters.witch.series.small_straight",
    ]
    noted = RULES.changed({f"{thing}.approximate": "<roughly>" for thing in things})
    assert noted.fingerprint == RULES.fingerprint
    assert noted.characters["witch"].playable_json() == RULES.characters["witch"].playable_json()
    assert Rules(**tomllib.loads(rules_text(noted, TEXT))) == noted != RULES
    assert "<td>tokens.ward</td><td>&lt;roughly&gt;</td>" in noted._repr_html_()


def test_a_blank_loses_its_ability_and_its_cost():
    for card in ("meteor", "flick"):
        assert RULES.changed({f"cards.{card}.kind": "blank"}) == RULES.with_blank(card)
    [warning] = ignored_abilities({"Cards": {"x": {"Kind": "Blank", "does": "deal 1"}}})
    assert 'kind = "special"' in warning


def test_needs_are_inherited_and_replace_a_pattern():
    rules = PLAIN.changed(add={"series.low": {"pattern": "pair", "faces": [1], "damage": 1}})
    rules = rules.changed({"series.low.needs": " 321  6"})
    own = rules.changed({"characters.brute.series.low.damage": 2}).character("brute").series["low"]
    assert (own.needs, own.pattern, own.faces, own.damage) == ("123 6", None, None, 2)


def test_numbers_and_sentences_are_set_by_path():
    rules = RULES.changed(
        {
            "cards.finisher.does": {"1": 100, "2": -1},
            "characters.*.defence.6.does.1": 7,
            "tokens.poison.on.turn_start.2": 3,
            "cards.flick.does.1": 2,
            "cards.flick.does": "deal 1",
            "cards.vampire.does": "",
            "characters.priest.series.five_of_a_kind.does.1": 4,
            "characters.witch.power.*": 3,
            "cards.*.cost": 1,
        }
    )
    assert rules.cards["finisher"].does == "if foe.life <= 100: deal -1"
    assert rules.characters["gambler"].defence[5].does == "if d6 >= 7: prevent incoming"
    assert rules.tokens["poison"].on.turn_start == "lose 2 life, lose 3 poison"
    assert (rules.cards["flick"].does, rules.cards["vampire"].does) == ("deal 2", None)
    assert rules.character("priest").series["five_of_a_kind"].does == "foe gains 4 stun"
    assert rules.characters["witch"].power.does == "foe gains 4 poison"
    assert (rules.cards["flick"].cost, rules.cards["mirror"].cost) == (1, 0)


def test_a_part_of_other_rules_brings_its_lack_of_abilities():
    rules = RULES.changed({"cards.meteor": PLAIN.cards["jab"], "cards.flick": PLAIN.cards["jab"]})
    assert rules.cards["meteor"] == rules.cards["flick"] == PLAIN.cards["jab"]


def test_a_sweep_crosses_numbers_and_sentences_and_is_stored_whole():
    sweep = {
        "cards.finisher.does.1": [9, 100],
        "cards.finisher.does.2": [1, 2],
        "tokens.burn.on.turn_end": ["", "lose burn life"],
        "game.on.setup.1": [1, 2],
    }
    experiment = Experiment(rules=RULES, add={"tokens.burn": {}}, sweep=sweep, tournament=[{}])
    plan = make_plan(experiment)
    assert len({variant.rules for variant in plan.variants}) == 16
    for variant in plan.variants:
        assert variant.rules == RULES.changed(variant.swept, add={"tokens.burn": {}})
    stored = plan_from_json(json.loads(json.dumps(plan_to_json(plan))))
    assert [each.rules for each in stored.variants] == [each.rules for each in plan.variants]


def test_tables_that_fit_apart_are_refused_together():
    long = ",".join(["gain 1+1 pv"] * 130)
    tokens = {"tokens.a.on.setup": long, "tokens.b.on.setup": long}
    sweep = {"game.on.setup": ["", long], "cards.jab.does": ["", long]}
    with pytest.raises(InputError, match="more than 8,000 points"):
        make_plan(Experiment(add=tokens, sweep=sweep, tournament=[{}]))
    for path in sweep:
        make_plan(Experiment(add=tokens, set={path: long}, tournament=[{}]))


def test_what_is_slow_to_compile_weighs_more():
    draws = "; ".join(["may gain 5d6 cards"] * 24)
    assert Rules.default().changed({"game.on.turn_end": draws}).has_abilities
    with pytest.raises(InputError, match=r"game.on.fall: .* more than 8,000 points"):
        Rules.default().changed({"game.on.fall": draws})


def test_all_characters_count_but_the_same_wording_counts_once():
    def cast(sentence):
        entry = {"power": {}, "defence": [{}] * 6}
        return {f"characters.c{n}": entry | {"on": {"hurt": sentence(n)}} for n in range(1, 50)}

    alike = Rules.default().changed(add=cast(lambda n: ", ".join([f"gain {n} life"] * 49)))
    assert len(alike.characters) == 55
    with pytest.raises(InputError, match="more than 8,000 points"):
        Rules.default().changed(add=cast(lambda n: ", ".join(["gain 1 life"] * n)))


def test_a_tuned_number_is_written_into_the_designers_text():
    text = TEXT.replace('lose 1 poison"\n', 'lose 1 poison"  # slow\n')
    rules = RULES.changed(
        {"tokens.poison.on.turn_start.1": 3, "cards.finisher.does.2": 5, "game.on.setup.2": 2}
    )
    expected = text.replace('"lose 2 life, lose 1 p', '"lose 3 life, lose 1 p').replace(
        "deal 4", "deal 5"
    )
    assert rules_text(rules, text) == expected.replace("2: gain 1 card", "2: gain 2 card")
    assert Rules(**tomllib.loads(rules_text(rules, ""))) == rules


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"cards.flick.does.2": 1}, "count from 1 to 1"),
        ({"cards.meteor.does.1": 1}, "holds no number"),
        ({"cards.flick.does.1": 10_001}, "-10,000 to 10,000"),
        ({"cards.flick.does.1": 2, "cards.flick.does": "deal mana"}, "without this number"),
        ({"cards.flick.does": "deal 1;" * 33}, "limit is 32"),
        ({"cards.flick.does": "deal 1" + " " * 2_000}, "limit is 2,000"),
        ({"cards.flick.does": "block 1"}, '"block" works only for the defender'),
        ({"cards.mirror.does": "pierce 1"}, '"pierce" works only for the attacker'),
        ({"game.on.turn_end": "deal 1"}, '"deal" works only during an attack'),
        ({"game.on.hurt": "prevent 1"}, '"prevent" works only'),
        ({"game.on.attack": "gain 1 wild"}, "only in on.turn_start"),
        ({"game.on.setup": "skip"}, "only in on.turn_start"),
        ({"game.on": "skip"}, "name the moment"),
        ({"cards.mirror.cost": 1}, "a shield has no cost"),
        ({"cards.salve.does": ""}, "needs an amount"),
        ({"series.full_house.needs": "66"}, '"66" is not allowed'),
        ({"series.full_house.needs": "1 2 3 4 5 6"}, "up to five dice"),
        ({"series.full_house": {"needs": "1", "pattern": "pair"}}, "one or the other"),
        ({"tokens.burn.max": 1}, r"no token .*\[add\]"),
        ({"cards.flick.poison": 2}, r"approximate\. Anything else .* does ="),
        ({"series.full_house.cost": 2}, '"cost". Allowed'),
        ({"characters.witch.power.shield": 2}, '"shield". Allowed'),
        ({"characters.witch.power.deal": 2}, '"deal". Allowed'),
    ],
)
def test_a_faulty_ability_is_refused(changes, message):
    with pytest.raises(InputError, match=message):
        RULES.changed(changes)


@pytest.mark.parametrize(
    ("names", "message"),
    [
        (["Vies"], 'reads it as "life"'),
        (["d6"], 'reads it as "d6"'),
        (["fire shield"], "one word"),
        (["Pöisons"], '"poison" and "Pöisons" are one word'),
        ([f"t{number}" for number in range(26)], "limit is 32"),
    ],
)
def test_a_faulty_token_is_refused(names, message):
    with pytest.raises(InputError, match=message):
        RULES.changed(add={f"tokens.{name}": {} for name in names})


@pytest.mark.parametrize(
    "text",
    [
        '"""\nlose 1 life\n\noops\nlose 2 life"""',
        "'''lose 1 life\nlose 1 life\n  oops'''",
        '"""lose 1 life\\nlose \\\n   1 life\n\\toops\nlose 1 life"""',
        '"lose 1 life\\noops"',
    ],
)
def test_a_mistake_gets_its_own_line_in_a_long_text(tmp_path, text):
    written = f"{TEXT}\n[tokens.burn]\non.turn_end = {text}\n"
    (tmp_path / "rules.toml").write_text(written, encoding="utf-8")
    line = written[: written.index("oops")].count("\n") + 1
    with pytest.raises(InputError, match=f'line {line}: tokens.burn.on.turn_end: "oops"'):
        Rules.from_file(tmp_path / "rules.toml")


def test_the_sheet_says_each_ability_with_its_paths():
    sheet = re.sub(r"\s+", " ", as_text(sheet_of(RULES)))
    assert (
        "cards.finisher.does When the card is played: If the foe's life is at most 10, the owner "
        "deals 4 card damage. cards.finisher.does.1 = 10 cards.finisher.does.2 = 4"
    ) in sheet
    assert "ambush (12 12 56 56 6)" in sheet
    piercing = RULES.changed({"series.five_of_a_kind.does": "deal 77"})
    assert "deals 77 unblockable damage" in as_text(sheet_of(piercing))


@pytest.mark.parametrize(
    ("changes", "warnings"),
    [
        ({}, []),
        ({"series.four_of_a_kind": {"damage": 0, "mana": 0, "does": "deal 9"}}, []),
        ({"cards.flick.count": 0}, ["cards.flick.does can never run: the deck holds no copy"]),
        ({"cards.meteor.cost": 31}, ['"meteor" can never be paid']),
        ({"cards.venom.does": ""}, ['"venom" does nothing']),
        ({"characters.priest.on.setup.1": 0}, ['gives the token "soul"', "soul.on.fall can never"]),
        ({"cards.flick.does": "if d6 > 6 or ward > 8: deal 1"}, ["step 1 is never true"]),
        ({"cards.flick.does": "if d6 >= 6 and ward = 8: deal 1"}, []),
        ({"cards.flick.does": "deal 1; if d6: deal 1 else deal 2"}, ["step 2 never reaches"]),
        ({"cards.flick.does": "may lose 1 stun, lose 1 stun"}, ["never offered"]),
        ({"game.on.defend": "block perdus"}, ['"perdus" is always 0']),
        ({"cards.flick.does": "deal die + d6"}, ['"die" is always 0']),
    ],
)
def test_what_can_never_matter_is_warned_of(changes, warnings):
    given = list(oddities(RULES.changed(changes), 4))
    assert len(given) == len(warnings)
    assert all(part in whole for part, whole in zip(warnings, given, strict=True))


def test_abilities_silence_the_warnings_that_they_answer():
    assert list(oddities(RULES, 2, ["witch", "warden"])) == []
    poor = {"game.hand_size": 0, "characters.brute.series.*.mana": 0}
    assert list(oddities(PLAIN.changed(poor), 2))
    assert not list(oddities(PLAIN.changed(poor | {"game.on.turn_end": "gain 1 mana"}), 2))


def test_the_examples_of_the_manual_are_valid():
    page = (Path(__file__).parents[3] / "docs/abilities.md").read_text(encoding="utf-8")
    tables, question = map(tomllib.loads, re.findall(r"(?s)```toml\n(.*?)```", page))
    rules = PLAIN.changed(add=tables)
    assert len(Experiment(rules=rules, tournament=[{}], **question).variants) == 9
    assert list(oddities(rules, 2)) == []
