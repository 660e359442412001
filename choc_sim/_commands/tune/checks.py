"""Tries a proposal where it was not tuned: under the expert, and with other numbers of players.

Quick checks take seconds. They leave out what would take minutes, which is the expert learning
every cast of 3 and 4, and a blank for every card. Whatever is left out is reported as such.
"""

from collections.abc import Iterator
from dataclasses import replace
from enum import Enum, auto
from pathlib import Path
from typing import NamedTuple

from ..._base import limits
from ..._base.messages import say
from ..._game.metrics import CardWorth, Mean
from ..._game.rules import Rules
from ..._game.tables.conflicts import deck_conflicts
from ..._play.bots.bot import Bot, find_bot
from ..._play.plan import Tournament
from ..._play.runner import Runner
from ..._play.tournaments import Seating
from ..._play.tune_tables import Goal
from .goals import Gauge
from .judgement import Judgement, judge
from .progress import SearchProgress
from .space import Point
from .task import Task
from .trials import OutOfGamesError, Trials

# Greedy stands in for the tuning's own bots, which may be slow, or written for duels alone.
STRONG, _QUICK = "expert", "greedy"
_LOOKS = 2
# For a first look, so that every check of a proposal can have a second.
_SHARE_OF_BUDGET = 0.05
# For a quick check: every pair of 10 characters, and every table of 8.
_MOST_LINEUPS = {STRONG: 90, _QUICK: 1_680}
_MOST_FIRST_GAMES = {STRONG: 150_000, _QUICK: 2_000_000}


class Skipped(Enum):
    """Why a check was not made."""

    UNWANTED = auto()
    CHARACTERS = auto()
    DECK = auto()
    NO_GOAL = auto()
    SLOW = auto()
    LARGE = auto()
    BUDGET = auto()


class Check(NamedTuple):
    strategy: str
    players: int
    result: Judgement | Skipped


class Checker:
    """Its games come out of what the search and the confirmations have left of the budget."""

    def __init__(self, task: Task, runner: Runner, progress: SearchProgress, spent: int) -> None:
        self.spent = 0
        self._task, self._runner, self._progress = task, runner, progress
        self._budget = task.budget - spent
        self._bots = {name: find_bot(name, {}, Path()) for name in (STRONG, _QUICK)}

    def checks(self, point: Point, seed: int) -> list[Check]:
        return [
            Check(strategy, players, self._result(strategy, players, point, seed))
            for strategy, players in self._settings()
        ]

    def _settings(self) -> Iterator[tuple[str, int]]:
        """Those that the goals were not confirmed for, the quickest first."""
        plan = self._task.plan
        counts = range(2, limits.PLAYERS + 1)
        tuned = {tournament.players for tournament in plan.tournaments}
        yield from ((_QUICK, players) for players in counts if players not in tuned)
        strong = {each.players for each in plan.tournaments if self._has(each, self._bots[STRONG])}
        yield from ((STRONG, players) for players in counts if players not in strong)

    def _has(self, tournament: Tournament, bot: Bot) -> bool:
        """Whether that bot fills all the seats of a line-up."""
        bots = self._task.plan.variants[0].bots
        teams = {lineup.strategies for lineup in tournament.lineups}
        return any(all(bots[name].fingerprint == bot.fingerprint for name in t) for t in teams)

    def _result(self, strategy: str, players: int, point: Point, seed: int) -> Judgement | Skipped:
        task, plan, rules = self._task, self._task.plan, self._task.space.rules(point)
        only_mirrors = all(tournament.only_mirrors for tournament in plan.tournaments)
        seating = Seating(players, task.seated, [strategy], mirrors=only_mirrors and "only")
        if reason := self._why_not(seating, rules):
            return reason
        tournament = Tournament(f"{players} players", players, tuple(seating.lineups()), 0, None)
        goals = [goal for goal in task.goals if self._applies(goal, players)]
        gauge = Gauge(goals, [tournament], rules, _LOOKS)
        if not gauge.stated.any():
            has_cards = any(isinstance(goal.metric, CardWorth) for goal in task.goals)
            return Skipped.SLOW if has_cards and task.checks == "quick" else Skipped.NO_GOAL
        variant = replace(plan.variants[0], bots={strategy: self._bots[strategy]})
        plan = replace(plan, variants=(variant,), tournaments=(tournament,))
        left = self._budget - self.spent
        price = left * _SHARE_OF_BUDGET / task.proposals
        if task.checks == "quick":
            price = min(price, _MOST_FIRST_GAMES[strategy])
        trials = Trials(replace(task, plan=plan, gauge=gauge), self._runner, price)
        title = say("Checking for {bot} at {players} players", bot=strategy, players=players)
        self._progress.step(title, 0.6 if strategy == STRONG else 0.1)
        try:
            return judge(trials, point, seed, left, range(_LOOKS))
        except OutOfGamesError:
            return Skipped.BUDGET
        finally:
            self.spent += trials.spent

    def _why_not(self, seating: Seating, rules: Rules) -> Skipped | None:
        (strategy,) = seating.strategies
        if self._task.checks == "none":
            return Skipped.UNWANTED
        if not seating.size:
            return Skipped.CHARACTERS
        if any(deck_conflicts(rules, seating.players)):
            return Skipped.DECK
        if seating.size > limits.LINEUPS:
            return Skipped.LARGE
        learns_long = strategy == STRONG and seating.players > 2
        is_slow = learns_long or seating.size > _MOST_LINEUPS[strategy]
        return Skipped.SLOW if is_slow and self._task.checks == "quick" else None

    def _applies(self, goal: Goal, players: int) -> bool:
        """A number of turns that suits one number of players says nothing about another."""
        if isinstance(goal.metric, Mean) and goal.metric.unit == "turns":
            return any(each.players == players for each in self._task.plan.tournaments)
        return self._task.checks == "full" or not isinstance(goal.metric, CardWorth)
