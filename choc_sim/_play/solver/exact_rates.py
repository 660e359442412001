"""How one line-up ends, found by carrying the chance of every position forward turn by turn."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from ..._base.errors import InputError
from ..._base.messages import say, say_count
from ..._engine.strategy import Strategy
from ..._game.dice import Floats
from ..._game.rules import Rules
from .duel import BLOCK, DRAW, ENDINGS, FIRST_WINS, SECOND_WINS, Duel, Policy, Positions
from .induction import TOLERANCE, TurnsDone, Values
from .policies import FixedPolicy, PerfectPolicy, cached_values
from .solvable import FIXED_BOTS, built_in_name, identity

# Values of the `plays` column, which is the same in every language.
EQUILIBRIUM = "equilibrium"
BEST_RESPONSE = "best response to"

# The total chance of the lines of play that are too rare to follow.
NEGLECTED = 1e-9
# Each turn may neglect this share of what is still allowed.
_SHARE = 0.05


class Rates(NamedTuple):
    wins: tuple[float, float]
    draws: float
    timeouts: float
    mean_turns: float


class Solved(NamedTuple):
    rates: Rates
    plays: tuple[str, ...]
    """For each seat, its value in the `plays` column."""


def solve_lineup(
    rules: Rules,
    names: tuple[str, ...],
    strategies: Sequence[Strategy],
    progress: Callable[[str, int], None],
) -> Solved:
    """`progress` is told the stage of the work, and how many turns it has covered."""
    duel = Duel(rules, names)
    # For each seat, the fixed bots of the game that it takes itself to be playing.
    beliefs = [_belief(seat, strategies) for seat in range(2)]
    agreed = identity(beliefs[0]) == identity(beliefs[1])
    values: Values | None = None
    policies: list[Policy] = []
    for seat, belief in enumerate(beliefs):
        if seat in belief:
            policies.append(FixedPolicy(duel, seat, belief[seat]))
            continue
        if values is None or not agreed:
            values = cached_values(duel, belief, partial(progress, say("best play")))
        policies.append(PerfectPolicy(duel, seat, values))
    rates = find_rates(duel, policies, partial(progress, say("win rates")))
    _check_play_ends(rules, rates)
    if values and agreed:
        _check_play_is_perfect(duel, values, rates)
    return Solved(rates, tuple(map(_way_of_playing, range(2), beliefs)))


def check_turn_limit(duel: Duel, fixed: Mapping[int, Strategy], values: Values) -> None:
    """Refuse values whose play the turn limit spoils, as `solve_lineup` does."""
    policies: list[Policy] = [
        FixedPolicy(duel, seat, fixed[seat]) if seat in fixed else PerfectPolicy(duel, seat, values)
        for seat in range(2)
    ]
    _check_play_is_perfect(duel, values, find_rates(duel, policies, lambda turns: None))


def _belief(seat: int, strategies: Sequence[Any]) -> dict[int, Strategy]:
    own, other = strategies[seat], strategies[1 - seat]
    if built_in_name(own) in FIXED_BOTS:
        return {seat: own}
    if own.against is None and built_in_name(other) in FIXED_BOTS:
        return {1 - seat: other}
    return {1 - seat: own.solver.against} if own.solver.against else {}


def _way_of_playing(seat: int, belief: dict[int, Strategy]) -> str:
    if seat in belief:
        return str(built_in_name(belief[seat]))
    return f"{BEST_RESPONSE} {built_in_name(belief[1 - seat])}" if belief else EQUILIBRIUM


def find_rates(duel: Duel, policies: Sequence[Policy], progress: TurnsDone) -> Rates:
    positions, chances = duel.start, np.ones(1)
    endings, turns, allowed = np.zeros(ENDINGS), 0.0, NEGLECTED
    ahead = np.zeros(duel.shape)
    for turn in range(duel.rules.game.max_turns):
        seat = turn % 2
        turns += chances.sum()
        for first in range(0, len(chances), BLOCK):
            block = slice(first, first + BLOCK)
            here = Positions(positions.rows[block], positions.columns[block])
            duel.spread(seat, here, chances[block] * policies[seat].chances(turn, here), ahead)
        endings += ahead[-ENDINGS:].sum(axis=1)
        ahead[-ENDINGS:] = 0
        positions, chances, neglected = _take_likely(ahead, allowed * _SHARE)
        allowed -= neglected
        progress(turn + 1)
        if not len(chances):
            break
    wins = float(endings[FIRST_WINS]), float(endings[SECOND_WINS])
    return Rates(wins, float(endings[DRAW]), float(chances.sum()), float(turns))


def _take_likely(table: Floats, allowed: float) -> tuple[Positions, Floats, float]:
    """Empty the table. Give its positions and their chances, but for the rarest, and their sum."""
    cells = np.flatnonzero(table > 0)
    chances = table.take(cells)
    table.put(cells, 0)
    rising = np.append(np.sort(chances), np.inf)
    likely = chances >= rising[np.searchsorted(rising.cumsum(), allowed)]
    rows, columns = np.divmod(cells[likely].astype(np.uint32), table.shape[1])
    return Positions(rows, columns), chances[likely], float(chances[~likely].sum())


def _check_play_ends(rules: Rules, rates: Rates) -> None:
    if rates.timeouts > 1 - TOLERANCE:
        raise InputError(
            say(
                "Play never ends within the limit of {turns}, so there are no win rates: the "
                "damage is too small to get past the blocks and the healing, or a player does "
                "better by stalling. Raise the damage or game.max_turns, or lower the life or "
                "the healing.",
                turns=_turn_limit(rules),
            )
        )


def _check_play_is_perfect(duel: Duel, values: Values, rates: Rates) -> None:
    """Without a table for every turn, play ignores the limit. That must have changed nothing."""
    if values.skipped and abs(rates.wins[0] - rates.wins[1] - values.at_start(duel)) > TOLERANCE:
        raise InputError(
            say(
                "The limit of {turns} changes the best play, and this game has too many states to "
                "keep a best play for every turn. Raise game.max_turns until games end before it, "
                "or lower start_life or game.mana_pool.",
                turns=_turn_limit(duel.rules),
            )
        )


def _turn_limit(rules: Rules) -> str:
    return say_count("{count:,} turn", "{count:,} turns", rules.game.max_turns)
