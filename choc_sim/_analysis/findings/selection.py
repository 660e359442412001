"""Chooses the findings and their order: the caveats, then the strongest strategy's."""

from collections.abc import Iterator
from itertools import islice

from ..._base.names import counted
from ..verdicts import Contest
from .balance import character_verdicts, disagreement, seat_edges
from .causes import cards_that_matter, cause
from .changes import best_change, largest_moves
from .finding import Finding, listed, percent
from .scene import Scene

# However large the run, its findings fit on a screen or two.
MOST_CONTESTS = 5
MOST_SWEEPS = 3
MANY_TIMEOUTS = 0.01


def findings(scene: Scene) -> Iterator[Finding]:
    yield from _caveats(scene)
    yield from _balance(scene)
    yield from disagreement(scene)
    yield from _changes(scene)
    yield from islice(_meetings(scene), MOST_CONTESTS)
    yield from seat_edges(scene)
    yield from cards_that_matter(scene)


def _caveats(scene: Scene) -> Iterator[Finding]:
    if any(variant.rules.assumed for variant in scene.plan.variants):
        yield Finding(
            "assumed",
            "These rules use assumed values, so the results describe a stand-in for the printed "
            "game.",
        )
    if scene.played.partial:
        yield Finding(
            "partial",
            f"This run is partial, with {counted(scene.played.games_played, 'game')} played. "
            "Pooled figures are given only where every line-up has games. Run it again to finish.",
        )
    summary = scene.analysis.tables["summary"]
    if summary["timeout_share"].max() >= MANY_TIMEOUTS:
        worst = summary.iloc[summary["timeout_share"].argmax()]
        where = worst["variant"], worst["tournament"], worst["strategy"]
        text = (
            f"Up to {percent(worst['timeout_share'])} of games time out ({', '.join(where)}). "
            "Nobody wins those: raise game.max_turns, or look for healing that outruns damage."
        )
        yield Finding("timeouts", text, (), *where)


def _balance(scene: Scene) -> Iterator[Finding]:
    explained = set()
    for contest in _even(scene.characters)[:MOST_CONTESTS]:
        for finding in character_verdicts(scene, contest):
            yield finding
            unexplained = (
                finding.kind in ("too_strong", "too_weak") and finding.kind not in explained
            )
            if unexplained and not scene.is_mixed(contest):
                explained.add(finding.kind)
                yield from cause(scene, contest, finding.subjects[0], finding.kind == "too_strong")
    uneven = [
        name
        for name, layout in scene.layouts.items()
        if len(layout.characters) > 1 and not layout.compares_characters
    ]
    if uneven:
        text = f"No verdict comes from {listed(uneven)}: characters there have fixed seats."
        yield Finding("no_verdict", text)


def _changes(scene: Scene) -> Iterator[Finding]:
    for contest in _even(scene.characters)[:MOST_SWEEPS]:
        yield from best_change(scene, contest, scene.analysis.characters)
    for_seats: dict[int, Finding] = {}
    for contest in _even(scene.seats):
        for finding in best_change(scene, contest, scene.analysis.seats):
            for_seats.setdefault(contest.tournament.players, finding)
    yield from for_seats.values()
    moves = (list(largest_moves(scene, contest)) for contest in scene.characters)
    yield from next(filter(None, moves), [])


def _meetings(scene: Scene) -> Iterator[Finding]:
    """How the strategies did against each other, in each tournament where they meet."""
    table = scene.analysis.tables["strategies"]
    for tournament, rows in table[table["variant"] == scene.variant.name].groupby(
        "tournament", sort=False
    ):
        ranked = rows.sort_values("win_rate", ascending=False, kind="stable").to_dict("records")
        rates = (
            f"{row['strategy']} wins {percent(row['win_rate'])} "
            f"({percent(row['ci_low'])} to {percent(row['ci_high'])})"
            for row in ranked
        )
        subjects = tuple(row["strategy"] for row in ranked)
        text = f"In {tournament!s}{scene.at}, {listed(rates)}."
        yield Finding("strategies", text, subjects, scene.variant.name, str(tournament))


def _even(contests: list[Contest]) -> list[Contest]:
    return [contest for contest in contests if contest.even]
