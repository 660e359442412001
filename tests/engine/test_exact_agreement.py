"""With the engine's luck, the referee plays the very same games."""

from collections import Counter

import pytest
from hypothesis import example, given

from choc_sim import Rules
from choc_sim._engine.engine import Engine
from choc_sim._game.dice import plan_dice
from tests.engine.shadowing import Shadow
from tests.engine.translating import figures_of, players_of
from tests.referee.bots import seat_bots
from tests.referee.generating import Case, cases, examples

# Enough to fill more than one vector, and to end at different turns.
GAMES = range(29, 41)


@examples(120)
@given(cases())
@example(Case(Rules.default(), ["brute:greedy", "healer:hoarder"]))
@example(Case(Rules.default(), ["rogue:random", "duelist:greedy", "mystic:hoarder"]))
def test_every_turn_and_the_whole_tally_agree(case):
    case = case._replace(blank=None)
    engine, players = Engine(case.rules, seed=7), players_of(case.lineup)
    seats = seat_bots(case.rules, case.lineup)
    figures = Counter()
    for game in GAMES:
        figures += Shadow(case.rules, seats, list(engine.watch(players, game))).play().figures()
    assert figures_of(engine.tally(players, GAMES), case) == figures


@examples(25)
@given(cases())
def test_the_engines_keeps_are_worth_as_much_as_the_referees(case):
    """Equally good keeps may differ in their series, but not in their worth."""
    rules, rolls = case.rules, case.rules.game.rolls
    for player, (name, bot) in zip(
        players_of(case.lineup), seat_bots(rules, case.lineup), strict=True
    ):
        character = rules.character(name)
        (aim,) = player.strategy.aims(rules, character)
        chances = plan_dice(character, aim.worths(character), rolls).chances
        worth = chances @ list(bot.roller.worths.values())
        # The shipped bots break ties by healing, which may cost them this much of the worth.
        tie_break = 1e-7 * max((series.heal for series in character.series.values()), default=0)
        best = bot.roller.worth_of_keeping((), rolls)
        assert worth == pytest.approx(best, rel=1e-9, abs=tie_break)
