"""What a run can show, as data. `_present.wording` puts each of these into words.

Rates and their differences are fractions, and seats count from 1.
"""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from .._play.experiment_file import Focus
from .._play.questions import Part

Contenders = Literal["character", "seat"]


class Setting(NamedTuple):
    """Where a fact holds."""

    variant: str
    tournament: str
    strategy: str


class Measure(NamedTuple):
    """A figure and its 95% interval."""

    value: float
    low: float
    high: float


# What bears on everything else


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
    expert: str | None = None
    """The run's name for the expert, if it played wherever they did."""


@dataclass(frozen=True)
class Alliances:
    """Some tournament has 3 or 4 players, where people would take sides."""


@dataclass(frozen=True)
class Learning:
    """Some bot learnt its play, and could as well have learnt another."""

    margin: float
    """How far that moves a character's win rate, 19 times in 20, where it moves most."""
    lacks_practice: bool
    """Whether it is the expert with 3 or 4 players, whose win rates more practice moves further."""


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


# Characters and seats


@dataclass(frozen=True)
class Unfair:
    """The win rates of those that are surely off a fair share, the furthest first."""

    setting: Setting
    of: Contenders
    strong: dict[str, float]
    weak: dict[str, float]
    fair_share: float
    without_mirrors: bool = False
    """Whether games against itself were played, and are left out."""


@dataclass(frozen=True)
class Balanced:
    setting: Setting
    of: Contenders
    names: tuple[str, ...]


@dataclass(frozen=True)
class Undecided:
    setting: Setting
    of: Contenders
    rates: dict[str, float]
    everyone: bool
    too_few: Literal["games", "wins", "losses", "learnings"]


class Furthest(NamedTuple):
    """The character or seat that is furthest from a fair share at one size of table."""

    players: int
    name: str
    rate: float
    fair_share: float


@dataclass(frozen=True)
class TableSizes:
    """How fair the characters or the seats are with each number of players."""

    setting: Setting
    of: Contenders
    furthest: tuple[Furthest, ...]
    balanced: tuple[int, ...]
    unfair: tuple[int, ...]


@dataclass(frozen=True)
class NoVerdict:
    """Tournaments that give no verdict on characters."""

    tournaments: tuple[str, ...]
    only_mirrors: bool
    """Each character meets only itself. Otherwise, a character cannot be told from its seat."""


@dataclass(frozen=True)
class Seating:
    """The character, the strategy and the win rate of each seat of one line-up."""

    setting: Setting
    seats: tuple[tuple[str, str, float], ...]


@dataclass(frozen=True)
class Cause:
    """The parts that were measured to put a character off a fair share, the largest first."""

    setting: Setting
    character: str
    strong: bool
    because: dict[Part, float]
    despite: dict[Part, float]


@dataclass(frozen=True)
class Champion:
    """A character that surely beats every other in duels."""

    setting: Setting
    character: str
    others: int
    closest: str


@dataclass(frozen=True)
class Picks:
    """How often to choose each character that is ever worth choosing blind."""

    setting: Setting
    shares: dict[str, Measure]


@dataclass(frozen=True)
class Dominated:
    """Characters, each with another that surely does better against everybody."""

    setting: Setting
    by: dict[str, str]


class Price(NamedTuple):
    path: str
    points: float
    in_life: float


@dataclass(frozen=True)
class Prices:
    """What one more starting life is worth on average, and the dearest of the other numbers."""

    setting: Setting
    of_life: float
    dearest: tuple[Price, ...]


@dataclass(frozen=True)
class Exploitability:
    setting: Setting
    gain: Measure


# Variants


class Option(NamedTuple):
    """A variant, its gap and its mean number of turns."""

    variant: str
    gap: float
    turns: float


