"""Reads an .xlsx workbook.

openpyxl gives the values. It is asked in its streaming mode, the only one that a far or hugely
merged cell cannot stall. That mode tells nothing of merged cells, so each sheet is first surveyed.
"""

import posixpath
import warnings
from io import BytesIO
from typing import Any
from xml.etree.ElementTree import Element, fromstring, iterparse
from zipfile import ZipFile

from openpyxl import load_workbook
from openpyxl.formula.translate import Translator
from openpyxl.utils import coordinate_to_tuple, range_boundaries

from .. import limits
from .cells import (
    Area,
    OversizeError,
    Position,
    Sheet,
    address,
    check_size,
    failed_formula,
    uncomputed_formula,
)

MAIN = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
RELATIONS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
_ROW, _FORMULA, _VALUE, _TEXT, _MERGED = (
    f"{{{MAIN}}}{tag}" for tag in ("row", "f", "v", "is", "mergeCell")
)
# Of a sheet that is too large, enough to tell by its headers whether it is needed.
_GLIMPSE = (50, limits.SHEET_COLUMNS)


def xlsx_sheets(file: str, package: ZipFile, content: bytes) -> list[Sheet]:
    parts = sheet_parts(package)
    sheets = []
    # It warns of what it would lose on saving, and saves nothing here.
    with warnings.catch_warnings(action="ignore"):
        book = load_workbook(BytesIO(content), read_only=True, data_only=True, keep_links=False)
        for page in book.worksheets:
            sheets.append(sheet := Sheet(file, page.title))
            try:
                _fill(sheet, page, _survey(sheet, package, parts[page.title]))
                sheet.spread_merged()
            except OversizeError as error:
                sheet.oversize = str(error)
                sheet.cells.clear()
                _fill(sheet, page, _GLIMPSE)
    return sheets


def relations_part(part: str) -> str:
    folder, name = posixpath.split(part)
    return posixpath.join(folder, "_rels", f"{name}.rels")


def relations(package: ZipFile, part: str) -> dict[str, tuple[str, str]]:
    """The kind and the name of each part that this one points to, by the identifier of the link."""
    return {
        link.attrib["Id"]: (
            posixpath.basename(link.attrib["Type"]),
            posixpath.normpath(
                posixpath.join(posixpath.dirname(part), link.attrib["Target"])
            ).lstrip("/"),
        )
        for link in fromstring(package.read(relations_part(part)))
    }


def workbook_part(package: ZipFile) -> str:
    return dict(relations(package, "").values())["officeDocument"]


def sheet_parts(package: ZipFile) -> dict[str, str]:
    workbook = workbook_part(package)
    links = relations(package, workbook)
    return {
        sheet.attrib["name"]: links[link][1]
        for sheet in fromstring(package.read(workbook)).iter(f"{{{MAIN}}}sheet")
        if (link := sheet.get(f"{{{RELATIONS}}}id"))
    }


def area_of(reference: str) -> Area:
    """From "A1:B2", "A1", "A:B" or "1:2". Raises ValueError."""
    left, top, right, bottom = range_boundaries(reference)
    return Area(top or 1, left or 1, bottom or 1_048_576, right or 16_384)


def _survey(sheet: Sheet, package: ZipFile, part: str) -> Position:
    """Note the formulas and the merged cells. Returns the last row and column that are filled."""
    shared: dict[str, Translator] = {}
    row = bottom = right = count = 0
    for _, element in iterparse(package.open(part)):
        if element.tag == _MERGED:
            sheet.merged.append(area_of(element.attrib["ref"]))
        elif element.tag == _ROW:
            row, column = int(element.get("r", row + 1)), 0
            for cell in element:
                column = coordinate_to_tuple(at)[1] if (at := cell.get("r")) else column + 1
                formula = cell.find(_FORMULA)
                if formula is not None or cell.findtext(_VALUE) or cell.find(_TEXT) is not None:
                    check_size((row, column), count)
                    bottom, right, count = max(bottom, row), max(right, column), count + 1
                if formula is not None:
                    sheet.formulas[row, column] = _formula(formula, (row, column), shared)
            element.clear()
    return bottom, right


def _formula(element: Element, position: Position, shared: dict[str, Translator]) -> str:
    """Of formulas that were filled down, only the first is spelt out in the file."""
    text, group = f"={element.text or ''}", element.get("si")
    if group is None:
        return text
    if element.text:
        shared[group] = Translator(text, address(position))
    return str(shared[group].translate_formula(address(position)))


def _fill(sheet: Sheet, page: Any, last: Position) -> None:
    if not all(last):
        return
    for row, cells in enumerate(
        page.iter_rows(min_row=1, min_col=1, max_row=last[0], max_col=last[1]), 1
    ):
        for column, cell in enumerate(cells, 1):
            position, value = (row, column), cell.value
            if cell.data_type == "e":
                sheet.put(position, None, failed_formula(value))
            elif value is not None:
                sheet.put(
                    position, value.replace("_x000D_", "\r") if isinstance(value, str) else value
                )
            elif position in sheet.formulas and cell.data_type == "n":
                sheet.put(position, None, uncomputed_formula())
