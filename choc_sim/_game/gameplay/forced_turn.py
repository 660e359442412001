"""One turn of a duel with its move and its defence face given, for those who need exact odds."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..machines.interpreter import Interpreter
from ..machines.lanes import Lanes, Operand, Width, where
from ..machines.records import Records, blank
from ..tables.rulebook import Character, Rulebook
from .actions import Tabletop
from .clauses import FACES, Structure
from .seating import Habits, lineup_numbers, rule_numbers, seat_numbers
from .state import NONE, Games, State, Totals
from .turn import Turn, set_up

# Enough to hide the cost of calling NumPy, and few enough to stay in the CPU's caches.
_MOST_LANES = 1 << 15


class Aftermath(NamedTuple):
    """The last axes are (position, move, face). The moves are no series, the board, the power."""

    lives: NDArray[np.int16]
    manas: NDArray[np.int16]
    """Both start with an axis for the attacker and the defender."""
    lost: NDArray[np.int16]
    """By the defender, to the damage that got through."""


def after_every_move(
    rules: Rulebook, players: Sequence[Character], lives: NDArray[Any], manas: NDArray[Any]
) -> Iterator[Aftermath]:
    """The first player attacks the second, with no cards and no abilities.

    `lives` and `manas` broadcast to (2, positions), which are played a few hundred at a time. Where
    the power cannot be paid, that move claims nothing.
    """
    structure = Structure.of(rules, 2)
    habits = Habits(decides=frozenset({"power"}))
    seats = [seat_numbers(rules, structure, player, habits) for player in players]
    numbers = lineup_numbers(structure, rule_numbers(rules, structure), seats)
    numbers["rules"]["hand_size"] = 0
    for sentence in structure.sentences:
        numbers["seats"]["users"][..., structure.places[sentence.clause].position] = 0
    starts = np.concatenate(np.broadcast_arrays(lives, manas)).astype(np.int16)
    positions, moves = starts.shape[1], len(players[0].series) + 2
    size = min(positions, _MOST_LANES // (moves * FACES))
    machine = _Forcing(structure, numbers, (size, moves, FACES))
    for first in range(0, positions, size):
        # The last position fills any lanes that are left over.
        ends = machine.play(starts.take(range(first, first + size), axis=1, mode="clip"))
        ends = ends[:, : positions - first]
        yield Aftermath(ends[:2], ends[2:4], ends[4])


class _Forcing(Interpreter):
    """Its lanes have the shape (position, move, face)."""

    def __init__(self, structure: Structure, numbers: Records, shape: tuple[int, int, int]) -> None:
        self._shape, (self._position, moves, faces) = shape, np.indices(shape).reshape(3, -1)
        sizes = structure.sizes(len(moves))
        state, totals = blank(State.dtype(sizes)), blank(Totals.dtype(sizes))
        super().__init__(len(moves), {"state": state, "numbers": numbers, "totals": totals})
        move, self._face = (Lanes(self, Width(8), row.astype(np.int8)) for row in (moves, faces))
        self._power = move == shape[1] - 1
        self._series = where(self._power, NONE, move + NONE)
        self._table, self._lost = Tabletop.of(Games(self, structure)), self.number(0)
        self._table.games.state.wanted = -1
        set_up(self._table, self.number(0), self.number(0))

    def play(self, starts: NDArray[np.int16]) -> NDArray[np.int16]:
        """From the two lives and the two manas to the same, and then the life lost."""
        games = self._table.games
        first, second = (seat.state for seat in games.seats())
        first.life, second.life, first.mana, second.mana = (
            Lanes(self, Width(16), row[self._position]) for row in starts
        )
        first.in_game = second.in_game = -1
        games.state.pool = games.rules.mana_pool - first.mana - second.mana
        _ForcedTurn(self._table, self._series, self._face).play(games.state.wanted)
        rows = first.life, second.life, first.mana, second.mana, self._lost
        return np.array([self.values(row).reshape(self._shape) for row in rows], np.int16)

    def pause(self) -> None:
        super().pause()
        self._table.games.state.question.answer = self._power & 1

    def note(self, event: str, games: Lanes, **details: Any) -> None:
        super().note(event, games)
        if event == "damage":
            self._lost = details["lost"]


class _ForcedTurn(Turn):
    def __init__(self, table: Tabletop, series: Lanes, face: Lanes) -> None:
        super().__init__(table, *table.games.seats())
        self._forced_series, self._forced_face = series, face

    def claim(self, rolling: Lanes, aim: Lanes, way: Operand, purpose: int) -> Lanes:
        return self._forced_series

    def roll_defence(self) -> Lanes:
        return self._forced_face
