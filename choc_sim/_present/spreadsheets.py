"""The tables as CSV files and as one workbook: safe in a spreadsheet, and the same everywhere.

The workbook is a zip of XML files. It is written directly because the libraries take longer over a
large sweep than its games do.
"""

import io
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from html import escape
from itertools import chain, count
from typing import Any, NamedTuple
from zipfile import ZIP_DEFLATED, ZipFile

import numpy as np
import pandas as pd

from .._analysis.estimates import Numbers

# Rows are written this many at a time, so that a large table is never in memory cell by cell.
ROWS_AT_ONCE = 2_000


class Column(NamedTuple):
    """A sweep repeats most values many times, so each is put into words only once."""

    name: str
    values: list[Any]
    texts: list[str]
    codes: Numbers
    """For each row, its position in `values` and `texts`; -1 where it is empty."""


class Sheet:
    def __init__(self, name: str, table: pd.DataFrame) -> None:
        self.name = name
        self.length = len(table)
        self.columns = [_column(str(label), column) for label, column in table.items()]

    def rows(
        self, spell: Callable[[Column], list[str]], span: range
    ) -> Iterator[Iterator[tuple[str, ...]]]:
        """These rows a block at a time, with each column's values as `spell` writes them."""
        spelt = [np.array([*spell(column), ""], dtype=object) for column in self.columns]
        for start in span[::ROWS_AT_ONCE]:
            block = slice(start, min(start + ROWS_AT_ONCE, span.stop))
            pairs = zip(spelt, self.columns, strict=True)
            yield zip(
                *(words[column.codes[block]].tolist() for words, column in pairs), strict=True
            )


def _column(name: str, column: "pd.Series[Any]") -> Column:
    codes, distinct = pd.factorize(column)
    values = distinct.tolist()
    if column.dtype.kind == "f":
        # Twelve digits are quicker to write than seventeen, and far finer than any interval.
        texts = [f"{value + 0.0:.12}" for value in values]
    else:
        texts = list(map(str, values))
    return Column(name, values, texts, codes.astype(np.int32))


_FORMULA = re.compile(r"\s*[=+\-@]|[\t\r\n]")
# A French spreadsheet splits at semicolons, and would find a new cell, or formula, after one.
_NEEDS_QUOTES = re.compile(r'[,;"\t\r\n]')


def csv_bytes(sheet: Sheet) -> bytes:
    """With a byte-order mark, without which a spreadsheet garbles accents."""
    header = ",".join(_text(column.name) for column in sheet.columns)
    blocks = sheet.rows(_fields, range(sheet.length))
    body = ("\n".join(map(",".join, rows)).encode() for rows in blocks)
    return b"\n".join([header.encode("utf-8-sig"), *body, b""])


def _fields(column: Column) -> list[str]:
    pairs = zip(column.values, column.texts, strict=True)
    return [_text(text) if isinstance(value, str) else text for value, text in pairs]


def _text(text: str) -> str:
    if _FORMULA.match(text):
        text = f"'{text}"
    return '"' + text.replace('"', '""') + '"' if _NEEDS_QUOTES.search(text) else text


ROWS_PER_SHEET = 1_048_575  # Excel's limit, less the header.
_LONGEST_TEXT = 32_767
_WIDEST_COLUMN = 48

