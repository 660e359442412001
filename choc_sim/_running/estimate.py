"""About how long a plan takes on this machine, from a short trial of each mix of strategies."""

from collections import defaultdict
from collections.abc import Sequence

from .._experiment.plan import Plan
from .backlog import mix_of
from .dispatch import every_core
from .matches import matches
from .units import Stretch, Unit, Worker

_TRIAL_SECONDS = 0.6
_START_AND_REPORT_SECONDS = 3.0


def estimate_seconds(plan: Plan, jobs: int | None = None) -> float:
    """With nothing stored. A tournament with `precision` counts for the most that it may play."""
    mixes: dict[tuple[str, ...], dict[bytes, Stretch]] = defaultdict(dict)
    for tournament, match in sorted(matches(plan), key=lambda listed: listed[0].games):
        stretch = Stretch(match, range(tournament.games))
        mixes[mix_of(stretch)][match.key] = stretch
    worker, trial = Worker(), _TRIAL_SECONDS / len(mixes)
    seconds = sum(_seconds(list(mix.values()), worker, trial) for mix in mixes.values())
    return _START_AND_REPORT_SECONDS + seconds / (jobs or every_core())


def _seconds(stretches: Sequence[Stretch], worker: Worker, trial: float) -> float:
    """From both ends of the plan, between which the variants of a sweep usually lie."""
    _, first_pace = _tried(stretches[0], worker, trial / 2)
    # Not from the first, whose start also loads what all line-ups share.
    start, last_pace = _tried(stretches[-1], worker, trial / 2)
    games = sum(len(stretch.games) for stretch in stretches)
    return len(stretches) * start + games * (first_pace + last_pace) / 2


def _tried(stretch: Stretch, worker: Worker, seconds: float) -> tuple[float, float]:
    """The seconds to start the line-up, for which a bot may prepare, and then those of a game."""
    [start] = worker.play(Unit([stretch._replace(games=range(1))]))
    [played] = worker.play(Unit([stretch], seconds))
    return start.seconds, played.seconds / played.stop
