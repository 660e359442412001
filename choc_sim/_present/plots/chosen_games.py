"""The games that a figure is about, and the way from their rows to the points on a chart."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, TypeVar

import numpy as np
import pandas as pd

from ..._analysis.cards import DEAD, FINE, OVERPOWERED
from ..._analysis.changes import HARMLESS, MATTERS
from ..._analysis.estimates import Floats
from ..._analysis.figures import UNFAIR
from ..._analysis.verdicts import BALANCED, TOO_STRONG, TOO_WEAK, UNDECIDED, mostly_won
from ..._base.errors import InputError
from ..._base.messages import say, to_say
from ..._base.names import nearest, shown, spelling
from ..._play.plan import Tournament, Variant
from ..analysed_run import WITHOUT_MIRRORS, AnalysedRun
from ..charts.bars import Bar, Mark
from ..charts.frame import Chart
from ..drawing import Drawing
from ..wording.phrases import contender, quoted

Item = TypeVar("Item")
Contender = Literal["character", "seat", "strategy"]
TABLE_OF = {"character": "characters", "seat": "seats", "strategy": "strategies"}
RATE_COLUMNS = ("win_rate", "ci_low", "ci_high")

MARKS = {
    **dict.fromkeys([TOO_STRONG, OVERPOWERED], Mark.HIGH),
    **dict.fromkeys([TOO_WEAK, DEAD], Mark.LOW),
    **dict.fromkeys([BALANCED, FINE, HARMLESS], Mark.FAIR),
    **dict.fromkeys([UNFAIR, MATTERS], Mark.PLAIN),
    UNDECIDED: Mark.UNSURE,
}
_ONLY_ENDS = {
    "characters": to_say(
        "Of {count:,} characters, only the top {half} and the bottom {half} are drawn."
    ),
    "cards": to_say("Of {count:,} cards, only the top {half} and the bottom {half} are drawn."),
    "bots": to_say("Of {count:,} bots, only the top {half} and the bottom {half} are drawn."),
}
NOT_PLAYED = to_say("its games are not all played yet")


class NothingToDrawError(InputError):
    """The chosen games hold nothing for this figure."""


@dataclass(frozen=True)
class ChosenGames:
    """Those of one strategy, in one tournament and one variant."""

    run: AnalysedRun
    variant: Variant
    tournament: Tournament
    strategy: str
    mixed: bool
    """Whether different strategies meet in the tournament."""

    @property
    def exact(self) -> bool:
        """Whether there is one line-up, in which a character cannot be told from its seat."""
        return len(self.tournament.lineups) == 1

    @property
    def subject(self) -> str:
        tournament = quoted(self.tournament.name)
        return say("{bot} in {tournament}", bot=self.strategy, tournament=tournament)

    @property
    def note_on_mirrors(self) -> str:
        return say(WITHOUT_MIRRORS) if self.run.leaves_out_mirrors(self.tournament.name) else ""

    @property
    def moving_paths(self) -> list[str]:
        """The swept paths that take several values."""
        variants, own = self.run.plan.variants, self.variant.swept
        return [path for path in own if any(each.swept[path] != own[path] for each in variants)]

    def rows(self, table: str, *, across: Iterable[str] = ()) -> pd.DataFrame:
        """The table's rows on these games, but for the columns that a figure goes `across`."""
        wanted = {
            "variant": self.variant.name,
            "tournament": self.tournament.name,
            "strategy": self.strategy,
        }
        for column in across:
            del wanted[column]
        rows = self.run.judged(table)
        for column, name in wanted.items():
            rows = rows[rows[column] == name]
        return rows

    def played(self, table: str, *, across: Iterable[str] = ()) -> pd.DataFrame:
        """Like `rows`, for a figure that cannot do without them."""
        rows = self.rows(table, across=across)
        self.require(len(rows), say(NOT_PLAYED))
        return rows

    def win_rates(self, of: Contender, *, across: Iterable[str] = ()) -> pd.DataFrame:
        """Rows with a win rate and its interval, and the contender's `name`."""
        if of == "strategy":
            self.require(
                self.mixed, say("bots meet only in a tournament with mix = true, or with seats")
            )
            across = ["strategy", *across]
        elif self.exact:
            rows = self.played("matchups", across=["strategy", *across])
            label = "{}. {} ({})" if self.mixed else "{}. {}"
            seats = map(label.format, rows["seat"], rows["character"], rows["strategy"])
            return rows.assign(name=list(seats))
        rows = self.played(TABLE_OF[of], across=across)
        return rows.assign(name=[contender(name, of) for name in rows[of]])

    def rankable(self) -> pd.DataFrame:
        """The summary of each variant whose gap says something."""
        summary = self.rows("summary", across=["variant"])
        return summary[mostly_won(summary)]

    def require(self, condition: object, reason: str) -> None:
        if not condition:
            raise self.refusal(reason)

    def refusal(self, reason: str) -> NothingToDrawError:
        name = shown(self.tournament.name)
        return NothingToDrawError(
            say("Nothing to plot for {tournament}: {reason}.", tournament=name, reason=reason)
        )

    def setting(self, *moving: str) -> str:
        """Says what stays fixed while these paths move."""
        return say("with {variant}", variant=self.run.words.variant(self.variant.name, but=moving))

    def drawing(
        self, title: str, chart: Chart, *notes: str, setting: str = "", every_bot: bool = False
    ) -> Drawing:
        """The title heads the figure, and names its image file. Empty notes are passed over."""
        caveats = [say("assumed values")] * self.variant.rules.assumed
        caveats += [say("partial run")] * self.run.partial
        subject = self.subject
        if self.mixed and every_bot:
            subject = say("every bot in {tournament}", tournament=quoted(self.tournament.name))
        elif self.mixed:
            notes = (say("These are games against other bots."), *notes)
        return Drawing(
            title,
            chart,
            subject,
            setting=setting or self.setting(),
            caveat=", ".join(caveats),
            note=" ".join(filter(None, notes)),
        )


