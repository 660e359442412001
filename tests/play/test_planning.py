import json
import pickle
import re

import numpy as np
import pytest

from choc_sim import Experiment, InputError, Rules
from choc_sim._game.rules import DEFAULT_FILE
from choc_sim._play.plan_json import plan_from_json, plan_to_json
from choc_sim._play.planning import make_plan
from choc_sim.strategies.greedy import Greedy

FULL = """
title = "Cost"
seed = 7
games = 500
[add]
"cards.fireball" = { kind = "attack", amount = 6, count = 0 }
[set]
cards.fireball.amount = 7
characters.*.power.heal = 2
[sweep]
"game.power_cost" = { min = 4, max = 6 }
"bots.careful.reserve" = [1, "5"]
[variants.fire]
"cards.fireball.count" = 2
"characters.mystic.power.heal" = 9
[bots.careful]
strategy = "hoarder"
[[tournament]]
characters = ["brute", "HEALER", "rogue"]
strategies = ["Greedy", "Careful"]
[[tournament]]
seats = ["brute:greedy", "brute:careful"]
precision = 0.01
"""


@pytest.fixture
def saved(tmp_path):
    def saved(text, name="cost.toml"):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return tmp_path / name

    return saved


def planned(**keys):
    return make_plan(Experiment(**{"tournament": [{}]} | keys))


def test_changes_apply_in_order(saved):
    plan = make_plan(saved(FULL))
    last = plan.variants[-1]
    assert (plan.title, plan.seed, len(plan.variants)) == ("Cost", 7, 12)
    assert last.name == "fire, game.power_cost=6, bots.careful.reserve=5"
    assert last.swept == {"game.power_cost": 6, "bots.careful.reserve": 5}
    assert last.rules.cards["fireball"].model_dump() == {"kind": "attack", "amount": 7, "count": 2}
    assert [entry.power.heal for entry in last.rules.characters.values()] == [2, 2, 2, 2, 9, 2]
    assert last.rules.game.power_cost == 6
    assert [each.bots["careful"].parameters["reserve"] for each in plan.variants[:2]] == [1, 5]


def test_each_point_of_a_sweep_has_the_rules_of_its_own_changes():
    sweep = {
        "series.full_house.mana": [1, 3],
        "characters.brute.series.full_house.damage": [6, 7],
        "game.rolls": [1, 2],
        "cards.jab.count": [0, 9],
    }
    variants = planned(sweep=sweep).variants
    expected = [Rules.default().changed(variant.swept).fingerprint for variant in variants]
    assert [variant.rules.fingerprint for variant in variants] == expected
    assert len(set(expected)) == 16


def test_a_named_variant_is_compared_with_the_baseline_at_its_point(saved):
    variants = make_plan(saved(FULL)).variants
    unswept = "game.power_cost=5, bots.careful.reserve=5"
    assert [each.compared_to for each in variants[:6]] == [unswept] * 6
    assert [each.compared_to for each in variants[6:]] == [each.name for each in variants[:6]]


@pytest.mark.parametrize(
    ("sweep", "reference"),
    [
        ({}, 0),
        ({"game.power_cost": [3, 4]}, 0),
        ({"characters.mystic.power.cost": [4, 5]}, 1),
        ({"characters.*.start_life": [40, 50]}, 1),
        ({"characters.*.power.heal": [0, 3]}, 0),
        ({"characters.brute.series.full_house.damage": [4, 5]}, 1),
        ({"characters.brute.power": [{"damage": 1}, {"damage": 14}]}, 1),
        ({"game.start_mana": [[0, 1], [0, 0]]}, 1),
        ({"readings.dying_counter": [True, False]}, 1),
        ({"game.power_cost": [4, 5], "game.rolls": [1, 2]}, 0),
    ],
)
def test_the_reference_is_the_unswept_point_or_else_the_first(sweep, reference):
    variants = planned(sweep=sweep).variants
    assert {each.compared_to for each in variants} == {variants[reference].name}


def test_a_built_in_bot_can_be_swept_without_being_declared():
    plan = planned(sweep={"bots.hoarder.reserve": [0, 5.0]}, tournament={"strategies": "hoarder"})
    assert plan.variants[0].compared_to == "bots.hoarder.reserve=5"


@pytest.mark.parametrize(
    ("tournament", "name", "lineups"),
    [
        ({}, "duels", 30),
        ({"players": 4, "strategies": ["greedy", "random"]}, "4 players", 720),
        ({"mirrors": True}, "duels", 36),
        ({"mirrors": True, "characters": ["brute"], "players": 3}, "3 players", 1),
        ({"mix": True, "strategies": ["greedy", "random", "hoarder"]}, "duels, mixed", 180),
        ({"seats": ["Rogue : RANDOM", "rogue:greedy"]}, "rogue:random vs rogue:greedy", 1),
    ],
)
def test_line_ups(tournament, name, lineups):
    (made,) = planned(tournament=[tournament]).tournaments
    assert (made.name, len(made.lineups), len(set(made.lineups))) == (name, lineups, lineups)
    assert {len(set(each.strategies)) > 1 for each in made.lineups} == {
        "mix" in tournament or "seats" in tournament
    }


