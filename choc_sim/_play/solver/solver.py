"""The solver as a bot uses it.

The exact result of one line-up.
"""

from collections.abc import Callable, Hashable, Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from ..._base.errors import InputError
from ..._base.names import counted
from ..._engine.strategy import Strategy
from ..._engine.view import View
from ..._game.rules import Rules
from .duel import Duel, Positions
from .fixed import FixedPolicy
from .induction import TOLERANCE, Values
from .policies import BestMove, PerfectPolicy, Policy, Rates, best_move, cached_values, find_rates
from .solvable import FIXED_BOTS, built_in_name, check_game, check_size, identity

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


class _Solution:
    def __init__(self, duel: Duel, fixed: Mapping[int, Strategy]) -> None:
        self.duel, self._fixed = duel, fixed
        self._values = cached_values(duel, fixed, lambda turns: None)
        self._sure_turns = duel.rules.game.max_turns - self._values.skipped

    def best_move(self, turn: int, positions: Positions) -> BestMove:
        """The check of the turn limit is slow, so it waits for a turn whose table was not kept."""
        if turn >= self._sure_turns:
            check_turn_limit(self.duel, self._fixed, self._values)
            self._sure_turns = self.duel.rules.game.max_turns
        return best_move(self.duel, self._values, turn, positions)


# The solutions used last, oldest first: one for each seat of a line-up. The rest are on disk.
_recent: dict[Hashable, _Solution] = {}
_MOST_RECENT = 2


class Solver:
    """Perfect play in duels without cards: the most wins less losses that can be had.

    It plays the equilibrium, or the best response to `against`, which is a `Greedy` or a `Hoarder`.
    """

    def __init__(self, against: Strategy | None = None) -> None:
        if against is not None and built_in_name(against) not in FIXED_BOTS:
            raise InputError("Only Greedy and Hoarder themselves have a best response.")
        self.against = against

    def check(self, rules: Rules, players: int) -> None:
        """Raise `InputError`, saying why, if no such game can be solved."""
        check_game(rules, players)
        frailest = min(rules.characters, key=lambda name: rules.character(name).start_life)
        check_size(rules, (frailest, frailest))

    def best_move(self, view: View) -> BestMove:
        """The move in each game that is asked about. A match-up is solved when first seen."""
        solution = self._solution(view)
        asked, turns, lives, manas = view.asked, view.turn, view.all_life, view.all_mana
        series = len(view.character.series)
        best = BestMove(np.zeros(len(view), np.bool_), np.zeros((series, len(view))))
        for turn in np.unique(turns[asked]).tolist():
            games = asked & (turns == turn)
            positions = solution.duel.locate(lives[:, games], manas[:, games])
            best.use_power[games], best.worths[:, games] = solution.best_move(turn - 1, positions)
        return best

    def _solution(self, view: View) -> _Solution:
        names = tuple(character.name for character in view.characters)
        rules, fixed = view.rules, {1 - view.seat: self.against} if self.against else {}
        key = rules.fingerprint, names, identity(fixed)
        solution = _recent.pop(key, None)
        if solution is None:
            check_game(rules, len(names))
            check_size(rules, names)
            if len(_recent) >= _MOST_RECENT:
                del _recent[next(iter(_recent))]
            solution = _Solution(Duel(rules, names), fixed)
        _recent[key] = solution
        return solution
