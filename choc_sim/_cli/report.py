"""The `report` command."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, echo

if TYPE_CHECKING:
    from .._results.results import Results


def report(
    folder: Annotated[Path, Argument(metavar="DIR", help="The output folder of a run.")],
) -> None:
    """Rebuild tables and report from stored results, playing nothing."""
    from .._api import rebuild

    show(rebuild(folder), folder)


def show(results: "Results", folder: Path) -> None:
    from .._results.terminal import print_summary

    print_summary(results)
    echo(f"\nTables: {folder}\nReport: {folder / 'report.html'}")
