"""Named figures, one to a row, each with its interval."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum
from functools import cached_property
from typing import Literal, NamedTuple

from matplotlib.axes import Axes

from . import frame
from .frame import GAP, LINE, ROW, WIDTH, Frame
from .lettering import labels, lettered, number, widest

Kind = Literal["rate", "difference", "distance"]
NAME_ROOM = 125.0


class Mark(Enum):
    """A marker and its colour."""

    HIGH = "^", frame.RED
    LOW = "v", frame.BLUE
    PLAIN = "o", frame.GREY
    UNSURE = "o", "white"


class Row(NamedTuple):
    name: str
    value: float
    low: float
    high: float
    mark: Mark = Mark.PLAIN

    def figure(self, kind: Kind) -> str:
        """The value with its margin, which is rounded to 0 only if it is 0."""
        if kind == "distance":
            return f"{self.value:.1f} ({self.low:.1f}\N{EN DASH}{self.high:.1f})"
        margin = max(self.value - self.low, self.high - self.value)
        return f"{number(self.value, 1, kind == 'difference')} ±{margin and max(margin, 0.1):.1f}"


@dataclass(frozen=True)
class Intervals:
    rows: Sequence[Row]
    unit: str
    line: float
    """The value to compare with."""
    tolerance: float = 0
    """How far to shade on each side of the line."""
    kind: Kind = "rate"

    @property
    def frame(self) -> Frame:
        left, right = widest(self._names) + GAP, widest(self._figures) + 2 * GAP
        return Frame(ROW * max(len(self.rows), 2.5), left, right, 2 * LINE + GAP)

    @property
    def description(self) -> str:
        return "; ".join(f"{row.name} {row.figure(self.kind)}" for row in self.rows)

    def draw(self, ax: Axes) -> None:
        frame.bare(ax)
        _, values, lows, highs, marks = zip(*self.rows, strict=True)
        band = max(self.line - self.tolerance, 0), self.line + self.tolerance
        limits = frame.span(ax, "x", *frame.padded(min(*lows, *band), max(*highs, *band)))
        ax.set_xticks(frame.round_ticks(*limits, most=int(frame.size_of(ax)[0] // 32) or 1))
        frame.name_rows(ax, self._names)
        frame.name_axis(ax, "x", self.unit, WIDTH)
        if self.tolerance:
            ax.axvspan(*band, color=frame.FAINT, linewidth=0)
        ax.hlines(range(len(values)), *limits, color=frame.FAINT, linewidth=0.8, zorder=0)
        ax.axvline(self.line, color=frame.GREY, linewidth=1, linestyle="--")
        ax.hlines(range(len(values)), lows, highs, color=frame.GREY, linewidth=1.6)
        for mark in dict.fromkeys(marks):
            rows = [at for at, other in enumerate(marks) if other is mark]
            marker, colour = mark.value
            edge = frame.GREY if mark is Mark.UNSURE else colour
            ax.plot([values[at] for at in rows], rows, marker, mfc=colour, mec=edge, ms=7)
        margin = frame.beside(ax, widest(self._figures) + GAP)
        for at, text in enumerate(self._figures):
            ax.text(1, at, text, transform=margin, ha="right", va="center_baseline", **lettered())

    @cached_property
    def _names(self) -> list[str]:
        return labels(
            [row.name for row in self.rows], min(NAME_ROOM, WIDTH - widest(self._figures) - 110)
        )

    @cached_property
    def _figures(self) -> list[str]:
        return [row.figure(self.kind) for row in self.rows]
