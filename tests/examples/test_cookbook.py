"""Every recipe of docs/cookbook.md, read from the page, does what its description says."""

import re
import tomllib
from pathlib import Path

import pytest

from choc_sim import Aim, Rules
from tests.examples.scripted_game import ScriptedGame

PAGE = (Path(__file__).parents[2] / "docs/cookbook.md").read_text(encoding="utf-8")
RECIPES = {
    name: tomllib.loads(f"{heading}\n{line}")
    for heading, block in re.findall(r"```toml\n(.*?)\n(.*?)```", PAGE, re.DOTALL)
    for name, line in re.findall(r"# (.*?): .*\n(.*)\n", block)
}
# Nothing here acts unless a test asks for it. Hands are large, so that they hold every card.
KITCHEN = tomllib.loads("""
name = "kitchen"
readings = { card_optional = true, overheal = 100 }
series.pair.damage = 4
series.four_of_a_kind.damage = 9
cards.jab = { kind = "attack", amount = 3, count = 20 }
characters.hero = { power.damage = 7, defence = [{}, {}, {}, {}, {}, {}] }
characters.rival = { power.damage = 7, defence = [{}, {}, {}, {}, {}, {}] }
[game]
start_life = 100
hand_size = 8
mana_pool = 100
power_cost = 5
rolls = 3
extra_rolls = 2
start_mana = [3, 3, 3, 3]
""")
HIT, BIG_HIT = "pair", "four_of_a_kind"
HERO_LIFE, RIVAL_LIFE = "characters.hero.start_life", "characters.rival.start_life"
TASTINGS = {}


def tastes(name):
    return lambda tasting: TASTINGS.setdefault(name, tasting)


def merged(base, more):
    """Deep enough to reach a character's keys, each of which is replaced whole."""
    characters = {
        name: entry | more.get("characters", {}).get(name, {})
        for name, entry in base["characters"].items()
    }
    cards = {name: card | {"count": 20} for name, card in more.get("cards", {}).items()}
    tables = {key: base.get(key, {}) | table for key, table in more.items()}
    return base | tables | {"characters": characters, "cards": base["cards"] | cards}


@pytest.mark.parametrize("name", RECIPES)
def test_a_recipe_does_what_it_says(name):
    rules = Rules(**merged(KITCHEN, RECIPES[name]))

    def game(changes=None, *, seats="hero rival", holding=None, add=None):
        setup = {"characters.hero.on.setup": f"gain {holding}"} if holding else {}
        return ScriptedGame(rules.changed(setup | (changes or {}), add=add), *seats.split())

    TASTINGS[name](game)


def test_no_recipe_is_missed():
    assert RECIPES.keys() == TASTINGS.keys()
    assert len(RECIPES) == len(re.findall(r"^[\w.]+ = ", PAGE, re.MULTILINE)) >= 30


def defending(game, changes=None, **keys):
    return game(changes, seats="rival hero", **keys)


def lives(turns, seat=0):
    return [turn.life[seat] for turn in turns]


@tastes("Vampire")
def _(game):
    assert game().turn(card="vampire").life == (2, -2)


@tastes("Recoil")
def _(game):
    assert game().turn(card="recoil").life == (-3, -6)


@tastes("Finisher")
def _(game):
    assert lives(game({RIVAL_LIFE: 12}).rounds(2, card="finisher"), 1) == [-2, -6]


@tastes("Meteor")
def _(game):
    paid, unpaid = game().rounds(2, card="meteor")
    assert (paid.life, paid.mana) == ((0, -8), (-2, 0))
    assert unpaid.life == unpaid.mana == (0, 0)


@tastes("Overcharge")
def _(game):
    turns = game().rounds(2, card="overcharge")
    assert [(turn.life[1], turn.mana[0]) for turn in turns] == [(-5, -2), (-2, 0)]
    assert game().turn(card="overcharge", accept=False).life == (0, -2)


@tastes("Gamble")
def _(game):
    turns = game({"cards.jab.count": 0}).rounds(8, card="gamble")
    by_throw = {turn.told("throw", "total")[0]: turn.life for turn in turns}
    assert min(by_throw) < 4 <= max(by_throw)
    assert by_throw == {die: (0, -die) if die >= 4 else (-1, 0) for die in by_throw}


@tastes("Earthquake")
def _(game):
    keys = {"seats": "hero rival rival", "add": {"cards.shell": {"kind": "shield", "count": 20}}}
    assert game(**keys).turn(card="earthquake").life == (0, -2, -2)
    assert game(**keys).turn(card="earthquake", shield=True).life == (0, 0, 0)


@tastes("Combo")
def _(game):
    assert game().turn(card="combo").life == (0, -1)
    assert game().turn(HIT, "combo").life == (0, -4 - 4)


@tastes("Mirror")
def _(game):
    assert game().turn(card="jab", shield=True).life == (-3, 0)


@tastes("Fortress")
def _(game):
    assert game().turn(HIT, "jab", shield=True).life == (0, -1)


@tastes("Snipe")
def _(game):
    walls = {"characters.rival.defence.*.block": 9, "readings.block_covers_card": True}
    duel = game(walls, add={"cards.shell": {"kind": "shield", "count": 20}})
    assert duel.turn(card="snipe", shield=True).life == (0, -3)


@tastes("Insight")
def _(game):
    assert game().turn(card="insight").hand_sizes == (8 - 1 + 2, 8)


@tastes("Sabotage")
def _(game):
    assert game().turn(card="sabotage").hand_sizes == (8, 7)


@tastes("Blood pact")
def _(game):
    turn = game().turn(card="pact")
    assert (turn.life, turn.mana) == ((-3, 0), (2, 0))


