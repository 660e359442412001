"""A run at a glance in a Jupyter cell: the answer and its figure, then reasons, then tables."""

from collections.abc import Iterable

from markupsafe import Markup

from .._base.grids import html_table, plain_html
from .analysed_run import AnalysedRun
from .document import page
from .drawing import render
from .plots.answer import answer_drawing
from .summary_tables import summary_tables


def glance_html(run: AnalysedRun, table_names: Iterable[str]) -> str:
    drawing = answer_drawing(run)
    return plain_html(
        page(
            "glance.html",
            run=run,
            # Cells share one document, so the ids of two figures must differ.
            figure=drawing and render(drawing, salt=drawing.alt_text),
            tables=Markup("".join(map(html_table, summary_tables(run)))),
            attributes=Markup(", ").join(map(Markup("<code>.{}</code>").format, table_names)),
        )
    )
