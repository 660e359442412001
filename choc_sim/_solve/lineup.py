"""The exact result of one line-up."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple

from .._engine.strategy import Strategy
from .._errors import InputError
from .._files.wording import counted
from .._rules.model import Rules
from .duel import Duel
from .fixed import FixedPolicy
from .forward import Policy, Rates, find_rates
from .induction import TOLERANCE, Values
from .perfect import PerfectPolicy, cached_values
from .scope import FIXED_BOTS, built_in_name, identity

EQUILIBRIUM = "equilibrium"
BEST_RESPONSE = "best response to"


class Solved(NamedTuple):
    rates: Rates
    plays: tuple[str, ...]
    """How each seat plays, in words."""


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
            values = cached_values(duel, belief, partial(progress, "best play"))
        policies.append(PerfectPolicy(duel, seat, values))
    rates = find_rates(duel, policies, partial(progress, "win rates"))
    _check_play_ends(rules, rates)
    if values and agreed:
        _check_play_is_perfect(duel, values, rates)
    return Solved(rates, tuple(map(_in_words, range(2), beliefs)))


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


def _in_words(seat: int, belief: dict[int, Strategy]) -> str:
    if seat in belief:
        return str(built_in_name(belief[seat]))
    return f"{BEST_RESPONSE} {built_in_name(belief[1 - seat])}" if belief else EQUILIBRIUM


def _check_play_ends(rules: Rules, rates: Rates) -> None:
    if rates.timeouts > 1 - TOLERANCE:
        raise InputError(
            f"Play never ends within the limit of {counted(rules.game.max_turns, 'turn')}, so "
            "there are no win rates: the damage is too small to get past the blocks and the "
            "healing, or a player does better by stalling. Raise the damage or game.max_turns, "
            "or lower the life or the healing."
        )


def _check_play_is_perfect(duel: Duel, values: Values, rates: Rates) -> None:
    """Without a table for every turn, play ignores the limit. That must have changed nothing."""
    if values.skipped and abs(rates.wins[0] - rates.wins[1] - values.at_start(duel)) > TOLERANCE:
        raise InputError(
            f"The limit of {counted(duel.rules.game.max_turns, 'turn')} changes the best play, "
            "and this game has too many states to keep a best play for every turn. Raise "
            "game.max_turns until games end before it, or lower start_life or game.mana_pool."
        )
