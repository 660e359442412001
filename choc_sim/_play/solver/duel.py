"""Every position of a duel without cards, and where each move leads from it.

A turn's effect on the lives does not depend on the mana, nor the reverse. So a table of positions
has a row for each pair of lives and a column for each pair of manas, and each moves on its own.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from ..._base.compiling import compiled
from ..._game.dice import Flags, Floats
from ..._game.rules import Character, Face, Readings, Rules

Integers = NDArray[np.signedinteger[Any]]
Indices = NDArray[np.uint32]

FACES = 6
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


@dataclass(frozen=True)
class Move:
    """How the attacker's part of a turn ends: with no series, with a series, or with the power."""

    defended: bool
    """Whether the defender rolls its die."""
    cost: int = 0
    mana: int = 0
    heal: int = 0
    damage: int = 0
    blockable: bool = False
    steal: int = 0
    drain: int = 0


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
        moves = moves_of(self.characters[seat], self.rules.readings)
        rows = np.empty((self.lives.shape[1], len(moves), FACES), np.uint32)
        columns = np.empty((self.manas.shape[1], len(moves), FACES), np.uint32)
        for m, move in enumerate(moves):
            for f, face in enumerate(self.characters[1 - seat].defence):
                rows[:, m, f], columns[:, m, f] = self._after(
                    seat, move, face if move.defended else Face()
                )
        return rows, columns

    def _after(self, seat: int, move: Move, face: Face) -> tuple[Indices, Indices]:
        # Turns seat order into attacker and defender, and back.
        turned = slice(None, None, -1 if seat else 1)
        lives = lives_after(
            move,
            face,
            tuple(self.lives[turned]),
            self._most_life[turned],
            self.rules.readings.dying_counter,
        )
        manas = manas_after(move, face, tuple(self.manas[turned]), self.rules.game.mana_pool)
        return self._row(*lives[turned]), self._column[manas[turned]]

    def _row(self, first: Integers, second: Integers) -> Indices:
        both_alive = (first - 1) * self._most_life[1] + second - 1
        rows = np.select(
            [(first > 0) & (second > 0), first > 0, second > 0],
            [both_alive, FIRST_WINS, SECOND_WINS],
            DRAW,
        )
        return np.array(rows % self.shape[0], np.uint32)


def moves_of(character: Character, readings: Readings) -> list[Move]:
    claims = [
        Move(
            defended=readings.defence_on_miss or series.damage > 0,
            mana=series.mana,
            heal=series.heal,
            damage=series.damage,
            blockable=not series.unblockable,
        )
        for series in character.series.values()
    ]
    power = Move(
        defended=readings.defence_after_power,
        cost=character.power_cost,
        heal=character.power.heal,
        damage=character.power.damage,
        steal=character.power.steal,
        drain=character.power.drain,
    )
    return [Move(defended=readings.defence_on_miss), *claims, power]


def lives_after(
    move: Move,
    face: Face,
    lives: tuple[Integers, ...],
    most: tuple[int, ...],
    dying_counter: bool,
) -> tuple[Integers, Integers]:
    """The attacker's and the defender's life after the turn. Healing stops at `most`."""
    attacker, defender = lives
    damage = move.damage
    if move.blockable:
        damage = max(0, damage - face.block)
        damage -= damage * face.block_percent // 100
    attacker = np.minimum(attacker + move.heal, most[0])
    defender = defender - damage
    survives = defender > 0
    return (
        attacker - face.counter * (survives | dying_counter),
        np.minimum(defender + face.heal * survives, most[1]),
    )


def manas_after(
    move: Move, face: Face, manas: tuple[Integers, ...], pool: int
) -> tuple[Integers, Integers]:
    """The attacker's and the defender's mana after a turn that both survive."""
    attacker, defender = manas
    # Where the power cannot be paid the result is never used, but must still be a position.
    attacker = np.maximum(attacker - move.cost, 0)
    attacker = np.minimum(attacker + move.mana, pool - defender)
    defender = np.minimum(defender + face.mana, pool - attacker)
    attacker, defender = _rob(attacker, defender, move.steal, move.drain)
    defender, attacker = _rob(defender, attacker, face.steal, face.drain)
    return attacker, defender


def _rob(thief: Integers, victim: Integers, steal: int, drain: int) -> tuple[Integers, Integers]:
    stolen = np.minimum(victim, steal)
    return thief + stolen, np.maximum(victim - stolen - drain, 0)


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
