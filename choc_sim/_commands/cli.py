"""The command line: its commands and their options.

Each command imports its work only when it runs, so that `--help` waits for nothing.
"""

import os
import sys
from collections.abc import Sequence
from enum import StrEnum
from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, cast

from typer import Argument, Exit, Option, Typer, echo
from typer.core import TyperArgument, TyperGroup, TyperOption

from .._base.errors import InputError
from .._base.languages import in_language, language_of
from .._base.messages import language, say, to_say
from .._base.names import printable
from .._version import __version__
from .endings import end_plainly

if TYPE_CHECKING:
    from .._play.folder import Command
    from .results import Results


class _Program(TyperGroup):
    """Typer builds it anew for each call."""

    def main(self, args: Sequence[str] | None = None, *others: Any, **settings: Any) -> Any:
        """The language is chosen before Typer reads the arguments, since its help needs it."""
        arguments = sys.argv[1:] if args is None else args
        words = [word for argument in arguments for word in argument.split("=", 1)]
        chosen = dict(pairwise(words)).get("--lang")
        inputs = (word for before, word in pairwise(words) if before != "--out")
        subject = next(filter(os.path.lexists, inputs), None)
        try:
            speaking = in_language(chosen, language_of(subject))
        except InputError as error:
            end_plainly(error)
            raise
        with speaking:
            self._word_the_help()
            return super().main(args, *others, **settings)

    def _word_the_help(self) -> None:
        for command in [self, *self.commands.values()]:
            command.help = command.help and say(command.help)
            for parameter in command.params:
                if isinstance(parameter, TyperArgument | TyperOption):
                    parameter.help = parameter.help and say(parameter.help)

    def invoke(self, ctx: Any) -> Any:
        """Run a command. Only a fault of the program itself ends in a traceback."""
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise  # Typer ends quietly when the reader of a pipe has left.
        except (KeyboardInterrupt, Exception) as error:
            end_plainly(error)
            raise


class _Length(StrEnum):
    """Typer 0.18 cannot offer a `Literal`."""

    TURNS = "turns"
    ROUNDS = "rounds"


def _print_version(asked: bool) -> None:
    if asked:
        echo(f"choc-sim {__version__}")
        raise Exit


# Plain help: importing Rich would take most of the time that `--help` may.
app = Typer(
    cls=_Program,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    add_completion=False,
    no_args_is_help=True,
    context_settings={"help_option_names": ["-h", "--help"]},
)

ExperimentFile = Annotated[Path, Argument(metavar="FILE", help=to_say("An experiment file."))]
RulesOrExperiment = Annotated[
    Path, Argument(metavar="FILE", help=to_say("A rules or an experiment file."))
]
RunFolder = Annotated[Path, Argument(metavar="DIR", help=to_say("The output folder of a run."))]
Out = Annotated[
    Path | None,
    Option(metavar="DIR", help=to_say("The output folder.  [default: results/<name of FILE>]")),
]
Jobs = Annotated[
    int | None, Option(metavar="N", help=to_say("How many processes play.  [default: every core]"))
]
Seed = Annotated[int | None, Option(metavar="N", help=to_say("The seed, instead of the file's."))]
Fresh = Annotated[
    bool, Option("--fresh", help=to_say("Play again even the games that are stored."))
]
Cluster = Annotated[
    str | None,
    Option(metavar="ADDRESS", help=to_say("Play on the workers of this Dask scheduler.")),
]
# `_Program.main` reads it. Each command only has to accept it.
Lang = Annotated[
    str | None,
    Option(metavar="CODE", help=to_say("The language of messages and reports: en or fr.")),
]
Quiet = Annotated[bool, Option("--quiet", help=to_say("Show no progress."))]
VariantOfRun = Annotated[
    str | None,
    Option(metavar="NAME", help=to_say("Which variant of that run.  [default: its reference]")),
]
Full = Annotated[
    bool, Option("--full", help=to_say("Print every table and finding, not one screen."))
]
NameInTables = Annotated[str | None, Option(metavar="NAME", help=to_say("As in the tables."))]


