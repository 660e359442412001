"""Results of other implementations, which roll real dice, at millions of games a case."""

import json
from functools import cache
from math import sqrt
from pathlib import Path
from random import Random

import numpy as np
import pytest
from scipy.special import chdtrc

from choc_sim import Rules
from choc_sim._engine.engine import Engine
from tests.engine.translating import ABILITIES, players_of
from tests.referee.bots import BOTS
from tests.referee.game import Game

STANDARD_ERRORS = 4
REFEREES_GAMES = 500
UNLIKELY = 0.001


def cases_in(file, rules):
    listed = json.loads(Path(__file__).with_name(file).read_text(encoding="utf-8"))
    return [
        {"timeout_rate": 0} | case | {"rules": rules.changed(case.get("set"))} for case in listed
    ]


PLAIN = cases_in("known_win_rates.json", Rules.default())


def rates_of(case):
    return np.array([*case["win_rate"], case["draw_rate"], case["timeout_rate"]])


@pytest.mark.parametrize(
    "case",
    PLAIN + cases_in("abilities.json", ABILITIES),
    ids=lambda case: " ".join(case["seats"]),
)
def test_the_engine_agrees(case):
    games = 200_000
    tally = Engine(case["rules"], seed=1).tally(players_of(case["seats"]), range(games))
    spread = STANDARD_ERRORS * sqrt(1 / games + 1 / case["games"])
    endings = [*tally.wins.sum(axis=1), tally.draws.sum(), tally.timeouts.sum()]
    for count, rate in zip(endings, rates_of(case), strict=True):
        rounding = 1 / games  # A rate printed as 0 need not be quite that.
        assert count / games == pytest.approx(rate, abs=spread * sqrt(rate * (1 - rate)) + rounding)
    turns = tally.turns.sum() / games
    assert turns == pytest.approx(case["mean_turns"], abs=spread * case["sd_turns"])


@pytest.fixture(scope="module")
def refereed():
    """By case: the share of each ending, and the mean number of turns."""

    @cache  # Most of a bot's time goes into its first keeps, and no case changes a board.
    def bot(name, strategy):
        return BOTS[strategy](Rules.default().character(name))

    luck, results = Random(1), []
    for case in PLAIN:
        pairs = [seat.split(":") for seat in case["seats"]]
        seats = [(name, bot(name, strategy)) for name, strategy in pairs]
        endings, turns = np.zeros(len(seats) + 2), 0
        for _ in range(REFEREES_GAMES):
            game = Game(case["rules"], seats, luck).play()
            endings[game.winner.seat if game.winner else len(seats) + bool(game.living)] += 1
            turns += game.turns
        results.append((endings / REFEREES_GAMES, turns / REFEREES_GAMES))
    return results


def chance_of_such_endings(shares):
    """Pearson's test over all the cases at once, since each alone has too few games to tell."""
    misfit = freedom = 0
    for case, found in zip(PLAIN, shares, strict=True):
        rates = rates_of(case)
        possible = rates > 0
        assert not found[~possible].any()
        misfit += REFEREES_GAMES * ((found - rates)[possible] ** 2 / rates[possible]).sum()
        freedom += possible.sum() - 1
    return chdtrc(freedom, misfit)


def chance_of_such_lengths(means):
    errors = [
        (mean - case["mean_turns"]) / case["sd_turns"]
        for case, mean in zip(PLAIN, means, strict=True)
    ]
    return chdtrc(len(PLAIN), REFEREES_GAMES * np.square(errors).sum())


def test_the_referee_agrees(refereed):
    shares, means = zip(*refereed, strict=True)
    assert chance_of_such_endings(shares) > UNLIKELY
    assert chance_of_such_lengths(means) > UNLIKELY


@pytest.mark.parametrize("sign", [1, -1])
def test_it_would_not_if_it_were_off_by_4_points_or_by_2_percent_of_the_turns(refereed, sign):
    shares, means = zip(*refereed, strict=True)
    moved = [each + sign * 0.04 * np.r_[1, -1, np.zeros(len(each) - 2)] for each in shares]
    assert chance_of_such_endings(moved) < UNLIKELY
    assert chance_of_such_lengths(np.array(means) * (1 + sign * 0.02)) < UNLIKELY
