"""Characters, seats, strategies and cards, each with its interval."""

from collections.abc import Iterable

from ..._analysis.verdicts import BALANCED, TOO_STRONG, TOO_WEAK
from ..charts.bars import Intervals, Mark, Row
from ..drawing import Drawing
from .selection import (
    MOST_ROWS,
    POINTS,
    RATE_COLUMNS,
    WIN_RATE,
    Scope,
    against_zero,
    ends,
    in_points,
)

_MARKS = {TOO_STRONG: Mark.HIGH, TOO_WEAK: Mark.LOW, BALANCED: Mark.PLAIN}


def characters(scope: Scope) -> Drawing:
    table = scope.win_rates("character")
    judged = scope.rows(scope.results.verdicts)
    verdicts = dict(zip(judged["character"], judged["verdict"], strict=True))
    rows = [
        row._replace(mark=_MARKS.get(verdicts.get(row.name, ""), Mark.UNSURE))
        for row in in_points(table["name"], table, *RATE_COLUMNS)
    ]
    kept, note = ends(rows if scope.exact else _ranked(rows), MOST_ROWS, "character")
    tolerance = scope.results._plan.tolerance * 100 if verdicts else 0
    chart = Intervals(kept, WIN_RATE, table["win_rate"].mean() * 100, tolerance)
    fixed = "Seats are fixed here, so there is no verdict." if scope.exact else ""
    return scope.drawing("Win rate by character", chart, note, fixed, every_bot=scope.exact)


def seats(scope: Scope) -> Drawing:
    table = scope.win_rates("seat")
    rows = in_points(table["name"], table, *RATE_COLUMNS)
    chart = Intervals(rows, WIN_RATE, table["win_rate"].mean() * 100)
    return scope.drawing("Win rate by seat", chart, every_bot=scope.exact)


def strategies(scope: Scope) -> Drawing:
    table = scope.win_rates("strategy")
    kept, note = ends(_ranked(in_points(table["name"], table, *RATE_COLUMNS)), MOST_ROWS, "bot")
    chart = Intervals(kept, WIN_RATE, 100 / scope.tournament.players)
    fixed = "Each bot has a fixed seat and character, which count too." if scope.exact else ""
    return scope.drawing("Win rate by bot", chart, note, fixed, every_bot=True)


def cards(scope: Scope) -> Drawing:
    rules, worth = scope.variant.rules, scope.results._plan.card_worth
    scope.require(rules.game.hand_size, "these games have no cards")
    measure = "worth" if worth else "opening_lift"
    deck = scope.played(scope.rows(scope.results.cards))
    table = deck.dropna(subset=measure)
    scope.require(len(table), "no card could be measured")
    rows = in_points(table["card"], table, measure, f"{measure}_low", f"{measure}_high")
    kept, note = ends(_ranked(map(against_zero, rows)), MOST_ROWS, "card")
    missing = (deck["copies"] > 0).sum() - len(table)
    return scope.drawing(
        "Worth of each card" if worth else "Opening lift of each card",
        Intervals(kept, POINTS, 0, kind="difference"),
        note,
        f"{missing} more could not be measured." if missing else "",
    )


def _ranked(rows: Iterable[Row]) -> list[Row]:
    return sorted(rows, key=lambda row: -row.value)
