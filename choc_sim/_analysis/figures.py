"""The few numbers that bear an answer out, as the rows of its figure."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Literal

import numpy as np

from . import facts
from .changes import as_shown, fairest_first
from .evidence import Evidence, furthest_first
from .facts import Figure, Measure, Row
from .verdicts import BALANCED, UNDECIDED, Contest

UNFAIR = "unfair"
"""The verdict on a variant in which somebody is too strong or too weak."""
MOST_ROWS = 12
_ON_VARIANT = {facts.Unfair: UNFAIR, facts.Balanced: BALANCED, facts.Undecided: UNDECIDED}


class Figures:
    def __init__(self, evidence: Evidence) -> None:
        self._evidence, self._plan = evidence, evidence.plan

    def standings(self, contest: Contest) -> Figure:
        """Each character or seat in the reference variant."""
        at = self._evidence.at
        rows = [self._standing(contest, at, each) for each in range(len(contest.names))]
        fair = float(contest.rates.value[at].mean())
        if contest.of == "seat":
            return Figure("seats", tuple(rows), fair)
        return with_ends(Figure("characters", tuple(rows), fair))

    def widest_edge(self, contest: Contest) -> Row:
        variant = self._evidence.at
        at = furthest_first(contest, variant)[0]
        edge = contest.edges[variant, [at]]
        measure = Measure(edge.value[0], *(end[0] for end in edge.difference_interval()))
        return self._standing(contest, variant, at)._replace(
            measure=measure, players=contest.players
        )

    def _standing(self, contest: Contest, variant: int, at: int) -> Row:
        rate = contest.rates[variant, [at]]
        low, high = rate.rate_interval(np.array(len(contest.layout.tournament.lineups) == 1))
        row = Row(
            Measure(rate.value[0], low[0], high[0]), self._evidence.verdicts(contest, variant)[at]
        )
        if contest.of == "seat":
            return row._replace(seat=int(contest.names[at]))
        return row._replace(name=contest.names[at])

    def gaps(self, contest: Contest, found: facts.Choice) -> Figure:
        """The intervals hold all at once, so they stay honest for the best of many."""
        evidence, ranked = self._evidence, fairest_first(self._evidence, contest)
        kept = sorted(ranked, key=lambda at: at != evidence.at)[:MOST_ROWS]
        shown, rows = as_shown(contest), []
        for at in (
            self._in_order(kept) if len(kept) == len(ranked) else sorted(kept, key=ranked.index)
        ):
            low, high = shown.edges[at].difference_interval(evidence.judges[contest.of].comparisons)
            least, most = max(0, np.maximum(low, -high).max()), np.maximum(high, -low).max()
            verdict = _ON_VARIANT[type(evidence.verdict(contest, at))]
            name = self._plan.variants[at].name
            rows.append(Row(Measure(shown.gaps[at], least, most), verdict, variant=name))
        shows: Literal["seat_gaps", "character_gaps"]
        shows = "seat_gaps" if contest.of == "seat" else "character_gaps"
        return Figure(shows, tuple(rows), chosen=found.chosen, left_out=len(ranked) - len(rows))

    def first_seat(self, contest: Contest, found: facts.Choice) -> Figure | None:
        """In duels it tells more than the gap does: a remedy can go too far."""
        ranked = fairest_first(self._evidence, contest)
        if contest.players > 2 or len(ranked) > MOST_ROWS:
            return None
        rows = (
            self._standing(contest, at, 0)._replace(seat=0, variant=self._plan.variants[at].name)
            for at in self._in_order(ranked)
        )
        fair = float(contest.rates.value[self._evidence.positions[found.chosen]].mean())
        return Figure("seat", tuple(rows), fair, chosen=found.chosen)

    def swing(
        self,
        contest: Contest,
        of: Literal["turns", "worth", "lift", "wins", "seat"],
        rows: Iterable[Row],
        subject: str = "",
        line: float = 0,
    ) -> tuple[facts.Swing, Figure] | None:
        """One figure over the variants, if it is known in several."""
        known = {
            self._evidence.positions[r.variant]: r for r in rows if not np.isnan(r.measure.value)
        }
        if len(known) < 2:
            return None
        ordered = [known[at] for at in self._in_order(known)]
        ranked = sorted(ordered, key=lambda row: row.measure.value)
        lowest, highest = ((row.variant, row.measure.value) for row in (ranked[0], ranked[-1]))
        figure = Figure(of, tuple(ordered), line, subject)
        swing = facts.Swing(self._evidence.setting(contest), of, subject, lowest, highest)
        return swing, figure if len(ordered) <= MOST_ROWS else with_ends(figure)

    def _in_order(self, variants: Iterable[int]) -> list[int]:
        """That of the plan, but with swept numbers rising."""
        families = list(dict.fromkeys(variant.family for variant in self._plan.variants))

        def place(at: int) -> tuple[int, list[float], int]:
            variant = self._plan.variants[at]
            numbers = [value for value in variant.swept.values() if type(value) in (int, float)]
            return families.index(variant.family), numbers, at

        return sorted(variants, key=place)


def with_ends(figure: Figure) -> Figure:
    """Highest first, and of many rows only the top and the bottom."""
    rows = sorted(figure.rows, key=lambda row: -row.measure.value)
    left_out = max(0, len(rows) - MOST_ROWS)
    del rows[MOST_ROWS // 2 : MOST_ROWS // 2 + left_out]
    return replace(figure, rows=tuple(rows), left_out=left_out)
