"""What the sheets of report.xlsx hold: the main tables, one bot at a time, in a reader's words."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, Literal, NamedTuple

import pandas as pd

from .._analysis.verdicts import mostly_won
from .._base.messages import say, to_say
from .._game.description.path_names import name_of
from .._play.plan import Variant
from .analysed_run import WITHOUT_MIRRORS, AnalysedRun
from .wording.phrases import contender, quoted

Kind = Literal["text", "verdict", "count", "number", "rate", "shaded rate", "points", "gap", "fine"]
"""`points`, `gap` and `fine` are differences of rates: signed, unsigned, and to two decimals."""

_MOST_BLOCKS, _MOST_BARS = 12, 40
OF_VARIANTS = {"characters": "character_gap", "seats": "seat_gap", "length": "mean_turns"}
"""By the focus of the answer, the column of the summary that tells variants apart."""
_PARTS = {
    "life": to_say("starting life"),
    "power": to_say("power"),
    "defence": to_say("defence"),
    "series": to_say("series"),
    "abilities": to_say("abilities"),
}


class Column(NamedTuple):
    heading: str
    kind: Kind
    values: list[Any]


class Block(NamedTuple):
    """The figures of one bot in one tournament. Its first column names the rows."""

    heading: str
    columns: dict[str, Column]
    chart: tuple[str, ...]
    """The column to draw, if any, and those that hold its interval, if any."""


class Page(NamedTuple):
    topic: str
    """The same in every language."""
    name: str
    question: str
    note: str
    blocks: list[Block]


_Layout = tuple[dict[str, Column], tuple[str, ...]]


def pages_of(run: AnalysedRun) -> list[Page]:
    """Those with something to show."""
    page = partial(_page, run)
    reference = next(each for each in run.plan.variants if each.name == run.reference)
    names = {variant.name: run.words.label(variant.name) for variant in run.plan.variants}
    has_variants = len(names) > 1
    drawn = OF_VARIANTS.get(run.grounds.focus if run.grounds else "", "character_gap")
    pages = [
        page(
            "characters",
            _characters,
            say("Characters"),
            say("Who is too strong?"),
            say("A point is one per cent of games won. Low and high bound a 95% interval."),
        ),
        has_variants
        and page(
            "summary",
            partial(_variants, names, drawn),
            say("Variants"),
            say("Which variant is fairest?"),
            say("A gap is the furthest that any character, or seat, is from a fair share."),
            every_variant=True,
        ),
        has_variants
        and page(
            "characters",
            partial(_by_variant, names),
            say("By variant"),
            say("Who gains in each variant?"),
            say("Each character's win rate. Orange is above the average, and blue below."),
            every_variant=True,
        )._replace(topic="by_variant"),
        page(
            "causes",
            _causes,
            say("Causes"),
            say("Where does each edge come from?"),
            say("A character's win rate, less what it would be with that part of the others."),
        ),
        page(
            "head_to_head",
            _duels,
            say("Duels"),
            say("Who beats whom?"),
            say("How often the character of the row beats that of the column."),
        ),
        page(
            "picks",
            _picks,
            say("Picks"),
            say("What will people pick?"),
            say("How often to choose each character for a duel, not knowing the other's choice."),
        ),
        page(
            "seats",
            _seats,
            say("Seats"),
            say("Does going first win?"),
            say("Seat 1 plays first. Low and high bound a 95% interval."),
        ),
        page(
            "cards",
            _cards,
            say("Cards"),
            say("Which cards matter?"),
            say("A point is one per cent of games won. Low and high bound a 95% interval."),
        ),
        page(
            "prices",
            partial(_prices, reference),
            say("Prices"),
            say("What is one more worth?"),
            say("The win rate that a character gains when a number is raised by one."),
        ),
        page(
            "lengths",
            _lengths,
            say("Length"),
            say("How long is a game?"),
            say("A turn is one player's move."),
        ),
        page(
            "strategies",
            _bots,
            say("Bots"),
            say("Which bot plays best?"),
            say("Low and high bound a 95% interval."),
        ),
        page(
            "exploitability",
            _exploitability,
            say("Challenger"),
            say("Can the strongest bot be beaten?"),
            say("What a bot that was trained against it wins above a fair share."),
        ),
    ]
    return [each for each in pages if each and each.blocks]


def _page(
    run: AnalysedRun,
    topic: str,
    lay_out: Callable[[pd.DataFrame], _Layout],
    name: str,
    question: str,
    note: str,
    every_variant: bool = False,
) -> Page:
    blocks = []
    groups = list(_groups(run, topic, every_variant)) if topic in run.tables else []
    for heading, rows in groups[:_MOST_BLOCKS]:
        columns, chart = lay_out(rows)
        filled = {key: column for key, column in columns.items() if any(map(is_set, column.values))}
        is_drawn = filled.keys() >= set(chart) and (len(rows) <= _MOST_BARS or topic == "lengths")
        if len(filled) > 1:
            blocks.append(Block(heading, filled, chart if is_drawn else ()))
    notes = [note]
    if len(run.plan.variants) > 1 and not every_variant:
        notes.append(say("Variant: {name}.", name=run.words.label(run.reference)))
    if topic in ("characters", "summary") and not run.against_others.empty:
        notes.append(say(WITHOUT_MIRRORS))
    if groups[_MOST_BLOCKS:]:
        notes.append(say("The other bots and tournaments are in results.xlsx."))
    return Page(topic, name, question, " ".join(notes), blocks)


def _groups(run: AnalysedRun, name: str, every_variant: bool) -> Iterator[tuple[str, pd.DataFrame]]:
    """Each with its heading, starting with the bot of the answer and then the strongest."""
    table = run.judged(name)
    rows = table if every_variant else table[table["variant"] == run.reference]
    if name == "characters" and not every_variant:
        keys = ["variant", "tournament", "strategy", "character"]
        verdicts = run.tables["verdicts"][[*keys, "edge", "edge_low", "edge_high", "verdict"]]
        rows = rows.merge(verdicts, on=keys, how="left")
    if name == "strategies":
        yield from ((str(key), part) for key, part in rows.groupby("tournament", sort=False))
        return
    judged = set(run.tables["verdicts"]["tournament"].unique())
    lead = run.answer.tournament, run.answer.strategy
    groups = sorted(
        rows.groupby(["tournament", "strategy"], sort=False),
        key=lambda each: (
            each[0] != lead,
            each[0][0] not in judged,
            run.strongest_first.index(str(each[0][1])),
        ),
    )
    for (tournament, bot), part in groups:
        name = quoted(str(tournament))
        yield say("Under {strategy} in {tournament}", strategy=bot, tournament=name), part


def is_set(value: Any) -> bool:
    return not pd.isna(value) and value != ""


def _columns(rows: pd.DataFrame, **named: tuple[str, Kind]) -> dict[str, Column]:
    """Those of the table's columns that this run has."""
    return {key: Column(*named[key], rows[key].tolist()) for key in named if key in rows}


