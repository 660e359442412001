"""Every position of a duel without cards, and where each move leads from it.

A turn's effect on the lives does not depend on the mana, nor the reverse. So a table of positions
has a row for each pair of lives and a column for each pair of manas, and each moves on its own.
"""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from ..._base import limits
from ..._base.compiling import compiled
from ..._game.dice import Flags, Floats
from ..._game.gameplay.clauses import FACES
from ..._game.gameplay.forced_turn import after_every_move
from ..._game.rules import Rules

Integers = NDArray[np.signedinteger[Any]]
Indices = NDArray[np.uint32]

# Positions worked on together: their arrays should stay in the cache.
BLOCK = 8192
# The last rows of a table stand for games that are over.
ENDINGS = 3
FIRST_WINS, SECOND_WINS, DRAW = range(-ENDINGS, 0)
# The move axis of every array: claiming nothing, the board in order, the power.
NOTHING, SERIES, DICE, POWER = 0, slice(1, -1), slice(0, -1), -1


class Positions(NamedTuple):
    """Cells of a table that has a row for each pair of lives, a column for each pair of manas."""

    rows: Indices
    columns: Indices


class Policy(Protocol):
    def chances(self, turn: int, positions: Positions) -> Floats:
        """(move, position): how likely the mover's part of the turn is to end with each move."""


class Duel:
    """Two characters under one set of rules."""

    def __init__(self, rules: Rules, names: tuple[str, ...]) -> None:
        self.rules = rules
        self.characters = tuple(map(rules.character, names))
        pool = rules.game.mana_pool
        self._most_life = tuple(c.start_life + rules.readings.overheal for c in self.characters)
        self.lives: Integers = np.indices(self._most_life).reshape(2, -1) + 1
        """(seat, row), without the endings."""
        first, both = np.triu_indices(pool + 1)
        self.manas: Integers = np.array([first, both - first])
        """(seat, column)"""
        self.shape = self.lives.shape[1] + ENDINGS, self.manas.shape[1]
        self._column = np.zeros((pool + 1, pool + 1), np.uint32)
        self._column[first, both - first] = np.arange(self.shape[1])
        self.next_rows, self.next_columns = zip(*map(self._successors, range(2)), strict=True)
        """For each seat to move, (row or column, move, defence face)."""

    @property
    def start(self) -> Positions:
        game = self.rules.game
        first = min(game.start_mana[0], game.mana_pool)
        second = min(game.start_mana[1], game.mana_pool - first)
        lives = [[character.start_life] for character in self.characters]
        return self.locate(np.array(lives), np.array([[first], [second]]))

    def locate(self, lives: Integers, manas: Integers) -> Positions:
        """The positions with these lives and manas, each given as (seat, position)."""
        return Positions(self._row(lives[0], lives[1]), self._column[manas[0], manas[1]])

    def blocks(self, rows: NDArray[np.intp]) -> Iterator[Positions]:
        """Every position of these rows, a few whole rows at a time."""
        columns = np.arange(self.shape[1], dtype=np.uint32)
        size = max(1, BLOCK // len(columns))
        for first in range(0, len(rows), size):
            block = rows[first : first + size].astype(np.uint32)
            yield Positions(block.repeat(len(columns)), np.tile(columns, len(block)))

    def can_pay(self, seat: int, positions: Positions) -> Flags:
        mana: Integers = self.manas[seat, positions.columns]
        return mana >= self.characters[seat].power_cost

    def move_values(self, seat: int, positions: Positions, ahead: Floats) -> Floats:
        """(move, position): the mean, over the defence die, of what `ahead` holds a turn later."""
        return _gather(ahead, self.next_rows[seat], self.next_columns[seat], *positions)

    def spread(self, seat: int, positions: Positions, chances: Floats, ahead: Floats) -> None:
        """Add `chances` (move, position) to the cells of `ahead` that those moves lead to."""
        _scatter(ahead, self.next_rows[seat], self.next_columns[seat], *positions, chances)

    def _successors(self, seat: int) -> tuple[Indices, Indices]:
        # Turns seat order into attacker and defender, and back.
        turned = slice(None, None, -1 if seat else 1)
        rules = self.rules.only({character.name for character in self.characters})
        players = self.characters[turned]
        enough_mana = np.array([[players[0].power_cost], [0]])
        rows = [
            self._row(*after.lives[turned])
            for after in after_every_move(rules, players, self.lives[turned], enough_mana)
        ]
        # Mana matters only after a turn that both survive.
        sturdy = [replace(player, start_life=limits.AMOUNT + 1) for player in players]
        enough_life = np.full((2, 1), limits.AMOUNT + 1)
        columns = [
            self._column[tuple(after.manas[turned])]
            for after in after_every_move(rules, sturdy, enough_life, self.manas[turned])
        ]
        return np.concatenate(rows), np.concatenate(columns)

    def _row(self, first: Integers, second: Integers) -> Indices:
        both_alive = (first - 1).astype(np.int32) * self._most_life[1] + second - 1
        rows = np.select(
            [(first > 0) & (second > 0), first > 0, second > 0],
            [both_alive, FIRST_WINS, SECOND_WINS],
            DRAW,
        )
        return np.array(rows % self.shape[0], np.uint32)


@compiled
def _gather(
    ahead: Floats, next_rows: Indices, next_columns: Indices, rows: Indices, columns: Indices
) -> Floats:
    values = np.empty((next_rows.shape[1], len(rows)))
    for move in range(len(values)):
        for i in range(len(rows)):
            row, column = rows[i], columns[i]
            total = 0.0
            for face in range(FACES):
                total += ahead[next_rows[row, move, face], next_columns[column, move, face]]
            values[move, i] = total * (1 / FACES)
    return values


@compiled
def _scatter(
    ahead: Floats,
    next_rows: Indices,
    next_columns: Indices,
    rows: Indices,
    columns: Indices,
    chances: Floats,
) -> None:
    for move in range(len(chances)):
        for i in range(len(rows)):
            row, column = rows[i], columns[i]
            share = chances[move, i] / FACES
            if share > 0:
                for face in range(FACES):
                    ahead[next_rows[row, move, face], next_columns[column, move, face]] += share