@app.callback(
    help=to_say(
        "A balance lab for CHOC: millions of seeded games between bots.\n\n"
        "To start: choc-sim init my-game"
    )
)
def _options(
    version: Annotated[
        bool,
        Option(
            "--version", callback=_print_version, is_eager=True, help=to_say("Show the version.")
        ),
    ] = False,
    lang: Lang = None,
) -> None:
    """The options that come before a command."""


@app.command(
    help=to_say(
        "Play an experiment, and write its tables and report.\n\n"
        "Games are stored as they are played. If a run is cut short, the same command carries on."
    )
)
def run(
    file: RulesOrExperiment,
    out: Out = None,
    jobs: Jobs = None,
    games: Annotated[
        str | None, Option(metavar="N", help=to_say("Games per line-up, instead of the file's."))
    ] = None,
    seed: Seed = None,
    fresh: Fresh = False,
    cluster: Cluster = None,
    quiet: Quiet = False,
    full: Full = False,
    lang: Lang = None,
) -> None:
    from .run import run

    folder = _output_folder(out, "run", file)
    # Left as text, it is read as in a file: Typer would take "1.000" for one game.
    count = cast(int | None, games)
    results = run(
        file,
        games=count,
        seed=seed,
        jobs=jobs,
        out=folder,
        fresh=fresh,
        cluster=cluster,
        quiet=quiet,
    )
    _show(results, folder, full)


@app.command(
    help=to_say(
        "Tell what changed between two versions of a game, and whether it helped.\n\n"
        "Two runs are compared on the games that they have. Otherwise both versions play every "
        "duel, with the same luck. If that is cut short, the same command carries on."
    )
)
def compare(
    a: Annotated[
        Path,
        Argument(metavar="A", help=to_say("The earlier version: a rules file, or a run's folder.")),
    ],
    b: Annotated[
        Path | None,
        Argument(metavar="B", help=to_say("The later one. Leave it out for a variant of A.")),
    ] = None,
    out: Annotated[
        Path | None,
        Option(metavar="DIR", help=to_say("The output folder.  [default: results/A_vs_B]")),
    ] = None,
    variant_a: VariantOfRun = None,
    variant_b: VariantOfRun = None,
    jobs: Jobs = None,
    games: Annotated[
        str | None, Option(metavar="N", help=to_say("Games per line-up.  [default: 5000]"))
    ] = None,
    seed: Annotated[int | None, Option(metavar="N", help=to_say("The seed.  [default: 1]"))] = None,
    fresh: Fresh = False,
    cluster: Cluster = None,
    quiet: Quiet = False,
    lang: Lang = None,
) -> None:
    from .compare.command import Pair

    pair = Pair(a, b, variant_a, variant_b)
    folder = out or pair.default_folder()
    comparison = pair.compare(folder, cast(int | None, games), seed, jobs, fresh, cluster, quiet)
    echo(comparison)
    _show_places(folder)


@app.command(
    help=to_say(
        "Edit rules beside their balance, and play them, in a web page on this machine.\n\n"
        "With no file, it starts from the shipped game."
    )
)
def studio(
    rules: Annotated[
        Path | None, Argument(metavar="[RULES]", help=to_say("A rules file or a workbook."))
    ] = None,
    port: Annotated[
        int | None,
        Option(metavar="N", min=0, max=65_535, help=to_say("The port.  [default: any free one]")),
    ] = None,
    no_browser: Annotated[
        bool, Option("--no-browser", help=to_say("Only print the address."))
    ] = False,
    jobs: Annotated[
        int | None,
        Option(metavar="N", help=to_say("How many processes play.  [default: up to six]")),
    ] = None,
    lang: Lang = None,
) -> None:
    from .._studio.server import serve

    serve(rules, port=port or 0, browser=not no_browser, jobs=jobs, echo=echo)


