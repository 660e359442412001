"""The whole of a tuning, step by step, and all that it found."""

from dataclasses import dataclass

from ..._play.runner import Runner
from .confirmation import Comparison, Confirmation, compare, confirmed_best
from .goals import Gauge
from .obstacles import obstacles
from .request import Task
from .search import Search
from .trials import Trials


@dataclass(frozen=True)
class Outcome:
    task: Task
    gauge: Gauge
    confirmed: Confirmation
    compared: Comparison
    obstacles: list[str]
    candidates: int
    games: int


def find_outcome(task: Task, runner: Runner) -> Outcome:
    gauge = Gauge(task.goals, task.plan.tournaments)
    trials = Trials(task, gauge, runner)
    search = Search(trials, task.plan.seed)
    confirmed = confirmed_best(trials, search, task.plan.seed)
    compared = compare(trials, confirmed)
    in_the_way = list(obstacles(trials, search, confirmed))
    return Outcome(task, gauge, confirmed, compared, in_the_way, len(search.readings), trials.spent)
