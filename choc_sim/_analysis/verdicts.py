"""Who is too strong or too weak, once the number of comparisons is allowed for."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from .._experiment.plan import Plan
from .contests import Contest
from .estimates import Estimate, Numbers
from .rows import Rows, texts

TOO_STRONG, TOO_WEAK, BALANCED, UNDECIDED = "too strong", "too weak", "balanced", "undecided"


def mostly_won(summary: pd.DataFrame) -> "pd.Series[bool]":
    """The rows whose gap can be ranked. Where nobody wins, all win rates are equal."""
    return summary["draw_share"] + summary["timeout_share"] <= 0.5


class Judge:
    """Judges the contests of one kind. All of its verdicts hold together 95% of the time."""

    def __init__(self, plan: Plan, contests: Sequence[Contest]) -> None:
        self.contests = contests
        self.tolerance = plan.tolerance
        self.comparisons = max(1, sum(c.rates.value.size for c in contests if c.even))

    def verdicts(self, contest: Contest, variants: int | slice = slice(None)) -> Numbers:
        low, high = contest.edges[variants].difference_interval(self.comparisons)
        within = (low >= -self.tolerance) & (high <= self.tolerance)
        within &= ~contest.one_sided[variants, None]
        choice = np.select([low > self.tolerance, high < -self.tolerance, within], [0, 1, 2], 3)
        return texts([TOO_STRONG, TOO_WEAK, BALANCED, UNDECIDED]).take(choice)

    def rows(self, contests: Sequence[Contest]) -> Rows:
        """The verdicts on the characters of one tournament."""
        edges = Estimate.joined([contest.edges for contest in contests], axis=1)
        low, high = edges.difference_interval(self.comparisons)
        return Rows(
            ~np.isnan(edges.value) & contests[0].even,
            strategy=texts(contest.strategy for contest in contests for _ in contest.names),
            character=texts(name for contest in contests for name in contest.names),
            edge=edges.value,
            edge_low=low,
            edge_high=high,
            verdict=np.concatenate([self.verdicts(contest) for contest in contests], axis=1),
        )
