"""Running an experiment, and opening a run that is stored."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from importlib import import_module
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from .._base import limits
from .._base.languages import multilingual
from .._base.messages import say
from .._base.mistakes import Input, Mistake
from .._base.validation import checked
from .._base.values import Text, whole
from .._play.folder import has_held_a_run, refuse_to_overwrite, store_in, writing_in
from .._play.origins import claim
from .._play.planning import home_of, make_plan, question_of
from .._play.played import Played, read_run

if TYPE_CHECKING:
    from .._engine.strategy import Strategy
    from .._game.rules import Rules
    from .._play.experiment import Experiment
    from .._play.plan import Plan, Tournament
    from .._play.runner import Runner
    from .results import Results

_Jobs = Annotated[int, whole(1, limits.JOBS)]


@multilingual
def run(
    experiment: Experiment | Rules | str | PathLike[str],
    *,
    bots: Mapping[str, Strategy] | None = None,
    games: int | None = None,
    seed: int | None = None,
    jobs: int | None = None,
    out: str | PathLike[str] | None = None,
    fresh: bool = False,
    cluster: str | None = None,
    quiet: bool = False,
    language: str | None = None,
) -> Results:
    """Play an experiment, given as a file or built in code.

    Given rules alone, it asks whether they are balanced in duels, and if not, why.

    bots: strategy objects, under the names that the experiment uses for them.
    games, seed: these replace the experiment's own.
    jobs: how many worker processes; by default, one for each core. With 1, this process plays.
    out: the folder for tallies, tables and report; games stored there are not played again.
        Without it, no file is written.
    fresh: play again even the games that are stored.
    cluster: the address of a Dask scheduler, whose workers then play instead.
    quiet: show no progress.
    language: "en" or "fr", in place of the experiment's own.
    """
    jobs, cluster = checked_workers(jobs, cluster)
    plan = make_plan(question_of(experiment), bots=bots, games=games, seed=seed)
    # Only now, so that a faulty file is refused without waiting for the engine.
    from .._play.runner import Runner

    folder = None if out is None else Path(out).expanduser()
    if folder and folder.exists() and not has_held_a_run(folder):  # Only then wait for pandas.
        from .results import FILES

        refuse_to_overwrite(folder, FILES)
    meanwhile = partial(_import_what_follows, report=folder is not None)
    with Runner(
        folder, jobs=jobs, fresh=fresh, cluster=cluster, quiet=quiet, meanwhile=meanwhile
    ) as runner:
        if folder:
            claim(folder, "run", experiment, plan)
        played = play_out(plan, runner)
        runner.stop_playing()
        from .results import Results

        results = Results(played, folder, home_of(experiment))
        if folder:
            with writing_in(folder):
                results.save(folder)
    return results


def play_out(plan: Plan, runner: Runner) -> Played:
    """The plan's games, and then those that their outcome calls for."""
    played = runner.play(plan, _is_precise)
    if plan.card_worth or plan.exploitability or plan.outliers_only:
        from .._analysis.follow_ups import follow_ups

        while probes := follow_ups(played):
            plan = replace(plan, probes=(*plan.probes, *probes))
            played = runner.play(plan, _is_precise)
    return played


@multilingual
def load(folder: str | PathLike[str], *, language: str | None = None) -> Results:
    """Open the run stored in an output folder. If it is unfinished, `partial` is true.

    It needs nothing but the folder, changes nothing, and runs no bot's code.
    """
    folder = Path(folder).expanduser()
    played = read_run(folder)
    from .results import Results

    return Results(played, folder)


def rebuild(folder: Path) -> Results:
    """Write a folder's tables and report again from its store."""
    folder = folder.expanduser()
    store_in(folder)
    with writing_in(folder):
        results = load(folder)
        results.save(folder)
    return results


def checked_workers(jobs: object, cluster: object) -> tuple[int | None, str | None]:
    mistakes: list[Mistake] = []
    # -1 is joblib's way to ask for every core.
    count = None if jobs in (None, -1) else checked(_Jobs, jobs, ("jobs",), mistakes)
    address = None if cluster is None else checked(Text, cluster, ("cluster",), mistakes)
    Input(say("Arguments")).refuse(mistakes)
    return count, address


def _import_what_follows(report: bool) -> None:
    """pandas and Matplotlib take a second or more, so they load while workers start and play."""
    import_module(".results", __package__)
    if report:
        import_module(".._present.report", __package__)


def _is_precise(played: Played, tournament: Tournament) -> bool:
    from .._analysis.tables import is_precise

    return is_precise(played, tournament)
