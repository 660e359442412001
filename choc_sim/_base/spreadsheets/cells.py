"""A sheet as the cells that hold something, and how a message points at one of them."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from datetime import date, time, timedelta
from functools import cached_property
from itertools import product
from typing import NamedTuple, Self

from .. import limits
from ..messages import say
from ..mistakes import Input
from ..names import shown
from ..values import as_number

Position = tuple[int, int]
"""A row and a column, each counted from 1."""
Value = str | int | float | bool | date | time | timedelta

_TYPED = str.maketrans("\u2018\u2019\u02bc", "'''", "\u200b\u2060\ufeff\u00ad")
_SPACES = re.compile(r"[^\S\n]+")
_GROUPED = re.compile(r"[-+]?\d{1,3}( \d{3})+([.,]\d+)?")


def tidied(text: str) -> str:
    """With straight apostrophes, single plain spaces, and no outer or invisible ones."""
    return _SPACES.sub(" ", text.translate(_TYPED)).strip(" ")


def letters(column: int) -> str:
    """As in A, Z, AA."""
    before, last = divmod(column - 1, 26)
    return (letters(before) if before else "") + chr(ord("A") + last)


def address(position: Position) -> str:
    return f"{letters(position[1])}{position[0]}"


class Area(NamedTuple):
    top: int
    left: int
    bottom: int
    right: int

    def positions(self) -> Iterator[Position]:
        return product(range(self.top, self.bottom + 1), range(self.left, self.right + 1))

    def holds(self, position: Position) -> bool:
        return self.top <= position[0] <= self.bottom and self.left <= position[1] <= self.right

    def up_to(self, last: Position) -> Self:
        return self._replace(bottom=min(self.bottom, last[0]), right=min(self.right, last[1]))


class Cell(NamedTuple):
    value: Value
    origin: Position
    """Its own position, or that of the first cell of those merged with it."""
    fault: str = ""
    """Why it has no value that can be used, with the remedy."""

    @property
    def text(self) -> str:
        return tidied(str(self.value)).strip()

    def whole_number(self) -> int:
        """Also from "5,0" or "1 000". Raises ValueError, with the remedy."""
        text = self.text.replace("\N{MINUS SIGN}", "-")
        number = as_number(
            (text.replace(" ", "") if _GROUPED.fullmatch(text) else text).replace(",", ".")
        )
        # A formula may leave 2.9999999999999996.
        if number is None or abs(number - round(number)) > 1e-9:
            message = say(
                "{value} is not a whole number. Write figures alone, as in 3 or 1000.",
                value=shown(self.text),
            )
            raise ValueError(message)
        return round(number)


class Edit(NamedTuple):
    """What a cell is to hold. None empties it."""

    value: Value | None
    like: Position | None = None
    """The cell whose look it takes."""
    marked: bool = False


class OversizeError(Exception):
    """A sheet is past the limits. That matters only to whoever needs the sheet."""


@dataclass
class Sheet:
    file: str
    name: str = ""
    """Empty for a CSV file."""
    cells: dict[Position, Cell] = field(default_factory=dict)
    formulas: dict[Position, str] = field(default_factory=dict)
    merged: list[Area] = field(default_factory=list)
    widths: dict[int, int] = field(default_factory=dict)
    """For a CSV file: how many cells each row has, empty ones included."""
    oversize: str = ""
    """The refusal, if it is past the limits. It then holds only its first cells."""
    is_turned: bool = False

    def put(self, position: Position, value: Value | None, fault: str = "") -> None:
        if isinstance(value, str):
            value = unicodedata.normalize("NFC", re.sub(r"\r\n?", "\n", value))
            value = value if tidied(value).strip() else None
        elif isinstance(value, float) and value.is_integer():
            value = int(value)
        if value is not None or fault:
            check_size(position, len(self.cells))
            self.cells[position] = Cell("" if value is None else value, position, fault)

    def spread_merged(self) -> None:
        """Give merged cells the value that they show, as far as the sheet is filled."""
        last, count = self.extent(), len(self.cells)
        for area in self.merged:
            if cell := self.cells.get((area.top, area.left)):
                for position in area.up_to(last).positions():
                    check_size(position, count := count + 1)
                    self.cells[position] = cell

    def extent(self) -> Position:
        """The last row and the last column that hold something."""
        rows, columns = zip((0, 0), *self.cells, strict=True)
        return max(rows), max(columns)

    @cached_property
    def rows(self) -> dict[int, dict[int, Cell]]:
        """Those that hold something, from the top, each with its cells from the left."""
        rows: dict[int, dict[int, Cell]] = {}
        for row, column in sorted(self.cells):
            rows.setdefault(row, {})[column] = self.cells[row, column]
        return rows

    def turned(self) -> Self:
        """With its rows as columns, for a list that has its headers down the side."""
        cells = {
            (column, row): cell._replace(origin=(cell.origin[1], cell.origin[0]))
            for (row, column), cell in self.cells.items()
        }
        return replace(self, cells=cells, widths={}, is_turned=not self.is_turned)

    def as_saved(self, position: Position) -> Position:
        return (position[1], position[0]) if self.is_turned else position

    def address(self, position: Position) -> str:
        return address(self.as_saved(position))


class Remark(NamedTuple):
    """Something to say of one cell, or of a whole sheet."""

    sheet: Sheet
    position: Position | None
    message: str

    def __str__(self) -> str:
        sheet, message = self.sheet.name, self.message
        cell = self.position and self.sheet.address(self.position)
        if sheet and cell:
            return say(
                "sheet {sheet}, cell {cell}: {message}",
                sheet=shown(sheet),
                cell=cell,
                message=message,
            )
        if sheet:
            return say("sheet {sheet}: {message}", sheet=shown(sheet), message=message)
        return say("cell {cell}: {message}", cell=cell, message=message) if cell else message


def listing(mistakes: Iterable[Remark]) -> str:
    """One refusal for all, file by file and sheet by sheet, with one entry for each cell."""
    files: dict[str, dict[str, dict[Position, list[Remark]]]] = {}
    for mistake in mistakes:
        sheet = mistake.sheet
        cells = files.setdefault(sheet.file, {}).setdefault(sheet.name, {})
        cells.setdefault(sheet.as_saved(mistake.position or (0, 0)), []).append(mistake)
    return "\n".join(
        Input(file).listing(
            (0, entry)
            for cells in sheets.values()
            for position in sorted(cells)
            for entry in _entries(cells[position])
        )
        for file, sheets in files.items()
    )


def _entries(remarks: list[Remark]) -> list[str]:
    first, messages = remarks[0], dict.fromkeys(remark.message for remark in remarks)
    together = ["\n".join(messages)] if first.position else messages
    return [str(first._replace(message=message)) for message in together]


def check_size(position: Position, cells_before: int) -> None:
    """Raise `OversizeError` unless a sheet may have a value there."""
    if position[0] > limits.SHEET_ROWS or position[1] > limits.SHEET_COLUMNS:
        message = say(
            "cell {cell} holds something, and a table has at most {rows:,} rows and {columns:,} "
            "columns. Delete what lies beyond, or move it to another sheet.",
            cell=address(position),
            rows=limits.SHEET_ROWS,
            columns=limits.SHEET_COLUMNS,
        )
        raise OversizeError(message)
    if cells_before >= limits.SHEET_CELLS:
        message = say(
            "too many cells hold something: the limit is {limit:,}. Delete what the lab does not "
            "need, or move it to another sheet.",
            limit=limits.SHEET_CELLS,
        )
        raise OversizeError(message)


def failed_formula(error: str) -> str:
    return say(
        "its formula gives the error {error}. Mend it, or type the value.", error=shown(error)
    )


def uncomputed_formula() -> str:
    return say(
        "its formula has no stored value. Open the file in a spreadsheet and save it, or type the "
        "value."
    )
