"""The figures that compare variants: along a sweep, over two paths, and side by side."""

from collections.abc import Iterable, Sequence
from functools import partial
from typing import Unpack, cast

import numpy as np
from matplotlib.axes import Axes

from ..._analysis.estimates import Floats
from ..._base.messages import say, to_say
from ..._base.names import as_toml
from ..._play.plan import Variant
from ..._play.variants import BASELINE
from ..answer_figure import POINTS, WIN_RATE, variant_label
from ..charts.bars import Bar, Intervals
from ..charts.curves import STYLES, Curve, Curves, Scale, spread
from ..charts.heat import MOST_COLUMNS, MOST_ROWS, Heat
from ..drawing import Drawing
from ..quantities import Quantity
from .chosen_games import (
    NOT_PLAYED,
    RATE_COLUMNS,
    TABLE_OF,
    ChosenGames,
    Contender,
    against_zero,
    grid,
    in_points,
    known,
    largest,
    margin_note,
)
from .registry import Among, Placement, Plotter, Topic, Where, plot, reported

_MOST_POINTS = 120
_NO_PATH = to_say("There is no swept path {name} to plot. {advice}")
_NO_CURVE = to_say("There is no kind of curve {name} to plot. {advice}")
_SWEEP_TITLES = {
    "character": to_say("Win rate by character over {path}"),
    "seat": to_say("Win rate by seat over {path}"),
    "strategy": to_say("Win rate by bot over {path}"),
}


