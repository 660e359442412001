"""A chart with the words that go with it: on a Matplotlib figure, as a file and inside a page."""

import io
import re
from dataclasses import dataclass
from typing import Any

import matplotlib
from markupsafe import Markup, escape
from matplotlib.axes import Axes
from matplotlib.backends.backend_svg import FigureCanvasSVG
from matplotlib.figure import Figure

from .._base.messages import say
from .._base.names import printable
from .charts.frame import GAP, INK, LINE, WIDTH, Chart, localise_ticks, size_of
from .charts.lettering import FONT, lettered, width, wrapped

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
        return say(
            "{title}, {subject}, {setting}: {figures}.",
            title=self.title,
            subject=self.subject,
            setting=self.setting,
            figures=self.chart.description,
        )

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
        localise_ticks(ax)
        self._head(ax, (WIDTH / 2 - frame.left) / across, _HEADING_ROOM)
        return ax

    def draw(self, ax: Axes) -> None:
        """Draw on axes that someone else has laid out."""
        self.chart.draw(ax)
        localise_ticks(ax)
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
        return [part for line in lines for part in wrapped(line, room).split("\n")]


_STYLE: dict[Any, Any] = {
    # Text stays text, so the reader's own fonts show the letters that ours lacks.
    "svg.fonttype": "none",
    "font.sans-serif": [FONT, "Verdana"],
    "text.color": INK,
    "ytick.labelcolor": INK,
    "xtick.labelcolor": INK,
}
_NO_METADATA = dict.fromkeys(["Creator", "Date", "Format", "Type"])
_OPENING = re.compile(r"\A.*?<svg [^>]*>", re.DOTALL)
_HEADING = re.compile(r'<g id="heading">.*?</g>', re.DOTALL)
_GROUP_WITH_ID = re.compile(r'<g id="[^"]*"')
_PAGE_WIDE_STYLE = re.compile(r"<style.*?</style>", re.DOTALL)


@dataclass(frozen=True)
class Image:
    drawing: Drawing
    svg: str

    @property
    def file(self) -> bytes:
        return _GROUP_WITH_ID.sub("<g", self.svg).encode()

    @property
    def inline(self) -> Markup:
        """Without the heading, which a page gives in full in its caption."""
        top = self.drawing.heading_height
        box = f"0 {top:g} {WIDTH:g} {self.drawing.height - top:g}"
        label = escape(printable(self.drawing.alt_text))
        body = self.svg
        for pattern in _OPENING, _HEADING, _PAGE_WIDE_STYLE:
            body = pattern.sub("", body)
        body = _GROUP_WITH_ID.sub("<g", body)
        return Markup(f'<svg viewBox="{box}" role="img" aria-label="{label}">{body}')


def render(drawing: Drawing, salt: str) -> Image:
    """The same whatever the user's Matplotlib settings. Images of one page need different salts."""
    with matplotlib.rc_context():
        matplotlib.rcdefaults()
        matplotlib.rcParams.update(_STYLE | {"svg.hashsalt": salt})
        figure, text = Figure(dpi=72), io.StringIO()
        drawing.fill(figure)
        # Unlike savefig, this never draws twice.
        canvas = FigureCanvasSVG(figure)
        canvas.print_svg(text, metadata=_NO_METADATA)  # type: ignore[no-untyped-call]
    return Image(drawing, text.getvalue())
