"""Variants side by side: the most even, what each changes, and the first seat's edge."""

from collections.abc import Iterable

import numpy as np

from ..._play.plan import Variant
from ..._play.variants import BASELINE
from ..charts.bars import NAME_ROOM, Intervals, Kind, Row
from ..charts.heat import MOST_COLUMNS, MOST_ROWS, Heat
from ..charts.lettering import widest
from ..drawing import Drawing
from .selection import POINTS, Scope, against_zero, grid, in_points, margin_note
from .sweeps import moving_paths, value_label


def gaps(scope: Scope) -> Drawing:
    """The verdicts' intervals hold all at once, so these stay honest for the best of many."""
    scope.require(not scope.exact, "characters have fixed seats")
    table = scope.rows(scope.results.verdicts, across=["variant"])
    scope.require(len(table), "it has no verdicts on characters")
    table = table[table["variant"].isin(scope.rankable()["variant"])]
    scope.require(len(table), "most of its games have no winner")
    low, high = table["edge_low"], table["edge_high"]
    distances = table.assign(
        gap=table["edge"].abs(),
        least=np.maximum(low, -high).clip(0),
        most=np.maximum(high, -low),
    )
    furthest = distances.groupby("variant", sort=False)[["gap", "least", "most"]].max()
    rows = in_points(furthest.index, furthest, "gap", "least", "most")
    return _smallest(scope, "Character gap by variant", rows, "distance")


def first_seat(scope: Scope) -> Drawing:
    table = scope.played(scope.rows(scope.results.summary, across=["variant"]))
    columns = "first_seat_edge", "first_seat_edge_low", "first_seat_edge_high"
    rows = map(against_zero, in_points(table["variant"], table, *columns))
    return _smallest(scope, "First seat's edge by variant", rows, "difference")


def deltas(scope: Scope) -> Drawing:
    """The named variants, at the same point of the sweep as the variant in scope."""
    named = [
        variant
        for variant in scope.results._plan.variants
        if variant.family != BASELINE and variant.swept == scope.variant.swept
    ]
    scope.require(named, "the experiment has no named variants")
    table = scope.played(scope.rows(scope.results.characters, across=["variant"]))
    names = list(dict.fromkeys(table["character"]))
    axes = {"variant": [variant.name for variant in named], "character": names}
    figures = grid(table, axes, "delta", "delta_low", "delta_high")
    scope.require(not np.isnan(figures).all(), "its games are not all played yet")
    sizes = np.nan_to_num(np.abs(figures[0]))
    rows, columns = (
        _largest(sizes.max(axis=1), MOST_ROWS),
        _largest(sizes.max(axis=0), MOST_COLUMNS),
    )
    values, lows, highs = figures[:, rows][:, :, columns]
    families, characters = [named[at].family for at in rows], [names[at] for at in columns]
    return scope.drawing(
        "Change in win rate, in points",
        Heat(families, characters, values, (lows > 0) | (highs < 0), 0, "", "", signed=True),
        margin_note(values, lows, highs),
        f"These {len(rows)} of {len(named):,} variants move most." * (len(rows) < len(named)),
        f"These {len(columns)} of {len(names)} characters move most." * (len(columns) < len(names)),
        setting=f"against {named[0].compared_to}",
    )


def _largest(sizes: Iterable[float], most: int) -> list[int]:
    """The positions of the largest, in their own order."""
    return sorted(np.argsort(-np.array(sizes), kind="stable")[:most])


def _smallest(scope: Scope, title: str, rows: Iterable[Row], kind: Kind) -> Drawing:
    """The variants closest to 0, and the one in scope to compare them with."""
    variants, own = {v.name: v for v in scope.results._plan.variants}, scope.variant.name
    scope.require(len(variants) > 1, "the experiment has one variant")
    ranked = sorted(rows, key=lambda row: abs(row.value))
    kept = [row for at, row in enumerate(ranked) if at < MOST_ROWS or row.name == own]
    names, setting = [row.name for row in kept], "over all variants"
    if (paths := moving_paths(scope)) and widest(names) > NAME_ROOM - 12:
        names = [_values(variants[name], paths) for name in names]
        setting = f"by {', '.join(paths)}"
    kept = [
        row._replace(name=f"* {name}" if row.name == own else name)
        for row, name in zip(kept, names, strict=True)
    ]
    tolerance = scope.results._plan.tolerance * 100 if kind == "distance" else 0
    return scope.drawing(
        title,
        Intervals(kept, POINTS, 0, tolerance, kind),
        f"* marks the reference, {own}." * any(row.name == own for row in ranked),
        f"The first is {ranked[0].name}." * (len(paths) > 1),
        f"The {MOST_ROWS} smallest of {len(ranked):,} are drawn." * (len(ranked) > MOST_ROWS),
        setting=setting,
    )


def _values(variant: Variant, paths: list[str]) -> str:
    """Its name without the paths, which would leave no room for their values."""
    family = [] if variant.family == BASELINE else [variant.family]
    return ", ".join([*family, *(value_label(variant, path) for path in paths)])
