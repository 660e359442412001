"""A chart with the words that go with it, and how it gets onto a figure."""

from dataclasses import dataclass

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from .charts.frame import GAP, LINE, WIDTH, Chart, size_of
from .charts.lettering import lettered, shortened, width

_HEADING_ROOM = WIDTH - 2 * GAP


@dataclass(frozen=True)
class Drawing:
    title: str
    chart: Chart
    subject: str
    """Whose games it shows."""
    setting: str
    """Under which rules."""
    caveat: str = ""
    """A few words that must stay with the picture when it is passed around."""
    note: str = ""
    """What else a caption should say, such as what is left out."""

    @property
    def alt_text(self) -> str:
        return f"{self.title}, {self.subject}, {self.setting}: {self.chart.description}."

    @property
    def heading_height(self) -> float:
        return len(self._heading(_HEADING_ROOM)) * (LINE - 1) + 2 * GAP

    @property
    def height(self) -> float:
        frame = self.chart.frame
        return self.heading_height + frame.top + frame.height + frame.bottom

    def fill(self, figure: Figure) -> Axes:
        """Size an empty figure for the chart, and draw on it."""
        frame, height = self.chart.frame, self.height
        figure.set_size_inches(WIDTH / 72, height / 72)
        across = WIDTH - frame.left - frame.right
        ax = figure.add_axes(
            (frame.left / WIDTH, frame.bottom / height, across / WIDTH, frame.height / height)
        )
        self.chart.draw(ax)
        self._head(ax, (WIDTH / 2 - frame.left) / across, _HEADING_ROOM)
        return ax

    def draw(self, ax: Axes) -> None:
        """Draw on axes that someone else has laid out."""
        self.chart.draw(ax)
        self._head(ax, 0.5, size_of(ax)[0] + 2 * LINE)

    def _head(self, ax: Axes, middle: float, room: float) -> None:
        text, pad = "\n".join(self._heading(room)), self.chart.frame.top + GAP
        # Given y, Matplotlib does not lay out the axes to find room for the title.
        ax.set_title(text, x=middle, y=1, pad=pad, gid="heading", **lettered(text))

    def _heading(self, room: float) -> list[str]:
        lines = [self.title, self.subject]
        for part in filter(None, [self.setting, self.caveat and f"({self.caveat})"]):
            joined = f"{lines[-1]} {part}"
            lines[-1:] = [joined] if width(joined) <= room else [lines[-1], part]
        return [shortened(line, room) for line in lines]
