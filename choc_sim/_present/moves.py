"""A game as data: the events that a transcript puts into words, as rows with names in them."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from .._game.gameplay import clauses
from .._game.gameplay.state import NONE
from .._game.gameplay.walkthrough import Event
from .._game.language.effects import Token
from .._game.rules import Rules
from .._game.tally import CHARACTER_ABILITY, FIRST_TOKEN


class Move(NamedTuple):
    """Something that a seat does or undergoes. docs/replay.md lists the actions."""

    turn: int
    """0 in the set-up."""
    seat: int
    """From 1."""
    action: str
    name: str | None = None
    amount: int | None = None
    kind: str | None = None
    source: str | None = None
    """With `kind`: what caused it, as in the table `actions`."""


_Cause = tuple[str | None, str | None]
_NO_CAUSE = None, None


def moves_in(events: Iterable[Event], rules: Rules, characters: Sequence[str]) -> tuple[Move, ...]:
    reader = _Reader(rules, characters)
    return tuple(move for event in events for move in reader.read(event))


def cards_played(
    moves: Iterable[Move], turns: int, players: int
) -> tuple[tuple[str | None, ...], ...]:
    """By turn from 0, and seat. The attacker plays at most one, and so does the defender."""
    played = {(m.turn, m.seat - 1): m.name for m in moves if m.action in ("play", "waste")}
    return tuple(
        tuple(played.get((turn, seat)) for seat in range(players)) for turn in range(turns + 1)
    )


class _Reader:
    """Events leave out whose turn it is and what is running, so it keeps track of those."""

    def __init__(self, rules: Rules, characters: Sequence[str]) -> None:
        self._rules, self._characters = rules, [rules.character(name) for name in characters]
        self._cards, self._tokens = list(rules.cards), list(rules.tokens)
        self._turn, self._attacker, self._defender, self._owner = 0, NONE, NONE, NONE
        self._cause: _Cause = _NO_CAUSE
        self._card: _Cause = _NO_CAUSE
        """The card of this turn, once it is played."""

    def read(self, event: Event) -> Iterator[Move]:
        match event.kind:
            case "turn":
                self._turn, self._card = self._turn + 1, _NO_CAUSE
                self._attacker, self._defender = event.seat, event.defender
                yield self._move(self._attacker, "turn")
            case "ability" | "key":
                self._owner, self._cause = event.seat, self._cause_of(event)
            case "ability done" | "key done":
                self._cause = _NO_CAUSE
            case _:
                yield from self._steps(event)
                yield from (move for move in self._changes(event) if move.amount)

    def _steps(self, event: Event) -> Iterator[Move]:
        attacker, defender = self._attacker, self._defender
        match event.kind:
            case "power":
                yield self._move(attacker, "power")
            case "dice":
                board = list(self._characters[attacker].series)
                series = None if event.series == NONE else board[event.series]
                yield self._move(attacker, "claim", series, cause=self._card)
            case "card" if event.card != NONE:
                self._card = "card", self._cards[event.card]
                yield self._move(attacker, "play" if event.paid else "waste", self._card[1])
            case "shield":
                if not self._rules.readings.standing_shield:
                    yield self._move(defender, "play", self._cards[event.card])
                yield self._move(defender, "shield", self._cards[event.card])
            case "face":
                yield self._move(defender, "defend", amount=event.face + 1)
            case "draw" | "discard":
                yield self._move(event.seat, event.kind, self._cards[event.card])
            case "option" if event.offered:
                yield self._move(self._owner, "accept" if event.accepted else "decline")
            case "skip":
                yield self._move(attacker, "skip")
            case "eliminated":
                yield self._move(event.seat, "eliminated")

    def _changes(self, event: Event) -> Iterator[Move]:
        """Of life, mana and tokens."""
        attacker = self._attacker
        match event.kind:
            case "power":
                cost = self._characters[attacker].power_cost
                yield self._move(attacker, "pay", "mana", cost, ("power", "power"))
            case "card" if event.paid:
                cost = self._rules.cards[self._cards[event.card]].cost
                yield self._move(attacker, "pay", "mana", cost, self._card)
            case "gain" | "lose":
                stock = event.stock
                name = self._tokens[stock.position] if isinstance(stock, Token) else stock
                yield self._move(event.seat, event.kind, name, event.amount)
            case "theft":
                yield self._move(event.seat, "lose", "mana", event.amount, self._card)
                yield self._move(attacker, "gain", "mana", event.amount, self._card)
            case "damage" | "counter":
                yield self._move(event.seat, "lose", "life", event.lost)

    def _cause_of(self, event: Event) -> _Cause:
        hook, character = event.clause.hook, self._characters[event.seat]
        if hook in (clauses.POWER, clauses.AFTER_POWER):
            return "power", "power"
        if hook == clauses.SERIES:  # After a card, these are its extra dice.
            return self._card if self._card[0] else ("series", list(character.series)[event.entry])
        if hook in (clauses.CARD_KIND, clauses.CARD, clauses.SHIELD):
            return "card", self._cards[event.entry]
        if hook in (clauses.FACE, clauses.GUARD, clauses.REWARD, clauses.AFTER_FACE):
            return "defence", "defence"
        if hook.holder >= FIRST_TOKEN:
            return "token", self._tokens[hook.holder - FIRST_TOKEN]
        return "ability", character.name if hook.holder == CHARACTER_ABILITY else "game"

    def _move(
        self,
        seat: int,
        action: str,
        name: str | None = None,
        amount: int | None = None,
        cause: _Cause | None = None,
    ) -> Move:
        return Move(self._turn, seat + 1, action, name, amount, *(cause or self._cause))