@dataclass(frozen=True)
class Choice:
    """The variant with the smallest gap, beside the reference."""

    setting: Setting
    between: Contenders
    best: Option
    reference: Option
    helps: bool
    """Whether its gap is surely narrower than the reference's."""
    runner_up: Option
    is_close: bool
    """Whether the runner-up may be as good."""
    third: Option | None
    """The next variant, if it is surely less fair than both the best and the runner-up."""
    on_won_games: bool
    """Whether the gaps leave out the games that have no winner, unlike those of the tables."""
    repeats_reference: bool = True
    """False where the sentence before it has just given the reference's gap."""

    @property
    def chosen(self) -> str:
        """A change that may be luck is not worth making."""
        return (self.best if self.helps else self.reference).variant


@dataclass(frozen=True)
class Enough:
    """Whether the chosen variant balances the characters."""

    setting: Setting
    verdict: Unfair | Balanced | Undecided
    hopeless: int
    """The number of variants if all of them are surely unfair, or else 0."""


@dataclass(frozen=True)
class Move:
    """The character whose win rate a variant changes most."""

    setting: Setting
    character: str
    compared_to: str
    change: float
    rate: float
    verdict: str | None


@dataclass(frozen=True)
class Readings:
    """The readings that surely move some character by more than the tolerance."""

    setting: Setting
    moves: tuple[Move, ...]
    tried: int


@dataclass(frozen=True)
class OtherReadings:
    setting: Setting
    harmless: tuple[str, ...]
    undecided: tuple[str, ...]


@dataclass(frozen=True)
class Swing:
    """The variants in which a figure is lowest and highest, each with that figure."""

    setting: Setting
    of: Literal["turns", "worth", "lift", "wins", "seat"]
    subject: str
    lowest: tuple[str, float]
    highest: tuple[str, float]


# Cards


@dataclass(frozen=True)
class CardEffects:
    """The cards that surely change a win rate, the best first."""

    setting: Setting
    effects: dict[str, float]
    against_blank: bool
    """Whether these are worths. Otherwise they are opening lifts."""


@dataclass(frozen=True)
class CardVerdicts:
    """The furthest from the rest come first."""

    setting: Setting
    overpowered: tuple[str, ...]
    dead: tuple[str, ...]
    undecided: tuple[str, ...]


@dataclass(frozen=True)
class CardRange:
    """The cards of which a copy is worth least and most."""

    setting: Setting
    lowest: tuple[str, float]
    highest: tuple[str, float]


class Mend(NamedTuple):
    """Another number for a card, and what a copy was worth when that was played."""

    card: str
    path: str
    value: int
    worth: float


@dataclass(frozen=True)
class Mends:
    setting: Setting
    mends: tuple[Mend, ...]


# How games go


@dataclass(frozen=True)
class Length:
    """In turns. At least nine games in ten last from `low` to `high`."""

    setting: Setting
    mean: float
    low: int
    high: int


@dataclass(frozen=True)
class Comebacks:
    setting: Setting
    lead_changes: float
    share: float


@dataclass(frozen=True)
class Luck:
    """The share of games that characters and seats leave open, between equal players."""

    setting: Setting
    share: float


@dataclass(frozen=True)
class LuckAgainstSkill:
    """The share of duels that better play leaves open, by weaker strategy, the closest first."""

    setting: Setting
    shares: dict[str, float]


# Strategies


@dataclass(frozen=True)
class Meeting:
    """How strategies did against each other, the best first."""

    variant: str
    tournament: str
    rates: dict[str, Measure]


class Bout(NamedTuple):
    """One strategy's games against one other."""

    tournament: str
    players: int
    strategy: str
    rival: str
    rate: Measure
    rival_rate: Measure
    wins: bool
    """Whether it surely wins more than the rival."""


@dataclass(frozen=True)
class BestBot:
    """The bouts of the strongest strategy, the closest first."""

    setting: Setting
    bouts: tuple[Bout, ...]
    above_all: bool
    """Whether sure wins lead from it down to every other strategy that has met another."""


