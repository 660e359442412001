"""Prepares each pair of characters once, and keeps the result in the process and on disk."""

from functools import lru_cache
from typing import Any

from numpy.typing import NDArray

from choc_sim import Rules, cached

from .duel import Duel
from .methods import Known, in_play
from .side import Side
from .tables import Tables, solve

# Room for the six pairs of four players at the largest grid, or every pair of the default rules.
_MOST_BYTES = 128 << 20
_MOST_PAIRS = 64
# The tables hold for any start and ignore the turn limit, so variants of these share them.
_UNUSED = {"game.start_mana": [0, 0], "game.max_turns": 1}

_recent: dict[str, dict[str, Duel]] = {}
"""By the fingerprint of a pair's rules, then by attacker. The latest used comes last."""


def prepared_duel(rules: Rules, attacker: str, defender: str) -> Duel:
    rules = _pair_rules(Known.of(in_play(rules)), attacker, defender)
    duels = _recent.pop(rules.fingerprint, None)
    if duels is None:
        duels = _prepare(rules)
        _make_room()
    _recent[rules.fingerprint] = duels
    return duels[attacker]


@lru_cache(maxsize=2 * _MOST_PAIRS)
def _pair_rules(known: Known, *pair: str) -> Rules:
    return known.rules.only(set(pair)).changed(_UNUSED)


def _make_room() -> None:
    sizes = [sum(duel.nbytes for duel in duels.values()) for duels in _recent.values()]
    while len(sizes) >= _MOST_PAIRS or sum(sizes) > _MOST_BYTES:
        del _recent[next(iter(_recent))], sizes[0]


def _prepare(rules: Rules) -> dict[str, Duel]:
    """By attacker, for rules that have the pair's characters alone."""
    names = min(rules.characters), max(rules.characters)
    first, second = map(rules.character, names)
    sides = Side(rules, first, second), Side(rules, second, first)

    def build() -> dict[str, NDArray[Any]]:
        solved = solve(*sides, both_can_fall=rules.readings.dying_counter)
        return {
            f"{name}_{number}": table
            for number, tables in enumerate(solved)
            for name, table in tables._asdict().items()
        }

    stored = cached("expert", rules.fingerprint, build)
    duels = {}
    for number, side in enumerate(sides):
        tables = Tables(*(stored[f"{name}_{number}"] for name in Tables._fields))
        duels[names[number]] = Duel(rules, side, tables)
    return duels
