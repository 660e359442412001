"""A table as a CSV file that a spreadsheet opens safely, the same on every platform."""

import re

from .cells import Column, Sheet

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
