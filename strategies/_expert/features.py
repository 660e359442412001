"""What the player who moves can know of a position, as a short list of rows of a table.

A bot that learns keeps some numbers in each row, and judges a position by their sum. Row 0 is
always empty, and stands for whatever is as usual. So rows depend on the seated characters alone,
whatever else the compiled structure allows for.
"""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import accumulate, pairwise
from typing import Any, NamedTuple

from choc_sim._base import limits
from choc_sim._game.gameplay.actions import Tabletop
from choc_sim._game.gameplay.clauses import MOST_WILDS
from choc_sim._game.gameplay.state import STOPS, Seat, Stop
from choc_sim._game.machines.lanes import Lanes, Operand, high_product, maximum, minimum, where
from choc_sim._game.machines.records import Many, Record, Shared
from choc_sim._game.tables.rulebook import Character, Rulebook

WAYPOINTS: tuple[Stop, ...] = ("power", "power used", "aim", "card", "extra aim", "card played")
"""The points of its own turn at which a player judges a position."""

_LIFE, _MANA, _HAND_SIZES, _STANDING, _TOKEN = 64, 24, 8, 4, 16
_EXACT_TOKENS = 8
_NEAR_DEATH, _OVERKILL, _PENDING, _LOW_POOL, _LAST_TURNS = 32, 8, 16, 8, 16
_MOST_SLOTS = 8
_MANA_A_POWER = 6
_WHOLE = 2**14
MOST_FEATURES = 6 + _MOST_SLOTS + limits.PLAYERS * (5 + limits.TOKENS) + 1


class Scales(Record):
    """How one line-up's numbers become rows. A share is out of `_WHOLE`."""

    character = Many(limits.PLAYERS, Shared(16))
    """By seat: its place among the distinct characters."""
    life_share = Shared(16)
    mana_share = Many(limits.PLAYERS, Shared(16))
    slots = Shared(16)


class Run(NamedTuple):
    """Rows for rising values of one quantity."""

    first: int
    length: int


