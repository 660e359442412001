"""Renders a drawing once, as SVG that serves both as a file and inside a page."""

import io
import re
from dataclasses import dataclass
from typing import Any

import matplotlib
from markupsafe import Markup, escape
from matplotlib.backends.backend_svg import FigureCanvasSVG
from matplotlib.figure import Figure

from .._files.wording import printable
from .charts.frame import INK, WIDTH
from .charts.lettering import FONT
from .drawing import Drawing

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
