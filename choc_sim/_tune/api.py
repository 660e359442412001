"""Tuning an experiment's rules."""

from __future__ import annotations

from collections.abc import Mapping
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from .._api import checked_workers
from .._running.folder import TUNING_FOLDER
from .folder import refuse_to_replace, write_files
from .rules_file import template_of
from .scope import make_task

if TYPE_CHECKING:
    from .._engine.strategy import Strategy
    from .._experiment.experiment import Experiment
    from .tuning import Tuning


def tune(
    experiment: Experiment | str | PathLike[str],
    *,
    bots: Mapping[str, Strategy] | None = None,
    seed: int | None = None,
    jobs: int | None = None,
    out: str | PathLike[str] | None = None,
    fresh: bool = False,
    cluster: str | None = None,
) -> Tuning:
    """Search for the smallest change that meets the goals in an experiment's `tune` table.

    Goals that cannot be met raise no error: look at the result's `met`.

    out: the folder for rules.toml, changes.csv, report.html and the games played, from which a
        search that was cut short carries on. Without it, no file is written.

    The other arguments are those of `run`.
    """
    jobs, cluster = checked_workers(jobs, cluster)
    task = make_task(experiment, bots, seed)
    template = template_of(task.rules_file)
    folder = None if out is None else Path(out).expanduser()
    if folder:
        refuse_to_replace(folder, task.rules_file)
    # Only now, so that a faulty file is refused without waiting for Numba and pandas.
    from .._running.runner import Runner
    from .outcome import find_outcome
    from .output import files
    from .tuning import Tuning

    store = folder and folder / TUNING_FOLDER
    with Runner(store, jobs=jobs, fresh=fresh, cluster=cluster) as runner:
        outcome = find_outcome(task, runner)
        runner.stop_playing()
        if folder:
            write_files(folder, files(outcome, template), task.rules_file)
    return Tuning(outcome)
