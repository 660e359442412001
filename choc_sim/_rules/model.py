"""The rules of a game of CHOC, in the shape of a rules file."""

import hashlib
import tomllib
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Annotated, Literal, Self, cast

from pydantic import BaseModel, ConfigDict, Field

from .. import _limits

Amount = Annotated[int, Field(ge=0, le=_limits.AMOUNT)]
Positive = Annotated[int, Field(ge=1, le=_limits.AMOUNT)]
Rolls = Annotated[int, Field(ge=1, le=_limits.ROLLS)]
CardKind = Literal["attack", "shield", "heal", "mana", "drain", "extra_dice", "steal", "blank"]
Pattern = Literal[
    "pair",
    "two_pairs",
    "three_of_a_kind",
    "small_straight",
    "full_house",
    "four_of_a_kind",
    "large_straight",
    "five_of_a_kind",
]


class Section(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


class Game(Section):
    start_life: Positive
    hand_size: Annotated[int, Field(ge=0, le=_limits.HAND_SIZE)]
    mana_pool: Amount
    power_cost: Positive
    rolls: Rolls
    extra_rolls: Rolls
    start_mana: tuple[Amount, Amount, Amount, Amount] = (0, 0, 0, 0)
    max_turns: Annotated[int, Field(ge=1, le=_limits.TURNS)] = 500


class Readings(Section):
    overheal: Amount = 0
    card_optional: bool = False
    block_covers_card: bool = False
    defence_on_miss: bool = True
    defence_after_power: bool = False
    dying_counter: bool = False
    standing_shield: bool = False


class Series(Section):
    pattern: Pattern | None = None
    faces: tuple[Annotated[int, Field(ge=1, le=6)], ...] | None = None
    damage: Amount = 0
    mana: Amount = 0
    heal: Amount = 0
    unblockable: bool = False


class Power(Section):
    cost: Positive | None = None
    damage: Amount = 0
    heal: Amount = 0
    steal: Amount = 0
    drain: Amount = 0


class Face(Section):
    block: Amount = 0
    block_percent: Annotated[int, Field(ge=0, le=100)] = 0
    heal: Amount = 0
    mana: Amount = 0
    counter: Amount = 0
    steal: Amount = 0
    drain: Amount = 0


class CharacterEntry(Section):
    start_life: Positive | None = None
    power: Power
    defence: tuple[Face, Face, Face, Face, Face, Face]
    series: dict[str, Series] = {}


class Card(Section):
    kind: CardKind
    amount: Amount = 0
    count: Annotated[int, Field(ge=0, le=_limits.DECK_SIZE)]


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
    """Everything about the game that a designer can change."""

    name: str = "CHOC"
    assumed: bool = False
    game: Game
    readings: Readings = Readings()
    series: dict[str, Series]
    characters: dict[str, CharacterEntry]
    cards: dict[str, Card] = {}

    @classmethod
    @cache
    def default(cls) -> Self:
        """The rules that the package ships, whose board, characters and deck are assumed."""
        text = Path(__file__).with_name("choc.toml").read_text(encoding="utf-8")
        return cls.model_validate(tomllib.loads(text))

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
                series_name: self._with_pattern(series_name, series)
                for series_name, series in (self.series | entry.series).items()
            },
        )

    def only(self, characters: Iterable[str]) -> "Rules":
        """These rules with no other characters: all that can affect a game between those."""
        return self._with(characters={name: self.characters[name] for name in sorted(characters)})

    def with_blank(self, card: str) -> "Rules":
        """These rules, in which the named card does nothing."""
        blank = Card(kind="blank", count=self.cards[card].count)
        return self._with(cards=self.cards | {card: blank})

    @cached_property
    def fingerprint(self) -> str:
        """A short text that is equal for rules that play alike; a key for what a bot caches."""
        playable = self.model_dump_json(exclude={"name", "assumed"})
        return hashlib.blake2b(playable.encode(), digest_size=16).hexdigest()

    def _with(self, **fields: object) -> "Rules":
        # model_copy would carry the cached fingerprint over.
        kept = {name: getattr(self, name) for name in type(self).model_fields}
        return Rules.model_construct(**(kept | fields))

    def _with_pattern(self, name: str, series: Series) -> Series:
        if series.pattern:
            return series
        common = self.series.get(name, series)
        pattern = common.pattern or cast(Pattern, name)
        return series.model_copy(update={"pattern": pattern, "faces": series.faces or common.faces})
