"""Prepares each pair of characters once, and keeps the result in the process and on disk."""

from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

from numpy.typing import NDArray

from choc_sim import Rules, cached

from .duel import Duel
from .side import Side
from .tables import Tables, solve

# Four players make six pairs, and each pair two duels.
_PAIRS_KEPT = 6
# The tables hold for any start and ignore the turn limit, so variants of these share them.
_UNUSED = {"game.start_mana": [0, 0], "game.max_turns": 1}


@dataclass(frozen=True)
class _Pairing:
    """A key that is quick to hash."""

    rules: Rules = field(compare=False)
    fingerprint: str
    first: str
    second: str


def prepared_duel(rules: Rules, attacker: str, defender: str) -> Duel:
    return _duel(_Pairing(rules, rules.fingerprint, attacker, defender))


@lru_cache(maxsize=2 * _PAIRS_KEPT)
def _duel(pairing: _Pairing) -> Duel:
    first, second = sorted((pairing.first, pairing.second))
    rules = pairing.rules.only({first, second}).changed(_UNUSED)
    return _both_duels(_Pairing(rules, rules.fingerprint, first, second))[pairing.first != first]


@lru_cache(maxsize=_PAIRS_KEPT)
def _both_duels(pairing: _Pairing) -> list[Duel]:
    rules = pairing.rules
    first, second = rules.character(pairing.first), rules.character(pairing.second)
    sides = Side(rules, first, second), Side(rules, second, first)

    def build() -> dict[str, NDArray[Any]]:
        solved = solve(*sides, both_can_fall=rules.readings.dying_counter)
        return {
            f"{name}_{number}": table
            for number, tables in enumerate(solved)
            for name, table in tables._asdict().items()
        }

    stored = cached("expert", rules.fingerprint, build)
    return [
        Duel(rules, side, Tables(*(stored[f"{name}_{number}"] for name in Tables._fields)))
        for number, side in enumerate(sides)
    ]
