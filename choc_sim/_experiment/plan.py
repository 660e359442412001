"""An experiment resolved: every variant's rules and bots, and every line-up."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from .._bots.bot import Bot
from .._rules.model import Rules
from .._version import ENGINE_VERSION, __version__


class Lineup(NamedTuple):
    """Who sits where, in playing order. Strategies are keys of `Variant.bots`."""

    characters: tuple[str, ...]
    strategies: tuple[str, ...]

    def __str__(self) -> str:
        return " vs ".join(map(":".join, zip(self.characters, self.strategies, strict=True)))


class Blank(NamedTuple):
    """A card that does nothing in one seat's hand, to measure its worth."""

    seat: int
    """Counted from 0."""
    card: str


@dataclass(frozen=True)
class Tournament:
    name: str
    players: int
    lineups: tuple[Lineup, ...]
    games: int
    """Per line-up and variant. With `precision`, the most that may be played."""
    precision: float | None


@dataclass(frozen=True)
class Variant:
    name: str
    """Unique in its plan: "baseline", "cheap_mystic", "cheap_mystic, game.power_cost=3"."""
    family: str
    """The named variant that this is a point of, or "baseline"."""
    swept: Mapping[str, Any]
    """The value of each of `Plan.swept_paths`."""
    compared_to: str
    """The variant that its deltas are against; its own name for the reference itself."""
    rules: Rules
    bots: Mapping[str, Bot]


@dataclass(frozen=True)
class Plan:
    title: str
    seed: int
    variants: tuple[Variant, ...]
    tournaments: tuple[Tournament, ...]
    swept_paths: tuple[str, ...]
    card_worth: bool
    tolerance: float
    """A character is called too strong or too weak only if surely further than this from fair."""
    experiment: Mapping[str, Any]
    """What the user asked for, as plain data in the shape of an experiment file."""
    source: str | None
    """The experiment file as the user named it, if there is one."""
    package_version: str = __version__
    engine_version: int = ENGINE_VERSION
    """Of the release that played it, which for a stored plan need not be this one."""

    def blanks(self, variant: Variant, tournament: Tournament) -> Iterator[Blank]:
        """The blanks with which each line-up is played again, besides its ordinary games."""
        if self.card_worth and variant.rules.game.hand_size:
            for name, card in variant.rules.cards.items():
                if card.count:
                    yield from (Blank(seat, name) for seat in range(tournament.players))