def test_default_names_give_way_to_chosen_ones():
    plan = planned(tournament=[{}, {"name": "Duels"}, {}])
    assert [each.name for each in plan.tournaments] == ["duels (2)", "Duels", "duels (3)"]


def test_games_given_to_run_replace_every_amount(saved):
    def amounts(**overrides):
        plan = make_plan(saved(FULL), **overrides)
        return plan.seed, [(each.games, each.precision) for each in plan.tournaments]

    assert amounts() == (7, [(500, None), (1_000_000, 0.01)])
    assert amounts(games=9, seed=0) == (0, [(9, None), (9, None)])
    with pytest.raises(InputError, match="games: 0 is not allowed"):
        amounts(games=0)


def test_objects_play_under_their_names():
    experiment = Experiment(tournament=[{"strategies": ["MINE"]}])
    assert make_plan(experiment, bots={"Mine": Greedy()}).variants[0].bots["Mine"].live
    with pytest.raises(InputError, match='no strategy "mine"'):
        make_plan(experiment)
    with pytest.warns(UserWarning, match="No tournament names idle"):
        make_plan(experiment, bots={"mine": Greedy(), "idle": Greedy()})


def test_a_plan_comes_back_from_json(saved):
    plan = make_plan(saved(FULL))
    back = plan_from_json(json.loads(json.dumps(plan_to_json(plan))))
    assert back == plan
    assert [each.rules.fingerprint for each in back.variants] == [
        each.rules.fingerprint for each in plan.variants
    ]


HAND = "game.hand_size"
HEAL = "characters.*.power.heal"


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"game": {"rolls": 2}}, "belongs in a rules file"),
        ({"games": 1, "precision": 0.1}, "instead of games"),
        ({"games": 10**12}, "from 1 to 2,000,000,000"),
        ({"rules": "nowhere.toml"}, "nowhere.toml does not exist"),
        ({"tournament": []}, "nothing to play"),
        ({"sweep": {HAND: 3}}, "must be a list"),
        ({"sweep": {HAND: []}}, "must be a list"),
        ({"sweep": {HAND: [3, "3"]}}, "listed twice"),
        ({"sweep": {HAND: {"min": 3, "max": 2}}}, "above max"),
        ({"sweep": {HAND: {"min": 3}}}, "max: this key is missing"),
        ({"sweep": {HAND: {"min": 0, "max": 2**63 - 1}}}, "too many values"),
        ({"sweep": {HAND: range(10**30)}}, "too many values"),
        ({"sweep": {HEAL: range(200), "game.mana_pool": range(200)}}, "40000 variants"),
        ({"sweep": {HEAL: range(3_000)}, "tournament": {"players": 4}}, "their product"),
        ({"sweep": {HAND: [3, 14]}, "tournament": [{}, {"players": 4}]}, "fill 4 hands of 14"),
        ({"set": {HAND: 19}, "tournament": {"players": 3}}, "set.game.hand_size: .*fill 3 hands"),
        ({"sweep": {"game.start_mana": [0, 1]}}, "must be a list of 2 to 4"),
        ({"sweep": {HEAL: [1], "characters.rogue.power": [{"heal": 1}]}}, "also swept"),
        ({"sweep": {HEAL: [1]}, "variants": {"a": {"characters.rogue.power.heal": 2}}}, "overwr"),
        (
            {"sweep": {"game.start_mana.2": [1]}, "variants": {"a": {"game.start_mana": [0, 0]}}},
            "overwr",
        ),
        ({"sweep": {"bots.greedy.a": [1]}, "variants": {"v": {"bots.greedy.A": 2}}}, "overwr"),
        ({"variants": {"Baseline": {}}}, "unchanged rules"),
        ({"sweep": {"bots.dep.rollouts": [1]}, "bots": {"deep": {"strategy": "greedy"}}}, '"deep"'),
        ({"bots": {"idle": {"strategy": "hoarder", "reserv": 1}}}, 'Did you mean "reserve"'),
        ({"bots": {"deep": {"strategy": "monte_carlo", "rollouts": 10**9}}}, "rollouts"),
        ({"tournament": {"players": 5}}, "from 2 to 4"),
        ({"tournament": {"characters": ["brute"]}}, "cannot fill 2 seats"),
        ({"tournament": {"characters": ["brute", "Brute"]}}, "listed twice"),
        ({"tournament": {"mix": True}}, "two or more strategies"),
        ({"tournament": {"seats": ["brute", "rogue:greedy"]}}, "character:strategy"),
        ({"tournament": {"seats": ["brute:greedy"] * 2, "players": 3}}, "there are 2 seats"),
        ({"tournament": {"seats": ["brute:greedy"] * 2, "mix": True}}, "either seats or mix"),
        ({"tournament": [{"name": "a"}, {"name": "A"}]}, "two tournaments"),
        ({"tournament": [{"players": 4, "mirrors": True}] * 100}, "129,600 line-ups"),
        ({"tune": {"vary": {"characters.*.power": [1]}}}, "single value"),
        ({"tune": {"vary": {HAND: {"min": 1, "max": 30}}}}, "21 is not allowed"),
        ({"tune": {"goals": {"mean_turns": {"min": 9, "max": 3}}}}, "below max"),
    ],
)
def test_a_faulty_experiment_is_refused(keys, message):
    with pytest.raises(InputError, match=message):
        planned(**keys)


