"""What an experiment asks of `tune`: its goals, its budget, and the rule sets to choose from."""

import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from ..._base.files import existing
from ..._base.messages import say, to_say
from ..._base.mistakes import Mistake
from ..._engine.strategy import Strategy
from ..._game.metrics import Gap, Mean, goal_metrics
from ..._game.rules import DEFAULT_FILE, Rules
from ..._game.tables.conflicts import deck_conflicts
from ..._game.tables.paths import Change, Location, applied
from ..._game.tally import REPLICATES
from ..._play.experiment import Experiment, Outline
from ..._play.experiment_file import ExperimentFile
from ..._play.plan import Plan
from ..._play.planning import make_plan, objections, outline_of
from ..._play.tune_tables import Tune
from ..._play.variants import Knob

DEFAULT_BUDGET = 500_000_000
_NO_GAP = {
    "character": to_say(
        "no strategy plays two different characters in any tournament where they meet, so there "
        "is no gap to close. Remove this goal, or change the tournament."
    ),
    "seat": to_say(
        "no strategy plays two different seats in any tournament, so there is no gap to "
        "close. Remove this goal, or change the tournament."
    ),
}

Point = tuple[Any, ...]
"""One value for each knob."""


class Cost(NamedTuple):
    """How far a point is from the designer's rules. Fewer changes win, then smaller ones."""

    changes: int
    size: int


class Space:
    def __init__(
        self, rules: Rules, knobs: Sequence[Knob], unplayable: Callable[[Rules], list[Mistake]]
    ) -> None:
        """`unplayable` says why valid rules do not suit the experiment's tables or bots."""
        self.knobs = [
            knob._replace(values=tuple(sorted(knob.values))) if is_number(knob) else knob
            for knob in knobs
        ]
        self.original: Point = tuple(knob.current for knob in self.knobs)
        self.start: Point = tuple(by_distance(knob, knob.current)[0] for knob in self.knobs)
        """The original, with any value that lies outside its range brought inside."""
        self._rules, self._unplayable = rules, unplayable

    def place(self, point: Point) -> list[int]:
        """The position of each value among those of its knob."""
        return [knob.values.index(value) for knob, value in zip(self.knobs, point, strict=True)]

    def changed(self, point: Point) -> list[int]:
        """The positions of the knobs that differ from the original."""
        return [at for at, value in enumerate(point) if value != self.original[at]]

    def cost(self, point: Point) -> Cost:
        return Cost(len(self.changed(point)), sum(map(distance, self.original, point)))

    def rules(self, point: Point) -> Rules:
        """Of a valid point."""
        return self._applied(point, [])

    def mistakes(self, point: Point) -> list[Mistake]:
        """Values that are each allowed may still conflict, as a small deck does with big hands."""
        found: list[Mistake] = []
        rules = self._applied(point, found)
        return found or self._unplayable(rules)

    def retreats(self, point: Point) -> Iterator[Point]:
        """The point with one of its changes undone, or made one step smaller."""
        for at in self.changed(point):
            knob, start = self.knobs[at], self.start[at]
            reach = distance(start, point[at])
            between = [
                value for value in by_distance(knob, point[at]) if distance(start, value) < reach
            ]
            yield from (moved(point, at, value) for value in dict.fromkeys([start, *between[:1]]))

    def _applied(self, point: Point, mistakes: list[Mistake]) -> Rules:
        changes = [
            Change(Location(knob.key, None, knob.current), value, ("tune", "vary", knob.path))
            for knob, value in zip(self.knobs, point, strict=True)
            if value != knob.current
        ]
        return applied(self._rules, changes, mistakes)


def moved(point: Point, at: int, value: Any) -> Point:
    return (*point[:at], value, *point[at + 1 :])


def is_number(knob: Knob) -> bool:
    """Otherwise its values are mere choices, with no order."""
    return all(type(value) is int for value in knob.values)


def distance(first: Any, second: Any) -> int:
    return abs(first - second) if type(first) is type(second) is int else int(first != second)


def by_distance(knob: Knob, origin: Any) -> list[Any]:
    return sorted(knob.values, key=lambda value: distance(origin, value))


