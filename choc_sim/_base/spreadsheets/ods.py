"""Reads an .ods workbook, straight from its XML.

A saved sheet often ends in one empty row "repeated" a million times. Repeats are therefore
unfolded here only where they hold something, and only up to the limits.
"""

from collections.abc import Iterator
from datetime import datetime
from xml.etree.ElementTree import Element, iterparse
from zipfile import ZipFile

from .cells import Area, OversizeError, Sheet, Value, failed_formula, tidied, uncomputed_formula

_OFFICE, _TABLE, _TEXT = (
    f"{{urn:oasis:names:tc:opendocument:xmlns:{name}:1.0}}" for name in ("office", "table", "text")
)
_CALC = "{urn:org:documentfoundation:names:experimental:calc:xmlns:calcext:1.0}"
_SPACES = {f"{_TEXT}s": " ", f"{_TEXT}tab": "\t", f"{_TEXT}line-break": "\n"}
_MOST_SPACES = 1_000


def ods_sheets(file: str, package: ZipFile) -> list[Sheet]:
    sheets: list[Sheet] = []
    row = 1
    for event, element in iterparse(package.open("content.xml"), ("start", "end")):
        try:
            if element.tag == f"{_TABLE}table" and event == "start":
                sheets.append(Sheet(file, element.get(f"{_TABLE}name", "")))
                row = 1
            elif element.tag == f"{_TABLE}table" and not sheets[-1].oversize:
                sheets[-1].spread_merged()
            elif element.tag == f"{_TABLE}table-row" and event == "end":
                rows = range(row, row := row + _times(element, "rows-repeated"))
                if not sheets[-1].oversize:
                    _add_row(sheets[-1], element, rows)
                element.clear()
        except OversizeError as error:
            sheets[-1].oversize = str(error)
    return sheets


def _times(element: Element, what: str) -> int:
    return max(1, int(element.get(f"{_TABLE}number-{what}", 1)))


def _add_row(sheet: Sheet, element: Element, rows: range) -> None:
    start = 1
    for cell in element:
        columns = range(start, start := start + _times(cell, "columns-repeated"))
        value, fault = _value(cell)
        if cell.tag != f"{_TABLE}table-cell" or not (fault or tidied(str(value)).strip()):
            continue
        below, beside = _times(cell, "rows-spanned") - 1, _times(cell, "columns-spanned") - 1
        for row in rows:
            for column in columns:
                sheet.put((row, column), value, fault)
                if formula := cell.get(f"{_TABLE}formula"):
                    sheet.formulas[row, column] = formula
                if below or beside:
                    sheet.merged.append(Area(row, column, row + below, column + beside))


def _value(cell: Element) -> tuple[Value, str]:
    """With the fault, if it has none. Only its own paragraphs are its text, not a comment's."""
    text = "\n".join("".join(_pieces(paragraph)) for paragraph in cell.findall(f"{_TEXT}p"))
    if cell.get(f"{_CALC}value-type") == "error":
        return "", failed_formula(text)
    match cell.get(f"{_OFFICE}value-type"):
        case "float" | "currency" | "percentage":
            return float(cell.attrib[f"{_OFFICE}value"]), ""
        case "boolean":
            return cell.get(f"{_OFFICE}boolean-value") in ("true", "1"), ""
        case "date":
            return datetime.fromisoformat(cell.attrib[f"{_OFFICE}date-value"]), ""
        case None if cell.get(f"{_TABLE}formula") and not len(cell):
            return "", uncomputed_formula()
    return text or cell.get(f"{_OFFICE}string-value", ""), ""


def _pieces(element: Element) -> Iterator[str]:
    yield element.text or ""
    for child in element:
        if space := _SPACES.get(child.tag):
            yield space * min(int(child.get(f"{_TEXT}c", 1)), _MOST_SPACES)
        else:
            yield from _pieces(child)
        yield child.tail or ""
