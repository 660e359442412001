"""Charts that set a few real games against a prediction."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from numpy.typing import NDArray

from ..._base.messages import say
from . import frame
from .frame import GAP, LINE, ROW, WIDTH, Frame
from .lettering import SIZE, labels, lettered, number, widest

_HEIGHT = 130.0
_MOST_BARS = 16
_TAIL = 0.002


class Range(NamedTuple):
    name: str
    value: float
    predicted: float
    low: float
    high: float
    """With `low`, the values that luck explains."""


@dataclass(frozen=True)
class Ranges:
    """One row for each figure: a dot for what happened, on a band for what could have."""

    rows: Sequence[Range]
    unit: str
    is_percentage: bool = False

    @property
    def frame(self) -> Frame:
        left, right = widest(self._names) + GAP, widest(self._figures) + 2 * GAP
        return Frame(ROW * max(len(self.rows), 2), left, right, 2 * LINE + GAP, LINE + 2 * GAP)

    @property
    def description(self) -> str:
        return "; ".join(
            say(
                "{name} {value:.1f}, predicted {predicted:.1f}, and from {low:.1f} to {high:.1f} "
                "by luck",
                **row._asdict(),
            )
            for row in self.rows
        )

    def draw(self, ax: Axes) -> None:
        frame.strip_axes(ax)
        _, values, predicted, lows, highs = zip(*self.rows, strict=True)
        ends = (0, 100) if self.is_percentage else (min(*lows, *values), max(*highs, *values))
        limits = frame.span(ax, "x", *frame.padded(*ends))
        ax.set_xticks(frame.round_ticks(*limits, most=int(frame.size_of(ax)[0] // 28) or 1))
        frame.name_rows(ax, self._names)
        frame.name_axis(ax, "x", self.unit, WIDTH)
        places = range(len(self.rows))
        ax.hlines(places, *limits, color=frame.FAINT, linewidth=0.8, zorder=0)
        band = ax.hlines(places, lows, highs, color=frame.SKY, alpha=0.45, linewidth=11)
        [tick] = ax.plot(predicted, places, "|", color=frame.BLUE, ms=13, mew=1.6)
        inside = [at for at, row in enumerate(self.rows) if row.low <= row.value <= row.high]
        outside = [at for at in places if at not in inside]
        [dot] = ax.plot([values[at] for at in inside], inside, "o", color=frame.INK, ms=6)
        ax.plot([values[at] for at in outside], outside, "D", color=frame.RED, ms=6.5)
        margin = frame.beside(ax, widest(self._figures) + GAP)
        for at, text in enumerate(self._figures):
            ax.text(1, at, text, transform=margin, ha="right", va="center_baseline", **lettered())
        _key(ax, {say("real games"): dot, say("predicted"): tick, say("luck"): band}, self.frame)

    @cached_property
    def _names(self) -> list[str]:
        return labels([row.name for row in self.rows], frame.NAME_ROOM)

    @cached_property
    def _figures(self) -> list[str]:
        return [number(row.value, 1) for row in self.rows]


@dataclass(frozen=True)
class Lengths:
    """How many real games had each length, under the outline of how many were predicted to."""

    logged: NDArray[np.int64]
    predicted: NDArray[np.float64]
    """Both by length, from 0."""
    unit: str

    @property
    def frame(self) -> Frame:
        return Frame(_HEIGHT, 48, 2 * GAP, 2 * LINE + GAP, LINE + 2 * GAP)

    @property
    def description(self) -> str:
        logged, predicted = (
            np.average(np.arange(len(each)), weights=each) for each in (self.logged, self.predicted)
        )
        return say(
            "{logged:.1f} on average, and {predicted:.1f} predicted",
            logged=logged,
            predicted=predicted,
        )

    def draw(self, ax: Axes) -> None:
        frame.strip_axes(ax, grid=True)
        likely = np.searchsorted(self.predicted.cumsum() / self.predicted.sum(), [_TAIL, 1 - _TAIL])
        shown = np.concatenate([likely, np.flatnonzero(self.logged)])
        low, high = int(shown.min()), int(shown.max())
        step = (high - low) // _MOST_BARS + 1
        edges = low - 0.5 + step * np.arange((high - low) // step + 2)
        logged, predicted = (
            np.histogram(np.arange(len(each)), edges, weights=each)[0]
            for each in (self.logged, self.predicted)
        )
        limits = frame.span(ax, "x", *frame.padded(edges[0], edges[-1]))
        ax.set_xticks(frame.round_ticks(max(limits[0], 0), limits[1], most=6, whole=True))
        top = 1.05 * max(logged.max(), predicted.max())
        ax.set_yticks(frame.round_ticks(*frame.span(ax, "y", 0, top), most=4, whole=True))
        frame.name_axis(ax, "x", self.unit, WIDTH)
        frame.name_axis(ax, "y", say("games"), _HEIGHT)
        bars = ax.stairs(logged, edges, fill=True, color=frame.GREY, alpha=0.45)
        outline = ax.stairs(predicted, edges, color=frame.BLUE, linewidth=1.6)
        _key(ax, {say("real games"): bars, say("predicted"): outline}, self.frame)


def _key(ax: Axes, marks: dict[str, Artist], room: Frame) -> None:
    """In one row above the chart, from the right edge of the picture."""
    ax.legend(
        marks.values(),
        marks.keys(),
        loc="lower right",
        bbox_to_anchor=(1 + room.right / frame.size_of(ax)[0], 1),
        ncols=len(marks),
        fontsize=SIZE,
        frameon=False,
        handlelength=1.2,
        handletextpad=0.4,
        columnspacing=1,
        borderaxespad=0.2,
    )