class AcrossVariants(Plotter):
    def sweep(
        self,
        ax: Axes | None = None,
        *,
        path: str | None = None,
        of: Contender = "character",
        **where: Unpack[Where],
    ) -> Axes:
        """Win rates along a swept path, by default the first, with others held as in `variant`."""
        path = known(path, self._run.plan.swept_paths, _NO_PATH)
        of = cast(Contender, known(of, TABLE_OF, _NO_CURVE))
        return self._plot(partial(self._sweep, path=path, of=of), ax, where)

    @staticmethod
    @reported(
        Placement(
            Topic.SWEEP,
            Among.SEATINGS,
            "characters",
            to_say(
                "Each line is a win rate as the swept value changes, in a band or bar that is its "
                "95% interval. The game is most even where the lines bunch around the dashed fair "
                "share."
            ),
            per_path=True,
        ),
        of="character",
    )
    @reported(
        Placement(
            Topic.BOTS,
            Among.MEETINGS,
            "strategies",
            to_say(
                "Each line is a bot's win rate against the others as the swept value changes, in a "
                "band or bar that is its 95% interval. The dashed line is an even share of the "
                "table."
            ),
            order=2,
            only=lambda games: not games.exact,
            per_path=True,
        ),
        of="strategy",
    )
    def _sweep(games: ChosenGames, path: str | None, of: Contender) -> Drawing:
        games.require(games.moving_paths, say("the experiment has no sweep"))
        path = path or games.moving_paths[0]
        every = _along(games, [path])
        line = [every[at] for at in spread(len(every), _MOST_POINTS)]
        table = games.win_rates(of, across=["variant"])
        names = list(dict.fromkeys(table["name"]))
        figures = grid(table, {"name": names, "variant": [v.name for v in line]}, *RATE_COLUMNS)
        games.require(not np.isnan(figures).all(), say(NOT_PLAYED))
        curves = [Curve(name, *figures[:, at]) for at, name in enumerate(names)]
        curves = [curve for curve in curves if not np.isnan(curve.values).all()]
        # Draws and time-outs lower a fair share, and a sweep can change how many there are.
        even = np.full(len(line), 100 / games.tournament.players)
        fair = even if of == "strategy" else figures[0].mean(axis=0)
        named, background = _most_uneven(curves, fair)
        name = games.run.words.path(path)
        if _is_numeric(games, path):
            scale = Scale.of_numbers(name, [variant.swept[path] for variant in line])
        else:
            scale = Scale.of_names(name, [_value(variant, path) for variant in line])
        grey = say("The {some} that stray furthest are named; the rest are grey.", some=len(named))
        thinned = say("{some} of {all:,} values are drawn.", some=len(line), all=len(every))
        return games.drawing(
            say(_SWEEP_TITLES[of], path=name),
            Curves(scale, named, background, say(WIN_RATE), fair),
            grey if background else "",
            thinned if len(line) < len(every) else "",
            games.note_on_mirrors if of == "character" else "",
            setting=games.setting(path),
            every_bot=games.exact or of == "strategy",
        )

    def gap_map(
        self, ax: Axes | None = None, *, paths: Sequence[str] = (), **where: Unpack[Where]
    ) -> Axes:
        """The character gap over two swept paths, by default the first two."""
        valid = self._run.plan.swept_paths
        names = [paths] if isinstance(paths, str) else paths
        chosen = dict.fromkeys(str(known(path, valid, _NO_PATH)) for path in names)
        return self._plot(partial(self._gap_map, paths=list(chosen)), ax, where)

    @staticmethod
    @reported(
        Placement(
            Topic.SWEEP,
            Among.ROTATED,
            "summary",
            to_say(
                "Each cell gives how far the most uneven character is from a fair share. Smaller "
                "and paler is better, and the smallest is bold. Luck alone makes a gap more than 0."
            ),
            order=2,
        )
    )
    def _gap_map(games: ChosenGames, paths: Sequence[str] = ()) -> Drawing:
        paths = paths or games.moving_paths[:2]
        games.require(len(paths) == 2, say("a gap map takes two swept paths"))
        games.require(not games.tournament.only_mirrors, say("each character meets only itself"))
        across, down = paths
        columns, rows = ([_value(v, path) for v in _along(games, [path])] for path in paths)
        cells = len(columns) * len(rows)
        columns = [columns[at] for at in spread(len(columns), MOST_COLUMNS)]
        rows = [rows[at] for at in spread(len(rows), MOST_ROWS)]
        plane = {(_value(v, down), _value(v, across)): v.name for v in _along(games, paths)}
        names = [plane[row, column] for row in rows for column in columns]
        gaps = grid(games.rankable(), {"variant": names}, "character_gap").reshape(len(rows), -1)
        games.require(
            not np.isnan(gaps).all(), say("its games are not all played, or mostly not won")
        )
        thinned = say("{some} of {all:,} combinations are drawn.", some=gaps.size, all=cells)
        across, down = map(games.run.words.path, paths)
        return games.drawing(
            say("Character gap over two swept values, in points"),
            Heat(rows, columns, gaps, gaps == np.nanmin(gaps), 0, down, across, colour_all=True),
            thinned if gaps.size < cells else "",
            games.note_on_mirrors,
            setting=games.setting(*paths),
        )

    @plot(
        Placement(
            Topic.VARIANTS,
            Among.EVERY_BOT,
            "characters",
            to_say(
                "How far each named variant moves each character's win rate, in games with the "
                "same luck. Bold figures have a 95% interval that leaves out 0; the "
                "others may be luck."
            ),
        )
    )
    @staticmethod
    def deltas(games: ChosenGames) -> Drawing:
        """How far each named variant moves each character."""
        named = [
            variant
            for variant in games.run.plan.variants
            if variant.family != BASELINE and variant.swept == games.variant.swept
        ]
        games.require(named, say("the experiment has no named variants"))
        table = games.played("characters", across=["variant"])
        names = list(dict.fromkeys(table["character"]))
        axes = {"variant": [variant.name for variant in named], "character": names}
        figures = grid(table, axes, "delta", "delta_low", "delta_high")
        games.require(not np.isnan(figures).all(), say(NOT_PLAYED))
        sizes = np.nan_to_num(np.abs(figures[0]))
        rows = largest(sizes.max(axis=1), MOST_ROWS)
        columns = largest(sizes.max(axis=0), MOST_COLUMNS)
        values, lows, highs = figures[:, rows][:, :, columns]
        families, characters = [named[at].family for at in rows], [names[at] for at in columns]
        some_variants = say(
            "These {some} of {all:,} variants move most.", some=len(rows), all=len(named)
        )
        some_characters = say(
            "These {some} of {all} characters move most.", some=len(columns), all=len(names)
        )
        return games.drawing(
            say("Change in win rate, in points"),
            Heat(families, characters, values, (lows > 0) | (highs < 0), 0, "", "", signed=True),
            margin_note(values, lows, highs),
            some_variants if len(rows) < len(named) else "",
            some_characters if len(columns) < len(names) else "",
            games.note_on_mirrors,
            setting=say("against {variant}", variant=games.run.words.variant(named[0].compared_to)),
        )

    @plot(
        Placement(
            Topic.VARIANTS,
            Among.ROTATED,
            "summary",
            to_say(
                "How far the most uneven character is from a fair share, best variant first. The "
                "bars allow for having tried every variant. One that lies wholly in the grey band "
                "is balanced."
            ),
            order=2,
        )
    )
    @staticmethod
    def gaps(games: ChosenGames) -> Drawing:
        """The variants with the smallest character gaps."""
        games.require(not games.exact, say("characters have fixed seats"))
        # The verdicts' intervals hold all at once, so they stay honest for the best of many.
        table = games.rows("verdicts", across=["variant"])
        games.require(len(table), say("it has no verdicts on characters"))
        table = table[table["variant"].isin(games.rankable()["variant"])]
        games.require(len(table), say("most of its games have no winner"))
        low, high = table["edge_low"], table["edge_high"]
        distances = table.assign(
            gap=table["edge"].abs(),
            least=np.maximum(low, -high).clip(0),
            most=np.maximum(high, -low),
        )
        furthest = distances.groupby("variant", sort=False)[["gap", "least", "most"]].max()
        rows = in_points(furthest.index, furthest, "gap", "least", "most")
        return _smallest(games, say("Character gap by variant"), rows, "distance")

    @plot(
        Placement(
            Topic.SEATS,
            Among.ROTATED,
            "summary",
            to_say(
                "How far the first seat's win rate is above a fair share, fairest variant first. "
                "Bars are 95% intervals, and ○ may be luck. The best of many "
                "variants looks a little better than it is."
            ),
            order=2,
        )
    )
    @staticmethod
    def first_seat(games: ChosenGames) -> Drawing:
        """The variants in which the first seat has the smallest edge."""
        games.played("summary", across=["variant"])
        table = games.rankable()
        games.require(len(table), say("most of its games have no winner"))
        columns = "first_seat_edge", "first_seat_edge_low", "first_seat_edge_high"
        rows = map(against_zero, in_points(table["variant"], table, *columns))
        return _smallest(games, say("First seat's edge by variant"), rows, "difference")


