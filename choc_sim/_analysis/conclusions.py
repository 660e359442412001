"""Chooses the facts that a run supports, and their order.

The caveats come first. The rest describe one variant, under the strongest strategy first.
"""

from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations, islice
from typing import Literal, NamedTuple

import numpy as np
import pandas as pd

from .._play.played import Played
from . import facts
from .cards import opening_lift, worth
from .estimates import Estimate, Flags
from .facts import Fact, Setting
from .pools import Layout
from .ranking import strongest_first
from .tables import references
from .totals import PooledTallies
from .verdicts import BALANCED, TOO_STRONG, TOO_WEAK, UNDECIDED, Contest, Judge, reservations

# However large the run, its findings fit on a screen or two.
_MOST_CONTESTS, _MOST_SWEEPS, _MOST_MOVES = 5, 3, 3
_MANY_TIMEOUTS = 0.01


class Evidence(NamedTuple):
    """What the facts need of one tournament in one variant, besides its tables and contests."""

    card_effects: Estimate
    """By (strategy, card): the worth if it was measured, or else the opening lift."""


def evidence_in(totals: PooledTallies) -> Iterator[Evidence]:
    """For each variant."""
    effects = worth(totals) if totals.plan.card_worth else opening_lift(totals)[1]
    for row in range(len(totals.variants)):
        yield Evidence(effects[row])


