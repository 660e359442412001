"""`Solver`: perfect play for a bot to use while it plays."""

from collections.abc import Hashable, Mapping

import numpy as np

from ..._base.errors import InputError
from ..._base.messages import say
from ..._engine.strategy import Strategy
from ..._engine.view import View
from ..._game.rules import Rules
from .duel import Duel, Positions
from .exact_rates import check_turn_limit
from .policies import BestMove, best_move, cached_values
from .solvable import FIXED_BOTS, built_in_name, check_any_duel, check_duel, identity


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
            raise InputError(say("Only Greedy and Hoarder themselves have a best response."))
        self.against = against

    def check(self, rules: Rules, players: int) -> None:
        """Raise `InputError`, saying why, if no such game can be solved."""
        check_any_duel(rules, players)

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
            check_duel(rules, names)
            if len(_recent) >= _MOST_RECENT:
                del _recent[next(iter(_recent))]
            solution = _Solution(Duel(rules, names), fixed)
        _recent[key] = solution
        return solution
