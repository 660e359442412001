"""A designer's whole game, entered in French, plays as its cards are printed."""

from pathlib import Path

import pytest
from typer.testing import CliRunner

import choc_sim
from choc_sim import Experiment, Rules
from choc_sim._commands.cli import app
from choc_sim.strategies.greedy import Greedy
from tests.examples.scripted_game import ScriptedGame

FILE = Path(__file__).with_name("designer.toml")
RULES = Rules.from_file(FILE)
NO_DEFENCE = {"power": {}, "defence": [{}] * 6}
STAGE = RULES.changed(
    {"readings.card_optional": True, "readings.overheal": 50, "game.start_mana": [5, 5, 0, 0]},
    add={"characters.Mannequin": NO_DEFENCE},
)


def duel(first, second="Mannequin", *others, cards=(), changes=None):
    """The deck holds only the cards named, if any are."""
    deck = {f"cards.{name}.count": 20 * (name in cards) for name in RULES.cards if cards}
    rules = STAGE.changed({"game.hand_size": 6} | deck | (changes or {}))
    return ScriptedGame(rules, first, second, *others)


def test_all_of_it_is_there_and_little_is_approximate():
    things = {**RULES.characters, **RULES.cards, **RULES.series, **RULES.tokens}
    assert (len(RULES.characters), len(RULES.cards), len(RULES.series)) == (6, 20, 8)
    noted = [name for name, thing in things.items() if thing.approximate]
    assert noted == ["Bérénice", "Séisme", "Miroir", "Dé pipé"]


def test_check_has_no_warning():
    result = CliRunner().invoke(app, ["check", str(FILE)])
    assert result.exit_code == 0
    assert result.output.rstrip().endswith("is valid.")
    assert "warning" not in result.output.lower()


@pytest.mark.parametrize(
    ("character", "life", "mana"),
    [
        ("Éloïse", (2, -4), (-5, 0)),
        ("Gaspard", (2, -6), (-3, -2)),
        ("Bérénice", (3, -5), (-5, 0)),
        ("Aïcha", (7, -4), (-5, 0)),
        ("François", (1, -10), (-5, 0)),
    ],
)
def test_a_power(character, life, mana):
    turn = duel(character).turn(power=True)
    assert (turn.life, turn.mana) == (life, mana)


@pytest.mark.parametrize(
    ("move", "tolls"),
    [
        ({"power": True}, [-2, -2, -2, 0]),
        ({"series": "Petite suite"}, [-1, -1, 0, 0]),
        ({"series": "Grande suite"}, [-1, -1, 0, 0]),
        ({"series": "Carré"}, [0, 0, 0, 0]),
    ],
)
def test_eloise_poisons(move, tolls):
    game = duel("Éloïse", changes={"characters.Éloïse.defence": [{}] * 6})
    game.turn(**move)
    assert [turn.life[1] for turn in game.rounds(4)] == tolls


def test_gaspard_steals_on_a_full_house():
    assert duel("Gaspard").turn("Main pleine").mana == (2 + 1, -1)


def test_berenice_reduces_the_dice_and_her_shield_wears_down():
    game = duel("Bérénice", changes={"characters.Bérénice.defence": [{}] * 6})
    game.turn(power=True)
    assert [turn.life[0] for turn in game.rounds(3, "Petite suite")] == [0, -2, -3]


def test_theo_deals_two_dice():
    turn = duel("Théo").turn(power=True)
    assert turn.told("throw", "dice") == [2]
    assert turn.life == (2, -turn.told("throw", "total")[0])


def test_theo_dodges_dice_and_cards_on_a_six():
    game = duel("Mannequin", "Théo", cards=["Pichenette"])
    turns = game.rounds(20, "Paire", "Pichenette")
    assert {(turn.told("face", "face") == [5], turn.life[1]) for turn in turns} == {
        (True, 0),
        (False, -2),
    }


@pytest.mark.parametrize(("series", "healed"), [("Paire", 2), ("Double paire", 2), ("Brelan", 0)])
def test_aicha_heals_on_pairs(series, healed):
    assert duel("Aïcha").turn(series).life[0] == healed


@pytest.mark.parametrize(("series", "damage"), [("Brelan", 3), ("CHOC", 10)])
@pytest.mark.parametrize(("life", "times"), [(16, 1), (15, 2)])
def test_francois_doubles_his_dice_when_low(series, damage, life, times):
    game = duel("François", changes={"characters.François.start_life": life})
    assert game.turn(series).life[1] == -damage * times


@pytest.mark.parametrize(
    ("card", "start_life", "life", "mana"),
    [
        ("Météore", 50, (0, -8, 0), (-2, 0, 0)),
        ("Séisme", 50, (0, -2, -2), (0, 0, 0)),
        ("Coup de grâce", 11, (0, -2, 0), (0, 0, 0)),
        ("Coup de grâce", 10, (0, -6, 0), (0, 0, 0)),
        ("Vampire", 50, (2, -2, 0), (0, 0, 0)),
        ("Kamikaze", 50, (-3, -6, 0), (0, 0, 0)),
        ("Sécheresse", 50, (0, 0, 0), (0, -1, 0)),
        ("Voleur", 50, (0, 0, 0), (1, -1, 0)),
    ],
)
def test_a_card(card, start_life, life, mana):
    game = duel(*["Mannequin"] * 3, cards=[card], changes={"game.start_life": start_life})
    turn = game.turn(card=card)
    assert (turn.life, turn.mana) == (life, mana)


def test_the_mirror_sends_a_card_back():
    game = duel("Mannequin", cards=["Boule de feu", "Miroir"])
    assert game.turn(card="Boule de feu", shield=True).life == (-5, 0)


def test_regeneration_heals_for_three_turns():
    game = duel("Mannequin", cards=["Régénération"])
    game.rounds(1, card="Régénération")
    assert [turn.life[0] for turn in game.rounds(4)] == [2, 2, 2, 0]


def test_the_loaded_die_is_one_wild_on_the_next_turn():
    game = duel("Mannequin", cards=["Dé pipé"])
    turns = game.rounds(1, card="Dé pipé") + game.rounds(2)
    assert [turn.told("wilds", "wilds") for turn in turns] == [[], [1], []]


@pytest.fixture(scope="module")
def results():
    rules = RULES.changed({"cards.Dé pipé.count": 0})  # Its wilds would change the odds.
    return choc_sim.run(Experiment(rules=rules, games=4_000, seed=1, tournament={}), jobs=1)


@pytest.mark.parametrize(("character", "rolls"), [("Théo", 4), ("Gaspard", 3)])
def test_only_theo_claims_as_four_rolls_do(results, character, rolls):
    claims = results.actions.query("character == @character and kind == 'series'")
    shares = claims["uses_per_game"] / claims["uses_per_game"].sum()
    board = RULES.character(character)
    exact = Greedy().aims(RULES, board)[0].chances(board, rolls)
    assert shares.tolist() == pytest.approx([each / sum(exact) for each in exact], abs=0.005)


def test_the_note_stands_beside_the_verdict(results):
    note = RULES.characters["Bérénice"].approximate
    assert results.verdicts.set_index("character")["approximate"]["Bérénice"] == note
    about_her = [each for each in results.findings if "Bérénice" in each.subjects]
    assert [note in each.text for each in about_her if each.kind == "too_strong"] == [True]
