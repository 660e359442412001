"""When a run with `precision` looks at its intervals."""

from collections.abc import Callable

from .._experiment.plan import Tournament
from .played import Played

PrecisionTest = Callable[[Played, Tournament], bool]
"""Whether every variant of the tournament is known as closely as it asks."""

_FIRST_CHECK = 256


def next_check(tournament: Tournament, after: int = 0) -> int:
    """The games per line-up to play up to: 256, 384, 512, 768, 1,024 and so on.

    The counts are fixed, so where a run stops owes nothing to timing or to what was stored.
    """
    if tournament.precision is None:
        return tournament.games
    power = _FIRST_CHECK
    while power * 3 // 2 <= after:
        power *= 2
    return min(power if power > after else power * 3 // 2, tournament.games)
