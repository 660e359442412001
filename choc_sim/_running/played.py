"""What running hands to analysis."""

from typing import Protocol

from .._engine.tally import Tally
from .._experiment.plan import Blank, Plan, Tournament, Variant


class Played(Protocol):
    """A plan and the tallies of its games, complete or not."""

    @property
    def plan(self) -> Plan: ...

    @property
    def partial(self) -> bool:
        """Whether games are still to be played."""

    @property
    def games_played(self) -> int: ...

    @property
    def seconds(self) -> float:
        """Time spent playing them, over every start of the run."""

    def tallies(
        self, variant: Variant, tournament: Tournament, blank: Blank | None = None
    ) -> Tally:
        """One tally per line-up of the tournament, stacked in their order.

        Each covers game numbers from 0 up without a gap. In a complete run, all of a tournament
        have the same number of games; in a partial one each has its own, possibly 0.
        """
