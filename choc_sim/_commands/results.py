"""The outcome of a run, as an analyst holds it."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

import pandas as pd

from .._analysis.analysis import Analysis
from .._base.languages import in_own_language
from .._base.messages import language
from .._base.writing import write_all
from .._play.experiment import Experiment, experiment_of
from .._play.played import Played
from .._present.analysed_run import AnalysedRun, run_json
from .._present.findings import Finding
from .._present.report_workbook import report_workbook, report_workbook_path
from .._present.spreadsheets import Sheet, csv_bytes, workbook_bytes
from .._present.terminal import glance_text
from .._present.wording.run_findings import findings_of

if TYPE_CHECKING:
    from .._engine.strategy import Strategy
    from .._present.plots import Plots

TABLES = (
    "summary",
    "characters",
    "cards",
    "seats",
    "strategies",
    "head_to_head",
    "matchups",
    "actions",
    "lengths",
    "picks",
)
ON_REQUEST = ("prices", "causes", "exploitability")
"""Tables that are saved only if the experiment's key of that name asks for them."""
FILES = (
    *(f"{name}.csv" for name in (*TABLES, *ON_REQUEST)),
    "run.json",
    "results.xlsx",
    "report.html",
)
"""What `save` replaces."""
_COPIES_ON_WRITE = int(pd.__version__.partition(".")[0]) >= 3


