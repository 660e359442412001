"""A table of figures, coloured by their distance from a centre."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap
from numpy.typing import NDArray

from ..._base.messages import say, say_number
from . import frame
from .frame import GAP, LINE, WIDTH, Columns, Frame, Scaled
from .lettering import MOST_LINES, labels, lettered, number, widest, width

MOST_COLUMNS = 8
MOST_ROWS = 12
# Light enough at both ends for dark text.
_COLOURS = LinearSegmentedColormap.from_list("choc", ["#5aa5d6", "#f1f1ef", "#ee9150"])
_CELL = 25.0
# The strongest colour stands for at least this many points, so that small ones stay pale.
_LEAST_REACH = 10.0


@dataclass(frozen=True)
class Heat(Scaled):
    rows: Sequence[str]
    columns: Sequence[str]
    values: NDArray[np.float64]
    """Shape (row, column). NaN leaves a cell empty."""
    bold: NDArray[np.bool_]
    centre: float
    row_title: str
    column_title: str
    signed: bool = False
    colour_all: bool = False
    """Or else only the bold cells, so that luck does not catch the eye."""

    @property
    def needs(self) -> tuple[float, ...]:
        return (max(_LEAST_REACH, float(np.nanmax(np.abs(self.values - self.centre)))),)

    @property
    def frame(self) -> Frame:
        return Frame(self._height, self._left, self._right, self._columns.depth + LINE + 2)

    @property
    def description(self) -> str:
        def cell(flat: np.intp) -> str:
            row, column = divmod(int(flat), len(self.columns))
            return say(
                "{value:.1f} for {row} with {column}",
                value=self.values[row, column],
                row=self.rows[row],
                column=self.columns[column],
            )

        lowest, highest = cell(np.nanargmin(self.values)), cell(np.nanargmax(self.values))
        return say("from {lowest}, to {highest}", lowest=lowest, highest=highest)

    def draw(self, ax: Axes) -> None:
        frame.strip_axes(ax)
        [reach] = self.extent
        plain = ~(self.bold | self.colour_all | np.isnan(self.values))
        ax.pcolormesh(
            np.arange(len(self.columns) + 1) - 0.5,
            np.arange(len(self.rows) + 1) - 0.5,
            np.where(plain, self.centre, self.values),
            cmap=_COLOURS,
            vmin=self.centre - reach,
            vmax=self.centre + reach,
            edgecolors="white",
            linewidth=1,
        )
        frame.name_rows(ax, self._rows)
        self._columns.draw(ax, range(len(self.columns)))
        across = WIDTH - abs(self._left - self._right)
        frame.name_axis(ax, "x", self.column_title, across - GAP)
        frame.name_axis(ax, "y", self.row_title, self._height + GAP)
        style = {"ha": "center", "va": "center_baseline", "color": frame.INK, **lettered(size=9.5)}
        for row, column in np.argwhere(~np.isnan(self.values)):
            weight = "bold" if self.bold[row, column] else None
            ax.text(column, row, self._figure(self.values[row, column]), weight=weight, **style)

    def _figure(self, value: float) -> str:
        """With a decimal if the cell has room for it."""
        fine, rough = (number(value, digits, self.signed) for digits in (1, 0))
        if self.centre:  # These are win rates.
            fine, rough = (say_number(value / 100, spec).rstrip("%") for spec in (".1%", ".0%"))
        return fine if width(fine) + 4 <= self._cell_width else rough

    @cached_property
    def _rows(self) -> list[str]:
        title = LINE + GAP if self.row_title else 0
        room = min(130, WIDTH - title - 2 * GAP - len(self.columns) * 28)
        return labels(self.rows, room, MOST_LINES)

    @cached_property
    def _left(self) -> float:
        return max(widest(self._rows) + GAP + (LINE + GAP if self.row_title else 0), 46)

    @property
    def _cell_width(self) -> float:
        return min((WIDTH - self._left - GAP) / len(self.columns), 70)

    @property
    def _right(self) -> float:
        return WIDTH - self._left - self._cell_width * len(self.columns)

    @property
    def _height(self) -> float:
        return max(
            frame.row_height(self._rows, _CELL) * len(self.rows), 110 if self.row_title else 0
        )

    @cached_property
    def _columns(self) -> Columns:
        return Columns(self.columns, self._cell_width)
