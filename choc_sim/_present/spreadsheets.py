"""The tables as CSV files and as one workbook: safe in a spreadsheet, and the same everywhere."""

import io
import math
import re
from collections.abc import Callable, Iterable, Iterator
from datetime import datetime
from itertools import count
from typing import Any, NamedTuple
from zipfile import ZIP_DEFLATED, ZipFile

import numpy as np
import pandas as pd

from .._analysis.estimates import Numbers

# Rows are written this many at a time, so that a large table is never in memory cell by cell.
ROWS_AT_ONCE = 2_000


class Sheet(NamedTuple):
    name: str
    table: pd.DataFrame


class _Column(NamedTuple):
    """A sweep repeats most values many times, so each is put into words only once."""

    values: list[Any]
    texts: list[str]
    codes: Numbers
    """For each row, its position in `values` and `texts`; -1 where it is empty."""


def _column(column: "pd.Series[Any]") -> _Column:
    codes, distinct = pd.factorize(column)
    values = distinct.tolist()
    if column.dtype.kind == "f":
        # Twelve digits are quicker to write than seventeen, and far finer than any interval.
        texts = [f"{value + 0.0:.12}" for value in values]
    else:
        texts = list(map(str, values))
    return _Column(values, texts, codes.astype(np.int32))


def _rows(
    table: pd.DataFrame, spell: Callable[[int, _Column], list[str]]
) -> Iterator[Iterator[tuple[str, ...]]]:
    """A block at a time, with the values of the column at each position as `spell` writes them."""
    spelt = []
    for at, (_, series) in enumerate(table.items()):
        column = _column(series)
        spelt.append((np.array([*spell(at, column), ""], dtype=object), column.codes))
    for start in range(0, len(table), ROWS_AT_ONCE):
        block = slice(start, start + ROWS_AT_ONCE)
        yield zip(*(words[codes[block]].tolist() for words, codes in spelt), strict=True)


# CSV

# A spreadsheet that splits at semicolons or tabs sees no quotes in the middle of a line, so it
# finds a new cell after each of those, and after a line break.
_BEFORE_FORMULA = re.compile(r'^(?=\s*[=+\-@]|[\t\r\n])|(?<=[;\t\r\n])(?=[ "]*[=+\-@])')
_NEEDS_QUOTES = re.compile(r'[,;"\t\r\n]')


def csv_bytes(sheet: Sheet) -> bytes:
    """With a byte-order mark, without which a spreadsheet garbles accents."""
    header = ",".join(_field(str(name)) for name in sheet.table.columns)
    body = ("\n".join(map(",".join, rows)).encode() for rows in _rows(sheet.table, _fields))
    return b"\n".join([header.encode("utf-8-sig"), *body, b""])


def _fields(_: int, column: _Column) -> list[str]:
    pairs = zip(column.values, column.texts, strict=True)
    return [_field(text) if isinstance(value, str) else text for value, text in pairs]


def _field(text: str) -> str:
    text = _BEFORE_FORMULA.sub("'", text)
    return '"' + text.replace('"', '""') + '"' if _NEEDS_QUOTES.search(text) else text


# Workbooks

ROWS_PER_SHEET = 1_048_575  # Excel's limit, less the header.
LONG_SHEET = 500
"""Rows. XlsxWriter would take several times as long over a large sweep as all the rest of the run.
So of a longer sheet it writes all but the rows, which `_with_rows` then repeats from its cells."""
AUTHOR, WRITTEN = "choc-sim", datetime(2000, 1, 1)
"""A fixed date keeps the bytes the same, and shows that no program has saved the file since."""
_NUMBER_WIDTH, _WIDEST_COLUMN = 12, 48
_TEXT_CELL = re.compile(r'<c r="([A-Z]+)(\d+)" t="s"><v>(\d+)</v>')


def new_workbook(file: io.BytesIO) -> Any:
    """An XlsxWriter workbook. Give it texts with `write_string`, which never makes a formula."""
    from xlsxwriter import Workbook

    book = Workbook(file, {"in_memory": True})
    book.set_properties({"author": AUTHOR, "created": WRITTEN})
    return book


