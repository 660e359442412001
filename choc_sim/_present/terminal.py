"""The summary of a run in a terminal. Names go in as `Text`, so they are never read as markup.

The summary of a run in a Jupyter cell.
"""

from __future__ import annotations

import io
from collections.abc import Iterator
from typing import TYPE_CHECKING

from rich.console import Console, RenderableType
from rich.table import Table
from rich.text import Text

from .._base.grids import Grid, html_table, plain_html, tagged
from .._base.names import printable
from .glance import grids, headline

if TYPE_CHECKING:
    from .._commands.results import Results

WIDTH = 80


def print_summary(results: Results) -> None:
    """To standard output, in colour if that is a terminal."""
    console = Console()
    _print(results, console, console.encoding)


def as_text(results: Results) -> str:
    page = io.StringIO()
    console = Console(file=page, width=WIDTH, color_system=None, force_jupyter=False)
    _print(results, console, "utf-8")
    return page.getvalue().rstrip()


def _print(results: Results, console: Console, encoding: str) -> None:
    with console.capture() as capture:
        for part in _parts(results):
            console.print(part)
    # Redirected output on Windows cannot hold every name.
    text = "\n".join(line.rstrip() for line in capture.get().split("\n"))
    console.file.write(text.encode(encoding, "replace").decode(encoding))


def _parts(results: Results) -> Iterator[RenderableType]:
    yield _text(results.title, "bold")
    yield _text(headline(results), "dim")
    yield from (_text(finding.text, "yellow") for finding in results.findings if finding.is_caveat)
    for grid in grids(results):
        yield from (Text(), _text(grid.title, "bold"), _table(grid))
        if grid.note:
            yield _text(grid.note, "dim")
    bullets = Table.grid(padding=(0, 1))
    bullets.add_column()
    bullets.add_column(overflow="fold")
    for finding in results.findings:
        if not finding.is_caveat:
            bullets.add_row("*", _text(finding.text))
    if bullets.row_count:
        yield from (Text(), _text("Findings", "bold"), bullets)


def _table(grid: Grid) -> Table:
    """The first column holds names, which may fold. The figures in the others never do."""
    table = Table(box=None, header_style="italic", pad_edge=False)
    for number, name in enumerate(grid.header):
        heading = Text("\n").join(map(_text, name.split("\n", 1)))
        figures = max(len(row[number]) for row in grid.rows) if number else None
        table.add_column(
            heading, justify="right" if number else "left", overflow="fold", min_width=figures
        )
    for row in grid.rows:
        table.add_row(*map(_text, row))
    return table


def _text(text: str, style: str = "") -> Text:
    return Text(printable(text), style)


if TYPE_CHECKING:
    from .._commands.results import Results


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