class Features:
    def __init__(self, players: int, cards: int, tokens: int) -> None:
        self._players, self._cards, self._tokens = players, cards, tokens
        self.parts = 1 if players == 2 else 2
        """How many vectors make a row. A second is not worth its time in a duel."""
        self._of_a_seat = [_LIFE, _MANA, _HAND_SIZES, _STANDING, *[_TOKEN] * tokens]
        # A seat's role is its place in the order of play, among however many are still in.
        self._roles = players * (players + 1) // 2 - 1
        lengths = {
            "empty": 1,
            "waypoint": len(STOPS) * players * players,
            "seats": self._roles * players * sum(self._of_a_seat),
            "near death": 2 * players * _NEAR_DEATH,
            "pending": players * _PENDING,
            "hand": 2 * players * cards,
            "pool": _LOW_POOL,
            "last turns": _LAST_TURNS,
            "dice": limits.ROLLS * (MOST_WILDS + 1),
            "lead": players**3 * _LIFE * (players > 2),
        }
        *starts, self.rows = accumulate(lengths.values(), initial=0)
        self._first = dict(zip(lengths, starts, strict=True))

    @cached_property
    def runs(self) -> list[Run]:
        """Those whose neighbouring rows should start out alike."""
        lengths = self._of_a_seat * (self._roles * self._players)
        lengths += [_NEAR_DEATH] * (2 * self._players) + [_PENDING] * self._players
        return list(map(Run, accumulate(lengths, initial=self._first["seats"]), lengths))

    def of(self, table: Tabletop, scales: Scales) -> Iterator[Lanes]:
        """Each game's rows, one after another. Some come from within a loop."""
        games, machine, state = table.games, table.games.machine, table.games.state
        own, defender = games.seat(state.attacker), games.seat(state.defender)
        stop, first = state.question.decision, self._first
        still_in = -sum((seat.state.in_game for seat in games.seats()), machine.number(0))
        mover, target = (scales.character[seat.index] for seat in (own, defender))
        yield (stop * self._players + mover) * self._players + still_in + (first["waypoint"] - 1)

        incoming = table.damage.total(table.damage.getting_through(defender))
        role, lives = (still_in * (still_in - 1) >> 1) - 1, []
        for distance in range(self._players):
            seat = games.left_of(own, distance)
            harm = (
                incoming & (seat.index == defender.index)
                if distance
                else table.damage.pending("counter")
            )
            life = _share(maximum(seat.state.life - harm, 0), scales.life_share, _LIFE)
            character = scales.character[seat.index]
            lives.append((character, life))
            start = (role * self._players + character) * sum(self._of_a_seat)
            rows = self._about(table, scales, seat, life, start + first["seats"])
            yield from (row & seat.state.in_game for row in rows)
            role -= seat.state.in_game
        if self._players > 2:
            yield from (row & (still_in == self._players) for row in self._leads(lives))

        is_late = (stop >= STOPS.index("extra aim")) & 1
        left = maximum(defender.state.life - incoming, -_OVERKILL) + _OVERKILL
        yield (left < _NEAR_DEATH) & left + (target * 2 + is_late) * _NEAR_DEATH + first[
            "near death"
        ]
        blockable = minimum(table.damage.pending("dice"), _PENDING - 1)
        yield (blockable > 0) & blockable + target * _PENDING + first["pending"]
        for slot in machine.count(scales.slots):
            card = own.state.hand[slot].sized(16)
            yield (card >= 0) & card + (mover * 2 + is_late) * self._cards + first["hand"]
        yield (state.pool < _LOW_POOL) & state.pool + first["pool"]
        turns_left = games.rules.max_turns - state.turns
        yield (turns_left < _LAST_TURNS) & turns_left + first["last turns"]
        if games.structure.changes_dice:
            rolls, wilds = state.turn.rolls, state.turn.wilds
            matters = (stop <= STOPS.index("aim")) & ((rolls != games.rules.rolls) | (wilds > 0))
            yield matters & (rolls - 1) * (MOST_WILDS + 1) + wilds + first["dice"]

    def _leads(self, lives: Sequence[tuple[Lanes, Lanes]]) -> Iterator[Lanes]:
        """Each seat's life beside its neighbour's: much hangs on who will fall first."""
        for distance, ((own, life), (next_, other)) in enumerate(pairwise([*lives, lives[0]])):
            pair = (own + distance * self._players) * self._players + next_
            yield pair * _LIFE + (life - other + _LIFE >> 1) + self._first["lead"]

    def _about(
        self, table: Tabletop, scales: Scales, seat: Seat, life_left: Lanes, start: Lanes
    ) -> Iterator[Lanes]:
        life, mana, cards, standing, *tokens = (
            start + offset for offset in accumulate(self._of_a_seat[:-1], initial=0)
        )
        state, structure = seat.state, table.games.structure
        yield life + life_left
        yield mana + _share(state.mana, scales.mana_share[seat.index], _MANA)
        spare = state.cards.sized(16) - table.games.rules.hand_size
        yield (spare != 0) & cards + maximum(minimum(spare + _HAND_SIZES // 2, _HAND_SIZES - 1), 0)
        if structure.standing_shields:
            shields = (state.standing[at].sized(16) & 255 for at in structure.cards_of("shield"))
            count = sum(shields, table.games.machine.number(0).sized(16))
            yield (count > 0) & standing + minimum(count, _STANDING - 1)
        for token, first in enumerate(tokens):
            count = state.tokens[token]
            with table.games.machine.only_if(count > 0):
                coarse = minimum(count + 3 * _EXACT_TOKENS >> 2, _TOKEN - 1)
                yield (count > 0) & first + where(count < _EXACT_TOKENS, count, coarse)


def enter_scales(scales: Any, rules: Rulebook, characters: Sequence[Character]) -> None:
    """Fill a record of `Scales`, for these seats."""
    names = sorted({character.name for character in characters})
    most_life = max(each.start_life for each in characters) + rules.readings.overheal
    scales["character"][: len(characters)] = [names.index(each.name) for each in characters]
    scales["life_share"] = max(1, min(_WHOLE, _WHOLE * (_LIFE - 1) // most_life))
    shares = [min(_WHOLE, _WHOLE * _MANA_A_POWER // each.power_cost) for each in characters]
    scales["mana_share"][: len(characters)] = shares
    scales["slots"] = min(rules.game.hand_size + 1, _MOST_SLOTS)


def _share(amount: Lanes, share: Operand, length: int) -> Lanes:
    """Amounts are under 2**15, so doubled they still fit 16 bits without a sign."""
    return minimum(high_product(amount << 1, share * 2), length - 1)
