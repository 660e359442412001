"""What all charts share: their size, colours and axes. Lengths are in points.

Each chart works out its own margins. A layout engine would draw it several times to find them.
"""

import math
from collections.abc import Sequence
from typing import Any, Literal, NamedTuple, Protocol

from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator
from matplotlib.transforms import Transform, offset_copy

from ..._base.errors import InputError
from ..._base.messages import say
from .lettering import SIZE, labels, lettered, shortened, widest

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
_SLANT = 40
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


class Columns:
    """Names under a chart: level if they fit, or else slanted."""

    def __init__(self, names: Sequence[str], room_each: float) -> None:
        self.labels = labels(names, max(70, room_each * 0.8))
        length = widest(self.labels)
        self.slanted = length > room_each - 3
        slant = math.radians(_SLANT)
        self.depth = LINE + (length * math.sin(slant) if self.slanted else 0) + GAP
        self.reach = length * (math.cos(slant) if self.slanted else 0.5)
        """How far a name extends to the left of its column's centre."""

    def draw(self, ax: Axes, positions: Sequence[float]) -> None:
        _refuse_other_names(ax, "x", self.labels)
        slant: dict[str, Any] = {"rotation": _SLANT, "ha": "right", "rotation_mode": "anchor"}
        ax.set_xticks(
            positions, self.labels, **lettered(*self.labels), **slant if self.slanted else {}
        )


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
    ax.set_yticks(range(len(names)), names, **lettered(*names))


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
