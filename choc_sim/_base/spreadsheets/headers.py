"""Finds a table on a sheet by its headers, in whatever order and spelling people give them."""

import difflib
import re
import unicodedata
from collections.abc import Hashable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import islice
from typing import Generic, TypeVar

from ..messages import say
from ..names import shown
from .cells import Cell, Remark, Sheet, letters

Meaning = TypeVar("Meaning", bound=Hashable)

# A sign counts at either end, where it tells "Mana +" from "Mana (-)".
_WORD = re.compile(r"[^\W\d_]+|\d+|^\W*?[-+#]|[-+](?=\W*$)")
_SIGNS = str.maketrans(
    dict.fromkeys("\u2010\u2011\u2013\u2014\u2212\u2796↓▼⬇", "-") | dict.fromkeys("\u2795↑▲⬆", "+")
)
_LINKS = {"de", "du", "des", "d", "la", "le", "l", "en", "au", "of", "the", "in"}
_ASIDE = re.compile(r"\([^()]*\)|\[[^\[\]]*\]")
# Any other aside may change what a column holds, as in "Cost (life)" or "Life (loser)".
_HARMLESS_ASIDE = re.compile(r".*\d.*|pt|point|optional|optionnel|facultatif|")
_LONGEST = 100
_SEARCHED_ROWS = 50
# One slip in six letters. "couleur" is not this like "valeur".
_ALIKE = 0.82


def unaccented(text: str) -> str:
    """In lower case, and letter for letter, so that positions in it are those of the text."""
    return "".join(unicodedata.normalize("NFD", letter)[0].lower() for letter in text)


@lru_cache(maxsize=4_096)
def gist(text: str) -> str:
    """A label without case, accents, plurals, ornaments and the little words within it."""
    words = _WORD.findall(text[:_LONGEST].strip().casefold().translate(_SIGNS))
    kept = (word for at, word in enumerate(words, 1) if word not in _LINKS or at in (1, len(words)))
    return " ".join(re.sub("(?<=..)s$", "", unaccented(word)) for word in kept)


class Vocabulary(Generic[Meaning]):
    """The spellings of some things, compared by their gist."""

    def __init__(self, spellings: Mapping[Meaning, Iterable[str]]) -> None:
        self._known = {
            gist(spelling): (meaning, spelling)
            for meaning in reversed(list(spellings))
            for spelling in reversed(list(spellings[meaning]))
        }

    def exactly(self, text: str) -> Meaning | None:
        return self._known.get(gist(text), (None,))[0]

    def meaning(self, text: str) -> Meaning | None:
        """Also with something more between brackets, as in "Value (points)"."""
        found = self.exactly(text)
        return self.exactly(_ASIDE.sub("", text[:_LONGEST])) if found is None else found

    def near_spelling(self, text: str) -> str | None:
        close = difflib.get_close_matches(gist(text), self._known, n=1, cutoff=_ALIKE)
        return self._known[close[0]][1] if close else None


