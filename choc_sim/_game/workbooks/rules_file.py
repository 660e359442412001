"""Gathers rules from a workbook, or from a TOML file and the tables that it names.

It knows the cell of every value, so that the rules' own checks can point at one.
"""

import os
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, Self, TypeVar

from ..._base import limits
from ..._base.errors import InputError
from ..._base.files import existing, is_spreadsheet, read_toml
from ..._base.messages import all_of, say, say_count
from ..._base.mistakes import MOST_LISTED, Input, Key, Mistake, MistakesError
from ..._base.names import fold, nearest, printable, shown, spelling
from ..._base.spreadsheets.books import Book, read_book
from ..._base.spreadsheets.cells import Remark, Sheet, listing
from ..._base.spreadsheets.headers import Header
from . import TABLES
from .advice import refusal, undeclared_tokens
from .entries import KIND_AS_SENTENCE, folded, nested
from .layouts import LAYOUTS, NAME, OWNER, SHEETS, Column, Layout, is_header
from .reading import Record, Table, header_for, loosely

Made = TypeVar("Made")

_REQUIRED = ("game", "series", "characters")
# What stands in for the rest of the game, so that one table can be checked alone.
_ANY_GAME = {
    "start_life": 1,
    "hand_size": 0,
    "mana_pool": 0,
    "power_cost": 1,
    "rolls": 1,
    "extra_rolls": 1,
}
_ANY_CHARACTER: dict[str, Any] = {"power": {}, "defence": [{}] * 6}


