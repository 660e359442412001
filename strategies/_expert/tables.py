"""Value iteration for a duel in which each turn of dice comes with a card drawn at random.

A table's axes are the attacker's mana, the defender's mana, the attacker's life and the defender's
life. Its values are the attacker's, from about -1 (lost) to about 1 (won). Sums run in a fixed
order, so every CPU gets the same bits.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from choc_sim import compiled

from .outcomes import ZERO, Floats, Outcome, Outcomes, damage_dealt, mana_after
from .side import Side

# Looking further ahead changes next to no choice, and a fixed count ends even if games do not.
_ROUNDS = 10
# Each cell of the winner's life adds this, so that a hopeless or a won game is still played well.
_MARGIN = np.float32(1e-3)
# Tables are kept as 16-bit integers, of which twice as many fit in the CPU's caches.
STORED_WIN = np.float32(30_000)
_ONLY_MOVE = np.ones((1, 1), np.float32)


class Tables(NamedTuple):
    turn_over: NDArray[np.int16]
    """The value once the attacker's turn is over."""
    before_dice: NDArray[np.int16]
    """The value with the dice and the defence still to come, but no card."""
    aim: NDArray[np.uint8]
    """The best aim there."""
    extra_aim: NDArray[np.uint8]


def solve(first: Side, second: Side, both_can_fall: bool) -> tuple[Tables, Tables]:
    life, their_life = np.indices(first.shape[2:], np.float32)
    lead = (life - their_life) / np.maximum(life + their_life, 1)
    turn_over = np.broadcast_to(lead, first.shape).copy()
    for side in (first, second) * _ROUNDS:
        turn_over = _turn_earlier(side, turn_over, both_can_fall)
    earlier = _turn_earlier(first, turn_over, both_can_fall)
    return _tables(first, turn_over, both_can_fall), _tables(second, earlier, both_can_fall)


def _turn_earlier(side: Side, turn_over: Floats, both_can_fall: bool) -> Floats:
    """The other side's `turn_over`, given this side's."""
    pool = side.grid.pool
    _mark_ends(turn_over, both_can_fall)
    before_dice = _best_mix(turn_over, *side.series, side.aims, pool)[0]
    _mark_ends(before_dice, both_can_fall)
    value = _best_mix(before_dice, *side.any_card, _ONLY_MOVE, pool)[0]
    power = _best_mix(turn_over, *side.power, _ONLY_MOVE, pool)[0]
    np.maximum(value[side.cost :], power[side.cost :], out=value[side.cost :])
    return np.asarray(np.negative(value.transpose(1, 0, 3, 2), order="C"))


def _tables(side: Side, turn_over: Floats, both_can_fall: bool) -> Tables:
    _mark_ends(turn_over, both_can_fall)
    before_dice, aim = _best_mix(turn_over, *side.series, side.aims, side.grid.pool)
    _mark_ends(before_dice, both_can_fall)
    extra_aim = _best_mix(turn_over, *side.series, side.extra_aims, side.grid.pool)[1]
    # Damage that should kill may yet be stopped.
    aim[..., 0], extra_aim[..., 0] = aim[..., 1], extra_aim[..., 1]
    return Tables(_stored(turn_over), _stored(before_dice), aim, extra_aim)


def _mark_ends(table: Floats, both_can_fall: bool) -> None:
    lives, their_lives = table.shape[2:]
    table[..., 0, :] = -1 - _MARGIN * np.arange(their_lives, dtype=np.float32)
    table[..., :, 0] = 1 + _MARGIN * np.arange(lives, dtype=np.float32)
    table[..., 0, 0] = 0 if both_can_fall else 1


def _stored(table: Floats) -> NDArray[np.int16]:
    return np.asarray(np.rint(table * STORED_WIN), np.int16)


@compiled
def _best_mix(
    after: Floats, outcomes: Outcomes, starts: NDArray[np.int64], mixes: Floats, pool: int
) -> tuple[Floats, NDArray[np.uint8]]:
    """The value of the best mix, and its row. `mixes` has a chance for each of the moves."""
    manas, their_manas, lives, their_lives = after.shape
    best = np.empty(after.shape, np.float32)
    chosen = np.empty(after.shape, np.uint8)
    # One pair of mana counts at a time stays in the CPU's caches.
    values = np.empty((len(starts) - 1, lives, their_lives), np.float32)
    for mana in range(manas):
        for their_mana in range(their_manas):
            values.fill(0)
            held = np.float32(mana), np.float32(their_mana)
            left = np.float32(max(pool - mana - their_mana, 0))
            for move in range(len(values)):
                for outcome in outcomes[starts[move] : starts[move + 1]]:
                    own, theirs = mana_after(outcome, held[0], held[1], left)
                    plane = after[min(int(own), manas - 1), min(int(theirs), their_manas - 1)]
                    _add_outcome(plane, outcome, values[move])
            _keep_best(values, mixes, best[mana, their_mana], chosen[mana, their_mana])
    return best, chosen


@compiled
def _add_outcome(after: Floats, outcome: Outcome, total: Floats) -> None:
    """Add the outcome's share to the value of each pair of lives."""
    lives, their_lives = total.shape
    damage = int(damage_dealt(outcome, ZERO))
    shift, chance = int(outcome.their_heal) - damage, outcome.chance
    # The defender's lives fall in three runs. Unsigned indices let each loop be vectorised.
    end = np.uint64(their_lives)
    survives = np.uint64(min(damage + 1, their_lives))
    heals_fully = max(np.uint64(max(min(their_lives - shift, their_lives), 0)), survives)
    for life in range(1, lives):
        row = min(max(life + int(outcome.life), 0), lives - 1)
        killed, healed = chance * after[row, 0], chance * after[row, their_lives - 1]
        for theirs in range(survives):
            total[life, theirs] += killed
        for theirs in range(survives, heals_fully):
            total[life, theirs] += chance * after[row, np.uint64(np.int64(theirs) + shift)]
        for theirs in range(heals_fully, end):
            total[life, theirs] += healed


@compiled
def _keep_best(values: Floats, mixes: Floats, best: Floats, chosen: NDArray[np.uint8]) -> None:
    size = best.size
    values, best, chosen = values.reshape(-1, size), best.reshape(size), chosen.reshape(size)
    mean = np.empty(size, np.float32)
    best.fill(-np.inf)
    for mix in range(len(mixes)):
        mean.fill(0)
        for move in range(len(values)):
            chance = mixes[mix, move]
            for cell in range(size):
                mean[cell] += chance * values[move, cell]
        for cell in range(size):
            earlier = chosen[cell]
            chosen[cell] = np.uint8(mix) if mean[cell] > best[cell] else earlier
            best[cell] = max(mean[cell], best[cell])
