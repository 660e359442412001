"""What an experiment asks of `tune`: its goals, its budget, and the rule sets to choose from."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from ..._base.files import existing
from ..._base.messages import say, to_say
from ..._base.mistakes import Mistake, dotted
from ..._game.metrics import CardWorth, DuelGap, Gap, GoalMetric
from ..._game.rules import DEFAULT_FILE, Rules
from ..._game.tables.conflicts import deck_conflicts
from ..._game.tables.paths import places_of
from ..._game.tally import REPLICATES
from ..._play.experiment import Outline
from ..._play.experiment_file import ExperimentFile
from ..._play.keep import Term, value_of
from ..._play.plan import Plan
from ..._play.planning import objections
from ..._play.tune_tables import Checks, Goal, Tune
from .goals import Gauge
from .space import Space

DEFAULT_BUDGET = 500_000_000
LOOKS, ATTEMPTS = 5, 3
"""How often a winner is judged at most, and how many winners are tried for one proposal."""


@dataclass(frozen=True)
class Task:
    plan: Plan
    seated: list[str]
    """The characters that play in any tournament."""
    space: Space
    goals: list[Goal]
    gauge: Gauge
    budget: int
    proposals: int
    checks: Checks
    rules_file: Path | None
    """None for rules built in code."""

    @property
    def rules(self) -> Rules:
        """The designer's, with [add] and [set] applied."""
        return self.plan.variants[0].rules

    @property
    def first_looks(self) -> int:
        """How many the budget must pay for: probes, candidates and a confirmation."""
        return 100 + 4 * len(self.space.knobs)


def make_task(outline: Outline, plan: Plan) -> Task:
    file, tables, rules = outline.file, outline.file.tune or Tune(), outline.base.rules
    goals = list(tables.goals.bounds())
    outline.refuse(list(_misfits(file, tables, goals)))
    space = Space(
        rules, outline.knobs, outline.kept, outline.seated, partial(_unplayable, outline, plan)
    )
    shipped = DEFAULT_FILE if outline.given_rules == Rules.default() else None
    task = Task(
        replace(plan, probes=(), learnt_rules=rules),
        outline.seated,
        space,
        goals,
        Gauge(goals, plan.tournaments, space.rules(space.start), LOOKS * ATTEMPTS),
        tables.max_games or DEFAULT_BUDGET,
        tables.proposals,
        tables.checks,
        existing(outline.source.folder / file.rules) if file.rules else shipped,
    )
    outline.refuse(list(_dead_ends(task)))
    return task


def _unplayable(outline: Outline, plan: Plan, rules: Rules) -> list[Mistake]:
    players = max(tournament.players for tournament in plan.tournaments)
    changed = replace(plan.variants[0], rules=rules)
    return [*deck_conflicts(rules, players), *objections(outline, [changed])]


def _misfits(file: ExperimentFile, tables: Tune, goals: list[Goal]) -> Iterator[Mistake]:
    if not tables.vary:
        yield Mistake(
            ("tune", "vary"),
            say(
                "nothing may change. Add a [tune.vary] table, with a line such as {example}.",
                example='"characters.*.power.damage" = { min = 5, max = 18 }',
            ),
        )
    if not any(goal.stated for goal in goals):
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
    space = task.space
    if mistakes := space.mistakes(space.start):
        message = say(
            "with each value as near the rules' own as its range allows, {mistake}",
            mistake=mistakes[0].message,
        )
        yield Mistake(("tune", "vary"), message)
    elif broken := space.broken(space.start):
        message = say(
            "this does not hold between {left} and {right}, and no values in [tune.vary] were "
            "found with which all of keep holds. Free one of the two, widen its range, or change "
            "the comparison.",
            left=_with_value(broken.left, space.rules(space.start)),
            right=_with_value(broken.right, space.rules(space.start)),
        )
        yield Mistake(broken.origin, message)
    bounded = {figure.goal for figure in task.gauge.figures}
    for goal in task.goals:
        if goal not in bounded:
            yield Mistake(("tune", "goals", goal.metric.name), say(_nothing_to_bound(goal.metric)))
    matchups = sum(arena.matchups for arena in task.gauge.arenas)
    if task.budget < (least := task.first_looks * matchups * REPLICATES):
        yield Mistake(
            ("tune", "max_games"),
            say(
                "{games:,} games are too few to search and confirm. Allow at least {least:,}.",
                games=task.budget,
                least=least,
            ),
        )


def _with_value(term: Term, rules: Rules) -> str:
    if not isinstance(term, tuple):
        return say("{number:g}", number=term)
    return say("{path} = {value}", path=dotted(term), value=value_of(term, places_of(rules)))


def _nothing_to_bound(metric: GoalMetric) -> str:
    match metric:
        case Gap(between="seat"):
            return to_say(
                "no strategy plays two different seats in any tournament, so there is no gap to "
                "close. Remove this goal, or change the tournament."
            )
        case DuelGap():
            return to_say(
                "no strategy plays both sides of a duel between two different characters, so "
                "there is no gap to close. Remove this goal, or add a tournament of 2 players."
            )
        case CardWorth():
            return to_say("these rules are played without cards. Remove this goal.")
    return to_say(
        "no strategy plays two different characters in any tournament where they meet, so there "
        "is no gap to close. Remove this goal, or change the tournament."
    )
