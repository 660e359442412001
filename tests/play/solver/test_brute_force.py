"""The solver against a plain expectimax."""

from dataclasses import replace
from itertools import product
from typing import get_args

import numpy as np
import pytest

from choc_sim._base import limits
from choc_sim._game.dice import best_mean_worths
from choc_sim._game.tables.components import Pattern, Series
from tests.play.solver.expectimax import Expectimax, best_dice
from tests.play.solver.tiny import BOTS, EVERYTHING, HOARDING, NAMES, TINY, score, solved


def brute_force(rules, *seats):
    return Expectimax(rules, NAMES, seats, **HOARDING).from_start()


@pytest.mark.parametrize(
    ("path", "value"),
    [
        *EVERYTHING.items(),
        ("game.rolls", 1),
        ("game.rolls", 4),
        ("game.mana_pool", 0),
        ("game.max_turns", 4),
        ("game.start_mana.1", 9),
        ("characters.bob.series.small_straight.damage", 5),
    ],
)
def test_each_rule_changes_perfect_play_as_brute_force_says(path, value):
    rules = TINY.changed({path: value})
    first, second, _ = brute_force(rules, "optimal", "optimal")
    found = score(solved(rules, "optimal", "optimal"))
    assert found == pytest.approx(first - second, abs=1e-7)
    assert abs(found - score(solved(TINY, "optimal", "optimal"))) > 1e-5


@pytest.mark.parametrize("seats", list(product(BOTS, repeat=2)), ids="-".join)
def test_every_pairing_under_all_rules_at_once(seats):
    rules = TINY.changed(EVERYTHING)
    first, second, draws = brute_force(rules, *seats)
    rates = solved(rules, *seats)
    assert draws > 0.001
    assert score(rates) == pytest.approx(first - second, abs=1e-7)
    assert sum(rates.wins) + rates.draws + rates.timeouts == pytest.approx(1, abs=1e-8)
    # Perfect players may trade a draw for an even chance, or for a time-out, either way.
    if "optimal" not in seats:
        assert (*rates.wins, rates.draws) == pytest.approx((first, second, draws), abs=1e-8)


@pytest.mark.parametrize("reading", ["card_optional", "block_covers_card", "standing_shield"])
def test_readings_about_cards_change_nothing(reading):
    rules = TINY.changed({f"readings.{reading}": True})
    assert solved(rules, "optimal", "hoarder") == solved(TINY, "optimal", "hoarder")


@pytest.mark.parametrize("max_turns", [500, 501])
@pytest.mark.parametrize("room", [limits.SOLVED_VALUES, 0], ids=["every table", "two tables"])
def test_stopping_early_stays_within_the_tolerance(monkeypatch, room, max_turns):
    rules = TINY.changed({"game.start_life": 2, "game.mana_pool": 2, "game.max_turns": 40})
    first, second, _ = brute_force(rules, "optimal", "optimal")
    assert first + second > 1 - 1e-9
    monkeypatch.setattr(limits, "SOLVED_VALUES", room)
    rates = solved(rules.changed({"game.max_turns": max_turns}), "optimal", "optimal")
    assert rates.wins == pytest.approx((first, second), abs=1e-7)


@pytest.mark.parametrize("rolls", [1, 2, 3])
@pytest.mark.parametrize("series", [0, 1, 13])
def test_merged_keeps_are_worth_what_all_keeps_are(series, rolls):
    board = [Series(pattern=pattern) for pattern in get_args(Pattern)]
    board = [*board, *(Series(pattern="pair", faces=(face,)) for face in range(1, 6))][:series]
    character = replace(TINY.character("ann"), series=dict(enumerate(board)))
    worths = np.random.default_rng(1).normal(size=(series + 1, 130))
    expected = [best_dice(board, w[:1], w[1:, None], rolls)[0] for w in worths.T]
    assert best_mean_worths(character, worths, rolls) == pytest.approx(expected, abs=1e-13)