class Goal(NamedTuple):
    metric: Gap | Mean
    low: float
    high: float


@dataclass(frozen=True)
class Task:
    plan: Plan
    space: Space
    goals: list[Goal]
    budget: int
    rules_file: Path | None
    """None for rules built in code."""

    @property
    def first_looks(self) -> int:
        """How many the budget must pay for: probes, candidates and a confirmation."""
        return 100 + 4 * len(self.space.knobs)


def make_task(
    experiment: Experiment | str | os.PathLike[str],
    bots: Mapping[str, Strategy] | None = None,
    seed: int | None = None,
) -> Task:
    outline = outline_of(experiment)
    plan = make_plan(outline, bots=bots, seed=seed)
    outline = outline.with_objects(bots or ())
    file, tables = outline.file, outline.file.tune or Tune()
    outline.refuse(list(_misfits(file, tables)))
    space = Space(outline.base.rules, outline.knobs, partial(_unplayable, outline, plan))
    shipped = DEFAULT_FILE if outline.given_rules == Rules.default() else None
    rules_file = existing(outline.source.folder / file.rules) if file.rules else shipped
    task = Task(plan, space, list(_goals(tables)), tables.max_games or DEFAULT_BUDGET, rules_file)
    outline.refuse(list(_dead_ends(task)))
    return task


def _goals(tables: Tune) -> Iterator[Goal]:
    for metric in goal_metrics():
        if wanted := getattr(tables.goals, metric.name):
            bounds = (-wanted, wanted) if isinstance(metric, Gap) else (wanted.min, wanted.max)
            yield Goal(metric, *bounds)


def _unplayable(outline: Outline, plan: Plan, rules: Rules) -> list[Mistake]:
    players = max(tournament.players for tournament in plan.tournaments)
    changed = replace(plan.variants[0], rules=rules)
    return [*deck_conflicts(rules, players), *objections(outline, [changed])]


def _misfits(file: ExperimentFile, tables: Tune) -> Iterator[Mistake]:
    if not tables.vary:
        yield Mistake(
            ("tune", "vary"),
            say(
                "nothing may change. Add a [tune.vary] table, with a line such as {example}.",
                example='"characters.*.power.damage" = { min = 5, max = 18 }',
            ),
        )
    if not any(_goals(tables)):
        yield Mistake(
            ("tune", "goals"),
            say(
                "there is no goal. Add a [tune.goals] table, with a line such as {example}.",
                example="character_gap = 0.01",
            ),
        )
    for key in ("sweep", "variants"):
        if getattr(file, key):
            yield Mistake(
                (key,),
                say(
                    "tune starts from one rule set, not from several. Move what is decided to "
                    "[set], and what may change to [tune.vary]."
                ),
            )


def _dead_ends(task: Task) -> Iterator[Mistake]:
    for mistake in task.space.mistakes(task.space.start)[:1]:
        message = say(
            "with each value as near the rules' own as its range allows, {mistake}",
            mistake=mistake.message,
        )
        yield Mistake(("tune", "vary"), message)
    for metric, _, _ in task.goals:
        if isinstance(metric, Gap) and not _compares(task.plan, metric.between):
            yield Mistake(("tune", "goals", metric.name), say(_NO_GAP[metric.between]))
    lineups = sum(len(tournament.lineups) for tournament in task.plan.tournaments)
    if task.budget < (least := task.first_looks * lineups * REPLICATES):
        yield Mistake(
            ("tune", "max_games"),
            say(
                "{games:,} games are too few to search and confirm. Allow at least {least:,}.",
                games=task.budget,
                least=least,
            ),
        )


def _compares(plan: Plan, between: str) -> bool:
    for tournament in plan.tournaments:
        if between == "character" and tournament.only_mirrors:
            continue
        held = {
            (strategy, seat if between == "seat" else lineup.characters[seat])
            for lineup in tournament.lineups
            for seat, strategy in enumerate(lineup.strategies)
        }
        if len(held) > len({strategy for strategy, _ in held}):
            return True
    return False