_NO_VARIANT = to_say("There is no variant {name} to plot. {advice}")
_NO_TOURNAMENT = to_say("There is no tournament {name} to plot. {advice}")
_NO_STRATEGY = to_say("There is no strategy {name} to plot. {advice}")


def choose_games(
    run: AnalysedRun,
    variant: str | None = None,
    tournament: str | None = None,
    strategy: str | None = None,
) -> list[ChosenGames]:
    """All that fit the names: the strongest strategy first, and mixed tournaments last."""
    variants = {variant.name: variant for variant in run.plan.variants}
    chosen = variants[known(variant, variants, _NO_VARIANT) or run.reference]
    tournaments = {tournament.name: tournament for tournament in run.plan.tournaments}
    if name := known(tournament, tournaments, _NO_TOURNAMENT):
        tournaments = {name: tournaments[name]}
    found = []
    for played in tournaments.values():
        teams = {frozenset(lineup.strategies) for lineup in played.lineups}
        mixed = any(len(team) > 1 for team in teams)
        found += [ChosenGames(run, chosen, played, bot, mixed) for bot in frozenset().union(*teams)]
    ranks = {name: rank for rank, name in enumerate(run.strongest_first)}
    found.sort(key=lambda games: (games.exact, games.mixed, ranks[games.strategy]))
    bot = known(strategy, dict.fromkeys(games.strategy for games in found), _NO_STRATEGY)
    return [games for games in found if bot in (None, games.strategy)]


def known(name: str | None, valid: Iterable[str], refusal: str) -> str | None:
    """The valid name that is meant, if one is given. The refusal has `name` and `advice`."""
    if name is None:
        return None
    if found := spelling(str(name), valid):
        return found
    raise InputError(say(refusal, name=shown(name), advice=nearest(str(name), valid)))


def in_points(names: Iterable[str], table: pd.DataFrame, *columns: str) -> list[Bar]:
    """From the columns of a fraction and of the two ends of its interval."""
    figures = table[list(columns)].to_numpy() * 100
    return [Bar(name, *row) for name, row in zip(names, figures.tolist(), strict=True)]


def grid(table: pd.DataFrame, axes: Mapping[str, Sequence[str]], *columns: str) -> Floats:
    """The columns in points, with an axis for each list of names. NaN where there is no row."""
    places = np.array(
        [pd.Index(names).get_indexer(pd.Index(table[key])) for key, names in axes.items()]
    )
    wanted = (places >= 0).all(axis=0)
    points = np.full((len(columns), *map(len, axes.values())), np.nan)
    points[:, *places[:, wanted]] = table[list(columns)].to_numpy()[wanted].T * 100
    return points


def against_zero(row: Bar) -> Bar:
    return row._replace(mark=Mark.PLAIN if row.low > 0 or row.high < 0 else Mark.UNSURE)


def ends(ranked: Sequence[Item], most: int, of: str) -> tuple[list[Item], str]:
    """All of them; or else the top and the bottom, with the note that says so."""
    if len(ranked) <= most:
        return list(ranked), ""
    half = most // 2
    return [*ranked[:half], *ranked[-half:]], say(_ONLY_ENDS[of], count=len(ranked), half=half)


def largest(sizes: Floats, most: int) -> list[int]:
    """The positions of the largest, in their own order."""
    return sorted(np.argsort(-sizes, kind="stable")[:most])


def margin_note(values: Floats, lows: Floats, highs: Floats) -> str:
    margin = np.nanmax([values - lows, highs - values])
    return say("Margins are up to ±{margin:.1f} points.", margin=max(margin, 0.1)) if margin else ""
