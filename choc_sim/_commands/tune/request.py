"""What an experiment asks of `tune`, once it is known to make sense."""

import os
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from ..._base.files import existing
from ..._base.mistakes import Mistake
from ..._engine.strategy import Strategy
from ..._game.conflicts import deck_conflicts
from ..._game.rules import DEFAULT_FILE, Rules
from ..._game.tally import REPLICATES
from ..._play.experiment import Experiment, Outline
from ..._play.experiment_file import ExperimentFile, Goals, Tune
from ..._play.plan import Plan
from ..._play.planning import make_plan, objections, outline_of
from .space import Space

DEFAULT_BUDGET = 500_000_000


@dataclass(frozen=True)
class Task:
    plan: Plan
    space: Space
    goals: Goals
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
    task = Task(plan, space, tables.goals, tables.max_games or DEFAULT_BUDGET, rules_file)
    outline.refuse(list(_dead_ends(task)))
    return task


def _unplayable(outline: Outline, plan: Plan, rules: Rules) -> list[Mistake]:
    players = max(tournament.players for tournament in plan.tournaments)
    changed = replace(plan.variants[0], rules=rules)
    return [*deck_conflicts(rules, players), *objections(outline, [changed])]


def _misfits(file: ExperimentFile, tables: Tune) -> Iterator[Mistake]:
    if not tables.vary:
        yield Mistake(
            ("tune", "vary"),
            "nothing may change. Add a [tune.vary] table, with a line such as "
            '"characters.*.power.damage" = { min = 5, max = 18 }.',
        )
    if not any(vars(tables.goals).values()):
        yield Mistake(
            ("tune", "goals"),
            "there is no goal. Add a [tune.goals] table, with a line such as character_gap = 0.01.",
        )
    for key in ("sweep", "variants"):
        if getattr(file, key):
            yield Mistake(
                (key,),
                "tune starts from one rule set, not from several. Move what is decided to [set], "
                "and what may change to [tune.vary].",
            )


def _dead_ends(task: Task) -> Iterator[Mistake]:
    for mistake in task.space.mistakes(task.space.start)[:1]:
        message = f"with each value as near the rules' own as its range allows, {mistake.message}"
        yield Mistake(("tune", "vary"), message)
    for goal, noun in ("character_gap", "characters"), ("seat_gap", "seats"):
        if getattr(task.goals, goal) and not _compares(task.plan, noun):
            yield Mistake(
                ("tune", "goals", goal),
                f"no strategy plays two different {noun} in any tournament, so there is no gap to "
                "close. Remove this goal, or change the tournament.",
            )
    lineups = sum(len(tournament.lineups) for tournament in task.plan.tournaments)
    if task.budget < (least := task.first_looks * lineups * REPLICATES):
        yield Mistake(
            ("tune", "max_games"),
            f"{task.budget:,} games are too few to search and confirm. Allow at least {least:,}.",
        )


def _compares(plan: Plan, noun: str) -> bool:
    for tournament in plan.tournaments:
        held = {
            (strategy, seat if noun == "seats" else lineup.characters[seat])
            for lineup in tournament.lineups
            for seat, strategy in enumerate(lineup.strategies)
        }
        if len(held) > len({strategy for strategy, _ in held}):
            return True
    return False
