"""Writes a new workbook: of some rules, with help and drop-down lists, or of another's values."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import date, datetime, time, timedelta
from io import BytesIO
from math import ceil
from typing import Any

from ..._base import limits
from ..._base.messages import say
from ..._base.spreadsheets.cells import Area, Sheet, Value
from ..tables.rulebook import Rulebook
from . import forms
from .entries import cell_value, entries_of, names_in, values_of
from .layouts import CHARACTERS, GAME, LAYOUTS, OWNER, Column, Layout
from .terms import WORDS

Row = dict[Column, Value | None]

# Below the help and the headers. XlsxWriter counts from 0.
_FIRST_ROW = 2
_SPARE_ROWS = 200
_NARROWEST, _WIDEST = 15, 48
_LINE_HEIGHT = 15
_TEXT = {"num_format": "@", "text_wrap": True, "valign": "top"}
_LOOKS: dict[str, dict[str, Any]] = {
    "text": _TEXT,
    "name": _TEXT | {"bold": True},
    "number": {"align": "center", "valign": "top"},
    "choice": _TEXT | {"align": "center"},
    "help": _TEXT
    | {
        "italic": True,
        "font_size": 9,
        "font_color": "#555555",
        "bg_color": "#F2F4F7",
        "border": 1,
        "border_color": "white",
    },
    "header": _TEXT
    | {"bold": True, "font_color": "white", "bg_color": "#27415F", "align": "center"},
}


def workbook_of(rules: Rulebook) -> bytes:
    content = BytesIO()
    with _workbook(content) as book:
        looks = {name: book.add_format(look) for name, look in _LOOKS.items()}
        for layout in LAYOUTS.values():
            page = book.add_worksheet(layout.term.said())
            page.set_landscape()
            page.fit_to_pages(1, 0)
            page.freeze_panes(_FIRST_ROW, 1)
            rows = rows_of(rules, layout)
            if layout is GAME:
                _write_settings(page, looks, rows[0])
            else:
                _write_table(page, looks, layout, rows)
    return content.getvalue()


def rows_of(rules: Rulebook, layout: Layout) -> list[Row]:
    """The cells of one sheet. The game's settings are spelt out even where they are the usual."""
    rows = []
    for key, entry in entries_of(rules, layout.key).items():
        values = names_in(key) | values_of(entry, stated=layout is not GAME)
        rows.append(row := Row())
        holders = {path: layout.column(path) for path in values}
        for column in (column for column in layout.columns if column.help):
            paths = [path for path in values if holders[path] is column]
            row[column] = (
                cell_value(column, paths, values) if paths or column.form is forms.FACE else None
            )
    return rows


def workbook_with(sheets: Iterable[Sheet]) -> bytes:
    """The values and the merged cells of another workbook, in their places."""
    content = BytesIO()
    with _workbook(content) as book:
        wrapped = book.add_format({"text_wrap": True, "valign": "top"})
        for sheet in sheets:
            # LibreOffice allows longer names than Excel.
            name = sheet.name[:31]
            page = book.add_worksheet(None if book.get_worksheet_by_name(name) else name)
            for column, cells in sheet.turned().rows.items():
                width = _width(cell.text for cell in cells.values())
                page.set_column(column - 1, column - 1, width, wrapped)
            last = sheet.extent()
            for filled in (area.up_to(last) for area in sheet.merged):
                if filled[:2] != filled[2:]:
                    page.merge_range(*(side - 1 for side in filled), None)
            for (row, column), cell in sheet.cells.items():
                if cell.origin == (row, column):
                    look = None if isinstance(cell.value, date | time | timedelta) else wrapped
                    _put(page, row - 1, column - 1, cell.value, look)
    return content.getvalue()


@contextmanager
def _workbook(content: BytesIO) -> Iterator[Any]:
    from xlsxwriter import Workbook

    options = {"in_memory": True, "default_date_format": "yyyy-mm-dd", "remove_timezone": True}
    with Workbook(content, options) as book:
        # The same rules give the same bytes.
        book.set_properties({"created": datetime(2000, 1, 1)})
        yield book


def _put(page: Any, row: int, column: int, value: Value | None, look: Any) -> None:
    """A text stays a text, even if it looks like a formula or a link."""
    (page.write_string if isinstance(value, str) and value else page.write)(
        row, column, value, look
    )


def _write_settings(page: Any, looks: dict[str, Any], settings: Row) -> None:
    page.set_column(0, 0, 24)
    page.set_column(1, 1, _width(map(str, settings.values())))
    page.set_column(2, 2, 70)
    opening = say(
        "These sheets are the rules of a game for choc-sim. Add rows, and any columns or sheets of "
        "your own. `choc-sim check` shows how the file is understood. An experiment plays it if "
        "its line rules = ... names this file."
    )
    page.merge_range(0, 0, 0, 2, opening, looks["help"])
    page.set_row(0, 2 * _LINE_HEIGHT)
    page.write_row(1, 0, [WORDS.said(key) for key in ("setting", "value", "help")], looks["header"])
    for row, (column, value) in enumerate(settings.items(), _FIRST_ROW):
        page.write_string(row, 0, column.term.said(), looks["name"])
        _put(page, row, 1, value, looks["number" if column.form is forms.NUMBER else "choice"])
        page.write_string(row, 2, say(column.help), looks["help"])
        _restrict(page, Area(row, 1, row, 1), column)


def _write_table(page: Any, looks: dict[str, Any], layout: Layout, rows: list[Row]) -> None:
    columns = [column for column in layout.columns if column.help]
    last, help_lines = _FIRST_ROW + len(rows) + _SPARE_ROWS, 1
    for at, column in enumerate(columns):
        is_number = column.form in (forms.NUMBER, forms.COPIES)
        look = looks[
            "number" if is_number else "choice" if column.form.choices else "text" if at else "name"
        ]
        title, help = column.term.said(), say(column.help)
        width = _width([title, *(str(row[column] or "") for row in rows)], len(help) // 4)
        help_lines = max(help_lines, ceil(len(help) / width))
        page.set_column(at, at, width, look)
        page.write_string(0, at, help, looks["help"])
        page.write_string(1, at, title, looks["header"])
        for row, cells in enumerate(rows, _FIRST_ROW):
            _put(page, row, at, cells[column], look)
        _restrict(page, Area(_FIRST_ROW, at, last, at), column)
    page.set_row(0, help_lines * _LINE_HEIGHT)


def _width(texts: Iterable[str], least: int = 0) -> int:
    longest = max((len(line) for text in texts for line in text.split("\n")), default=0)
    return min(max(longest + 3, least, _NARROWEST), _WIDEST)


def _restrict(page: Any, area: Area, column: Column) -> None:
    """Offer a drop-down list, or ask for a whole number."""
    if column.form.choices:
        page.data_validation(*area, {"validate": "list", "source": column.form.choices.choices()})
    elif column.path == OWNER:
        names = (
            f"='{CHARACTERS.term.said()}'!$A${_FIRST_ROW + 1}:$A${_FIRST_ROW + limits.CHARACTERS}"
        )
        page.data_validation(*area, {"validate": "list", "source": names})
    elif column.form in (forms.NUMBER, forms.COPIES):
        message = say(
            "It must be a whole number from {low:,} to {high:,}.", low=0, high=limits.AMOUNT
        )
        rule = {
            "validate": "integer",
            "criteria": "between",
            "minimum": 0,
            "maximum": limits.AMOUNT,
        }
        page.data_validation(*area, rule | {"error_message": message})
