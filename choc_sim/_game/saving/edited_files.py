"""Gives the new content of each file that must change for a rules file to hold other rules."""

import os
import tomllib
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from pydantic import BaseModel
from tomlkit.exceptions import TOMLKitError

from ..._base.errors import InputError
from ..._base.files import encoded_like, existing, is_spreadsheet
from ..._base.messages import say
from ..._base.mistakes import Key
from ..._base.names import printable, shown
from ..._base.spreadsheets.books import Book
from ..._base.spreadsheets.cells import Edit, Position, Remark, Sheet, listing
from ..._base.spreadsheets.csv_file import CsvFile
from ..rules import Rules
from ..workbooks.entries import entries_of
from ..workbooks.layouts import LAYOUTS, SHEETS, is_header
from ..workbooks.reading import Table
from ..workbooks.rules_file import RulesFile
from ..workbooks.writing import rows_of, workbook_with
from .as_written import ShapeError, as_written
from .cell_edits import CellEdits
from .renaming import Renamed, new_key
from .toml_text import edited_toml, new_toml

Edits = dict[str, dict[Position, Edit]]
"""By the name of the sheet."""


class EditedFile(NamedTuple):
    source: Path
    """The designer's file."""
    content: bytes
    losses: tuple[str, ...] = ()
    """What the source has and the content lacks. If there is any, offer a copy instead."""

    @property
    def name(self) -> str:
        """For a copy. That of an .ods workbook is an .xlsx one, and must never replace it."""
        return (
            self.source.with_suffix(".xlsx").name
            if self.source.suffix.lower() == ".ods"
            else self.source.name
        )


def edited_files(
    path: str | os.PathLike[str],
    rules: Rules,
    *,
    renamed: Renamed | None = None,
    mark: bool = False,
) -> list[EditedFile]:
    """The files that change when `path` is made to hold `rules`. Nothing is written.

    renamed: the things that are the same under a new name, and so keep their rows and comments.
    mark: colour the changed cells of a workbook, and list those of a CSV file in a last column.

    The files are read back before they are given. It raises InputError if they cannot hold these
    rules exactly.
    """
    editing = _Editing(path, RulesFile.read(path), rules, renamed or {}, mark)
    books = [edited for source in editing.file.books if (edited := editing.book(source))]
    for toml in editing.toml_attempts():
        files = [*toml, *books]
        with suppress(InputError):
            read = RulesFile.read(path, {each.source: each.content for each in files})
            if is_same_game(read.checked(Rules), rules):
                return files
    message = say(
        "{file} cannot be edited to hold exactly these rules. Save them as a new file instead.",
        file=printable(os.fspath(path)),
    )
    raise InputError(message)


def rules_text(rules: Rules, template: str = "") -> str:
    """The rules as one TOML file: an edit of the template if that can be, or else written anew."""
    with suppress(InputError, TOMLKitError, tomllib.TOMLDecodeError):
        text = edited_toml(template, Rules(**tomllib.loads(template))._keys(), rules._keys(), {})
        if is_same_game(Rules(**tomllib.loads(text)), rules):
            return text
    if not is_same_game(Rules(**tomllib.loads(text := new_toml(rules))), rules):
        raise RuntimeError(f"These rules do not read back as they were written:\n{text}")
    return text


def is_same_game(one: Rules, other: Rules) -> bool:
    """The fingerprint adds the order of the cards and series, which decides their luck."""
    return (one.model_dump(), one.fingerprint) == (other.model_dump(), other.fingerprint)


class _Share(NamedTuple):
    """Some rules, split between the places that hold them."""

    tables: dict[str, dict[Key, BaseModel]]
    toml: dict[str, Any]


def _shares(file: RulesFile, after: Rules, renamed: Renamed) -> tuple[_Share, _Share]:
    """A character's own series stay where they are. New ones join them, or else the character."""
    try:
        before = file.checked(Rules)
    except InputError:
        with suppress(ShapeError):
            return _Share({}, as_written(file, with_defaults=True)), _Share({}, after._keys())
        raise
    rows = (
        {record.key for record in file.tables["series"].records}
        if "series" in file.tables
        else set()
    )
    old = [key for key in entries_of(before, "series") if len(key) > 2]
    new = [key for key in entries_of(after, "series") if len(key) > 2]
    old_in_rows = {key for key in old if key in rows or "characters" in file.tables}
    owners = {new_key(key, renamed)[1] for key in old_in_rows}
    in_toml = {new_key(key, renamed) for key in old if key not in old_in_rows}
    new_in_rows = {
        key
        for key in new
        if "characters" in file.tables or (key[1] in owners and key not in in_toml)
    }
    if new_in_rows and "series" not in file.tables:
        message = say(
            "{name} cannot have series of its own while the characters are in a spreadsheet and "
            "the series are not. Move the series to one too, or save the rules as a new file.",
            name=shown(min(new_in_rows)[1]),
        )
        raise InputError(message)
    return _share(file, before, old_in_rows), _share(file, after, new_in_rows)


