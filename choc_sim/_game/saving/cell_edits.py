"""Works out which cells must change for a sheet to hold other things."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import count, islice, product, takewhile

from pydantic import BaseModel

from ..._base.messages import say
from ..._base.mistakes import Key
from ..._base.spreadsheets.cells import Cell, Edit, Position, Value
from ..workbooks import forms
from ..workbooks.entries import Values, cell_value, folded, names_in, restates_kind, values_of
from ..workbooks.layouts import CARDS, NAME, Column
from ..workbooks.reading import COUNT, Record, Table
from ..workbooks.terms import WORDS
from .renaming import Renamed, surviving


class CellEdits:
    """No row is ever inserted or shifted, so that formulas and pictures keep their cells.

    A new thing takes the first empty row below the others, and a removed one leaves its row empty.
    """

    def __init__(self, table: Table, mark: bool) -> None:
        self._table, self._sheet, self._mark = table, table.sheet, mark
        self._columns = dict(table.columns)
        self._holders = {column.path: column for column in table.header.columns.values()}
        self._next_column = count(self._sheet.extent()[1] + 1)
        self._has_counts = any(COUNT in card.places for card in table.records) or not table.records
        self._own_columns = _own_columns(table)
        self.removed: set[int] = set()
        """The rows of the things that are gone."""
        self._edits: dict[Position, Edit] = {}
        self._changes: dict[int, list[str]] = {}

    def of(
        self, before: Mapping[Key, BaseModel], after: Mapping[Key, BaseModel], renamed: Renamed
    ) -> dict[Position, Edit]:
        """By their positions in the file."""
        by_key = {folded(record.key): record for record in self._table.records}
        old_keys = surviving(list(before), list(after), renamed)
        records = {key: by_key[folded(old)] for key, old in old_keys.items()}
        self.removed = _rows(self._table.records) - _rows(records.values())
        copies = self._rows_needed(after, records)
        rows = self._place(list(after), records, copies)
        for key, entry in after.items():
            record = records.get(key)
            if (
                not record
                or key != old_keys[key]
                or values_of(entry) != values_of(before[old_keys[key]])
            ):
                self._write(key, entry, record, rows[key], is_by_copy=key in copies)
        self._complete_counts(rows)
        if self._mark and not self._sheet.name:
            self._list_changes()
        return {
            self._sheet.as_saved(at): edit._replace(
                like=edit.like and self._sheet.as_saved(edit.like)
            )
            for at, edit in self._edits.items()
        }

    def _rows_needed(
        self, after: Mapping[Key, BaseModel], records: Mapping[Key, Record]
    ) -> dict[Key, int]:
        """For the cards that have a row for each copy."""
        if self._table.layout is not CARDS:
            return {}
        return {
            key: values_of(card)[COUNT]
            for key, card in after.items()
            if not self._has_counts
            or (
                key in records
                and records[key].values[COUNT] > 1 == self._stated_count(records[key])
            )
        }

    def _stated_count(self, card: Record) -> object:
        return forms.COPIES.read(self._sheet.cells[card.places[COUNT]])

    def _place(
        self, keys: list[Key], records: Mapping[Key, Record], copies: Mapping[Key, int]
    ) -> dict[Key, list[int]]:
        """The rows of each thing. Those that are out of order move, with all their columns."""
        rows: dict[Key, list[int]] = {key: [] for key in keys}
        needed = {key: max(1, copies.get(key, 1)) for key in keys}
        last: dict[Key, float] = {}
        for key in keys:
            stays = key in records and records[key].rows[0] > last.get(key[:-1], 0)
            last[key[:-1]] = records[key].rows[0] if stays else float("inf")
            if stays:
                rows[key] += records[key].rows[: needed[key] if key in copies else None]
        kept = {row for each in rows.values() for row in each}
        vacated = _rows(self._table.records) - kept
        for row in vacated:
            self._edits |= {(row, at): Edit(None, marked=self._mark) for at in self._cells(row)}
        bottom = max(kept, default=self._table.header.row)
        free = (row for row in count(bottom + 1) if row in vacated or not self._cells(row))
        for key in keys:
            for row in islice(free, max(0, needed[key] - len(rows[key]))):
                sources = records[key].rows if key in records else []
                if sources:
                    self._copy_row(
                        sources[min(len(rows[key]), len(sources) - 1)],
                        row,
                        len(rows[key]) >= len(sources),
                    )
                elif kept:
                    self._edits |= {
                        (row, at): Edit(None, (bottom, at)) for at in self._cells(bottom)
                    }
                rows[key].append(row)
        return rows

    def _cells(self, row: int) -> dict[int, Cell]:
        cells = self._sheet.rows.get(row, {})
        return {at: cell for at, cell in cells.items() if at in self._own_columns}

    def _copy_row(self, source: int, row: int, is_new: bool) -> None:
        for at, cell in self._cells(source).items():
            self._edits[row, at] = Edit(cell.value, cell.origin, marked=self._mark and is_new)

    def _write(
        self, key: Key, entry: BaseModel, record: Record | None, rows: list[int], is_by_copy: bool
    ) -> None:
        values = names_in(key) | values_of(entry)
        if is_by_copy:
            values[COUNT] = min(values[COUNT], 1)
        changed = list(self._changed(key, entry, record, values))
        if is_by_copy and values[COUNT] and not self._has_counts:
            changed = [path for path in changed if path != COUNT]
        columns = {self._holder(path, record) for path in changed}
        if not record:
            columns |= {
                each for each in self._holders.values() if each.form in (forms.FACE, forms.DEFENCE)
            }
        for column in sorted(columns, key=self._table.layout.columns.index):
            paths = [path for path in values if self._holder(path, record) is column]
            for row in rows:
                self._set(row, column, cell_value(column, paths, values))

    def _changed(
        self, key: Key, entry: BaseModel, record: Record | None, values: Values
    ) -> Iterator[Key]:
        known = names_in(record.key) | record.values if record else {}
        if record and known.get(NAME) != values.get(NAME) and ("pattern",) not in record.places:
            known.pop(("pattern",), None)  # It followed from the old name.
        if record and COUNT in record.places:
            known[COUNT] = self._stated_count(record)
        yield from (path for path in known if path in values and known[path] != values[path])
        yield from (
            path for path in names_in(key) | values_of(entry, stated=True) if path not in known
        )
        if restates_kind(values):
            yield ("does",)

    def _holder(self, path: Key, record: Record | None) -> Column:
        """The column that gave this value, or the narrowest that can take it, or a new one."""
        if record and (at := record.places.get(path)):
            first = self._table.header.columns.get(at[1])
            # In faces that are merged, the value stands under the first of them.
            if first and first.path == path[: len(first.path)]:
                return first
        starts = (path[:length] for length in range(len(path), 0, -1))
        return next(
            (self._holders[start] for start in starts if start in self._holders), None
        ) or self._table.layout.column(path)

    def _set(self, row: int, column: Column, value: Value | None) -> None:
        if column.path not in self._columns:
            self._columns[column.path] = self._add_column(column.term.said())
        at = (row, self._columns[column.path])
        cell, earlier = self._sheet.cells.get(at), self._edits.get(at)
        old = earlier.value if earlier else cell and cell.value
        if str(old) != str(value):
            self._edits[at] = Edit(value, earlier and earlier.like, self._mark)
            title = self._table.header.title(at[1]) or column.term.said()
            change = say(
                "{column}: {old} → {new}",
                column=title,
                old="" if old is None else old,
                new="" if value is None else value,
            )
            self._changes.setdefault(row, []).append(change)

    def _add_column(self, title: str) -> int:
        row, at = self._table.header.row, next(self._next_column)
        self._edits[row, at] = Edit(title, like=(row, max(self._table.header.columns)))
        return at

    def _complete_counts(self, rows: Mapping[Key, list[int]]) -> None:
        """A card of no copies needs a count, and then so does each row that is one copy."""
        at = self._columns.get(COUNT)
        if (
            at
            and not self._has_counts
            and any(edit.value == 0 for (_, column), edit in self._edits.items() if column == at)
        ):
            for row in (row for each in rows.values() for row in each):
                if self._edits.get((row, at), Edit(None)).value is None:
                    self._edits[row, at] = Edit(1)

    def _list_changes(self) -> None:
        """A CSV file has no colours, so a last column tells what changed."""
        if self._changes:
            at = self._add_column(WORDS.said("changed"))
            self._edits |= {
                (row, at): Edit(" | ".join(each)) for row, each in self._changes.items()
            }


def _own_columns(table: Table) -> set[int]:
    """What lies beyond a column without a header is no part of the table, and stays where it is."""
    own = set(table.header.columns)
    for start, step in product(table.header.columns, (-1, 1)):
        own.update(takewhile(table.header.title, count(start + step, step)))
    return own


def _rows(records: Iterable[Record]) -> set[int]:
    return {row for record in records for row in record.rows}
