"""A game as told, for the terminal and for Jupyter.

It puts the engine's events into words, and works out no rule for itself.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from html import escape
from itertools import groupby, pairwise
from operator import itemgetter
from random import Random
from textwrap import shorten
from typing import Literal

from .._base.messages import say, say_count, to_say
from .._base.names import printable
from .._engine.lineup import ReadyLineup
from .._game.aim import rolls_used
from .._game.dice import NOTHING, Dice, plan_dice
from .._game.gameplay import clauses
from .._game.gameplay.seating import ways_to_roll
from .._game.gameplay.state import NONE
from .._game.gameplay.walkthrough import Event, Position
from .._game.language.effects import Token
from .._game.tables.components import Card, Face, Power, Series
from .._game.tally import CHARACTER_ABILITY, FIRST_TOKEN
from .moves import Move
from .shown_dice import Throw, rolls_leading_to


@dataclass(frozen=True, repr=False)
class Replay:
    """One game of a run. Print it, or leave it as the last line of a notebook cell."""

    variant: str
    tournament: str
    lineup: str
    game: int
    outcome: Literal["win", "draw", "timeout"]
    winner: int | None
    """The winning seat, from 1."""
    turns: int
    life: tuple[tuple[int, ...], ...]
    """Each seat's life after the set-up, then after each turn."""
    mana: tuple[tuple[int, ...], ...]
    """The same for mana."""
    tokens: tuple[tuple[tuple[int, ...], ...], ...]
    """The same for tokens, in the order of the rules."""
    hands: tuple[tuple[tuple[str, ...], ...], ...]
    """The same for the names of the cards in hand."""
    cards: tuple[tuple[str | None, ...], ...]
    """The card that each seat played, if any: none in the set-up, then in each turn."""
    actions: tuple[Move, ...]
    """All that happened, in order. `pandas.DataFrame` takes it as it is."""
    _paragraphs: tuple[tuple[str, ...], ...]
    """Each is a heading and its lines."""

    def __repr__(self) -> str:
        return "\n\n".join("\n  ".join(map(printable, lines)) for lines in self._paragraphs)

    def _repr_html_(self) -> str:
        paragraphs = "".join(
            f"<p><b>{heading}</b>{''.join(f'<br>&emsp;{line}' for line in lines)}</p>"
            for heading, *lines in (map(escape, lines) for lines in self._paragraphs)
        )
        # These classes stop Jupyter from reading a "$" in a name as mathematics.
        return f'<div class="tex2jax_ignore mathjax_ignore">{paragraphs}</div>'


_LONGEST_QUOTE = 80
_SEATED = (
    to_say("Seat {seat}: {character}, played by {strategy}, has {life} life and {mana} mana"),
    to_say(
        "Seat {seat}: {character}, played by {strategy}, has {life} life and {mana} mana, "
        "and holds {hand}"
    ),
)
_YOU_SEATED = (
    to_say("Seat {seat}: you play {character}, with {life} life and {mana} mana"),
    to_say("Seat {seat}: you play {character}, with {life} life and {mana} mana, and hold {hand}"),
)
# The keys of a series, power or face, and the kinds of card that only have an amount.
_PRINTED = {
    "damage": to_say("{amount} damage"),
    "unblockable": to_say("unblockable"),
    "block": to_say("block {amount}"),
    "block_percent": to_say("block {amount}%"),
    "heal": to_say("heal {amount}"),
    "mana": to_say("{amount} mana"),
    "counter": to_say("counter {amount}"),
    "steal": to_say("steal {amount}"),
    "drain": to_say("drain {amount}"),
}
_PENDING = {
    "dice": to_say("{player} adds {amount} dice damage"),
    "card": to_say("{player} adds {amount} card damage"),
    "unblockable": to_say("{player} adds {amount} unblockable damage"),
    "counter": to_say("{player} adds {amount} to the counter"),
    "block": to_say("{player} blocks up to {amount} damage"),
    "prevent": to_say("{player} prevents up to {amount} damage"),
}
# What is said of a change, and of one that came to nothing.
_CHANGES = {
    ("gain", "life"): (
        to_say("{player} gains {amount} life"),
        to_say("{player} can gain no more life"),
    ),
    ("gain", "mana"): (
        to_say("{player} gains {amount} mana"),
        to_say("{player} gains no mana"),
    ),
    ("gain", "token"): (
        to_say("{player} gains {amount} {token}"),
        to_say("{player} can hold no more {token}"),
    ),
    ("lose", "life"): (
        to_say("{player} loses {amount} life"),
        to_say("{player} has no life to lose"),
    ),
    ("lose", "mana"): (
        to_say("{player} loses {amount} mana"),
        to_say("{player} has no mana to lose"),
    ),
    ("lose", "token"): (
        to_say("{player} loses {amount} {token}"),
        to_say("{player} has no {token} to lose"),
    ),
}
_WOUNDS = {
    "damage": to_say("{player} loses {amount} life to the attack"),
    "counter": to_say("{player} loses {amount} life to the counter"),
}
# Without abilities, the printed values and the standings say all that these would.
_DETAILS = ("gain", "lose", "theft", *_WOUNDS)


