"""Damage that is pending in a turn, and how much of it the defence lets through."""

from functools import reduce
from typing import Literal

from ..._base import limits
from ..machines.lanes import Lanes, maximum, minimum, quotient
from ..machines.records import Items
from .clauses import SHIELD
from .state import Games, Seat

Sort = Literal["dice", "card", "unblockable", "counter"]

# A blow gathers what one source deals. The first is the series' or the power's, and for a counter
# the face's. The second is the card's, with its extra dice, or the shield's. Abilities follow.
FIRST_BLOW, CARD_BLOW, _ABILITY_BLOWS = range(3)
_MOST_IN_16_BITS = 2**15 - 1


class Damage:
    def __init__(self, games: Games) -> None:
        self._games, self._turn, structure = games, games.state.turn, games.structure
        self._has_sentences = bool(structure.sentences)
        self.blows = [FIRST_BLOW, CARD_BLOW]
        """Those that can be pending on the defender, in the order in which blocks meet them."""
        self.blows += map(self.blow_of, structure.holders("attack"))
        self.counters = [FIRST_BLOW, CARD_BLOW] if SHIELD in structure.hooks else [FIRST_BLOW]
        self.counters += map(self.blow_of, structure.holders("defend", "hurt"))

    def blow_of(self, holder: int) -> int:
        """An ability that deals nothing needs none, and is given the first."""
        dealers = self._games.structure.dealers
        return _ABILITY_BLOWS + dealers.index(holder) if holder in dealers else FIRST_BLOW

    def holder_of(self, blow: int) -> int:
        return self._games.structure.dealers[blow - _ABILITY_BLOWS]

    def start_turn(self) -> None:
        self.clear_blows()
        turn = self._turn
        turn.block = turn.block_percent = 0
        for blow in self.counters:
            turn.counter[blow] = 0
        if self._has_sentences:
            turn.prevent = turn.lost = turn.stopped = 0

    def clear_blows(self) -> None:
        self._turn.card_damage = 0
        for blow in self.blows:
            self._turn.dice_damage[blow] = self._turn.sure_damage[blow] = 0

    def add(self, sort: Sort, blow: int, amount: Lanes) -> None:
        if sort == "card":
            self._turn.card_damage += amount
        else:
            self._rows(sort)[blow] += amount

    def pending(self, sort: Sort) -> Lanes:
        if sort == "card":
            return self._turn.card_damage
        blows = self.counters if sort == "counter" else self.blows
        return reduce(Lanes.__add__, (self._rows(sort)[blow] for blow in blows))

    def any_on_defender(self) -> Lanes:
        return (self.pending("dice") | self.pending("card") | self.pending("unblockable")) > 0

    def getting_through(self, defender: Seat) -> list[Lanes]:
        """What would be left of each blow after blocks and prevents, if it were dealt now."""
        turn, machine = self._turn, self._games.machine
        blockable = [turn.dice_damage[blow] for blow in self.blows]
        others = [turn.sure_damage[blow] for blow in self.blows]
        covered = turn.card_damage & self._games.rules.block_covers_card
        blockable[CARD_BLOW] += covered
        others[CARD_BLOW] += turn.card_damage - covered
        blocked = machine.variable(turn.block)
        with machine.only_if(defender.numbers.blocks_a_share, seldom=True):
            left = maximum(reduce(Lanes.__add__, blockable) - turn.block, 0)
            share = quotient(left.sized(32) * turn.block_percent, 100)
            blocked.set(turn.block + share.sized(16))
        through = list(map(Lanes.__add__, _lessened(blockable, blocked.get()), others))
        return _lessened(through, turn.prevent) if self._has_sentences else through

    def total(self, blows: list[Lanes]) -> Lanes:
        """Only sentences can pile up more than 16 bits hold, which is more than any life."""
        if not self._has_sentences:
            return reduce(Lanes.__add__, blows)
        return reduce(lambda total, blow: minimum(total, _MOST_IN_16_BITS - blow) + blow, blows)

    def _rows(self, sort: Sort) -> Items[Lanes]:
        turn = self._turn
        return {"dice": turn.dice_damage, "unblockable": turn.sure_damage}.get(sort, turn.counter)


def room_above(total: Lanes, amount: Lanes) -> Lanes:
    """As much of the amount as an action may add to a pending total."""
    return minimum(amount, maximum(limits.AMOUNT - total, 0))


def _lessened(blows: list[Lanes], amount: Lanes) -> list[Lanes]:
    """The blows with the amount taken off them, the earliest first."""
    left = []
    for blow in blows:
        share = minimum(blow, amount)
        left.append(blow - share)
        amount -= share
    return left
