"""How a whole number is spread."""

from dataclasses import dataclass

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import NDArray

from . import frame
from .frame import GAP, LINE, WIDTH, Frame
from .lettering import lettered

_HEIGHT = 120.0
_MOST_BARS = 60
# The rarest values on each side join the outer bars, so that they do not squeeze the rest.
_TAIL = 0.0002


@dataclass(frozen=True)
class Histogram:
    values: NDArray[np.int64]
    """Ascending."""
    counts: NDArray[np.int64]
    unit: str
    share_of: str

    @property
    def frame(self) -> Frame:
        return Frame(_HEIGHT, 44, 2 * GAP, 2 * LINE + GAP, LINE + GAP)

    @property
    def description(self) -> str:
        low, high = self.quantile(0.05), self.quantile(0.95)
        return f"{self.mean:.1f} on average, and from {low} to {high} nine times out of ten"

    @property
    def mean(self) -> float:
        return float(np.average(self.values, weights=self.counts))

    def quantile(self, share: float) -> int:
        return int(self.values[np.searchsorted(self.counts.cumsum(), share * self.counts.sum())])

    def draw(self, ax: Axes) -> None:
        frame.bare(ax, grid=True)
        low, high = self.quantile(_TAIL), self.quantile(1 - _TAIL)
        step = (high - low) // _MOST_BARS + 1
        counts = np.bincount((self.values.clip(low, high) - low) // step, self.counts)
        shares, edges = counts / counts.sum() * 100, low - 0.5 + step * np.arange(len(counts) + 1)
        limits = frame.span(ax, "x", *frame.padded(edges[0] - 1, edges[-1] + 1))
        ax.set_xticks(frame.round_ticks(max(limits[0], 0), limits[1], most=6, whole=True))
        ax.set_yticks(frame.round_ticks(*frame.span(ax, "y", 0, shares.max() * 1.05), most=4))
        frame.name_axis(ax, "x", self.unit + (f", {step} to a bar" if step > 1 else ""), WIDTH)
        frame.name_axis(ax, "y", f"% of {self.share_of}", _HEIGHT)
        ax.stairs(shares, edges, fill=True, color=frame.SKY)
        ax.axvline(self.mean, color=frame.GREY, linewidth=1, linestyle="--")
        above = ax.get_xaxis_transform()
        side = "right" if self.mean > limits[1] - (limits[1] - limits[0]) / 8 else "center"
        ax.text(self.mean, 1.03, f"mean {self.mean:.1f}", transform=above, ha=side, **lettered())
