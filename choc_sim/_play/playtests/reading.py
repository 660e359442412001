"""Reads a log of real games. A cell that could mean two things is refused, never guessed at."""

import os
import re
from collections.abc import Collection, Mapping
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple, NoReturn
from unicodedata import normalize

from ..._base import limits
from ..._base.errors import InputError
from ..._base.messages import any_of, say, say_count, to_say
from ..._base.mistakes import MOST_LISTED, Input
from ..._base.names import fold, near_spelling, nearest, shown, spelling
from ..._base.spreadsheets.books import read_book
from ..._base.spreadsheets.cells import Cell, letters, tidied
from ..._base.spreadsheets.headers import Header, unaccented
from .columns import (
    ABANDONED,
    CHARACTER,
    DRAW,
    HEADERS,
    LIFE,
    NO,
    OTHER,
    PLAYER,
    RESULT,
    ROUNDS,
    SEAT,
    SEATS,
    STARTER,
    STARTS,
    TURNS,
    WAYS,
    WINNER,
    WORDS,
    YES,
    Column,
    is_nothing,
    log_header,
    title_of,
)
from .log import Game, Log, Unit

_TICKS = set("*✓✔✗✘\N{MULTIPLICATION SIGN}")
_UNIT_AFTER = re.compile(r"(?<=\d) ?(turns?|tours?|rounds?|pv|hp|vies?|life|lives)$", re.IGNORECASE)
_IMPOSSIBLE_LENGTH = to_say(
    "a game cannot last {value:,}. Write a number from 1 to {most:,}, or leave the cell empty."
)
_IMPOSSIBLE_LIFE = to_say(
    "the winner cannot have {value:,} life left. Check who won, and write a number from 1 to "
    "{most:,}, or leave the cell empty."
)


def read_log(
    path: str | os.PathLike[str],
    characters: Collection[str],
    *,
    is_ordered: bool = True,
    unit: Unit | None = None,
    sheet: str | None = None,
) -> Log:
    """`characters` are those of the rules."""
    header = log_header(read_book(path, HEADERS.meaning), sheet)
    table = Table(header, characters)
    games, unfinished, other_rows = {}, [], []
    for row, cells in header.rows():
        with suppress(_NotedError):
            line = _Line(table, row, cells)
            if not line.is_game:
                other_rows.append(row)
            elif game := line.game(is_ordered):
                games[row] = game
            else:
                unfinished.append(row)
        if len(table.mistakes) >= MOST_LISTED:
            break
    table.refuse()
    if not games:
        message = say("it holds no finished game. Add a row for each game, below the headers.")
        raise InputError(Input(header.sheet.file).listing([(0, message)]))
    idle = [at for at, column in header.columns.items() if column.kind == OTHER]
    return Log(
        list(games.values()),
        header.sheet.file,
        is_ordered,
        unit or ("rounds" if table.length == Column(ROUNDS) else "turns"),
        unit_is_stated=unit is not None,
        has_starters=table.has_starters,
        rows=list(games),
        unfinished=unfinished,
        other_rows=other_rows,
        other_columns=[header.name_of(at) for at in sorted([*header.others(), *idle])],
    )


@lru_cache(maxsize=4_096)
def bare(name: str) -> str:
    """What is left of a name without case, accents and punctuation."""
    plain = unaccented(fold(tidied(normalize("NFKC", name)))).replace("œ", "oe").replace("æ", "ae")
    return re.sub(r"[-_ '.,]+", " ", plain).strip() or plain


class Seat(NamedTuple):
    number: int
    """As in the headers."""
    character: str
    player: str


class UnknownCharacterError(InputError):
    """Among the mistakes of a log is a name that the rules lack."""


class _NotedError(Exception):
    """The row has a mistake, which its table has noted."""


