"""How the games go: who beats whom, by which damage, and in how many turns."""

import numpy as np

from ..charts.bars import Histogram, Stacks
from ..charts.heat import MOST_COLUMNS, Heat
from ..drawing import Drawing
from .selection import MOST_ROWS, RATE_COLUMNS, Scope, ends, grid, margin_note

_SOURCES = {"series": "dice", "card": "cards", "power": "power", "defence": "counters"}


def matchups(scope: Scope) -> Drawing:
    scope.require(scope.tournament.players == 2, "match-ups are for duels")
    table = scope.played(scope.rows(scope.results.head_to_head))
    ranked = table.groupby("character")["win_rate"].mean().sort_values(ascending=False).index
    rows, note = ends(list(ranked), MOST_COLUMNS, "character")
    opponents = set(table["opponent"])
    # In a partial run, or with exact seats, an opponent may have no row of its own.
    columns = [name for name in [*rows, *sorted(opponents - set(ranked))] if name in opponents]
    columns = columns[:MOST_COLUMNS]
    rates, lows, highs = grid(table, {"character": rows, "opponent": columns}, *RATE_COLUMNS)
    scope.require(not np.isnan(rates).all(), "its games are not all played yet")
    chart = Heat(rows, columns, rates, (lows > 50) | (highs < 50), 50, "", "opponent")
    margins = margin_note(rates, lows, highs)
    return scope.drawing("Win rate against each opponent, %", chart, margins, note)


def damage(scope: Scope) -> Drawing:
    table = scope.played(scope.rows(scope.results.actions))
    totals = table.groupby(["character", "kind"])["damage_per_game"].sum().unstack()
    totals = totals.reindex(columns=list(_SOURCES)).fillna(0)
    ranked = totals.sum(axis=1).sort_values(ascending=False).index
    names, note = ends(list(ranked), MOST_ROWS, "character")
    chart = Stacks(names, list(_SOURCES.values()), totals.loc[names].to_numpy(), "damage per game")
    return scope.drawing("Damage by source", chart, note)


def lengths(scope: Scope) -> Drawing:
    table = scope.played(scope.rows(scope.results.lengths))
    chart = Histogram(table["turns"].to_numpy(), table["games"].to_numpy(), "turns", "games")
    spread = (
        f"At least nine games in ten last {chart.quantile(0.05)} to {chart.quantile(0.95)} turns, "
        f"and the longest {chart.values[-1]}."
    )
    return scope.drawing("Length of games", chart, spread)
