"""The figures that sum up a tournament.

Each entry of `METRICS` is a column of the summary table. An entry with a `goal` is also a key of
[tune.goals]. Entries only declare what is pooled and how, so that an experiment file can be checked
against them without loading the analysis. After adding a goal, write the schemas again.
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


@dataclass(frozen=True)
class Mean:
    """A field of `Tally` with one count for each replicate, per game or per game won."""

    name: str
    field: str
    per: Literal["games", "games_won"] = "games"
    goal: str = ""
    unit: Literal["share", "turns"] = "share"
    """For a goal: whether a game adds at most 1 to the field, or at most its number of turns."""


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


Metric = Gap | Mean | Uses | SeatEdge

METRICS: list[Metric] = [
    Gap(
        "character_gap",
        "character",
        goal="The furthest that a character's win rate may be from a fair share: "
        "0.01 is one point.",
    ),
    Gap("seat_gap", "seat", goal="The same for seats."),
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
    Mean("timeout_share", "timeouts"),
]


def goal_metrics() -> list[Gap | Mean]:
    return [metric for metric in METRICS if isinstance(metric, Gap | Mean) and metric.goal]