class Table:
    """The columns of a log, and the mistakes that are found in it."""

    def __init__(self, header: Header[Column], characters: Collection[str]) -> None:
        self.header, self.characters = header, characters
        self.places = {column: at for at, column in header.columns.items()}
        self.mistakes = {
            remark.position or (header.row, 1): remark.message
            for remark in header.mistakes(HEADERS)
        }
        self._unknown: dict[str, list[tuple[int, int]]] = {}
        self._known: dict[str, str | None] = {}
        self._players: dict[str, str] = {}
        if any(row == header.row for row, _ in self.mistakes):
            self.refuse()  # The rows would be misread.
        if not self.of_kind(CHARACTER):
            self._take_players_for_characters()
        self.winners = self.of_kind(WINNER) or [Column(RESULT)]
        self.has_starters = bool(self.of_kind(STARTER) or self.of_kind(STARTS))
        self.length = next(iter(self.of_kind(TURNS) or self.of_kind(ROUNDS)), Column(TURNS))

    def of_kind(self, kind: str) -> list[Column]:
        return [column for column in self.places if column.kind == kind]

    def character(self, text: str) -> str | None:
        """Accents and punctuation count only where they tell two characters apart."""
        if text not in self._known:
            alike = [name for name in self.characters if bare(name) == bare(text)]
            self._known[text] = alike[0] if len(alike) == 1 else spelling(text, alike)
        return self._known[text]

    def player(self, text: str) -> str:
        """As the name was first spelt."""
        return self._players.setdefault(bare(text), text)

    def pointed_at(self, text: str, way: str, seats: list[Seat]) -> dict[str, set[int]]:
        """The seats that the text may stand for, by each way of reading it that fits."""
        label = HEADERS.exactly(f"{PLAYER} {text}") if len(text) == 1 else HEADERS.exactly(text)
        # A letter alone is a seat only where it cannot be a player's initial.
        if text.isalpha() and len(text) == 1 and self.of_kind(PLAYER):
            label = None
        number = label.seat if label and label.kind == PLAYER else None
        found = {
            PLAYER: {at for at, seat in enumerate(seats) if bare(seat.player) == bare(text)},
            CHARACTER: {
                at for at, seat in enumerate(seats) if seat.character == self.character(text)
            },
            SEAT: {at for at, seat in enumerate(seats) if seat.number == number},
        }
        fitting = {each: found[each] for each in WAYS if found[each]}
        if way in fitting:
            return {way: fitting[way]}
        # Whatever the header says, a seat may be named where a name would not do.
        return {each: found for each, found in fitting.items() if not way or each == SEAT}

    def note_unknown(self, text: str, position: tuple[int, int]) -> None:
        self._unknown.setdefault(text, []).append(position)

    def refuse(self) -> None:
        """Raise if there is any mistake."""
        mistakes = self.mistakes | {
            places[0]: self._no_such_character(text, len({row for row, _ in places}) - 1)
            for text, places in list(self._unknown.items())[:MOST_LISTED]
        }
        if mistakes:
            entries = ((0, self._placed(*at, mistakes[at])) for at in sorted(mistakes))
            kind = UnknownCharacterError if self._unknown else InputError
            raise kind(Input(self.header.sheet.file).listing(entries))

    def _placed(self, row: int, at: int, mistake: str) -> str:
        column, sheet = letters(at), self.header.sheet.name
        if sheet:
            return say(
                "sheet {sheet}, row {row}, column {column}: {mistake}",
                sheet=shown(sheet),
                row=row,
                column=column,
                mistake=mistake,
            )
        return say("row {row}, column {column}: {mistake}", row=row, column=column, mistake=mistake)

    def _no_such_character(self, text: str, more_rows: int) -> str:
        message = say(
            "the rules have no character {name}. {advice}",
            name=shown(text),
            advice=_nearest(text, self.characters),
        )
        again = say_count(
            "It is in {count:,} more row.", "It is in {count:,} more rows.", more_rows
        )
        return f"{message} {again}" if more_rows else message

    def _take_players_for_characters(self) -> None:
        """Those who log no names often put the characters under "player 1" and "player 2"."""
        places = {column: self.places.pop(column) for column in self.of_kind(PLAYER)}
        self.places |= {column._replace(kind=CHARACTER): at for column, at in places.items()}
        texts = [
            cells[at].text
            for _, cells in self.header.rows()
            for at in cells.keys() & places.values()
        ]
        if texts and not any(map(self.character, texts)):
            self.mistakes[self.header.row, min(places.values())] = say(
                "no column holds characters of the rules. Add one for each seat, with headers such "
                "as {header}. {choices}",
                header=shown(title_of(Column(CHARACTER, 1))),
                choices=nearest("", self.characters),
            )
            self.refuse()


