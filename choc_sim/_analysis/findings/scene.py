"""What the findings look at first: one variant, under the strongest strategy."""

from collections.abc import Iterable, Sequence
from functools import cmp_to_key

import numpy as np

from ..._play.record import Played
from ..batch import Batch
from ..tables import Analysis
from ..variants import references
from ..verdicts import Contest
from .finding import Finding, Kind, quoted

# Strongest first. None stands for a user's bot, until games against the others place it.
LADDER = ("optimal", "expert", "monte_carlo", "greedy", "hoarder", None, "random")


class Scene:
    def __init__(self, played: Played, analysis: Analysis) -> None:
        self.played, self.plan, self.analysis = played, played.plan, analysis
        self.references = references(self.plan)
        self.focus = self._focus()
        self.variant = self.plan.variants[self.focus]
        self.at = f" at {quoted(self.variant.name)}" if len(self.plan.variants) > 1 else ""
        self.layouts = {layout.tournament.name: layout for layout in analysis.layouts}
        self.strategies = self._strongest_first()
        self.characters = self._leading(analysis.characters.contests)
        self.seats = self._leading(analysis.seats.contests)

    def batch(self, tournament: str) -> Batch:
        """The tournament's tallies in the variant in focus."""
        layout = self.layouts[tournament]
        return Batch(layout, [self.played.tallies(self.variant, layout.tournament)])

    def is_mixed(self, contest: Contest) -> bool:
        return self.layouts[contest.tournament.name].mixed

    def finding(
        self, kind: Kind, contest: Contest, clause: str, subjects: Iterable[str] = ()
    ) -> Finding:
        """A finding in the variant in focus, whose sentence starts by saying where it holds."""
        text = f"{self.under(contest)}{self.at}, {clause}."
        where = self.variant.name, contest.tournament.name, contest.strategy
        return Finding(kind, text, tuple(subjects), *where)

    def under(self, contest: Contest) -> str:
        """The strategy, and the tournament too if that strategy plays in several."""
        homes = sum(contest.strategy in layout.strategies for layout in self.layouts.values())
        return f"Under {contest.strategy}" + (f" in {contest.tournament.name}" if homes > 1 else "")

    def _focus(self) -> int:
        """The variant that the others are compared to, unless a partial run has yet to play it."""
        known = np.any([contest.known for contest in self.analysis.characters.contests], axis=0)
        return min(range(len(known)), key=lambda at: (not known[at], self.references[at] != at))

    def _strongest_first(self) -> list[str]:
        def rung(name: str) -> int:
            strategy = self.variant.bots[name].strategy
            return LADDER.index(strategy if strategy in LADDER else None)

        names = (name for layout in self.layouts.values() for name in layout.strategies)
        order = sorted(dict.fromkeys(names), key=rung)
        for tournament, layout in self.layouts.items():
            if layout.compares_strategies:
                places = sorted(map(order.index, layout.strategies))
                ranked = self._ranked(tournament, [order[place] for place in places])
                for place, name in zip(places, ranked, strict=True):
                    order[place] = name
        return order

    def _ranked(self, tournament: str, strategies: list[str]) -> list[str]:
        """The same order, but for strategies that surely won more than those before them."""
        batch = self.batch(tournament)
        rates = batch.win_rate(batch.layout.by_strategy)[0]

        def compare(one: str, other: str) -> int:
            first, second = map(batch.layout.strategies.index, (one, other))
            low, high = (rates[[first]] - rates[[second]]).difference_interval()
            return int(high[0] < 0) - int(low[0] > 0)

        return sorted(strategies, key=cmp_to_key(compare))

    def _leading(self, contests: Sequence[Contest]) -> list[Contest]:
        """Those played, strongest strategy first. Mixed ones count only for want of others."""
        known = [contest for contest in contests if contest.known[self.focus]]
        pure = {
            (c.strategy, c.tournament.players) for c in known if c.even and not self.is_mixed(c)
        }
        kept = [
            contest
            for contest in known
            if not (
                self.is_mixed(contest) and (contest.strategy, contest.tournament.players) in pure
            )
        ]
        return sorted(kept, key=lambda c: (not c.even, self.strategies.index(c.strategy)))