def _share(file: RulesFile, rules: Rules, own_in_rows: set[Key]) -> _Share:
    tables = {
        table: {
            key: entry
            for key, entry in entries_of(rules, table).items()
            if len(key) <= 2 or key in own_in_rows
        }
        for table in file.tables
    }
    characters = {
        name: entry.model_copy(
            update={
                "series": {
                    own: each
                    for own, each in entry.series.items()
                    if ("characters", name, "series", own) not in own_in_rows
                }
            }
        )
        for name, entry in rules.characters.items()
    }
    keys = rules._keys() | {"characters": characters}
    return _Share(tables, {key: value for key, value in keys.items() if key not in tables})


class _Editing:
    def __init__(
        self,
        path: str | os.PathLike[str],
        file: RulesFile,
        rules: Rules,
        renamed: Renamed,
        mark: bool,
    ) -> None:
        self._path, self.file, self._rules = path, file, rules
        self._renamed, self._mark = renamed, mark
        self._old, self._new = _shares(file, rules, renamed)

    def toml_attempts(self) -> Iterator[list[EditedFile]]:
        """The TOML file, if it changes: first edited, then written anew."""
        if is_spreadsheet(self._path):
            yield []
            return
        source, text = existing(Path(self._path)).resolve(), self.file.source.text
        original = source.read_bytes()
        with suppress(TOMLKitError):
            edited = edited_toml(text, self._old.toml, self._new.toml, self._renamed)
            is_same = edited.rstrip("\n") == text.rstrip("\n")
            yield [] if is_same else [EditedFile(source, encoded_like(original, edited))]
        keys = tomllib.loads(text)
        named = {key: keys[key] for key in keys if key.casefold() in self.file.tables}
        loss = say(
            "{file} would be written anew, without its comments and layout.",
            file=printable(self.file.source.name),
        )
        yield [
            EditedFile(source, encoded_like(original, new_toml(named | self._new.toml)), (loss,))
        ]

    def book(self, source: Path) -> EditedFile | None:
        book = self.file.books[source]
        tables = {
            key: each for key, each in self.file.tables.items() if self.file.book_of(each) is book
        }
        edits = dict(self._new_sheets(book)) if is_spreadsheet(self._path) else {}
        removed: dict[str, set[int]] = {}
        for key, table in tables.items():
            editor = CellEdits(table, self._mark)
            if cells := editor.of(self._old.tables[key], self._new.tables[key], self._renamed):
                edits[table.sheet.name], removed[table.sheet.name] = cells, editor.removed
        if not edits:
            return None
        if book.format == "csv":
            return EditedFile(source, CsvFile(book.content, is_header).edited(edits[""]))
        if book.format == "xlsx":
            return _edited_xlsx(source, book, list(tables.values()), edits, removed)
        copy = RulesFile.read(self._path, {source: workbook_with(book.sheets)})
        edited = _Editing(self._path, copy, self._rules, self._renamed, self._mark).book(source)
        loss = say(
            "{file} is an .ods workbook, which the lab cannot write. The copy is an .xlsx workbook "
            "with the values of its sheets, but not their formulas, formatting and pictures.",
            file=printable(book.sheets[0].file),
        )
        return edited and edited._replace(losses=(loss,))

    def _new_sheets(self, book: Book) -> Iterator[tuple[str, dict[Position, Edit]]]:
        """For the first cards or tokens of a workbook that had none."""
        for key, layout in LAYOUTS.items():
            if key not in self.file.tables and (rows := rows_of(self._rules, layout)):
                cells = {(1, at): Edit(column.term.said()) for at, column in enumerate(rows[0], 1)}
                for row, values in enumerate(rows, 2):
                    for at, value in enumerate(values.values(), 1):
                        cells[row, at] = Edit(value, marked=self._mark and value is not None)
                empty = (sheet.name for sheet in book.sheets if SHEETS.exactly(sheet.name) == key)
                yield next(empty, layout.term.said()), cells


def _edited_xlsx(
    source: Path, book: Book, tables: list[Table], edits: Edits, removed: Mapping[str, set[int]]
) -> EditedFile:
    """A rule's formula that reads a changed cell would change the game, so it gives way too."""
    from ..._base.spreadsheets.xlsx_editing import XlsxFile

    xlsx, sheets = XlsxFile(book.content, book.sheets), {sheet.name: sheet for sheet in book.sheets}
    read = {cell for table in tables for cell in _cells_read(table)}
    while outdated := xlsx.outdated(edits) & read:
        for name, at in sorted(outdated):
            cell = sheets[name].cells.get(at)
            edits.setdefault(name, {})[at] = Edit(cell and cell.value)
    losses = tuple(
        _lost_formula(sheets[name], at)
        for name in edits
        if name in sheets
        for at in sorted(edits[name].keys() & sheets[name].formulas.keys())
        if at[0] not in removed.get(name, ())
    )
    return EditedFile(source, xlsx.edited(edits), losses)


def _cells_read(table: Table) -> Iterator[tuple[str, Position]]:
    for row in [table.header.row, *(row for record in table.records for row in record.rows)]:
        for column in table.header.columns:
            cell = table.sheet.cells.get((row, column))
            yield table.sheet.name, table.sheet.as_saved(cell.origin if cell else (row, column))


def _lost_formula(sheet: Sheet, position: Position) -> str:
    message = say(
        "the formula {formula} would give way to a value.", formula=shown(sheet.formulas[position])
    )
    return listing([Remark(sheet, position, message)])
