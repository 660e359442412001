"""Totals split into a few parts, one total to a row."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from numpy.typing import NDArray

from . import frame
from .frame import GAP, LINE, ROW, WIDTH, Frame
from .lettering import SIZE, labels, lettered, number, widest, width

# Each part's fill, its pattern with the pattern's colour, and the colour of its figure.
_STYLES = (
    ("#0b5687", "", "none", "white"),
    ("#b5def5", "////", "#86c3e8", frame.INK),
    ("#f0a73a", "", "none", frame.INK),
    ("#e4e6ea", "xxxx", "#b9bec7", frame.INK),
)


@dataclass(frozen=True)
class Stacks:
    names: Sequence[str]
    parts: Sequence[str]
    values: NDArray[np.float64]
    """Shape (name, part), with up to four parts."""
    unit: str

    @property
    def frame(self) -> Frame:
        height, left = (ROW + 4) * len(self.names), widest(self._names) + GAP
        return Frame(height, left, width("000.0") + GAP, LINE + GAP, LINE + 2 * GAP)

    @property
    def description(self) -> str:
        return "; ".join(
            f"{name}: " + ", ".join(map("{} {:.1f}".format, self.parts, values))
            for name, values in zip(self.names, self.values, strict=True)
        )

    def draw(self, ax: Axes) -> None:
        frame.bare(ax)
        ends = self.values.cumsum(axis=1)
        _, longest = frame.span(ax, "x", 0, ends.max() or 1)
        ax.set_xticks([])
        frame.name_rows(ax, self._names)
        frame.name_axis(ax, "x", self.unit, WIDTH)
        for part in range(len(self.parts)):
            self._draw_part(ax, part, ends[:, part], frame.size_of(ax)[0] / longest)
        margin = frame.beside(ax, GAP)
        for row, total in enumerate(ends[:, -1]):
            text = number(total, 1 if total < 999 else 0)
            ax.text(1, row, text, transform=margin, va="center_baseline", **lettered())
        ax.legend(
            loc="lower right",
            bbox_to_anchor=(1.12, 1),
            ncols=len(self.parts),
            fontsize=SIZE,
            frameon=False,
            handlelength=1.2,
            handletextpad=0.4,
            columnspacing=1,
            borderaxespad=0.1,
        )

    def _draw_part(self, ax: Axes, part: int, ends: NDArray[np.float64], scale: float) -> None:
        fill, hatch, hatch_colour, ink = _STYLES[part]
        spans = list(enumerate(zip(ends - self.values[:, part], ends, strict=True)))
        boxes = [
            [(start, row - 0.4), (end, row - 0.4), (end, row + 0.4), (start, row + 0.4)]
            for row, (start, end) in spans
        ]
        # One collection draws much faster than a bar for each row.
        bars = PolyCollection(boxes, facecolor=fill, edgecolor="white", linewidth=0.8)
        bars.set(hatch=hatch, hatchcolor=hatch_colour, label=self.parts[part])
        ax.add_collection(bars, autolim=False)
        for row, (start, end) in spans:
            text = number(end - start, 1 if self.values.max() < 10 else 0)
            if (end - start) * scale >= width(text) + 3:
                middle = (start + end) / 2
                ax.text(
                    middle, row, text, color=ink, ha="center", va="center_baseline", **lettered()
                )

    @cached_property
    def _names(self) -> list[str]:
        return labels(self.names, frame.NAME_ROOM)
