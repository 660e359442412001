"""The small tables of the full summary: characters, variants and cards, under each bot."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import pandas as pd

from .._analysis.verdicts import TOO_STRONG, TOO_WEAK, mostly_won
from .._base.grids import Grid
from .._base.messages import say, say_number, say_rate, to_say
from .analysed_run import WITHOUT_MIRRORS, AnalysedRun
from .quantities import Quantity, margin_of, with_margin
from .wording.phrases import contender, quoted

MOST_ROWS = 12
MOST_COLUMNS = 4
MOST_SWEEPS = 3
MOST_CHARACTER_COLUMNS = 6
_MARKS = {TOO_STRONG: "+", TOO_WEAK: "-"}
_MORE_IN = to_say("(the {table} table has more)")
_LEGEND = {TOO_STRONG: to_say("+ too strong"), TOO_WEAK: to_say("- too weak")}


class BotInTournament(NamedTuple):
    """One bot in one tournament."""

    tournament: str
    strategy: str

    def of(self, table: pd.DataFrame) -> pd.DataFrame:
        return table[
            (table["tournament"] == self.tournament) & (table["strategy"] == self.strategy)
        ]


def summary_tables(run: AnalysedRun) -> Iterator[Grid]:
    summary = run.at_reference("summary")
    judged = set(run.tables["verdicts"]["tournament"].unique())
    settings = sorted(
        map(BotInTournament, summary["tournament"], summary["strategy"]),
        key=lambda one: (one.tournament not in judged, run.strongest_first.index(one.strategy)),
    )
    if not settings:
        yield from _lineups(run)
        return
    yield _characters(run, settings)
    if len(run.plan.variants) > 1:
        yield from (_variants(run, setting) for setting in settings[:MOST_SWEEPS])
    yield from _cards(run, settings)


def _lineups(run: AnalysedRun) -> Iterator[Grid]:
    """All that there is to show early in a partial run."""
    first_seats = run.tables["matchups"].query("seat == 1")
    table = first_seats[first_seats["variant"].isin(first_seats["variant"].head(1))]
    rows = [
        [row["lineup"], _with_margin(row["win_rate"], row["ci_low"], row["ci_high"])]
        for row in table.head(MOST_ROWS).to_dict("records")
    ]
    if rows:
        title = say("Line-ups so far at {variant}: win rate in %", variant=table["variant"].iloc[0])
        note = say(_MORE_IN, table="matchups") if len(rows) < len(first_seats) else ""
        yield Grid(title, [say("line-up"), contender(1, "seat")], rows, note)


def _characters(run: AnalysedRun, settings: list[BotInTournament]) -> Grid:
    table, verdicts = run.at_reference("characters"), run.at_reference("verdicts")
    columns, marked = [], set()
    for setting in settings[:MOST_COLUMNS]:
        judged = setting.of(verdicts)
        verdict = dict(zip(judged["character"], judged["verdict"], strict=True))
        rows = setting.of(table).sort_values("win_rate", ascending=False, kind="stable")
        columns.append(
            {
                row["character"]: _with_margin(row["win_rate"], row["ci_low"], row["ci_high"])
                + f" {_MARKS.get(verdict.get(row['character'], ''), ' ')}"
                for row in rows.to_dict("records")
            }
        )
        marked |= set(verdict.values())
    legend = [say(key) for verdict, key in _LEGEND.items() if verdict in marked]
    if any(run.leaves_out_mirrors(each.tournament) for each in settings[:MOST_COLUMNS]):
        legend.append(say(WITHOUT_MIRRORS))
    title = say("Characters: win rate in %, with its 95% margin")
    if len(run.plan.variants) > 1:
        title = say(
            "Characters at {variant}: win rate in %, with its 95% margin", variant=run.reference
        )
    return _side_by_side(title, say("character"), "characters", settings, columns, legend)


def _cards(run: AnalysedRun, settings: list[BotInTournament]) -> Iterator[Grid]:
    measure = "worth" if run.plan.card_worth else "opening_lift"
    table = run.at_reference("cards").dropna(subset=measure)
    ranked = table.sort_values(measure, ascending=False, kind="stable")
    columns = [
        {
            row["card"]: _with_margin(
                row[measure], row[f"{measure}_low"], row[f"{measure}_high"], "difference"
            )
            for row in setting.of(ranked).to_dict("records")
        }
        for setting in settings[:MOST_COLUMNS]
    ]
    if any(columns):
        yield _side_by_side(_cards_title(run), say("card"), "cards", settings, columns, [])


def _cards_title(run: AnalysedRun) -> str:
    if len(run.plan.variants) == 1:
        if run.plan.card_worth:
            return say("Cards: points of win rate against a blank")
        return say("Cards: points of win rate from the opening hand")
    if run.plan.card_worth:
        return say("Cards at {variant}: points of win rate against a blank", variant=run.reference)
    return say(
        "Cards at {variant}: points of win rate from the opening hand", variant=run.reference
    )


def _variants(run: AnalysedRun, setting: BotInTournament) -> Grid:
    """Every variant's win rates; of a large sweep, the reference and the most even ones."""
    summary = setting.of(run.judged("summary"))
    has_gap = mostly_won(summary) & (len(setting.of(run.tables["verdicts"])) > 0)
    order = summary["character_gap"].where(has_gap, 1.0)
    order = order.where(summary["variant"] != run.reference, -1.0)
    shown = summary if len(summary) <= MOST_ROWS else summary.loc[order.nsmallest(MOST_ROWS).index]
    characters = run.judged("characters")
    table = setting.of(characters[characters["variant"].isin(shown["variant"])])
    rates = table.pivot(index="variant", columns="character", values="win_rate")
    names = _ends(list(rates.mean().sort_values(ascending=False).index), MOST_CHARACTER_COLUMNS)
    gap_columns = int(has_gap.any())
    rows = [
        [
            _label(run, row),
            *(say_rate(rate) for rate in rates[names].loc[row["variant"]]),
            *[say_number(row["character_gap"] * 100, ".1f") if has_gap[at] else ""] * gap_columns,
        ]
        for at, row in zip(shown.index, shown.to_dict("records"), strict=True)
    ]
    margin = table[["ci_low", "ci_high"]].sub(table["win_rate"], axis=0).abs().max().max()
    notes = [say("Margins up to {margin}.", margin=margin_of(margin * 100))]
    if gap_columns:
        notes.append(say("Gap: the furthest from a fair share, where most games are won."))
    if len(shown) < len(summary):
        which = (
            to_say("The reference, then the smallest gaps of {count:,} variants.")
            if gap_columns
            else to_say("The reference, then the first of {count:,} variants.")
        )
        notes.append(say(which, count=len(summary)))
    header = [say("variant"), *names, *[say("gap")] * gap_columns]
    return Grid(_variants_title(run, setting), header, rows, " ".join(notes))


