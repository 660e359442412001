"""Opens a CSV file or a workbook, within the limits, and gives its sheets."""

import os
from collections.abc import Callable
from io import BytesIO
from pathlib import Path
from typing import Literal, NamedTuple
from zipfile import ZipFile

from .. import limits
from ..files import UnreadableError, content_of, existing, is_workbook, reading
from ..messages import to_say
from .cells import Sheet
from .csv_file import CsvFile

_DAMAGED = to_say(
    "{file} cannot be read as a workbook: it is damaged, has a password, or is of another format. "
    "Open it in a spreadsheet, and save it as .xlsx or .ods without a password."
)


class Book(NamedTuple):
    content: bytes
    format: Literal["csv", "xlsx", "ods"]
    sheets: list[Sheet]
    """A CSV file has one."""


def read_book(
    path: str | os.PathLike[str], is_header: Callable[[str], object], content: bytes | None = None
) -> Book:
    """What the file holds, or would with that content.

    `is_header` knows the headers that are expected, which is how a CSV file's separator is found.
    """
    name = os.fspath(path)
    with reading(name):
        found = existing(Path(name))
        if content is None:
            content = content_of(
                found, limits.WORKBOOK_BYTES if is_workbook(found) else limits.CSV_BYTES
            )
        if is_workbook(found) or content.startswith(b"PK\x03\x04"):
            return _workbook(name, content)
        return Book(content, "csv", [CsvFile(content, is_header).sheet(name)])


def _workbook(name: str, content: bytes) -> Book:
    try:
        with ZipFile(BytesIO(content)) as package:
            _check_unpacked_size(package)
            if "content.xml" in package.namelist():
                from .ods import ods_sheets

                book = Book(content, "ods", ods_sheets(name, package))
            else:
                from .xlsx import xlsx_sheets

                book = Book(content, "xlsx", xlsx_sheets(name, package, content))
    except (UnreadableError, ImportError, MemoryError):
        raise
    except Exception as error:  # On a damaged file, openpyxl raises errors of every kind.
        raise UnreadableError(_DAMAGED) from error
    if not book.sheets:
        raise UnreadableError(_DAMAGED)
    return book


def _check_unpacked_size(package: ZipFile) -> None:
    """The sizes that it declares can be trusted, since zipfile never unpacks more."""
    parts = package.infolist()
    text = sum(part.file_size for part in parts if part.filename.endswith((".xml", ".rels")))
    if (
        text > limits.UNPACKED_TEXT_BYTES
        or sum(part.file_size for part in parts) > limits.UNPACKED_BYTES
    ):
        message = to_say(
            "{file} is too large once unpacked: the limit is {text:,} bytes for its sheets, and "
            "{limit:,} with its pictures. Copy what the lab needs into a new workbook."
        )
        raise UnreadableError(message, text=limits.UNPACKED_TEXT_BYTES, limit=limits.UNPACKED_BYTES)