def test_all_mistakes_are_listed_and_none_that_follows_from_them(saved):
    edits = {
        "seed": "sead",
        '"attack"': '"atack"',
        "max = 6": "max = 2",
        "mystic": "mistic",
        "HEALER": "heeler",
        "Greedy": "gredy",
        "0.01": "2",
    }
    text = FULL
    for old, new in edits.items():
        text = text.replace(old, new)
    with pytest.raises(InputError) as refusal:
        make_plan(saved(text))
    lines = [str(FULL[: FULL.index(old)].count("\n") + 1) for old in edits]
    assert re.findall(r"line (\d+)", str(refusal.value)) == lines


def test_rules_are_found_beside_the_experiment_and_blamed_by_their_own_lines(saved):
    saved(DEFAULT_FILE.read_text().replace("\nrolls = 3", "\nrolls = 0"), "mes règles.toml")
    experiment = saved('gams = 1\nrules = "mes règles.toml"\n[[tournament]]')
    with pytest.raises(InputError, match=r"(?s)line 1: gams.*règles.toml: line \d+: game.rolls"):
        make_plan(experiment)
    with pytest.raises(InputError, match="holds rules, not an experiment"):
        make_plan(DEFAULT_FILE)


def test_tune_moves_each_name_of_a_star_on_its_own():
    vary = {"characters.rogue.start_life": [45, "55"], "characters.*.start_life": range(49, 52)}
    knobs = Experiment(tournament={}, tune={"vary": vary})._outline.knobs
    assert len(knobs) == 6
    assert knobs[0] == (
        "characters.brute.start_life",
        ("characters", "brute", "start_life"),
        (49, 50, 51),
        50,
    )
    assert knobs[-1].values == (45, 55)


def test_an_experiment_is_changed_by_copy(saved):
    experiment = Experiment.from_file(saved(FULL))
    rules = Rules.default().changed({"game.rolls": 2})
    other = experiment.changed(
        sweep={HAND: np.arange(2, 4)}, variants=None, precision=0.1, rules=rules
    )
    assert list(other.variants) == ["game.hand_size=2", "game.hand_size=3"]
    assert (other.title, other.rules.game.rolls, len(experiment.variants)) == ("Cost", 2, 12)
    assert Experiment(**other.to_dict()) == other == pickle.loads(pickle.dumps(other))
    assert "<td>game.hand_size=2</td>" in other._repr_html_()
    with pytest.raises(InputError, match='Did you mean "sweep"'):
        experiment.changed(swep={})


class Patient(Greedy):
    def __init__(self, reserve=8, panic=10):
        self.reserve, self.panic = reserve, panic


@pytest.mark.parametrize("table", [{}, {"Mine": {"strategy": "hoarder"}}])
def test_an_object_is_swept_and_keeps_its_other_parameters(table):
    sweep = {"bots.mine.Reserve": [5, "6"]}
    experiment = Experiment(bots=table, sweep=sweep, tournament=[{"strategies": ["mine"]}])
    variants = make_plan(experiment, bots={"mine": Patient(6, panic=3)}).variants
    assert [vars(each.bots["mine"].build()) for each in variants] == [
        {"reserve": 5, "panic": 3},
        {"reserve": 6, "panic": 3},
    ]
    assert variants[0].compared_to == variants[1].name


@pytest.mark.parametrize(
    ("parameter", "attributes", "message"),
    [("reserv", {}, 'Did you mean "reserve"'), ("reserve", {"mood": 1}, "how it was created")],
)
def test_an_object_that_cannot_be_swept_is_refused(parameter, attributes, message):
    bot = Patient()
    vars(bot).update(attributes)
    sweep = {f"bots.mine.{parameter}": [5]}
    with pytest.raises(InputError, match=message):
        make_plan(Experiment(sweep=sweep, tournament=[{"strategies": "mine"}]), bots={"mine": bot})


def test_python_values_serve_as_lists_and_tables():
    characters = Rules.default().characters
    experiment = Experiment(
        add={"characters.twin": characters["rogue"]},
        sweep={"game.power_cost": (cost for cost in (3, 4))},
        variants=None,
        tournament=[{"characters": characters.keys()}],
    )
    assert experiment.rules.characters["twin"] == characters["rogue"]
    assert repr(experiment).endswith("2 variants of 30 line-ups>")


def test_a_misspelt_decision_is_refused_and_a_helper_is_not():
    class Slip(Greedy):
        def use_powr(self, view):
            return True

    class Helped(Slip):
        def use_shield(self, view):
            return self.use_powr(view)

    experiment = Experiment(tournament=[{"strategies": "mine"}])
    assert make_plan(experiment, bots={"mine": Helped()})
    with pytest.raises(InputError, match=r'"use_powr" .* Did you mean "use_power"'):
        make_plan(experiment, bots={"mine": Slip()})
