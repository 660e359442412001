"""The summary of a run in a Jupyter cell."""

from __future__ import annotations

from collections.abc import Iterable
from html import escape
from typing import TYPE_CHECKING

from .glance import Grid, grids, headline

if TYPE_CHECKING:
    from .results import Results

# These classes stop Jupyter, new and old, from reading a "$" in a name as mathematics.
_PLAIN = "tex2jax_ignore mathjax_ignore"


def as_html(results: Results) -> str:
    caveats = (finding.text for finding in results.findings if finding.is_caveat)
    others = (finding.text for finding in results.findings if not finding.is_caveat)
    tables = ", ".join(f"<code>.{name}</code>" for name in results.tables)
    return (
        f'<div class="{_PLAIN}">{_each("h3", [results.title])}'
        f"{_each('p', [headline(results), *caveats])}<ul>{_each('li', others)}</ul>"
        f"{''.join(map(_table, grids(results)))}"
        f"<p>As DataFrames: {tables}</p></div>"
    )


def _table(grid: Grid) -> str:
    rows = "".join(f"<tr>{_each('td', row)}</tr>" for row in grid.rows)
    return (
        f"{_each('h4', [grid.title])}<table><thead><tr>{_each('th', grid.header)}</tr></thead>"
        f"<tbody>{rows}</tbody></table>{_each('small', [grid.note])}"
    )


def _each(tag: str, texts: Iterable[str]) -> str:
    return "".join(f"<{tag}>{escape(text)}</{tag}>" for text in texts)
