"""The few small tables that show a run at a glance, for the terminal and for Jupyter."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, NamedTuple

import pandas as pd

from .._analysis.verdicts import TOO_STRONG, TOO_WEAK, mostly_won
from .._base.grids import Grid
from .._base.names import counted

if TYPE_CHECKING:
    from .._commands.results import Results

MOST_ROWS = 12
MOST_COLUMNS = 4
MOST_SWEEPS = 3
MOST_CHARACTER_COLUMNS = 6
MARKS = {TOO_STRONG: "+", TOO_WEAK: "-"}


class Setting(NamedTuple):
    tournament: str
    strategy: str

    def of(self, table: pd.DataFrame) -> pd.DataFrame:
        return table[
            (table["tournament"] == self.tournament) & (table["strategy"] == self.strategy)
        ]


def headline(results: Results) -> str:
    plan = results._plan
    variants = f", {counted(len(plan.variants), 'variant')}" if len(plan.variants) > 1 else ""
    games = counted(results.games_played, "game")
    return f"{games}{variants}, seed {plan.seed}, {results.seconds:.1f} s of play"


def grids(results: Results) -> Iterator[Grid]:
    summary = results.summary[results.summary["variant"] == results.reference]
    judged = set(results.verdicts["tournament"].unique())
    settings = sorted(
        map(Setting, summary["tournament"], summary["strategy"]),
        key=lambda one: (one.tournament not in judged, results.strongest_first.index(one.strategy)),
    )
    if not settings:
        yield from _lineups(results)
        return
    several = len(results._plan.variants) > 1
    at = f" at {results.reference}" if several else ""
    yield _characters(results, settings, at)
    if several:
        yield from (_variants(results, setting) for setting in settings[:MOST_SWEEPS])
    yield from _cards(results, settings, at)


def _lineups(results: Results) -> Iterator[Grid]:
    """All that there is to show early in a partial run."""
    first_seats = results.matchups[results.matchups["seat"] == 1]
    table = first_seats[first_seats["variant"].isin(first_seats["variant"].head(1))]
    rows = [
        [row["lineup"], _with_margin(row["win_rate"], row["ci_low"], row["ci_high"])]
        for row in table.head(MOST_ROWS).to_dict("records")
    ]
    if rows:
        title = f"Line-ups so far at {table['variant'].iloc[0]}: win rate in %"
        note = "(the matchups table has more)" if len(rows) < len(first_seats) else ""
        yield Grid(title, ["line-up", "seat 1"], rows, note)


def _characters(results: Results, settings: list[Setting], at: str) -> Grid:
    table, verdicts = (
        frame[frame["variant"] == results.reference]
        for frame in (results.characters, results.verdicts)
    )
    columns, marked = [], set()
    for setting in settings[:MOST_COLUMNS]:
        judged = setting.of(verdicts)
        verdict = dict(zip(judged["character"], judged["verdict"], strict=True))
        rows = setting.of(table).sort_values("win_rate", ascending=False, kind="stable")
        columns.append(
            {
                row["character"]: _with_margin(row["win_rate"], row["ci_low"], row["ci_high"])
                + f" {MARKS.get(verdict.get(row['character'], ''), ' ')}"
                for row in rows.to_dict("records")
            }
        )
        marked |= set(verdict.values())
    legend = [f"{mark} {verdict}" for verdict, mark in MARKS.items() if verdict in marked]
    title = f"Characters{at}: win rate in %, with its 95% margin"
    return _side_by_side(title, "character", settings, columns, legend)


def _cards(results: Results, settings: list[Setting], at: str) -> Iterator[Grid]:
    measure = "worth" if results._plan.card_worth else "opening_lift"
    table = results.cards[results.cards["variant"] == results.reference].dropna(subset=measure)
    ranked = table.sort_values(measure, ascending=False, kind="stable")
    columns = [
        {
            row["card"]: _with_margin(
                row[measure], row[f"{measure}_low"], row[f"{measure}_high"], "+"
            )
            for row in setting.of(ranked).to_dict("records")
        }
        for setting in settings[:MOST_COLUMNS]
    ]
    if any(columns):
        meaning = "against a blank" if results._plan.card_worth else "from the opening hand"
        yield _side_by_side(
            f"Cards{at}: points of win rate {meaning}", "card", settings, columns, []
        )


def _variants(results: Results, setting: Setting) -> Grid:
    """Every variant's win rates; of a large sweep, the reference and the most even ones."""
    summary = setting.of(results.summary)
    has_gap = mostly_won(summary) & (len(setting.of(results.verdicts)) > 0)
    order = summary["character_gap"].where(has_gap, 1.0)
    order = order.where(summary["variant"] != results.reference, -1.0)
    shown = summary if len(summary) <= MOST_ROWS else summary.loc[order.nsmallest(MOST_ROWS).index]
    table = setting.of(results.characters[results.characters["variant"].isin(shown["variant"])])
    rates = table.pivot(index="variant", columns="character", values="win_rate")
    names = _ends(list(rates.mean().sort_values(ascending=False).index), MOST_CHARACTER_COLUMNS)
    gap_columns = int(has_gap.any())
    rows = [
        [
            _label(results, row),
            *(f"{rate * 100:.1f}" for rate in rates[names].loc[row["variant"]]),
            *[f"{row['character_gap'] * 100:.1f}" if has_gap[at] else ""] * gap_columns,
        ]
        for at, row in zip(shown.index, shown.to_dict("records"), strict=True)
    ]
    margin = table[["ci_low", "ci_high"]].sub(table["win_rate"], axis=0).abs().max().max()
    notes = [f"Margins up to {_margin(margin)}."]
    if gap_columns:
        notes.append("Gap: the furthest from a fair share, where most games are won.")
    if len(shown) < len(summary):
        which = "smallest gaps" if gap_columns else "first"
        notes.append(f"The reference, then the {which} of {len(summary):,} variants.")
    title = f"Win rate in % by variant, under {setting.strategy} in {setting.tournament}"
    paths = results._plan.swept_paths
    title += f"; variants by {', '.join(paths)}" if paths else ""
    return Grid(title, ["variant", *names, *["gap"] * gap_columns], rows, " ".join(notes))