class Narrator:
    """Tells one game from its events, as far as it has gone.

    `luck` gives the dice that are shown, unless a "dice" event has its own `throws`. With
    `seen_by`, it tells only what that seat may know.
    """

    def __init__(
        self,
        lineup: ReadyLineup,
        strategies: Sequence[str],
        events: Sequence[Event],
        luck: Random,
        seen_by: int | None = None,
    ) -> None:
        self._lineup, self._strategies, self._luck = lineup, strategies, luck
        self._seen_by = seen_by
        self._rules = lineup.rules
        self._cards, self._tokens = list(self._rules.cards), list(self._rules.tokens)
        self._characters = [seat.character for seat in lineup.seats]
        names = [character.name for character in self._characters]
        self._names = [
            name if names.count(name) == 1 else self._with_seat(seat)
            for seat, name in enumerate(names)
        ]
        ends = [at for at, event in enumerate(events) if "position" in event.details]
        self._parts = [events[start : end + 1] for start, end in pairwise(ends)]
        """The set-up and each turn, from the position before it to the one after."""
        self.positions: list[Position] = [part[-1].position for part in self._parts]
        """After the set-up, then after each turn."""
        if ends[-1] < len(events) - 1:
            self._parts.append(events[ends[-1] :])
        # Of the turn that is being told.
        self._attacker = self._defender = self._victim = NONE
        self._life: list[int] = []
        self._hands: list[list[int]] = []

    def paragraphs(self) -> Iterator[tuple[str, ...]]:
        set_up, *turns = self._parts
        yield tuple(self._set_up(set_up))
        for number, turn in enumerate(turns, start=1):
            yield tuple(self._turn(number, turn))
        if len(self.positions) == len(self._parts):
            yield (self._ending(len(turns), self.positions[-1]),)

    def _set_up(self, events: Sequence[Event]) -> Iterator[str]:
        dealt = events[0].position
        yield say("Set-up")
        for seat, hand in enumerate(dealt.hands):
            without_cards, with_cards = _YOU_SEATED if seat == self._seen_by else _SEATED
            yield say(
                with_cards if hand and self._seen_by in (None, seat) else without_cards,
                seat=seat + 1,
                character=self._characters[seat].name,
                strategy=self._strategies[seat],
                life=dealt.life[seat],
                mana=dealt.mana[seat],
                hand=self._listed(hand),
            )
        yield say("The pool has {mana} mana", mana=dealt.pool)
        if lines := list(self._lines(events)):
            yield from lines
            yield from self._standings(events)

    def _turn(self, number: int, events: Sequence[Event]) -> Iterator[str]:
        start = events[1]
        self._attacker, self._defender = start.seat, start.defender
        self._victim = next((event.seat for event in events if event.kind == "victim"), NONE)
        yield say(
            "Turn {number}: {attacker} attacks {defender}",
            number=number,
            attacker=self._names[start.seat],
            defender=self._names[start.defender],
        )
        yield from self._lines(events if self._rules.has_abilities else self._in_brief(events))
        yield from self._standings(events)

    def _in_brief(self, events: Sequence[Event]) -> list[Event]:
        """With no draw by a player who is then eliminated, and the defender eliminated first."""
        out = [event for event in events if event.kind == "eliminated"]
        out.sort(key=lambda event: event.seat != self._defender)
        gone = {event.seat for event in out}
        told = (event for event in events if event.kind not in (*_DETAILS, "eliminated"))
        return [event for event in told if event.kind != "draw" or event.seat not in gone] + out

    def _ending(self, turns: int, end: Position) -> str:
        if len(end.seats_in_game) > 1:
            return say_count(
                "A time-out after {count:,} turn: nobody wins.",
                "A time-out after {count:,} turns: nobody wins.",
                turns,
            )
        if not end.seats_in_game:
            return say_count(
                "A draw after {count:,} turn: nobody is left alive.",
                "A draw after {count:,} turns: nobody is left alive.",
                turns,
            )
        [seat] = end.seats_in_game
        return say_count(
            "{winner} wins after {count:,} turn, with {life} life left.",
            "{winner} wins after {count:,} turns, with {life} life left.",
            turns,
            winner=self._with_seat(seat),
            life=end.life[seat],
        )

    def _lines(self, events: Sequence[Event]) -> Iterator[str]:
        """All that one source does in a row shares a line. One that does nothing has none."""
        before = events[0].position
        self._life, self._hands = list(before.life), list(map(list, before.hands))
        for source, run in groupby(self._with_sources(events), itemgetter(0)):
            sentences = list(self._sentences(event for _, event in run))
            if not source:
                yield from sentences
            elif sentences:
                yield say("{source}: {deeds}", source=source, deeds="; ".join(sentences))

    def _with_sources(self, events: Iterable[Event]) -> Iterator[tuple[str, Event]]:
        source = ""
        for event in events:
            if event.kind in ("ability", "key"):
                source = self._source(event.seat, event.clause.hook, event.entry)
            yield source, event
            if event.kind in ("ability done", "key done"):
                source = ""

    def _source(self, seat: int, hook: clauses.Hook, entry: int) -> str:
        owner = self._names[seat]
        if hook in (clauses.POWER, clauses.AFTER_POWER):
            return say("{owner}'s power", owner=owner)
        if hook == clauses.SERIES:
            series = list(self._characters[seat].series)[entry]
            return say("{owner}'s {series}", owner=owner, series=series)
        if hook in (clauses.CARD_KIND, clauses.CARD, clauses.SHIELD):
            return say("{owner}'s {card} card", owner=owner, card=self._cards[entry])
        if hook in (clauses.FACE, clauses.GUARD, clauses.REWARD, clauses.AFTER_FACE):
            return say("{owner}'s face {face}", owner=owner, face=entry + 1)
        if hook.holder >= FIRST_TOKEN:
            token = self._tokens[hook.holder - FIRST_TOKEN]
            return say("{owner}'s {token} token", owner=owner, token=token)
        if hook.holder == CHARACTER_ABILITY:
            return say("{owner}'s talent", owner=owner)
        return say("The game's rule for {owner}", owner=owner)

    def _sentences(self, events: Iterable[Event]) -> Iterator[str]:
        owner = None  # Of the sentence that is running. What a key makes pending is printed on it.
        for (kind, seat), alike in groupby(events, lambda e: (e.kind, e.details.get("seat"))):
            if kind in ("ability", "key"):
                owner = self._names[seat] if kind == "ability" else None
            elif kind in ("draw", "discard"):
                yield self._cards_moved(kind, seat, sorted(event.card for event in alike))
            else:
                for event in alike:
                    if kind in _DETAILS:
                        yield from self._change(event)
                    elif owner:
                        yield from _deed(owner, event)
                    else:
                        yield from self._move(event)

    def _move(self, event: Event) -> Iterator[str]:
        """The steps of a turn that any game has."""
        match event.kind:
            case "power":
                character = self._characters[self._attacker]
                yield say(
                    "{player} pays {cost} mana for its power ({effects})",
                    player=self._names[self._attacker],
                    cost=character.power_cost,
                    effects=_printed(character.power),
                )
            case "dice":
                yield from self._rolls(event)
                yield self._claim(event.series)
            case "card" if event.card != NONE:
                yield self._card(event.card, event.paid)
            case "card" if self._rules.game.hand_size:
                yield say("{player} plays no card", player=self._names[self._attacker])
            case "shield":
                yield self._shield(event.card)
            case "face":
                yield say(
                    "{player} defends with a {face} ({effects})",
                    player=self._names[self._defender],
                    face=event.face + 1,
                    effects=_printed(self._characters[self._defender].defence[event.face]),
                )
            case "eliminated":
                yield say("{player} is eliminated", player=self._names[event.seat])

    def _rolls(self, event: Event) -> Iterator[str]:
        player, throws = self._names[self._attacker], event.details.get("throws")
        first, *later = throws or imagined_throws(self._lineup, self._attacker, event, self._luck)
        yield say("{player} rolls {dice}", player=player, dice=_faces(first.dice))
        for kept, dice, turned in later:
            fields = {"player": player, "dice": _faces(dice)}
            if turned:
                yield say_count(
                    "{player} turns a {turned} with a wild, and has {dice}",
                    "{player} turns {turned} with {count} wilds, and has {dice}",
                    len(turned),
                    turned=_faces(turned),
                    **fields,
                )
            elif kept:
                yield say(
                    "{player} keeps {kept} and rerolls to {dice}", kept=_faces(kept), **fields
                )
            else:
                yield say("{player} keeps nothing and rerolls to {dice}", **fields)

    def _claim(self, claimed: int) -> str:
        player = self._names[self._attacker]
        if claimed == NONE:
            return say("{player} claims nothing", player=player)
        name, series = list(self._characters[self._attacker].series.items())[claimed]
        effects = _printed(series)
        return say("{player} claims {name} ({effects})", player=player, name=name, effects=effects)

    def _card(self, played: int, is_paid: bool) -> str:
        self._hands[self._attacker].remove(played)
        card = self._rules.cards[self._cards[played]]
        fields = {"player": self._names[self._attacker], "card": self._cards[played]}
        if not is_paid:
            return say(
                "{player} cannot pay {cost} mana for {card}, and discards it",
                cost=card.cost,
                **fields,
            )
        # A shield's sentence runs only when it stops a card.
        fields["effects"] = _together(
            self._kind(card), None if card.kind == "shield" else card.does
        )
        if card.cost:
            return say("{player} pays {cost} mana for {card} ({effects})", cost=card.cost, **fields)
        return say("{player} plays {card} ({effects})", **fields)

    def _kind(self, card: Card) -> list[str]:
        match card.kind:
            case "extra_dice":
                rolls = self._rules.game.extra_rolls
                return [say_count("up to {count} more roll", "up to {count} more rolls", rolls)]
            case "shield" if self._rules.readings.standing_shield:
                return [say("stays on the table")]
            case _ if card.does and not card.amount:
                return []
            case "steal" if self._victim != NONE:
                victim = self._names[self._victim]
                return [say("steal {amount} from {victim}", amount=card.amount, victim=victim)]
            case "attack" | "heal" | "mana" | "drain" | "steal":
                key = "damage" if card.kind == "attack" else card.kind
                return [say(_PRINTED[key], amount=card.amount)]
        return []

    def _shield(self, shield: int) -> str:
        player, card = self._names[self._defender], self._cards[shield]
        if self._rules.readings.standing_shield:
            return say("{player} stops it with {card}, from the table", player=player, card=card)
        self._hands[self._defender].remove(shield)
        return say("{player} stops it with {card}, from its hand", player=player, card=card)

    def _cards_moved(self, kind: str, seat: int, cards: Sequence[int]) -> str:
        player, hand, listed = self._names[seat], self._hands[seat], self._listed(cards)
        if kind == "discard":
            for card in cards:
                hand.remove(card)
            return say("{player} discards {cards}", player=player, cards=listed)
        hand += cards
        if self._seen_by not in (None, seat):
            return say_count(
                "{player} draws a card", "{player} draws {count} cards", len(cards), player=player
            )
        held = self._listed(sorted(hand))
        return say(
            "{player} draws {cards}, and holds {hand}", player=player, cards=listed, hand=held
        )

    def _change(self, event: Event) -> Iterator[str]:
        """Of a player's life, mana or tokens."""
        player = self._names[event.seat]
        if event.kind == "theft":
            yield say(
                "{thief} steals {amount} mana from {victim}",
                thief=self._names[self._attacker],
                amount=event.amount,
                victim=player,
            )
        elif event.kind in _WOUNDS:
            yield say(_WOUNDS[event.kind], player=player, amount=event.lost)
            yield from self._fall_or_rise(event.seat, -event.lost)
        else:
            token = self._tokens[event.stock.position] if isinstance(event.stock, Token) else ""
            some, none = _CHANGES[event.kind, "token" if token else event.stock]
            yield say(
                some if event.amount else none, player=player, amount=event.amount, token=token
            )
            if event.stock == "life":
                sign = 1 if event.kind == "gain" else -1
                yield from self._fall_or_rise(event.seat, sign * event.amount)

    def _fall_or_rise(self, seat: int, change: int) -> Iterator[str]:
        before = self._life[seat]
        self._life[seat] += change
        if before and not self._life[seat]:
            yield say("{player} falls to 0 life", player=self._names[seat])
        elif self._life[seat] and not before:
            yield say("{player} is back on its feet", player=self._names[seat])

    def _standings(self, events: Sequence[Event]) -> Iterator[str]:
        """None for a part that is still under way."""
        if "position" not in events[-1].details:
            return
        before, after = events[0].position, events[-1].position

        def counts(old: Sequence[int], new: Sequence[int], seats: Iterable[int]) -> str:
            return ", ".join(f"{self._names[at]} {_count(old[at], new[at])}" for at in seats)

        seats = before.seats_in_game
        yield say("Life: {counts}", counts=counts(before.life, after.life, seats))
        manas = counts(before.mana, after.mana, seats)
        yield say("Mana: {counts}, pool {pool}", counts=manas, pool=after.pool)
        for at, token in enumerate(self._tokens):
            old, new = ([held[at] for held in each.tokens] for each in (before, after))
            if holders := [seat for seat in seats if old[seat] or new[seat]]:
                yield say(
                    "Tokens of {token}: {counts}", token=token, counts=counts(old, new, holders)
                )

    def _with_seat(self, seat: int) -> str:
        return say("{name} (seat {seat})", name=self._characters[seat].name, seat=seat + 1)

    def _listed(self, cards: Iterable[int]) -> str:
        return ", ".join(self._cards[card] for card in cards)


