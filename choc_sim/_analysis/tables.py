"""Every table of a run, in one pass over its tallies."""

from collections import defaultdict
from dataclasses import dataclass

import pandas as pd

from .._play.record import Played
from . import card_table, play_tables, win_tables
from .batch import batches
from .estimates import Estimate
from .pools import Layout
from .rows import Rows, frames
from .verdicts import Contest, Judge, contests


@dataclass(frozen=True)
class Analysis:
    layouts: list[Layout]
    tables: dict[str, pd.DataFrame]
    characters: Judge
    seats: Judge


def analyse(played: Played) -> Analysis:
    plan = played.plan
    layouts = [Layout(tournament) for tournament in plan.tournaments]
    rows, characters, seats = zip(*(_tabulate(played, layout) for layout in layouts), strict=True)
    judge = Judge(plan, [contest for group in characters for contest in group])
    tables = {name: [of_tournament[name] for of_tournament in rows] for name in rows[0]}
    tables["verdicts"] = [[judge.rows(group)] for group in characters]
    seat_judge = Judge(plan, [contest for group in seats for contest in group])
    return Analysis(layouts, frames(plan, tables), judge, seat_judge)


def _tabulate(
    played: Played, layout: Layout
) -> tuple[dict[str, list[Rows]], list[Contest], list[Contest]]:
    """One tournament's rows by table, and its contests of characters and of seats."""
    rows = defaultdict(list)
    records, character_rates, seat_rates = [], [], []
    for variants, batch in batches(played, layout):
        rows["matchups"].append(win_tables.matchups(batch))
        rows["cards"].append(card_table.cards(played, variants, batch))
        rows["seats"].append(win_tables.seats(batch))
        rows["strategies"].append(win_tables.strategies(batch))
        rows["head_to_head"].append(win_tables.head_to_head(batch))
        rows["summary"].append(play_tables.summary(batch))
        rows["actions"].append(play_tables.actions(batch, variants[0].rules))
        rows["lengths"].append(play_tables.lengths(batch))
        records.append(win_tables.record(batch, layout.by_character))
        character_rates.append(batch.win_rate(layout.by_character))
        seat_rates.append(batch.win_rate(layout.by_seat))
    characters, seats = Estimate.joined(character_rates), Estimate.joined(seat_rates)
    rows["characters"].append(win_tables.characters(played.plan, layout, records, characters))
    tournament = layout.tournament
    return (
        rows,
        contests(
            "character", tournament, layout.by_character, characters, layout.compares_characters
        ),
        contests("seat", tournament, layout.by_seat, seats, layout.compares_seats),
    )
