"""Everything that a run shows: its tables, and its findings as data."""

from collections import defaultdict

from .._play.played import Played
from . import tables, what_ifs
from .cards import cards
from .conclusions import Conclusions, Evidence, evidence_in
from .dataframes import Rows, frames
from .estimates import Estimate
from .picks import picks
from .pools import Layout
from .summary import summary
from .totals import totals_of
from .verdicts import Judge, contests


class Analysis:
    def __init__(self, played: Played) -> None:
        self.played, self.plan = played, played.plan
        tournaments = [_Tabulated(played, Layout(each)) for each in self.plan.tournaments]
        characters = Judge(self.plan, [one for each in tournaments for one in each.characters])
        seats = Judge(self.plan, [one for each in tournaments for one in each.seats])
        rows = {name: [each.rows[name] for each in tournaments] for name in tournaments[0].rows}
        rows["verdicts"] = [[characters.rows(each.characters)] for each in tournaments]
        self.tables = frames(self.plan, rows)
        """By name, `verdicts` included."""

        evidence = {each.layout: each.evidence for each in tournaments}
        conclusions = Conclusions(played, self.tables, evidence, characters, seats)
        self.reference = conclusions.variant
        """The variant that the findings describe."""
        self.strongest_first = conclusions.strongest_first
        self.facts = list(conclusions.found())
        """The findings, for `_present.findings.findings_of` to word."""


class _Tabulated:
    """All that is kept of one tournament's tallies, for every variant in order."""

    def __init__(self, played: Played, layout: Layout) -> None:
        self.layout = layout
        self.rows: dict[str, list[Rows]] = defaultdict(list)
        self.evidence: list[Evidence] = []
        records, character_rates, judged_rates, seat_rates = [], [], [], []
        for totals in totals_of(played, layout):
            for name, table in _TABLES.items():
                self.rows[name].append(table(totals))
            for name, by_variant in _PROBED.items():
                self.rows[name] += by_variant(totals)
            self.evidence += evidence_in(totals)
            records.append(tables.record(totals, layout.by_character))
            character_rates.append(totals.win_rate(layout.by_character))
            judged_rates.append(totals.win_rate(layout.against_others))
            seat_rates.append(totals.win_rate(layout.by_seat))
        rates = Estimate.joined(character_rates)
        self.rows["characters"].append(tables.characters(played.plan, layout, records, rates))
        self.characters = contests("character", layout, Estimate.joined(judged_rates))
        self.seats = contests("seat", layout, Estimate.joined(seat_rates))


_TABLES = {
    "summary": summary,
    "cards": cards,
    "seats": tables.seats,
    "strategies": tables.strategies,
    "head_to_head": tables.head_to_head,
    "matchups": tables.matchups,
    "actions": tables.actions,
    "lengths": tables.lengths,
    "picks": picks,
}
_PROBED = {
    "prices": what_ifs.prices,
    "causes": what_ifs.causes,
    "exploitability": what_ifs.exploitability,
}
