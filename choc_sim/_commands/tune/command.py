"""The `tune` command."""

from __future__ import annotations

from collections.abc import Mapping
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from ..._base.languages import multilingual
from ..._play.folder import TUNING_FOLDER, TUNING_REPORT
from ..._play.origins import claim
from ..._play.planning import make_plan, outline_of
from ..run import checked_workers
from .files import REPORT, TuningFolder
from .progress import SearchProgress

if TYPE_CHECKING:
    from ..._engine.strategy import Strategy
    from ..._play.experiment import Experiment
    from .tuning import Tuning


@multilingual
def tune(
    experiment: Experiment | str | PathLike[str],
    *,
    bots: Mapping[str, Strategy] | None = None,
    seed: int | None = None,
    jobs: int | None = None,
    out: str | PathLike[str] | None = None,
    fresh: bool = False,
    cluster: str | None = None,
    quiet: bool = False,
    language: str | None = None,
) -> Tuning:
    """Search for the smallest change that meets the goals in an experiment's `tune` table.

    Goals that cannot be met raise no error: look at the result's `met`.

    out: the folder for rules.toml, changes.csv, report.html and the games played, from which a
        search that was cut short carries on. Without it, no file is written.

    The other arguments are those of `run`.
    """
    return watched_tune(
        experiment,
        SearchProgress(quiet),
        bots=bots,
        seed=seed,
        jobs=jobs,
        out=out,
        fresh=fresh,
        cluster=cluster,
    )


def watched_tune(
    experiment: Experiment | str | PathLike[str],
    progress: SearchProgress,
    *,
    bots: Mapping[str, Strategy] | None = None,
    seed: int | None = None,
    jobs: int | None = None,
    out: str | PathLike[str] | None = None,
    fresh: bool = False,
    cluster: str | None = None,
) -> Tuning:
    """`tune`, for a caller that follows it through `progress`, and may stop it there."""
    jobs, cluster = checked_workers(jobs, cluster)
    outline = outline_of(experiment)
    plan = make_plan(outline, bots=bots, seed=seed)
    # The imports come late, so that a faulty file is refused without waiting for them.
    from .task import make_task

    task = make_task(outline.with_objects(bots or ()), plan)
    folder = None if out is None else Path(out).expanduser()
    output = folder and TuningFolder(folder, task.rules_file, task.proposals)
    from ..._play.runner import Runner
    from .outcome import find_outcome
    from .report import report_html
    from .tuning import Tuning, changes_csv

    store = folder and folder / TUNING_FOLDER
    with Runner(store, jobs=jobs, fresh=fresh, cluster=cluster, progress=progress) as runner:
        if folder:
            claim(folder, "tune", experiment, plan)
        outcome = find_outcome(task, runner, progress)
        runner.stop_playing()
        tuning = Tuning(outcome)
        if output:
            files = dict.fromkeys([TUNING_REPORT, REPORT], report_html(outcome))
            for number, way in enumerate(outcome.ways, 1):
                files |= output.files_of(
                    number, task.space.rules(way.point), changes_csv(task, way)
                )
            output.write(files)
    return tuning
