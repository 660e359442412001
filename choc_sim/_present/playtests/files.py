"""The tables and the report of a review of real games."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from ..._analysis.estimates import wilson
from ..._analysis.playtests import Comparison, Review
from ..._base.messages import say, say_count
from ..._base.writing import write_all
from ..._play.folder import bears, refuse_to_replace
from ..._play.plan import Plan
from ..charts.agreement import Lengths, Range, Ranges
from ..document import Chapter, Exhibit, write_document
from ..drawing import Drawing
from ..spreadsheets import Sheet, csv_bytes
from . import wording

CHARACTERS, COMPARISONS, LENGTHS = "playtests.csv", "comparisons.csv", "lengths.csv"
# What tells each from a file of the same name that is the user's, or another command's.
_SIGNS = {
    CHARACTERS: b"character,games,wins,win_rate,ci_low,ci_high,predicted,agrees,",
    COMPARISONS: b"strategy,measure,character,games,total,observed,predicted,",
    LENGTHS: b"length,games,predicted_games",
    "report.html": b'<section id="playtests"',
}


def check_folder(folder: Path) -> None:
    """A log may well be called playtests.csv."""
    refuse_to_replace(folder, "playtests", _SIGNS, lambda path: bears(path, _SIGNS[path.name]))


def write_files(folder: Path, review: Review, plan: Plan) -> None:
    tables = {
        CHARACTERS: _characters(review),
        COMPARISONS: _comparisons(review),
        LENGTHS: _lengths(review),
    }
    files = ((folder / name, csv_bytes(Sheet(name, table))) for name, table in tables.items())
    write_all(files, then=partial(_write_report, folder, review, plan))


def _write_report(folder: Path, review: Review, plan: Plan) -> None:
    games = say_count("{count:,} real game", "{count:,} real games", len(review.log.games))
    write_document(
        folder,
        "playtests.html",
        list(_chapters(review, plan)),
        title=wording.title(review),
        facts=[plan.reference.rules.name, games, say("seed {seed}", seed=plan.seed)],
        notices=list(wording.warnings(review, plan)),
        disagrees=bool(review.alarms),
        headline=wording.headline(review),
        answer=list(wording.answer(review)),
        comparisons=wording.comparisons_grid(review),
        alarms=[each.is_alarm for each in review.comparisons],
        resemblance=list(wording.resemblance(review)),
        bots=wording.bots_grid(review),
        needs=wording.needs_grid(review),
        confounding=list(wording.confounding(review)),
        players=wording.players_grid(review),
        reading=list(wording.reading(review)),
    )


# The tables. No cell is translated.


def _characters(review: Review) -> pd.DataFrame:
    table = pd.DataFrame(map(_row, review.characters))
    low, high = wilson(table["observed"].to_numpy(), table["games"].to_numpy())
    table = table.assign(wins=table["total"], win_rate=table["observed"], ci_low=low, ci_high=high)
    first = ["character", "games", "wins", "win_rate", "ci_low", "ci_high", "predicted", "agrees"]
    further = ["luck_low", "luck_high", "p_value", "detectable_gap"]
    return table[first + further].assign(strategy=review.bot)


def _comparisons(review: Review) -> pd.DataFrame:
    return pd.DataFrame(
        {"strategy": bot, **_row(each)} for bot, own in review.by_bot.items() for each in own
    )


def _lengths(review: Review) -> pd.DataFrame:
    logged, predicted = review.lengths() if review.length else (np.zeros(0), np.zeros(0))
    table = pd.DataFrame({"games": pd.Series(logged), "predicted_games": pd.Series(predicted)})
    table = table.fillna(0).astype({"games": int}).round(4)
    return table[table.any(axis=1)].reset_index(names="length")


def _row(comparison: Comparison) -> dict[str, object]:
    """Rounded where the last digits depend on the machine's maths library."""
    low, high = comparison.luck_range
    gap = comparison.detectable_gap
    return {
        "measure": comparison.measure,
        "character": comparison.character,
        "games": comparison.games,
        "total": comparison.total,
        "observed": comparison.value,
        "predicted": round(comparison.predicted, 6),
        "agrees": None if comparison.in_doubt else comparison.agrees,
        "luck_low": low,
        "luck_high": high,
        "p_value": float(f"{comparison.expected.p_value(comparison.total):.3g}"),
        "detectable_gap": np.nan if gap is None else round(gap, 3),
    }


# The figures


def _chapters(review: Review, plan: Plan) -> Iterator[Chapter]:
    rules = plan.reference.rules
    drawing = partial(
        Drawing, setting=rules.name, caveat=say("assumed values") if rules.assumed else ""
    )
    against = say("against {bot}", bot=review.bot)
    rates = [_range(wording.subject(each), each) for each in review.comparisons if each.is_rate]
    chart = Ranges(rates, say("% of games won"), is_percentage=True)
    caption = say(
        "A dot is the real games, and the line is the prediction for the same line-ups. The band "
        "is what luck explains, so a wide band means that the games tell little. A red diamond "
        "lies outside its band."
    )
    wins = Exhibit([drawing(say("Wins"), chart, against)], caption, COMPARISONS)
    yield Chapter("wins", say("Wins"), say("Who won?"), [wins])

    exhibits = []
    if length := review.length:
        histogram = Lengths(*review.lengths(), wording.subject(length))
        caption = say(
            "The grey bars count the real games, and the line is how many the lab expects there. "
            "A few games make ragged bars, and only their mean is tested."
        )
        lengths = drawing(say("Length of games"), histogram, against)
        exhibits.append(Exhibit([lengths], caption, LENGTHS))
    means = [
        drawing(say("Means, bot by bot"), _by_bot(review, each), wording.subject(each))
        for each in review.comparisons
        if not each.is_rate
    ]
    if means:
        caption = say(
            "The real games' mean is the same in every row, and each band is what luck explains if "
            "the table plays like that bot."
        )
        exhibits.append(Exhibit(means, caption, COMPARISONS))
        yield Chapter("length", say("Length"), say("How did the games go?"), exhibits)


def _by_bot(review: Review, comparison: Comparison) -> Ranges:
    rows = [
        _range(bot, each)
        for bot, own in review.by_bot.items()
        for each in own
        if each.measure == comparison.measure
    ]
    return Ranges(rows, wording.subject(comparison))


def _range(name: str, comparison: Comparison) -> Range:
    scale = 100 if comparison.is_rate else 1
    figures = comparison.value, comparison.predicted, *comparison.luck_range
    return Range(name, *(scale * figure for figure in figures))