def _label(results: Results, row: dict[Any, Any]) -> str:
    """A variant's name without the swept paths, which would leave no room for figures."""
    label: str = row["variant"]
    for path in results._plan.swept_paths:
        label = label.replace(f"{path}=", "", 1)
    return label


def _side_by_side(
    title: str, noun: str, settings: list[Setting], columns: list[dict[str, str]], notes: list[str]
) -> Grid:
    names = list(dict.fromkeys(name for column in columns for name in column))
    rows = [
        [name, *(column.get(name, "") for column in columns)] for name in _ends(names, MOST_ROWS)
    ]
    if len(rows) < len(names) or len(columns) < len(settings):
        notes = [*notes, f"(the {noun}s table has more)"]
    one_tournament = len({setting.tournament for setting in settings}) == 1
    header = [
        setting.strategy if one_tournament else f"{setting.strategy}\n{setting.tournament}"
        for setting in settings[: len(columns)]
    ]
    return Grid(title, [noun, *header], rows, "  ".join(notes))


def _ends(ranked: list[str], most: int) -> list[str]:
    """All the names, or else the top and the bottom."""
    return ranked if len(ranked) <= most else ranked[: most // 2] + ranked[-most // 2 :]


def _with_margin(value: float, low: float, high: float, sign: str = "") -> str:
    return f"{value * 100:{sign}z.1f} {_margin(max(value - low, high - value))}"


def _margin(margin: float) -> str:
    """Only a figure that is known exactly shows no margin."""
    return f"±{max(margin * 100, 0.1) if margin else 0:.1f}"
