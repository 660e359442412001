"""Everything that a run shows: its tables, and its findings as data."""

from collections import defaultdict
from functools import cached_property

import numpy as np

from .._play.plan import Plan
from .._play.played import Played
from . import tables, what_ifs
from .answers import answer_of
from .cards import cards
from .conclusions import Conclusions
from .dataframes import Rows, frames
from .estimates import Estimate
from .evidence import Details, Evidence
from .facts import Answer, Caveat, Fact
from .picks import picks
from .pools import Layout
from .summary import summary
from .totals import totals_of
from .verdicts import Judge, contests


class Analysis:
    def __init__(self, played: Played) -> None:
        self.plan = played.plan
        tournaments = [_Tabulated(played, Layout(each)) for each in self.plan.tournaments]
        characters = Judge(self.plan, [one for each in tournaments for one in each.characters])
        seats = Judge(self.plan, [one for each in tournaments for one in each.seats])
        rows = {name: [each.rows[name] for each in tournaments] for name in tournaments[0].rows}
        rows["verdicts"] = [[characters.rows(each.characters)] for each in tournaments]
        self.tables = frames(self.plan, rows)
        """By name, `verdicts` and `against_others` included."""

        details = {each.layout: each.details for each in tournaments}
        self._evidence = evidence = Evidence(played, self.tables, details, characters, seats)
        self._conclusions = Conclusions(evidence)
        self.reference = evidence.variant
        """The variant that the findings describe."""
        self.strongest_first = evidence.strongest_first
        self.scope = evidence.setting(evidence.leader) if evidence.leader else None
        """The games that most findings are about. None until some can be pooled."""

    # The findings, for `_present.wording` to word. Reading the tables needs none of them.

    @cached_property
    def caveats(self) -> list[Caveat]:
        return list(self._conclusions.caveats())

    @cached_property
    def answer(self) -> Answer | None:
        return answer_of(self._evidence, self._conclusions)

    @cached_property
    def reasons(self) -> list[Fact]:
        return list(self._conclusions.reasons())


class _Tabulated:
    """All that is kept of one tournament's tallies, for every variant in order."""

    def __init__(self, played: Played, layout: Layout) -> None:
        self.layout = layout
        self.rows: dict[str, list[Rows]] = defaultdict(list)
        self.details = Details()
        records, character_rates, judged_rates, seat_rates = [], [], [], []
        for totals in totals_of(played, layout):
            for name, table in _TABLES.items():
                self.rows[name].append(table(totals))
            for name, by_variant in _PROBED.items():
                self.rows[name] += by_variant(totals)
            self.details.add(totals)
            records.append(tables.record(totals, layout.by_character))
            character_rates.append(totals.win_rate(layout.by_character))
            judged_rates.append(totals.win_rate(layout.against_others))
            seat_rates.append(totals.win_rate(layout.by_seat))
        rates = Estimate.joined(character_rates)
        self.rows["characters"].append(tables.characters(played.plan, layout, records, rates))
        judged = Estimate.joined(judged_rates)
        self.rows["against_others"].append(_against_others(played.plan, layout, judged))
        self.characters = contests("character", layout, judged)
        self.seats = contests("seat", layout, Estimate.joined(seat_rates))


def _against_others(plan: Plan, layout: Layout, rates: Estimate) -> Rows:
    """The figures behind the verdicts, where mirrors make them differ from `characters`."""
    pools, delta = layout.against_others, rates - rates[tables.references(plan)]
    low, high = rates.rate_interval(pools.single)
    delta_low, delta_high = delta.difference_interval()
    return Rows(
        ~np.isnan(rates.value) & (pools is not layout.by_character),
        strategy=pools.labels(0),
        character=pools.labels(1),
        win_rate=rates.value,
        ci_low=low,
        ci_high=high,
        delta=delta.value,
        delta_low=delta_low,
        delta_high=delta_high,
    )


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
