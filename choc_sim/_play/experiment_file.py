"""The tables of an experiment file. Editors show their docstrings, through the schema."""

from typing import Annotated, Any, Literal, Self, get_args

from pydantic import BeforeValidator, ConfigDict, Field, JsonValue, model_validator

from .._base import limits
from .._base.languages import LANGUAGES, Language
from .._base.messages import say, to_say
from .._base.names import fold, shown
from .._base.validation import Section
from .._base.values import EntryName, Flag, Length, Name, Text, decimal, limited, one_of, whole
from .tune_tables import Tune

Games = Annotated[int, whole(1, limits.GAMES)]
Seed = Annotated[int, whole(0, limits.SEED)]
Precision = Annotated[float, decimal(0.00001, 0.5)]
Bound = Annotated[int, whole(-limits.SEED, limits.SEED)]
Paths = dict[str, Any]
Focus = Literal["characters", "seats", "cards", "length", "skill"]


def _as_list(value: object) -> object:
    """One entry may stand for a list of one."""
    return [value] if isinstance(value, str | dict) else value


def _mirrors(value: object) -> bool | str:
    meanings: dict[str, bool | str] = {"true": True, "false": False, "only": "only"}
    if (word := fold(str(value))) not in meanings:
        message = say(
            '{value} is not allowed. It must be true, false or "only".', value=shown(value)
        )
        raise ValueError(message)
    return meanings[word]


Names = Annotated[
    list[Name],
    Length(
        1,
        limits.CHARACTERS,
        to_say("It must be a list of 1 to {most} names."),
        to_say("the list needs 1 to {most} names, and has {count:,}."),
    ),
    BeforeValidator(_as_list),
]
Strategies = Annotated[
    list[Name],
    Length(
        1,
        limits.STRATEGIES,
        to_say("It must be a list of 1 to {most} names."),
        to_say(
            "a tournament has 1 to {most} strategies, and this one has {count:,}. "
            "For more, add another [[tournament]]."
        ),
    ),
    BeforeValidator(_as_list),
]


class Range(Section):
    """Whole numbers, both ends included."""

    min: Bound = Field(description=to_say("The first value."))
    max: Bound = Field(description=to_say("The last value."))
    step: Annotated[int, whole(1, limits.SEED)] = 1
    """The distance between values."""

    @model_validator(mode="after")
    def _check_order(self) -> Self:
        if self.min > self.max:
            raise ValueError(
                say("min = {min} is above max = {max}. Swap them.", min=self.min, max=self.max)
            )
        return self


class BotEntry(Section):
    """A strategy under a name of its own. Every other key is one of its parameters."""

    model_config = ConfigDict(extra="allow")
    __pydantic_extra__: dict[str, JsonValue]

    strategy: Text = Field(
        description=to_say(
            'A built-in name, "my_bot.py", "my_bot.py:Class" or "package.module:Class".'
        )
    )


class TournamentEntry(Section):
    """A set of line-ups, played in every variant."""

    name: Name | None = None
    """What the tables call it."""
    players: Annotated[int, whole(2, limits.PLAYERS)] | None = None
    """How many sit at the table. By default, 2."""
    characters: Names | None = None
    """Who may sit. By default, all. Every seating of them is played."""
    strategies: Strategies | None = None
    """The bots, each of which plays every seat in turn. By default, greedy."""
    mix: Flag = False
    """Instead, play every seating of the strategies in which they are not all the same."""
    mirrors: Annotated[bool | Literal["only"], BeforeValidator(_mirrors)] = False
    """Let a character sit more than once. With "only", every seat has the same character."""
    seats: (
        Annotated[
            list[Text],
            Length(
                2,
                limits.PLAYERS,
                to_say("It must be a list of 2 to 4 seats."),
                to_say("the list needs 2 to 4 seats, and has {count:,}."),
            ),
        ]
        | None
    ) = None
    """Exactly one line-up, in playing order, as in ["brute:greedy", "healer:hoarder"]."""
    games: Games | None = None
    """Games per line-up and variant, in place of the experiment's games or precision."""
    precision: Precision | None = None
    """A precision, in place of the experiment's games or precision."""


class ExperimentFile(Section):
    """A question for the lab: which rules and variants to play, and between whom."""

    title: Text | None = None
    """The question, for the top of the report."""
    language: Annotated[
        Language, one_of(LANGUAGES, to_say("{value} is not a language. {choices}"))
    ] = "en"
    """Of the report and of every message. Tables are the same in each."""
    rules: Text | None = None
    """A rules file, relative to this one. By default, the rules that the package ships."""
    seed: Seed = 1
    """The same seed gives the same games."""
    games: Games | None = None
    """Games per line-up and variant. By default, 10,000."""
    precision: Precision | None = None
    """Instead of games: play until each character's win rate is known within plus or minus this."""
    max_games: Games = 1_000_000
    """With precision: the most games per line-up and variant."""
    card_worth: Flag = False
    """Also measure each card against a blank, judge it, and try a better amount or cost."""
    prices: Flag = False
    """Also measure what one more of each number is worth."""
    causes: Flag = False
    """Also measure where each character's edge comes from."""
    exploitability: Flag = False
    """Also train a challenger against the strongest bot of each tournament."""
    focus: (
        Annotated[Focus, one_of(get_args(Focus), to_say("{value} is not a focus. {choices}"))]
        | None
    ) = None
    """What the answer is about. By default, it follows from what the experiment varies."""
    tolerance: Annotated[float, decimal(0, 0.5)] = 0.02
    """A character is called too strong or too weak only if surely further than this from fair."""
    add: Paths = {}
    """New cards, series and characters, by path."""
    set: Paths = {}
    """Changes for the whole experiment, by path."""
    sweep: Paths = {}
    """A list or a range of values for each path. Every combination is one variant."""
    variants: Annotated[
        dict[Name, Paths],
        limited(limits.VARIANTS, to_say("{count:,} variants are too many: the limit is {most:,}.")),
    ] = {}
    """Named changes, or other `rules`, played beside the baseline at every point of the sweep."""
    bots: Annotated[
        dict[EntryName, BotEntry],
        limited(limits.BOTS, to_say("{count:,} bots are too many: the limit is {most:,}.")),
    ] = {}
    """Strategies with parameters, by name."""
    tournament: Annotated[
        list[TournamentEntry],
        limited(
            limits.TOURNAMENTS, to_say("{count:,} tournaments are too many: the limit is {most:,}.")
        ),
        BeforeValidator(_as_list),
    ] = []
    """One or more sets of line-ups."""
    tune: Tune | None = None
    """For the `tune` command."""
