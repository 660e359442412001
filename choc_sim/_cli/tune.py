"""The `tune` command."""

from pathlib import Path
from typing import Annotated

from typer import Argument, echo

from .run import Cluster, Fresh, Jobs, Out, Seed


def tune(
    file: Annotated[Path, Argument(metavar="FILE", help="An experiment file with [tune] tables.")],
    out: Out = None,
    jobs: Jobs = None,
    seed: Seed = None,
    fresh: Fresh = False,
    cluster: Cluster = None,
) -> None:
    """Search for the smallest change of the rules that meets balance goals.

    Games are stored as they are played. If a search is cut short, the same command carries on.
    """
    from .._tune import api
    from .._tune.folder import CHANGES, REPORT, RULES

    folder = out or Path("results", file.stem)
    tuning = api.tune(file, seed=seed, jobs=jobs, out=folder, fresh=fresh, cluster=cluster)
    echo(
        f"{tuning}\n\nRules: {folder / RULES}\nChanges: {folder / CHANGES}\n"
        f"Report: {folder / REPORT}"
    )
