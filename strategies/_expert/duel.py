"""A prepared duel: its tables, kept in the process and on disk, and the choices they lead to."""

from dataclasses import dataclass, field
from functools import lru_cache, partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from choc_sim import SKIP, Rules, View, cached

from .keeping import chance_to_hold, keeping
from .lookahead import POSITION, Records, aims_after, best_cards, expected
from .side import Side
from .tables import Tables, solve

Games = NDArray[np.intp]


class Duel:
    """One character's choices against another. Each method answers for these games of the view."""

    def __init__(self, rules: Rules, side: Side, tables: Tables) -> None:
        self._side, self._tables = side, tables
        self._keeping = keeping(rules, side, tables.before_dice)
        self._shields = [
            row for row, card in enumerate(rules.cards.values()) if card.kind == "shield"
        ]

    def use_power(self, view: View, games: Games) -> NDArray[np.bool_]:
        positions, side, tables = self._positions(view, games), self._side, self._tables
        power = expected(tables.turn_over, positions, np.arange(len(games)), side.power.outcomes)
        dice = best_cards(tables.before_dice, positions, view.hand, *side.cards, self._keeping)[1]
        return power >= dice

    def choose_aim(self, view: View, games: Games) -> NDArray[np.uint8]:
        """The aim that goes with the card that it now expects to play."""
        positions, side, tables = self._positions(view, games), self._side, self._tables
        if view.extra_dice:
            no_cards = np.full(len(games), SKIP, np.int64)
            return aims_after(tables.extra_aim, positions, no_cards, side.mean_cards)
        cards = best_cards(tables.before_dice, positions, view.hand, *side.cards, self._keeping)[0]
        return aims_after(tables.aim, positions, cards, side.mean_cards)

    def choose_card(self, view: View, games: Games) -> NDArray[np.int64]:
        positions, side = self._positions(view, games), self._side
        best = partial(best_cards, self._tables.turn_over)
        cards = best(positions, view.hand, *side.cards_after_hit, self._keeping)[0]
        if not view.rules.readings.defence_on_miss:
            missed = (view.dice_damage + view.unblockable_damage)[games] == 0
            misses = positions[missed]
            cards[missed] = best(misses, view.hand, *side.cards_after_miss, self._keeping)[0]
        return cards

    def _positions(self, view: View, games: Games) -> Records:
        side, positions = self._side, np.empty(len(games), POSITION)
        life_unit, mana_unit = side.grid.life_unit, side.grid.mana_unit
        their_life = np.maximum(view.opponent_life - view.unblockable_damage, 0)
        positions["life"] = side.life.take(view.life.take(games))
        positions["their_life"] = side.their_life.take(their_life.take(games))
        positions["mana"] = side.mana.take(view.mana.take(games))
        positions["their_mana"] = side.their_mana.take(view.opponent_mana.take(games))
        positions["pool"] = (view.pool.take(games) + mana_unit - 1) // mana_unit
        positions["dice_damage"] = (view.dice_damage.take(games) + life_unit // 2) // life_unit
        positions["shielded"] = self._shielded(view, games)
        positions["game"] = games
        return positions

    def _shielded(self, view: View, games: Games) -> Any:
        if view.rules.readings.standing_shield:
            return view.standing_shields[view.opponent[games], games] > 0
        unseen = view.unseen
        shields = unseen[self._shields].sum(axis=0, dtype=np.int32).take(games)
        cards = unseen.sum(axis=0, dtype=np.int32).take(games)
        return chance_to_hold(shields, cards, view.rules.game.hand_size)


@dataclass(frozen=True)
class _Pairing:
    """A key that is quick to hash."""

    rules: Rules = field(compare=False)
    fingerprint: str
    names: tuple[str, str]


def duel(rules: Rules, attacker: str, defender: str) -> Duel:
    return _duel(_Pairing(rules, rules.fingerprint, (attacker, defender)))


# Four players make six pairs, and each pair two duels.
@lru_cache(maxsize=12)
def _duel(pairing: _Pairing) -> Duel:
    first, second = sorted(pairing.names)
    # Tables hold for any start, and ignore the turn limit.
    unused = {"game.start_mana": [0, 0], "game.max_turns": 1}
    rules = pairing.rules.only({first, second}).changed(unused)
    return _both_duels(_Pairing(rules, rules.fingerprint, (first, second)))[
        pairing.names[0] != first
    ]


@lru_cache(maxsize=6)
def _both_duels(pairing: _Pairing) -> list[Duel]:
    rules = pairing.rules
    first, second = map(rules.character, pairing.names)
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