def _smallest(games: ChosenGames, title: str, rows: Iterable[Bar], kind: Quantity) -> Drawing:
    """The variants closest to 0, and the chosen one to compare them with."""
    games.require(len(games.run.plan.variants) > 1, say("the experiment has one variant"))
    ranked = sorted(rows, key=lambda row: abs(row.value))
    kept = [
        row._replace(name=variant_label(games.run, row.name))
        for at, row in enumerate(ranked)
        if at < MOST_ROWS or row.name == games.variant.name
    ]
    notes = [games.note_on_mirrors] if kind == "distance" else []
    if len(ranked) > MOST_ROWS:
        notes.append(
            say("The {some} smallest of {all:,} are drawn.", some=MOST_ROWS, all=len(ranked))
        )
    tolerance = games.run.plan.tolerance * 100 if kind == "distance" else 0
    chart = Intervals(kept, say(POINTS), 0, tolerance, kind)
    return games.drawing(title, chart, *notes, setting=say("over all variants"))


def _most_uneven(curves: list[Curve], fair: Floats) -> tuple[list[Curve], list[Curve]]:
    """As many as can be told apart, in their own order so that each keeps its style; the rest."""
    reach = [np.nanmax(np.abs(curve.values - fair)) for curve in curves]
    order = np.argsort(reach)[::-1]
    named, rest = sorted(order[: len(STYLES)]), order[len(STYLES) :]
    return [curves[at] for at in named], [curves[at] for at in rest]


def _along(games: ChosenGames, paths: Sequence[str]) -> list[Variant]:
    """The variants that differ from the chosen one only in these paths."""
    own = games.variant
    held = [path for path in own.swept if path not in paths]
    found = [
        variant
        for variant in games.run.plan.variants
        if variant.family == own.family and all(variant.swept[p] == own.swept[p] for p in held)
    ]
    if _is_numeric(games, paths[0]):
        found.sort(key=lambda variant: variant.swept[paths[0]])
    return found


def _is_numeric(games: ChosenGames, path: str) -> bool:
    return all(type(variant.swept[path]) in (int, float) for variant in games.run.plan.variants)


def _value(variant: Variant, path: str) -> str:
    value = variant.swept[path]
    return value if isinstance(value, str) else as_toml(value)
