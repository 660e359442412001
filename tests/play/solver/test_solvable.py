"""An ability is refused by name if it can reach the duel, and only then."""

import re

import pytest

from choc_sim import BotError, Experiment, InputError, Rules, Solver, run, solve

SMALL = {"game.hand_size": 0, "game.start_life": 6, "game.mana_pool": 3, "game.power_cost": 2}
ABILITY = "gain 1 life"


def experiment(changes, strategy="greedy", add=None):
    seats = [f"brute:{strategy}", "healer:greedy"]
    return Experiment(set=SMALL | changes, add=add or {}, tournament=[{"seats": seats}])


@pytest.mark.parametrize(
    "path",
    [
        "game.on.setup",
        "series.small_straight.does",
        "characters.brute.on.hurt",
        "characters.healer.power.does",
        "characters.healer.defence.6.does",
    ],
)
def test_an_ability_in_the_duel_is_refused_with_its_place_and_words(path):
    named = re.escape(f'{path} = "{ABILITY}"')
    with pytest.raises(InputError, match=f"cannot solve .*{named}"):
        solve(experiment({path: ABILITY}))
    with pytest.raises((InputError, BotError), match=named):
        run(experiment({path: ABILITY}, "optimal"), games=10, jobs=1)


def test_abilities_that_cannot_reach_the_duel_change_nothing():
    poison = {"tokens.poison": {"on": {"turn_start": "lose 2 life"}}}
    far = {"characters.rogue.power.does": "foe gains 1 poison", "cards.strike.does": ABILITY}
    assert solve(experiment(far, "optimal", poison)).equals(solve(experiment({}, "optimal")))


def test_a_series_that_both_characters_replace_is_no_obstacle():
    own = {f"characters.{name}.series.full_house.damage": 3 for name in ("brute", "healer")}
    changed = experiment(own | {"series.full_house.does": ABILITY})
    assert solve(changed).equals(solve(experiment(own)))


def test_needs_is_solved_like_the_pattern_that_it_spells():
    sixes = {"series.sixes": {"needs": "6 6", "damage": 5}}
    pair = {"series.sixes": {"pattern": "pair", "faces": [6], "damage": 5}}
    by_needs, by_pattern, without = (
        solve(experiment({}, "optimal", add)) for add in (sixes, pair, {})
    )
    assert by_needs.equals(by_pattern)
    assert not by_needs.equals(without)


def test_a_solver_refuses_rules_only_if_no_character_is_free_of_abilities():
    rules = Rules.default().changed(SMALL)
    Solver().check(rules.changed({"characters.brute.power.does": ABILITY}), 2)
    everywhere = {"characters.*.power.does": ABILITY, "game.on.setup": ABILITY}
    with pytest.raises(InputError, match=r"game\.on\.setup.*brute\.power\.does.* and 1 other\."):
        Solver().check(rules.changed(everywhere), 2)
