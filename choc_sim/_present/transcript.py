"""A game as told, for the terminal and for Jupyter.

Puts the moments of a game into words. Every change of state is read from the engine's own.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from html import escape
from random import Random
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from .._base.names import counted, printable
from .._engine.moment import Moment, Roll
from .._game.dice import NOTHING, Dice, plan_dice
from .._game.rules import Face, Power, Rules, Series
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


class Teller:
    """`luck` gives the dice that are shown, and has no effect on the game."""

    def __init__(self, rules: Rules, lineup: Lineup, luck: Random) -> None:
        self._rules, self._lineup, self._luck = rules, lineup, luck
        self._cards = list(rules.cards)
        self._characters = [rules.character(name) for name in lineup.characters]
        self._names = [
            name if lineup.characters.count(name) == 1 else f"{name} (seat {seat})"
            for seat, name in enumerate(lineup.characters, start=1)
        ]

    def opening(self, start: Moment) -> Iterator[str]:
        yield "Set-up"
        for seat, (character, strategy) in enumerate(zip(*self._lineup, strict=True)):
            hand = self._listed(start.hands[seat])
            yield (
                f"Seat {seat + 1}: {character}, played by {strategy}, has {start.life[seat]} life "
                f"and {start.mana[seat]} mana" + (f", and holds {hand}" if hand else "")
            )
        yield f"The pool has {start.pool} mana"

    def turn(self, number: int, before: Moment, after: Moment) -> Iterator[str]:
        attacker, defender = self._names[after.attacker], self._names[after.defender]
        yield f"Turn {number}: {attacker} attacks {defender}"
        if after.power:
            character = self._characters[after.attacker]
            effects = _effects(character.power)
            yield f"{attacker} pays {character.power_cost} mana for its power ({effects})"
        yield from self._dice(after.attacker, after.roll)
        yield from self._card(after)
        yield from self._dice(after.attacker, after.extra_roll)
        yield from self._draws(before, after)
        if after.face is not None:
            face = self._characters[after.defender].defence[after.face]
            yield f"{defender} defends with a {after.face + 1} ({_effects(face)})"
        for seat in (after.defender, after.attacker):
            if not after.life[seat]:
                yield f"{self._names[seat]} is eliminated"
        yield from self._standings(before, after)

    def ending(self, turns: int, end: Moment) -> Iterator[str]:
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

    def _dice(self, seat: int, roll: Roll | None) -> Iterator[str]:
        if roll is None:
            return
        name, character = self._names[seat], self._characters[seat]
        plan = plan_dice(character, roll.worths, roll.rolls)
        claim = NOTHING if roll.series is None else roll.series
        first, *rerolls = rolls_leading_to(claim, plan, self._luck)
        yield f"{name} rolls {_faces(first.dice)}"
        for kept, dice, _ in rerolls:
            yield f"{name} keeps {_faces(kept) or 'nothing'} and rerolls to {_faces(dice)}"
        if claim == NOTHING:
            yield f"{name} claims nothing"
        else:
            series_name, series = list(character.series.items())[claim]
            yield f"{name} claims {series_name} ({_effects(series)})"

    def _card(self, after: Moment) -> Iterator[str]:
        attacker, defender = self._names[after.attacker], self._names[after.defender]
        if after.card is None:
            if self._rules.game.hand_size and not after.power:
                yield f"{attacker} plays no card"
            return
        name = self._cards[after.card]
        victim = "" if after.victim is None else f" from {self._names[after.victim]}"
        yield f"{attacker} plays {name} ({self._effect_of(name)}{victim})"
        if after.shield is not None:
            place = "the table" if self._rules.readings.standing_shield else "its hand"
            yield f"{defender} stops it with {self._cards[after.shield]}, from {place}"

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

    def _draws(self, before: Moment, after: Moment) -> Iterator[str]:
        from_hand = None if self._rules.readings.standing_shield else after.shield
        for seat, spent in ((after.defender, from_hand), (after.attacker, after.card)):
            drawn = after.hands[seat] - before.hands[seat]
            if spent is not None:
                drawn[spent] += 1
            if after.life[seat] and drawn.any():
                hand = self._listed(after.hands[seat])
                yield f"{self._names[seat]} draws {self._listed(drawn)}, and holds {hand}"

    def _standings(self, before: Moment, after: Moment) -> Iterator[str]:
        seats = [seat for seat, life in enumerate(before.life) if life]
        for title, old, new in (
            ("Life", before.life, after.life),
            ("Mana", before.mana, after.mana),
        ):
            counts = [f"{self._names[seat]} {_change(old[seat], new[seat])}" for seat in seats]
            pool = [f"pool {after.pool}"] if title == "Mana" else []
            yield f"{title}: {', '.join(counts + pool)}"

    def _listed(self, counts: NDArray[np.int64]) -> str:
        return ", ".join(self._cards[card] for card in np.repeat(range(len(counts)), counts))


def _effects(source: Series | Power | Face) -> str:
    amounts = ((words, getattr(source, key, 0)) for key, words in _EFFECTS.items())
    return ", ".join(words.format(amount) for words, amount in amounts if amount) or "no effect"


def _faces(dice: Dice) -> str:
    return " ".join(map(str, dice))


def _change(old: int, new: int) -> str:
    return str(new) if new == old else f"{new} ({new - old:+})"