class Results:
    """Tables and findings of a run. Rates are fractions, and intervals are 95%.

    Each table is a DataFrame that starts with `variant`, the swept paths, `tournament` and
    `players`. docs/results.md explains every column.
    """

    def __init__(self, played: Played, out: Path | None = None, home: Path | None = None) -> None:
        """`out` holds the games, and `home` the files that the experiment names, if known."""
        self._analysis = analysis = Analysis(played)
        # The findings are drawn later, and what the analyst does to a table must not reach them.
        tables = {name: each.copy(not _COPIES_ON_WRITE) for name, each in analysis.tables.items()}
        self._played = played  # A replay finds its game in the tallies.
        self._out, self._home = out and out.absolute(), home and home.absolute()
        self.language = language()
        """That of its findings, figures and reports."""
        self.seed = played.plan.seed
        self.title = played.plan.title
        self.partial = played.partial
        """Whether games are still to be played."""
        self.games_played = played.games_played
        self.seconds = played.seconds

        self.summary = tables["summary"]
        """One row per strategy: the gaps from a fair share, and the pace of the games."""
        self.characters = tables["characters"]
        """One row per strategy and character, with its change from the variant compared to."""
        self.cards = tables["cards"]
        """One row per strategy and card."""
        self.seats = tables["seats"]
        """One row per strategy and seat."""
        self.strategies = tables["strategies"]
        """One row per strategy, in tournaments where strategies meet."""
        self.head_to_head = tables["head_to_head"]
        """One row per strategy, character and opponent, in duels."""
        self.matchups = tables["matchups"]
        """One row per line-up and seat."""
        self.actions = tables["actions"]
        """One row per strategy, character and source of damage, healing or mana."""
        self.lengths = tables["lengths"]
        """One row per strategy and number of turns."""
        self.picks = tables["picks"]
        """One row per strategy and character, in duels: how often to choose it, choosing blind."""
        self.prices = tables["prices"]
        """With `prices`: one row per strategy, character and number, for one more of it."""
        self.causes = tables["causes"]
        """With `causes`: one row per strategy, character and part that gives it an edge."""
        self.exploitability = tables["exploitability"]
        """With `exploitability`: what a trained challenger gains against the strongest strategy."""

        self.verdicts = tables["verdicts"]
        """One row per strategy and character: too strong, too weak, balanced or undecided."""
        self.reference = analysis.reference.name
        """The variant that the findings describe, and that the others are compared to."""
        self.rules = analysis.reference.rules
        """The rules of that variant, as they were played."""
        self.strongest_first = analysis.strongest_first
        """The names of the run's strategies."""

    @cached_property
    def answer(self) -> Finding:
        """The finding that answers the experiment's question, and says what to do next."""
        return self._worded[0]

    @cached_property
    def findings(self) -> list[Finding]:
        """The caveats, the answer, and then the rest."""
        return self._worded[1]

    @cached_property
    @in_own_language
    def _worded(self) -> tuple[Finding, list[Finding]]:
        return findings_of(self._analysis)

    @property
    def tables(self) -> dict[str, pd.DataFrame]:
        """The tables that `save` writes, by name."""
        asked = (name for name in ON_REQUEST if getattr(self._played.plan, name))
        return {name: getattr(self, name) for name in (*TABLES, *asked)}

    @property
    def experiment(self) -> Experiment:
        """The experiment that was played, with the `games` and `seed` that it was run with."""
        return experiment_of(self._played.plan, self.rules, self._out, self._home)

    @in_own_language
    def games(
        self,
        limit: int | None = 100_000,
        *,
        variant: str | None = None,
        tournament: str | None = None,
        lineup: str | Sequence[str] | None = None,
        bots: Mapping[str, "Strategy"] | None = None,
    ) -> pd.DataFrame:
        """One row per game and seat, of the very games that the tables counted.

        They are played again from their seeds, which runs the code of the run's bots.

        limit: the most games, shared evenly among the line-ups. With None, all of them.
        variant, tournament, lineup, bots: as for `replay`, but every line-up that fits is taken.
        """
        from .sample import Sample

        return Sample(self._played, self._out, bots, limit, variant, tournament, lineup).games()

    @in_own_language
    def decisions(
        self,
        limit: int | None = 10_000,
        *,
        variant: str | None = None,
        tournament: str | None = None,
        lineup: str | Sequence[str] | None = None,
        bots: Mapping[str, "Strategy"] | None = None,
    ) -> pd.DataFrame:
        """One row per decision: what the player saw, and what it chose.

        It covers the games that `games` gives for the same arguments, so `limit` counts games.
        """
        from .sample import Sample

        return Sample(self._played, self._out, bots, limit, variant, tournament, lineup).decisions()

    @property
    def plot(self) -> "Plots":
        """The report's figures one at a time, as in `results.plot.sweep()`."""
        from .._present.plots import Plots

        return Plots(self._analysed, self.language)

    @in_own_language
    def save(self, folder: str | PathLike[str]) -> None:
        """Write the CSV files, run.json, both workbooks and the report, each replaced whole."""
        from .._present.report import write_report

        folder = Path(folder)
        for name in {*ON_REQUEST} - self.tables.keys():
            _remove_if_ours(folder / f"{name}.csv")
        write_all(self._files(folder), then=lambda: write_report(self._analysed, folder))

    def _files(self, folder: Path) -> Iterator[tuple[Path, bytes]]:
        for name, table in self.tables.items():
            yield folder / f"{name}.csv", csv_bytes(Sheet(name, table))
        yield folder / "run.json", run_json(self._analysed)
        sheets = (Sheet(name, table) for name, table in self.tables.items())
        yield folder / "results.xlsx", workbook_bytes(sheets)
        yield report_workbook_path(folder), report_workbook(self._analysed)

    @in_own_language
    def __repr__(self) -> str:
        return glance_text(self._analysed)

    @in_own_language
    def _repr_html_(self) -> str:
        from .._present.notebook import glance_html

        return glance_html(self._analysed, self.tables)

    @property
    def _analysed(self) -> AnalysedRun:
        """Made anew each time, so that a title or table that the analyst has replaced is shown."""
        return AnalysedRun(
            plan=self._played.plan,
            title=self.title,
            partial=self.partial,
            games_played=self.games_played,
            seconds=self.seconds,
            tables=self.tables | {"verdicts": self.verdicts},
            findings=self.findings,
            reference=self.reference,
            strongest_first=self.strongest_first,
            answer=self.answer,
            grounds=self._analysis.answer,
            scope=self._analysis.scope,
            against_others=self._analysis.tables["against_others"],
        )


def _remove_if_ours(table: Path) -> None:
    """An earlier run's table would pass for this one's. A user's file of that name stays."""
    with suppress(OSError):
        if table.read_bytes().startswith("variant,".encode("utf-8-sig")):
            table.unlink()
