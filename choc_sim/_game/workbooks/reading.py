"""Reads one sheet as a table of things. What could mean two things is noted as a mistake."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import date, time, timedelta

from ..._base.messages import all_of, say, say_count, to_say
from ..._base.mistakes import Key
from ..._base.names import fold, shown
from ..._base.spreadsheets.cells import Cell, Position, Remark, Sheet, tidied
from ..._base.spreadsheets.headers import Header, find_header
from ..tables import components
from . import forms
from .entries import KIND_AS_SENTENCE, Values, flattened, restates_kind
from .layouts import CARDS, CHARACTERS, GAME, NAME, OWNER, SERIES, TOKENS, Column, Layout
from .terms import PATTERNS, WORDS

COUNT: Key = ("count",)
_DICE_USED: dict[str, str] = dict(zip(components.PATTERNS, "24345455", strict=True))


@dataclass
class Record:
    """One thing, as its cells give it."""

    key: Key
    rows: list[int]
    """A card may have one for each copy."""
    values: Values = field(default_factory=dict)
    places: dict[Key, Position] = field(default_factory=dict)
    """The cell of each value. A value that follows from the others has none."""


def header_for(sheet: Sheet, layout: Layout) -> Header[Column] | None:
    """The game's settings are a table of one row, which usually lies on its side."""
    if layout is GAME:
        found = (
            find_header(each, layout.vocabulary)
            for each in (_without_value_header(sheet).turned(), sheet)
        )
        return max(filter(None, found), key=lambda header: len(header.columns), default=None)
    header = find_header(sheet, layout.vocabulary)
    if header and NAME not in (paths := {each.path: at for at, each in header.columns.items()}):
        if ("pattern",) not in paths:
            return None
        header.columns[paths["pattern",]] = layout.column(NAME)
    return header


def _value_header(sheet: Sheet) -> Position | None:
    return min((at for at, cell in sheet.cells.items() if _says_value(cell)), default=None)


def _says_value(cell: Cell | None) -> bool:
    return bool(cell and isinstance(cell.value, str) and WORDS.exactly(cell.text) == "value")


def _without_value_header(sheet: Sheet) -> Sheet:
    """In a row that reads "Name, Value", "Name" is no setting."""
    _, column = _value_header(sheet) or (0, 0)
    rows = {row for row, cells in sheet.rows.items() if _says_value(cells.get(column))}
    cells = {at: cell for at, cell in sheet.cells.items() if at[0] not in rows or at[1] == column}
    return replace(sheet, cells=cells)


