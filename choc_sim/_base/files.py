"""Reads a file however an editor saved it, and writes one so that it is never half there."""

import codecs
import os
import re
import secrets
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from . import limits
from .errors import InputError
from .messages import say, to_say
from .mistakes import Input
from .names import fold, nearest, printable
from .toml_parser import parse_toml

_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32-le",
    codecs.BOM_UTF32_BE: "utf-32-be",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
    codecs.BOM_UTF8: "utf-8",
}
# Other encodings that happen to be valid UTF-8 too: in Windows-1252, "é" before a no-break space
# and "»"; in Mac Roman, "é" after an apostrophe.
_BY_CHANCE = re.compile(
    rb"(?:[\xc8-\xca\xdf]|[\xe0\xe8-\xea]%b)%b" % ((rb"[\x85\x92-\x97\xa0\xbb]",) * 2)
    + rb"|[\xc7\xca\xd2\xd5][\x83\x88\x8d-\x90]"
)
# Excel also saves CSV files for "Macintosh" and "MS-DOS". Their French accents fall on bytes that
# Windows-1252 lacks, or on signs that it would not have in a word. Only the first ends its lines
# with a bare CR, which settles a doubt.
_OLDER_ENCODINGS = "mac_roman", "cp850"
_NOT_IN_A_WORD = re.compile(
    rb"[a-z][\x82\x83\x87-\x8a\x8d-\x90\x9d]|[\x83\x88\x89\x8d\x8f\x90\x9d][a-z]"
    rb"|[a-z][\x93-\x95\x99][a-z]|\x82[a-z](?![a-z]*\x91)|\r[^\n]|\r\Z"
)
_FRENCH = frozenset("àâçéèêëîïôùûüœÀÉÈ«»\u2019\u00a0")
# The last three cannot be read, but are better refused as workbooks than as TOML.
_WORKBOOKS = (".xlsx", ".xlsm", ".ods", ".xls", ".xlsb", ".numbers")
DRAFTS = f".{'[0-9a-f]' * 16}.part"
"""Matches the files that are still being written."""


def is_workbook(path: str | os.PathLike[str]) -> bool:
    """Judged by its name alone."""
    return Path(path).suffix.lower() in _WORKBOOKS


def is_spreadsheet(path: str | os.PathLike[str]) -> bool:
    """Whether it is named as a workbook or as a CSV file."""
    return is_workbook(path) or Path(path).suffix.lower() in (".csv", ".tsv")


def read_toml(
    path: str | os.PathLike[str], content: bytes | None = None
) -> tuple[dict[str, Any], Input]:
    """What the file holds, or would with that content, and its text mended into standard TOML."""
    name = os.fspath(path)
    with reading(name):
        found = existing(Path(name))
        if content is None:
            if is_spreadsheet(found) and found.is_file():
                raise UnreadableError(
                    to_say(
                        "{file} is a spreadsheet, and a TOML file is needed here. An experiment "
                        'names a workbook of rules in a line such as rules = "rules.xlsx".'
                    )
                )
            content = content_of(found, limits.FILE_BYTES)
        data, text = parse_toml(Input(name, decoded(content)))
    return data, Input(name, text, found.absolute().parent)


def existing(path: Path) -> Path:
    """The path as the disk spells it, whatever its letter case, Unicode form and slashes."""
    if path.exists():
        return path
    written = Path(str(path).replace("\\", "/"))
    found = Path(written.anchor)
    for part in written.relative_to(found).parts:
        same = [] if (found / part).exists() else _beside(found)
        same = [name for name in same if fold(name) == fold(part)]
        found /= same[0] if len(same) == 1 else part
    return found


class UnreadableError(Exception):
    """Its message is worded by `reading`, which knows the name of the file."""

    def __init__(self, message: str, **fields: object) -> None:
        super().__init__(message)
        self.message, self.fields = message, fields


@contextmanager
def reading(name: str) -> Iterator[None]:
    """Refuse the file, by this name, if the block cannot read it."""
    try:
        yield
    except OSError as error:
        message = say("{file} cannot be read: {reason}.", file=name, reason=error.strerror)
        raise InputError(printable(message)) from None
    except UnreadableError as error:
        raise InputError(printable(say(error.message, file=name, **error.fields))) from None


def _beside(folder: Path) -> list[str]:
    return sorted(entry.name for entry in folder.iterdir()) if folder.is_dir() else []


