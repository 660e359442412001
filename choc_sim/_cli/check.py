"""The `check` command."""

from pathlib import Path
from typing import Annotated

import typer


def check(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A rules or an experiment file.")],
) -> None:
    """Validate a file, and show how it was understood.

    For an experiment, also what would be played and about how long that would take.
    """
    from .._checking.check import checked

    for at, paragraph in enumerate(checked(file)):
        typer.echo(f"\n{paragraph}" if at else paragraph)