def _variants_title(run: AnalysedRun, setting: BotInTournament) -> str:
    tournament, bot = quoted(setting.tournament), setting.strategy
    if paths := ", ".join(run.plan.swept_paths):
        return say(
            "Win rate in % by variant, under {bot} in {tournament}; variants by {paths}",
            bot=bot,
            tournament=tournament,
            paths=paths,
        )
    return say(
        "Win rate in % by variant, under {bot} in {tournament}", bot=bot, tournament=tournament
    )


def _label(run: AnalysedRun, row: dict[Any, Any]) -> str:
    """A variant's name without the swept paths, which would leave no room for figures."""
    label: str = row["variant"]
    for path in run.plan.swept_paths:
        label = label.replace(f"{path}=", "", 1)
    return label


def _side_by_side(
    title: str,
    noun: str,
    table: str,
    settings: list[BotInTournament],
    columns: list[dict[str, str]],
    notes: list[str],
) -> Grid:
    names = list(dict.fromkeys(name for column in columns for name in column))
    rows = [
        [name, *(column.get(name, "") for column in columns)] for name in _ends(names, MOST_ROWS)
    ]
    if len(rows) < len(names) or len(columns) < len(settings):
        notes = [*notes, say(_MORE_IN, table=table)]
    one_tournament = len({setting.tournament for setting in settings}) == 1
    header = [
        setting.strategy if one_tournament else f"{setting.strategy}\n{setting.tournament}"
        for setting in settings[: len(columns)]
    ]
    return Grid(title, [noun, *header], rows, "  ".join(notes))


def _ends(ranked: list[str], most: int) -> list[str]:
    """All the names, or else the top and the bottom."""
    return ranked if len(ranked) <= most else ranked[: most // 2] + ranked[-most // 2 :]


def _with_margin(value: float, low: float, high: float, kind: Quantity = "rate") -> str:
    return with_margin(value * 100, low * 100, high * 100, kind)