class RulesFile:
    def __init__(self, source: Input, contents: Mapping[Path, bytes]) -> None:
        self.source, self._contents = source, contents
        self.keys: dict[str, Any] = {}
        """As one TOML file would have them."""
        self.books: dict[Path, Book] = {}
        self.tables: dict[str, Table] = {}
        self._mistakes: list[Remark] = []
        self._toml_mistakes: list[Mistake] = []
        self._doubtful: set[Key] = set()
        self._notes: list[Remark] = []

    @classmethod
    def read(
        cls, path: str | os.PathLike[str], contents: Mapping[Path, bytes] | None = None
    ) -> Self:
        """`contents` stand in for some files on the disk, given by their resolved paths."""
        contents = contents or {}
        if is_spreadsheet(path):
            return cls._from_book(path, contents)._with_whole_game()
        return cls.from_toml(*read_toml(path, contents.get(_resolved(path))), contents)

    @classmethod
    def from_toml(
        cls, keys: Mapping[str, Any], source: Input, contents: Mapping[Path, bytes] | None = None
    ) -> Self:
        file = cls(source, contents or {})
        for key, value in keys.items():
            if fold(key) in TABLES and isinstance(value, str) and fold(key) not in file.tables:
                try:
                    file._take(file._open(source.folder / value), LAYOUTS[fold(key)])
                except InputError as error:
                    file._toml_mistakes.append(Mistake((key,), str(error)))
                    file._doubtful.add((fold(key),))
            else:
                file.keys[key] = value
        file._refuse_to_part_series_from_characters()
        file._assemble()
        return file

    @classmethod
    def read_part(cls, path: str | os.PathLike[str]) -> Self:
        """As `read`, but a file with a single table gets stand-ins for the rest of the game."""
        file = cls._from_book(path, {})
        if not file.is_part:
            return file._with_whole_game()
        (table,) = file.tables.values()
        owners = [str(record.key[1]) for record in table.records if len(record.key) > 2]
        characters = {name: dict(_ANY_CHARACTER) for name in owners or ["anybody"]}
        stand_ins = {
            "game": _ANY_GAME,
            "series": {},
            "characters": characters,
            "tokens": file._assume_tokens(),
        }
        file.keys = {key: value for key, value in stand_ins.items() if key not in file.tables}
        file._assemble()
        return file

    @property
    def is_part(self) -> bool:
        return len(self.tables) == 1 and "game" not in self.tables

    def checked(self, make: Callable[..., Made]) -> Made:
        """What `make` makes of the keys. Raises one error, with each mistake's cell or line."""
        found: tuple[Mistake, ...] = ()
        try:
            made = make(**self.keys)
        except MistakesError as error:
            found = error.mistakes
        in_cells, in_toml = list(self._mistakes), list(self._toml_mistakes)
        for mistake in found:
            if not self._follows_from_another(mistake):
                if remark := self._at_its_cell(mistake):
                    in_cells.append(remark)
                else:
                    in_toml.append(mistake)
        parts = [str(self.source.error(in_toml))] if in_toml else []
        if parts or in_cells:
            raise InputError("\n".join(filter(None, [*parts, listing(in_cells)])))
        return made

    def notes(self) -> list[str]:
        """What was passed over or inferred, each with its file."""
        notes = [*self._notes, *(note for table in self.tables.values() for note in table.notes)]
        return [listing([note]) for note in notes]

    def book_of(self, table: Table) -> Book:
        return next(book for book in self.books.values() if book.sheets[0].file == table.sheet.file)

    @classmethod
    def _from_book(cls, path: str | os.PathLike[str], contents: Mapping[Path, bytes]) -> Self:
        file = cls(Input(os.fspath(path)), contents)
        book = file._open(path)
        for key, header in _headers(book, list(LAYOUTS)).items():
            file.tables[key] = Table(LAYOUTS[key], header)
        used = {table.sheet.name for table in file.tables.values()}
        if names := [
            shown(sheet.name) for sheet in book.sheets if sheet.cells and sheet.name not in used
        ]:
            message = say_count(
                "the sheet {names} is passed over.",
                "the sheets {names} are passed over.",
                len(names),
                names=all_of(names),
            )
            file._notes.append(Remark(Sheet(file.source.name), None, message))
        if not file.tables:
            if len(book.sheets) == 1:
                _refuse_oversize(book.sheets[0])
            message = say(
                "{file} holds no table of the rules. A table has a row of headers, such as Name, "
                "Kind, Copies and Amount for cards. `choc-sim init` writes a workbook to start "
                "from.",
                file=printable(file.source.name),
            )
            raise InputError(message)
        return file

    def _with_whole_game(self) -> Self:
        if self.is_part:
            message = say(
                "{file} holds one table, not a whole game. Name it in a TOML rules file, in a line "
                "such as {table} = {name} above the first heading.",
                file=printable(self.source.name),
                table=next(iter(self.tables)),
                name=shown(Path(self.source.name).name),
            )
            raise InputError(message)
        for key in _REQUIRED:
            if key not in self.tables:
                message = say(
                    "the sheet {name} is missing. Copy it from the workbook that `choc-sim init` "
                    "writes.",
                    name=shown(SHEETS.said(key)),
                )
                self._mistakes.append(Remark(Sheet(self.source.name), None, message))
                self._doubtful.add((key,))
        self._assemble()
        return self

    def _open(self, path: str | os.PathLike[str]) -> Book:
        if (resolved := _resolved(path)) not in self.books:
            name = _as_typed(Path(path))
            self.books[resolved] = read_book(name, is_header, self._contents.get(resolved))
        return self.books[resolved]

    def _take(self, book: Book, layout: Layout) -> None:
        """A file with a single sheet is taken at its word."""
        sheets = [sheet for sheet in book.sheets if sheet.cells] or book.sheets
        header = (
            _header(sheets[0], layout)
            if len(sheets) == 1
            else _headers(book, [layout.key]).get(layout.key)
        )
        if not header:
            message = say(
                "{file} has no sheet {name}. Give that name to the sheet that holds this table.",
                file=printable(sheets[0].file),
                name=shown(layout.term.said()),
            )
            raise InputError(message)
        self.tables[layout.key] = Table(layout, header)

    def _refuse_to_part_series_from_characters(self) -> None:
        """Characters that are taken from a workbook would silently lose their own series."""
        if "characters" not in self.tables or "series" in self.tables:
            return
        with suppress(InputError):
            header = _headers(self.book_of(self.tables["characters"]), ["series"]).get("series")
            for record in Table(LAYOUTS["series"], header).records if header else ():
                if header and len(record.key) > 2:
                    message = say(
                        "{name} has series of its own here, which the rules would lack. Take the "
                        "series from this workbook too.",
                        name=shown(record.key[1]),
                    )
                    self._mistakes.append(
                        Remark(header.sheet, (record.rows[0], min(header.columns)), message)
                    )

    def _sentences(self) -> Iterator[tuple[Table, Record, Key]]:
        for table in self.tables.values():
            for record in table.records[: limits.CARD_TYPES * limits.SERIES]:
                for path, value in list(record.values.items()):
                    is_ability = path[-1] == "does" or path[-2:-1] == ("on",)
                    if is_ability and len(value) <= limits.SENTENCE_LENGTH:
                        yield table, record, path

    def _assume_tokens(self) -> dict[str, Any]:
        tokens: tuple[str, ...] = ()
        if "tokens" not in self.tables:
            for _, record, path in self._sentences():
                tokens += undeclared_tokens(record.values[path], tokens)
        if tokens:
            message = say("the rules will need these tokens: {names}.", names=all_of(tokens))
            self._notes.append(Remark(Sheet(self.source.name), None, message))
        return {name: {} for name in tokens}

    def _assemble(self) -> None:
        """Put the tables' values among the keys, but for those that are refused."""
        self._check_sentences()
        for key in (key for key in LAYOUTS if key in self.tables):
            records = self.tables[key].records
            if key == "game":
                self.keys |= {"game": {}} | nested(records[0].values)
            else:
                self.keys[key] = {
                    record.key[1]: _entry(key, record) for record in records if len(record.key) == 2
                }
        if "series" in self.tables:
            self._give_own_series(self.tables["series"])
        for table in self.tables.values():
            self._mistakes += table.mistakes
            self._doubtful |= table.doubtful
        if "cards" in self.tables:
            self._note_cards_without_amount(self.tables["cards"])

    def _check_sentences(self) -> None:
        declared = self.keys.get(spelling("tokens", self.keys) or "")
        tokens = tuple(declared) if isinstance(declared, Mapping) else ()
        if "tokens" in self.tables:
            tokens = tuple(str(record.key[1]) for record in self.tables["tokens"].records)
        for table, record, path in self._sentences():
            if len(table.mistakes) < MOST_LISTED and (
                message := refusal(table, record, path, tokens[: limits.TOKENS])
            ):
                table.refuse(record, path, message)
                del record.values[path]

    def _give_own_series(self, table: Table) -> None:
        characters = self.keys.get(spelling("characters", self.keys) or "")
        if not isinstance(characters, dict):
            return
        owners = {loosely(name): name for name in characters if isinstance(characters[name], dict)}
        common = {loosely(name): name for name in self.keys["series"]}
        for record in (record for record in table.records if len(record.key) > 2):
            written, name = str(record.key[1]), str(record.key[3])
            if not (owner := owners.get(loosely(written))):
                message = say(
                    "{name} is not a character. {choices}",
                    name=shown(written),
                    choices=nearest(written, characters),
                )
                table.refuse(record, OWNER, message)
                continue
            name = common.get(loosely(name), name)
            own = characters[owner].setdefault(
                spelling("series", characters[owner]) or "series", {}
            )
            if not isinstance(own, dict) or spelling(name, own):
                table.refuse(
                    record, NAME, say("the TOML file gives this series too. Keep one of the two.")
                )
            else:
                record.key = ("characters", owner, "series", name)
                own[name] = nested(record.values)

    def _note_cards_without_amount(self, table: Table) -> None:
        cards = (card for card in table.records if card.values.get(("kind",)) in KIND_AS_SENTENCE)
        if names := [shown(card.key[1]) for card in cards if ("amount",) not in card.values]:
            message = say(
                "the column {column} gives no number for {cards}. The baseline bots choose between "
                "cards by that number, so move it there from the effect where you can.",
                column=table.title(("amount",)),
                cards=all_of(names),
            )
            self._notes.append(Remark(table.sheet, None, message))

    def _follows_from_another(self, mistake: Mistake) -> bool:
        key = folded(mistake.key)
        return any(key[: len(other)] == other[: len(key)] for other in map(folded, self._doubtful))

    def _at_its_cell(self, mistake: Mistake) -> Remark | None:
        key = folded(mistake.key)
        holders = [
            (table, record)
            for table in self.tables.values()
            for record in table.records
            if key[: len(record.key)] == folded(record.key) and (record.key or key[0] not in TABLES)
        ]
        if holders:
            table, record = max(holders, key=lambda holder: len(holder[1].key))
            return Remark(
                table.sheet, table.place(record, mistake.key[len(record.key) :]), mistake.message
            )
        if key and key[0] in self.tables:
            return Remark(self.tables[str(key[0])].sheet, None, mistake.message)
        return None


