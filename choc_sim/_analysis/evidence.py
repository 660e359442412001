"""What the findings are drawn from, and which strategy's games they rest on."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

import numpy as np
import pandas as pd

from .._play.played import Played
from . import facts
from .cards import opening_lift, worth
from .estimates import Estimate
from .facts import Bout, Contenders, Dissent, Setting
from .picks import duel_edges
from .pools import Layout
from .ranking import strongest_first
from .skill import bouts, much_weaker
from .tables import references
from .totals import PooledTallies
from .verdicts import BALANCED, TOO_STRONG, TOO_WEAK, UNDECIDED, Contest, Judge

# A margin this small is enough for anyone, however strict the tolerance.
_FINE_MARGIN = 0.01

Opinion = dict[str, tuple[str, float]]
"""A strategy's verdict on each subject, with the figure behind it."""


@dataclass
class Details:
    """What the facts need of one tournament, besides its tables and contests."""

    card_effects: list[Estimate] = field(default_factory=list)
    """For each variant, by (strategy, card): the worth if measured, or else the opening lift."""
    duels: Estimate | None = None
    """In the reference variant, by (strategy, character, opponent)."""
    bouts: list[Bout] = field(default_factory=list)
    """In the reference variant."""

    def add(self, totals: PooledTallies) -> None:
        """The variants come in their order."""
        plan, layout = totals.plan, totals.layout
        effects = worth(totals) if plan.card_worth else opening_lift(totals)[1]
        for row, variant in enumerate(totals.variants):
            self.card_effects.append(effects[row])
            if variant is not plan.reference:
                continue
            if layout.compares_strategies:
                self.bouts = list(bouts(totals, row))
            elif layout.tournament.players == 2 and layout.compares_characters and not layout.mixed:
                self.duels = duel_edges(totals)[row]


