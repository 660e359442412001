"""Charts made of bars: intervals, totals split into parts, and a histogram of game lengths."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum
from functools import cached_property
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from numpy.typing import NDArray

from ..._base.messages import say
from ..quantities import Quantity, with_margin
from . import frame
from .frame import GAP, LINE, ROW, WIDTH, Frame, Scaled
from .lettering import MOST_LINES, SIZE, labels, lettered, number, widest, width

NAME_ROOM = 125.0


class Mark(Enum):
    """A marker and its colour. Each means the same on every chart."""

    HIGH = "^", frame.RED
    """Too strong."""
    LOW = "v", frame.BLUE
    """Too weak."""
    FAIR = "o", frame.GREEN
    UNSURE = "o", "white"
    """More games are needed to tell."""
    PLAIN = "s", frame.GREY
    """Only a figure."""


class Bar(NamedTuple):
    name: str
    value: float
    low: float
    high: float
    mark: Mark = Mark.PLAIN
    is_stressed: bool = False

    def figure(self, kind: Quantity) -> str:
        return with_margin(self.value, self.low, self.high, kind).replace("-", "\N{MINUS SIGN}")


@dataclass(frozen=True)
class Intervals(Scaled):
    """Named figures, one to a row, each with its interval."""

    rows: Sequence[Bar]
    unit: str
    line: float
    """The value to compare with."""
    tolerance: float = 0
    """How far to shade on each side of the line."""
    kind: Quantity = "rate"

    @property
    def needs(self) -> tuple[float, ...]:
        """From the line, so that tables of different sizes compare."""
        below = max(
            min(self.tolerance, self.line) if self.kind != "difference" else self.tolerance, 0
        )
        return (
            max(below, *(self.line - row.low for row in self.rows)),
            max(self.tolerance, *(row.high - self.line for row in self.rows)),
        )

    @property
    def frame(self) -> Frame:
        left, right = widest(self._names) + GAP, widest(self._figures) + 2 * GAP
        height = max(frame.row_height(self._names) * len(self.rows), 2.5 * ROW)
        return Frame(height, left, right, 2 * LINE + GAP)

    @property
    def description(self) -> str:
        return "; ".join(f"{row.name} {row.figure(self.kind)}" for row in self.rows)

    def draw(self, ax: Axes) -> None:
        frame.strip_axes(ax)
        _, values, lows, highs, marks, _ = zip(*self.rows, strict=True)
        below, above = self.extent
        limits = frame.span(ax, "x", *frame.padded(self.line - below, self.line + above))
        least = 0 if self.kind == "distance" else self.line - self.tolerance
        ticks = frame.round_ticks(*limits, most=int(frame.size_of(ax)[0] // 32) or 1)
        # On a scale that several panels share, the axis may reach past any possible rate.
        ax.set_xticks([tick for tick in ticks if self.kind != "rate" or 0 <= tick <= 100])
        frame.name_rows(ax, self._names)
        frame.name_axis(ax, "x", self.unit, WIDTH)
        if self.tolerance:
            ax.axvspan(least, self.line + self.tolerance, color=frame.FAINT, linewidth=0)
        ax.hlines(range(len(values)), *limits, color=frame.FAINT, linewidth=0.8, zorder=0)
        ax.axvline(self.line, color=frame.GREY, linewidth=1, linestyle="--")
        # A spread of games must not look like an interval.
        colour, thickness = (frame.SKY, 7) if self.kind == "spread" else (frame.GREY, 1.6)
        ax.hlines(range(len(values)), lows, highs, color=colour, linewidth=thickness)
        for mark in dict.fromkeys(marks):
            rows = [at for at, other in enumerate(marks) if other is mark]
            marker, colour = mark.value
            edge = frame.GREY if mark is Mark.UNSURE else colour
            size = 5.5 if mark is Mark.PLAIN else 7
            ax.plot([values[at] for at in rows], rows, marker, mfc=colour, mec=edge, ms=size)
        margin = frame.beside(ax, widest(self._figures) + GAP)
        for at, text in enumerate(self._figures):
            ax.text(1, at, text, transform=margin, ha="right", va="center_baseline", **lettered())
            if self.rows[at].is_stressed:
                self._highlight(ax, at)

    def _highlight(self, ax: Axes, row: int) -> None:
        """Across its name and its figure too."""
        across = frame.size_of(ax)[0]
        ends = -self.frame.left / across, 1 + self.frame.right / across
        ax.axhspan(
            row - 0.5, row + 0.5, *ends, color=frame.HIGHLIGHT, lw=0, zorder=-1, clip_on=False
        )

    @cached_property
    def _names(self) -> list[str]:
        room = min(NAME_ROOM, WIDTH - widest(self._figures) - 110)
        return labels([row.name for row in self.rows], room, MOST_LINES)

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
class Stacks(Scaled):
    """Totals split into a few parts, one total to a row."""

    names: Sequence[str]
    parts: Sequence[str]
    values: NDArray[np.float64]
    """Shape (name, part), with up to six parts."""
    unit: str

    @property
    def needs(self) -> tuple[float, ...]:
        return (float(self.values.sum(axis=1).max()),)

    @property
    def frame(self) -> Frame:
        height = frame.row_height(self._names, ROW + 4) * len(self.names)
        left = widest(self._names) + GAP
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
        _, longest = frame.span(ax, "x", 0, self.extent[0] or 1)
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
        return labels(self.names, frame.NAME_ROOM, MOST_LINES)


_HEIGHT = 120.0
_MOST_BARS = 60
# The rarest values on each side join the outer bars, so that they do not squeeze the rest.
_TAIL = 0.0002


@dataclass(frozen=True)
class Histogram(Scaled):
    """The share of games that last each number of turns."""

    values: NDArray[np.int64]
    """Ascending."""
    counts: NDArray[np.int64]

    @property
    def needs(self) -> tuple[float, ...]:
        """Fewer turns, more turns, and the share of games that last the commonest number."""
        commonest = self.counts.max() / self.counts.sum() * 100
        return -self.quantile(_TAIL), self.quantile(1 - _TAIL), float(commonest)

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
        low, high = -int(self.extent[0]), int(self.extent[1])
        step = (high - low) // _MOST_BARS + 1
        bars = (self.values.clip(low, high) - low) // step
        counts = np.bincount(bars, self.counts, minlength=(high - low) // step + 1)
        shares, edges = counts / counts.sum() * 100, low - 0.5 + step * np.arange(len(counts) + 1)
        limits = frame.span(ax, "x", *frame.padded(edges[0] - 1, edges[-1] + 1))
        ax.set_xticks(frame.round_ticks(max(limits[0], 0), limits[1], most=6, whole=True))
        top = max(min(self.extent[2] * step, 100), shares.max()) * 1.05
        ax.set_yticks(frame.round_ticks(*frame.span(ax, "y", 0, top), most=4))
        unit = say("turns, {step} to a bar", step=step) if step > 1 else say("turns")
        frame.name_axis(ax, "x", unit, WIDTH)
        frame.name_axis(ax, "y", say("% of games"), _HEIGHT)
        ax.stairs(shares, edges, fill=True, color=frame.SKY)
        ax.axvline(self.mean, color=frame.GREY, linewidth=1, linestyle="--")
        above = ax.get_xaxis_transform()
        side = "right" if self.mean > limits[1] - (limits[1] - limits[0]) / 8 else "center"
        label = say("mean {turns:.1f}", turns=self.mean)
        ax.text(self.mean, 1.03, label, transform=above, ha=side, **lettered())