class Table:
    def __init__(self, layout: Layout, header: Header[Column]) -> None:
        self.layout, self.header, self.sheet = layout, header, header.sheet
        self.columns = {column.path: at for at, column in header.columns.items()}
        self.records: list[Record] = []
        self.mistakes = list(header.mistakes(layout.vocabulary))
        self.doubtful: set[Key] = set()
        """The keys of the values that the mistakes leave unknown."""
        self.notes: list[Remark] = []
        """What was passed over or inferred, for `check` to list."""
        self._others = header.others()
        if layout is GAME:
            self._read_settings()
        else:
            self._read_things()

    def place(self, record: Record, path: Key) -> Position:
        """The cell that holds a value or should, or else the one that names the thing."""
        for start in (path[:length] for length in range(len(path), 0, -1)):
            if start in record.places:
                return record.places[start]
            if start in self.columns:
                return record.rows[0], self.columns[start]
        return record.rows[0], self.columns.get(NAME) or min(self.columns.values())

    def refuse(self, record: Record, path: Key, message: str, at: Position | None = None) -> None:
        self.mistakes.append(Remark(self.sheet, at or self.place(record, path), message))
        self.doubtful.add((*record.key, *path))

    def title(self, path: Key) -> str:
        """Of the column that holds a value, or that should be added for it."""
        if path in self.columns:
            return self.header.name_of(self.columns[path])
        return shown(self.layout.column(path).term.said())

    def _note(self, message: str, at: Position | None = None) -> None:
        self.notes.append(Remark(self.sheet, at, message))

    def _read_settings(self) -> None:
        rows = dict(self.header.rows())
        if (named := _value_header(self.sheet)) and named[0] < self.header.row:
            rows[named[0]] = self.sheet.rows[named[0]]
        filled = [
            row for row in rows if any(_is_number(rows[row].get(at)) for at in self.header.columns)
        ]
        chosen = [named[0]] if named and named[0] in rows else filled or [self.header.row + 1]
        self.records.append(record := Record((), chosen[:1]))
        if chosen[1:]:
            message = say(
                "the settings have more than one set of values. Write {header} above the one that "
                "counts.",
                header=shown(WORDS.said("value")),
            )
            self.mistakes.append(Remark(self.sheet, (chosen[1], min(self.header.columns)), message))
        cells = rows.get(chosen[0], {})
        self._read_row(record, chosen[0], cells)
        for key, setting in components.Game.model_fields.items():
            if setting.is_required():
                self._require(record, ("game", key))
        if names := [
            self.header.name_of(at) for at in self._others if at in cells and self.header.title(at)
        ]:
            self._note(
                say_count(
                    "the setting {names} is passed over.",
                    "the settings {names} are passed over.",
                    len(names),
                    names=all_of(names),
                )
            )

    def _read_things(self) -> None:
        records: dict[tuple[str, ...], Record] = {}
        idle: dict[int, dict[int, Cell]] = {}
        for row, cells in self.header.rows():
            if self._is_no_thing(row, cells):
                idle[row] = cells
            elif read := self._read_thing(row, cells):
                first = records.setdefault(tuple(loosely(str(part)) for part in read.key), read)
                if first is not read:
                    self._add_copy(first, read)
        self.records = list(records.values())
        for row, cells in idle.items():
            self._pass_over(row, cells, records)
        if self.layout is CARDS:
            self._count_copies()
        if self.layout is CHARACTERS:
            self._require_power_and_defence()
        common = {loosely(str(record.key[1])) for record in self.records if len(record.key) == 2}
        for record in self.records:
            if self.layout is CARDS:
                self._check_card(record)
            elif self.layout is SERIES:
                self._check_series(record, common)
        if names := [self.header.name_of(at) for at in self._others]:
            self._note(
                say_count(
                    "the column {names} is passed over.",
                    "the columns {names} are passed over.",
                    len(names),
                    names=all_of(names),
                )
            )

    def _is_no_thing(self, row: int, cells: dict[int, Cell]) -> bool:
        """Whether the row is a subtitle, a footnote or a total."""
        name = cells.get(self.columns[NAME])
        rest = {at: cells[at] for at in self.header.columns if at in cells and cells[at] != name}
        if not name:
            return all(
                (row, at) in self.sheet.formulas or cell.origin[0] < row
                for at, cell in rest.items()
            )
        if self.layout is TOKENS:
            return not rest and " " in name.text
        if WORDS.meaning(name.text) == "total":
            return all(cell.fault or _is_number(cell) for cell in rest.values())
        return (
            not rest and not name.fault and not (self.layout is SERIES and pattern_named(name.text))
        )

    def _pass_over(
        self, row: int, cells: dict[int, Cell], records: dict[tuple[str, ...], Record]
    ) -> None:
        name = cells.get(at := self.columns[NAME])
        if name and (first := records.get((self.layout.key, loosely(name.text)))):
            self._add_copy(first, Record(first.key, [row]))
        elif name and name.origin[0] == row:
            self._note(
                say("{text} is passed over, with its row.", text=shown(name.text)), (row, at)
            )

    def _read_thing(self, row: int, cells: dict[int, Cell]) -> Record | None:
        names = Record((self.layout.key,), [row])
        self._read_row(
            names,
            row,
            {at: cells[at] for path in (NAME, OWNER) if (at := self.columns.get(path)) in cells},
        )
        if NAME not in names.values:
            if self.columns[NAME] not in cells:
                self.refuse(
                    names, NAME, say("this row has no name. Give it one, or empty the row.")
                )
            return None
        key: Key = (self.layout.key, names.values[NAME])
        record = Record(
            ("characters", names.values[OWNER], *key) if OWNER in names.values else key, [row]
        )
        named = (self.columns[NAME], self.columns.get(OWNER))
        self._read_row(record, row, {at: cell for at, cell in cells.items() if at not in named})
        return record

    def _read_row(self, record: Record, row: int, cells: dict[int, Cell]) -> None:
        for at, column in self.header.columns.items():
            if cell := cells.get(at):
                try:
                    values = flattened(column.form.read(_usable(cell)), column.path)
                except ValueError as error:
                    self.refuse(record, column.path, str(error), cell.origin)
                    continue
                for path, value in values.items():
                    if record.values.setdefault(path, value) != value:
                        message = say(
                            "this says otherwise than {cell}. Keep one of the two.",
                            cell=self.sheet.address(record.places[path]),
                        )
                        self.refuse(record, path, message, cell.origin)
                    record.places.setdefault(path, cell.origin)

    def _add_copy(self, first: Record, other: Record) -> None:
        """Only cards may be listed again, alike. Rows under one merged name are one thing."""
        row, at = other.rows[0], self.columns[NAME]
        is_merged = self.sheet.cells[row, at].origin[0] < row
        if self.layout is not CARDS and not is_merged:
            message = say(
                "{name} is already in {cell}. Rename or remove one.",
                name=shown(first.key[-1]),
                cell=self.sheet.address((first.rows[0], at)),
            )
            self.refuse(first, NAME, message, (row, at))
            return
        first.rows.append(row)
        paths = other.values if is_merged else first.values | other.values
        for path in paths:
            values = first.values.get(path) or None, other.values.get(path) or None
            if (
                path != COUNT
                and values[0] != values[1]
                and (*first.key, *path) not in self.doubtful
            ):
                message = say(
                    "{name} is also in row {row}, where this cell differs. Make them alike, or "
                    "give each its own name.",
                    name=shown(first.key[-1]),
                    row=first.rows[0],
                )
                self.refuse(first, path, message, self.place(other, path))

    def _count_copies(self) -> None:
        at = self.columns.get(COUNT, 0)
        if not any((row, at) in self.sheet.cells for card in self.records for row in card.rows):
            self._count_rows()
            return
        owners: dict[Position, Record] = {}
        for card in self.records:
            cells = {self.sheet.cells.get((row, at)) for row in card.rows}
            names = {self.sheet.cells[row, self.columns[NAME]] for row in card.rows}
            counts = cells - {None} if len(names) == 1 else cells
            if any(cell and owners.setdefault(cell.origin, card) is not card for cell in counts):
                message = say("this count is merged over several cards. Give each card its own.")
                self.refuse(card, COUNT, message)
            elif len(counts) > 1 and all(cell and _number(cell) == 1 for cell in counts):
                card.values[COUNT] = len(counts)
            elif len(counts) > 1:
                message = say(
                    "{name} is in rows {rows}, so its copies could be counted in two ways. Keep "
                    "one row with the whole count, or one row for each copy with a count of 1.",
                    name=shown(card.key[-1]),
                    rows=all_of(map(str, card.rows[:10])),
                )
                self.refuse(card, COUNT, message, (card.rows[1], at))
            self._require(card, COUNT)

    def _count_rows(self) -> None:
        for card in self.records:
            card.values[COUNT] = len(card.rows)
        if self.records:
            self._note(say("no column gives the copies, so each row counts as one."))
        if any(card.rows[1:] for card in self.records):
            return
        for at in self._others:
            numbers = [_number(self.sheet.cells.get((card.rows[0], at))) for card in self.records]
            is_serial = numbers == list(range(1, len(numbers) + 1))
            is_numeric = 2 * sum(number is not None for number in numbers) > len(numbers)
            if is_numeric and not is_serial and not self.header.title(at).startswith("#"):
                message = say(
                    "if {header} holds the copies of each card, rename it {copies}. If each card "
                    "has one copy, put # before its name.",
                    header=self.header.name_of(at),
                    copies=self.title(COUNT),
                )
                self.mistakes.append(Remark(self.sheet, (self.header.row, at), message))
                self.doubtful.add(("cards", *COUNT))

    def _require(self, record: Record, path: Key) -> None:
        if path in record.values or (*record.key, *path) in self.doubtful:
            return
        if path in self.columns:
            meaning = say(self.layout.column(path).help)
            self.refuse(record, path, say("this cell needs a value. {meaning}", meaning=meaning))
        else:
            self._lack(path)
            self.doubtful.add((*record.key, *path))

    def _lack(self, path: Key) -> None:
        message = (
            to_say("the setting {name} is missing. {meaning}")
            if self.layout is GAME
            else to_say("the column {name} is missing. {meaning}")
        )
        worded = say(message, name=self.title(path), meaning=say(self.layout.column(path).help))
        self.mistakes.append(Remark(self.sheet, None, worded))

    def _require_power_and_defence(self) -> None:
        if not any(path[0] == "power" for path in self.columns):
            self._lack(("power", "damage"))
        if ("defence",) not in self.columns:
            for face in range(6):
                if ("defence", face) not in self.columns:
                    self._lack(("defence", face))

    def _check_card(self, card: Record) -> None:
        self._require(card, ("kind",))
        kind, values = card.values.get(("kind",)), card.values
        has_effect = ("does",) in values or (*card.key, "does") in self.doubtful
        if kind in KIND_AS_SENTENCE and not has_effect:
            self._require(card, ("amount",))
        elif kind in ("shield", "extra_dice") and values.get(("amount",)):
            self.refuse(
                card, ("amount",), say("a card of this kind has no amount. Empty this cell.")
            )
        if kind == "shield" and values.get(("cost",)):
            message = say(
                'a shield has no cost. Empty this cell, or give it the effect "lose {cost} mana".',
                cost=values["cost",],
            )
            self.refuse(card, ("cost",), message)
        if restates_kind(values) and not forms.is_quoted(
            self.sheet.cells[card.places["does",]].text
        ):
            message = say(
                "the card's kind and its amount of {amount} already do this, so it would happen "
                "twice. Take it out of this cell. If twice is meant, put the effect between double "
                "quotes.",
                amount=values["amount",],
            )
            self.refuse(card, ("does",), message)

    def _check_series(self, series: Record, common: set[str]) -> None:
        name = str(series.key[-1])
        is_inherited = len(series.key) > 2 and loosely(name) in common
        stated = {("pattern",), ("needs",)} & series.values.keys()
        if not (stated or is_inherited or fold(name) in components.PATTERNS):
            if pattern := pattern_named(name):
                series.values["pattern",] = pattern
            elif (*series.key, "pattern") not in self.doubtful:
                message = say(
                    "the name {name} does not say what the dice must show. Write one of these in "
                    "the column {column}: {patterns}.",
                    name=shown(name),
                    column=self.title(("pattern",)),
                    patterns=", ".join(PATTERNS.choices()),
                )
                self.refuse(series, ("pattern",), message)
        if ("unblockable",) not in self.columns:
            for at, cell in self._cells_passed_over(series):
                if re.search("(?i)imparable|unblockable", cell.text):
                    message = say(
                        "this says {text}, but its column is passed over. Add a column {column}, "
                        "with yes or no.",
                        text=shown(cell.text),
                        column=self.title(("unblockable",)),
                    )
                    self.refuse(series, ("unblockable",), message, at)

    def _cells_passed_over(self, record: Record) -> Iterator[tuple[Position, Cell]]:
        for at in ((record.rows[0], column) for column in self._others):
            if at in self.sheet.cells:
                yield at, self.sheet.cells[at]


