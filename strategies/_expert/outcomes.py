"""Effects as compiled code reads them."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from choc_sim import compiled

from .effects import Effect

OUTCOME = np.dtype([("chance", "f4"), *((field, "i4") for field in Effect._fields)])
"""An effect with its chance. Amounts are in cells of the grid."""
Outcome = Any


class Moves(NamedTuple):
    outcomes: NDArray[np.void]
    starts: NDArray[np.int64]
    """Shape (moves + 1,): where each move's outcomes begin."""


@compiled
def damage_dealt(outcome: Outcome, pending: int) -> int:
    """What the defender loses, with this much more dice damage pending."""
    unblocked = max(pending + outcome.dice_damage - outcome.block, 0)
    if outcome.block_percent:
        unblocked -= unblocked * outcome.block_percent // 100
    return int(outcome.sure_damage + unblocked)


@compiled
def mana_after(outcome: Outcome, mana: int, their_mana: int, pool: int) -> tuple[int, int]:
    """The attacker's and the defender's. Nobody takes more than there is."""
    gained = max(min(outcome.mana, pool), -mana)
    mana += gained
    their_mana = max(their_mana + min(outcome.their_mana, pool - gained), 0)
    stolen = max(min(outcome.steal, their_mana), -mana)
    return mana + stolen, their_mana - stolen
