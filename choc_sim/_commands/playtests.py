"""The `playtests` command: real games against the lab's prediction for the same line-ups."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from .._base.files import existing
from .._base.messages import say
from .._base.names import fold
from .._game.rules import Rules
from .._play.bots.bot import without_folder
from .._play.folder import PREDICTIONS_FOLDER, writing_in
from .._play.origins import Inputs, as_folder_name, claim_for, folder_for
from .._play.playtests.predicting import USUAL_BOTS, plan_for, predictions_of
from .._play.playtests.reading import UnknownCharacterError, read_log
from .run import checked_workers

if TYPE_CHECKING:
    from .._game.tally import Counts
    from .._play.plan import Lineup
    from .._play.played import Played
    from .._play.playtests.log import Unit

# The store has only the mean of the winner's life, so one game in this many is played again.
_LIFE_SAMPLE = 8
_FEWEST_SAMPLED, _MOST_SAMPLED = 256, 100_000


def playtests(
    file: Path,
    out: Path,
    *,
    rules_file: Path | None = None,
    bots: Sequence[str] = (),
    is_ordered: bool = True,
    unit: Unit | None = None,
    sheet: str | None = None,
    games: int | None = None,
    seed: int | None = None,
    jobs: int | None = None,
    quiet: bool = False,
) -> str:
    """Write the tables and the report, and return the summary. The first bot gives the verdict."""
    jobs, _ = checked_workers(jobs, None)
    rules = Rules.from_file(rules_file.expanduser()) if rules_file else Rules.default()
    try:
        log = read_log(
            file.expanduser(), rules.characters, is_ordered=is_ordered, unit=unit, sheet=sheet
        )
    except UnknownCharacterError as error:
        if not rules_file:
            error.add_note(say("These are the shipped rules. Name your own with --rules FILE."))
        raise
    plan = plan_for(log, rules, bots or USUAL_BOTS, games, seed)
    # Only now, so that a faulty log is refused without waiting for the engine and pandas.
    from .._analysis.playtests import Review
    from .._play.runner import Runner
    from .._present.playtests.files import check_folder, write_files
    from .._present.playtests.wording import summary

    folder = out.expanduser()
    check_folder(folder)
    with Runner(folder / PREDICTIONS_FOLDER, jobs=jobs, quiet=quiet) as runner:
        claim_for(
            folder, "playtests", _inputs(file, sheet), sheet or file.stem, without_folder(str(file))
        )
        played = runner.play(plan)
        runner.stop_playing()
        lives = _lives(played) if any(game.life for game in log.games) else {}
        review = Review(log, predictions_of(played, lives))
        with writing_in(folder):
            check_folder(folder)
            write_files(folder, review, plan)
    return summary(review, plan)


def default_folder(file: Path, sheet: str | None) -> Path:
    name = f"{file.stem}_{as_folder_name(sheet)}" if sheet else file.stem
    return folder_for("playtests", name, _inputs(file, sheet))


def _inputs(file: Path, sheet: str | None) -> Inputs:
    """Always with a part, since one workbook may hold both the rules of a run and a log."""
    return Inputs([existing(file.expanduser())], [fold(sheet or "")])


def _lives(played: Played) -> dict[Lineup, Counts]:
    """The games of each line-up by the winner's life."""
    import numpy as np

    from .sample import Sample

    lives = {}
    for tournament in played.plan.tournaments:
        lineups = {str(lineup): lineup for lineup in tournament.lineups}
        wanted = min(tournament.games // _LIFE_SAMPLE * len(lineups), _MOST_SAMPLED)
        limit = max(wanted, _FEWEST_SAMPLED * len(lineups))
        seats = Sample(played, None, None, limit, None, tournament.name, None).games()
        for name, life in seats[seats["won"]].groupby("lineup")["life"]:
            lives[lineups[str(name)]] = np.bincount(life)
    return lives
