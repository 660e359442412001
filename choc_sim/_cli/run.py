"""The `run` command."""

from pathlib import Path
from typing import Annotated, cast

from typer import Argument, Option

Out = Annotated[
    Path | None,
    Option(metavar="DIR", help="The output folder.  [default: results/<name of FILE>]"),
]
Jobs = Annotated[
    int | None, Option(metavar="N", help="How many processes play.  [default: every core]")
]
Seed = Annotated[int | None, Option(metavar="N", help="The seed, instead of the file's.")]
Fresh = Annotated[bool, Option("--fresh", help="Play again even the games that are stored.")]
Cluster = Annotated[
    str | None, Option(metavar="ADDRESS", help="Play on the workers of this Dask scheduler.")
]


def run(
    file: Annotated[Path, Argument(metavar="FILE", help="An experiment file.")],
    out: Out = None,
    jobs: Jobs = None,
    games: Annotated[
        str | None, Option(metavar="N", help="Games per line-up, instead of the file's.")
    ] = None,
    seed: Seed = None,
    fresh: Fresh = False,
    cluster: Cluster = None,
) -> None:
    """Play an experiment, and write its tables and report.

    Games are stored as they are played. If a run is cut short, the same command carries on.
    """
    from .. import _api
    from .report import show

    folder = out or Path("results", file.stem)
    # Left as text, it is read as in a file: Typer would take "1.000" for one game.
    count = cast(int | None, games)
    results = _api.run(
        file, games=count, seed=seed, jobs=jobs, out=folder, fresh=fresh, cluster=cluster
    )
    show(results, folder)