def workbook_bytes(sheets: Iterable[Sheet]) -> bytes:
    file, long_sheets = io.BytesIO(), {}
    with new_workbook(file) as book:
        bold = book.add_format({"bold": True})
        for number, (name, table) in enumerate(_pages(sheets), 1):
            _fill(book.add_worksheet(name), table, bold)
            if len(table) > LONG_SHEET:
                long_sheets[f"xl/worksheets/sheet{number}.xml"] = table
    if not long_sheets:
        return file.getvalue()
    whole = io.BytesIO()
    with ZipFile(file) as draft, ZipFile(whole, "w", ZIP_DEFLATED, compresslevel=1) as archive:
        for path in draft.namelist():
            xml = draft.read(path).decode()
            pieces = _with_rows(xml, long_sheets[path]) if path in long_sheets else [xml]
            with archive.open(path, "w") as part:
                part.writelines(piece.encode() for piece in pieces)
    return whole.getvalue()


def _pages(sheets: Iterable[Sheet]) -> Iterator[Sheet]:
    """A table too long for one worksheet goes on in "name 2", and so on."""
    for name, table in sheets:
        for number, start in enumerate(range(0, max(len(table), 1), ROWS_PER_SHEET), 1):
            rows = table.iloc[start : start + ROWS_PER_SHEET]
            yield Sheet(name if number == 1 else f"{name} {number}", rows)


def _fill(worksheet: Any, table: pd.DataFrame, bold: Any) -> None:
    """A long sheet gets only its distinct texts, each in the row of its code."""
    is_long = len(table) > LONG_SHEET
    for at, (name, series) in enumerate(table.items()):
        worksheet.write_string(0, at, str(name), bold)
        is_numeric = series.dtype.kind in "iuf" and not np.isinf(series).any()
        values, texts, codes = _column(series.head(0) if is_long and is_numeric else series)
        for row, code in enumerate(range(len(values)) if is_long else codes.tolist(), 1):
            if code >= 0 and _is_number(values[code]):
                worksheet.write_number(row, at, float(texts[code]))
            elif code >= 0 and texts[code]:
                worksheet.write_string(row, at, texts[code])
        widest = max(map(len, texts), default=0) if not is_numeric else _NUMBER_WIDTH
        worksheet.set_column(at, at, min(max(widest, len(str(name))) + 4, _WIDEST_COLUMN))
    worksheet.freeze_panes(1, 0)
    worksheet.autofilter(0, 0, len(table), len(table.columns) - 1)


def _with_rows(xml: str, table: pd.DataFrame) -> Iterator[str]:
    """A long sheet's XML. A text is the number that XlsxWriter gave it, so none is written here."""
    from xlsxwriter.utility import xl_col_to_name

    strings = {(letter, int(row)): number for letter, row, number in _TEXT_CELL.findall(xml)}

    def cells(at: int, column: _Column) -> list[str]:
        """With "#" where the row's number goes."""
        letter = xl_col_to_name(at)
        return [
            f'<c r="{letter}#"><v>{text}</v></c>'
            if _is_number(value)
            else text and f'<c r="{letter}#" t="s"><v>{strings[letter, row]}</v></c>'
            for row, value, text in zip(count(2), column.values, column.texts)
        ]

    area = f"A1:{xl_col_to_name(len(table.columns) - 1)}{len(table) + 1}"
    header = xml[: xml.index("</row>")] + "</row>"
    yield re.sub('<dimension ref="[^"]*"', f'<dimension ref="{area}"', header)
    numbers = map(str, count(2))
    for rows in _rows(table, cells):
        yield "".join(
            f'<row r="#">{"".join(row)}</row>'.replace("#", next(numbers)) for row in rows
        )
    yield xml[xml.index("</sheetData>") :]


def _is_number(value: object) -> bool:
    return type(value) is int or (isinstance(value, float) and math.isfinite(value))