@dataclass
class Header(Generic[Meaning]):
    sheet: Sheet
    row: int
    columns: dict[int, Meaning] = field(default_factory=dict)
    """What each column that is known means."""
    twins: dict[int, int] = field(default_factory=dict)
    """The columns that mean the same as an earlier one, and that one."""
    qualified: list[int] = field(default_factory=list)
    """The columns that are known only without words between brackets, which may matter."""

    def title(self, column: int) -> str:
        cell = self.sheet.cells.get((self.row, column))
        return " ".join(cell.text.split()) if cell else ""

    def rows(self) -> Iterator[tuple[int, dict[int, Cell]]]:
        """Those below it that hold something, but for repeats of the header itself."""
        titles = {column: self.title(column) for column in self.columns}
        for row, cells in self.sheet.rows.items():
            if row > self.row:
                own = {at: cell for at, cell in cells.items() if cell.origin[0] > self.row}
                if own and not all(at in own and own[at].text == titles[at] for at in titles):
                    yield row, own

    def others(self) -> list[int]:
        """The columns that hold something, and mean nothing."""
        filled = {cell.origin[1] for _, cells in self.rows() for cell in cells.values()}
        return sorted(filled - self.columns.keys() - self.twins.keys())

    def name_of(self, column: int) -> str:
        """For a message: its title, or else its letter."""
        place = str(column) if self.sheet.is_turned else letters(column)
        return shown(self.title(column)) if self.title(column) else place

    def mistakes(self, vocabulary: Vocabulary[Meaning]) -> Iterator[Remark]:
        """What would make a column be misread, or passed over unmeant."""
        for column, first in self.twins.items():
            message = say(
                "{header} means the same as {first} in {cell}. Remove one, or put # before its "
                "name to have it passed over.",
                header=self.name_of(column),
                first=self.name_of(first),
                cell=self.sheet.address((self.row, first)),
            )
            yield Remark(self.sheet, (self.row, column), message)
        for column in self.qualified:
            message = say(
                "{header} may not mean {name}. If it does, remove what is between brackets. If it "
                "is not for the lab, put # before its name.",
                header=self.name_of(column),
                name=shown(_ASIDE.sub("", self.title(column)).strip()),
            )
            yield Remark(self.sheet, (self.row, column), message)
        for column in self.others():
            title = self.title(column)
            if not title.startswith("#") and (near := vocabulary.near_spelling(title)):
                message = say(
                    "{header} is not known. Did you mean {name}? If it is not for the lab, put # "
                    "before its name.",
                    header=shown(title),
                    name=shown(near),
                )
                yield Remark(self.sheet, (self.row, column), message)
        yield from self._split_cells()

    def _split_cells(self) -> Iterator[Remark]:
        """In a CSV file, a separator within a text moves the rest of the row to the right."""
        if not (width := self.sheet.widths.get(self.row)):
            return
        rows = dict(self.rows())
        widths = {row: self.sheet.widths[row] for row in rows}
        usual = max(width, min((each for each in widths.values() if each >= width), default=0))
        for row, cells in rows.items():
            if max(cells) > width or widths[row] > usual:
                message = say(
                    "this row has more cells than the header. If a text holds the file's "
                    "separator, put that text between double quotes."
                )
                yield Remark(self.sheet, (row, width + 1), message)


def find_header(sheet: Sheet, vocabulary: Vocabulary[Meaning]) -> Header[Meaning] | None:
    """The row, among the first, that has the most known headers. What is above it is a title."""
    headers = (_header(sheet, row, vocabulary) for row in islice(sheet.rows, _SEARCHED_ROWS))
    best = max(headers, key=lambda header: len(header.columns), default=None)
    return best if best and best.columns else None


def _header(sheet: Sheet, row: int, vocabulary: Vocabulary[Meaning]) -> Header[Meaning]:
    exact, loose = {}, {}
    for column, cell in sheet.rows[row].items():
        if cell.origin[1] == column:
            grouped = vocabulary.exactly(f"{_group(sheet, row, column)} {cell.text}")
            if (meaning := grouped or vocabulary.exactly(cell.text)) is not None:
                exact[column] = meaning
            elif (meaning := vocabulary.meaning(cell.text)) is not None:
                loose[column] = meaning
    # Beside "Effect", "Effect (as printed)" is another column.
    found = exact | {column: each for column, each in loose.items() if each not in exact.values()}
    header = Header[Meaning](sheet, row)
    firsts: dict[Meaning, int] = {}
    for column in sorted(found):
        if (first := firsts.setdefault(found[column], column)) == column:
            header.columns[column] = found[column]
        else:
            header.twins[column] = first
    for column in sorted(header.columns.keys() & loose.keys()):
        asides = _ASIDE.findall(header.title(column)[:_LONGEST])
        if not all(_HARMLESS_ASIDE.fullmatch(gist(aside)) for aside in asides):
            header.qualified.append(column)
    return header


def _group(sheet: Sheet, row: int, column: int) -> str:
    """The text merged over this header and its neighbour, as "Power" is over "Cost"."""
    above = sheet.cells.get((row - 1, column))
    neighbours = (sheet.cells.get((row - 1, column + step)) for step in (-1, 1))
    return above.text if above and above in neighbours else ""
