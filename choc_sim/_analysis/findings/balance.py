"""Findings on characters and seats: who is off a fair share, and whether the bots agree."""

from collections.abc import Iterator
from itertools import combinations

import numpy as np

from ..estimates import Numbers
from ..verdicts import BALANCED, TOO_STRONG, TOO_WEAK, UNDECIDED, Contest
from .finding import Finding, listed, percent, points
from .scene import Scene


def character_verdicts(scene: Scene, contest: Contest) -> Iterator[Finding]:
    verdicts = scene.analysis.characters.verdicts(contest, scene.focus)
    strong, weak = (
        _judged(scene, contest, verdicts == verdict) for verdict in (TOO_STRONG, TOO_WEAK)
    )
    if strong:
        clause = f"{_are(strong)} too strong, against {_fair_share(scene, contest)}"
        yield scene.finding("too_strong", contest, clause, strong)
    if weak:
        clause = f"{_are(weak)} too weak, against {_fair_share(scene, contest)}"
        yield scene.finding("too_weak", contest, clause, weak)
    if (verdicts == BALANCED).all():
        clause = f"the characters are balanced: each is {within_tolerance(scene)}"
        yield scene.finding("balanced", contest, clause, contest.names)
    elif not strong and not weak:
        unsure = _judged(scene, contest, verdicts == UNDECIDED)
        who = "the characters are" if len(unsure) == len(verdicts) else _are(unsure)
        lack = "there are too few games"
        if contest.one_sided[scene.focus]:
            mostly_won = contest.rates.value[scene.focus].mean() > 1 / contest.tournament.players
            lack = f"too few games are {'lost' if mostly_won else 'won'}"
        clause = f"{lack} to tell whether {who} {within_tolerance(scene)}"
        yield scene.finding("undecided", contest, clause, unsure)


def seat_edges(scene: Scene) -> Iterator[Finding]:
    """For each number of players, under the strongest strategy that has enough games to tell."""
    told = set()
    for contest in scene.seats:
        if not contest.even or contest.tournament.players in told:
            continue
        verdicts = scene.analysis.seats.verdicts(contest, scene.focus)
        ahead = _judged(scene, contest, verdicts == TOO_STRONG)
        behind = _judged(scene, contest, verdicts == TOO_WEAK)
        if ahead or behind:
            stands = "at an advantage" if ahead else "at a disadvantage"
            clause = f"{_are(ahead or behind)} {stands}, against {_fair_share(scene, contest)}"
        elif (verdicts == BALANCED).all():
            clause = f"every seat is {within_tolerance(scene)}"
        else:
            continue
        told.add(contest.tournament.players)
        yield scene.finding("seats", contest, clause, ahead or behind)


def disagreement(scene: Scene) -> Iterator[Finding]:
    """The widest case of two characters whose order is surely reversed by a change of strategy."""
    pure = [contest for contest in scene.characters if contest.even and not scene.is_mixed(contest)]
    pairs = [
        (one, other)
        for one, other in combinations(pure, 2)
        if one.strategy != other.strategy
        and one.tournament.players == other.tournament.players
        and sorted(one.names) == sorted(other.names)
    ]
    comparisons = sum(len(one.names) * (len(one.names) - 1) // 2 for one, _ in pairs)
    cases = [case for pair in pairs for case in _reversals(scene, *pair, comparisons)]
    if cases:
        yield max(cases, key=lambda case: case[0])[1]


def within_tolerance(scene: Scene) -> str:
    return f"within {points(scene.plan.tolerance)} of a fair share"


def _reversals(
    scene: Scene, one: Contest, other: Contest, comparisons: int
) -> Iterator[tuple[float, Finding]]:
    """For each character that changes places with another, how far its win rate moves."""
    first = one.rates[scene.focus]
    second = other.rates[scene.focus][[other.names.index(name) for name in one.names]]
    above = (first[:, None] - first[None]).difference_interval(comparisons).low > 0
    below = (second[:, None] - second[None]).difference_interval(comparisons).high < 0
    swapped = above & below
    for at in np.flatnonzero(swapped.any(axis=0) | swapped.any(axis=1)):
        standings = (
            f"{percent(rates[at])} under {contest.strategy} (rank {(rates > rates[at]).sum() + 1})"
            for contest, rates in ((one, first.value), (other, second.value))
        )
        name = one.names[at]
        text = f"The bots disagree on the ranking: {name} wins {listed(standings)}."
        finding = Finding("disagreement", text, (name,), scene.variant.name)
        yield abs(first.value[at] - second.value[at]), finding


def _judged(scene: Scene, contest: Contest, chosen: Numbers) -> dict[str, float]:
    """The win rates of the chosen contenders, furthest from fair first."""
    order = np.argsort(-np.abs(contest.edges.value[scene.focus]), kind="stable")
    return {contest.names[at]: contest.rates.value[scene.focus, at] for at in order if chosen[at]}


def _are(rates: dict[str, float]) -> str:
    names = listed(f"{name} ({percent(rate)})" for name, rate in rates.items())
    return f"{names} {'is' if len(rates) == 1 else 'are'}"


def _fair_share(scene: Scene, contest: Contest) -> str:
    return f"a fair share of {percent(contest.rates.value[scene.focus].mean())}"
