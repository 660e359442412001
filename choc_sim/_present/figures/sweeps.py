"""Win rates along one swept path, and the character gap over two."""

from collections.abc import Sequence

import numpy as np

from ..._analysis.estimates import Floats
from ..._base.names import as_toml
from ..._play.plan import Variant
from ..._play.variants import BASELINE
from ..charts.curves import STYLES, Curve, Curves, Scale, spread
from ..charts.heat import MOST_COLUMNS, MOST_ROWS, Heat
from ..drawing import Drawing
from .selection import RATE_COLUMNS, WIN_RATE, Contender, Scope, grid

_MOST_POINTS = 120


def moving_paths(scope: Scope) -> list[str]:
    """The swept paths that take several values."""
    variants, own = scope.results._plan.variants, scope.variant.swept
    return [path for path in own if any(variant.swept[path] != own[path] for variant in variants)]


def sweep(scope: Scope, path: str | None = None, of: Contender = "character") -> Drawing:
    """Other paths stay at the values of the variant in scope."""
    scope.require(paths := moving_paths(scope), "the experiment has no sweep")
    path = path or paths[0]
    every = _along(scope, [path])
    line = [every[at] for at in spread(len(every), _MOST_POINTS)]
    table = scope.win_rates(of, across=["variant"])
    names = list(dict.fromkeys(table["name"]))
    figures = grid(table, {"name": names, "variant": [v.name for v in line]}, *RATE_COLUMNS)
    scope.require(not np.isnan(figures).all(), "its games are not all played yet")
    curves = [Curve(name, *figures[:, at]) for at, name in enumerate(names)]
    curves = [curve for curve in curves if not np.isnan(curve.values).all()]
    # Draws and time-outs lower a fair share, and a sweep can change how many there are.
    even = np.full(len(line), 100 / scope.tournament.players)
    fair = even if of == "strategy" else figures[0].mean(axis=0)
    named, background = _most_uneven(curves, fair)
    if _is_numeric(scope, path):
        scale = Scale.of_numbers(path, [variant.swept[path] for variant in line])
    else:
        scale = Scale.of_names(path, [value_label(variant, path) for variant in line])
    return scope.drawing(
        f"Win rate by {'bot' if of == 'strategy' else of} over {path}",
        Curves(scale, named, background, WIN_RATE, fair),
        f"The {len(named)} that stray furthest are named; the rest are grey." * bool(background),
        f"{len(line)} of {len(every):,} values are drawn." * (len(line) < len(every)),
        setting=_setting(scope, [path]),
        every_bot=scope.exact or of == "strategy",
    )


def gap_map(scope: Scope, paths: Sequence[str] | None = None) -> Drawing:
    """The first path goes across and the second down."""
    paths = paths or moving_paths(scope)[:2]
    scope.require(len(paths) == 2, "a gap map takes two swept paths")
    across, down = paths
    columns, rows = ([value_label(v, path) for v in _along(scope, [path])] for path in paths)
    cells = len(columns) * len(rows)
    columns = [columns[at] for at in spread(len(columns), MOST_COLUMNS)]
    rows = [rows[at] for at in spread(len(rows), MOST_ROWS)]
    plane = {
        (value_label(variant, down), value_label(variant, across)): variant.name
        for variant in _along(scope, paths)
    }
    names = [plane[row, column] for row in rows for column in columns]
    gaps = grid(scope.rankable(), {"variant": names}, "character_gap").reshape(
        len(rows), len(columns)
    )
    scope.require(not np.isnan(gaps).all(), "its games are not all played, or mostly not won")
    return scope.drawing(
        "Character gap over two paths, in points",
        Heat(rows, columns, gaps, gaps == np.nanmin(gaps), 0, down, across, colour_all=True),
        f"{gaps.size} of {cells:,} combinations are drawn." * (gaps.size < cells),
        setting=_setting(scope, paths),
    )


def value_label(variant: Variant, path: str) -> str:
    value = variant.swept[path]
    return value if isinstance(value, str) else as_toml(value)


def _along(scope: Scope, paths: Sequence[str]) -> list[Variant]:
    """The variants that differ from the one in scope only in these paths."""
    own = scope.variant
    held = [path for path in own.swept if path not in paths]
    found = [
        variant
        for variant in scope.results._plan.variants
        if variant.family == own.family and all(variant.swept[p] == own.swept[p] for p in held)
    ]
    if _is_numeric(scope, paths[0]):
        found.sort(key=lambda variant: variant.swept[paths[0]])
    return found


def _is_numeric(scope: Scope, path: str) -> bool:
    return all(
        type(variant.swept[path]) in (int, float) for variant in scope.results._plan.variants
    )


def _most_uneven(curves: list[Curve], fair: Floats) -> tuple[list[Curve], list[Curve]]:
    """As many as can be told apart, in their own order so that each keeps its style; the rest."""
    reach = [np.nanmax(np.abs(curve.values - fair)) for curve in curves]
    order = np.argsort(reach)[::-1]
    named, rest = sorted(order[: len(STYLES)]), order[len(STYLES) :]
    return [curves[at] for at in named], [curves[at] for at in rest]


def _setting(scope: Scope, paths: Sequence[str]) -> str:
    own = scope.variant
    held = [f"{path}={value_label(own, path)}" for path in own.swept if path not in paths]
    parts = held if held and own.family == BASELINE else [own.family, *held]
    return f"at {', '.join(parts)}"
