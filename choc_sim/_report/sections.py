"""Which figures a run's report holds, in which order, and how to read each."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING

from .._analysis.findings.finding import listed
from . import readings
from .document import Exhibit, Section
from .drawing import Drawing
from .figures import comparisons, play, rankings, sweeps
from .figures.scope import TABLE_OF, Contender, NothingToDrawError, Scope, scopes

if TYPE_CHECKING:
    from .._results.results import Results

# However large the run, its report has a few dozen panels at most.
FEW_PANELS, MANY_PANELS = 3, 6
MOST_PATHS = 3


def sections(results: Results) -> list[Section]:
    every = scopes(results)
    # A bot's games against other bots stand in only where it has none against itself.
    alone = {(s.strategy, s.tournament.players) for s in every if not s.mixed and not s.exact}
    bots = [
        scope
        for scope in every
        if scope.exact or not (scope.mixed and (scope.strategy, scope.tournament.players) in alone)
    ]
    meetings = _one_per_tournament([scope for scope in every if scope.mixed])
    rotated = [scope for scope in bots if not scope.exact]
    tables = rotated + _one_per_tournament([scope for scope in bots if scope.exact])
    cards = readings.WORTH if results._plan.card_worth else readings.LIFT
    on_game = [
        Section("Sweep", "What does the sweep change?", _sweep(tables, rotated)),
        Section("Variants", "Did a change help?", _variants(bots, rotated)),
        Section(
            "Characters",
            "Who is too strong?",
            _exhibit(rankings.characters, tables, readings.CHARACTERS, "characters", MANY_PANELS),
        ),
        Section(
            "Match-ups",
            "Who beats whom?",
            _exhibit(
                play.matchups,
                [s for s in rotated if s.tournament.players == 2],
                readings.MATCHUPS,
                "head_to_head",
            ),
        ),
        Section("Cards", "Which cards matter?", _exhibit(rankings.cards, bots, cards, "cards")),
        Section(
            "Damage",
            "Where does the damage come from?",
            _exhibit(play.damage, bots, readings.DAMAGE, "actions"),
        ),
        Section("Seats", "Does going first win?", _seats(rotated)),
        Section(
            "Game length",
            "How long is a game?",
            _exhibit(play.lengths, tables, readings.LENGTHS, "lengths"),
        ),
    ]
    on_bots = Section("Bots", "Which bot is better?", _bots(meetings))
    ordered = [on_bots, *on_game] if all(scope.mixed for scope in rotated) else [*on_game, on_bots]
    return [section for section in ordered if section.exhibits]


def _sweep(tables: list[Scope], rotated: list[Scope]) -> list[Exhibit]:
    return _curves(tables, "character") + _exhibit(
        sweeps.gap_map, rotated, readings.GAP_MAP, "summary"
    )


def _variants(bots: list[Scope], rotated: list[Scope]) -> list[Exhibit]:
    return _exhibit(comparisons.deltas, bots, readings.DELTAS, "characters") + _exhibit(
        comparisons.gaps, rotated, readings.GAPS, "summary"
    )


def _seats(rotated: list[Scope]) -> list[Exhibit]:
    return _exhibit(rankings.seats, rotated, readings.SEATS, "seats", MANY_PANELS) + _exhibit(
        comparisons.first_seat, rotated, readings.FIRST_SEAT, "summary"
    )


def _bots(meetings: list[Scope]) -> list[Exhibit]:
    ranking = _exhibit(rankings.strategies, meetings, readings.BOTS, "strategies", MANY_PANELS)
    return ranking + _curves([scope for scope in meetings if not scope.exact], "strategy")


def _curves(candidates: list[Scope], of: Contender) -> list[Exhibit]:
    """An exhibit for each of the first few swept paths."""
    paths = sweeps.moving_paths(candidates[0]) if candidates else []
    reading = readings.BOT_SWEEP if of == "strategy" else readings.SWEEP
    exhibits = [
        exhibit
        for path in paths[:MOST_PATHS]
        for exhibit in _exhibit(
            partial(sweeps.sweep, path=path, of=of), candidates, reading, TABLE_OF[of]
        )
    ]
    if exhibits and (rest := paths[MOST_PATHS:]):
        note = f"{exhibits[-1].left_out} No curves are drawn for {', '.join(rest)}."
        exhibits[-1] = exhibits[-1]._replace(left_out=note)
    return exhibits


def _exhibit(
    figure: Callable[[Scope], Drawing],
    candidates: Sequence[Scope],
    reading: str,
    table: str,
    most: int = FEW_PANELS,
) -> list[Exhibit]:
    """The figure for the first few scopes that have one, or no exhibit if none has."""
    drawings: list[Drawing] = []
    missing = []
    for scope in candidates:
        if drawing := len(drawings) < most and _if_any(figure, scope):
            drawings.append(drawing)
        else:
            missing.append(f"{scope.strategy} in {scope.tournament.name}")
    note = f"Not drawn: {listed(missing)}." if missing else ""
    return [Exhibit(drawings, reading, f"{table}.csv", note)] if drawings else []


def _if_any(figure: Callable[[Scope], Drawing], scope: Scope) -> Drawing | None:
    try:
        return figure(scope)
    except NothingToDrawError:
        return None


def _one_per_tournament(candidates: list[Scope]) -> list[Scope]:
    firsts: dict[str, Scope] = {}
    for scope in candidates:
        firsts.setdefault(scope.tournament.name, scope)
    return list(firsts.values())
