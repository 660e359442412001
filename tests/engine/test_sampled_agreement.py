"""The referee, with its own dice and deck, finds every figure that the engine does."""

from math import sqrt
from random import Random

import numpy as np
import pytest
from hypothesis import assume, example, given

from choc_sim import Rules
from choc_sim._engine.engine import Engine
from tests.engine.translating import OPTIONS, figures_of, players_of
from tests.referee.bots import seat_bots
from tests.referee.counting import CountedGame
from tests.referee.dice import Roller
from tests.referee.generating import Case, cases, examples

GAMES = 400
BLOCKS = 24
# Wide, because thousands of figures are compared.
STANDARD_ERRORS = 5


def ties_matter(roller, rolls):
    """Whether equally good keeps or claims differ in their series, so that either may be right."""
    chances = []
    for nudge in (1e-9, -1e-9):
        scale = nudge * max([1, *roller.worths.values()])
        worths = enumerate(roller.worths.items(), start=2)
        nudged = {name: worth + scale * sqrt(place) for place, (name, worth) in worths}
        claims = Roller(roller.board, nudged).chances(rolls)
        chances.append([claims[name] for name in roller.board])
    return not np.allclose(*chances, rtol=0, atol=1e-4)


@examples(2)
@given(cases())
@example(Case(Rules.default(), ["brute:greedy", "healer:hoarder"], blank=(0, "strike")))
@example(Case(Rules.default(), ["rogue:greedy", "mystic:random"], blank=(1, "shield")))
@example(Case(OPTIONS, ["ann:random", "bob:greedy", "cat:hoarder"]))
def test_every_figure_agrees_within_sampling_error(case):
    rules = case.rules
    seats = seat_bots(rules, case.lineup)
    for rolls in {rules.game.rolls, rules.game.extra_rolls}:
        assume(not any(ties_matter(bot.roller, rolls) for _, bot in seats))

    luck = Random(1)
    games = [CountedGame(rules, seats, luck, case.blank).play().figures() for _ in range(GAMES)]
    engine, players = Engine(rules, seed=1), players_of(case.lineup)
    ranges = [range(block * GAMES, (block + 1) * GAMES) for block in range(BLOCKS)]
    blocks = [figures_of(engine.tally(players, games, case.blank), case) for games in ranges]

    for key in set().union(*games, *blocks):
        per_game = np.array([game[key] for game in games])
        per_block = np.array([block[key] for block in blocks])
        # Whichever side saw more of a rare event gives the better idea of its spread.
        spread = max(per_game.std() * sqrt(GAMES), per_block.std(ddof=1)) * sqrt(1 + 1 / BLOCKS)
        assert abs(per_game.sum() - per_block.mean()) <= STANDARD_ERRORS * spread, key


@pytest.mark.parametrize(("rolls", "wilds"), [(0, 0), (0, 1), (0, 2), (2, 0), (1, 1)])
def test_the_dice_pay_as_often_as_real_ones_with_further_rolls_and_wilds(rolls, wilds):
    games, charm = 200_000, "tokens.charm.on.turn_start"
    changes = {"game.max_turns": 1, "game.rolls": 1, f"{charm}.2": wilds, f"{charm}.3": rolls}
    case = Case(OPTIONS.changed(changes), ["ann:greedy", "bob:greedy", "cat:greedy"])
    tally = Engine(case.rules, seed=1).tally(players_of(case.lineup), range(games))
    (_, bot), *_ = seat_bots(case.rules, case.lineup)
    figures, chances = figures_of(tally, case), bot.roller.chances(1 + rolls, wilds)
    for name in case.rules.series:
        claimed = figures["actions", 0, ("series", name), "uses"] / games
        assert claimed == pytest.approx(chances[name], abs=2 / sqrt(games))
