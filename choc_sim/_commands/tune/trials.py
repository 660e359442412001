"""Plays rule sets on the runner, and counts their games against the budget."""

import math
from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace

from ..._base import limits
from ..._game.tally import REPLICATES
from ..._play.keys import keyed_matchups
from ..._play.plan import Plan
from ..._play.played import Played
from ..._play.runner import Runner
from ..._play.store import Store
from .goals import Arena, Reading
from .space import Point
from .task import LOOKS, Task

_GROWTH = 4
# The standard error at the first look, as a share of a goal's gap. Each further look halves it.
_FIRST_ERROR = 1 / 6
_USUAL_TURNS = 25


class OutOfGamesError(Exception):
    """Nothing was played, because it would have passed the limit."""


class Trials:
    """A rule set is played in looks, counted from 0, each with four times the games of the last.

    Games count as spent whether they are played or found in the store, so a search that resumes
    takes the same path.
    """

    def __init__(self, task: Task, runner: Runner, first_price: float) -> None:
        """`first_price` is the most that a first look may cost."""
        self.space, self.gauge, self.budget = task.space, task.gauge, task.budget
        self.spent = 0
        self._plan, self._runner = task.plan, runner
        self._counted: dict[bytes, int] = {}
        self._first = _first_games(self.gauge.arenas, first_price)
        self._usual_turns = 0.0

    def games(self, look: int) -> dict[Arena, int]:
        """Per line-up."""
        return {
            arena: min(games * _GROWTH**look, limits.GAMES) for arena, games in self._first.items()
        }

    def price(self, look: int) -> int:
        """The most that one rule set can cost, up to that look."""
        return sum(games * arena.matchups for arena, games in self.games(look).items())

    def error(self, look: int) -> float:
        """The largest standard error to expect at that look, as a share of a figure's scale."""
        return math.sqrt(max(each.games_for(1) / games for each, games in self.games(look).items()))

    def last_look(self, reading: Reading) -> int:
        """Rules whose games last far longer than the designer's get fewer looks, in as long."""
        lengths = (self._usual_turns * _GROWTH**lost for lost in range(1, LOOKS - 1))
        return LOOKS - 1 - sum(reading.turns >= length for length in lengths)

    def read(self, points: Sequence[Point], look: int, seed: int, limit: float) -> list[Reading]:
        """Unless `spent` would pass `limit`. Line-ups that a change leaves alone cost nothing."""
        if not points:
            return []
        plans = self._planned(points, look, seed)
        new: dict[bytes, int] = {}
        for plan in plans:
            for tournament, matchup in keyed_matchups(plan):
                if tournament.games > new.get(matchup.key, self._counted.get(matchup.key, 0)):
                    new[matchup.key] = tournament.games
        price = sum(games - self._counted.get(key, 0) for key, games in new.items())
        if self.spent + price > limit:
            raise OutOfGamesError
        self.spent += price
        self._counted |= new
        readings = self.gauge.read({plan.card_worth: self._runner.play(plan) for plan in plans})
        self._usual_turns = self._usual_turns or max(readings[0].turns, _USUAL_TURNS)
        return readings

    def unplayed(self, point: Point) -> Reading:
        """The reading of no games at all, which already knows the noise of a bot's learning."""
        played = {}
        with closing(Store(None)) as store:
            for plan in self._planned([point], 0, self._plan.seed):
                keys = [matchup.key for _, matchup in keyed_matchups(plan)]
                games = {each.name: each.games for each in plan.tournaments}
                played[plan.card_worth] = Played(store, plan, keys, games)
        return self.gauge.read(played)[0]

    def _planned(self, points: Sequence[Point], look: int, seed: int) -> list[Plan]:
        """One plan without blanks, and one with them if a goal needs it."""
        names = [f"candidate {number + 1}" for number in range(len(points))]
        base = replace(self._plan.variants[0], compared_to=names[0])
        variants = tuple(
            replace(base, name=name, rules=self.space.rules(point))
            for name, point in zip(names, points, strict=True)
        )
        plans = []
        for blanks in False, True:
            tournaments = tuple(
                replace(arena.tournament, games=games, precision=None)
                for arena, games in self.games(look).items()
                if arena.with_blanks == blanks
            )
            if tournaments:
                plan = replace(self._plan, seed=seed, variants=variants, tournaments=tournaments)
                plans.append(replace(plan, card_worth=blanks))
        return plans


def _first_games(arenas: Sequence[Arena], price: float) -> dict[Arena, int]:
    """As many as the goals call for, or as the price allows; the same in every replicate."""
    ideal = {arena: arena.games_for(_FIRST_ERROR) / REPLICATES for arena in arenas}
    spare = max(price - REPLICATES * sum(arena.matchups for arena in arenas), 0)
    share = min(1, spare / sum(each.matchups * REPLICATES * ideal[each] for each in arenas))
    return {arena: REPLICATES * (1 + math.floor(share * rounds)) for arena, rounds in ideal.items()}
