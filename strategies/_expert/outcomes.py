"""Effects as compiled code reads them.

Amounts are whole numbers held in 32-bit floats. Numba would widen integers to 64 bits, for which
most CPUs lack the vector instructions.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from choc_sim import compiled

from .effects import Effect

OUTCOME = np.dtype((np.record, [(field, "f4") for field in ("chance", *Effect._fields)]))
"""An effect with its chance. Amounts are in cells of the grid."""
ZERO, ONE, _HUNDRED = np.float32(0), np.float32(1), np.float32(100)

Amount = Any
Outcome = Any
Outcomes = NDArray[np.void]
Floats = NDArray[np.float32]


class Moves(NamedTuple):
    outcomes: Outcomes
    """Move after move, each from its least likely outcome to its likeliest."""
    starts: NDArray[np.int64]
    """Shape (moves + 1,): where each move's outcomes begin."""


@compiled
def damage_dealt(outcome: Outcome, pending: Amount) -> Amount:
    """What the defender loses, with this much more dice damage pending."""
    unblocked = max(pending + outcome.dice_damage - outcome.block, ZERO)
    return outcome.sure_damage + unblocked - np.floor(unblocked * outcome.block_percent / _HUNDRED)


@compiled
def mana_after(
    outcome: Outcome, mana: Amount, their_mana: Amount, pool: Amount
) -> tuple[Amount, Amount]:
    """The attacker's and the defender's. Nobody takes more than there is."""
    gained = max(min(outcome.mana, pool), -mana)
    mana += gained
    their_mana = max(their_mana + min(outcome.their_mana, pool - gained), ZERO)
    stolen = max(min(outcome.steal, their_mana), -mana)
    return mana + stolen, their_mana - stolen