@dataclass(frozen=True)
class Ladder:
    """The sure wins among the other strategies."""

    bouts: tuple[Bout, ...]


@dataclass(frozen=True)
class Handicaps:
    """A designer's own bots all surely lose to a built-in one."""

    worst: str | None
    """The one that surely does worse than the others, if any."""


class Dissent(NamedTuple):
    """What a strategy judges otherwise, and its own figure for that."""

    strategy: str
    subject: str
    figure: float


@dataclass(frozen=True)
class Agreement:
    """Whether the other strategies come to the same verdicts as the one in the setting."""

    setting: Setting
    on: Literal["character", "seat", "card", "choice", "reading"]
    agreeing: tuple[str, ...]
    dissents: tuple[Dissent, ...]
    weak_dissents: tuple[Dissent, ...]
    """From strategies that play too badly for their own view to be given."""
    unsure: tuple[str, ...]
    stronger_but_unsure: tuple[str, ...]


Caveat = Assumed | Unfinished | Timeouts | Misplay | Alliances | Learning | Approximation
Fact = (
    Unfair
    | Balanced
    | Undecided
    | TableSizes
    | NoVerdict
    | Seating
    | Cause
    | Champion
    | Picks
    | Dominated
    | Prices
    | Exploitability
    | Choice
    | Enough
    | Move
    | Readings
    | OtherReadings
    | Swing
    | CardEffects
    | CardVerdicts
    | CardRange
    | Mends
    | Length
    | Comebacks
    | Luck
    | LuckAgainstSkill
    | Meeting
    | BestBot
    | Ladder
    | Handicaps
    | Agreement
)


# The answer

Action = Literal[
    "use_expert",
    "more_games",
    "wider_tolerance",
    "more_turns",
    "unmix",
    "rotate",
    "check_with_expert",
    "playtest",
    "measure_causes",
    "weaken",
    "strengthen",
    "set_life",
    "tune",
    "adopt",
    "confirm",
    "adopt_and_tune",
    "extend_sweep",
    "other_remedy",
    "sweep_mana",
    "settle_readings",
    "any_reading",
    "measure_worth",
    "mend_cards",
    "redesign_cards",
    "try_cures",
    "keep_card_fine",
    "sweep_life",
    "choose_length",
    "trust_bot",
    "vary_options",
    "other_seed",
]


@dataclass(frozen=True)
class Step:
    """What to do next, with whichever details the action needs."""

    action: Action
    names: tuple[str, ...] = ()
    variants: tuple[str, ...] = ()
    part: Part | None = None
    number: int = 0
    mends: tuple[Mend, ...] = ()


class Row(NamedTuple):
    """One line of the answer's figure. Its name is made from whichever of the rest it has."""

    measure: Measure
    verdict: str = ""
    name: str = ""
    seat: int = 0
    variant: str = ""
    players: int = 0
    rival: str = ""


@dataclass(frozen=True)
class Figure:
    """The few numbers that bear the answer out."""

    shows: Literal[
        "characters",
        "seats",
        "seating",
        "edges",
        "character_gaps",
        "seat_gaps",
        "seat",
        "moves",
        "worths",
        "lifts",
        "worth",
        "lift",
        "turns",
        "rivals",
        "wins",
    ]
    rows: tuple[Row, ...]
    line: float = 0
    """The value to compare with."""
    subject: str = ""
    """The seat, card or strategy that all rows are about."""
    chosen: str = ""
    """The variant that the answer recommends."""
    left_out: int = 0
    """How many more rows there could have been."""


@dataclass(frozen=True)
class Answer:
    """At most two facts, a step and a figure, on the question that the experiment asks."""

    focus: Focus
    setting: Setting
    facts: tuple[Fact, ...]
    step: Step
    figure: Figure
    agreement: Agreement | None = None
    covers: tuple[Fact, ...] = ()
    """The other facts that it makes needless to say."""
