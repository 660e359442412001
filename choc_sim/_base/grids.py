"""Small tables of text, and how a terminal and a notebook show them."""

from collections.abc import Iterable
from html import escape
from typing import NamedTuple

from .names import printable


class Grid(NamedTuple):
    title: str
    header: list[str]
    rows: list[list[str]]
    note: str = ""


def as_text(grids: Iterable[Grid]) -> str:
    return "\n\n".join(map(_text_table, grids))


def as_html(grids: Iterable[Grid]) -> str:
    return plain_html("".join(map(html_table, grids)))


def plain_html(markup: str) -> str:
    """These classes stop Jupyter, new and old, from reading a "$" in a name as mathematics."""
    return f'<div class="tex2jax_ignore mathjax_ignore">{markup}</div>'


def html_table(grid: Grid) -> str:
    rows = "".join(f"<tr>{tagged('td', row)}</tr>" for row in grid.rows)
    return (
        f"{tagged('h4', [grid.title])}<table><thead><tr>{tagged('th', grid.header)}</tr></thead>"
        f"<tbody>{rows}</tbody></table>{tagged('small', [grid.note])}"
    )


def tagged(tag: str, texts: Iterable[str]) -> str:
    """Each text, escaped, in an element of its own."""
    return "".join(f"<{tag}>{escape(text)}</{tag}>" for text in texts)


def _text_table(grid: Grid) -> str:
    rows = [list(map(printable, row)) for row in (grid.header, *grid.rows) if row]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = ["  ".join(["", *map(str.ljust, row, widths)]).rstrip() for row in rows]
    notes = [f"  {line}" for line in grid.note.splitlines()]
    return "\n".join([printable(grid.title), *lines, *notes])
