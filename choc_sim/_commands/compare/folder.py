"""The output folder of a comparison, in which it replaces only an earlier comparison's files."""

import json
import os
from collections.abc import Sequence
from itertools import count
from pathlib import Path
from typing import Any

from ..._base.errors import InputError
from ..._base.messages import say
from ..._base.names import printable
from ..._play.folder import STORE_NAME, TUNING_FOLDER, has_held_a_run

GAMES_FOLDER = "compared"
"""The store lies apart, since it is not that of one run."""
RECORD, REPORT = "comparison.json", "report.html"
TABLES = ("changes", "balance", "characters", "seats", "cards", "length")


def default_folder(names: Sequence[str], sources: Sequence[str]) -> Path:
    """results/A_vs_B, with a number if that holds anything but a comparison of the same sources."""
    stem = "_vs_".join(
        "".join(letter if letter.isalnum() or letter in "-_" else "_" for letter in name[:40])
        for name in names
    )
    folders = (Path("results", stem if at == 1 else f"{stem}-{at}") for at in count(1))
    return next(
        folder
        for folder in folders
        if not _in_the_way(folder) and _record(folder).get("sources", sources) == sources
    )


def refuse_to_replace(folder: Path) -> None:
    if files := _in_the_way(folder):
        message = say(
            "{folder} has {files}, which no comparison wrote. A comparison needs a folder of its "
            "own: choose another.",
            folder=folder,
            files=", ".join(files),
        )
        raise InputError(printable(message))


def _in_the_way(folder: Path) -> list[str]:
    """Another command's results, even unfinished, or files of ours that are not from us."""
    names = [RECORD, REPORT, *(f"{name}.csv" for name in TABLES)]
    if has_held_a_run(folder) or (folder / TUNING_FOLDER).is_dir():
        names += ["run.json", STORE_NAME, TUNING_FOLDER]
    elif _record(folder):
        return []
    return [name for name in names if os.path.lexists(folder / name)]


def _record(folder: Path) -> dict[str, Any]:
    try:
        record = json.loads((folder / RECORD).read_bytes())
    except (OSError, ValueError):
        return {}
    return record if isinstance(record, dict) and {"sources", "verdict"} <= record.keys() else {}
