"""Reads a file however an editor saved it, and writes one so that it is never half there."""

import codecs
import os
import re
import secrets
import unicodedata
from pathlib import Path
from typing import Any

from . import limits
from .errors import InputError
from .messages import say, to_say
from .mistakes import Input
from .names import fold, nearest, printable
from .toml_parser import parse_toml

_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
    codecs.BOM_UTF8: "utf-8",
}
DRAFTS = f".{'[0-9a-f]' * 16}.part"
"""Matches the files that are still being written."""


def read_toml(path: str | os.PathLike[str]) -> tuple[dict[str, Any], Input]:
    """What the file holds, and its text mended into standard TOML."""
    name = os.fspath(path)
    try:
        found = existing(Path(name))
        data, text = parse_toml(Input(name, decoded(_content(found))))
    except OSError as error:
        message = say("{file} cannot be read: {reason}.", file=name, reason=error.strerror)
        raise InputError(printable(message)) from None
    except _UnreadableError as error:
        message = say(error.message, file=name, choices=error.choices, limit=limits.FILE_BYTES)
        raise InputError(printable(message)) from None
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


class _UnreadableError(Exception):
    """Its message is worded by whoever knows the name of the file."""

    def __init__(self, message: str, choices: str = "") -> None:
        super().__init__(message)
        self.message, self.choices = message, choices


def _beside(folder: Path) -> list[str]:
    return sorted(entry.name for entry in folder.iterdir()) if folder.is_dir() else []


def _content(path: Path) -> bytes:
    if not path.exists():
        # Notepad adds ".txt", and Windows hides it.
        others = [name for name in _beside(path.parent) if ".toml" in name.lower()]
        choices = nearest(path.name, others) if others else ""
        raise _UnreadableError(to_say("{file} does not exist. {choices}"), choices)
    if path.is_dir():
        raise _UnreadableError(to_say("{file} is a folder. Name a .toml file."))
    with path.open("rb") as file:
        content = file.read(limits.FILE_BYTES + 1)
    if len(content) > limits.FILE_BYTES:
        raise _UnreadableError(to_say("{file} is too large: the limit is {limit:,} bytes."))
    return content


def decoded(content: bytes) -> str:
    for encoding in _encodings(content):
        try:
            text = content.decode(encoding)
        except UnicodeDecodeError:
            continue
        if "\0" in text or text.startswith("{\\rtf"):
            break
        text = re.sub(r"\r{0,2}\n|\r", "\n", text.lstrip("\ufeff").rstrip("\x1a"))
        return unicodedata.normalize("NFC", text)
    raise _UnreadableError(
        to_say(
            "{file} is not text in UTF-8, UTF-16 or Windows-1252. "
            "Save it as plain text in UTF-8, with an editor such as Notepad."
        )
    )


def _encodings(content: bytes) -> list[str]:
    for mark, encoding in _MARKS.items():
        if content.startswith(mark):
            return [encoding]
    # Without a mark, UTF-16 shows in the zero half of its first letter.
    if b"\0" in content[:2]:
        return ["utf-16-be" if content[0] == 0 else "utf-16-le"]
    return ["utf-8", "cp1252"]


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
    except PermissionError as error:
        reason = say(
            "Cannot write the file. If it is open in a spreadsheet, close it and try again"
        )
        raise PermissionError(error.errno, reason, str(path)) from error
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from error
    finally:
        draft.unlink(missing_ok=True)
