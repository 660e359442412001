"""A chart with the words that go with it, and how it gets onto a figure."""

from dataclasses import dataclass

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from .charts.frame import GAP, LINE, WIDTH, Chart, size_of
from .charts.lettering import lettered, shortened

HEADING = 4 * LINE
"""The height of the lines above a chart, in points."""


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
    def height(self) -> float:
        frame = self.chart.frame
        return HEADING + frame.top + frame.height + frame.bottom

    def fill(self, figure: Figure) -> Axes:
        """Size an empty figure for the chart, and draw on it."""
        frame, height = self.chart.frame, self.height
        figure.set_size_inches(WIDTH / 72, height / 72)
        across = WIDTH - frame.left - frame.right
        ax = figure.add_axes(
            (frame.left / WIDTH, frame.bottom / height, across / WIDTH, frame.height / height)
        )
        self.chart.draw(ax)
        self._head(ax, (WIDTH / 2 - frame.left) / across, WIDTH - 2 * GAP)
        return ax

    def draw(self, ax: Axes) -> None:
        """Draw on axes that someone else has laid out."""
        self.chart.draw(ax)
        self._head(ax, 0.5, size_of(ax)[0] + 2 * LINE)

    def _head(self, ax: Axes, middle: float, room: float) -> None:
        lines = [self.title, self.subject, self.setting, self.caveat]
        text = "\n".join(shortened(line, room) for line in lines if line)
        # Given y, Matplotlib does not lay out the axes to find room for the title.
        pad = self.chart.frame.top + GAP
        ax.set_title(text, x=middle, y=1, pad=pad, gid="heading", **lettered(text))