class Conclusions:
    def __init__(
        self,
        played: Played,
        tables: Mapping[str, pd.DataFrame],
        evidence: Mapping[Layout, Sequence[Evidence]],
        characters: Judge,
        seats: Judge,
    ) -> None:
        self._played, self._plan, self._tables = played, played.plan, tables
        self._judges = {"character": characters, "seat": seats}
        self._references = references(self._plan)
        known = np.any([contest.known for contest in characters.contests], axis=0)
        # The variant that the others are compared to, unless a partial run has yet to play it.
        self._focus = min(
            range(len(known)), key=lambda at: (not known[at], self._references[at] != at)
        )
        self.variant = self._plan.variants[self._focus]
        self._evidence = {layout: each[self._focus] for layout, each in evidence.items()}
        self.strongest_first = strongest_first(played, evidence, self.variant)
        self._characters = self._leading(characters.contests)
        self._seats = self._leading(seats.contests)

    def found(self) -> Iterator[Fact]:
        yield from self._caveats()
        yield from self._balance()
        yield from self._disagreement()
        yield from self._changes()
        yield from islice(self._meetings(), _MOST_CONTESTS)
        yield from self._seat_edges()
        yield from self._cards()

    # Which strategy leads

    def _leading(self, contests: Sequence[Contest]) -> list[Contest]:
        """Those played, strongest strategy first. Mixed ones count only for want of others."""
        known = [contest for contest in contests if contest.known[self._focus]]
        pure = {(each.strategy, each.players) for each in _even(known) if not each.layout.mixed}
        kept = [
            each
            for each in known
            if not (each.layout.mixed and (each.strategy, each.players) in pure)
        ]
        rank = self.strongest_first.index
        return sorted(kept, key=lambda each: (not each.even, rank(each.strategy)))

    # What bears on everything else

    def _caveats(self) -> Iterator[Fact]:
        if any(variant.rules.assumed for variant in self._plan.variants):
            yield facts.Assumed()
        if self._played.partial:
            yield facts.Unfinished(self._played.games_played)
        summary = self._tables["summary"]
        if summary["timeout_share"].max() >= _MANY_TIMEOUTS:
            worst = summary.iloc[summary["timeout_share"].argmax()]
            setting = Setting(worst["variant"], worst["tournament"], worst["strategy"])
            yield facts.Timeouts(setting, worst["timeout_share"])
        yield from reservations(self._plan)
        contests = self._judges["character"].contests
        if margin := max(contest.rates.learning_margin().max() for contest in contests):
            yield facts.Learning(float(margin))

    # Who is off a fair share, and why

    def _balance(self) -> Iterator[Fact]:
        for contest in _even(self._characters)[:_MOST_CONTESTS]:
            yield from self._character_verdicts(contest)
        unjudged = [
            layout.tournament
            for layout in self._evidence
            if len(layout.characters) > 1 and not layout.compares_characters
        ]
        if fixed := tuple(each.name for each in unjudged if not each.only_mirrors):
            yield facts.FixedSeats(fixed)
        if mirrored := tuple(each.name for each in unjudged if each.only_mirrors):
            yield facts.OnlyMirrors(mirrored)

    def _character_verdicts(self, contest: Contest) -> Iterator[Fact]:
        setting, fair_share = self._setting(contest), self._fair_share(contest)
        strong, weak = self._judged(contest, TOO_STRONG), self._judged(contest, TOO_WEAK)
        if strong:
            yield facts.UnfairCharacters(setting, True, strong, fair_share)
        if weak:
            yield facts.UnfairCharacters(setting, False, weak, fair_share)
        if self._balances(contest, self._focus):
            yield facts.BalancedCharacters(setting, tuple(contest.names))
        elif not strong and not weak:
            unsure = self._judged(contest, UNDECIDED)
            too_few: Literal["games", "wins", "losses", "learnings"] = "games"
            if contest.one_sided[self._focus]:
                too_few = "losses" if fair_share > 1 / contest.players else "wins"
            elif contest.edges[self._focus].rests_on_learning.all():
                too_few = "learnings"
            everyone = len(unsure) == len(contest.names)
            yield facts.UndecidedCharacters(setting, unsure, everyone, too_few)

    def _disagreement(self) -> Iterator[Fact]:
        """The widest case of two characters whose order another strategy surely reverses."""
        pure = [contest for contest in _even(self._characters) if not contest.layout.mixed]
        pairs = [
            (one, other)
            for one, other in combinations(pure, 2)
            if one.strategy != other.strategy
            and one.players == other.players
            and sorted(one.names) == sorted(other.names)
        ]
        comparisons = sum(len(one.names) * (len(one.names) - 1) // 2 for one, _ in pairs)
        cases = [case for pair in pairs for case in self._reversals(*pair, comparisons)]
        if cases:
            yield max(cases, key=lambda case: abs(case.standings[0].rate - case.standings[1].rate))

    def _reversals(
        self, one: Contest, other: Contest, comparisons: int
    ) -> Iterator[facts.Disagreement]:
        first = one.rates[self._focus]
        second = other.rates[self._focus][[other.names.index(name) for name in one.names]]
        above = (first[:, None] - first[None]).difference_interval(comparisons).low > 0
        below = (second[:, None] - second[None]).difference_interval(comparisons).high < 0
        swapped = above & below
        for at in np.flatnonzero(swapped.any(axis=0) | swapped.any(axis=1)):
            here, there = (
                facts.Standing(contest.strategy, rates[at], int((rates > rates[at]).sum()) + 1)
                for contest, rates in ((one, first.value), (other, second.value))
            )
            yield facts.Disagreement(self.variant.name, one.names[at], (here, there))

    def _seat_edges(self) -> Iterator[Fact]:
        """For each number of players, under the strongest strategy with enough games to tell."""
        told = set()
        for contest in _even(self._seats):
            if contest.players in told:
                continue
            ahead = self._judged(contest, TOO_STRONG)
            if unfair := ahead or self._judged(contest, TOO_WEAK):
                rates = {int(seat): rate for seat, rate in unfair.items()}
                fair_share = self._fair_share(contest)
                yield facts.UnfairSeats(self._setting(contest), bool(ahead), rates, fair_share)
            elif self._balances(contest, self._focus):
                yield facts.BalancedSeats(self._setting(contest))
            else:
                continue
            told.add(contest.players)

    # What the variants change

    def _changes(self) -> Iterator[Fact]:
        for contest in _even(self._characters)[:_MOST_SWEEPS]:
            yield from self._best_change(contest)
        for_seats: dict[int, Fact] = {}
        for contest in _even(self._seats):
            for fact in self._best_change(contest):
                for_seats.setdefault(contest.players, fact)
        yield from for_seats.values()
        met = (each for each in self._characters if not each.layout.tournament.only_mirrors)
        moves = (list(self._largest_moves(contest)) for contest in met)
        yield from next(filter(None, moves), [])

    def _best_change(self, contest: Contest) -> Iterator[Fact]:
        against, comparisons = self._references, self._judges[contest.of].comparisons
        compared = (np.arange(len(against)) != against) & contest.known & contest.known[against]
        helps = compared & _surely_narrower(contest.edges, contest.edges[against], comparisons)
        helps &= ~contest.one_sided
        if contest.of == "seat":
            # Lopsided characters make the seats matter less, which is no cure.
            for other in self._characters:
                if (other.layout, other.strategy) == (contest.layout, contest.strategy):
                    helps &= ~self._hurts(other)
        if helps.any():
            best = int(np.where(helps, contest.gaps, np.inf).argmin())
            yield facts.Help(
                self._setting(contest, best),
                between=contest.of,
                compared_to=self._plan.variants[best].compared_to,
                before=contest.gaps[against[best]],
                after=contest.gaps[best],
                balances=self._balances(contest, best),
                helpful_variants=int(helps.sum()),
            )
        elif compared.any() and contest.of == "character":
            hurts = compared & self._hurts(contest)
            yield facts.NoHelp(self._setting(contest), int(compared.sum()), int(hurts.sum()))

    def _hurts(self, characters: Contest) -> Flags:
        before = characters.edges[self._references]
        return _surely_narrower(before, characters.edges, self._judges["character"].comparisons)

    def _largest_moves(self, contest: Contest) -> Iterator[Fact]:
        """The character that surely moves most: in each named variant, and over the sweep."""
        delta = contest.rates - contest.rates[self._references]
        comparisons = sum(other.rates.value.size for other in self._characters)
        sure = delta.difference_interval(comparisons).excludes_zero
        sizes = np.where(sure, np.abs(delta.value), 0)
        largest: dict[str, int] = {}
        for row in np.argsort(-sizes.max(axis=1), kind="stable"):
            if sizes[row].any():
                largest.setdefault(self._plan.variants[row].family, int(row))
        for row in list(largest.values())[:_MOST_MOVES]:
            at = int(sizes[row].argmax())
            yield facts.Move(
                self._setting(contest, row),
                character=contest.names[at],
                compared_to=self._plan.variants[row].compared_to,
                change=delta.value[row, at],
                rate=contest.rates.value[row, at],
                verdict=self._verdicts(contest, row)[at] if contest.even else None,
            )

    # Strategies and cards

    def _meetings(self) -> Iterator[Fact]:
        table = self._tables["strategies"]
        in_focus = table[table["variant"] == self.variant.name]
        for tournament, rows in in_focus.groupby("tournament", sort=False):
            ranked = rows.sort_values("win_rate", ascending=False, kind="stable")
            rates = {
                row["strategy"]: facts.WinRate(row["win_rate"], row["ci_low"], row["ci_high"])
                for row in ranked.to_dict("records")
            }
            yield facts.Meeting(self.variant.name, str(tournament), rates)

    def _cards(self) -> Iterator[Fact]:
        """Under the strongest strategy that has enough games to tell some card from nothing."""
        names = list(self.variant.rules.cards)
        comparisons = max(1, len(names) * len(self._characters))
        for contest in self._characters:
            strategy = contest.layout.strategies.index(contest.strategy)
            effect = self._evidence[contest.layout].card_effects[strategy]
            sure = effect.difference_interval(comparisons).excludes_zero
            found = {names[at]: effect.value[at] for at in np.argsort(-effect.value) if sure[at]}
            if found:
                yield facts.CardEffects(self._setting(contest), found, self._plan.card_worth)
                return

    # Reading a contest

    def _setting(self, contest: Contest, variant: int | None = None) -> Setting:
        name = self._plan.variants[self._focus if variant is None else variant].name
        return Setting(name, contest.layout.tournament.name, contest.strategy)

    def _verdicts(self, contest: Contest, variant: int) -> list[str]:
        return list(self._judges[contest.of].verdicts(contest, variant))

    def _balances(self, contest: Contest, variant: int) -> bool:
        return set(self._verdicts(contest, variant)) == {BALANCED}

    def _judged(self, contest: Contest, verdict: str) -> dict[str, float]:
        """The win rates of those with that verdict, furthest from fair first."""
        verdicts, rates = self._verdicts(contest, self._focus), contest.rates.value[self._focus]
        order = np.argsort(-np.abs(contest.edges.value[self._focus]), kind="stable")
        return {contest.names[at]: rates[at] for at in order if verdicts[at] == verdict}

    def _fair_share(self, contest: Contest) -> float:
        return float(contest.rates.value[self._focus].mean())


def _even(contests: Sequence[Contest]) -> list[Contest]:
    return [contest for contest in contests if contest.even]


def _surely_narrower(edges: Estimate, others: Estimate, comparisons: int) -> Flags:
    """Whether every edge is surely smaller, either way, than the largest of the others."""
    variants = np.arange(len(others.value))
    widest = others[variants, np.abs(np.nan_to_num(others.value)).argmax(axis=1)][:, None]
    below, above = (
        difference.difference_interval(comparisons)
        for difference in (widest - edges, widest - -edges)
    )
    inside = np.where(
        widest.value > 0, (below.low > 0) & (above.low > 0), (below.high < 0) & (above.high < 0)
    )
    return np.asarray(inside.all(axis=1))
