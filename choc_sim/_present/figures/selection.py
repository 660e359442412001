"""From the fractions in a table to the points on a chart.

The games that a figure is about: one variant, one tournament and one strategy.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal, TypeVar

import numpy as np
import pandas as pd

from ..._analysis.estimates import Floats
from ..._analysis.verdicts import mostly_won
from ..._base.errors import InputError
from ..._base.names import counted, nearest, shown, spelling
from ..._play.plan import Tournament, Variant
from ..charts.bars import Mark, Row
from ..charts.frame import Chart
from ..drawing import Drawing

if TYPE_CHECKING:
    from ..._commands.results import Results

Contender = Literal["character", "seat", "strategy"]
TABLE_OF = {"character": "characters", "seat": "seats", "strategy": "strategies"}


class NothingToDrawError(InputError):
    """The games in scope hold nothing for this figure."""


@dataclass(frozen=True)
class Scope:
    results: Results
    variant: Variant
    tournament: Tournament
    strategy: str
    mixed: bool
    """Whether different strategies meet in the tournament."""

    @property
    def exact(self) -> bool:
        """Whether there is one line-up, in which a character cannot be told from its seat."""
        return len(self.tournament.lineups) == 1

    def rows(self, table: pd.DataFrame, *, across: Iterable[str] = ()) -> pd.DataFrame:
        """The table's rows that are in scope, but for the columns that a figure goes `across`."""
        wanted = {
            "variant": self.variant.name,
            "tournament": self.tournament.name,
            "strategy": self.strategy,
        }
        for column in across:
            del wanted[column]
        for column, name in wanted.items():
            table = table[table[column] == name]
        return table

    def win_rates(self, of: Contender, *, across: Iterable[str] = ()) -> pd.DataFrame:
        """Rows with a win rate and its interval, and the contender's `name`."""
        if self.exact and of != "strategy":
            rows = self.rows(self.results.matchups, across=["strategy", *across])
            label = "{}. {} ({})" if self.mixed else "{}. {}"
            names = map(label.format, rows["seat"], rows["character"], rows["strategy"])
        else:
            across = ["strategy", *across] if of == "strategy" else across
            rows = self.rows(self.results.tables[TABLE_OF[of]], across=across)
            names = map(("seat {}" if of == "seat" else "{}").format, rows[of])
        if of == "strategy":
            self.require(
                self.mixed, "bots meet only in a tournament with mix = true, or with seats"
            )
        return self.played(rows).assign(name=list(names))

    def rankable(self) -> pd.DataFrame:
        """The summary of each variant whose gap says something."""
        summary = self.rows(self.results.summary, across=["variant"])
        return summary[mostly_won(summary)]

    def played(self, rows: pd.DataFrame) -> pd.DataFrame:
        self.require(len(rows), "its games are not all played yet")
        return rows

    def require(self, condition: object, reason: str) -> None:
        if not condition:
            raise NothingToDrawError(
                f"Nothing to plot for {shown(self.tournament.name)}: {reason}."
            )

    def drawing(
        self, title: str, chart: Chart, *notes: str, setting: str = "", every_bot: bool = False
    ) -> Drawing:
        caveats = ["assumed values"] * self.variant.rules.assumed
        caveats += ["partial run"] * self.results.partial
        if self.mixed and not every_bot:
            notes = ("These are games against other bots.", *notes)
        return Drawing(
            title,
            chart,
            subject=f"{'every bot' if every_bot and self.mixed else self.strategy} in "
            f"{self.tournament.name}",
            setting=setting or f"at {self.variant.name}",
            caveat=", ".join(caveats),
            note=" ".join(filter(None, notes)),
        )


def scopes(
    results: Results,
    variant: str | None = None,
    tournament: str | None = None,
    strategy: str | None = None,
) -> list[Scope]:
    """All that fit the names: the strongest strategy first, and mixed tournaments last."""
    variants = {variant.name: variant for variant in results._plan.variants}
    chosen = variants[known("variant", variant, variants) or results.reference]
    tournaments = {tournament.name: tournament for tournament in results._plan.tournaments}
    if name := known("tournament", tournament, tournaments):
        tournaments = {name: tournaments[name]}
    found = []
    for played in tournaments.values():
        teams = {frozenset(lineup.strategies) for lineup in played.lineups}
        mixed = any(len(team) > 1 for team in teams)
        found += [Scope(results, chosen, played, bot, mixed) for bot in frozenset().union(*teams)]
    ranks = {name: rank for rank, name in enumerate(results.strongest_first)}
    found.sort(key=lambda scope: (scope.exact, scope.mixed, ranks[scope.strategy]))
    bot = known("strategy", strategy, dict.fromkeys(scope.strategy for scope in found))
    return [scope for scope in found if bot in (None, scope.strategy)]


def known(noun: str, name: str | None, valid: Iterable[str]) -> str | None:
    """The valid name that is meant, if one is given."""
    if name is None:
        return None
    if found := spelling(str(name), valid):
        return found
    raise InputError(f"There is no {noun} {shown(name)} to plot. {nearest(str(name), valid)}")


MOST_ROWS = 24
WIN_RATE = "win rate, %"
POINTS = "points of win rate"
RATE_COLUMNS = ("win_rate", "ci_low", "ci_high")
Item = TypeVar("Item")


def in_points(names: Iterable[str], table: pd.DataFrame, *columns: str) -> list[Row]:
    """From the columns of a fraction and of the two ends of its interval."""
    figures = table[list(columns)].to_numpy() * 100
    return [Row(name, *row) for name, row in zip(names, figures.tolist(), strict=True)]


def grid(table: pd.DataFrame, axes: Mapping[str, Sequence[str]], *columns: str) -> Floats:
    """The columns in points, with an axis for each list of names. NaN where there is no row."""
    places = np.array(
        [pd.Index(names).get_indexer(pd.Index(table[key])) for key, names in axes.items()]
    )
    wanted = (places >= 0).all(axis=0)
    points = np.full((len(columns), *map(len, axes.values())), np.nan)
    points[:, *places[:, wanted]] = table[list(columns)].to_numpy()[wanted].T * 100
    return points


def against_zero(row: Row) -> Row:
    sign = Mark.HIGH if row.low > 0 else Mark.LOW if row.high < 0 else Mark.UNSURE
    return row._replace(mark=sign)


def ends(ranked: Sequence[Item], most: int, noun: str) -> tuple[list[Item], str]:
    """All of them; or else the top and the bottom, with a note that says so."""
    if len(ranked) <= most:
        return list(ranked), ""
    half = most // 2
    note = f"Of {counted(len(ranked), noun)}, only the top {half} and the bottom {half} are drawn."
    return [*ranked[:half], *ranked[-half:]], note


def margin_note(values: Floats, lows: Floats, highs: Floats) -> str:
    margin = np.nanmax([values - lows, highs - values])
    return f"Margins are up to ±{max(margin, 0.1):.1f} points." if margin else ""
