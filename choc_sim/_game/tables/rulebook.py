"""The tables of a game's rules, and what follows from them. `Rules` builds and changes them."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Annotated, Any, Self

from pydantic import Field

from ..._base.messages import to_say
from ..._base.validation import Section, fields_of
from ..._base.values import UNSAID, Flag, FrozenTable, Text
from ..language.effects import Effect
from ..language.grammar import parse
from .abilities import abilities_of
from .components import (
    NO_MOMENTS,
    NOTES_OF_CHARACTER,
    NOTES_OF_TABLE,
    Board,
    Card,
    Characters,
    Deck,
    Face,
    Game,
    Moments,
    Power,
    Readings,
    Series,
    Tokens,
    with_pattern,
)

_NOT_PLAYED: dict[str, Any] = {
    "name": True,
    "assumed": True,
    "series": NOTES_OF_TABLE,
    "characters": {"__all__": NOTES_OF_CHARACTER},
    "cards": NOTES_OF_TABLE,
    "tokens": NOTES_OF_TABLE,
}


@dataclass(frozen=True)
class Character:
    """A character as it plays, with the common values filled in where it sets none of its own."""

    name: str
    start_life: int
    power_cost: int
    power: Power
    defence: tuple[Face, ...]
    series: dict[str, Series]
    """Its whole board. Every entry has either its `pattern` or its `needs`."""
    on: Moments = NO_MOMENTS


class Rulebook(Section):
    name: Text = "CHOC"
    """What reports call the game."""
    assumed: Flag = False
    """Whether the numbers are stand-ins for the printed game's. Results then say so."""
    game: Game = Field(
        description=to_say(
            "The [game] table: start_life, hand_size, mana_pool, power_cost, rolls and extra_rolls."
        )
    )
    readings: Readings = Readings.model_construct()
    """How the rulebook's unclear points are read."""
    series: Board = Field(
        description=to_say("The [series] table: what each result of the dice pays.")
    )
    characters: Characters = Field(
        description=to_say("A [characters.name] table for each character.")
    )
    cards: Deck = FrozenTable()
    """The deck."""
    tokens: Annotated[Tokens, UNSAID] = FrozenTable()
    """A [tokens.name] table for each kind of token that abilities give, such as poison."""

    def character(self, name: str) -> Character:
        """The named character as it plays."""
        entry = self.characters[name]
        return Character(
            name=name,
            start_life=entry.start_life or self.game.start_life,
            power_cost=entry.power.cost or self.game.power_cost,
            power=entry.power,
            defence=entry.defence,
            series={
                series_name: with_pattern(series_name, series, self.series)
                for series_name, series in (self.series | entry.series).items()
            },
            on=entry.on,
        )

    def effect(self, text: str | None) -> Effect:
        """What a `does` or an `on` of these rules means."""
        return parse(text, tuple(self.tokens)).effect if text else Effect()

    def only(self, characters: Iterable[str]) -> Self:
        """These rules with no other characters: all that can affect a game between those."""
        return self._with(characters={name: self.characters[name] for name in sorted(characters)})

    def with_blank(self, card: str) -> Self:
        """These rules, in which the named card does nothing and costs nothing."""
        old = self.cards[card]
        blank = Card(kind="blank", count=old.count, approximate=old.approximate)
        return self._with(cards=self.cards | {card: blank})

    @cached_property
    def has_abilities(self) -> bool:
        """Whether there is any `does`, `on`, token, card with a cost or special card."""
        unusual = any(card.cost or card.kind == "special" for card in self.cards.values())
        return unusual or bool(self.tokens) or any(abilities_of(self))

    @cached_property
    def fingerprint(self) -> str:
        """A short text that is equal for rules that play alike; a key for what a bot caches."""
        playable = self.model_dump_json(exclude=_NOT_PLAYED)
        return hashlib.blake2b(playable.encode(), digest_size=16).hexdigest()

    @classmethod
    def _from_plain(cls, keys: dict[str, Any]) -> Self:
        """For keys that are known to be plain data or sections."""
        return cls(**keys)

    def _keys(self) -> dict[str, Any]:
        return {name: vars(self)[name] for name in fields_of(type(self))}

    def _with(self, **tables: Any) -> Self:
        """An unchecked copy."""
        frozen = {key: FrozenTable(new) for key, new in tables.items() if type(new) is dict}
        rules = super().model_copy(update=tables | frozen)
        for derived in ("fingerprint", "has_abilities"):
            vars(rules).pop(derived, None)
        return rules