class _Line:
    """One row of a log. Its methods raise at its first mistake."""

    def __init__(self, table: Table, row: int, cells: Mapping[int, Cell]) -> None:
        self._table, self._row = table, row
        self._cells = {column: cells[at] for column, at in table.places.items() if at in cells}
        if any(row == at for at, _ in table.mistakes):
            raise _NotedError

    @property
    def is_game(self) -> bool:
        """A row is none if it is a remark, a total, or a date or names that wait for a game."""
        columns = [*self._table.of_kind(CHARACTER), *self._table.winners]
        filled = {
            cell.origin: cell.text
            for column in columns
            if (cell := self._cells.get(column)) and self._text(column)
        }
        has_players = any(map(self._text, self._table.of_kind(PLAYER)))
        return len(filled) + (has_players and bool(filled)) > 1 or any(
            map(self._table.character, filled.values())
        )

    def game(self, is_ordered: bool) -> Game | None:
        """None if it was not finished."""
        table = self._table
        named = [column for column in table.winners if self._text(column)]
        result = WORDS.meaning(self._text(Column(RESULT)))
        if not named and result != DRAW:
            return None
        seats = self._seats()
        winner = self._one_of(named, seats, (DRAW, ABANDONED)) if named else DRAW
        if winner == ABANDONED:
            return None
        if result == DRAW and winner != DRAW:
            self._refuse(Column(RESULT), say("a draw has no winner. Empty one of the two cells."))
        first = self._first(seats) if table.has_starters or not is_ordered else 0
        # A game that the loser gave up has a winner, but was cut short.
        is_whole = result != ABANDONED
        won = winner if isinstance(winner, int) else None
        return Game(
            tuple(seat.character for seat in seats),
            won,
            tuple(seat.player for seat in seats),
            first,
            self._number(table.length, limits.TURNS) if is_whole else None,
            self._life(seats[won]) if is_whole and won is not None else None,
        )

    def _text(self, column: Column) -> str:
        if not (cell := self._cells.get(column)):
            return ""
        if cell.fault:
            self._refuse(column, cell.fault)
        return "" if is_nothing(cell.text) and not self._table.character(cell.text) else cell.text

    def _refuse(self, column: Column, message: str) -> NoReturn:
        places = self._table.places
        self._table.mistakes[self._row, places.get(column, min(places.values()))] = message
        raise _NotedError

    def _seats(self) -> list[Seat]:
        seats, has_unknown = [], False
        for number in SEATS:
            column, player = Column(CHARACTER, number), self._text(Column(PLAYER, number))
            if text := self._text(column):
                if not (character := self._table.character(text)):
                    self._table.note_unknown(text, (self._row, self._table.places[column]))
                    has_unknown = True
                seats.append(Seat(number, character or text, self._table.player(player)))
            elif player:
                message = say(
                    "{player} has no character. Write it under {header}, or empty the seat.",
                    player=shown(player),
                    header=self._title(column),
                )
                self._refuse(Column(PLAYER, number), message)
        if has_unknown:
            raise _NotedError
        if not 2 <= len(seats) <= limits.PLAYERS:
            message = say_count(
                "this game has {count} character, and a game has 2 to {most}. Mend the row, or "
                "delete it.",
                "this game has {count} characters, and a game has 2 to {most}. Mend the row, or "
                "delete it.",
                len(seats),
                most=limits.PLAYERS,
            )
            self._refuse(Column(CHARACTER, 1), message)
        return seats

    def _title(self, column: Column) -> str:
        at = self._table.places.get(column)
        return self._table.header.name_of(at) if at else shown(title_of(column))

    def _one_of(
        self, columns: list[Column], seats: list[Seat], words: Collection[str] = ()
    ) -> int | str:
        """The seat that all these cells point at, or else the word that they hold."""
        readings = [self._readings(column, seats, words) for column in columns]
        common = set.intersection(*(set().union(*each.values()) for each in readings))
        column, value = columns[-1], shown(self._text(columns[-1]))
        if not common:
            message = say(
                "{value} and {other}, under {header}, are not the same seat. Mend one of them.",
                value=value,
                other=shown(self._text(columns[0])),
                header=self._title(columns[0]),
            )
            self._refuse(column, message)
        if len(common) > 1:
            meant = (Column(PLAYER, seat.number) for at, seat in enumerate(seats) if at in common)
            labels = any_of(shown(title_of(each)) for each in meant)
            if len(readings[-1]) == 1:
                message = say(
                    "{value} sits more than once in this game. Write the seat instead: {seats}.",
                    value=value,
                    seats=labels,
                )
            else:
                message = say(
                    "{value} has more than one meaning in this game. Write the seat instead "
                    "({seats}), or say in the header what the column holds: {headers}.",
                    value=value,
                    seats=labels,
                    headers=any_of(
                        shown(title_of(Column(STARTER if not words else WINNER, way=way)))
                        for way in WAYS
                        if way in readings[-1]
                    ),
                )
            self._refuse(column, message)
        return common.pop()

    def _readings(
        self, column: Column, seats: list[Seat], words: Collection[str]
    ) -> dict[str, set[int | str]]:
        text = self._text(column)
        readings: dict[str, set[int | str]] = {
            way: {*found} for way, found in self._table.pointed_at(text, column.way, seats).items()
        }
        if (word := WORDS.meaning(text)) and word in words and column.way not in readings:
            readings[RESULT] = {word}
        if not readings:
            names = [name for seat in seats for name in (seat.player, seat.character) if name]
            choices = [*names, *(str(seat.number) for seat in seats)]
            choices += [say("draw"), say("abandoned")] if words else []
            message = say(
                "{value} is no player, character or seat of this game. {advice}",
                value=shown(text),
                advice=_nearest(text, choices),
            )
            self._refuse(column, message)
        return readings

    def _first(self, seats: list[Seat]) -> int | None:
        """Who started, if the row says so."""
        if named := [column for column in self._table.of_kind(STARTER) if self._text(column)]:
            return int(self._one_of(named, seats))
        flags = [self._flag(Column(STARTS, seat.number)) for seat in seats]
        possible = [at for at, flag in enumerate(flags) if flag == YES]
        if len(possible) > 1:
            message = say("only one player starts. Leave one mark in this row.")
            self._refuse(Column(STARTS, seats[possible[1]].number), message)
        possible = possible or [at for at, flag in enumerate(flags) if flag != NO]
        return possible[0] if len(possible) == 1 else None

    def _flag(self, column: Column) -> str | None:
        if not (text := self._text(column)):
            return None
        if (word := YES if text in _TICKS else WORDS.exactly(text)) not in (YES, NO):
            message = say(
                "{value} is neither yes nor no. Write x for the player who started.",
                value=shown(text),
            )
            self._refuse(column, message)
        return word

    def _life(self, winner: Seat) -> int | None:
        column = Column(LIFE) if self._text(Column(LIFE)) else Column(LIFE, winner.number)
        return self._number(column, 2 * limits.AMOUNT)

    def _number(self, column: Column, most: int) -> int | None:
        if not (text := self._text(column)):
            return None
        try:
            number = self._cells[column]._replace(value=_UNIT_AFTER.sub("", text)).whole_number()
        except ValueError as error:
            self._refuse(column, str(error))
        if not 1 <= number <= most:
            message = say(
                _IMPOSSIBLE_LIFE if column.kind == LIFE else _IMPOSSIBLE_LENGTH,
                value=number,
                most=most,
            )
            self._refuse(column, message)
        return number


def _nearest(text: str, names: Collection[str]) -> str:
    by_bare = {bare(name): name for name in names}
    near = near_spelling(bare(text), by_bare)
    return nearest(by_bare[near] if near else text, names)
