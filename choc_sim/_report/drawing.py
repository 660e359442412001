"""A chart with the words that go with it, and how it gets onto a figure."""

from dataclasses import dataclass

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.transforms import offset_copy

from .charts.frame import GAP, GREY, LINE, WIDTH, Chart, size_of
from .charts.lettering import SIZE, lettered, shortened

HEADING = 3 * LINE + GAP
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
        self._head(ax, GAP - frame.left, WIDTH - 2 * GAP)
        return ax

    def draw(self, ax: Axes) -> None:
        """Draw on axes that someone else has laid out."""
        self.chart.draw(ax)
        self._head(ax, 0, size_of(ax)[0] + self.chart.frame.right)

    def _head(self, ax: Axes, indent: float, room: float) -> None:
        lines = [self.title, self.subject, ", ".join(filter(None, [self.setting, self.caveat]))]
        for number, line in enumerate(lines):
            rise = self.chart.frame.top + GAP + (len(lines) - 1 - number) * (LINE - 1)
            place = offset_copy(ax.transAxes, ax.get_figure(root=True), indent, rise, "points")
            size = SIZE - 1 if number else SIZE + 1
            text = shortened(line, room, size)
            style = lettered(text, size=size) | ({"color": GREY} if number else {})
            ax.text(0, 1, text, transform=place, gid="heading", **style)
