"""The [tune] tables of an experiment file. Editors show their docstrings, through the schema."""

from typing import Annotated, Any, Self

from pydantic import Field, create_model, model_validator

from .._base import limits
from .._base.messages import say
from .._base.validation import Section
from .._base.values import decimal, whole
from .._game import metrics

Gap = Annotated[float, decimal(0.0001, 0.5)]
Turns = Annotated[float, decimal(0, limits.TURNS)]
Share = Annotated[float, decimal(0, 1)]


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


def _goal_key(metric: metrics.Gap | metrics.Mean) -> Any:
    kind: Any = Gap
    if isinstance(metric, metrics.Mean):
        kind = TurnsGoal if metric.unit == "turns" else ShareGoal
    return kind | None, Field(None, description=metric.goal)


_GoalKeys = create_model(
    "_GoalKeys",
    __base__=Section,
    **{metric.name: _goal_key(metric) for metric in metrics.goal_metrics()},
)


class Goals(_GoalKeys):
    """What must hold in every tournament, for every strategy."""


class Tune(Section):
    """What `tune` may change, and what it aims for. `run` checks this table but does not use it."""

    vary: dict[str, Any] = {}
    """Each path's range or list of values. Every name that `*` stands for moves on its own."""
    goals: Goals = Goals.model_construct()
    """What must hold."""
    max_games: Annotated[int, whole(1, limits.SEED)] | None = None
    """The most games that the whole search may play."""
