"""The solver as a bot uses it."""

from collections.abc import Hashable

import numpy as np

from .._engine.strategy import Strategy
from .._engine.view import View
from .._errors import InputError
from .._rules.model import Rules
from .duel import Duel
from .induction import Values
from .perfect import BestMove, best_move, cached_values
from .scope import FIXED_BOTS, built_in_name, check_game, check_size, identity

# The solutions used last, oldest first: one for each seat of a line-up. The rest are on disk.
_recent: dict[Hashable, tuple[Duel, Values]] = {}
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
        duel, values = self._solution(view)
        asked, turns, lives, manas = view.asked, view.turn, view.all_life, view.all_mana
        series = len(view.character.series)
        best = BestMove(np.zeros(len(view), np.bool_), np.zeros((series, len(view))))
        for turn in np.unique(turns[asked]).tolist():
            games = asked & (turns == turn)
            positions = duel.locate(lives[:, games], manas[:, games])
            move = best_move(duel, values, turn - 1, positions)
            best.use_power[games], best.worths[:, games] = move
        return best

    def _solution(self, view: View) -> tuple[Duel, Values]:
        names = tuple(character.name for character in view.characters)
        rules, fixed = view.rules, {1 - view.seat: self.against} if self.against else {}
        key = rules.fingerprint, names, identity(fixed)
        solution = _recent.pop(key, None)
        if solution is None:
            check_game(rules, len(names))
            check_size(rules, names)
            if len(_recent) >= _MOST_RECENT:
                del _recent[next(iter(_recent))]
            duel = Duel(rules, names)
            solution = duel, cached_values(duel, fixed, lambda turns: None)
        _recent[key] = solution
        return solution
