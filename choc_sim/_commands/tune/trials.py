"""Plays rule sets on the runner, and counts their games against the budget."""

import math
from collections.abc import Sequence
from dataclasses import replace

from ..._base import limits
from ..._game.tally import REPLICATES
from ..._play.keys import keyed_matchups
from ..._play.plan import Plan
from ..._play.runner import Runner
from .goals import Gauge, Reading
from .task import Point, Task

LOOKS = 5
_GROWTH = 4
# The standard error at the first look, as a share of a goal's gap. Each further look halves it.
_FIRST_ERROR = 1 / 6


class OutOfGamesError(Exception):
    """Nothing was played, because it would have passed the limit."""


class Trials:
    """A rule set is played in looks, counted from 0, each with four times the games of the last.

    Games count as spent whether they are played or found in the store, so a search that resumes
    takes the same path.
    """

    def __init__(self, task: Task, gauge: Gauge, runner: Runner) -> None:
        self.space, self.gauge, self.budget = task.space, gauge, task.budget
        self.spent = 0
        self.progress = runner.progress
        self._plan, self._runner = task.plan, runner
        self._counted: dict[bytes, int] = {}
        self._first = _first_games(task, gauge)

    def games(self, look: int) -> dict[str, int]:
        """Per line-up, by tournament."""
        return {
            name: min(games * _GROWTH**look, limits.GAMES) for name, games in self._first.items()
        }

    def price(self, look: int) -> int:
        """The most that one rule set can cost, up to that look."""
        games = self.games(look)
        return sum(games[each.name] * len(each.lineups) for each in self._plan.tournaments)

    def error(self, look: int) -> float:
        """The largest standard error to expect at that look, as a share of a figure's scale."""
        games, tournaments = self.games(look), self._plan.tournaments
        return math.sqrt(
            max(self.gauge.games_for(each, 1) / games[each.name] for each in tournaments)
        )

    def read(self, points: Sequence[Point], look: int, seed: int, limit: float) -> list[Reading]:
        """Unless `spent` would pass `limit`. Line-ups that a change leaves alone cost nothing."""
        if not points:
            return []
        plan = self._planned(points, look, seed)
        wanted = dict.fromkeys((matchup.key for _, matchup in keyed_matchups(plan)), 0)
        for tournament, matchup in keyed_matchups(plan):
            wanted[matchup.key] = max(wanted[matchup.key], tournament.games)
        new = {key: games for key, games in wanted.items() if games > self._counted.get(key, 0)}
        price = sum(games - self._counted.get(key, 0) for key, games in new.items())
        if self.spent + price > limit:
            raise OutOfGamesError
        self.spent += price
        self._counted |= new
        return self.gauge.read(self._runner.play(plan))

    def _planned(self, points: Sequence[Point], look: int, seed: int) -> Plan:
        plan, games = self._plan, self.games(look)
        names = [f"candidate {number + 1}" for number in range(len(points))]
        variants = tuple(
            replace(
                plan.variants[0], name=name, compared_to=names[0], rules=self.space.rules(point)
            )
            for name, point in zip(names, points, strict=True)
        )
        tournaments = tuple(
            replace(each, games=games[each.name], precision=None) for each in plan.tournaments
        )
        return replace(
            plan, seed=seed, variants=variants, tournaments=tournaments, card_worth=False
        )


def _first_games(task: Task, gauge: Gauge) -> dict[str, int]:
    """As many as the goals call for, or as the budget allows; the same in every replicate."""
    tournaments = task.plan.tournaments
    ideal = [gauge.games_for(each, _FIRST_ERROR) / REPLICATES for each in tournaments]
    sizes = [len(each.lineups) * REPLICATES for each in tournaments]
    spare = task.budget / task.first_looks - sum(sizes)
    share = min(1, spare / sum(size * rounds for size, rounds in zip(sizes, ideal, strict=True)))
    return {
        each.name: REPLICATES * (1 + math.floor(share * rounds))
        for each, rounds in zip(tournaments, ideal, strict=True)
    }