def _measured(
    rows: pd.DataFrame, key: str, heading: str, kind: Kind, stem: str = ""
) -> dict[str, Column]:
    """A figure with its interval."""
    ends = {f"{stem or key}_low": (say("low"), kind), f"{stem or key}_high": (say("high"), kind)}
    return _columns(rows, **{key: (heading, kind)}, **ends)


def _win_rates(rows: pd.DataFrame) -> dict[str, Column]:
    return _measured(rows, "win_rate", say("win rate"), "rate", "ci")


def _descending(rows: pd.DataFrame, column: str) -> pd.DataFrame:
    return rows.sort_values(column, ascending=False, kind="stable")


def _characters(rows: pd.DataFrame) -> _Layout:
    rows = _descending(rows, "win_rate")
    edges = _measured(rows, "edge", say("points from a fair share"), "points")
    names = _columns(
        rows, character=(say("character"), "text"), verdict=(say("verdict"), "verdict")
    )
    return names | _win_rates(rows) | edges, tuple(edges)


def _variants(names: dict[str, str], drawn: str, rows: pd.DataFrame) -> _Layout:
    # Where nobody wins, all win rates are equal, which is no balance.
    gaps = {gap: rows[gap].where(mostly_won(rows)) for gap in ("character_gap", "seat_gap")}
    columns = _columns(
        rows.assign(variant=rows["variant"].map(names), **gaps),
        variant=(say("variant"), "text"),
        character_gap=(say("character gap, in points"), "gap"),
        seat_gap=(say("seat gap, in points"), "gap"),
        mean_turns=(say("turns"), "number"),
        comeback_share=(say("comebacks"), "rate"),
        timeout_share=(say("time-outs"), "rate"),
    )
    return columns, (drawn,)


