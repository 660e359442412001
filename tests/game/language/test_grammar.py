import re
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from choc_sim._game.description.idle_abilities import Bounds, Ceilings
from choc_sim._game.language import effects as e
from choc_sim._game.language.grammar import parse
from choc_sim._game.language.words import (
    KEYWORDS,
    NOUNS,
    SentenceError,
    numbers_in,
    same_word,
    with_number,
    words_of,
)

TOKENS = ("poison", "Épine", "torch")
seeded = settings(derandomize=True, deadline=None, database=None, max_examples=300)


def effect(sentence):
    return parse(sentence, TOKENS).effect


def test_a_sentence_becomes_typed_steps():
    number = e.Number
    assert effect(
        "if foe.poison >= 2: may lose 3 mana, deal 2d6 else skip\n\nsteal -1 épines;"
    ) == e.Effect(
        (
            e.Step(
                (e.Lose(number(1), "mana"), e.Deal(e.Throw(2))),
                e.Binary(">=", e.Held(e.Token(0), "foe"), number(0)),
                optional=True,
                otherwise=(e.Skip(),),
            ),
            e.Step((e.Steal(number(2), e.Token(1)),)),
        ),
        (2, 3, -1),
    )


@pytest.mark.parametrize(
    ("english", "other"),
    [
        ("if life <= 15: deal dice_damage", "si vie <= 15\u00a0: inflige dégâts_dés"),
        ("if life <= 15: deal dice_damage", "SI PV \u2264 15\u202f: INFLIGE DEGAT_DE"),
        ("foe gains 3 poison", "L\u2019adversaire gagne 3 poisons"),
        (
            "may lose 2 mana, gain 1 roll else skip",
            "peut perdre 2 mana, gagner 1 lancer sinon passe",
        ),
        ("others lose foe.cards life", "les autres perdent l'adversaire.cartes vies"),
        ("block lost, prevent incoming", "bloque perdus, prévient imminents"),
        ("pierce die + stopped, steal pool mana", "perce dé + arrêtés, vole réserve mana"),
        (
            "if not turn or seat and players: gain 1 wild",
            "si non tour ou siege et joueurs: gagne 1 joker",
        ),
        ("deal card_damage = 2 * d6", "deal dégâts_carte == 2 \u00d7 1D6"),
        ("gain 1 life, gain 1 torch, gain 1 Épine", "gains 1 lives, gain 1 torches, gain 1 epines"),
        ("deal 1 or 2 and not 3 < 4 + 5 * 6", "deal 1 or (2 and (not (3 < (4 + (5 * 6)))))"),
        ("deal 9-2 - 1, deal - mana / 2", "deal (9 - 2) - 1, deal (-mana) / 2"),
    ],
)
def test_other_ways_to_write_it_mean_the_same(english, other):
    assert effect(english) == effect(other)


def test_the_manual_pairs_every_word_with_its_french():
    page = (Path(__file__).parents[3] / "docs/abilities.md").read_text(encoding="utf-8")
    pairs = dict(re.findall(r"\| `(\w+)` \| (`[^|]+)", page.partition("\n## French")[2]))
    assert pairs.keys() == KEYWORDS.keys() | NOUNS.keys()
    for english, cell in pairs.items():
        for french in re.findall("`(.+?)`", cell):
            [word] = words_of(french)
            assert english in (word.kind, word.noun)