class Evidence:
    def __init__(
        self,
        played: Played,
        tables: Mapping[str, pd.DataFrame],
        details: Mapping[Layout, Details],
        characters: Judge,
        seats: Judge,
    ) -> None:
        self.played, self.plan, self.tables, self.details = played, played.plan, tables, details
        self.judges = {"character": characters, "seat": seats}
        self.positions = {variant.name: at for at, variant in enumerate(self.plan.variants)}
        self.references = references(self.plan)
        known = np.any([contest.known for contest in characters.contests], axis=0)
        self.at = min(range(len(known)), key=lambda at: (not known[at], self.references[at] != at))
        """The position of the reference variant, unless a partial run has yet to play it."""
        self.variant = self.plan.variants[self.at]
        self.strongest_first = strongest_first(played, details, self.variant)
        self.bouts = [bout for each in details.values() for bout in each.bouts]
        self.weak = much_weaker(self.variant, self.strongest_first, self.bouts)
        self._peers = {of: self._grouped(judge.contests) for of, judge in self.judges.items()}
        self.leaders = {
            of: [self._leader(peers) for peers in groups] for of, groups in self._peers.items()
        }
        """For each cast and size of table, the strongest strategy that has enough games."""

    # Which strategy leads

    def _grouped(self, contests: Sequence[Contest]) -> list[list[Contest]]:
        """Those played, by what they compare. The most trustworthy come first."""
        rank = self.strongest_first.index
        known = sorted(
            (contest for contest in contests if contest.known[self.at]),
            key=lambda c: (not c.even, c.strategy in self.weak, c.layout.mixed, rank(c.strategy)),
        )
        groups: dict[object, list[Contest]] = {}
        for contest in known:
            key = contest.even, contest.players, frozenset(contest.names)
            groups.setdefault(key, []).append(contest)
        return list(groups.values())

    def _leader(self, peers: list[Contest]) -> Contest:
        """Where nobody has enough games, a weaker strategy leads only if it is twice as precise."""
        first = peers[0]
        fit = [
            each
            for each in peers
            if each.layout.mixed <= first.layout.mixed
            and (each.strategy == first.strategy or each.strategy not in self.weak)
        ]
        margins = list(map(self.margin, fit))
        enough = max(self._enough, 2 * min(margins))
        return next(each for each, margin in zip(fit, margins, strict=True) if margin <= enough)

    @property
    def _enough(self) -> float:
        return max(self.plan.tolerance, _FINE_MARGIN)

    def margin(self, contest: Contest) -> float:
        """The widest of its verdicts' margins, as far as more games would narrow it."""
        edges = contest.edges[contest.known].with_learning(np.zeros(1))
        low, high = edges.difference_interval(self.judges[contest.of].comparisons)
        return float((high - low).max() / 2)

    def has_enough_games(self, contest: Contest) -> bool:
        return self.margin(contest) <= self._enough

    def judged(self, of: Contenders) -> list[Contest]:
        """The leaders that give verdicts."""
        return [contest for contest in self.leaders[of] if contest.even]

    def by_table_size(self, of: Contenders) -> list[Contest]:
        """The first of them for each number of players."""
        firsts: dict[int, Contest] = {}
        for contest in self.judged(of):
            firsts.setdefault(contest.players, contest)
        return list(firsts.values())

    @property
    def leader(self) -> Contest | None:
        """The games that a finding is about, unless it says otherwise."""
        for seats in [] if self.judged("character") else self.judged("seat")[:1]:
            return self.beside(seats, "character")
        return next(iter(self.leaders["character"]), None)

    def peers(self, contest: Contest) -> list[Contest]:
        """Those that compare the same characters or seats, itself included."""
        return next(each for each in self._peers[contest.of] if any(c is contest for c in each))

    def beside(self, contest: Contest, of: Contenders) -> Contest:
        """The other kind of contest, in the same games."""
        games = contest.layout, contest.strategy
        return next(c for c in self.judges[of].contests if (c.layout, c.strategy) == games)

    # Reading a contest

    def setting(self, contest: Contest, variant: int | None = None) -> Setting:
        name = self.plan.variants[self.at if variant is None else variant].name
        return Setting(name, contest.layout.tournament.name, contest.strategy)

    def rows(self, table: str, contest: Contest, *, every_variant: bool = False) -> pd.DataFrame:
        """The table's rows on the contest's games."""
        rows = self.tables[table]
        wanted = rows["tournament"] == contest.layout.tournament.name
        wanted &= rows["strategy"] == contest.strategy
        return rows[wanted if every_variant else wanted & (rows["variant"] == self.variant.name)]

    def verdicts(self, contest: Contest, variant: int) -> list[str]:
        return list(self.judges[contest.of].verdicts(contest, variant))

    def opinion(self, contest: Contest) -> Opinion:
        """Furthest from a fair share first."""
        verdicts, rates = self.verdicts(contest, self.at), contest.rates.value[self.at]
        order = furthest_first(contest, self.at)
        return {contest.names[at]: (verdicts[at], rates[at]) for at in order}

    def furthest_off(self, contest: Contest) -> str:
        """Of those that are surely off a fair share."""
        opinion = self.opinion(contest).items()
        return next(name for name, (verdict, _) in opinion if verdict in (TOO_STRONG, TOO_WEAK))

    def verdict(
        self, contest: Contest, variant: int
    ) -> facts.Unfair | facts.Balanced | facts.Undecided:
        """On all its characters or seats together."""
        setting, of, layout = self.setting(contest, variant), contest.of, contest.layout
        verdicts, rates = self.verdicts(contest, variant), contest.rates.value[variant]
        order = furthest_first(contest, variant)
        strong, weak, unsure = (
            {contest.names[at]: float(rates[at]) for at in order if verdicts[at] == verdict}
            for verdict in (TOO_STRONG, TOO_WEAK, UNDECIDED)
        )
        if strong or weak:
            mirrors = of == "character" and layout.against_others is not layout.by_character
            return facts.Unfair(setting, of, strong, weak, float(rates.mean()), mirrors)
        if set(verdicts) == {BALANCED}:
            return facts.Balanced(setting, of, tuple(contest.names))
        too_few: Literal["games", "wins", "losses", "learnings"] = "games"
        if contest.one_sided[variant]:
            too_few = "losses" if rates.mean() > 1 / contest.players else "wins"
        elif contest.edges[variant].rests_on_learning.all():
            too_few = "learnings"
        return facts.Undecided(setting, of, unsure, len(unsure) == len(rates), too_few)

    # What the other strategies say

    def agreement(
        self,
        leader: Contest,
        on: Literal["character", "seat", "card", "choice", "reading"],
        view: Callable[[Contest], Dissent | bool],
    ) -> facts.Agreement | None:
        """`view` gives another strategy's dissent, or else whether it surely agrees."""
        others: dict[str, Contest] = {}
        for each in self.peers(leader):
            if each.strategy != leader.strategy and not each.layout.mixed:
                others.setdefault(each.strategy, each)
        views = {name: view(contest) for name, contest in others.items()}
        if not views:
            return None
        dissents = [each for each in views.values() if isinstance(each, Dissent)]
        unsure = [name for name, each in views.items() if each is False]
        stronger = self.strongest_first[: self.strongest_first.index(leader.strategy)]
        return facts.Agreement(
            self.setting(leader),
            on,
            agreeing=tuple(name for name, each in views.items() if each is True),
            dissents=tuple(each for each in dissents if each.strategy not in self.weak),
            weak_dissents=tuple(each for each in dissents if each.strategy in self.weak),
            unsure=tuple(name for name in unsure if name not in stronger),
            stronger_but_unsure=tuple(name for name in unsure if name in stronger),
        )

    def agreement_in(
        self,
        leader: Contest,
        on: Literal["character", "seat", "card", "reading"],
        opinion: Callable[[Contest], Opinion],
    ) -> facts.Agreement | None:
        """Another strategy agrees if it contradicts no verdict, and shares most of them."""
        own = {name: each for name, each in opinion(leader).items() if each[0] != UNDECIDED}

        def view(other: Contest) -> Dissent | bool:
            theirs = {n: each for n, each in opinion(other).items() if each[0] != UNDECIDED}
            shared = [name for name in own if name in theirs]
            if differing := [name for name in shared if own[name][0] != theirs[name][0]]:
                widest = max(differing, key=lambda name: abs(own[name][1] - theirs[name][1]))
                return Dissent(other.strategy, widest, theirs[widest][1])
            return 2 * len(shared) > len(own)

        return self.agreement(leader, on, view) if own else None


def furthest_first(contest: Contest, variant: int) -> list[int]:
    """Of two that are as far from a fair share, as in any duel, the one ahead comes first."""
    edges = contest.edges.value[variant]
    return sorted(range(len(edges)), key=lambda at: (-round(abs(edges[at]), 9), -edges[at]))
