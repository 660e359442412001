"""The `solve` command."""

import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, echo

from .run import Out


def solve(
    file: Annotated[Path, Argument(metavar="FILE", help="An experiment file.")], out: Out = None
) -> None:
    """Work out exact win rates for duels without cards."""
    from .._solve import api

    folder = out or Path("results", file.stem)
    table = api.solve(file, out=folder)
    from .._solve.summary import summary

    text = f"{summary(table)}\nWritten to {folder / api.FILE_NAME}"
    # Redirected output on Windows cannot hold every name.
    encoding = sys.stdout.encoding or "utf-8"
    echo(text.encode(encoding, "replace").decode(encoding))