@pytest.mark.parametrize(
    ("sentence", "word", "remedy"),
    [
        ("deal 2 damage", "damage", '"deal 2"'),
        ("gain life 2", "2", '"gain 2 life"'),
        ("gain poison", "poison", '"gain 2 life"'),
        ("draw a card", "draw", '"gain 1 card"'),
        ("gain a card", "a", "in figures"),
        ("soigne 3", "soigne", '"gain 3 life"'),
        ("opponent loses 2 life", "opponent", '"foe"'),
        ("if life < 5 deal 2", "deal", "colon"),
        ("deal 2 if mana", "if", "open a step"),
        ("deal 2 and gain 1 life", "gain", "comma"),
        ("if foe's life: deal 1", "'", "foe.life"),
        ("if 1 < life < 5: deal 1", "<", "do not chain"),
        ("if mana:\ndeal 1", ":", "one line"),
        ("if mana: deal 1 else: deal 2", ":", "Only a condition"),
        ("deal 2 else deal 1", "else", 'needs an "if"'),
        ("deal 1.5", "1.5", "whole"),
        ("deal 2.", ".", "full stop"),
        ("deal (2", "2", 'needs its ")"'),
        ("deal min(2)", ")", "two values"),
        ("deal", "deal", "A number or a name"),
        ("gain 2 posion", "posion", 'Did you mean "poison"'),
        ("gain 2 burn", "burn", "[tokens.burn]"),
        ("gain 2 pool", "pool", "life, mana, cards"),
        ("deal 6d6", "6d6", "5d6"),
        ("deal rolls", "rolls", "cannot read"),
        ("deal foe.pool", "pool", "Only life"),
        ("steal 2 life", "life", "Only mana and tokens"),
        ("foe steals 1 mana", "steals", "Only gain or lose"),
        ("foe loses 1 roll", "roll", "Only the owner"),
        ("lose 1 wild", "wild", "only gained"),
        ("deal 10001", "10001", "10,000"),
        ("deal " + "(" * 900 + "1" + ")" * 900, "(", "limit is 32"),
        ("deal " + "1+" * 900 + "1", "+", "limit is 32"),
        ("deal " + "-" * 1_900 + "1", "-", "limit is 32"),
    ],
    ids=lambda value: value[:24],
)
def test_a_refusal_has_the_word_at_fault_and_the_remedy(sentence, word, remedy):
    with pytest.raises(SentenceError) as refusal:
        effect(sentence)
    assert f'"{word}"' in str(refusal.value)
    assert remedy in str(refusal.value)
    assert sentence[refusal.value.offset :].startswith(word)


def test_plurals_do_not_merge_different_words():
    assert same_word("bosses", ["boss"]) == "boss"
    assert same_word("Cœurs", ["feu", "coeur"]) == "coeur"
    assert same_word("boss", ["bos", "rage"]) is None


PIECES = [
    *KEYWORDS,
    *NOUNS,
    *TOKENS,
    *["1", "-2", "d6", "(", ")", ",", ":", ";", ".", "+", "-", "*", "/", "<", "=", "x"],
    "\n",
]


@seeded
@given(st.text(max_size=40) | st.lists(st.sampled_from(PIECES), max_size=9).map(" ".join))
@example("deal \u0663 \u00b2")
@example("deal 1 \u2212")
def test_any_text_is_read_or_refused(text):
    for sentence in (text, f"deal {text}", f"if mana: gain 1 {text}"):
        try:
            numbers = effect(sentence).numbers
        except SentenceError as error:
            offset = error.offset
        else:
            assert numbers == tuple(word.number for word in numbers_in(sentence))
            continue
        assert 0 <= offset < len(sentence)


operators = st.sampled_from(["+", "-", "*", "/", "<", ">=", "==", "!="])
formulas = st.recursive(
    st.sampled_from(["0", "3", "-2", "mana"]),
    lambda inner: st.builds("({}{}{})".format, inner, operators, inner) | inner.map("-{}".format),
    max_leaves=5,
)


@seeded
@given(formulas, st.integers(-9, 9))
def test_changing_a_number_changes_nothing_else(formula, number):
    sentence = f"deal {formula}, deal-1"
    before = effect(sentence)
    for at in range(len(before.numbers)):
        numbers = (*before.numbers[:at], number, *before.numbers[at + 1 :])
        assert effect(with_number(sentence, at, number)) == e.Effect(before.steps, numbers)


@seeded
@given(formulas)
def test_bounds_hold_every_value_that_python_finds(formula):
    parsed = effect(f"deal {formula}")
    least, most = Bounds(parsed, "card", Ceilings(9, 4, ())).of(parsed.steps[0].actions[0].amount)
    for mana in range(5):
        try:
            value = eval(formula.replace("/", "//"), {"mana": mana})
        except ZeroDivisionError:
            continue
        assert least <= value <= most


def test_rules_without_abilities_never_load_the_parser():
    program = "import sys, choc_sim; choc_sim.Rules.default(); sys.exit('lark' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", program], check=False).returncode == 0
