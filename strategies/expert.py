"""The top of the ladder: strong play at the speed of a sweep."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from choc_sim import Aim, Character, Rules, Strategy, View

from ._expert import nearness
from ._expert.aims import distinct_aims
from ._expert.methods import method_for
from ._expert.network import Weights
from ._expert.outlook import look_ahead
from ._expert.self_play import NOISE, POLISH, learnt

PLAY_VERSION = 1
_LEARNERS_VERSION = 3

_ByTables = Callable[[Any, Any], NDArray[Any]]


def play_version(rules: Rules, players: int) -> int:
    """Of its play at such a table. `rules` has the seated characters alone."""
    return PLAY_VERSION if method_for(rules, players) == "tables" else _LEARNERS_VERSION


def starting_point(rules: Rules, players: int, origin: Rules | None) -> Rules | None:
    """The origin's rules for these characters, if such a table's learning starts from theirs."""
    return nearness.starting_point(rules, players, origin)


def learning_seconds(rules: Rules, players: int, origin: Rules | None) -> float:
    """About how long one core takes to learn such a table, for the estimates that users see."""
    if method_for(rules, players) != "learning":
        return 0
    return 2 * players * (POLISH if starting_point(rules, players, origin) else 1)


def learning_noise(rules: Rules, players: int) -> dict[str, float]:
    """The standard deviation of a win rate, if such a table is learnt anew.

    It is given for a character and for a seat over all seatings, and for one seat of one line-up.
    """
    learns = method_for(rules, players) == "learning"
    return {of: noise * learns for of, noise in NOISE[players].items()}


class Expert(Strategy):
    """Looks ahead to where each answer leads, and judges its chance of winning from there.

    It tries the answers on the engine's own turn, and judges by what it has learnt from playing the
    seated characters against each other. For an ordinary duel without abilities it works out tables
    instead, which are quicker to prepare and a little stronger.
    """

    _LEARNING_SEED, _PRACTICE = 0, 1

    def aims(self, rules: Rules, character: Character) -> list[Aim]:
        return distinct_aims(rules, character)

    def use_power(self, view: View) -> ArrayLike:
        return self.__decide(view, lambda duel, games: duel.use_power(view, games))

    def choose_aim(self, view: View) -> ArrayLike:
        return self.__decide(view, lambda duel, games: duel.choose_aim(view, games))

    def choose_card(self, view: View) -> ArrayLike:
        return self.__decide(view, lambda duel, games: duel.choose_card(view, games))

    def use_shield(self, view: View) -> ArrayLike:
        return self.__decide(view)

    def choose_victim(self, view: View) -> ArrayLike:
        return self.__decide(view) if len(view.characters) > 2 else view.default

    def use_option(self, view: View) -> ArrayLike:
        return self.__decide(view)

    def _weights_to_judge_by(self, view: View) -> Weights | None:
        """None where it plays by tables."""
        if method_for(view.rules, len(view.characters)) != "learning":
            return None
        batch, _ = view._waiting()
        return learnt(batch.lineup, self._LEARNING_SEED, self._PRACTICE)

    def __decide(self, view: View, by_tables: _ByTables | None = None) -> ArrayLike:
        if (weights := self._weights_to_judge_by(view)) is not None:
            return look_ahead(view, weights)
        if by_tables is None:
            return view.default
        from ._expert.preparing import prepared_duel  # Only the tables need Numba.

        answers, [games] = np.zeros(len(view), np.int8), view.asked.nonzero()
        duel = prepared_duel(view.rules, view.character.name, view.characters[1 - view.seat].name)
        answers[games] = by_tables(duel, games).view(np.int8)
        return answers
