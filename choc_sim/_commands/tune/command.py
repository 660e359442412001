"""Tuning an experiment's rules.

The outcome of `tune`, as an analyst holds it.
"""

from __future__ import annotations

import textwrap
from collections.abc import Mapping
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from ..._base.grids import as_text, html_table, plain_html, tagged
from ..._base.names import printable
from ..._play.folder import TUNING_FOLDER
from ..run import checked_workers
from . import summary as tables
from .confirmation import MET
from .outcome import Outcome
from .output import refuse_to_replace, write_files
from .request import make_task
from .rules_file import template_of
from .summary import caveats, grids, headline, method

_WIDTH = 80


class Tuning:
    """The rules that `tune` proposes, and how they fared on a fresh seed. Rates are fractions."""

    def __init__(self, outcome: Outcome) -> None:
        self._outcome = outcome
        self.title = outcome.task.plan.title
        self.verdict: str = outcome.confirmed.verdict
        """One of "met", "not met" and "undecided"."""
        self.met = self.verdict == MET
        """Whether the confirmation shows that every goal holds."""
        self.rules = outcome.task.space.rules(outcome.confirmed.point)
        """The best found, whether or not they meet the goals."""
        self.obstacles = outcome.obstacles
        """Unless the goals are met: which was missed, and what stood in its way."""
        self.changes = tables.changes(outcome)
        """One row per changed value."""
        self.figures = tables.figures(outcome)
        """One row per character, seat or game length that a goal bounds, before and after."""
        self.contributions = tables.contributions(outcome)
        """One row per change and figure: what that change does, given all the others."""
        self.confirmation_seed = outcome.confirmed.seed
        self.games_played = outcome.games

    def __repr__(self) -> str:
        opening, closing = (
            [textwrap.fill(printable(text), _WIDTH, break_long_words=False) for text in texts]
            for texts in self._paragraphs()
        )
        title = printable(self.title)
        return "\n\n".join([title, *opening, as_text(grids(self._outcome)), "\n".join(closing)])

    def _repr_html_(self) -> str:
        opening, closing = (tagged("p", texts) for texts in self._paragraphs())
        body = "".join(map(html_table, grids(self._outcome)))
        return plain_html(tagged("h3", [self.title]) + opening + body + closing)

    def _paragraphs(self) -> tuple[list[str], list[str]]:
        outcome = self._outcome
        return [headline(outcome), *self.obstacles], [method(outcome), *caveats(outcome)]


if TYPE_CHECKING:
    from ..._engine.strategy import Strategy
    from ..._play.experiment import Experiment


def tune(
    experiment: Experiment | str | PathLike[str],
    *,
    bots: Mapping[str, Strategy] | None = None,
    seed: int | None = None,
    jobs: int | None = None,
    out: str | PathLike[str] | None = None,
    fresh: bool = False,
    cluster: str | None = None,
) -> Tuning:
    """Search for the smallest change that meets the goals in an experiment's `tune` table.

    Goals that cannot be met raise no error: look at the result's `met`.

    out: the folder for rules.toml, changes.csv, report.html and the games played, from which a
        search that was cut short carries on. Without it, no file is written.

    The other arguments are those of `run`.
    """
    jobs, cluster = checked_workers(jobs, cluster)
    task = make_task(experiment, bots, seed)
    template = template_of(task.rules_file)
    folder = None if out is None else Path(out).expanduser()
    if folder:
        refuse_to_replace(folder, task.rules_file)
    # Only now, so that a faulty file is refused without waiting for Numba and pandas.
    from ..._play.runner import Runner
    from .outcome import find_outcome
    from .output import files

    store = folder and folder / TUNING_FOLDER
    with Runner(store, jobs=jobs, fresh=fresh, cluster=cluster) as runner:
        outcome = find_outcome(task, runner)
        runner.stop_playing()
        if folder:
            write_files(folder, files(outcome, template), task.rules_file)
    return Tuning(outcome)
