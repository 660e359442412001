"""The outcome of a search: its winner, judged on games that had no part in choosing it."""

import hashlib
from contextlib import suppress
from dataclasses import dataclass
from typing import Literal

from ..._base.messages import say
from ..._play.runner import Runner
from .forecast import FittedEffects
from .goals import Gauge, Reading
from .search import Search
from .task import Point, Task, moved
from .trials import LOOKS, OutOfGamesError, Trials

Verdict = Literal["met", "not met", "undecided"]
MET: Verdict = "met"
NOT_MET: Verdict = "not met"
UNDECIDED: Verdict = "undecided"

ATTEMPTS = 3


@dataclass(frozen=True)
class Confirmation:
    point: Point
    seed: int
    look: int
    reading: Reading
    verdicts: list[Verdict]
    """On each figure."""

    @property
    def verdict(self) -> Verdict:
        return overall(self.verdicts)


@dataclass(frozen=True)
class Comparison:
    """Other rule sets, on the seed of a confirmation."""

    before: Reading
    effects: dict[int, Reading]
    """By knob: the confirmed rules less those without that change, where these are valid."""
    without: dict[int, Reading]


@dataclass(frozen=True)
class Outcome:
    task: Task
    gauge: Gauge
    confirmed: Confirmation
    compared: Comparison
    curves: FittedEffects | None
    """What each knob seems to do around the confirmed rules, if the search got that far."""
    out_of_games: bool
    """Whether the budget cut the search short."""
    candidates: int
    games: int


def find_outcome(task: Task, runner: Runner) -> Outcome:
    gauge = Gauge(task.goals, task.plan.tournaments)
    trials = Trials(task, gauge, runner)
    search = Search(trials, task.plan.seed)
    confirmed = confirmed_best(trials, search, task.plan.seed)
    return Outcome(
        task,
        gauge,
        confirmed,
        compare(trials, confirmed),
        curves=search.curves(confirmed.point),
        out_of_games=search.out_of_games,
        candidates=len(search.readings),
        games=trials.spent,
    )


def comparisons(gauge: Gauge) -> int:
    """Every figure, at every look of every attempt, is a chance for luck to pass a goal."""
    return len(gauge.figures) * LOOKS * ATTEMPTS


def verdicts(gauge: Gauge, reading: Reading) -> list[Verdict]:
    low, high = reading.interval(comparisons(gauge))
    inside = (low >= gauge.low) & (high <= gauge.high)
    outside = (high < gauge.low) | (low > gauge.high)
    return [
        MET if met else NOT_MET if missed else UNDECIDED
        for met, missed in zip(inside, outside, strict=True)
    ]


def overall(each: list[Verdict]) -> Verdict:
    return NOT_MET if NOT_MET in each else UNDECIDED if UNDECIDED in each else MET


def confirmed_best(trials: Trials, search: Search, seed: int) -> Confirmation:
    """Search and confirm. If a winner fails, search on, and confirm the next on another seed."""
    attempts = [confirm(trials, search.run(), fresh_seed(seed, 0))]
    with suppress(OutOfGamesError):
        while len(attempts) < ATTEMPTS and attempts[-1].verdict != MET and search.fitting:
            search.fitting.discard(attempts[-1].point)
            point = search.run()
            if search.fitting:
                attempts.append(confirm(trials, point, fresh_seed(seed, len(attempts))))
    return min(
        attempts,
        key=lambda each: (each.verdict != MET, trials.gauge.excess(each.reading.values).max()),
    )


def confirm(trials: Trials, point: Point, seed: int) -> Confirmation:
    """Play on until the verdict is clear, or the looks or the games run out."""
    trials.progress.title = say("Confirming on a fresh seed")
    # What `compare` needs at the least.
    limit = trials.budget - (len(point) + 1) * trials.price(0)

    def looked(look: int) -> Confirmation:
        (reading,) = trials.read([point], look, seed, limit)
        return Confirmation(point, seed, look, reading, verdicts(trials.gauge, reading))

    found = looked(0)
    with suppress(OutOfGamesError):
        found = looked(1)  # Even if all is clear, for figures worth quoting.
        while found.verdict == UNDECIDED and found.look + 1 < LOOKS:
            found = looked(found.look + 1)
    return found


def compare(trials: Trials, confirmed: Confirmation) -> Comparison:
    """Play the original rules, and the confirmed ones without each change in turn."""
    trials.progress.title = say("Measuring what each change contributes")
    space, point = trials.space, confirmed.point
    if point == space.original:
        return Comparison(confirmed.reading, {}, {})
    undone = {at: moved(point, at, space.original[at]) for at in space.changed(point)}
    undone = {at: other for at, other in undone.items() if not space.mistakes(other)}
    points = [space.original, point, *undone.values()]

    def looked(look: int) -> Comparison:
        before, after, *others = trials.read(points, look, confirmed.seed, trials.budget)
        without = dict(zip(undone, others, strict=True))
        return Comparison(before, {at: after - without[at] for at in without}, without)

    found = looked(0)
    with suppress(OutOfGamesError):
        found = looked(1)
    return found


def fresh_seed(seed: int, attempt: int) -> int:
    """Far from the small seeds on which a user would check the result."""
    digest = hashlib.blake2b(f"confirm {seed} {attempt}".encode(), digest_size=5).digest()
    return int.from_bytes(digest)