def imagined_throws(lineup: ReadyLineup, attacker: int, event: Event, luck: Random) -> list[Throw]:
    """Rolls that lead to the series of a bot's "dice" event, kept as its aim keeps them."""
    seat = lineup.seats[attacker]
    rolls, wilds = ways_to_roll(lineup.rules, lineup.structure)[event.way]
    if (worths := event.details.get("worths")) is None:
        aim = seat.habits.aims[event.aim]
        worths, rolls = aim.worths(seat.character), rolls_used(aim, rolls)
    plan = plan_dice(seat.character, worths, rolls, wilds)
    return rolls_leading_to(NOTHING if event.series == NONE else event.series, plan, luck)


def _deed(player: str, event: Event) -> Iterator[str]:
    """What the player's ability does to this turn alone."""
    match event.kind:
        case "option" if not event.offered:
            yield say("{player} cannot pay for the option", player=player)
        case "option" if event.accepted:
            yield say("{player} takes the option", player=player)
        case "option":
            yield say("{player} declines the option", player=player)
        case "throw":
            yield say_count(
                "{player} throws a die for {total}",
                "{player} throws {count} dice for {total}",
                event.dice,
                player=player,
                total=event.total,
            )
        case "pending":
            yield say(_PENDING[event.what], player=player, amount=event.amount)
        case "rolls":
            yield say_count(
                "{player} has {count} roll",
                "{player} has {count} rolls",
                event.rolls,
                player=player,
            )
        case "wilds":
            yield say_count(
                "{player} has {count} wild",
                "{player} has {count} wilds",
                event.wilds,
                player=player,
            )
        case "skip":
            yield say("{player} skips its attack", player=player)


def _printed(source: Series | Power | Face) -> str:
    amounts = {key: getattr(source, key, 0) for key in _PRINTED}
    effects = [say(_PRINTED[key], amount=amount) for key, amount in amounts.items() if amount]
    return _together(effects, source.does)


def _together(effects: list[str], sentence: str | None) -> str:
    if sentence:
        steps = "; ".join(filter(str.strip, sentence.splitlines()))
        effects = [*effects, say('"{sentence}"', sentence=shorten(steps, _LONGEST_QUOTE))]
    return ", ".join(effects) or say("no effect")


def _faces(dice: Dice) -> str:
    return " ".join(map(str, dice))


def _count(old: int, new: int) -> str:
    return str(new) if new == old else f"{new} ({new - old:+})"
