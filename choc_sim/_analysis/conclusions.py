"""Chooses the facts that a run supports, and their order.

Each is drawn from the games of one strategy. The others only say whether they agree.
"""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

import numpy as np
import pandas as pd

from . import facts
from .cards import DEAD, OVERPOWERED
from .changes import Moves, choice
from .evidence import Evidence, Opinion, furthest_first
from .facts import Bout, Fact, Measure, Setting
from .skill import luck_in_bout, luck_in_lineups
from .verdicts import UNDECIDED, Contest, reservations

# However large the run, its findings fit on a screen or two.
_MOST_CONTESTS, _MOST_PRICES = 4, 3
_MANY_TIMEOUTS = 0.01
# A part that gives less than this share of what the largest gives is no cause worth naming.
_LEAST_CAUSE = 0.15


class Conclusions:
    def __init__(self, evidence: Evidence) -> None:
        self._evidence = evidence

    def caveats(self) -> Iterator[facts.Caveat]:
        """What bears on everything else."""
        evidence = self._evidence
        if any(variant.rules.assumed for variant in evidence.plan.variants):
            yield facts.Assumed()
        if evidence.played.partial:
            yield facts.Unfinished(evidence.played.games_played)
        summary = evidence.tables["summary"]
        if summary["timeout_share"].max() >= _MANY_TIMEOUTS:
            worst = summary.iloc[summary["timeout_share"].argmax()]
            setting = Setting(worst["variant"], worst["tournament"], worst["strategy"])
            yield facts.Timeouts(setting, worst["timeout_share"])
        yield from reservations(evidence.plan)
        contests = evidence.judges["character"].contests
        if margin := max(contest.rates.learning_margin().max() for contest in contests):
            plan = evidence.plan
            bots = {bot.strategy for bot in plan.reference.bots.values()}
            is_crowded = any(tournament.players > 2 for tournament in plan.tournaments)
            lacks_practice = is_crowded and "expert" in bots and "veteran" not in bots
            yield facts.Learning(float(margin), lacks_practice)

    def reasons(self) -> Iterator[Fact]:
        """All the rest, for the answer to stand on."""
        yield from self._characters()
        yield from self._changes()
        yield from self.seats()
        yield from islice(self.meetings(), _MOST_CONTESTS)
        if leader := self._evidence.leader:
            yield from self.cards(leader)
            yield from self._prices(leader)
            yield from self.pace(leader)
            yield from self._luck(leader)
        yield from self.luck_against_skill()

    # Who is off a fair share, and why

    def _characters(self) -> Iterator[Fact]:
        evidence, leaders = self._evidence, self._evidence.judged("character")
        contests = (
            peer
            for leader in leaders
            for peer in evidence.peers(leader)
            if (peer.strategy, peer.layout.mixed) == (leader.strategy, leader.layout.mixed)
        )
        for contest in islice(contests, _MOST_CONTESTS):
            yield from self.character_verdicts(contest)
        yield from islice(self.exploitability(), _MOST_CONTESTS)
        for leader in leaders[:1]:
            yield from self.causes(leader)
        for leader in [each for each in leaders if each.players == 2][:1]:
            yield from self.picks(leader)
        unjudged = [
            layout.tournament
            for layout in evidence.details
            if len(layout.characters) > 1 and not layout.compares_characters
        ]
        if fixed := tuple(each.name for each in unjudged if not each.only_mirrors):
            yield facts.NoVerdict(fixed, only_mirrors=False)
        if mirrored := tuple(each.name for each in unjudged if each.only_mirrors and not leaders):
            yield facts.NoVerdict(mirrored, only_mirrors=True)

    def character_verdicts(self, contest: Contest) -> Iterator[Fact]:
        """The strong apart from the weak."""
        verdict = self._evidence.verdict(contest, self._evidence.at)
        if isinstance(verdict, facts.Unfair) and verdict.strong and verdict.weak:
            yield from (replace(verdict, weak={}), replace(verdict, strong={}))
        else:
            yield verdict

    def causes(self, contest: Contest) -> Iterator[facts.Cause]:
        """Of the character furthest above a fair share, and of the one furthest below."""
        evidence = self._evidence
        verdict, table = evidence.verdict(contest, evidence.at), evidence.rows("causes", contest)
        if not isinstance(verdict, facts.Unfair):
            return
        table = table[(table["points_low"] > 0) | (table["points_high"] < 0)]
        table = table.sort_values("points", key=np.abs, ascending=False, kind="stable")
        for sign, name in [
            (sign, name)
            for sign, names in ((1, verdict.strong), (-1, verdict.weak))
            for name in islice(names, 1)
        ]:
            own = table[table["character"] == name]
            own = own[own["points"].abs() >= _LEAST_CAUSE * own["points"].abs().max()]
            because, despite = (
                dict(zip(rows["part"], rows["points"], strict=True))
                for rows in (own[own["points"] * sign > 0], own[own["points"] * sign < 0])
            )
            if because:
                yield facts.Cause(verdict.setting, name, sign > 0, because, despite)

    def causes_of_furthest(self, contest: Contest) -> list[facts.Cause]:
        furthest = self._evidence.furthest_off
        return [cause for cause in self.causes(contest) if cause.character == furthest(contest)]

    def picks(self, contest: Contest) -> Iterator[Fact]:
        evidence, layout = self._evidence, contest.layout
        duels, count = evidence.details[layout].duels, len(layout.characters)
        table, setting = evidence.rows("picks", contest), evidence.setting(contest)
        if duels is None or count < 3 or table.empty:
            return
        edges = duels[layout.strategies.index(contest.strategy)]
        beats = edges.difference_interval(count * (count - 1) // 2).low > 0
        for at in np.flatnonzero(beats.sum(axis=1) == count - 1):
            closest = np.where(beats[at], edges.value[at], np.inf).argmin()
            yield facts.Champion(
                setting, layout.characters[at], count - 1, layout.characters[closest]
            )
            return
        picked = table[table["pick_rate"] > 0].sort_values("pick_rate", ascending=False)
        if (picked["pick_low"] > 0).any():
            shares = map(Measure, picked["pick_rate"], picked["pick_low"], picked["pick_high"])
            yield facts.Picks(setting, dict(zip(picked["character"], shares, strict=True)))
        dominated = table[table["dominated_by"] != ""]
        if len(dominated):
            by = zip(dominated["character"], dominated["dominated_by"], strict=True)
            yield facts.Dominated(setting, dict(by))

    def exploitability(self) -> Iterator[facts.Exploitability]:
        for row in self._evidence.tables["exploitability"].to_dict("records"):
            setting = Setting(row["variant"], row["tournament"], row["strategy"])
            yield facts.Exploitability(
                setting, Measure(row["gain"], row["gain_low"], row["gain_high"])
            )

    def _prices(self, contest: Contest) -> Iterator[Fact]:
        table = self._evidence.rows("prices", contest)
        own = table[table["path"].str.startswith("characters.")]
        is_life = own["path"] == "characters." + own["character"] + ".start_life"
        dearest = own[~is_life & (own["points_low"] > 0)].nlargest(_MOST_PRICES, "points")
        if is_life.any() and len(dearest):
            prices = map(facts.Price, dearest["path"], dearest["points"], dearest["in_life"])
            of_life = own.loc[is_life, "points"].mean()
            yield facts.Prices(self._evidence.setting(contest), of_life, tuple(prices))

    def seats(self) -> Iterator[Fact]:
        """For each number of players with enough games to tell."""
        for contest in self._evidence.by_table_size("seat"):
            verdict = self.seat_verdict(contest)
            if not isinstance(verdict, facts.Undecided):
                yield verdict

    def seat_verdict(self, contest: Contest) -> facts.Unfair | facts.Balanced | facts.Undecided:
        """Of unfair seats, it names the furthest, whether that is ahead or behind."""
        verdict = self._evidence.verdict(contest, self._evidence.at)
        if not isinstance(verdict, facts.Unfair):
            return verdict
        seats = (contest.names[at] for at in furthest_first(contest, self._evidence.at))
        seat = next(seat for seat in seats if seat in verdict.strong | verdict.weak)
        strong, weak = (
            {seat: rates[seat]} if seat in rates else {} for rates in (verdict.strong, verdict.weak)
        )
        return replace(verdict, strong=strong, weak=weak)

    # What the variants change

    def _changes(self) -> Iterator[Fact]:
        """A much weaker strategy says what helps only where there is no other."""
        evidence = self._evidence
        leader = evidence.leader
        if leader is None or len(evidence.plan.variants) == 1:
            return
        for contest in *evidence.by_table_size("character"), *evidence.by_table_size("seat"):
            if contest.strategy == leader.strategy or contest.strategy not in evidence.weak:
                found = choice(evidence, contest)
                if found and (contest.of == "character" or self._matters(found)):
                    yield found
        if not leader.layout.tournament.only_mirrors:
            yield from Moves(evidence, leader).largest()

    def _matters(self, found: facts.Choice) -> bool:
        gain = found.reference.gap - found.best.gap
        return found.helps and gain > self._evidence.plan.tolerance / 2

    # Cards

    def cards(self, contest: Contest) -> Iterator[Fact]:
        """Their verdicts if there are any, or else those that surely change a win rate."""
        evidence, setting = self._evidence, self._evidence.setting(contest)
        table = self.judged_cards(contest)
        if table.empty:
            yield from self._card_effects(contest)
            return
        worths = list(zip(table["card"], table["worth_per_copy"], strict=True))
        verdicts = dict(zip(table["card"], table["verdict"], strict=True))
        yield facts.CardVerdicts(
            setting,
            overpowered=tuple(card for card in verdicts if verdicts[card] == OVERPOWERED),
            dead=tuple(card for card in reversed(verdicts) if verdicts[card] == DEAD),
            undecided=tuple(card for card in verdicts if verdicts[card] == UNDECIDED),
        )
        if len(worths) > 1:
            yield facts.CardRange(setting, worths[-1], worths[0])
        mends = tuple(_mends(table[table["suggestion"] != ""]))
        if mends and contest.strategy not in evidence.weak:
            yield facts.Mends(setting, mends)

    def judged_cards(self, contest: Contest) -> pd.DataFrame:
        """The rows of the cards that have a verdict, the best first."""
        table = self._evidence.rows("cards", contest)
        if not self._evidence.plan.card_worth:
            return table.head(0)
        judged = table[table["verdict"] != ""]
        return judged.sort_values("worth_per_copy", ascending=False, kind="stable")

    def opinion_on_cards(self, contest: Contest) -> Opinion:
        rows = self.judged_cards(contest).to_dict("records")
        return {row["card"]: (row["verdict"], row["worth_per_copy"]) for row in rows}

    def _card_effects(self, contest: Contest) -> Iterator[Fact]:
        evidence, names = self._evidence, list(self._evidence.variant.rules.cards)
        effects = evidence.details[contest.layout].card_effects[evidence.at]
        effect = effects[contest.layout.strategies.index(contest.strategy)]
        sure = effect.difference_interval(max(1, len(names))).excludes_zero
        if found := {names[at]: effect.value[at] for at in np.argsort(-effect.value) if sure[at]}:
            yield facts.CardEffects(evidence.setting(contest), found, evidence.plan.card_worth)

    # How games go

    def pace(self, contest: Contest) -> Iterator[Fact]:
        evidence, setting = self._evidence, self._evidence.setting(contest)
        summary = evidence.rows("summary", contest).iloc[0]
        yield facts.Length(
            setting, summary["mean_turns"], *usual_turns(evidence.rows("lengths", contest))
        )
        if summary[["lead_changes", "comeback_share"]].notna().all():
            yield facts.Comebacks(setting, summary["lead_changes"], summary["comeback_share"])

    def _luck(self, contest: Contest) -> Iterator[Fact]:
        share = (
            luck_in_lineups(self._evidence.rows("matchups", contest))
            if not contest.layout.mixed
            else None
        )
        if share is not None:
            yield facts.Luck(self._evidence.setting(contest), share)

    def luck_against_skill(self) -> Iterator[facts.LuckAgainstSkill]:
        won = [bout for bout in self.best_bouts() if bout.wins and bout.players == 2]
        if won:
            setting = Setting(self._evidence.variant.name, won[0].tournament, won[0].strategy)
            yield facts.LuckAgainstSkill(setting, {each.rival: luck_in_bout(each) for each in won})

    # Strategies

    def best_bouts(self) -> list[Bout]:
        """The strongest strategy's, at its smallest table: one a rival, the closest first."""
        evidence = self._evidence
        rank = evidence.strongest_first.index
        ordered = sorted(evidence.bouts, key=lambda bout: (rank(bout.strategy), bout.players))
        by_rival: dict[str, Bout] = {}
        for bout in ordered:
            if (bout.strategy, bout.players) == (ordered[0].strategy, ordered[0].players):
                by_rival.setdefault(bout.rival, bout)
        return sorted(by_rival.values(), key=lambda bout: -bout.rival_rate.value)

    def meetings(self) -> Iterator[facts.Meeting]:
        table, variant = self._evidence.tables["strategies"], self._evidence.variant.name
        for tournament, rows in table[table["variant"] == variant].groupby(
            "tournament", sort=False
        ):
            ranked = rows.sort_values("win_rate", ascending=False, kind="stable")
            rates = map(Measure, ranked["win_rate"], ranked["ci_low"], ranked["ci_high"])
            yield facts.Meeting(
                variant, str(tournament), dict(zip(ranked["strategy"], rates, strict=True))
            )


def usual_turns(lengths: pd.DataFrame) -> tuple[int, int]:
    """The range that holds at least nine games in ten."""
    games = lengths["games"].to_numpy().cumsum()
    low, high = lengths["turns"].to_numpy()[games.searchsorted(games[-1] * np.array([0.05, 0.95]))]
    return int(low), int(high)


def _mends(cards: pd.DataFrame) -> Iterator[facts.Mend]:
    for row in cards.to_dict("records"):
        path, _, value = row["suggestion"].rpartition(" = ")
        yield facts.Mend(row["card"], path, int(value), row["suggestion_worth"])
