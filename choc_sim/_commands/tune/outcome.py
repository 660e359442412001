"""The course of a tuning: search, confirm, look for other ways, and check each proposal."""

import hashlib
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from ..._base.messages import say
from ..._play.runner import Runner
from .checks import Check, Checker
from .forecast import FittedEffects
from .goals import Reading
from .judgement import MET, Judgement, judge
from .progress import SearchProgress
from .search import Search
from .space import Point, moved
from .task import ATTEMPTS, LOOKS, Task
from .trials import OutOfGamesError, Trials
from .wording import beyond_confirmation

# A goal leaves too little to aim at if the noise of a bot's learning takes this share of it.
_MOST_NOISE = 0.9
# Of the progress bar. The checks have the rest.
_SHARE_OF_SEARCH = 0.7


class Confirmation(NamedTuple):
    point: Point
    seed: int
    judged: Judgement


@dataclass(frozen=True)
class Way:
    """A rule set to propose. Its figures all come from the seed of its confirmation."""

    point: Point
    seed: int
    judged: Judgement
    before: Reading
    effects: dict[int, Reading] = field(default_factory=dict)
    """By knob: these rules less those without that change, where those are valid."""
    without: dict[int, Reading] = field(default_factory=dict)
    checks: list[Check] = field(default_factory=list)


@dataclass(frozen=True)
class Outcome:
    task: Task
    ways: list[Way]
    """The best first. If that one does not meet the goals, it is the only one."""
    too_tight: list[str]
    """A paragraph for each goal that no games could confirm. With any, there was no search."""
    readings: dict[Point, Reading]
    """The search's own, which are for advice and never shown."""
    curves: FittedEffects | None
    """What each knob seems to do around the best rules, if the search got that far."""
    out_of_games: bool
    """Whether the budget cut the search short."""
    games: int
    games_of_checks: int


def find_outcome(task: Task, runner: Runner, progress: SearchProgress) -> Outcome:
    trials = Trials(task, runner, task.budget / task.first_looks)
    search = Search(trials, task.plan.seed, progress)
    if too_tight := _too_tight(trials):
        progress.announce(too_tight[0])
        progress.part(0, 1)
        start = confirm(trials, task.space.start, fresh_seed(task.plan.seed, 0), progress)
        ways = [measure_changes(trials, start, progress)]
    else:
        ways = _ways(task, trials, search, progress)
    checker, played = Checker(task, runner, progress, trials.spent), progress.games
    if ways[0].judged.verdict == MET:
        share = (1 - _SHARE_OF_SEARCH) / len(ways)
        for at, way in enumerate(ways):
            progress.part(_SHARE_OF_SEARCH + share * at, _SHARE_OF_SEARCH + share * (at + 1))
            ways[at] = replace(way, checks=checker.checks(way.point, way.seed))
    if progress.games and not played:
        progress.announce(say("Nothing to play for the search, which was stored: only its checks."))
    progress.complete()
    return Outcome(
        task,
        ways,
        too_tight,
        search.readings,
        search.curves(ways[0].point),
        search.out_of_games,
        trials.spent,
        checker.spent,
    )


def _too_tight(trials: Trials) -> list[str]:
    gauge = trials.gauge
    noise = gauge.noise(trials.unplayed(trials.space.start))
    noisiest = {gauge.figures[at].goal: at for at in noise.argsort(kind="stable")}
    return [
        beyond_confirmation(gauge.figures[at], noise[at])
        for at in sorted(noisiest.values())
        if noise[at] >= _MOST_NOISE * (gauge.high[at] - gauge.low[at]) / 2
    ]


def _ways(task: Task, trials: Trials, search: Search, progress: SearchProgress) -> list[Way]:
    ways: list[Way] = []
    share = _SHARE_OF_SEARCH / task.proposals
    for number in range(task.proposals):
        progress.part(share * number, share * (number + 1))
        if ways:
            search.avoid(ways[-1].point)
        try:
            confirmed = confirmed_best(trials, search, task.plan.seed, number, progress)
            if not confirmed or (ways and confirmed.judged.verdict != MET):
                break
            ways.append(measure_changes(trials, confirmed, progress))
        except OutOfGamesError:  # The budget is sure to pay for the first way alone.
            search.out_of_games = True
            break
        if confirmed.judged.verdict != MET or confirmed.point == task.space.start:
            break
    return sorted(ways, key=lambda way: task.space.cost(way.point))


def confirmed_best(
    trials: Trials, search: Search, seed: int, way: int, progress: SearchProgress
) -> Confirmation | None:
    """Search and confirm. If a winner fails, search on, and confirm the next on another seed.

    The first way is judged even if it is only the closest to the goals.
    """
    seeds = [fresh_seed(seed, way * ATTEMPTS + attempt) for attempt in range(ATTEMPTS)]
    point = search.run()
    if way and not search.fitting:
        return None
    attempts = [confirm(trials, point, seeds[0], progress)]
    with suppress(OutOfGamesError):
        while len(attempts) < ATTEMPTS and attempts[-1].judged.verdict != MET and search.fitting:
            search.fitting.discard(attempts[-1].point)
            point = search.run()
            if search.fitting:
                attempts.append(confirm(trials, point, seeds[len(attempts)], progress))

    def distance(attempt: Confirmation) -> tuple[bool, float]:
        judged = attempt.judged
        return judged.verdict != MET, trials.gauge.excess(judged.reading.values).max()

    return min(attempts, key=distance)


def confirm(trials: Trials, point: Point, seed: int, progress: SearchProgress) -> Confirmation:
    progress.step(say("Confirming on a fresh seed"), 0.6)
    # What `measure_changes` needs at the least.
    limit = trials.budget - (len(point) + 1) * trials.price(0)
    # A second look even if all is clear, for figures worth quoting.
    return Confirmation(point, seed, judge(trials, point, seed, limit, range(1, LOOKS)))


def measure_changes(trials: Trials, confirmed: Confirmation, progress: SearchProgress) -> Way:
    """Play the original rules, and the confirmed ones without each change in turn."""
    progress.step(say("Measuring what each change contributes"), 1)
    space, point = trials.space, confirmed.point
    if point == space.original:
        return Way(*confirmed, before=confirmed.judged.reading)
    undone = {at: moved(point, at, space.original[at]) for at in space.changed(point)}
    undone = {at: other for at, other in undone.items() if not space.mistakes(other)}
    points = [space.original, point, *undone.values()]

    def looked(look: int) -> Way:
        before, after, *others = trials.read(points, look, confirmed.seed, trials.budget)
        without = dict(zip(undone, others, strict=True))
        return Way(*confirmed, before, {at: after - without[at] for at in without}, without)

    found = looked(0)
    with suppress(OutOfGamesError):
        found = looked(1)
    return found


def fresh_seed(seed: int, attempt: int) -> int:
    """Far from the small seeds on which a user would check the result."""
    digest = hashlib.blake2b(f"confirm {seed} {attempt}".encode(), digest_size=5).digest()
    return int.from_bytes(digest)
