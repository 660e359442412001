"""Results of a third implementation, which rolls real dice, at 10 million games a case."""

import json
from math import sqrt
from pathlib import Path
from random import Random

import pytest

from choc_sim import Rules
from choc_sim._engine.engine import Engine
from tests.engine.translating import players_of
from tests.referee.bots import seat_bots
from tests.referee.game import Game

CASES = json.loads(Path(__file__).with_name("known_win_rates.json").read_text(encoding="utf-8"))
STANDARD_ERRORS = 4

every_case = pytest.mark.parametrize("case", CASES, ids=lambda case: " ".join(case["seats"]))


def assert_agrees(case, games, wins, draws, timeouts, turns):
    spread = STANDARD_ERRORS * sqrt(1 / games + 1 / case["games"])
    rates = [*case["win_rate"], case["draw_rate"], case["timeout_rate"]]
    for count, rate in zip([*wins, draws, timeouts], rates, strict=True):
        rounding = 1 / games  # A rate printed as 0 need not be quite that.
        assert count / games == pytest.approx(rate, abs=spread * sqrt(rate * (1 - rate)) + rounding)
    assert turns / games == pytest.approx(case["mean_turns"], abs=spread * case["sd_turns"])


@every_case
def test_the_engine_agrees(case):
    games = 500_000
    engine = Engine(Rules.default().changed(case["set"]), seed=1)
    tally = engine.tally(players_of(case["seats"]), range(games))
    totals = tally.draws.sum(), tally.timeouts.sum(), tally.turns.sum()
    assert_agrees(case, games, tally.wins.sum(axis=1), *totals)


@every_case
def test_the_referee_agrees(case):
    rules, luck = Rules.default().changed(case["set"]), Random(1)
    seats = seat_bots(rules, case["seats"])
    games = [Game(rules, seats, luck).play() for _ in range(300)]
    survivors = [[player.seat for player in game.living] for game in games]
    wins = [survivors.count([seat]) for seat in range(len(seats))]
    timeouts = sum(len(living) > 1 for living in survivors)
    turns = sum(game.turns for game in games)
    assert_agrees(case, len(games), wins, survivors.count([]), timeouts, turns)
