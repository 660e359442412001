"""What the headers of a log mean, and the words in its cells, in English and French."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ..._base import limits
from ..._base.errors import InputError
from ..._base.messages import all_of, say, to_say
from ..._base.mistakes import Input
from ..._base.names import nearest, shown, spelling
from ..._base.spreadsheets.books import Book
from ..._base.spreadsheets.cells import Sheet
from ..._base.spreadsheets.headers import Header, Vocabulary, find_header, unaccented

# Kinds of column. The first three are also the ways in which a cell can point at someone.
PLAYER, CHARACTER, SEAT = WAYS = "player", "character", "seat"
WINNER, RESULT, STARTER, STARTS = "winner", "result", "starter", "starts"
TURNS, ROUNDS, LIFE, DATE, OTHER = "turns", "rounds", "life", "date", "other"
# Kinds of word.
DRAW, ABANDONED, YES, NO = "draw", "abandoned", "yes", "no"

# Seats past the limit are known too, so that a fifth player is refused and not passed over.
SEATS = range(1, 2 * limits.PLAYERS + 1)


class Column(NamedTuple):
    kind: str
    seat: int = 0
    """The number in its header, if it has one."""
    way: str = ""
    """Set if the header says how its cells point at someone, as "winning character" does."""


def _listed(text: str) -> list[str]:
    return text.split(", ")


_NOUNS = {
    PLAYER: _listed("player, joueur, joueuse"),
    CHARACTER: _listed("character, héros, hero, personnage, perso, char, class, classe, champion"),
    SEAT: _listed("seat, siège, place, position"),
}
_OF_A_SEAT = {
    PLAYER: _listed("name, nom, prénom, pseudo"),
    CHARACTER: _NOUNS[CHARACTER],
    LIFE: _listed("life, lives, hp, life left, vie, pv, vie restante, pv restants, points de vie"),
    STARTS: _listed("starts, started, first, commence, a commencé, premier, débute"),
}
_WINNERS = _listed("winner, vainqueur, gagnant, gagnante, winning, victorieux")
_OF_A_GAME = {
    WINNER: _listed("winner, vainqueur, gagnant, gagnante, won by, who won, qui gagne, victoire"),
    RESULT: _listed("result, résultat, outcome, issue"),
    STARTER: _listed(
        "first, first player, starter, started, starts, starting player, who started, who starts, "
        "went first, who went first, started by, premier, premier joueur, 1er joueur, commence, "
        "qui commence, a commencé, qui a commencé, commencé par, débute, entame, initiative"
    ),
    TURNS: _listed(
        "turns, tours, number of turns, total turns, turn count, turns played, nb turns, "
        "nombre de tours, nb tours, nbr tours, nbre tours, tours joués, length turns, "
        "duration turns, durée tours"
    ),
    ROUNDS: _listed(
        "rounds, tours de table, manches, number of rounds, nb rounds, nombre de manches, "
        "nb manches, nombre de rounds, nb tours de table, nombre de tours de table"
    ),
    LIFE: [
        *_OF_A_SEAT[LIFE],
        *_listed("remaining life, life remaining, lives left, hp left, points de vie restants"),
        *(f"winner{s} {life}" for s in ("", "'s") for life in _OF_A_SEAT[LIFE]),
        *(f"{life} {winner}" for life in _OF_A_SEAT[LIFE] for winner in _WINNERS),
    ],
    DATE: ["date"],
}
# They mean nothing to the lab, but are so like a known header that they would pass for a slip.
_HARMLESS = _listed("players, joueurs, place, start, data, starting life, champ")
# In the singular, these number the games of an evening.
_NO_LENGTH = {"round", "manche"}


def _seat_names(seat: int) -> list[str]:
    marks = str(seat), f"n° {seat}", chr(ord("A") + seat - 1)
    nouns = [*_NOUNS[PLAYER], "seat", "siège"]
    return [*(f"{noun} {mark}" for noun in nouns for mark in marks), f"j{seat}", f"p{seat}"]


def _spellings() -> Iterator[tuple[Column, list[str]]]:
    for seat in SEATS:
        names = _seat_names(seat)
        marks = [str(seat), chr(ord("A") + seat - 1), *names]
        for kind, nouns in _OF_A_SEAT.items():
            after = [f"{noun} {mark}" for noun in nouns for mark in marks]
            before = [f"{name} {noun}" for noun in nouns for name in names]
            yield Column(kind, seat), names * (kind == PLAYER) + after + before
    for way, nouns in _NOUNS.items():
        pairs = [(winner, noun) for winner in _WINNERS for noun in nouns]
        both_ways = [" ".join(words) for pair in pairs for words in (pair, pair[::-1])]
        yield Column(WINNER, way=way), both_ways
        yield (
            Column(STARTER, way=way),
            [f"{h} ({n})" for h in ("starter", "commence") for n in nouns],
        )
    yield from ((Column(kind), spellings) for kind, spellings in _OF_A_GAME.items())
    yield from ((Column(OTHER, way=header), [header]) for header in _HARMLESS)


HEADERS = Vocabulary(dict(_spellings()))
WORDS = Vocabulary(
    {
        DRAW: _listed(
            "draw, drawn, tie, tied, nobody, no one, none, no winner, double ko, nul, nulle, "
            "match nul, partie nulle, égalité, ex aequo, ex æquo, personne, aucun"
        ),
        ABANDONED: _listed(
            "abandoned, unfinished, not finished, aborted, cancelled, canceled, conceded, "
            "timeout, time-out, abandon, abandonné, abandonnée, partie abandonnée, inachevée, "
            "interrompue, annulée, non terminée, pas finie, forfait, temps écoulé"
        ),
        YES: _listed("x, 1, yes, y, true, oui, o, vrai"),
        NO: _listed("0, no, n, false, non, faux"),
    }
)
_NOTHING = re.compile(r"[-\N{EN DASH}\N{EM DASH}?/.]*|n/?a|null|nan", re.IGNORECASE)
_TITLES = {
    Column(DATE): to_say("date"),
    Column(PLAYER): to_say("player {seat}"),
    Column(CHARACTER): to_say("character {seat}"),
    Column(WINNER): to_say("winner"),
    Column(WINNER, way=PLAYER): to_say("winning player"),
    Column(WINNER, way=CHARACTER): to_say("winning character"),
    Column(WINNER, way=SEAT): to_say("winning seat"),
    Column(STARTER, way=PLAYER): to_say("starter (player)"),
    Column(STARTER, way=CHARACTER): to_say("starter (character)"),
    Column(STARTER, way=SEAT): to_say("starter (seat)"),
    Column(TURNS): to_say("turns"),
    Column(LIFE): to_say("life left"),
}


def is_nothing(text: str) -> bool:
    """Whether it is empty, or a mark that people put in an empty cell."""
    return bool(_NOTHING.fullmatch(text))


def title_of(column: Column) -> str:
    """A header in the reader's language, or in English if that one would not be read back."""
    english = _TITLES[column._replace(seat=0)]
    title = say(english, seat=column.seat)
    return title if HEADERS.meaning(title) == column else english.format(seat=column.seat)