@tastes("Life swap")
def _(game):
    turns = game({HERO_LIFE: 30}).rounds(2, card="swap")
    assert [turn.after.life for turn in turns] == [(100, 30), (100, 30)]


@tastes("Poison")
def _(game):
    assert lives(game(holding="3 poison").rounds(4)) == [-2, -2, -2, 0]


@tastes("Burn")
def _(game):
    assert lives(game(holding="3 burn").rounds(4)) == [-3, -2, -1, 0]


@tastes("Regeneration")
def _(game):
    assert lives(game(holding="2 regeneration").rounds(3)) == [2, 2, 0]


@tastes("Ward")
def _(game):
    assert lives(defending(game, holding="6 wards").rounds(3, HIT), 1) == [0, -2, -4]
    rich = defending(game, {"game.start_mana.1": 5}, holding="6 wards")
    assert rich.turn(power=True).life == (0, -1)


@tastes("Stun")
def _(game):
    duel = game(holding="1 stun")
    assert lives(duel.rounds(2, HIT, "jab"), 1) == [0, -7]


@tastes("Frost")
def _(game):
    assert [turn.told("rolls", "rolls") for turn in game(holding="1 frost").rounds(2)] == [[2], []]


@tastes("Charge")
def _(game):
    duel = game(holding="3 charges")
    assert lives(duel.rounds(1) + duel.rounds(2, HIT), 1) == [0, -7, -4]


@tastes("Time bomb")
def _(game):
    assert lives(game(holding="3 fuse").rounds(4)) == [0, 0, -8, 0]


@tastes("Second life")
def _(game):
    duel = defending(game, {HERO_LIFE: 5}, holding="1 soul")
    assert duel.rounds(1, BIG_HIT)[0].after.life == (100, 10)
    assert duel.turn(BIG_HIT, "jab").after.in_game == (True, False)


@tastes("Fourth roll")
def _(game):
    assert [turn.told("rolls", "rolls") for turn in game().rounds(2)] == [[4], [4]]


@tastes("Loaded die")
def _(game):
    turns = game({"game.start_mana.1": 1}).rounds(2)
    assert [(turn.told("wilds", "wilds"), turn.mana[0]) for turn in turns] == [([1], -1), ([], 0)]


@tastes("Berserk")
def _(game):
    assert game({HERO_LIFE: 15}).turn(HIT, "jab").life == (0, -8 - 3)
    assert game({HERO_LIFE: 16}).turn(HIT, "jab").life == (0, -4 - 3)


@tastes("Armour")
def _(game):
    assert defending(game).turn(HIT).life == defending(game).turn(card="jab").life == (0, -3)


@tastes("Stone skin")
def _(game):
    duel = defending(game, {"game.start_mana.1": 5})
    turns = duel.rounds(1, HIT) + duel.rounds(1, BIG_HIT, "jab") + duel.rounds(1, power=True)
    assert lives(turns, 1) == [-4, -5, -5]


@tastes("Mana shield")
def _(game):
    duel = defending(game, {"game.start_mana.2": 1})
    turns = duel.rounds(1) + duel.rounds(2, HIT)
    assert [(turn.life[1], turn.mana[1]) for turn in turns] == [(0, 0), (-1, -1), (-4, 0)]


@tastes("Thorns")
def _(game):
    duel = defending(game)
    assert lives(duel.rounds(1) + duel.rounds(1, HIT)) == [0, -1]


@tastes("Fury")
def _(game):
    assert defending(game).turn(BIG_HIT).mana == (0, 2)
    assert defending(game).turn(card="jab").mana == (0, 0)


@tastes("Last word")
def _(game):
    duel = defending(game, {HERO_LIFE: 8})
    assert lives([*duel.rounds(1, HIT), duel.turn(HIT)]) == [0, -5]


@tastes("Lucky strike")
def _(game):
    turn = game({"game.start_mana.1": 5}).turn(power=True)
    assert turn.told("throw", "dice") == [2]
    assert turn.told("throw", "total") == [-turn.life[1]]


@tastes("All in")
def _(game):
    turn = game({"game.start_mana.1": 8}).turn(power=True)
    assert (turn.life, turn.mana) == ((0, -4 - 2 * 3), (-8, 0))


def by_face(game, series, card=None):
    turns = defending(game, {"game.start_life": 1_000}).rounds(20, series, card)
    return {(turn.told("face", "face")[0] + 1, turn.life) for turn in turns}


@tastes("Dodge")
def _(game):
    assert by_face(game, HIT, "jab") == {(face, (0, -7 * (face < 6))) for face in range(1, 7)}


@tastes("Riposte")
def _(game):
    assert by_face(game, BIG_HIT) == {(face, (-4 * (face >= 5), -9)) for face in range(1, 7)}


@tastes("Symbols")
def _(game):
    assert game().turn("swords").life == (0, -5)
    hero = Rules(**merged(KITCHEN, RECIPES["Symbols"])).character("hero")
    # Three swords, a star and a blank; four swords and a star; three swords and two stars.
    throws = 20 * 3**3 * 2 + 5 * 3**4 + 10 * 3**3
    assert Aim(bonus={"swords": 1}).chances(hero, 1)[-1] == pytest.approx(throws / 6**5)


@tastes("Pickpocket")
def _(game):
    turn = game().turn("full_house")
    assert (turn.life, turn.mana) == ((0, -4), (1, -1))


@tastes("Head start")
def _(game):
    assert tuple(map(len, game().turn().before.hands)) == (8, 9)


@tastes("Catching up")
def _(game):
    assert [game({HERO_LIFE: life}).turn().mana for life in (90, 91)] == [(1, 0), (0, 0)]


@tastes("Sudden death")
def _(game):
    duel = game()
    assert [duel.turn().life for _ in range(22)] == [(0, 0)] * 20 + [(-3, 0), (0, -3)]
