"""What the variants change: which is the fairest, and whom each moves most."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from . import facts
from .estimates import Estimate, Flags
from .evidence import Evidence, Opinion
from .facts import Dissent, Measure, Option
from .verdicts import UNDECIDED, Contest

MATTERS, HARMLESS = "matters", "harmless"
_MOST_MOVES = 3
# A variant that leaves many more games without a winner is no cure, whatever its gap.
_LEAST_SHARE_WON = 0.9
# Between variants whose shares of won games are this close, the tables' own gaps mislead nobody.
_ALIKE_SHARE_WON = 0.95


def choice(evidence: Evidence, contest: Contest) -> facts.Choice | None:
    """Nothing, unless the reference and another variant can be compared."""
    ranked = fairest_first(evidence, contest)
    if not ranked or ranked == [evidence.at]:
        return None
    summary = evidence.rows("summary", contest, every_variant=True)
    turns = dict(zip(summary["variant"], summary["mean_turns"], strict=True))
    shown = as_shown(contest)

    def option(at: int) -> Option:
        name = evidence.plan.variants[at].name
        return Option(name, float(shown.gaps[at]), turns[name])

    best, second = [*ranked, evidence.at][:2]
    behind = [at for at in ranked[2:3] if _is_fairer(evidence, contest, second, at)]
    return facts.Choice(
        evidence.setting(contest, best),
        contest.of,
        best=option(best),
        reference=option(evidence.at),
        # Beside games that mostly have no winner, any variant that has winners is a help.
        helps=evidence.at not in ranked or _is_fairer(evidence, contest, best, evidence.at),
        runner_up=option(second),
        is_close=second in ranked and not _is_fairer(evidence, contest, best, second),
        third=option(behind[0]) if behind else None,
        on_won_games=shown is not contest,
    )


def as_shown(contest: Contest) -> Contest:
    """With the gaps to quote: those of the tables, unless games without a winner distort them."""
    won = contest.rates.value.mean(axis=1)[contest.known & ~contest.one_sided]
    is_alike = not won.size or won.min() >= _ALIKE_SHARE_WON * won.max()
    return contest if is_alike else _on_won_games(contest)


def _on_won_games(contest: Contest) -> Contest:
    """Games without a winner shrink every edge, which makes nothing fairer."""
    if contest.layout.mixed:
        return contest
    won = contest.players * contest.rates.value.mean(axis=1)
    factors = 1 / np.where(contest.known & ~contest.one_sided, won, 1)
    return replace(contest, rates=contest.rates.times(factors[:, None]))


def fairest_first(evidence: Evidence, contest: Contest) -> list[int]:
    """The variants whose gaps can be compared."""
    fit = contest.known & ~contest.one_sided
    if fit.any() and not contest.layout.mixed:
        won = contest.rates.value.mean(axis=1)
        fit &= won >= _LEAST_SHARE_WON * won[evidence.at]
    characters = _on_won_games(evidence.beside(contest, "character"))
    if contest.of == "seat" and characters.even:
        # Lopsided characters make the seats matter less, which is no cure either.
        widens = characters.gaps - characters.gaps[evidence.at] > evidence.plan.tolerance
        own = characters.edges[np.full(len(fit), evidence.at)]
        comparisons = evidence.judges["character"].comparisons
        fit &= ~(widens & _surely_narrower(own, characters.edges, comparisons))
    gaps = _on_won_games(contest).gaps
    return sorted(np.flatnonzero(fit).tolist(), key=lambda at: (gaps[at], at != evidence.at))


def agreement_on(evidence: Evidence, leader: Contest, chosen: int) -> facts.Agreement | None:
    """Whether the other strategies find a variant surely fairer than the chosen one."""

    def view(other: Contest) -> Dissent | bool:
        ranked = fairest_first(evidence, other)
        if chosen not in ranked:
            return False
        if _is_fairer(evidence, other, ranked[0], chosen):
            name = evidence.plan.variants[ranked[0]].name
            return Dissent(other.strategy, name, as_shown(other).gaps[ranked[0]])
        return evidence.has_enough_games(other)

    return evidence.agreement(leader, "choice", view)


class Moves:
    """How far each variant moves each character, from the variant that it is compared to."""

    def __init__(self, evidence: Evidence, contest: Contest) -> None:
        self._evidence, self._contest = evidence, contest
        self._deltas = contest.rates - contest.rates[evidence.references]
        comparisons = sum(each.rates.value.size for each in evidence.judges["character"].contests)
        self._low, self._high = self._deltas.difference_interval(comparisons)
        self._sizes = np.nan_to_num(np.abs(self._deltas.value))

    def largest(self) -> Iterator[facts.Move]:
        """The character that surely moves most: in each named variant, and over the sweep."""
        sizes = np.where((self._low > 0) | (self._high < 0), self._sizes, 0)
        rows: dict[str, int] = {}
        for row in np.argsort(-sizes.max(axis=1), kind="stable"):
            if sizes[row].any():
                rows.setdefault(self._evidence.plan.variants[row].family, int(row))
        for row in list(rows.values())[:_MOST_MOVES]:
            yield self._move(row, int(sizes[row].argmax()))

    def judged(self) -> Iterator[tuple[facts.Move, Measure, str]]:
        """Each variant's largest move, and whether any is beyond the tolerance; largest first."""
        tolerance, deltas = self._evidence.plan.tolerance, self._deltas
        matters = np.maximum(self._low, -self._high).max(axis=1) > tolerance
        harmless = np.maximum(-self._low, self._high).max(axis=1) <= tolerance
        low, high = deltas.difference_interval()
        for row in np.argsort(-self._sizes.max(axis=1), kind="stable").tolist():
            if row != self._evidence.references[row] and not np.isnan(deltas.value[row]).any():
                at = int(self._sizes[row].argmax())
                measure = Measure(deltas.value[row, at], low[row, at], high[row, at])
                verdict = MATTERS if matters[row] else HARMLESS if harmless[row] else UNDECIDED
                yield self._move(row, at), measure, verdict

    def opinion(self) -> Opinion:
        return {
            move.setting.variant: (verdict, abs(move.change)) for move, _, verdict in self.judged()
        }

    def _move(self, row: int, at: int) -> facts.Move:
        evidence, contest = self._evidence, self._contest
        return facts.Move(
            evidence.setting(contest, row),
            character=contest.names[at],
            compared_to=evidence.plan.variants[row].compared_to,
            change=self._deltas.value[row, at],
            rate=contest.rates.value[row, at],
            verdict=evidence.verdicts(contest, row)[at] if contest.even else None,
        )


def _is_fairer(evidence: Evidence, contest: Contest, one: int, other: int) -> bool:
    comparisons = evidence.judges[contest.of].comparisons
    return all(
        _surely_narrower(each.edges[[one]], each.edges[[other]], comparisons)[0]
        for each in (_on_won_games(contest), as_shown(contest))
    )


def _surely_narrower(edges: Estimate, others: Estimate, comparisons: int) -> Flags:
    """Whether every edge is surely smaller, either way, than the largest of the others."""
    variants = np.arange(len(others.value))
    widest = others[variants, np.abs(np.nan_to_num(others.value)).argmax(axis=1)][:, None]
    below, above = (
        difference.difference_interval(comparisons)
        for difference in (widest - edges, widest - -edges)
    )
    inside = np.where(
        widest.value > 0, (below.low > 0) & (above.low > 0), (below.high < 0) & (above.high < 0)
    )
    return np.asarray(inside.all(axis=1))