def content_of(path: Path, most_bytes: int) -> bytes:
    if not path.exists():
        # Notepad adds ".txt", and Windows hides it.
        suffix = path.suffix.lower() if is_spreadsheet(path) else ".toml"
        others = [name for name in _beside(path.parent) if suffix in name.lower()]
        choices = nearest(path.name, others) if others else ""
        raise UnreadableError(to_say("{file} does not exist. {choices}"), choices=choices)
    if path.is_dir():
        raise UnreadableError(to_say("{file} is a folder. Name a file in it."))
    with path.open("rb") as file:
        content = file.read(most_bytes + 1)
    if len(content) > most_bytes:
        message = to_say("{file} is too large: the limit is {limit:,} bytes.")
        raise UnreadableError(message, limit=most_bytes)
    return content


def decoded(content: bytes) -> str:
    """The text, in one Unicode form and with plain line endings."""
    encoding = _encoding(content)
    try:
        text = content.decode(encoding)
    except UnicodeDecodeError:
        text = None
    if text is None or "\0" in text or text.startswith("{\\rtf"):
        raise UnreadableError(
            to_say(
                "{file} is not text in UTF-8, UTF-16 or Windows-1252. "
                "Save it as plain text in UTF-8, with an editor such as Notepad."
            )
        )
    text = re.sub(r"\r{0,2}\n|\r", "\n", text.lstrip("\ufeff").rstrip("\x1a"))
    return unicodedata.normalize("NFC", text)


def encoded_like(original: bytes, text: str, unicode: str = "utf-8") -> bytes:
    """The text with the original's line endings, and its encoding if that has all the letters."""
    encoding = _encoding(original)
    before = original.decode(encoding)
    if ending := re.search(r"\r\n|\r|\n", before):
        text = text.replace("\n", ending[0])
    try:
        mark = "\ufeff" * before.startswith("\ufeff")
        return (mark + text).encode("ascii" if _is_ascii(original) else encoding)
    except UnicodeEncodeError:
        return text.encode(unicode)


def _is_ascii(content: bytes) -> bool:
    return content.isascii() and b"\0" not in content


def _encoding(content: bytes) -> str:
    marked = next((name for mark, name in _MARKS.items() if content.startswith(mark)), "utf-8")
    if marked != "utf-8":
        return marked
    # Without a mark, UTF-16 shows in the zero half of its first letter.
    if b"\0" in content[:2]:
        return "utf-16-be" if content[0] == 0 else "utf-16-le"
    if _is_utf8(content):
        return "utf-8"
    if b"\0" not in content:
        _refuse_a_mixture(content)
    return _single_byte_encoding(content)


def _single_byte_encoding(content: bytes) -> str:
    """Windows-1252, unless that gives odd words and an older encoding gives French ones."""
    accents = bytes(byte for byte in content if byte > 127)

    def french_letters(encoding: str) -> int:
        return sum(letter in _FRENCH for letter in accents.decode(encoding, errors="ignore"))

    older = reversed(_OLDER_ENCODINGS) if b"\n" in content else _OLDER_ENCODINGS
    best = max("cp1252", *older, key=french_letters)
    is_french = french_letters(best) >= 0.7 * len(accents)
    return best if is_french and _NOT_IN_A_WORD.search(content) else "cp1252"


def _is_utf8(content: bytes) -> bool:
    return content.decode(errors="ignore").encode() == content


def _refuse_a_mixture(content: bytes) -> None:
    """Read as Windows-1252 for the sake of one byte, a file in UTF-8 would have garbled names."""
    if _BY_CHANCE.sub(b" ", content).decode(errors="ignore").isascii():
        return
    line, text = next(each for each in enumerate(content.splitlines(), 1) if not _is_utf8(each[1]))
    message = to_say(
        "{file}: line {line} has a letter in another encoding than the file's UTF-8. Type it again "
        "where a ? stands here, and save the file in UTF-8: {text}"
    )
    marked = text.decode(errors="replace").replace("\ufffd", "?")
    start = max(0, marked.find("?") - 60)
    raise UnreadableError(message, line=line, text=marked[start : start + 100].strip())


def write_atomically(path: Path, data: bytes) -> None:
    """Create or replace the file, and its folder if need be."""
    path.parent.mkdir(parents=True, exist_ok=True)
    # Not tempfile, whose files only their owner may read.
    draft = path.with_name(f".{secrets.token_hex(8)}.part")
    try:
        with draft.open("xb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    except OSError as error:
        reason = error.strerror
        if isinstance(error, PermissionError) and draft.exists():  # So the folder allows it.
            reason = say("it is read-only, or open in a program that must be closed first")
        raise OSError(error.errno, reason, str(path)) from error
    finally:
        draft.unlink(missing_ok=True)
