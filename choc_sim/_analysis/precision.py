"""Whether a tournament with `precision` knows enough to stop."""

import numpy as np

from .._play.plan import Tournament
from .._play.record import Played
from .batch import batches
from .pools import Layout


def is_precise(played: Played, tournament: Tournament) -> bool:
    """Whether in every variant both ends of each character's interval are close to its rate."""
    layout = Layout(tournament)
    pools = layout.by_character
    for _, batch in batches(played, layout):
        rate = batch.win_rate(pools)
        low, high = rate.rate_interval(independent=pools.single)
        if np.maximum(high - rate.value, rate.value - low).max() > tournament.precision:
            return False
    return True
