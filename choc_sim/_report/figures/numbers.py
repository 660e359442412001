"""From the fractions in a table to the points on a chart."""

from collections.abc import Iterable, Mapping, Sequence
from typing import TypeVar

import numpy as np
import pandas as pd

from ..._analysis.estimates import Floats
from ..._files.wording import counted
from ..charts.intervals import Mark, Row

MOST_ROWS = 24
WIN_RATE = "win rate, %"
POINTS = "points of win rate"
RATE_COLUMNS = ("win_rate", "ci_low", "ci_high")
Item = TypeVar("Item")


def in_points(names: Iterable[str], table: pd.DataFrame, *columns: str) -> list[Row]:
    """From the columns of a fraction and of the two ends of its interval."""
    figures = table[list(columns)].to_numpy() * 100
    return [Row(name, *row) for name, row in zip(names, figures.tolist(), strict=True)]


def grid(table: pd.DataFrame, axes: Mapping[str, Sequence[str]], *columns: str) -> Floats:
    """The columns in points, with an axis for each list of names. NaN where there is no row."""
    places = np.array(
        [pd.Index(names).get_indexer(pd.Index(table[key])) for key, names in axes.items()]
    )
    wanted = (places >= 0).all(axis=0)
    points = np.full((len(columns), *map(len, axes.values())), np.nan)
    points[:, *places[:, wanted]] = table[list(columns)].to_numpy()[wanted].T * 100
    return points


def against_zero(row: Row) -> Row:
    sign = Mark.HIGH if row.low > 0 else Mark.LOW if row.high < 0 else Mark.UNSURE
    return row._replace(mark=sign)


def ends(ranked: Sequence[Item], most: int, noun: str) -> tuple[list[Item], str]:
    """All of them; or else the top and the bottom, with a note that says so."""
    if len(ranked) <= most:
        return list(ranked), ""
    half = most // 2
    note = f"Of {counted(len(ranked), noun)}, only the top {half} and the bottom {half} are drawn."
    return [*ranked[:half], *ranked[-half:]], note


def margin_note(values: Floats, lows: Floats, highs: Floats) -> str:
    margin = np.nanmax([values - lows, highs - values])
    return f"Margins are up to ±{max(margin, 0.1):.1f} points." if margin else ""