def loosely(name: str) -> str:
    """Equal for two typings of one name."""
    return fold(tidied(name))


def pattern_named(name: str) -> str | None:
    """As in "Brelan", "Petite suite (4)" or "Tempête (5 pareils)", but not "Brelan (de 6)"."""
    outside, _, inside = name.removesuffix(")").partition("(")
    first, second = PATTERNS.exactly(outside), PATTERNS.exactly(inside)
    if not first:
        return second if not re.search(r"\d", outside) else None
    dice = re.fullmatch(r"(\d)(?: d[ée]s| dice)?", inside.strip())
    return (
        first if not inside or first == second or (dice and dice[1] == _DICE_USED[first]) else None
    )


def _usable(cell: Cell) -> Cell:
    if isinstance(cell.value, date | time | timedelta):
        raise ValueError(
            say(
                "the spreadsheet took this for a date or a time. Format the cell as text, and type "
                "it again."
            )
        )
    if cell.fault:
        raise ValueError(cell.fault)
    return cell


def _number(cell: Cell | None) -> int | None:
    with suppress(ValueError):
        return forms.COPIES.read(cell) if cell else None
    return None


def _is_number(cell: Cell | None) -> bool:
    return bool(cell and re.fullmatch(r"[-+]?\d[\d ,.]*", cell.text))
