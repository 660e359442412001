"""The [tune] tables of an experiment file. Editors show their docstrings, through the schema."""

from collections.abc import Iterator
from typing import Annotated, Any, Literal, NamedTuple, Self, assert_never, get_args

from pydantic import BeforeValidator, Field, create_model, model_validator

from .._base import limits
from .._base.messages import say, to_say
from .._base.validation import Section
from .._base.values import Length, Text, decimal, one_of, whole
from .._game import metrics

MOST_PROPOSALS, _MOST_KEPT = 9, 100

Gap = Annotated[float, decimal(0.0001, 0.5)]
Turns = Annotated[float, decimal(0, limits.TURNS)]
Share = Annotated[float, decimal(0, 1)]
Ceiling = Annotated[float, decimal(0.0001, 1)]
Worth = Annotated[float, decimal(-1, 1)]
Checks = Literal["quick", "full", "none"]
Kept = Annotated[
    list[Text],
    Length(
        0,
        _MOST_KEPT,
        to_say("It must be a list of comparisons, each between quotes."),
        to_say("{count:,} comparisons are too many: the limit is {most}."),
    ),
    BeforeValidator(lambda value: [value] if isinstance(value, str) else value),
]


class TurnsGoal(Section):
    """The bounds on a game's mean number of turns."""

    min: Turns = 0
    """The fewest."""
    max: Turns = limits.TURNS
    """The most."""

    @model_validator(mode="after")
    def _check_order(self) -> Self:
        if self.min >= self.max:
            raise ValueError(
                say("min = {min:g} must be below max = {max:g}.", min=self.min, max=self.max)
            )
        return self


class ShareGoal(TurnsGoal):
    """The bounds on a share of the games: 0.01 is one game in a hundred."""

    min: Share = 0
    """The least."""
    max: Share = 1
    """The most."""


class WorthGoal(TurnsGoal):
    """The bounds on the win rate that one copy of a card is worth: 0.01 is one point."""

    min: Worth = -1
    """The least."""
    max: Worth = 1
    """The most."""


class Goal(NamedTuple):
    metric: metrics.GoalMetric
    low: float
    high: float
    stated: bool = True
    """Otherwise it holds by default."""


def _goal_key(metric: metrics.GoalMetric) -> Any:
    kind: Any
    match metric:
        case metrics.Gap() | metrics.DuelGap():
            kind = Gap
        case metrics.Mean():
            kind = Ceiling if metric.at_most else TurnsGoal if metric.unit == "turns" else ShareGoal
        case metrics.CardWorth():
            kind = WorthGoal
        case _:
            assert_never(metric)
    return kind | None, Field(None, description=metric.goal)


_GoalKeys = create_model(
    "_GoalKeys",
    __base__=Section,
    **{metric.name: _goal_key(metric) for metric in metrics.goal_metrics()},
)


class Goals(_GoalKeys):
    """What must hold in every tournament, for every strategy."""

    def bounds(self) -> Iterator[Goal]:
        for metric in metrics.goal_metrics():
            wanted = getattr(self, metric.name)
            if isinstance(wanted, TurnsGoal):
                yield Goal(metric, wanted.min, wanted.max)
            elif isinstance(metric, metrics.Mean) and metric.at_most:
                yield Goal(metric, 0, wanted or metric.at_most, stated=bool(wanted))
            elif wanted:
                yield Goal(metric, -wanted, wanted)


class Tune(Section):
    """What `tune` may change, and what it aims for. `run` checks this table but does not use it."""

    vary: dict[str, Any] = {}
    """Each path's range or list of values. Every name that `*` stands for moves on its own."""
    goals: Goals = Goals.model_construct()
    """What must hold."""
    keep: Kept = []
    """Comparisons that every proposal respects, as in "game.power_cost <= game.mana_pool"."""
    proposals: Annotated[int, whole(1, MOST_PROPOSALS)] = 1
    """How many different ways to meet the goals to look for."""
    checks: Annotated[
        Checks, one_of(get_args(Checks), to_say("{value} is not allowed. {choices}"))
    ] = "quick"
    """How far each proposal is also tried under the expert and with other numbers of players."""
    max_games: Annotated[int, whole(1, limits.SEED)] | None = None
    """The most games that the whole search may play."""
