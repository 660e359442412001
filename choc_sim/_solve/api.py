"""Solving an experiment."""

from __future__ import annotations

import os
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from .._errors import InputError
from .._experiment.planning import make_plan
from .._files.writing import write_atomically
from .._running.progress import Progress
from .scope import check_plan

if TYPE_CHECKING:
    import pandas as pd

    from .._engine.strategy import Strategy
    from .._experiment.experiment import Experiment

FILE_NAME = "exact.csv"


def solve(
    experiment: Experiment | str | os.PathLike[str],
    *,
    bots: Mapping[str, Strategy] | None = None,
    out: str | os.PathLike[str] | None = None,
) -> pd.DataFrame:
    """Exact rates, by line-up and seat, for an experiment of duels without cards.

    bots: strategy objects, under the names that the experiment uses for them.
    out: a folder in which to write the table as exact.csv. Without it, no table is written.

    The table's `attrs` hold the "title", and the "notes" to be read with the figures.
    """
    plan = make_plan(experiment, bots=bots)
    check_plan(plan)
    folder = None if out is None else Path(out).expanduser()
    if folder:
        _check_folder(folder)
    # Only now, so that a faulty file is refused without waiting for pandas.
    from .._results.cells import Sheet
    from .._results.csv_file import csv_bytes
    from .summary import notes
    from .table import exact_table

    table = exact_table(plan, Progress())
    table.attrs = {"title": plan.title, "notes": notes(plan, table)}
    if folder:
        write_atomically(folder / FILE_NAME, csv_bytes(Sheet("exact", table)))
    return table


def _check_folder(folder: Path) -> None:
    """Before the work, and without creating anything."""
    nearest = next(
        path for path in (folder, *folder.absolute().parents) if os.access(path, os.F_OK)
    )
    if not (nearest.is_dir() and os.access(nearest, os.W_OK)):
        raise InputError(
            f"Cannot use {folder} as the output folder: {nearest} is not a folder that may be "
            "written to. Choose another."
        )
