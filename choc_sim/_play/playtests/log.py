"""A log of real games, as it was understood. Seats count from 0, in the order of its columns."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import permutations
from typing import Literal, NamedTuple

Unit = Literal["turns", "rounds"]
"""A turn is one player's move. In a round, every player moves once."""
Seating = tuple[str, ...]
"""Characters in playing order."""
Order = tuple[int, ...]
"""Seats in playing order."""


class Game(NamedTuple):
    characters: tuple[str, ...]
    winner: int | None
    """None for a draw."""
    players: tuple[str, ...] = ()
    """One name for each seat, which may be empty, or none at all."""
    first: int | None = 0
    """Who started, if that is known."""
    length: int | None = None
    life: int | None = None
    """What the winner had left."""


@dataclass(frozen=True)
class Log:
    games: Sequence[Game]
    file: str = ""
    is_ordered: bool = True
    """Whether play went round in the order of the columns."""
    unit: Unit = "turns"
    unit_is_stated: bool = False
    """Whether the user gave the unit, rather than only a header."""
    has_starters: bool = False
    """Whether a column says who started."""
    rows: Sequence[int] = ()
    """Where each game stands in the file."""
    unfinished: Sequence[int] = ()
    """The rows of games that were abandoned or have no result. They are left out."""
    other_rows: Sequence[int] = ()
    other_columns: Sequence[str] = ()

    def orders(self, game: Game) -> tuple[Order, ...]:
        """The orders in which its seats may have played. All are taken to be equally likely."""
        return _orders(len(game.characters), game.first, self.is_ordered)

    def seatings(self, game: Game) -> tuple[Seating, ...]:
        """One for each of its `orders`."""
        return _seatings(game.characters, self.orders(game))


@cache
def _orders(players: int, first: int | None, is_ordered: bool) -> tuple[Order, ...]:
    seats = tuple(range(players))
    rotations = (seats[start:] + seats[:start] for start in seats)
    possible = rotations if is_ordered else permutations(seats)
    return tuple(order for order in possible if first in (None, order[0]))


@lru_cache(maxsize=4_096)
def _seatings(characters: tuple[str, ...], orders: tuple[Order, ...]) -> tuple[Seating, ...]:
    return tuple(tuple(characters[seat] for seat in order) for order in orders)