@app.command(help=to_say("Rebuild tables and report from stored results, playing nothing."))
def report(folder: RunFolder, full: Full = False, lang: Lang = None) -> None:
    from .run import rebuild

    _show(rebuild(folder), folder, full)


@app.command(
    help=to_say(
        "Tell one game of a run, turn by turn.\n\n"
        "With no options, it is the first game of the first line-up. The code of the bots stored "
        "in the folder is run, so replay only folders that you trust."
    )
)
def replay(
    folder: RunFolder,
    variant: NameInTables = None,
    tournament: NameInTables = None,
    lineup: Annotated[
        str | None,
        Option(
            metavar="SEATS",
            help=to_say('As in matchups.csv, or only the characters: "brute vs healer".'),
        ),
    ] = None,
    game: Annotated[
        int | None, Option(metavar="N", help=to_say("The game's number, from 0."))
    ] = None,
    find: Annotated[
        str | None,
        Option(
            metavar="OUTCOME", help=to_say("Instead of --game: upset, longest, timeout or draw.")
        ),
    ] = None,
    lang: Lang = None,
) -> None:
    from .replay import replay

    echo(
        replay(folder, variant=variant, tournament=tournament, lineup=lineup, game=game, find=find)
    )


@app.command(
    help=to_say(
        "Write rules to edit, example experiments, a bot and notebooks.\n\n"
        "A file that exists already is left as it is."
    )
)
def init(
    folder: Annotated[Path, Argument(metavar="DIR", help=to_say("Created if it does not exist."))],
    lang: Lang = None,
) -> None:
    from .init import starter_files, write_new

    for name, text in starter_files().items():
        file, is_new = printable(str(folder / name)), write_new(folder / name, text)
        echo(say("wrote {file}", file=file) if is_new else say("kept  {file}", file=file))
    rules, experiment = (
        printable(f'"{folder / name}"') for name in ("rules.toml", "experiments/power_cost.toml")
    )
    echo("\n" + say("Enter your game in {rules}, then:", rules=rules))
    flag = "" if language() == "en" else f" --lang {language()}"
    echo(
        f"  choc-sim check {rules}{flag}\n  choc-sim run {rules}{flag}\n  choc-sim run {experiment}"
    )
    echo(say('To work in rules.xlsx instead, write rules = "../rules.xlsx" in the experiment.'))


@app.command(
    help=to_say(
        "Validate a file, and show how it was understood.\n\n"
        "For an experiment, also what would be played and about how long that would take."
    )
)
def check(
    file: RulesOrExperiment,
    lang: Lang = None,
) -> None:
    from .check import check_file

    for at, paragraph in enumerate(check_file(file)):
        echo(f"\n{paragraph}" if at else paragraph)


@app.command(
    help=to_say(
        "Write a rules file in another format, as the same game.\n\n"
        "IN is a .toml, .xlsx or .ods file, and OUT a .toml or .xlsx file."
    )
)
def convert(
    source: Annotated[Path, Argument(metavar="IN", help=to_say("The rules file to read."))],
    target: Annotated[Path, Argument(metavar="OUT", help=to_say("The file to write."))],
    force: Annotated[bool, Option("--force", help=to_say("Replace OUT if it exists."))] = False,
    lang: Lang = None,
) -> None:
    from .convert import convert

    for line in convert(source, target, force=force):
        echo(line)


@app.command(help=to_say("Work out exact win rates for duels without cards."))
def solve(file: ExperimentFile, out: Out = None, quiet: Quiet = False, lang: Lang = None) -> None:
    from .._play.folder import EXACT_TABLE
    from .solve import solve, solved_lines

    folder = _output_folder(out, "solve", file)
    table = solve(file, out=folder, quiet=quiet)
    echo(solved_lines(table))
    _tell(say("Written to {file}", file=folder / EXACT_TABLE))