_SCHEMAS = "http://schemas.openxmlformats.org"
_MAIN = f'xmlns="{_SCHEMAS}/spreadsheetml/2006/main"'
_RELATIONS = f"{_SCHEMAS}/officeDocument/2006/relationships"
_CONTENT = "application/vnd.openxmlformats-officedocument.spreadsheetml"
# Characters that XML cannot hold, and text that looks like the format's escape for them.
_UNWRITABLE = re.compile(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")
# The second cell style is the header's: bold.
_STYLES = (
    f"<styleSheet {_MAIN}>"
    '<fonts count="2"><font><sz val="11"/><name val="Calibri"/></font>'
    '<font><b/><sz val="11"/><name val="Calibri"/></font></fonts>'
    '<fills count="2"><fill><patternFill patternType="none"/></fill>'
    '<fill><patternFill patternType="gray125"/></fill></fills>'
    '<borders count="1"><border/></borders><cellStyleXfs count="1"><xf/></cellStyleXfs>'
    '<cellXfs count="2"><xf xfId="0"/><xf xfId="0" fontId="1" applyFont="1"/></cellXfs>'
    '<cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles>'
    "</styleSheet>"
)
_FROZEN_HEADER = (
    '<sheetViews><sheetView workbookViewId="0">'
    '<pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/>'
    "</sheetView></sheetViews>"
)


class _Strings:
    """The workbook's texts. A cell refers to one by number, so it can never be a formula."""

    def __init__(self) -> None:
        self._numbers: dict[str, int] = {}

    def number(self, text: str) -> int:
        return self._numbers.setdefault(text, len(self._numbers))

    def xml(self) -> Iterator[str]:
        yield f"<sst {_MAIN}>"
        for text in self._numbers:
            safe = _UNWRITABLE.sub(lambda found: f"_x{ord(found[0]):04X}_", text[:_LONGEST_TEXT])
            yield f'<si><t xml:space="preserve">{escape(safe)}</t></si>'
        yield "</sst>"


def workbook_bytes(sheets: Iterable[Sheet]) -> bytes:
    """Each sheet is written as it comes, so only one need be in memory."""
    titles, parts = [], {}
    strings, buffer = _Strings(), io.BytesIO()
    with ZipFile(buffer, "w", ZIP_DEFLATED, compresslevel=1) as archive:

        def add(path: str, pieces: Iterable[str]) -> None:
            with archive.open(path, "w") as file:
                file.write(b'<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n')
                file.writelines(piece.encode() for piece in pieces)

        for title, sheet, span in chain.from_iterable(map(_pages, sheets)):
            titles.append(title)
            path = f"worksheets/sheet{len(titles)}.xml"
            parts[path] = "worksheet"
            add(f"xl/{path}", _worksheet(sheet, span, strings))
        parts |= {"styles.xml": "styles", "sharedStrings.xml": "sharedStrings"}
        add("xl/styles.xml", [_STYLES])
        add("xl/sharedStrings.xml", strings.xml())
        add("xl/workbook.xml", _contents(titles))
        add("xl/_rels/workbook.xml.rels", _relationships(parts))
        add("_rels/.rels", _relationships({"xl/workbook.xml": "officeDocument"}))
        add("[Content_Types].xml", _content_types(parts))
    return buffer.getvalue()


def _pages(sheet: Sheet) -> Iterator[tuple[str, Sheet, range]]:
    """A table too long for one worksheet goes on in "name 2", and so on."""
    for number, start in enumerate(range(0, max(sheet.length, 1), ROWS_PER_SHEET), 1):
        title = sheet.name if number == 1 else f"{sheet.name} {number}"
        yield title, sheet, range(start, min(start + ROWS_PER_SHEET, sheet.length))


def _worksheet(sheet: Sheet, span: range, strings: _Strings) -> Iterator[str]:
    letters = {column.name: _letters(number) for number, column in enumerate(sheet.columns, 1)}

    def cells(column: Column) -> list[str]:
        """With "#" where the row's number goes."""
        start = f'<c r="{letters[column.name]}#"'
        return [
            f'{start} t="s"><v>{strings.number(text)}</v></c>'
            if isinstance(value, str | bool)
            else f"{start}><v>{text}</v></c>"
            for value, text in zip(column.values, column.texts, strict=True)
        ]

    area = f"A1:{_letters(len(sheet.columns))}{len(span) + 1}"
    yield f'<worksheet {_MAIN}><dimension ref="{area}"/>{_FROZEN_HEADER}<cols>'
    for number, column in enumerate(sheet.columns, 1):
        width = min(max(map(len, [column.name, *column.texts])) + 4, _WIDEST_COLUMN)
        yield f'<col min="{number}" max="{number}" width="{width}" customWidth="1"/>'
    yield '</cols><sheetData><row r="1">'
    for name, letter in letters.items():
        yield f'<c r="{letter}1" t="s" s="1"><v>{strings.number(name)}</v></c>'
    yield "</row>"
    numbers = map(str, count(2))
    for rows in sheet.rows(cells, span):
        yield "".join(
            f'<row r="#">{"".join(row)}</row>'.replace("#", next(numbers)) for row in rows
        )
    yield f'</sheetData><autoFilter ref="{area}"/></worksheet>'


def _letters(column: int) -> str:
    before, last = divmod(column - 1, 26)
    return (_letters(before) if before else "") + chr(ord("A") + last)


def _contents(titles: Sequence[str]) -> Iterator[str]:
    yield f'<workbook {_MAIN} xmlns:r="{_RELATIONS}"><bookViews><workbookView/></bookViews><sheets>'
    for number, title in enumerate(titles, 1):
        yield f'<sheet name="{title}" sheetId="{number}" r:id="rId{number}"/>'
    yield "</sheets></workbook>"


def _relationships(parts: dict[str, str]) -> Iterator[str]:
    yield f'<Relationships xmlns="{_SCHEMAS}/package/2006/relationships">'
    for number, (path, kind) in enumerate(parts.items(), 1):
        yield f'<Relationship Id="rId{number}" Type="{_RELATIONS}/{kind}" Target="{path}"/>'
    yield "</Relationships>"


def _content_types(parts: dict[str, str]) -> Iterator[str]:
    relationships = "application/vnd.openxmlformats-package.relationships+xml"
    yield f'<Types xmlns="{_SCHEMAS}/package/2006/content-types">'
    yield f'<Default Extension="rels" ContentType="{relationships}"/>'
    yield '<Default Extension="xml" ContentType="application/xml"/>'
    for path, kind in ({"workbook.xml": "sheet.main"} | parts).items():
        yield f'<Override PartName="/xl/{path}" ContentType="{_CONTENT}.{kind}+xml"/>'
    yield "</Types>"
