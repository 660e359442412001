"""What a run can show, as data. `_present.findings` puts each of these into words.

Rates and their differences are fractions, and seats count from 1.
"""

from dataclasses import dataclass
from typing import Literal, NamedTuple

Contenders = Literal["character", "seat"]


class Setting(NamedTuple):
    """Where a fact holds."""

    variant: str
    tournament: str
    strategy: str


@dataclass(frozen=True)
class Assumed:
    """Some variant's rules use assumed values."""


@dataclass(frozen=True)
class Unfinished:
    games_played: int


@dataclass(frozen=True)
class Timeouts:
    """The largest share of games that time out."""

    setting: Setting
    share: float


@dataclass(frozen=True)
class Misplay:
    """The run's built-in bots that do not understand the abilities in its rules."""

    strategies: tuple[str, ...]


@dataclass(frozen=True)
class Alliances:
    """Some tournament has 3 or 4 players, where people would take sides."""


@dataclass(frozen=True)
class Learning:
    """Some bot learnt its play, and could as well have learnt another."""

    margin: float
    """How far that moves a character's win rate, 19 times in 20, where it moves most."""


@dataclass(frozen=True)
class Approximation:
    """A designer's note on what could not be entered."""

    of: Literal["character", "series", "card", "token"]
    name: str
    note: str
    owner: str | None = None
    """For a character's own series, that character."""

    @property
    def key(self) -> tuple[str, ...]:
        """Where the thing stands in the rules."""
        table = self.of if self.of == "series" else f"{self.of}s"
        return ("characters", self.owner, table, self.name) if self.owner else (table, self.name)

    def touches(self, of: Literal["character", "card"], name: str) -> bool:
        return (self.of, self.name) == (of, name) or (of, name) == ("character", self.owner)


@dataclass(frozen=True)
class UnfairCharacters:
    setting: Setting
    strong: bool
    rates: dict[str, float]
    """Furthest from fair first."""
    fair_share: float


@dataclass(frozen=True)
class BalancedCharacters:
    setting: Setting
    characters: tuple[str, ...]


@dataclass(frozen=True)
class UndecidedCharacters:
    setting: Setting
    rates: dict[str, float]
    everyone: bool
    too_few: Literal["games", "wins", "losses", "learnings"]


@dataclass(frozen=True)
class FixedSeats:
    """Tournaments that give no verdict, since a character cannot be told from its seat."""

    tournaments: tuple[str, ...]


@dataclass(frozen=True)
class OnlyMirrors:
    """Tournaments that give no verdict, since each character meets only itself."""

    tournaments: tuple[str, ...]


class Standing(NamedTuple):
    strategy: str
    rate: float
    rank: int


@dataclass(frozen=True)
class Disagreement:
    """A character that surely changes places with another when the strategy changes."""

    variant: str
    character: str
    standings: tuple[Standing, Standing]


@dataclass(frozen=True)
class UnfairSeats:
    setting: Setting
    ahead: bool
    rates: dict[int, float]
    fair_share: float


@dataclass(frozen=True)
class BalancedSeats:
    setting: Setting


@dataclass(frozen=True)
class Help:
    """Of the variants that surely narrow a gap, the one that leaves it smallest."""

    setting: Setting
    between: Contenders
    compared_to: str
    before: float
    after: float
    balances: bool
    helpful_variants: int


@dataclass(frozen=True)
class NoHelp:
    """No variant surely narrows the character gap."""

    setting: Setting
    compared_variants: int
    harmful_variants: int


@dataclass(frozen=True)
class Move:
    """The character whose win rate a variant surely changes most."""

    setting: Setting
    character: str
    compared_to: str
    change: float
    rate: float
    verdict: str | None


class WinRate(NamedTuple):
    rate: float
    low: float
    high: float


@dataclass(frozen=True)
class Meeting:
    """How strategies did against each other, the best first."""

    variant: str
    tournament: str
    rates: dict[str, WinRate]


@dataclass(frozen=True)
class CardEffects:
    """The cards that surely change a win rate, the best first."""

    setting: Setting
    effects: dict[str, float]
    against_blank: bool
    """Whether these are worths. Otherwise they are opening lifts."""


Fact = (
    Assumed
    | Unfinished
    | Timeouts
    | Misplay
    | Alliances
    | Learning
    | Approximation
    | UnfairCharacters
    | BalancedCharacters
    | UndecidedCharacters
    | FixedSeats
    | OnlyMirrors
    | Disagreement
    | UnfairSeats
    | BalancedSeats
    | Help
    | NoHelp
    | Move
    | Meeting
    | CardEffects
)