@app.command(
    help=to_say(
        "Search for the smallest change of the rules that meets balance goals.\n\n"
        "Games are stored as they are played. If a search is cut short, the same command carries "
        "on."
    )
)
def tune(
    file: Annotated[
        Path, Argument(metavar="FILE", help=to_say("An experiment file with [tune] tables."))
    ],
    out: Out = None,
    jobs: Jobs = None,
    seed: Seed = None,
    fresh: Fresh = False,
    cluster: Cluster = None,
    quiet: Quiet = False,
    lang: Lang = None,
) -> None:
    from .tune.command import tune
    from .tune.files import CHANGES, REPORT, RULES

    folder = _output_folder(out, "tune", file)
    tuning = tune(file, seed=seed, jobs=jobs, out=folder, fresh=fresh, cluster=cluster, quiet=quiet)
    echo(f"{tuning}\n")
    _tell(say("Rules: {file}", file=folder / RULES))
    _tell(say("Changes: {file}", file=folder / CHANGES))
    _tell(say("Report: {file}", file=folder / REPORT))


@app.command(
    help=to_say(
        "Compare a log of real games with the lab's prediction.\n\n"
        "LOG has a row for each game, under headers such as: player 1, character 1, player 2, "
        "character 2, winner, turns."
    )
)
def playtests(
    log: Annotated[Path, Argument(metavar="LOG", help=to_say("A CSV file or a workbook."))],
    rules: Annotated[
        Path | None,
        Option(metavar="FILE", help=to_say("The rules that were played.  [default: the shipped]")),
    ] = None,
    out: Annotated[
        Path | None,
        Option(metavar="DIR", help=to_say("The output folder.  [default: results/<name of LOG>]")),
    ] = None,
    unordered: Annotated[
        bool, Option("--unordered", help=to_say("The players are not listed in playing order."))
    ] = False,
    length: Annotated[
        _Length | None,
        Option(metavar="UNIT", help=to_say("What the log counts: turns or rounds.")),
    ] = None,
    sheet: Annotated[
        str | None, Option(metavar="NAME", help=to_say("The sheet that holds the games."))
    ] = None,
    bot: Annotated[
        list[str] | None,
        Option(
            metavar="NAME",
            help=to_say(
                "A bot to compare with. Repeat it for more; the first gives the verdict.  "
                "[default: expert, greedy, hoarder, random]"
            ),
        ),
    ] = None,
    games: Annotated[
        str | None, Option(metavar="N", help=to_say("How many games a bot plays of each line-up."))
    ] = None,
    seed: Annotated[
        int | None, Option(metavar="N", help=to_say("The seed of the bots' games."))
    ] = None,
    jobs: Jobs = None,
    quiet: Quiet = False,
    lang: Lang = None,
) -> None:
    from .playtests import default_folder, playtests

    folder = out or default_folder(log, sheet)
    summary = playtests(
        log,
        folder,
        rules_file=rules,
        bots=bot or (),
        is_ordered=not unordered,
        unit=length.value if length else None,
        sheet=sheet,
        games=cast(int | None, games),
        seed=seed,
        jobs=jobs,
        quiet=quiet,
    )
    echo(summary)
    _show_places(folder)


def _output_folder(out: Path | None, command: "Command", file: Path) -> Path:
    from .._play.origins import default_folder

    return out or default_folder(command, file)


def _show(results: "Results", folder: Path, full: bool) -> None:
    from .._present.report_workbook import report_workbook_path
    from .._present.terminal import print_summary

    print_summary(results._analysed, full=full)
    _show_places(folder)
    _tell(say("Workbook: {file}", file=report_workbook_path(folder)))


def _tell(line: str) -> None:
    """A line with a path in it, which may hold any character."""
    echo(printable(line))


def _show_places(folder: Path) -> None:
    echo()
    _tell(say("Tables: {folder}", folder=folder))
    _tell(say("Report: {file}", file=folder / "report.html"))
