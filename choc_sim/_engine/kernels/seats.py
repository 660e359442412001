"""Who is still in the game, who attacks whom, and when a game ends."""

import numpy as np

from ..batch import DRY_POOL, NOBODY, Batch
from ..jit import kernel
from .deck import discard_all
from .rows import copy, fill


@kernel
def find_defenders(batch: Batch) -> bool:
    """Each attacker faces the next living seat. False if this seat moves in no game."""
    attacker = batch.attacker = batch.step % batch.players
    unopposed, own_life = batch.mask, batch.life[attacker]
    for lane in range(batch.lanes):
        moves = (batch.running[lane] != 0) & (own_life[lane] > 0)
        unopposed[lane] = moves
        batch.turns[lane] += moves
    fill(batch, batch.defender, NOBODY)
    batch.defends[attacker] = anyone_moves = False
    for distance in range(1, batch.players):
        seat = np.int16((attacker + distance) % batch.players)
        life, found = batch.life[seat], np.int16(0)
        for lane in range(batch.lanes):
            defends = (unopposed[lane] != 0) & (life[lane] > 0)
            nearer = batch.defender[lane]
            batch.defender[lane] = seat if defends else nearer
            unopposed[lane] &= ~defends
            found = np.int16(found | defends)
        batch.defends[seat] = found
        anyone_moves |= bool(found)
    return anyone_moves


@kernel
def end_turn(batch: Batch) -> None:
    survivors = batch.index
    fill(batch, survivors, 0)
    for seat in range(batch.players):
        _eliminate(batch, seat)
    max_turns = batch.rules.max_turns
    for lane in range(batch.lanes):
        dry = (batch.running[lane] != 0) & (batch.pool[lane] == 0)
        batch.marks[lane] |= np.int16(DRY_POOL) if dry else np.int16(0)
        batch.running[lane] &= (survivors[lane] > 1) & (batch.turns[lane] < max_turns)


@kernel
def _eliminate(batch: Batch, seat: int) -> None:
    """Count the seat among the survivors, or give its mana and cards back."""
    life, mana, alive, survivors = batch.life[seat], batch.mana[seat], batch.mask, batch.index
    fallen = np.int16(0)
    for lane in range(batch.lanes):
        lives = life[lane] > 0
        alive[lane] = lives
        survivors[lane] += lives
        fallen = np.int16(fallen | ~lives & (batch.defender[lane] != NOBODY))
    if fallen:
        for lane in range(batch.lanes):
            returned = mana[lane] * (alive[lane] == 0)
            mana[lane] -= returned
            batch.pool[lane] += returned
        copy(batch, alive, batch.count)
        discard_all(batch, seat, batch.count)
