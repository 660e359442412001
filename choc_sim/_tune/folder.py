"""Writes the output of `tune`, replacing only files that it wrote itself and nobody has edited."""

import hashlib
import os
from collections.abc import Mapping
from pathlib import Path

from .._errors import InputError
from .._files.writing import write_atomically
from .._running.folder import TUNING_FOLDER, TUNING_REPORT, has_held_a_run, writing_in

RULES, CHANGES, REPORT = "rules.toml", "changes.csv", "report.html"
_WRITTEN = Path(TUNING_FOLDER, "written.sha256")


def refuse_to_replace(folder: Path, rules_file: Path | None) -> None:
    output = folder / RULES
    if rules_file and output.exists() and rules_file.exists() and output.samefile(rules_file):
        raise InputError(
            f"{output} holds the rules that tune starts from, and its result would replace them. "
            "Choose another output folder."
        )
    names = [RULES, CHANGES, TUNING_REPORT, *([] if has_held_a_run(folder) else [REPORT])]
    ours = _digests(folder)
    foreign = [
        path.name
        for path in map(folder.joinpath, names)
        if os.path.lexists(path) and not (path.is_file() and _digest(path.read_bytes()) in ours)
    ]
    if foreign:
        raise InputError(
            f"{folder} has {', '.join(foreign)}, which tune would replace, but did not write or "
            "has been edited since. Move that away, or choose another output folder."
        )


def write_files(folder: Path, files: Mapping[str, bytes], rules_file: Path | None) -> None:
    with writing_in(folder):
        refuse_to_replace(folder, rules_file)  # Again, since a search leaves time to edit.
        digests = sorted({*_digests(folder), *map(_digest, files.values())})
        write_atomically(folder / _WRITTEN, b"\n".join(digests))
        for name, data in files.items():
            write_atomically(folder / name, data)


def _digests(folder: Path) -> list[bytes]:
    return (folder / _WRITTEN).read_bytes().split() if (folder / _WRITTEN).is_file() else []


def _digest(data: bytes) -> bytes:
    return hashlib.sha256(data).hexdigest().encode()
