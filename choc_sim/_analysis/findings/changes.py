"""Findings on variants: which change helped, and what moved most."""

from collections.abc import Iterator

import numpy as np

from ..estimates import Estimate, Flags
from ..verdicts import BALANCED, TOO_STRONG, TOO_WEAK, Contest, Judge
from .balance import within_tolerance
from .finding import Finding, Kind, percent, points, quoted
from .scene import Scene

MOST_MOVES = 3


def best_change(scene: Scene, contest: Contest, judge: Judge) -> Iterator[Finding]:
    """Of the variants that surely narrow the gap, the one that leaves it smallest."""
    compared = _compared(scene, contest)
    helps = compared & _surely_narrower(
        contest.edges, contest.edges[scene.references], judge.comparisons
    )
    helps &= ~contest.one_sided
    if contest.of == "seat":
        # Lopsided characters make the seats matter less, which is no cure.
        for other in scene.characters:
            if (other.tournament, other.strategy) == (contest.tournament, contest.strategy):
                helps &= ~_hurts(scene, other)
    if helps.any():
        best = int(np.where(helps, contest.gaps, np.inf).argmin())
        variant = scene.plan.variants[best]
        name, reference = quoted(variant.name), quoted(variant.compared_to)
        before, after = points(contest.gaps[scene.references[best]]), points(contest.gaps[best])
        clause = f"{name} narrows the {contest.of} gap to {after}, from {before} at {reference}"
        if (judge.verdicts(contest, best) == BALANCED).all():
            clause += f", and leaves every {contest.of} {within_tolerance(scene)}"
        if helps.sum() > 1:
            clause += f"; it is the best of {helps.sum():,} variants that help"
        yield _finding("helped", scene, contest, clause, best)
    elif compared.any() and contest.of == "character":
        hurts = compared & _hurts(scene, contest)
        clause = "no variant is shown to narrow the character gap"
        if hurts.any():
            clause += f", and it widens in {hurts.sum():,} of {compared.sum():,}"
        yield _finding("no_help", scene, contest, clause, scene.focus)


def largest_moves(scene: Scene, contest: Contest) -> Iterator[Finding]:
    """The character that surely moves most: in each named variant, and over the sweep."""
    delta = contest.rates - contest.rates[scene.references]
    comparisons = sum(other.rates.value.size for other in scene.characters)
    sure = delta.difference_interval(comparisons).excludes_zero
    sizes = np.where(sure, np.abs(delta.value), 0)
    largest: dict[str, int] = {}
    for row in np.argsort(-sizes.max(axis=1), kind="stable"):
        if sizes[row].any():
            largest.setdefault(scene.plan.variants[row].family, int(row))
    for row in list(largest.values())[:MOST_MOVES]:
        variant, at = scene.plan.variants[row], int(sizes[row].argmax())
        name, change = contest.names[at], delta.value[row, at]
        clause = (
            f"{quoted(variant.name)} moves {name} most: {'up' if change > 0 else 'down'} "
            f"{points(change)} from {quoted(variant.compared_to)}, "
            f"to {percent(contest.rates.value[row, at])}"
        )
        verdict = scene.analysis.characters.verdicts(contest, row)[at]
        if contest.even and verdict in (TOO_STRONG, TOO_WEAK):
            clause += f", which is {verdict}"
        yield _finding("moved", scene, contest, clause, row, name)


def _compared(scene: Scene, contest: Contest) -> Flags:
    others = np.arange(len(scene.references)) != scene.references
    return np.asarray(others & contest.known & contest.known[scene.references])


def _hurts(scene: Scene, characters: Contest) -> Flags:
    before = characters.edges[scene.references]
    return _surely_narrower(before, characters.edges, scene.analysis.characters.comparisons)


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


def _finding(
    kind: Kind, scene: Scene, contest: Contest, clause: str, variant: int, *subjects: str
) -> Finding:
    where = scene.plan.variants[variant].name, contest.tournament.name, contest.strategy
    return Finding(kind, f"{scene.under(contest)}, {clause}.", subjects, *where)
