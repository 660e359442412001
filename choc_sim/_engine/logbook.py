"""Plays a line-up's first games, and keeps each game or decision apart instead of adding them up.

The tally comes with them, so that a caller can tell whether they are the games that it knows.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import lru_cache, reduce
from typing import Any, NamedTuple, cast

import numpy as np
from numpy.typing import NDArray

from .._game.gameplay.clauses import Structure
from .._game.gameplay.counting import tally_of
from .._game.gameplay.state import DECISIONS, Decision
from .._game.machines.lanes import BLOCK
from .._game.tally import Tally
from .asking import Player, ask
from .batch import Asking, Batch, Blocks, Ints
from .engine import Engine
from .lineup import ReadySeat
from .view import View


class GameLog(NamedTuple):
    """The last axis is the games. Life and mana are those at the end."""

    winner: NDArray[np.int8]
    turns: NDArray[np.int16]
    life: Ints
    """By seat, as are the rest."""
    mana: Ints
    copies_dealt: Ints
    """By seat and card."""
    uses: Ints
    """By seat and source, as in a tally."""


class Taken(NamedTuple):
    """One decision in many games. Arrays are by game, and hold only where `view.asked`."""

    decision: Decision
    view: View
    games: NDArray[np.int64]
    default: Ints
    answer: Ints
    worths: NDArray[Any] | None
    """By series, if the strategy gave those in place of an aim. `answer` then means nothing."""


class Logbook(Engine):
    def log_games(self, players: Sequence[Player], count: int) -> tuple[Tally, GameLog]:
        """They need machine code of their own, which is compiled at the first call."""
        lineup = self.lineup(players)
        lineup = replace(lineup, structure=_logged(lineup.structure))
        batches = self._play(lineup, players, range(count))
        tallies, logs = zip(*((self._tally(each), _log_of(each)) for each in batches), strict=True)
        fields = (np.concatenate(parts, axis=-1) for parts in zip(*logs, strict=True))
        return _summed(tallies), GameLog(*fields)

    def log_decisions(
        self, players: Sequence[Player], count: int, note: Callable[[Taken], None]
    ) -> Tally:
        """`note` gets each game's decisions in order, those left to the default included."""
        lineup = self.lineup(players)

        def answer(player: Player, batch: Batch, question: Asking) -> None:
            view = View(batch, question)
            default, games = view.default, batch.games_of(question)
            is_own = question.decision in lineup.seats[question.seat].habits.decides
            worths = ask(player, batch, question) if is_own else None
            given = batch.read(question.blocks, "question", "answer")
            note(Taken(cast(Decision, question.decision), view, games, default, given, worths))

        halting = replace(lineup, seats=list(map(_always_asked, lineup.seats)))
        return _summed(map(self._tally, self._play(halting, players, range(count), answer)))

    def _tally(self, batch: Batch) -> Tally:
        return tally_of(batch.totals, batch.endings("turns"), self._rules)


@lru_cache(maxsize=64)
def _logged(structure: Structure) -> Structure:
    return replace(structure, is_logged=True)


def _always_asked(seat: ReadySeat) -> ReadySeat:
    numbers = seat.numbers.copy()
    numbers["decides"][: len(DECISIONS)] = -1
    return replace(seat, habits=seat.habits._replace(decides=frozenset(DECISIONS)), numbers=numbers)


def _log_of(batch: Batch) -> GameLog:
    winner, turns = batch.endings("winner").copy(), batch.endings("turns").copy()
    blocks = Blocks.of(np.arange(-(-len(turns) // BLOCK), dtype=np.int64))
    by_seat = (batch.read(blocks, "players", name) for name in GameLog._fields[2:])
    return GameLog(winner, turns, *(rows[..., : len(turns)] for rows in by_seat))


def _summed(tallies: Iterable[Tally]) -> Tally:
    return reduce(Tally.__add__, tallies)
