"""The tables of a run's report, which a reader can sort."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any

import pandas as pd

from .._analysis.skill import luck_in_lineups
from .._base.messages import say, say_number, to_say
from .analysed_run import GAME_COLUMNS, WITHOUT_MIRRORS, AnalysedRun
from .answer_figure import VERDICTS
from .document import Cell, Table
from .plots.registry import Topic
from .plots.what_ifs import PART_NAMES
from .quantities import Quantity, signed, with_margin
from .wording.phrases import Phrases

_MOST_ROWS = 200
_SOME_ROWS = to_say("These are the first {some} of {all:,} rows.")

Record = Mapping[Any, Any]
Column = Callable[[Record], Cell]


def page_tables(run: AnalysedRun) -> Iterator[tuple[Topic, Table]]:
    """Those that have rows. All but that of the variants are on the reference variant."""
    for topic, make in _TABLES.items():
        table = make(run)
        if table.rows:
            yield topic, table


def _variants(run: AnalysedRun) -> Table:
    summary = run.judged("summary")
    columns: dict[str, Column] = {
        say("variant"): lambda row: Cell(run.words.label(row["variant"])),
        say("character gap"): _number("character_gap", ".1f", 100),
        say("seat gap"): _number("seat_gap", ".1f", 100),
        say("turns"): _number("mean_turns", ".1f"),
        say("comebacks"): _number("comeback_share", ".1%"),
        say("time-outs"): _number("timeout_share", ".1%"),
    }
    rows = summary if len(run.plan.variants) > 1 else summary.head(0)
    return _table(run, say("Every variant"), "summary", rows, columns)


def _characters(run: AnalysedRun) -> Table:
    verdicts = _at_reference(run, "verdicts")
    shown = [*GAME_COLUMNS, "character", "verdict", *verdicts.columns.intersection(["approximate"])]
    rows = _at_reference(run, "characters").merge(verdicts[shown], how="left")
    columns = {
        say("character"): _name("character"),
        say("win rate, %"): _figure("win_rate", "ci", "rate"),
        say("verdict"): _verdict,
        say("approximate"): _name("approximate"),
    }
    table = _table(run, say("Every character"), "characters", rows, columns)
    if len(run.against_others):
        return table._replace(note=f"{table.note} {say(WITHOUT_MIRRORS)}")
    return table


def _causes(run: AnalysedRun) -> Table:
    rows = _at_reference(run, "causes")
    columns = {
        say("character"): _name("character"),
        say("part"): lambda row: Cell(say(PART_NAMES[row["part"]])),
        say("points"): _figure("points", "points", "difference"),
    }
    differing = rows[rows["points_high"] > rows["points_low"]]
    return _table(run, say("Every part that differs"), "causes", differing, columns)


def _prices(run: AnalysedRun) -> Table:
    rows = _at_reference(run, "prices")
    columns = {
        say("character"): _name("character"),
        say("one more of"): lambda row: Cell(run.words.path(row["path"])),
        say("points"): _figure("points", "points", "difference"),
        say("in starting life"): _number("in_life", "z.1f"),
    }
    own_first = rows.sort_values(
        "path", key=lambda paths: ~paths.str.startswith("characters."), kind="stable"
    )
    return _table(run, say("Every number"), "prices", own_first, columns)


def _picks(run: AnalysedRun) -> Table:
    columns = {
        say("character"): _name("character"),
        say("% of picks"): _figure("pick_rate", "pick", "share"),
        say("best counter"): _name("best_counter"),
        say("always worse than"): _name("dominated_by"),
    }
    return _table(run, say("Picks and counters"), "picks", _at_reference(run, "picks"), columns)


def _cards(run: AnalysedRun) -> Table:
    rows, deck = _at_reference(run, "cards"), run.plan.reference.rules.cards
    columns = {
        say("card"): _name("card"),
        say("copies"): _number("copies", "d"),
        say("worth of a copy"): _figure("worth_per_copy", "worth_per_copy", "worth"),
        say("verdict"): _verdict,
        say("cure, checked by playing"): lambda row: _cure(row, run.words),
        say("opening lift"): _figure("opening_lift", "opening_lift", "difference"),
        say("plays a game"): _number("plays_per_game", ".2f"),
        say("approximate"): lambda row: Cell(
            getattr(deck.get(row["card"]), "approximate", "") or ""
        ),
    }
    dealt = rows[rows["dealt_win_rate"].notna() | (rows["plays_per_game"] > 0)]
    return _table(run, say("Every card"), "cards", dealt, columns)


def _pace(run: AnalysedRun) -> Table:
    matchups = _at_reference(run, "matchups")
    mixed = set(run.tables["strategies"]["tournament"])

    def luck(row: Record) -> Cell:
        own = matchups[(matchups[GAME_COLUMNS] == [row[key] for key in GAME_COLUMNS]).all(axis=1)]
        share = None if row["tournament"] in mixed else luck_in_lineups(own)
        return Cell("") if share is None else Cell(say_number(share, ".0%"), share)

    columns = {
        say("turns"): _number("mean_turns", ".1f"),
        say("lead changes"): _number("lead_changes", ".1f"),
        say("comebacks"): _number("comeback_share", ".1%"),
        say("share of luck"): luck,
        say("winner's life"): _number("winner_life", ".1f"),
    }
    return _table(run, say("Pace and luck"), "summary", _at_reference(run, "summary"), columns)


def _bots(run: AnalysedRun) -> Table:
    columns = {say("win rate, %"): _figure("win_rate", "ci", "rate")}
    return _table(
        run, say("Every meeting"), "strategies", _at_reference(run, "strategies"), columns
    )


_TABLES = {
    Topic.VARIANTS: _variants,
    Topic.CHARACTERS: _characters,
    Topic.CAUSES: _causes,
    Topic.PRICES: _prices,
    Topic.PICKS: _picks,
    Topic.CARDS: _cards,
    Topic.GAME_LENGTH: _pace,
    Topic.BOTS: _bots,
}


def _table(
    run: AnalysedRun, title: str, file: str, rows: pd.DataFrame, columns: Mapping[str, Column]
) -> Table:
    """The games that the findings are about first. A column with nothing in it is left out."""
    ranks = {name: rank for rank, name in enumerate(run.bots_in_order)}
    if scope := run.scope:
        rows = rows.sort_values("tournament", key=lambda t: t != scope.tournament, kind="stable")
    kept = rows.sort_values("strategy", key=lambda bots: bots.map(ranks), kind="stable")
    records = kept.head(_MOST_ROWS).to_dict("records")
    games = {say("bot"): _name("strategy")}
    if len(run.plan.tournaments) > 1:
        games[say("tournament")] = _name("tournament")
    cells = [(name, list(map(cell, records))) for name, cell in (*games.items(), *columns.items())]
    filled = [(name, column) for name, column in cells if any(cell.text for cell in column)]
    note = say(_SOME_ROWS, some=len(records), all=len(rows)) if len(records) < len(rows) else ""
    lines = list(zip(*(column for _, column in filled), strict=True))
    return Table(title, [name for name, _ in filled], lines, f"{file}.csv", note)


def _at_reference(run: AnalysedRun, table: str) -> pd.DataFrame:
    """With no rows if it was not asked for."""
    if table not in run.tables:
        return pd.DataFrame(columns=[*GAME_COLUMNS, "path", "points_low", "points_high"], dtype=str)
    return run.at_reference(table)


def _name(column: str) -> Column:
    return lambda row: Cell("" if pd.isna(row.get(column)) else row[column])


def _verdict(row: Record) -> Cell:
    return Cell(say(VERDICTS[row["verdict"]]) if row.get("verdict") in VERDICTS else "")


def _number(column: str, spec: str, scale: int = 1) -> Column:
    def cell(row: Record) -> Cell:
        value = row[column] * scale
        return Cell("") if pd.isna(value) else Cell(say_number(value, spec), value)

    return cell


def _figure(column: str, interval: str, kind: Quantity) -> Column:
    def cell(row: Record) -> Cell:
        if pd.isna(row.get(column)):
            return Cell("")
        value, low, high = (
            row[key] * 100 for key in (column, f"{interval}_low", f"{interval}_high")
        )
        return Cell(with_margin(value, low, high, kind), value)

    return cell


def _cure(row: Record, words: Phrases) -> Cell:
    path, _, value = row.get("suggestion", "").rpartition(" = ")
    if not path:
        return Cell("")
    return Cell(f"{words.change(path, int(value))} ({signed(row['suggestion_worth'] * 100, 2)})")
