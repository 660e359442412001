"""The `tune` command, and its output folder, where it replaces only its own unedited files."""

from __future__ import annotations

import hashlib
import os
from collections.abc import Mapping
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from ..._base.errors import InputError
from ..._base.files import write_atomically
from ..._base.messages import say
from ..._play.folder import TUNING_FOLDER, TUNING_REPORT, has_held_a_run, writing_in
from ..run import checked_workers
from .rules_file import rules_text, template_of
from .task import make_task

if TYPE_CHECKING:
    from ..._engine.strategy import Strategy
    from ..._play.experiment import Experiment
    from .tuning import Tuning

RULES, CHANGES, REPORT = "rules.toml", "changes.csv", "report.html"
_WRITTEN = Path(TUNING_FOLDER, "written.sha256")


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
        _refuse_to_replace(folder, task.rules_file)
    # Only now, so that a faulty file is refused without waiting for Numba and pandas.
    from ..._play.runner import Runner
    from .outcome import find_outcome
    from .tuning import Tuning, changes_csv, report_html

    store = folder and folder / TUNING_FOLDER
    with Runner(store, jobs=jobs, fresh=fresh, cluster=cluster, quiet=quiet) as runner:
        outcome = find_outcome(task, runner)
        runner.stop_playing()
        tuning = Tuning(outcome)
        if folder:
            files = {
                RULES: rules_text(tuning.rules, template).encode(),
                CHANGES: changes_csv(outcome),
                **dict.fromkeys([TUNING_REPORT, REPORT], report_html(outcome)),
            }
            _write_files(folder, files, task.rules_file)
    return tuning


def _refuse_to_replace(folder: Path, rules_file: Path | None) -> None:
    output = folder / RULES
    if rules_file and output.exists() and rules_file.exists() and output.samefile(rules_file):
        raise InputError(
            say(
                "{file} holds the rules that tune starts from, and its result would replace them. "
                "Choose another output folder.",
                file=output,
            )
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
            say(
                "{folder} has {files}, which tune would replace, but did not write or "
                "has been edited since. Move that away, or choose another output folder.",
                folder=folder,
                files=", ".join(foreign),
            )
        )


def _write_files(folder: Path, files: Mapping[str, bytes], rules_file: Path | None) -> None:
    with writing_in(folder):
        _refuse_to_replace(folder, rules_file)  # Again, since a search leaves time to edit.
        digests = sorted({*_digests(folder), *map(_digest, files.values())})
        write_atomically(folder / _WRITTEN, b"\n".join(digests))
        for name, data in files.items():
            write_atomically(folder / name, data)


def _digests(folder: Path) -> list[bytes]:
    return (folder / _WRITTEN).read_bytes().split() if (folder / _WRITTEN).is_file() else []


def _digest(data: bytes) -> bytes:
    return hashlib.sha256(data).hexdigest().encode()
