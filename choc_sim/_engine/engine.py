"""The engine's front door: plays a line-up's games, a batch at a time."""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .._game.rules import Rules
from .._game.tally import Tally
from . import batch
from .asking import ask
from .kernels.counting import DRAW, TIMEOUT, count_games, take_counts
from .kernels.setup import set_up
from .kernels.turn import play_on
from .match import Match
from .memory import Memory, borrow
from .moment import Moment, Witness
from .seating import Player, PreparedSeat, common_tables, prepare_seat
from .strategy import Strategy

__all__ = ["DRAW", "TIMEOUT", "Engine", "Outcomes", "Player", "warm_up"]

# Small batches stay in the CPU's caches; large ones spread the cost of calling a strategy.
_BATCH_SIZE, _BATCH_SIZE_WHEN_ASKING = 4096, batch.CAPACITY


class Outcomes(NamedTuple):
    winner: NDArray[np.int8]
    """By game: the winning seat from 0, `DRAW` or `TIMEOUT`."""
    turns: NDArray[np.int16]


class Engine:
    """Plays games under one set of rules. No result depends on `batch_size`."""

    def __init__(self, rules: Rules, seed: int, batch_size: int | None = None) -> None:
        if batch_size is not None and not 1 <= batch_size <= batch.CAPACITY:
            raise ValueError(f"batch_size must be from 1 to {batch.CAPACITY}")
        self._rules, self._seed, self._batch_size = rules, seed, batch_size
        self._tables = common_tables(rules)
        self._batch_type = batch.batch_type(sum(card.count for card in rules.cards.values()))
        self._prepared: dict[tuple[str, int, str | None], tuple[Strategy, PreparedSeat]] = {}

    def tally(
        self, players: Sequence[Player], games: range, blank: tuple[int, str] | None = None
    ) -> Tally:
        """Count these games. `blank` names a seat, and a card that does nothing in its hand."""
        match = Match(self._rules, self._seed, players, blank, self._prepare)
        with borrow(self._batch_type) as memory:
            for _ in self._play(match, memory, games):
                pass
            return self._take_tally(memory)

    def outcomes(self, players: Sequence[Player], games: range) -> Outcomes:
        match = Match(self._rules, self._seed, players, None, self._prepare)
        outcomes = Outcomes(np.empty(len(games), np.int8), np.empty(len(games), np.int16))
        with borrow(self._batch_type) as memory:
            for part in self._play(match, memory, games):
                span = slice(part.start - games.start, part.stop - games.start)
                outcomes.winner[span] = memory.winner[: len(part)]
                outcomes.turns[span] = memory.final["turns"][: len(part)]
            self._take_tally(memory)
        return outcomes

    def watch(self, players: Sequence[Player], game: int) -> Iterator[Moment]:
        """One game, phase by phase."""
        match = Match(self._rules, self._seed, players, None, self._prepare)
        memory = Memory(self._batch_type)
        witness = Witness(match, memory)
        memory.seat(self._tables, [seat.tables for seat in match.seats], watched=True)
        set_up(memory.batches, match.game_stream, game, 1)
        while play_on(memory.batches):
            yield witness.moment()
            decides = memory.anyone_asked and memory.seats["decides"][memory.decider, memory.phase]
            witness.note_answer(ask(match, memory) if decides else memory.answer)

    def _play(self, match: Match, memory: Memory, games: range) -> Iterator[range]:
        """Play batch after batch, and yield each one's games while they are still in memory."""
        memory.seat(self._tables, [seat.tables for seat in match.seats])
        asking = any(seat.decides for seat in match.seats)
        size = self._batch_size or (_BATCH_SIZE_WHEN_ASKING if asking else _BATCH_SIZE)
        for first, stop in pairwise((*games[::size], games.stop)):
            set_up(memory.batches, match.game_stream, first, stop - first)
            while play_on(memory.batches):
                ask(match, memory)
            count_games(memory.batches)
            yield range(first, stop)

    def _prepare(self, player: Player, blank: str | None) -> PreparedSeat:
        key = player.character, id(player.strategy), blank
        if key not in self._prepared:
            rules = self._rules if blank is None else self._rules.with_blank(blank)
            # Holding the strategy keeps its id from being reused.
            self._prepared[key] = player.strategy, prepare_seat(rules, player)
        return self._prepared[key][1]

    def _take_tally(self, memory: Memory) -> Tally:
        players, cards = memory.players.item(), len(self._rules.cards)
        tally = Tally.empty(players, cards, memory.longest.item())
        take_counts(memory.batches, memory.flat_counts, _places(players, cards), tally.counts)
        return tally


def warm_up() -> None:
    """Compile the kernels that every run needs, or load them from disk."""
    rules = Rules.default()
    players = [Player(name, Strategy(), "default") for name in list(rules.characters)[:2]]
    Engine(rules, seed=0).tally(players, range(1))


@cache
def _places(players: int, cards: int) -> NDArray[np.int64]:
    """Where each number of a `Tally` lies in a batch's counts, laid flat."""
    numbered = np.arange(batch.COUNTS.itemsize // 8).view(batch.COUNTS)[0]
    places = Tally.empty(players, cards, len(numbered["lengths"]) - 1)
    for name in batch.COUNTS.names or ():
        wanted, field = getattr(places, name), numbered[name]
        if name == "actions":
            field = field.swapaxes(1, 2)
        wanted[...] = field[tuple(map(slice, wanted.shape))]
    return places.counts
