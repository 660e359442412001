"""The program: its commands, and the exit status that each kind of ending gives."""

from typing import Annotated, Any, NoReturn

import typer
from typer.core import TyperGroup

from .._errors import InputError
from .._version import __version__
from .check import check
from .init import init
from .replay import replay
from .report import report
from .run import run
from .solve import solve
from .tune import tune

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
