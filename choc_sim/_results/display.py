"""The summary of a run in a Jupyter cell."""

from __future__ import annotations

from typing import TYPE_CHECKING

from .._files.grids import html_table, plain_html, tagged
from .glance import grids, headline

if TYPE_CHECKING:
    from .results import Results


def as_html(results: Results) -> str:
    caveats = (finding.text for finding in results.findings if finding.is_caveat)
    others = (finding.text for finding in results.findings if not finding.is_caveat)
    tables = ", ".join(f"<code>.{name}</code>" for name in results.tables)
    return plain_html(
        tagged("h3", [results.title])
        + tagged("p", [headline(results), *caveats])
        + f"<ul>{tagged('li', others)}</ul>"
        + "".join(map(html_table, grids(results)))
        + f"<p>As DataFrames: {tables}</p>"
    )
