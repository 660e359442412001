"""Addressed randomness: every random number is a hash of a game's key, the step and a purpose.

Nothing is used up, so a game is the same in any batch, and variants and bots share their luck.
A change to any constant here changes every seeded game.
"""

import hashlib
import json
import struct
from collections.abc import Callable, Sequence
from typing import NamedTuple

from ..._base.names import fold
from ..machines.lanes import Lanes, Operand, high_product

# Purposes. A draw of several cards adds the number of each.
SERIES, EXTRA_SERIES, DEFENCE, REPLACEMENT, PICK = range(5)
DRAW, _DEAL, _CARDS_PER_SEAT = 32, 64, 32
_PURPOSES = 256

_SIGN = -(2**15)


def streams(seed: int, characters: Sequence[str]) -> tuple[int, int]:
    """The keys of a line-up: one for its games, and one for its strategies' own luck.

    Rules and strategies stay out of them on purpose, so that variants share their luck.
    """
    address = json.dumps([seed, [fold(name) for name in characters]]).encode()
    digest = hashlib.blake2b(address, digest_size=16).digest()
    games, strategies = struct.unpack("<qq", digest)
    return games, strategies


def branch(key: Operand, number: Lanes) -> Lanes:
    """The `number`-th independent 64-bit key under this one, by SplitMix64."""
    bits = key + (number + 1) * 0x9E3779B97F4A7C15
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EB
    return bits ^ bits >> 31


def named(*parts: object) -> int:
    """A key for one place in an ability. Being made of names, it outlasts changes to the turn."""
    return int.from_bytes(hashlib.blake2b(repr(parts).encode(), digest_size=8).digest(), "little")


def deal_purpose(seat: Operand, card: Lanes) -> Lanes:
    return card + seat * _CARDS_PER_SEAT + _DEAL


def salt(step: Lanes, purpose: Operand) -> Lanes:
    """What all the games mix into their keys for this purpose."""
    return branch(0, step * _PURPOSES + purpose)


def uniform(key_low: Lanes, key_high: Lanes, salt: Lanes) -> Lanes:
    """32 random bits for each game. The key is mixed in halves: AVX2 has no 64-bit multiply."""
    bits = (key_low ^ salt) * 0x21F0AAAD
    bits = (bits ^ bits >> 16 ^ salt >> 32) * 0x735A2D97
    bits = (bits ^ bits >> 15) + key_high
    return (bits ^ bits >> 16) * 0x846CA68B


class Luck(NamedTuple):
    """32 random bits for each game, of which the upper half nearly always suffices."""

    upper: Lanes
    whole: Callable[[], Lanes]

    @classmethod
    def of(cls, bits: Lanes) -> "Luck":
        return cls((bits >> 16).lowest(16), lambda: bits)

    def below(self, limit: Operand) -> Lanes:
        """A uniform whole number under a 16-bit limit: `luck * limit >> 32`."""
        machine = self.upper.machine
        number = machine.variable(high_product(self.upper, limit))
        rest = self.upper * limit ^ _SIGN
        # The lower half can only add a carry, and seldom comes near enough to do so.
        with machine.only_if(rest + limit < rest, seldom=True):
            more = high_product(self.whole().lowest(16), limit)
            number.set(number.get() - (rest + more < rest))
        return number.get()