def _by_variant(names: dict[str, str], rows: pd.DataFrame) -> _Layout:
    columns = _matrix(rows, "variant", "character", say("variant"))
    labels = columns[""]._replace(values=[names[name] for name in columns[""].values])
    return columns | {"": labels}, ()


def _duels(rows: pd.DataFrame) -> _Layout:
    return _matrix(rows, "character", "opponent", say("character")), ()


def _matrix(rows: pd.DataFrame, down: str, across: str, heading: str) -> dict[str, Column]:
    """Of win rates. No name is empty, so the first column's key is free."""
    order = list(dict.fromkeys([*rows["character"], *rows[across]]))
    rates = rows.pivot(index=down, columns=across, values="win_rate")
    rates = rates.reindex(index=rows[down].unique(), columns=order)
    return {"": Column(heading, "text", rates.index.tolist())} | {
        name: Column(name, "shaded rate", rates[name].tolist()) for name in order
    }


def _causes(rows: pd.DataFrame) -> _Layout:
    parts = [
        say("{character}: {part}", character=name, part=say(_PARTS[part]))
        for name, part in zip(rows["character"], rows["part"], strict=True)
    ]
    points = _measured(rows, "points", say("points"), "points")
    return {"part": Column(say("part"), "text", parts)} | points, tuple(points)


def _picks(rows: pd.DataFrame) -> _Layout:
    rows = _descending(rows, "pick_rate")
    rates = _measured(rows, "pick_rate", say("picked"), "rate", "pick")
    rivals = _columns(
        rows,
        best_counter=(say("best counter"), "text"),
        dominated_by=(say("always worse than"), "text"),
    )
    return _columns(rows, character=(say("character"), "text")) | rates | rivals, tuple(rates)


def _seats(rows: pd.DataFrame) -> _Layout:
    seats = [contender(seat, "seat") for seat in rows["seat"]]
    rates = _win_rates(rows)
    return {"seat": Column(say("seat"), "text", seats)} | rates, tuple(rates)


def _cards(rows: pd.DataFrame) -> _Layout:
    has_worth = "worth_per_copy" in rows and rows["worth_per_copy"].notna().any()
    rows = _descending(rows, "worth_per_copy" if has_worth else "opening_lift")
    if has_worth:
        effects = _measured(rows, "worth_per_copy", say("points that a copy is worth"), "fine")
    else:
        effects = _measured(rows, "opening_lift", say("points in the opening hand"), "points")
    names = _columns(rows, card=(say("card"), "text"), verdict=(say("verdict"), "verdict"))
    uses = _columns(
        rows,
        copies=(say("copies"), "count"),
        plays_per_game=(say("plays a game"), "number"),
        suggestion=(say("suggestion"), "text"),
    )
    return names | effects | uses, tuple(effects)


def _prices(variant: Variant, rows: pd.DataFrame) -> _Layout:
    words = {path: name_of(path, variant.rules) for path in rows["path"].unique()}
    names = _columns(
        rows.assign(path=rows["path"].map(words)),
        character=(say("character"), "text"),
        path=(say("one more of"), "text"),
    )
    points = _measured(rows, "points", say("points"), "points")
    return names | points | _columns(rows, in_life=(say("in starting life"), "number")), ()


def _lengths(rows: pd.DataFrame) -> _Layout:
    """With the lengths that no game had, so that the chart has a true scale."""
    games = rows.set_index("turns")["games"]
    games = games.reindex(range(games.index.min(), games.index.max() + 1), fill_value=0)
    columns = {
        "turns": Column(say("turns"), "count", games.index.tolist()),
        "share": Column(say("share of games"), "rate", (games / games.sum()).tolist()),
    }
    return columns, ("share",)


def _bots(rows: pd.DataFrame) -> _Layout:
    rows = _descending(rows, "win_rate")
    rates = _win_rates(rows)
    return _columns(rows, strategy=(say("bot"), "text")) | rates, tuple(rates)


def _exploitability(rows: pd.DataFrame) -> _Layout:
    gains = _measured(rows, "gain", say("points"), "points")
    return _columns(rows, strategy=(say("bot"), "text")) | gains, ()
