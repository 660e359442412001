"""The output folder of a comparison, in which it replaces only an earlier comparison's files."""

from pathlib import Path

from ..._play.folder import (
    COMPARISON_RECORD,
    STORE_NAME,
    TUNING_FOLDER,
    bears,
    has_held_a_run,
    refuse_to_replace,
)

TABLES = ("changes", "balance", "characters", "seats", "cards", "length")


def check_folder(folder: Path) -> None:
    """Another command's results are in the way even if unfinished, since the names overlap."""
    names = [COMPARISON_RECORD, "report.html", *(f"{name}.csv" for name in TABLES)]
    is_own = bears(folder / COMPARISON_RECORD, b'"verdict"')
    if has_held_a_run(folder) or (folder / TUNING_FOLDER).is_dir():
        names, is_own = [*names, "run.json", STORE_NAME, TUNING_FOLDER], False
    refuse_to_replace(folder, "compare", names, lambda path: is_own)
