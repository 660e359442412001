"""One turn without cards, applied to arrays of positions.

A turn's effect on the lives does not depend on the mana, nor the reverse. So each has its own
function here, and its own small table in `Duel`.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._rules.model import Character, Face, Readings

Integers = NDArray[np.signedinteger[Any]]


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


# The move axis of every array: claiming nothing, the board in order, the power.
NOTHING, SERIES, DICE, POWER = 0, slice(1, -1), slice(0, -1), -1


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
