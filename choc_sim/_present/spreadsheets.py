"""A table's cells as text, and its CSV file: safe in a spreadsheet, and the same everywhere."""

import re
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from .._analysis.estimates import Numbers

# Rows are written this many at a time, so that a large table is never in memory cell by cell.
ROWS_AT_ONCE = 2_000


class Column(NamedTuple):
    """A sweep repeats most values many times, so each is put into words only once."""

    name: str
    values: list[Any]
    texts: list[str]
    codes: Numbers
    """For each row, its position in `values` and `texts`; -1 where it is empty."""


class Sheet:
    def __init__(self, name: str, table: pd.DataFrame) -> None:
        self.name = name
        self.length = len(table)
        self.columns = [_column(str(label), column) for label, column in table.items()]

    def rows(
        self, spell: Callable[[Column], list[str]], span: range
    ) -> Iterator[Iterator[tuple[str, ...]]]:
        """These rows a block at a time, with each column's values as `spell` writes them."""
        spelt = [np.array([*spell(column), ""], dtype=object) for column in self.columns]
        for start in span[::ROWS_AT_ONCE]:
            block = slice(start, min(start + ROWS_AT_ONCE, span.stop))
            pairs = zip(spelt, self.columns, strict=True)
            yield zip(
                *(words[column.codes[block]].tolist() for words, column in pairs), strict=True
            )


def _column(name: str, column: "pd.Series[Any]") -> Column:
    codes, distinct = pd.factorize(column)
    values = distinct.tolist()
    if column.dtype.kind == "f":
        # Twelve digits are quicker to write than seventeen, and far finer than any interval.
        texts = [f"{value + 0.0:.12}" for value in values]
    else:
        texts = list(map(str, values))
    return Column(name, values, texts, codes.astype(np.int32))


_FORMULA = re.compile(r"\s*[=+\-@]|[\t\r\n]")
# A French spreadsheet splits at semicolons, and would find a new cell, or formula, after one.
_NEEDS_QUOTES = re.compile(r'[,;"\t\r\n]')


def csv_bytes(sheet: Sheet) -> bytes:
    """With a byte-order mark, without which a spreadsheet garbles accents."""
    header = ",".join(_text(column.name) for column in sheet.columns)
    blocks = sheet.rows(_fields, range(sheet.length))
    body = ("\n".join(map(",".join, rows)).encode() for rows in blocks)
    return b"\n".join([header.encode("utf-8-sig"), *body, b""])


def _fields(column: Column) -> list[str]:
    pairs = zip(column.values, column.texts, strict=True)
    return [_text(text) if isinstance(value, str) else text for value, text in pairs]


def _text(text: str) -> str:
    if _FORMULA.match(text):
        text = f"'{text}"
    return '"' + text.replace('"', '""') + '"' if _NEEDS_QUOTES.search(text) else text
