"""About how long a plan will take on this machine, from short trials of a few of its match-ups."""

import math
import random
import timeit
from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from statistics import fmean
from typing import NamedTuple

from .._base.cache import seconds_building
from .._game.gameplay.clauses import Structure
from .keys import Matchup, keyed_matchups
from .lessons import Lessons
from .plan import Plan
from .units import Assignment, Unit, Worker
from .workers import every_core

_TRIAL_SECONDS = 0.6
_MOST_GROUPS_TRIED, _MOST_VARIANTS_LOOKED_AT = 16, 64
_GROWTH = 4
_ONE_CALL_SECONDS = 1e6  # With so long to go, a worker asks the engine for all the games at once.
_NOTICEABLE_SECONDS = 0.05

# What cannot be tried, in seconds on a machine where `_slowness` is 1.
# `python -m benchmarks estimate` holds them to real runs.
_YARDSTICK = 0.01
_START, _POOL, _STRUCTURE = 2.5, 1.5, 0.7
_FIGURE, _FIGURES_A_SUBJECT, _MOST_FIGURES = 0.16, 6, 40
_VARIANT, _PAIR_OF_SEATS = 0.006, 0.000_06


class _Trial(NamedTuple):
    """The seconds that one match-up took."""

    preparing: float
    """What its bots worked out and put in the cache."""
    loading: float
    """The rest of what only its first game took. Compiling is left out, being done by now."""
    playing: float
    """All of its games, scaled up from some."""


def estimate_seconds(plan: Plan, jobs: int | None = None) -> float:
    """With no games stored and the cache as it is, from the start of the command to the report.

    A tournament with `precision` counts for the most that it may play.
    """
    listed = sorted(keyed_matchups(plan), key=lambda each: each[0].games)
    distinct = {matchup.key: (matchup, tournament.games) for tournament, matchup in listed}
    loading, shared = _play_seconds(distinct.values())
    slowness = _slowness()
    alone, pooled = shared, _POOL * slowness + shared / (jobs or every_core())
    fixed = _other_seconds(plan, (matchup for _, matchup in listed))
    return fixed * slowness + loading + min(alone, pooled)


def _play_seconds(matchups: Iterable[tuple[Matchup, int]]) -> tuple[float, float]:
    """What every worker spends on loading, and what the workers share."""
    groups = _groups(list(matchups))
    step = -(-len(groups) // _MOST_GROUPS_TRIED)
    tried = dict(list(groups.items())[::step])
    worker, seconds = Worker(), _TRIAL_SECONDS / len(tried) / 3
    loading = playing = 0.0
    preparing: dict[Hashable, float] = defaultdict(float)
    prepared: set[Hashable] = set()
    for (_, games, learns), group in tried.items():
        # The ends of a sweep, and one by chance: a fixed one would be cached from the last check.
        chance = random.Random().choice(group)
        sample = [chance] if learns else [group[0], chance, group[-1]]
        first, *later = trials = [_tried(each, games, worker, seconds) for each in sample]
        loading += first.loading
        playing += len(group) * fmean(trial.playing for trial in trials)
        each_cast = max(map(_preparation, later), default=first.preparing)
        for cast in map(_cast, group):
            preparing[cast] = max(preparing[cast], each_cast)
        prepared.update(map(_cast, sample))
    playing *= sum(map(len, groups.values())) / sum(map(len, tried.values()))
    left = [seconds for cast, seconds in preparing.items() if cast not in prepared]
    return loading, playing + sum(left)


def _groups(
    matchups: Sequence[tuple[Matchup, int]],
) -> Mapping[tuple[Hashable, int, bool], list[Matchup]]:
    """Those that take much the same time: by strategies, games and whether a bot must learn."""
    lessons = Lessons(matchup for matchup, _ in matchups)
    groups: dict[tuple[Hashable, int, bool], list[Matchup]] = defaultdict(list)
    for matchup, games in matchups:
        strategies = tuple(sorted(matchup.lineup.strategies))
        groups[strategies, games, bool(lessons.before(matchup.key))].append(matchup)
    return groups


def _tried(matchup: Matchup, games: int, worker: Worker, seconds: float) -> _Trial:
    """Plays more and more games, until the fixed cost of a call is the smaller part of it."""

    def timed(count: int) -> float:
        [tally] = worker.play(Unit([Assignment(matchup, range(count))], _ONE_CALL_SECONDS))
        return tally.seconds

    before = seconds_building.copy()
    first = timed(1)
    built = {kind: seconds_building[kind] - before[kind] for kind in ("code", "preparation")}
    count, shorter = 1, timed(1)
    taken, loading = shorter, max(first - sum(built.values()) - shorter, 0)
    while count < games and (taken < seconds or taken < 0.6 * _GROWTH * shorter):
        count = min(count * _GROWTH, games)
        shorter, taken = taken, timed(count)
    return _Trial(built["preparation"], loading, taken * games / count)


def _preparation(trial: _Trial) -> float:
    """Once a bot's code is loaded, a slow start is preparing that it does outside the cache."""
    return trial.preparing + (trial.loading if trial.loading > _NOTICEABLE_SECONDS else 0)


def _cast(matchup: Matchup) -> Hashable:
    """What a bot prepares for once, whoever sits where."""
    return id(matchup.rules), tuple(sorted(matchup.lineup.characters))


def _other_seconds(plan: Plan, matchups: Iterable[Matchup]) -> float:
    """Starting, the engine's code, the store, the tables and the report."""
    structures = {
        Structure.of(variant.rules, players)
        for variant in plan.variants[:: -(-len(plan.variants) // _MOST_VARIANTS_LOOKED_AT)]
        for players in {tournament.players for tournament in plan.tournaments}
    }
    subjects = sum(
        len({name for lineup in tournament.lineups for name in lineup.strategies})
        for tournament in plan.tournaments
    )
    figures = min(_FIGURES_A_SUBJECT * (subjects + (len(plan.variants) > 1)), _MOST_FIGURES)
    return (
        _START
        + _STRUCTURE * len(structures)
        + _FIGURE * figures
        + _VARIANT * len(plan.variants) * subjects
        + _PAIR_OF_SEATS * sum(len(matchup.lineup.characters) ** 2 for matchup in matchups)
    )


def _slowness() -> float:
    """How this machine compares at all but the games.

    Those parts also wait for files and processes, so they vary less than plain Python does.
    """
    times = timeit.repeat(lambda: sorted(map(str, range(20_000))), number=1, repeat=8)
    return math.sqrt(fmean(times) / _YARDSTICK)
