"""The line-ups that measure one set of rules, and the shelf that keeps their games."""

import math
from collections import OrderedDict
from collections.abc import Iterable, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from itertools import chain, permutations, product
from typing import Self

from ..._game.gameplay.clauses import Structure
from ..._game.rules import Rules
from ..._game.tally import REPLICATES
from ..._play.bots.bot import Bot
from ..._play.experiment import Experiment
from ..._play.keys import Keys, Matchup
from ..._play.packing import PackedTally
from ..._play.plan import Lineup, Plan, Probe, Variant
from ..._play.planning import make_plan
from ..._play.played import Played
from ..._play.questions import rules_asked_about
from ..._play.store import Store, StoredGames, missing
from ..._play.units import Assignment

LOOKS = 2_000, 15_000, 60_000, 90_000, 135_000, 210_000
"""Each character's games when figures are worked out. The third gives half a point, as a rule.

A smaller first look would be no quicker: asking the expert costs much the same for few games.
"""
_MOST_LINEUPS = 1_000
_SPARE_LINEUPS = 1_000


@dataclass(frozen=True)
class League:
    """One tournament, with the seed of a run. So its games are the first of that run's."""

    plan: Plan
    origin: Rules
    matchups: Sequence[Matchup]
    """The tournament's, and then those of the plan's probe, if it has one."""

    @classmethod
    def of(cls, rules: Rules, origin: Rules, players: int, bot: str) -> Self:
        """Raises InputError if these rules cannot seat so many."""
        names = list(rules.characters)
        table = {"players": players, "strategies": bot, "characters": names[0], "mirrors": True}
        plan = make_plan(Experiment(rules=rules, tournament=table))
        lineups = tuple(Lineup(cast, (bot,) * players) for cast in _casts(names, players))
        plan = replace(plan, tournaments=(replace(plan.tournaments[0], lineups=lineups),))
        return cls(plan, origin, _matchups(plan, plan.reference, lineups, origin))

    @property
    def rules(self) -> Rules:
        return self.plan.reference.rules

    @property
    def players(self) -> int:
        return self.plan.tournaments[0].players

    @property
    def structure(self) -> Structure:
        return Structure.of(self.rules, self.players)

    @property
    def is_a_sample(self) -> bool:
        """Whether it leaves seatings out."""
        return len(self.matchups) < math.perm(len(self.rules.characters), self.players)

    def games(self, look: int) -> int:
        """For each line-up."""
        seats = len(self.plan.tournaments[0].lineups) * self.players / len(self.rules.characters)
        return math.ceil(LOOKS[look] / seats / REPLICATES) * REPLICATES

    def lessons(self) -> list[Assignment]:
        """One seating of each set of characters. Once a bot has played it, it knows them all."""
        firsts: dict[tuple[str, ...], Matchup] = {}
        for matchup in self.matchups:
            firsts.setdefault(tuple(sorted(matchup.lineup.characters)), matchup)
        return [Assignment(matchup, range(self.games(0))) for matchup in firsts.values()]

    def played_by(self, bot: Bot, lineups: Sequence[Lineup]) -> Self:
        """With another bot at some of its tables, under the same name."""
        others = _matchups(self.plan, _with_bot(self.plan.reference, bot), lineups, self.origin)
        instead = dict(zip(lineups, others, strict=True))
        return replace(self, matchups=[instead.get(each.lineup, each) for each in self.matchups])

    def with_probe(self, probe: Probe, bot: Bot) -> Self:
        """`bot` plays the probe's games."""
        asked = replace(self.plan.reference, rules=rules_asked_about(probe.question, self.rules))
        probing = _matchups(self.plan, _with_bot(asked, bot), probe.lineups, self.origin)
        plan = replace(self.plan, probes=(probe,))
        return replace(self, plan=plan, matchups=[*self.matchups, *probing])

    def played(self, tallies: Iterable[PackedTally], look: int) -> Played:
        with closing(Store(None)) as store:
            store.add(tallies)
            games = {self.plan.tournaments[0].name: self.games(look)}
            return Played(store, self.plan, [each.key for each in self.matchups], games)


class Shelf:
    """Games by their keys. An edit replays only the line-ups that it touches, and an undo none."""

    def __init__(self) -> None:
        self._tallies: OrderedDict[bytes, list[PackedTally]] = OrderedDict()

    def __contains__(self, matchup: Matchup) -> bool:
        return matchup.key in self._tallies

    def add(self, tallies: Iterable[PackedTally]) -> None:
        for tally in tallies:
            self._tallies.setdefault(tally.key, []).append(tally)

    def lacking(self, league: League, look: int) -> list[Assignment]:
        """Games are cut at each earlier look too, so that another league can stop there."""
        targets = set(map(league.games, range(look + 1)))
        distinct = {matchup.key: matchup for matchup in league.matchups}
        return [
            Assignment(matchup, games)
            for key, matchup in distinct.items()
            for games in missing([StoredGames(at.first, at.stop) for at in self._of(key)], targets)
        ]

    def tallies(self, league: League) -> list[PackedTally]:
        return list(chain(*map(self._of, {matchup.key for matchup in league.matchups})))

    def make_room(self, leagues: Iterable[League]) -> None:
        """Keep these leagues' games, and of the others those that were used last."""
        needed = [matchup.key for league in leagues for matchup in league.matchups]
        for key in needed:
            self._of(key)
        while len(self._tallies) > _SPARE_LINEUPS + 2 * len(needed):
            self._tallies.popitem(last=False)

    def _of(self, key: bytes) -> list[PackedTally]:
        if key in self._tallies:
            self._tallies.move_to_end(key)
        return self._tallies.get(key, [])


def _casts(names: Sequence[str], players: int) -> list[tuple[str, ...]]:
    """Every seating, or, of too many, some in which all have the same seats and the same foes."""
    count = len(names)
    if count < players:
        return list(product(names, repeat=players))
    if players == 2 or math.perm(count, players) <= _MOST_LINEUPS:
        return list(permutations(names, players))
    spaced = (
        tuple(names[(first + step * ((seat + turn) % players)) % count] for seat in range(players))
        for turn, step, first in product(range(players), range(1, count), range(count))
    )
    return [cast for cast in dict.fromkeys(spaced) if len(set(cast)) == players]


def _with_bot(variant: Variant, bot: Bot) -> Variant:
    return replace(variant, bots=dict.fromkeys(variant.bots, bot))


def _matchups(
    plan: Plan, variant: Variant, lineups: Iterable[Lineup], origin: Rules
) -> list[Matchup]:
    keys = Keys(replace(plan, variants=(replace(plan.reference, rules=origin),)))
    return [
        Matchup(
            keys.of(variant, lineup), variant.rules, variant.bots, plan.seed, lineup, None, origin
        )
        for lineup in lineups
    ]
