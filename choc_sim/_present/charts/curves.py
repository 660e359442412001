"""Curves along the values of a sweep, each in the band of its interval."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import NDArray

from ..._base.messages import say, say_number
from . import frame
from .frame import GAP, LINE, WIDTH, Columns, Frame, Scaled
from .lettering import MOST_LINES, for_legend, labels, lettered, tallest, widest

MOST_TICKS = 10


class Scale(NamedTuple):
    """Where the values of a sweep lie along an axis, and which of them are named."""

    name: str
    positions: NDArray[np.float64]
    ticks: dict[float, str]
    ordered: bool
    """Whether there are values between these, so that a line through them means something."""

    @classmethod
    def of_names(cls, name: str, names: Sequence[str]) -> Self:
        ticks = {float(at): names[at] for at in spread(len(names), MOST_TICKS)}
        return cls(name, np.arange(len(names), dtype=float), ticks, ordered=False)

    @classmethod
    def of_numbers(cls, name: str, ascending: Sequence[float]) -> Self:
        """Logarithmic for values that grow by multiples, such as 16, 64 and 256."""
        values = np.array(ascending, dtype=float)
        low, high = values[[0, -1]]
        multiples = low > 0 and high >= 16 * low and np.median(values) < (low + high) / 4
        positions = np.log(values) if multiples else values
        if len(values) > MOST_TICKS and not multiples:
            rounded = frame.round_ticks(low, high, most=5, whole=not (values % 1).any())
            return cls(
                name, positions, {tick: say_number(tick, ".10g") for tick in rounded}, ordered=True
            )
        ticks: dict[float, str] = {}
        for position, value in zip(positions, values, strict=True):
            if position - max(ticks, default=-np.inf) >= np.ptp(positions) / MOST_TICKS:
                ticks[position] = say_number(value, ".10g")
        label = say("{path} (log scale)", path=name) if multiples else name
        return cls(label, positions, ticks, ordered=True)

    @property
    def limits(self) -> tuple[float, float]:
        first, last = self.positions[[0, -1]]
        room = 0 if self.ordered else 0.25
        return frame.padded(first - room, last + room)

    def room(self, length: float) -> float:
        """The least distance between ticks, on an axis of this length."""
        low, high = self.limits
        return float(np.diff(list(self.ticks)).min(initial=high - low) * length / (high - low))


def spread(count: int, most: int) -> list[int]:
    """No more than `most` of this many positions, as evenly as may be from first to last."""
    return [round(at) for at in np.linspace(0, count - 1, min(count, most))]


# None of these markers is one that gives a verdict on other charts.
STYLES = (
    ("D", frame.BLUE),
    ("P", frame.RED),
    ("X", frame.GREEN),
    ("*", frame.PINK),
    ("p", frame.ORANGE),
    ("d", frame.SKY),
    ("h", frame.GREY),
)
_HEIGHT = 185.0
_LEFT = 44.0
_MOST_MARKERS = 12


class Curve(NamedTuple):
    """One entry for each position of the scale. NaN leaves a gap."""

    name: str
    values: NDArray[np.float64]
    lows: NDArray[np.float64]
    highs: NDArray[np.float64]

    @property
    def ends(self) -> tuple[float, float]:
        known = self.values[~np.isnan(self.values)]
        return known[0], known[-1]


@dataclass(frozen=True)
class Curves(Scaled):
    scale: Scale
    curves: Sequence[Curve]
    """No more than there are `STYLES`."""
    background: Sequence[Curve]
    """Drawn thin and grey, without names."""
    unit: str
    line: NDArray[np.float64]
    """The value to compare with, at each position."""

    @property
    def needs(self) -> tuple[float, ...]:
        """From the line's highest point, so that tables of different sizes compare."""
        everyone, middle = [*self.curves, *self.background], np.nanmax(self.line)
        low = np.nanmin([self.line, *(curve.lows for curve in everyone)])
        high = np.nanmax([self.line, *(curve.highs for curve in everyone)])
        return float(middle - low), float(high - middle)

    @property
    def frame(self) -> Frame:
        columns, height = self._columns, max(_HEIGHT, self._room_for_a_name * len(self.curves))
        return Frame(height, max(_LEFT, columns.reach), self._right, columns.depth + LINE + 2)

    @property
    def description(self) -> str:
        return "; ".join(
            say(
                "{name} from {first:.1f} to {last:.1f}",
                name=c.name,
                first=c.ends[0],
                last=c.ends[1],
            )
            for c in self.curves
        )

    def draw(self, ax: Axes) -> None:
        frame.strip_axes(ax, grid=True)
        (below, above), middle = self.extent, np.nanmax(self.line)
        limits = frame.span(ax, "y", *frame.padded(middle - below, middle + above))
        ax.set_yticks([at for at in frame.round_ticks(*limits, most=6) if 0 <= at <= 100])
        ax.set_xlim(self.scale.limits)
        self._columns.draw(ax, list(self.scale.ticks))
        frame.name_axis(ax, "x", self.scale.name, WIDTH - 2 * max(self._right - _LEFT, 0) - 40)
        frame.name_axis(ax, "y", self.unit, _HEIGHT)
        ax.plot(self.scale.positions, self.line, color=frame.GREY, linewidth=1, linestyle="--")
        for curve in self.background:
            ax.plot(self.scale.positions, curve.values, color=frame.GREY, alpha=0.35, linewidth=0.7)
        # As shares of the height, so that names stay apart if the limits change later.
        levels = np.interp([curve.ends[1] for curve in self.curves], limits, (0, 1))
        room = min(self._room_for_a_name / frame.size_of(ax)[1], 1 / len(self.curves))
        for at, level in enumerate(_apart(levels, room)):
            self._draw_curve(ax, at)
            self._draw_name(ax, at, level)

    def _draw_curve(self, ax: Axes, at: int) -> None:
        curve, (marker, colour), x = self.curves[at], STYLES[at], self.scale.positions
        if self.scale.ordered:
            ax.fill_between(x, curve.lows, curve.highs, color=colour, alpha=0.17, linewidth=0)
        else:
            x = x + (at - (len(self.curves) - 1) / 2) * 0.06
        # A band needs two neighbours, which a partial run may not have.
        known = np.pad(~np.isnan(curve.values), 1)
        alone = (known[1:-1] & ~known[:-2] & ~known[2:]) | (not self.scale.ordered)
        if alone.any():
            ax.vlines(x[alone], curve.lows[alone], curve.highs[alone], color=colour, linewidth=1.2)
        marked = np.flatnonzero(known[1:-1])
        ax.plot(
            x,
            curve.values,
            color=colour,
            linestyle="-" if self.scale.ordered else ":",
            linewidth=1.5,
            marker=marker,
            markersize=4.5,
            markevery=list(marked[:: -(len(marked) // _MOST_MARKERS + 1)]),
            label=for_legend(self._names[at]),
        )

    def _draw_name(self, ax: Axes, at: int, level: float) -> None:
        name, (marker, colour) = self._names[at], STYLES[at]
        key = frame.beside(ax, GAP, ax.transAxes)
        ax.plot(1, level, marker, color=colour, markersize=6, transform=key, clip_on=False)
        place = frame.beside(ax, LINE - 1, ax.transAxes)
        ax.text(1, level, name, transform=place, va="center", **lettered(name))

    @cached_property
    def _names(self) -> list[str]:
        return labels([curve.name for curve in self.curves], frame.NAME_ROOM - 15, MOST_LINES)

    @property
    def _room_for_a_name(self) -> float:
        return tallest(self._names) + 1

    @cached_property
    def _right(self) -> float:
        return widest(self._names) + LINE + 2

    @cached_property
    def _columns(self) -> Columns:
        return Columns(
            list(self.scale.ticks.values()), self.scale.room(WIDTH - _LEFT - self._right)
        )


def _apart(levels: NDArray[np.float64], room: float) -> NDArray[np.float64]:
    """The levels in the same order, from 0 to 1, and with this much room between them."""
    order = np.argsort(levels)
    steps = np.arange(len(levels)) * room
    bases = levels[order] - steps
    middle = (np.maximum.accumulate(bases) + np.minimum.accumulate(bases[::-1])[::-1]) / 2
    return np.asarray(
        (np.clip(middle, room / 2, 1 - room / 2 - steps[-1]) + steps)[np.argsort(order)]
    )
