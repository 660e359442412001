"""Addressed randomness: every random number is a hash of a game's key, the step and a purpose.

Nothing is consumed, so a game is the same in any batch, and variants and bots share their luck.
"""

import numpy as np

from ..batch import Batch
from ..jit import inline, kernel

# Purposes. A draw of several cards adds the number of each.
SERIES, EXTRA_SERIES, DEFENCE, REPLACEMENT = range(4)
DRAW, _DEAL, _CARDS_PER_SEAT = 32, 64, 32
_PURPOSES = 256

_GOLDEN_RATIO = np.uint64(0x9E3779B97F4A7C15)


@inline
def deal_purpose(seat: int, card: int) -> int:
    return _DEAL + seat * _CARDS_PER_SEAT + card


@inline
def branch(key: np.uint64, number: int) -> np.uint64:
    """The `number`-th independent key under this one, by SplitMix64."""
    bits = key + np.uint64(number + 1) * _GOLDEN_RATIO
    bits = (bits ^ bits >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ bits >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
    return bits ^ bits >> np.uint64(31)


@kernel
def give_keys(batch: Batch, stream: np.uint64, first: int, lane: int, count: int) -> None:
    """Key `count` lanes from `lane` on with the stream's keys from number `first` on."""
    low, high = batch.key_low[lane:], batch.key_high[lane:]
    for offset in range(count):
        key = branch(stream, first + offset)
        low[offset], high[offset] = np.uint32(key), np.uint32(key >> np.uint64(32))


@kernel
def draw_luck(batch: Batch, purpose: int) -> None:
    """Fill `batch.luck` with uniform 32-bit numbers.

    The 64-bit key is mixed in two halves, because AVX2 has no 64-bit vector multiply.
    """
    salt = branch(np.uint64(0), batch.step * _PURPOSES + purpose)
    low_salt, high_salt = np.uint32(salt), np.uint32(salt >> np.uint64(32))
    low, high, luck = batch.key_low, batch.key_high, batch.luck
    for lane in range(batch.lanes):
        bits = np.uint32((low[lane] ^ low_salt) * 0x21F0AAAD)
        bits = np.uint32((bits ^ bits >> 16 ^ high_salt) * 0x735A2D97)
        bits = np.uint32(np.uint32(bits ^ bits >> 15) + high[lane])
        luck[lane] = np.uint32((bits ^ bits >> 16) * 0x846CA68B)


@inline
def below(luck: np.uint32, limit: int) -> np.uint32:
    """A uniform whole number under a 16-bit limit: `luck * limit >> 32`, within 32-bit lanes."""
    low = np.uint32(np.uint32(luck & 0xFFFF) * limit)
    return np.uint32(np.uint32(np.uint32(luck >> 16) * limit + (low >> 16)) >> 16)
