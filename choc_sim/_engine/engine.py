"""The engine's front door: plays a line-up's games, and counts them or tells them."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial, reduce
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .._game.gameplay import luck
from .._game.gameplay.clauses import Structure
from .._game.gameplay.counting import tally_of
from .._game.gameplay.seating import rule_numbers, seat_numbers
from .._game.gameplay.state import DRAW, TIMEOUT
from .._game.gameplay.walkthrough import Answered, Event, Walkthrough
from .._game.machines.lanes import BLOCK
from .._game.machines.records import Records
from .._game.tables.rulebook import Rulebook
from .._game.tally import Tally
from .asking import Player, ask, habits_of
from .batch import MOST_WAITING, Asking, Batch, borrow
from .job import MOST_BLOCKS
from .kernel import kernel_for
from .lineup import ReadyLineup, ReadySeat

__all__ = ["DRAW", "TIMEOUT", "Engine", "Outcomes", "Player", "is_compiled"]

# Large batches spread the cost of calling a strategy; too large, they leave the CPU's caches.
_GAMES_WHEN_ASKING = 1024 * BLOCK

Blank = tuple[int, str]
"""A seat, and a card that does nothing in its hand. Its strategy is not told."""


class Outcomes(NamedTuple):
    winner: NDArray[np.int8]
    """By game: the winning seat from 0, `DRAW` or `TIMEOUT`."""
    turns: NDArray[np.int16]


def is_compiled(rules: Rulebook, players: int) -> bool:
    """Whether such games can start without a wait for the compiler."""
    return kernel_for(Structure.of(rules, players)).playing.is_compiled


class Engine:
    """Plays games under one set of rules. No result depends on `batch_size`."""

    def __init__(
        self,
        rules: Rulebook,
        seed: int,
        batch_size: int | None = None,
        structure: Structure | None = None,
        origin: Rulebook | None = None,
    ) -> None:
        """`structure` may be that of rules with more characters, whose code is then shared.

        `origin` is the rules that these are a variant of, from which a bot's learning may start.
        """
        if batch_size is not None and not 1 <= batch_size <= (MOST_WAITING - 1) * BLOCK:
            raise ValueError(f"no batch holds {batch_size} games")
        self._rules, self._seed, self._batch_size = rules, seed, batch_size
        self._origin = origin
        self._structures: dict[int, tuple[Structure, Records]] = {}
        if structure:
            self._structures[structure.players] = structure, rule_numbers(rules, structure)
        self._seats: dict[tuple[str, int, str | None, int], ReadySeat] = {}

    def tally(self, players: Sequence[Player], games: range, blank: Blank | None = None) -> Tally:
        """Count these games, of which there is at least one."""
        batches = self._play(self.lineup(players, blank), players, games)
        tallies = (tally_of(each.totals, each.endings("turns"), self._rules) for each in batches)
        return reduce(Tally.__add__, tallies)

    def outcomes(self, players: Sequence[Player], games: range) -> Outcomes:
        batches = self._play(self.lineup(players), players, games)
        endings = [[each.endings(field).copy() for field in Outcomes._fields] for each in batches]
        return Outcomes(*map(np.concatenate, zip(*endings, strict=True)))

    def watch(
        self, players: Sequence[Player], games: range, blank: Blank | None = None
    ) -> list[list[Event]]:
        """All that happens in each of these games, which lie in one block.

        Compiled code plays them for the strategies' answers, and the interpreter then tells them.
        """
        lineup, answers = self.lineup(players, blank), dict[int, Answered]()

        def note(player: Player, batch: Batch, question: Asking) -> None:
            worths = ask(player, batch, question)
            given = batch.answers_to(question)
            # The bot may use its array again.
            answers[question.when] = given, None if worths is None else worths.copy()

        [winners] = (
            each.endings("winner").copy() for each in self._play(lineup, players, games, note)
        )
        walkthrough = Walkthrough(lineup.structure, lineup.numbers(lineup.seats), games)
        stories = walkthrough.follow(lineup.streams[0], answers)
        assert walkthrough.winners == winners.tolist(), "the two machines disagree"
        return stories

    def lineup(self, players: Sequence[Player], blank: Blank | None = None) -> ReadyLineup:
        structure, numbers = self._structure(len(players))
        blanks = [blank[1] if blank and blank[0] == at else None for at in range(len(players))]
        seats = [self._seat(*seated, structure) for seated in zip(players, blanks, strict=True)]
        streams = luck.streams(self._seed, [player.character for player in players])
        imagined = partial(self._imagined_seats, players, structure)
        return ReadyLineup(self._rules, self._origin, structure, seats, numbers, streams, imagined)

    def _play(
        self,
        lineup: ReadyLineup,
        players: Sequence[Player],
        games: range,
        answer: Callable[[Player, Batch, Asking], object] = ask,
    ) -> Iterator[Batch]:
        """Play batch after batch, and yield each while its games are still in memory."""
        # Logged games are read once they end, so they too need a place for each block.
        asking = lineup.structure.is_logged or any(seat.habits.decides for seat in lineup.seats)
        size = self._batch_size or (_GAMES_WHEN_ASKING if asking else (MOST_BLOCKS - 1) * BLOCK)
        with borrow(kernel_for(lineup.structure)) as batch:
            batch.seat(lineup, lineup.numbers(lineup.seats), counting=True)
            for first, stop in pairwise((*games[::size], games.stop)):
                for question in batch.play(range(first, stop), asking=asking):
                    answer(players[question.seat], batch, question)
                yield batch

    def _structure(self, players: int) -> tuple[Structure, Records]:
        if players not in self._structures:
            structure = Structure.of(self._rules, players)
            self._structures[players] = structure, rule_numbers(self._rules, structure)
        return self._structures[players]

    def _seat(self, player: Player, blank: str | None, structure: Structure) -> ReadySeat:
        key = player.character, id(player.strategy), blank, structure.players
        if key not in self._seats:
            rules = self._rules
            character = rules.character(player.character)
            habits = habits_of(player, rules, character)
            numbers = seat_numbers(rules, structure, character, habits, blank)
            # Holding the strategy keeps its id from being reused.
            self._seats[key] = ReadySeat(player, rules, character, habits, numbers)
        return self._seats[key]

    def _imagined_seats(
        self, players: Sequence[Player], structure: Structure, own: int
    ) -> list[ReadySeat]:
        imagined = []
        for player in players:
            seat = self._seat(players[own]._replace(character=player.character), None, structure)
            numbers = seat.numbers.copy()
            numbers["decides"] = 0
            imagined.append(replace(seat, numbers=numbers))
        return imagined