def log_header(book: Book, sheet_name: str | None = None) -> Header[Column]:
    """That of the one table of games in the file, with only the columns that the lab uses."""
    source = Input(book.sheets[0].file)
    sheets = {sheet.name: sheet for sheet in book.sheets}
    if sheet_name and book.format != "csv":
        if (name := spelling(sheet_name, sheets)) is None:
            message = say(
                "there is no sheet {name}. {advice}",
                name=shown(sheet_name),
                advice=nearest(sheet_name, sheets),
            )
            raise InputError(source.listing([(0, message)]))
        sheets = {name: sheets[name]}
    headers = list(filter(None, map(_header, sheets.values())))
    if len(headers) > 1:
        message = say(
            "the sheets {sheets} each hold games. Name one with --sheet, or put all in one sheet.",
            sheets=all_of(shown(header.sheet.name) for header in headers),
        )
    elif not headers:
        message = say(
            "no row has the headers of a log of games. It needs a column for the character of each "
            "seat and one for the winner, as in: {headers}",
            headers=", ".join(
                map(title_of, [Column(CHARACTER, 1), Column(CHARACTER, 2), Column(WINNER)])
            ),
        )
    elif not (message := headers[0].sheet.oversize):
        return headers[0]
    raise InputError(source.listing([(0, message)]))


def _header(sheet: Sheet) -> Header[Column] | None:
    if not (header := find_header(sheet, HEADERS)):
        return None
    for at in [*header.columns, *header.twins]:
        if unaccented(header.title(at)) in _NO_LENGTH:
            header.columns[at] = Column(OTHER, way=header.title(at))
            header.twins.pop(at, None)
    kinds = [column.kind for column in header.columns.values()]
    has_seats = max(kinds.count(CHARACTER), kinds.count(PLAYER)) > 1
    return header if has_seats and {WINNER, RESULT} & set(kinds) else None
