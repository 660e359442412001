"""Charts made of bars: intervals, totals split into parts, and a histogram of game lengths."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from numpy.typing import NDArray

from ..._base.messages import say, say_number
from . import frame
from .frame import GAP, LINE, ROW, WIDTH, Frame
from .lettering import SIZE, labels, lettered, number, widest, width

Kind = Literal["rate", "difference", "distance"]
NAME_ROOM = 125.0


class Mark(Enum):
    """A marker and its colour."""

    HIGH = "^", frame.RED
    LOW = "v", frame.BLUE
    PLAIN = "o", frame.GREY
    UNSURE = "o", "white"


class Bar(NamedTuple):
    name: str
    value: float
    low: float
    high: float
    mark: Mark = Mark.PLAIN

    def figure(self, kind: Kind) -> str:
        """The value with its margin, which is rounded to 0 only if it is 0."""
        if kind == "distance":
            value, low, high = (say_number(x, ".1f") for x in (self.value, self.low, self.high))
            return f"{value} ({low}\N{EN DASH}{high})"
        margin = max(self.value - self.low, self.high - self.value)
        rounded = say_number(margin and max(margin, 0.1), ".1f")
        return f"{number(self.value, 1, kind == 'difference')} ±{rounded}"


@dataclass(frozen=True)
class Intervals:
    """Named figures, one to a row, each with its interval."""

    rows: Sequence[Bar]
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
        frame.strip_axes(ax)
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


# Each part's fill, its pattern with the pattern's colour, and the colour of its figure.
_STYLES = (
    ("#0b5687", "", "none", "white"),
    ("#b5def5", "////", "#86c3e8", frame.INK),
    ("#f0a73a", "", "none", frame.INK),
    ("#e4e6ea", "xxxx", "#b9bec7", frame.INK),
    ("#00795a", "", "none", "white"),
    ("#f3d3e5", "....", "#dfa3c4", frame.INK),
)
_MOST_KEYS_IN_A_ROW = 4


@dataclass(frozen=True)
class Stacks:
    """Totals split into a few parts, one total to a row."""

    names: Sequence[str]
    parts: Sequence[str]
    values: NDArray[np.float64]
    """Shape (name, part), with up to six parts."""
    unit: str

    @property
    def frame(self) -> Frame:
        height, left = (ROW + 4) * len(self.names), widest(self._names) + GAP
        return Frame(
            height, left, width("000.0") + GAP, LINE + GAP, LINE * self._key_rows + 2 * GAP
        )

    @property
    def description(self) -> str:
        return "; ".join(
            f"{name}: "
            + ", ".join(
                f"{part} {number(value, 1)}" for part, value in zip(self.parts, values, strict=True)
            )
            for name, values in zip(self.names, self.values, strict=True)
        )

    def draw(self, ax: Axes) -> None:
        frame.strip_axes(ax)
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
        # A legend fills its columns first, but the key is to be read along its rows.
        columns = math.ceil(len(self.parts) / self._key_rows)
        bars = ax.collections[-len(self.parts) :]
        ax.legend(
            handles=[bar for column in range(columns) for bar in bars[column::columns]],
            loc="lower right",
            bbox_to_anchor=(1.12, 1),
            ncols=columns,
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

    @property
    def _key_rows(self) -> int:
        return math.ceil(len(self.parts) / _MOST_KEYS_IN_A_ROW)

    @cached_property
    def _names(self) -> list[str]:
        return labels(self.names, frame.NAME_ROOM)


_HEIGHT = 120.0
_MOST_BARS = 60
# The rarest values on each side join the outer bars, so that they do not squeeze the rest.
_TAIL = 0.0002


@dataclass(frozen=True)
class Histogram:
    """The share of games that last each number of turns."""

    values: NDArray[np.int64]
    """Ascending."""
    counts: NDArray[np.int64]

    @property
    def frame(self) -> Frame:
        return Frame(_HEIGHT, 44, 2 * GAP, 2 * LINE + GAP, LINE + GAP)

    @property
    def description(self) -> str:
        low, high = self.quantile(0.05), self.quantile(0.95)
        return say(
            "{mean:.1f} on average, and from {low} to {high} nine times out of ten",
            mean=self.mean,
            low=low,
            high=high,
        )

    @property
    def mean(self) -> float:
        return float(np.average(self.values, weights=self.counts))

    def quantile(self, share: float) -> int:
        return int(self.values[np.searchsorted(self.counts.cumsum(), share * self.counts.sum())])

    def draw(self, ax: Axes) -> None:
        frame.strip_axes(ax, grid=True)
        low, high = self.quantile(_TAIL), self.quantile(1 - _TAIL)
        step = (high - low) // _MOST_BARS + 1
        counts = np.bincount((self.values.clip(low, high) - low) // step, self.counts)
        shares, edges = counts / counts.sum() * 100, low - 0.5 + step * np.arange(len(counts) + 1)
        limits = frame.span(ax, "x", *frame.padded(edges[0] - 1, edges[-1] + 1))
        ax.set_xticks(frame.round_ticks(max(limits[0], 0), limits[1], most=6, whole=True))
        ax.set_yticks(frame.round_ticks(*frame.span(ax, "y", 0, shares.max() * 1.05), most=4))
        unit = say("turns, {step} to a bar", step=step) if step > 1 else say("turns")
        frame.name_axis(ax, "x", unit, WIDTH)
        frame.name_axis(ax, "y", say("% of games"), _HEIGHT)
        ax.stairs(shares, edges, fill=True, color=frame.SKY)
        ax.axvline(self.mean, color=frame.GREY, linewidth=1, linestyle="--")
        above = ax.get_xaxis_transform()
        side = "right" if self.mean > limits[1] - (limits[1] - limits[0]) / 8 else "center"
        label = say("mean {turns:.1f}", turns=self.mean)
        ax.text(self.mean, 1.03, label, transform=above, ha=side, **lettered())
