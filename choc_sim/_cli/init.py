"""The `init` command."""

from pathlib import Path
from typing import Annotated

import typer

from .._files.wording import printable


def init(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="Created if it does not exist.")],
) -> None:
    """Write rules to edit, example experiments, a bot and notebooks.

    A file that exists already is left as it is.
    """
    from .._starter.project import starter_files, write_new

    for name, text in starter_files().items():
        outcome = "wrote" if write_new(folder / name, text) else "kept "
        typer.echo(f"{outcome} {printable(str(folder / name))}")
    rules, experiment = (
        printable(f'"{folder / name}"') for name in ("rules.toml", "experiments/power_cost.toml")
    )
    typer.echo(f"\nEnter your game in {rules}, then:")
    typer.echo(f"  choc-sim check {rules}\n  choc-sim run {experiment}")
