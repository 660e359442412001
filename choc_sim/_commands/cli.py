"""The program: its commands, and the exit status that each kind of ending gives."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, NoReturn, cast

import typer
from typer import Argument, Option, echo
from typer.core import TyperGroup

from .._base.errors import InputError
from .._base.names import printable
from .._version import __version__


def check(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A rules or an experiment file.")],
) -> None:
    """Validate a file, and show how it was understood.

    For an experiment, also what would be played and about how long that would take.
    """
    from .check import checked

    for at, paragraph in enumerate(checked(file)):
        typer.echo(f"\n{paragraph}" if at else paragraph)


def init(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="Created if it does not exist.")],
) -> None:
    """Write rules to edit, example experiments, a bot and notebooks.

    A file that exists already is left as it is.
    """
    from .init import starter_files, write_new

    for name, text in starter_files().items():
        outcome = "wrote" if write_new(folder / name, text) else "kept "
        typer.echo(f"{outcome} {printable(str(folder / name))}")
    rules, experiment = (
        printable(f'"{folder / name}"') for name in ("rules.toml", "experiments/power_cost.toml")
    )
    typer.echo(f"\nEnter your game in {rules}, then:")
    typer.echo(f"  choc-sim check {rules}\n  choc-sim run {experiment}")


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
    from .replay import replay

    echo(
        replay(folder, variant=variant, tournament=tournament, lineup=lineup, game=game, find=find)
    )


if TYPE_CHECKING:
    from .results import Results


def report(
    folder: Annotated[Path, Argument(metavar="DIR", help="The output folder of a run.")],
) -> None:
    """Rebuild tables and report from stored results, playing nothing."""
    from .run import rebuild

    show(rebuild(folder), folder)


def show(results: "Results", folder: Path) -> None:
    from .._present.terminal import print_summary

    print_summary(results)
    echo(f"\nTables: {folder}\nReport: {folder / 'report.html'}")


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
    from . import run as _api

    folder = out or Path("results", file.stem)
    # Left as text, it is read as in a file: Typer would take "1.000" for one game.
    count = cast(int | None, games)
    results = _api.run(
        file, games=count, seed=seed, jobs=jobs, out=folder, fresh=fresh, cluster=cluster
    )
    show(results, folder)


def solve(
    file: Annotated[Path, Argument(metavar="FILE", help="An experiment file.")], out: Out = None
) -> None:
    """Work out exact win rates for duels without cards."""
    from . import solve as api

    folder = out or Path("results", file.stem)
    table = api.solve(file, out=folder)
    from .solve import summary

    text = f"{summary(table)}\nWritten to {folder / api.FILE_NAME}"
    # Redirected output on Windows cannot hold every name.
    encoding = sys.stdout.encoding or "utf-8"
    echo(text.encode(encoding, "replace").decode(encoding))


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
    from .tune import command as api
    from .tune.output import CHANGES, REPORT, RULES

    folder = out or Path("results", file.stem)
    tuning = api.tune(file, seed=seed, jobs=jobs, out=folder, fresh=fresh, cluster=cluster)
    echo(
        f"{tuning}\n\nRules: {folder / RULES}\nChanges: {folder / CHANGES}\n"
        f"Report: {folder / REPORT}"
    )


FAILED, BAD_INPUT, INTERRUPTED = 1, 2, 130


class _Program(TyperGroup):
    def invoke(self, ctx: Any) -> Any:
        """Run a command. Only a fault of the program itself ends in a traceback."""
        try:
            return super().invoke(ctx)
        except InputError as error:
            _end(BAD_INPUT, f"Error: {error}", error)
        except KeyboardInterrupt as interrupt:
            _end(INTERRUPTED, str(interrupt) or "Interrupted.", interrupt)
        except BrokenPipeError:
            raise  # Typer ends quietly when the reader of a pipe has left.
        except OSError as error:
            _end(FAILED, f"Error: {error}", error)


def _end(status: int, message: str, cause: BaseException) -> NoReturn:
    """Print the message, and any advice attached with `add_note` on the way up."""
    typer.echo("\n".join([message, *getattr(cause, "__notes__", [])]), err=True)
    raise typer.Exit(status)


def _print_version(asked: bool) -> None:
    if asked:
        typer.echo(f"choc-sim {__version__}")
        raise typer.Exit


# Plain help: importing Rich would take most of the time that `--help` may.
app = typer.Typer(
    cls=_Program,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    add_completion=False,
    no_args_is_help=True,
    context_settings={"help_option_names": ["-h", "--help"]},
)


@app.callback()
def _options(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """A balance lab for CHOC: millions of seeded games between bots.

    To start: choc-sim init my-game
    """


app.command()(run)
app.command()(report)
app.command()(replay)
app.command()(init)
app.command()(check)
app.command()(solve)
app.command()(tune)
