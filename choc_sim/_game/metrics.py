"""The figures that sum up a tournament.

An entry of `METRICS` is a column of the summary table, a key of [tune.goals] if it has a `goal`, or
both. Entries only declare what is pooled and how, so that an experiment file can be checked against
them without loading the analysis. After adding a goal, write the schemas again.
"""

from dataclasses import dataclass
from typing import Literal

from .tally import POWER


@dataclass(frozen=True)
class Gap:
    """The furthest that a character's or a seat's win rate is from a fair share."""

    name: str
    between: Literal["character", "seat"]
    goal: str = ""
    """What the goal means, for editors to show. Without this, there is no goal."""
    as_judged: bool = False
    """Whether it is the gap behind the characters' verdicts, which leave out mirrors."""


@dataclass(frozen=True)
class Mean:
    """A field of `Tally` with one count for each replicate, per game or per game won."""

    name: str
    field: str
    per: Literal["games", "games_won"] = "games"
    goal: str = ""
    unit: Literal["share", "turns"] = "share"
    """For a goal: whether a game adds at most 1 to the field, or at most its number of turns."""
    at_most: float | None = None
    """With this, the goal is a single upper bound, which holds at this value unless it is given."""


@dataclass(frozen=True)
class DuelGap:
    """The furthest that two characters are from even in their duels. It has no column."""

    name: str
    goal: str


@dataclass(frozen=True)
class CardWorth:
    """The win rate that one copy of each card is worth. It has no column."""

    name: str
    goal: str


@dataclass(frozen=True)
class Uses:
    """How often in a game a strategy's seats together use one source of `Tally.actions`."""

    name: str
    source: int


@dataclass(frozen=True)
class SeatEdge:
    """One seat's win rate, whoever plays it, less the mean over the seats. It has an interval."""

    name: str
    seat: int


GoalMetric = Gap | DuelGap | Mean | CardWorth
Metric = GoalMetric | Uses | SeatEdge

METRICS: list[Metric] = [
    Gap(
        "character_gap",
        "character",
        goal="The furthest that a character's win rate may be from a fair share: "
        "0.01 is one point.",
    ),
    Gap("verdict_gap", "character", as_judged=True),
    Gap("seat_gap", "seat", goal="The same for seats."),
    DuelGap("matchup_gap", goal="The furthest that any two characters may be from even in duels."),
    SeatEdge("first_seat_edge", seat=1),
    Mean(
        "mean_turns",
        "turns",
        goal="How long games may be on average, as in { min = 14, max = 22 }.",
        unit="turns",
    ),
    Uses("powers_per_game", POWER),
    Mean("dry_pool_share", "dry_pools"),
    Mean("lead_changes", "lead_changes"),
    Mean("comeback_share", "comebacks"),
    Mean("winner_life", "winner_life", per="games_won"),
    Mean("draw_share", "draws"),
    Mean(
        "timeout_share",
        "timeouts",
        goal="The largest share of the games that may end in a time-out. By default, 0.01.",
        at_most=0.01,
    ),
    CardWorth(
        "card_worth",
        goal="The win rate that one copy of each card may be worth, "
        "as in { min = 0.001, max = 0.02 }.",
    ),
]


def goal_metrics() -> list[GoalMetric]:
    return [metric for metric in METRICS if isinstance(metric, GoalMetric) and metric.goal]
