"""What all charts share: their size, colours and axes. Lengths are in points.

Each chart works out its own margins. A layout engine would draw it several times to find them.
"""

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal, NamedTuple, Protocol

from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator, ScalarFormatter
from matplotlib.transforms import Transform, offset_copy

from ..._base.errors import InputError
from ..._base.messages import say, say_number
from .lettering import LEADING, SIZE, labels, lettered, shortened, tallest, widest

# So narrow that a phone shows the text at full size. A wide page sets charts side by side.
WIDTH = 310.0
GAP = 6.0
LINE = 14.0
ROW = 19.0
NAME_ROOM = 105.0
# Okabe and Ito's colours, which stay distinct for the colour-blind.
BLUE, RED, GREEN, PINK, ORANGE, SKY = (
    "#0072b2",
    "#d55e00",
    "#009e73",
    "#cc79a7",
    "#e69f00",
    "#56b4e9",
)
INK, GREY, FAINT = "#1c2430", "#667080", "#66708024"
HIGHLIGHT = "#fdf0c8"
_SLANT = 40
_LONGEST_SLANTED, _LONGEST_UPRIGHT = 70.0, 150.0
Direction = Literal["x", "y"]


class Frame(NamedTuple):
    """The height of a chart's axes, and the room that it needs around them."""

    height: float
    left: float
    right: float
    bottom: float
    top: float = GAP


class Chart(Protocol):
    @property
    def frame(self) -> Frame: ...

    @property
    def description(self) -> str:
        """Its figures in words, for those who cannot see it."""

    def draw(self, ax: Axes) -> None: ...


@dataclass(frozen=True)
class Scaled(ABC):
    """A chart that can share its scale with others of its kind."""

    shared: tuple[float, ...] = field(default=(), kw_only=True)

    @property
    @abstractmethod
    def needs(self) -> tuple[float, ...]:
        """How far its figures reach in each direction. More of any shows all that less does."""

    @property
    def extent(self) -> tuple[float, ...]:
        return self.shared or self.needs


def on_one_scale(charts: Sequence[Chart]) -> list[Chart]:
    """Charts of one kind, each with room for the figures of all."""
    needs = [chart.needs for chart in charts if isinstance(chart, Scaled)]
    shared = tuple(map(max, zip(*needs, strict=True)))
    return [replace(each, shared=shared) if isinstance(each, Scaled) else each for each in charts]


class Columns:
    """Names under a chart: level if they fit, slanted if they are short, or else upright."""

    def __init__(self, names: Sequence[str], room_each: float) -> None:
        self.labels = labels(names, WIDTH)
        length, self._style = widest(self.labels), dict[str, Any]()
        self.depth, self.reach = LINE + GAP, length / 2
        """`reach` is how far a name extends to the left of its column's centre."""
        if length <= room_each - 3:
            return
        if length <= _LONGEST_SLANTED:
            self._style = {"rotation": _SLANT, "ha": "right", "rotation_mode": "anchor"}
            self.depth += length * math.sin(math.radians(_SLANT))
            self.reach = length * math.cos(math.radians(_SLANT))
        else:
            self.labels = labels(names, _LONGEST_UPRIGHT, most=int(room_each / (LEADING + 1)) or 1)
            self._style = {"rotation": 90, "multialignment": "right"}
            self.depth, self.reach = widest(self.labels) + 2 * GAP, tallest(self.labels) / 2

    def draw(self, ax: Axes, positions: Sequence[float]) -> None:
        _refuse_other_names(ax, "x", self.labels)
        ax.set_xticks(positions, self.labels, **lettered(*self.labels), **self._style)


def row_height(names: Sequence[str], least: float = ROW) -> float:
    return max(least, tallest(names) + GAP)


def strip_axes(ax: Axes, grid: bool = False) -> None:
    """No box and no tick marks. Call it first: ticks that exist already are slow to restyle."""
    ax.spines[:].set_visible(False)
    ax.tick_params(bottom=False, left=False, pad=GAP - 2, length=0, labelsize=SIZE)
    ax.set_axisbelow(True)
    if grid:
        ax.grid(True, axis="y", color=FAINT, linewidth=0.8)


def name_rows(ax: Axes, names: Sequence[str]) -> None:
    """One row for each, from the top down."""
    _refuse_other_names(ax, "y", names)
    ax.set_ylim(len(names) - 0.5, -0.5)
    ax.set_yticks(range(len(names)), names, va="center", **lettered(*names))


def name_axis(ax: Axes, axis: Direction, name: str, room: float) -> None:
    label = shortened(name, room)
    (ax.set_xlabel if axis == "x" else ax.set_ylabel)(label, color=GREY, **lettered(label))


def padded(low: float, high: float) -> tuple[float, float]:
    """Limits that leave a little room around both ends."""
    room = (high - low) * 0.07 or 1
    return low - room, high + room


def span(ax: Axes, axis: Direction, low: float, high: float) -> tuple[float, float]:
    """Set the limits, and keep in view what is drawn already on axes that share them."""
    if _is_shared_with_a_plot(ax, axis):
        shown = ax.get_xlim() if axis == "x" else ax.get_ylim()
        low, high = min(low, *shown), max(high, *shown)
    return (ax.set_xlim if axis == "x" else ax.set_ylim)(low, high)


def round_ticks(low: float, high: float, most: int, whole: bool = False) -> list[float]:
    """Round values between the limits. Matplotlib would also build ticks that it then hides."""
    ticks = MaxNLocator(most, steps=[1, 2, 5, 10], integer=whole).tick_values(low, high)
    return [tick for tick in ticks if low <= tick <= high]


def localise_ticks(ax: Axes) -> None:
    """Matplotlib words its ticks when it draws, which may be long after the language was chosen."""
    point = say_number(0.5, ".1f")[1]
    for axis in (ax.xaxis, ax.yaxis) if point != "." else ():
        if isinstance(axis.get_major_formatter(), ScalarFormatter):
            axis.set_major_formatter(lambda tick, _: f"{tick:zg}".replace(".", point))


def beside(ax: Axes, distance: float, base: Transform | None = None) -> Transform:
    """Coordinates in which (1, y) is this far to the right of the axes, by default level with y."""
    base = base or ax.get_yaxis_transform()
    return offset_copy(base, ax.get_figure(root=True), distance, units="points")


def size_of(ax: Axes) -> tuple[float, float]:
    points = 72 / ax.figure.dpi
    return ax.bbox.width * points, ax.bbox.height * points


def _is_shared_with_a_plot(ax: Axes, axis: Direction) -> bool:
    groups = ax.get_shared_x_axes() if axis == "x" else ax.get_shared_y_axes()
    return any(other.has_data() for other in groups.get_siblings(ax) if other is not ax)


def _refuse_other_names(ax: Axes, axis: Direction, names: Sequence[str]) -> None:
    """New names on a shared axis would silently mislabel the plot that came first."""
    if _is_shared_with_a_plot(ax, axis):
        ticks = ax.xaxis if axis == "x" else ax.yaxis
        if ticks.get_major_formatter().format_ticks(list(ticks.get_majorticklocs())) != list(names):
            raise InputError(
                say("These plots have different names along {axis}. Remove share{axis}.", axis=axis)
            )
