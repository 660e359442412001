"""Writing a file so that it is always whole: the old one or the new one."""

import os
import secrets
from pathlib import Path

DRAFTS = f".{'[0-9a-f]' * 16}.part"
"""Matches the files that are still being written."""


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
        reason = "Cannot write the file. If it is open in a spreadsheet, close it and try again"
        raise PermissionError(error.errno, reason, str(path)) from error
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from error
    finally:
        draft.unlink(missing_ok=True)
