"""The rules of a game of CHOC, in the shape of a rules file."""

import hashlib
import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Any, Self

from pydantic import ValidationError, ValidationInfo, field_validator

from .._base.files import read_toml
from .._base.mistakes import Input, Mistake, MistakesError
from .._base.names import counted, spelling
from .._base.validation import Section, checked, explained, fields_of, plain
from .._base.values import Flag, FrozenTable, Text
from .components import (
    Board,
    Card,
    CardKind,
    CharacterEntry,
    Characters,
    Deck,
    Face,
    Game,
    Pattern,
    Power,
    Readings,
    Series,
    with_pattern,
)
from .conflicts import conflicts, conflicts_despite
from .paths import additions, applied, places_of, settings

__all__ = [
    "DEFAULT_FILE",
    "Card",
    "CardKind",
    "Character",
    "Face",
    "Pattern",
    "Power",
    "Readings",
    "Rules",
    "Series",
]

DEFAULT_FILE = Path(__file__).with_name("choc.toml")


@dataclass(frozen=True)
class Character:
    """A character as it plays, with the common values filled in where it sets none of its own."""

    name: str
    start_life: int
    power_cost: int
    power: Power
    defence: tuple[Face, ...]
    series: dict[str, Series]
    """Its whole board. Every entry has its `pattern`."""


class Rules(Section):
    """Everything about the game that a designer can change.

    Rules are always valid and never change. Get them from `default`, from `from_file`, or by
    giving the tables of a rules file as dicts; then make others with `changed`.
    """

    name: Text = "CHOC"
    """What reports call the game."""
    assumed: Flag = False
    """Whether the numbers are stand-ins for the printed game's. Results then say so."""
    game: Game
    """The [game] table: start_life, hand_size, mana_pool, power_cost, rolls and extra_rolls."""
    readings: Readings = Readings.model_construct()
    """How the rulebook's unclear points are read."""
    series: Board
    """The [series] table: what each result of the dice pays."""
    characters: Characters
    """A [characters.name] table for each character."""
    cards: Deck = FrozenTable()
    """The deck."""

    def __init__(self, /, **keys: Any) -> None:
        mistakes: list[Mistake] = []
        self._fill(plain(keys, mistakes), mistakes)

    @classmethod
    @cache
    def default(cls) -> Self:
        """The rules that the package ships, whose board, characters and deck are assumed."""
        return cls.from_file(DEFAULT_FILE)

    @classmethod
    def from_file(cls, path: str | os.PathLike[str]) -> Self:
        """The rules in a TOML file."""
        return cls._from_toml(*read_toml(path))

    def changed(
        self, changes: Mapping[str, Any] | None = None, *, add: Mapping[str, Any] | None = None
    ) -> Self:
        """A copy with other values, given by path as in an experiment's [set] and [add].

        >>> Rules.default().changed({"characters.*.power.heal": 0}).characters["brute"].power.heal
        0
        """
        mistakes: list[Mistake] = []
        new, values = (
            checked(dict[str, Any], plain(table or {}, mistakes), (), mistakes) or {}
            for table in (add, changes)
        )
        rules = applied(self, additions(self, new, (), mistakes), mistakes)
        rules = applied(rules, settings([places_of(rules)], values, (), mistakes), mistakes)
        Input("Rules.changed").refuse(mistakes)
        return rules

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
        )

    def only(self, characters: Iterable[str]) -> Self:
        """These rules with no other characters: all that can affect a game between those."""
        return self._with(characters={name: self.characters[name] for name in sorted(characters)})

    def with_blank(self, card: str) -> Self:
        """These rules, in which the named card does nothing."""
        blank = Card(kind="blank", count=self.cards[card].count)
        return self._with(cards=self.cards | {card: blank})

    @cached_property
    def fingerprint(self) -> str:
        """A short text that is equal for rules that play alike; a key for what a bot caches."""
        playable = self.model_dump_json(exclude={"name", "assumed"})
        return hashlib.blake2b(playable.encode(), digest_size=16).hexdigest()

    def model_copy(self, *, update: Mapping[str, Any] | None = None, deep: bool = False) -> Self:
        """A checked copy. Pydantic's own would check nothing, and keep the old fingerprint."""
        return type(self)(**{**self._keys(), **(update or {})})

    def __repr__(self) -> str:
        deck = sum(card.count for card in self.cards.values())
        return (
            f"<Rules {self.name!r}: {counted(len(self.characters), 'character')}, "
            f"{len(self.series)} series, {counted(deck, 'card')}>"
        )

    __str__ = __repr__

    def _repr_html_(self) -> str:
        from .._base.grids import as_html
        from .rules_sheet import described

        return as_html(described(self))

    @classmethod
    def _from_toml(cls, keys: dict[str, Any], source: Input) -> Self:
        try:
            return cls(**keys)
        except MistakesError as error:
            raise source.error(error.mistakes) from None

    @classmethod
    def _from_plain(cls, keys: dict[str, Any]) -> Self:
        """Quicker than the constructor, for keys that are known to be plain data or sections."""
        rules = cls.__new__(cls)
        rules._fill(keys, [])
        return rules

    def _fill(self, keys: dict[str, Any], mistakes: list[Mistake]) -> None:
        try:
            super().__init__(**keys)
        except ValidationError as error:
            mistakes += explained(error, Rules)
            mistakes += conflicts_despite(mistakes, keys)
        else:
            mistakes += conflicts(self)
        Input("Rules").refuse(mistakes)

    def _keys(self) -> dict[str, Any]:
        return {name: vars(self)[name] for name in fields_of(type(self))}

    def _with(self, **tables: Any) -> Self:
        """An unchecked copy."""
        frozen = {key: FrozenTable(new) for key, new in tables.items() if type(new) is dict}
        rules = super().model_copy(update=tables | frozen)
        vars(rules).pop("fingerprint", None)
        return rules

    @field_validator("characters")
    @classmethod
    def _spell_series_as_the_board_does(
        cls, characters: dict[str, CharacterEntry], info: ValidationInfo
    ) -> dict[str, CharacterEntry]:
        board = info.data.get("series", {})
        respelt = {
            name: entry.model_copy(update={"series": _respelt(entry.series, board)})
            for name, entry in characters.items()
            if not entry.series.keys() <= board.keys()
        }
        return FrozenTable(characters | respelt)


def _respelt(own: Mapping[str, Series], board: Mapping[str, Series]) -> FrozenTable:
    return FrozenTable({spelling(name, board) or name: series for name, series in own.items()})
