"""A game as told, for the terminal and for Jupyter.

Puts the moments of a game into words. Every change of state is read from the engine's own.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from html import escape
from random import Random
from typing import Literal

from .._base.names import counted, printable
from .._engine.lineup import ReadyLineup
from .._game.aim import rolls_used
from .._game.dice import NOTHING, Dice, plan_dice
from .._game.rules import Face, Power, Rules, Series
from .._game.seating import ways_to_roll
from .._game.state import NONE
from .._game.walkthrough import Event, Position
from .._play.plan import Lineup
from .shown_dice import rolls_leading_to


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
    """Each seat's life at the start, then after each turn."""
    mana: tuple[tuple[int, ...], ...]
    """The same for mana."""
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


_EFFECTS = {
    "damage": "{} damage",
    "unblockable": "unblockable",
    "block": "block {}",
    "block_percent": "block {}%",
    "heal": "heal {}",
    "mana": "{} mana",
    "counter": "counter {}",
    "steal": "steal {}",
    "drain": "drain {}",
}


class Narrator:
    """`luck` gives the dice that are shown, and has no effect on the game."""

    def __init__(self, rules: Rules, lineup: Lineup, ready: ReadyLineup, luck: Random) -> None:
        self._ready = ready
        self._rules, self._lineup, self._luck = rules, lineup, luck
        self._cards = list(rules.cards)
        self._characters = [rules.character(name) for name in lineup.characters]
        self._names = [
            name if lineup.characters.count(name) == 1 else f"{name} (seat {seat})"
            for seat, name in enumerate(lineup.characters, start=1)
        ]

    def opening(self, start: Position) -> Iterator[str]:
        yield "Set-up"
        for seat, (character, strategy) in enumerate(zip(*self._lineup, strict=True)):
            hand = self._listed(start.hands[seat])
            yield (
                f"Seat {seat + 1}: {character}, played by {strategy}, has {start.life[seat]} life "
                f"and {start.mana[seat]} mana" + (f", and holds {hand}" if hand else "")
            )
        yield f"The pool has {start.pool} mana"

    def turn(self, number: int, before: Position, events: Sequence[Event]) -> Iterator[str]:
        start, after = events[0], events[-1].position
        attacker, defender = self._names[start.seat], self._names[start.defender]
        yield f"Turn {number}: {attacker} attacks {defender}"
        drawn: dict[int, list[int]] = {}
        for event in events:
            if event.kind == "draw":
                drawn.setdefault(event.seat, []).append(event.card)
        for event in events:
            if event.kind == "power":
                character = self._characters[start.seat]
                effects = _effects(character.power)
                yield f"{attacker} pays {character.power_cost} mana for its power ({effects})"
            elif event.kind == "dice":
                yield from self._dice(start.seat, event)
            elif event.kind == "card":
                yield from self._card(attacker, event.card, events)
            elif event.kind == "shield":
                place = "the table" if self._rules.readings.standing_shield else "its hand"
                yield f"{defender} stops it with {self._cards[event.card]}, from {place}"
            elif event.kind == "draw" and event.seat in drawn and after.life[event.seat]:
                cards = self._listed(sorted(drawn.pop(event.seat)))
                hand = self._listed(after.hands[event.seat])
                yield f"{self._names[event.seat]} draws {cards}, and holds {hand}"
            elif event.kind == "face":
                face = self._characters[start.defender].defence[event.face]
                yield f"{defender} defends with a {event.face + 1} ({_effects(face)})"
        for seat in (start.defender, start.seat):
            if not after.life[seat]:
                yield f"{self._names[seat]} is eliminated"
        yield from self._standings(before, after)

    def ending(self, turns: int, end: Position) -> Iterator[str]:
        living = [seat for seat, life in enumerate(end.life) if life]
        length = counted(turns, "turn")
        if not living:
            yield f"A draw after {length}: nobody is left alive."
        elif len(living) > 1:
            yield f"A time-out after {length}: nobody wins."
        else:
            (seat,) = living
            winner = f"{self._lineup.characters[seat]} (seat {seat + 1})"
            yield f"{winner} wins after {length}, with {end.life[seat]} life left."

    def _dice(self, seat: int, event: Event) -> Iterator[str]:
        name, character = self._names[seat], self._characters[seat]
        rolls, _ = ways_to_roll(self._rules, self._ready.structure)[event.way]
        if (worths := event.details.get("worths")) is None:
            aim = self._ready.seats[seat].habits.aims[event.aim]
            worths, rolls = aim.worths(character), rolls_used(aim, rolls)
        plan = plan_dice(character, worths, rolls)
        claim = NOTHING if event.series == NONE else event.series
        first, *rerolls = rolls_leading_to(claim, plan, self._luck)
        yield f"{name} rolls {_faces(first.dice)}"
        for kept, dice, _ in rerolls:
            yield f"{name} keeps {_faces(kept) or 'nothing'} and rerolls to {_faces(dice)}"
        if claim == NOTHING:
            yield f"{name} claims nothing"
        else:
            series_name, series = list(character.series.items())[claim]
            yield f"{name} claims {series_name} ({_effects(series)})"

    def _card(self, attacker: str, card: int, events: Sequence[Event]) -> Iterator[str]:
        if card == NONE:
            if self._rules.game.hand_size:
                yield f"{attacker} plays no card"
            return
        name = self._cards[card]
        victim = "".join(f" from {self._names[e.seat]}" for e in events if e.kind == "victim")
        yield f"{attacker} plays {name} ({self._effect_of(name)}{victim})"

    def _effect_of(self, name: str) -> str:
        card = self._rules.cards[name]
        stands = self._rules.readings.standing_shield
        return {
            "attack": f"{card.amount} damage",
            "mana": f"{card.amount} mana",
            "extra_dice": f"up to {counted(self._rules.game.extra_rolls, 'more roll')}",
            "shield": "stays on the table" if stands else "no effect",
            "blank": "no effect",
        }.get(card.kind, f"{card.kind} {card.amount}")

    def _standings(self, before: Position, after: Position) -> Iterator[str]:
        seats = [seat for seat, life in enumerate(before.life) if life]
        for title, old, new in (
            ("Life", before.life, after.life),
            ("Mana", before.mana, after.mana),
        ):
            counts = [f"{self._names[seat]} {_change(old[seat], new[seat])}" for seat in seats]
            pool = [f"pool {after.pool}"] if title == "Mana" else []
            yield f"{title}: {', '.join(counts + pool)}"

    def _listed(self, cards: Sequence[int]) -> str:
        return ", ".join(self._cards[card] for card in cards)


def _effects(source: Series | Power | Face) -> str:
    amounts = ((words, getattr(source, key, 0)) for key, words in _EFFECTS.items())
    return ", ".join(words.format(amount) for words, amount in amounts if amount) or "no effect"


def _faces(dice: Dice) -> str:
    return " ".join(map(str, dice))


def _change(old: int, new: int) -> str:
    return str(new) if new == old else f"{new} ({new - old:+})"
