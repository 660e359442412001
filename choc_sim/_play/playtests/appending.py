"""Adds a game to a log in CSV, the way that the log is kept."""

import math
import os
from collections.abc import Collection, Iterator
from datetime import date
from pathlib import Path
from threading import Lock

from ..._base.errors import InputError
from ..._base.files import existing, is_workbook, write_atomically
from ..._base.messages import say, say_number
from ..._base.names import printable
from ..._base.spreadsheets.books import read_book
from ..._base.spreadsheets.cells import Edit, Value, tidied
from ..._base.spreadsheets.csv_file import CsvFile
from .columns import (
    ABANDONED,
    CHARACTER,
    DATE,
    DRAW,
    HEADERS,
    LIFE,
    PLAYER,
    ROUNDS,
    SEAT,
    STARTER,
    STARTS,
    TURNS,
    WINNER,
    WORDS,
    Column,
    is_nothing,
    log_header,
    title_of,
)
from .log import Game
from .reading import Seat, Table

_ONE_AT_A_TIME = Lock()


def append_game(
    path: str | os.PathLike[str], game: Game, characters: Collection[str], day: date | None = None
) -> None:
    """Create the log if need be. `characters` are those of the rules.

    The game's seats are in playing order, and its length is in turns. An existing log gets new
    columns only for seats that it lacks.
    """
    file = existing(Path(path)).resolve()
    with _ONE_AT_A_TIME:
        is_new = not (file.exists() and file.stat().st_size)
        book = (
            None
            if is_workbook(file)
            else read_book(path, HEADERS.meaning, _empty_log() if is_new else None)
        )
        if not book or book.format != "csv":
            message = say(
                "{file} is a workbook, and games can be added only to a CSV file. Name one.",
                file=os.fspath(path),
            )
            raise InputError(printable(message))
        table = Table(log_header(book), characters)
        header, (last_row, last_column) = table.header, table.header.sheet.extent()
        values = dict(_values(table, game, day or date.today()))
        needed = {CHARACTER, PLAYER} if table.of_kind(PLAYER) else {CHARACTER}
        added = [each for each in values if each.kind in needed and each not in table.places]
        places = table.places | {each: at for at, each in enumerate(added, last_column + 1)}
        edits = {(header.row, places[each]): Edit(_title(table, each)) for each in added}
        edits |= {(last_row + 1, at): Edit(values.get(column)) for column, at in places.items()}
        write_atomically(file, CsvFile(book.content, HEADERS.meaning).edited(edits))


def _empty_log() -> bytes:
    seats = [Column(kind, seat) for seat in (1, 2) for kind in (PLAYER, CHARACTER)]
    columns = [Column(DATE), *seats, Column(WINNER), Column(TURNS), Column(LIFE)]
    # Where decimals have a comma, spreadsheets expect semicolons.
    separator = ";" if "," in say_number(0.5, ".1f") else ","
    return f"{separator.join(map(title_of, columns))}\r\n".encode("utf-8-sig")


def _title(table: Table, column: Column) -> str:
    """That of the log's own first seat with another number, where that reads right."""
    at = table.places[table.of_kind(column.kind)[0]]
    meant = table.header.columns[at]._replace(seat=column.seat)
    own = table.header.title(at).replace(str(table.header.columns[at].seat), str(column.seat))
    return own if HEADERS.meaning(own) == meant else title_of(meant)


def _values(table: Table, game: Game, day: date) -> Iterator[tuple[Column, Value | None]]:
    has_names = game.players and table.of_kind(PLAYER)
    names = [tidied(name).strip() for name in game.players] if has_names else []
    seats = [
        Seat(at + 1, character, names[at] if names else "")
        for at, character in enumerate(game.characters)
    ]
    yield Column(DATE), day.isoformat()
    for seat in seats:
        yield Column(PLAYER, seat.number), seat.player
        yield Column(CHARACTER, seat.number), seat.character
        yield Column(STARTS, seat.number), int(seat.number == 1)
    for column in table.of_kind(STARTER):
        yield column, _pointer(table, column, seats, 0)
    for column in table.winners:
        yield (
            column,
            _draw() if game.winner is None else _pointer(table, column, seats, game.winner),
        )
    yield Column(TURNS), game.length
    if game.length and len(seats) == 2:  # With more, those who have lost skip their turns.
        yield Column(ROUNDS), math.ceil(game.length / 2)
    if game.winner is not None:
        yield Column(LIFE), game.life
        yield Column(LIFE, game.winner + 1), game.life


def _pointer(table: Table, column: Column, seats: list[Seat], at: int) -> str:
    """A text that will be read back as this seat and no other."""
    seat = seats[at]
    label = title_of(Column(PLAYER, seat.number))
    texts = {PLAYER: seat.player, CHARACTER: seat.character, SEAT: str(seat.number)}
    for text in [texts[column.way]] if column.way else texts.values():
        found = set[int]().union(*table.pointed_at(text, column.way, seats).values())
        if found == {at} and not is_nothing(text) and WORDS.meaning(text) not in (DRAW, ABANDONED):
            return text
    return label


def _draw() -> str:
    return say("draw") if WORDS.meaning(say("draw")) == DRAW else DRAW
