"""A chart of figures that have moved: each row goes from a stroke, before, to a dot, after."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from math import isnan
from typing import NamedTuple

from matplotlib.axes import Axes

from ..._base.messages import say
from . import frame
from .frame import GAP, LINE, WIDTH, Frame
from .lettering import labels, lettered, number, widest


class Track(NamedTuple):
    """One end is NaN for something that only one version has."""

    name: str
    before: float
    after: float

    @property
    def figure(self) -> str:
        before = say("new") if isnan(self.before) else number(self.before, 1, signed=True)
        after = say("gone") if isnan(self.after) else number(self.after, 1, signed=True)
        return f"{before} → {after}"


@dataclass(frozen=True)
class BeforeAfter:
    rows: Sequence[Track]
    unit: str
    tolerance: float
    """How far to shade on each side of 0."""
    reach: float
    """How far to show on each side, so that charts which are compared share a scale."""

    @property
    def frame(self) -> Frame:
        left, right = widest(self._names) + GAP, widest(self._figures) + 2 * GAP
        return Frame(
            frame.row_height(self._names) * max(len(self.rows), 2.5), left, right, 2 * LINE + GAP
        )

    @property
    def description(self) -> str:
        return "; ".join(f"{row.name} {row.figure}" for row in self.rows)

    def draw(self, ax: Axes) -> None:
        frame.strip_axes(ax)
        _, befores, afters = zip(*self.rows, strict=True)
        places, reach = range(len(self.rows)), max(self.reach, self.tolerance)
        limits = frame.span(ax, "x", *frame.padded(-reach, reach))
        ax.set_xticks(frame.round_ticks(*limits, most=4))
        frame.name_rows(ax, self._names)
        frame.name_axis(ax, "x", self.unit, WIDTH)
        ax.axvspan(-self.tolerance, self.tolerance, color=frame.FAINT, linewidth=0)
        ax.axvline(0, color=frame.GREY, linewidth=1, linestyle="--")
        ax.hlines(places, *limits, color=frame.FAINT, linewidth=0.8, zorder=0)
        ax.hlines(places, befores, afters, color=frame.SKY, linewidth=2.5)
        ax.plot(befores, places, "|", color=frame.GREY, ms=10, mew=2)
        ax.plot(afters, places, "o", color=frame.INK, ms=6)
        margin = frame.beside(ax, widest(self._figures) + GAP)
        for at, text in enumerate(self._figures):
            ax.text(1, at, text, transform=margin, ha="right", va="center_baseline", **lettered())

    @cached_property
    def _names(self) -> list[str]:
        return labels([row.name for row in self.rows], frame.NAME_ROOM)

    @cached_property
    def _figures(self) -> list[str]:
        return [row.figure for row in self.rows]
