from itertools import product

import numpy as np
import pytest

from choc_sim import InputError, Rules
from choc_sim._base.mistakes import dotted
from choc_sim._game.tables.paths import places_of
from choc_sim._play.keep import conditions
from tests.commands.tune.duels import BRUTE, DAMAGE, experiment, rows, task_of, tuned

HEALER, ROGUE = (BRUTE.replace("brute", name) for name in ("healer", "rogue"))
EACH = "characters.*.power.damage"


def read(text):
    mistakes = []
    found = conditions(places_of(Rules.default().only(["brute", "rogue"])), [text], mistakes)
    pairs = [
        tuple(dotted(term) if isinstance(term, tuple) else term for term in (each.left, each.right))
        for each in found
    ]
    return pairs, [mistake.message for mistake in mistakes]


@pytest.mark.parametrize(
    ("text", "pairs"),
    [
        (f"{BRUTE} > {EACH}", [(BRUTE, ROGUE)]),
        (f"{EACH}<={BRUTE}", [(ROGUE, BRUTE)]),
        (f"{EACH} != 9", [(BRUTE, 9), (ROGUE, 9)]),
        ("3 ≤ GAME.power_cost < 7.5", [(3, "game.power_cost"), ("game.power_cost", 7.5)]),
        (
            f"{EACH} > characters.*.power.heal",
            [(path, path.replace("damage", "heal")) for path in (BRUTE, ROGUE)],
        ),
    ],
)
def test_what_a_comparison_stands_for(text, pairs):
    assert read(text) == (pairs, [])


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (BRUTE, "is not a comparison"),
        (f"{BRUTE} >", "is not a comparison"),
        (f"{BRUTE} => 3", "is not a comparison"),
        ("characters.brut.power.damage > 3", 'Did you mean "brute"?'),
        ("characters.brute.power > 3", "is not a number"),
        ("readings.dying_counter = 1", "is not a number"),
        ("3 < 4", "compares no value"),
        (f"{EACH} > {EACH}", "compares no value"),
    ],
)
def test_a_faulty_comparison_gets_one_message(text, said):
    pairs, (message,) = read(text)
    assert not pairs
    assert said in message


def test_the_search_goes_round_what_is_kept():
    tuning = tuned(tune={"keep": [f"{BRUTE} >= 20", f"{BRUTE} > {EACH}"]})
    damages = {name: each.power.damage for name, each in tuning.rules.characters.items()}
    assert tuning.met
    assert damages.pop("brute") >= max(20, max(damages.values()) + 1)


def test_values_that_are_kept_equal_move_together():
    tuning = tuned(
        DAMAGE | {BRUTE: [24]},
        {"character_gap": 0.2},
        {"keep": f"{HEALER} = {ROGUE}"},
        set={BRUTE: 24, HEALER: 10},
    )
    (_, _, healer), (_, _, rogue) = rows(tuning)
    assert tuning.met
    assert healer == rogue > 10


def test_keep_is_named_where_it_is_in_the_way():
    tuning = tuned({BRUTE: DAMAGE[EACH]}, tune={"keep": [f"{BRUTE} > 20"]})
    assert "brute's power damage is held at 21 by keep" in tuning.obstacles[0]


@pytest.mark.parametrize(
    ("keep", "changes"),
    [
        ([f"{HEALER} > {EACH}"], {HEALER: 25}),
        ([f"{ROGUE} > {HEALER} > {BRUTE} > 23"], {HEALER: 25, ROGUE: 26}),
        (["characters.rogue.start_life > 52"], {"game.start_life": 53}),
    ],
)
def test_rules_that_break_it_start_from_the_nearest_that_do_not(keep, changes):
    vary = DAMAGE | {"game.start_life": {"min": 40, "max": 60}}
    space = task_of(experiment(vary, tune={"keep": keep})).space
    assert {space.knobs[at].path: space.start[at] for at in space.changed(space.start)} == changes


def test_a_faulty_comparison_is_refused_as_the_experiment_is_read():
    with pytest.raises(InputError, match=r"tune\.keep\.1: .* is not a comparison"):
        experiment(tune={"keep": [BRUTE]})


def test_what_no_range_can_keep_is_refused():
    with pytest.raises(InputError, match=rf"tune.keep.2: .* {HEALER} = 7 and 30"):
        task_of(experiment(tune={"keep": [f"{BRUTE} > 3", f"{HEALER} > 30"]}))


def test_the_quick_forecast_of_what_is_allowed_is_right():
    vary = {path: [9, 10, 11] for path in (BRUTE, HEALER, ROGUE)}
    keep = [f"{BRUTE} >= {HEALER}", f"{ROGUE} != {HEALER}", f"{ROGUE} < 11"]
    space = task_of(experiment(vary, tune={"keep": keep})).space.unlike((10, 10, 9))
    places = list(product(range(3), repeat=3))
    moves = list(product(range(3), repeat=2))
    forecast = space.breaches(np.array(places), *np.array(moves).T) == 0
    exact = [
        [
            space.allows(tuple(9 + (to if at == knob else place[at]) for at in range(3)))
            for knob, to in moves
        ]
        for place in places
    ]
    assert forecast.tolist() == exact
    assert 0 < forecast.mean() < 1
