"""The `replay` command."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option, echo

_LINEUP_HELP = 'As in matchups.csv, or only the characters: "brute vs healer".'
_FIND_HELP = "Instead of --game: upset, longest, timeout or draw."


def replay(
    folder: Annotated[Path, Argument(metavar="DIR", help="The output folder of a run.")],
    variant: Annotated[str | None, Option(metavar="NAME", help="As in the tables.")] = None,
    tournament: Annotated[str | None, Option(metavar="NAME", help="As in the tables.")] = None,
    lineup: Annotated[str | None, Option(metavar="SEATS", help=_LINEUP_HELP)] = None,
    game: Annotated[int | None, Option(metavar="N", help="The game's number, from 0.")] = None,
    find: Annotated[str | None, Option(metavar="OUTCOME", help=_FIND_HELP)] = None,
) -> None:
    """Tell one game of a run, turn by turn.

    With no options, it is the first game of the first line-up. The code of the bots stored in the
    folder is run, so replay only folders that you trust.
    """
    from .._replay.replaying import replay

    echo(
        replay(folder, variant=variant, tournament=tournament, lineup=lineup, game=game, find=find)
    )
