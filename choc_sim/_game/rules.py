"""The public `Rules`: read from a file or from dicts, checked, and changed by path."""

import os
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any, Self

from pydantic import ValidationError, ValidationInfo, field_validator

from .._base.files import is_spreadsheet, read_toml
from .._base.messages import say, say_count
from .._base.mistakes import Input, Mistake, MistakesError
from .._base.names import fold, spelling
from .._base.validation import checked, explained, plain
from .._base.values import FrozenTable
from .tables.components import (
    Card,
    CardKind,
    CharacterEntry,
    Face,
    Pattern,
    Power,
    Readings,
    Series,
)
from .tables.conflicts import conflicts, conflicts_despite, deck_size
from .tables.paths import additions, applied, places_of, settings
from .tables.rulebook import Character, Rulebook
from .workbooks import TABLES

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


class Rules(Rulebook):
    """Everything about the game that a designer can change.

    Rules are always valid and never change. Get them from `default`, from `from_file`, or by
    giving the tables of a rules file as dicts; then make others with `changed`.
    """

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
        """The rules in a TOML file, with the tables that it names, or in a workbook."""
        if is_spreadsheet(path):
            from .workbooks.rules_file import RulesFile

            return RulesFile.read(path).checked(cls)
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

    def model_copy(self, *, update: Mapping[str, Any] | None = None, deep: bool = False) -> Self:
        """A checked copy. Pydantic's own would check nothing, and keep the old fingerprint."""
        return type(self)(**{**self._keys(), **(update or {})})

    def __repr__(self) -> str:
        characters, cards = len(self.characters), deck_size(self)
        return say(
            "<Rules {name!r}: {characters}, {series} series, {cards}>",
            name=self.name,
            characters=say_count("{count:,} character", "{count:,} characters", characters),
            series=len(self.series),
            cards=say_count("{count:,} card", "{count:,} cards", cards),
        )

    __str__ = __repr__

    def _repr_html_(self) -> str:
        from .._base.grids import as_html
        from .description.rules_sheet import sheet_of

        return as_html(sheet_of(self))

    @classmethod
    def _from_toml(cls, keys: dict[str, Any], source: Input) -> Self:
        if any(isinstance(keys[key], str) and fold(key) in TABLES for key in keys):
            from .workbooks.rules_file import RulesFile

            return RulesFile.from_toml(keys, source).checked(cls)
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