def _resolved(path: str | os.PathLike[str]) -> Path:
    try:
        return existing(Path(path)).resolve()
    except (OSError, ValueError):  # Reading it will say what is wrong.
        return Path(path)


def _as_typed(path: Path) -> Path:
    return path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path


def _entry(table: str, record: Record) -> dict[str, Any]:
    entry = nested(record.values)
    if table == "characters":
        faces = entry.get("defence", {})
        entry |= {
            "power": entry.get("power", {}),
            "defence": [faces.get(at, {}) for at in range(6)],
        }
    return entry


def _headers(book: Book, wanted: list[str]) -> dict[str, Header[Column]]:
    """The sheet of each table: the one that has its name, or else the one that has its headers."""
    named: dict[str | None, list[Sheet]] = {}
    # Beside "Cards", "Cards (old)" is another sheet.
    exact = {SHEETS.exactly(sheet.name) for sheet in book.sheets}
    for sheet in (sheet for sheet in book.sheets if sheet.cells or sheet.oversize):
        key = SHEETS.exactly(sheet.name) or SHEETS.meaning(sheet.name)
        is_spare = key in exact and not SHEETS.exactly(sheet.name)
        named.setdefault(None if is_spare else key, []).append(sheet)
    # A sheet named "Rules" may hold the rulebook's prose.
    named["game"] = [sheet for sheet in named.get("game", []) if header_for(sheet, LAYOUTS["game"])]
    sorts = [(sheet, _sort_of(sheet)) for sheet in named.get(None, [])]
    headers = {}
    for key in wanted:
        sheets = named.get(key) or [sheet for sheet, sort in sorts if sort == key]
        if len(sheets) > 1:
            message = say(
                "{file}: the sheets {sheets} could each hold the table {name}. Give that name to "
                "the one that counts, and an unrelated name to the others.",
                file=printable(sheets[0].file),
                sheets=all_of(shown(sheet.name) for sheet in sheets),
                name=shown(SHEETS.said(key)),
            )
            raise InputError(message)
        if sheets:
            headers[key] = _header(sheets[0], LAYOUTS[key])
    return headers


def _sort_of(sheet: Sheet) -> str | None:
    """Which table its headers make it, if any."""
    known = {}
    for key, layout in LAYOUTS.items():
        columns = header.columns.values() if (header := header_for(sheet, layout)) else ()
        if sum(column.path[0] in layout.telling for column in columns) > 2 * (key == "game"):
            known[key] = len(columns)
    return max(reversed(known), key=known.__getitem__, default=None)


def _header(sheet: Sheet, layout: Layout) -> Header[Column]:
    _refuse_oversize(sheet)
    if not (header := header_for(sheet, layout)):
        titles = [column.term.said() for column in layout.columns if column.help]
        message = say(
            "no row of headers was found. It needs {name}, and may have {others}.",
            name=shown(titles[0]),
            others=all_of(map(shown, titles[1:])),
        )
        raise InputError(listing([Remark(sheet, None, message)]))
    return header


def _refuse_oversize(sheet: Sheet) -> None:
    if sheet.oversize:
        raise InputError(listing([Remark(sheet, None, sheet.oversize)]))
