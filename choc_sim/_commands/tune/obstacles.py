"""Says which goal was missed, and which range or budget stood in its way."""

from collections.abc import Iterator

import numpy as np

from ..._analysis.findings.finding import listed
from ..._play.variants import Knob
from .confirmation import MET, UNDECIDED, Confirmation, comparisons
from .goals import SEAT_GAP, Figure, Gauge
from .model import Curves
from .search import Search
from .space import Space, allowed, is_number
from .trials import LOOKS, Trials

# A knob that moves a figure by less than this share of its scale is not worth naming.
_SLIGHT = 0.5
_MOST_NAMED = 3


def obstacles(trials: Trials, search: Search, confirmed: Confirmation) -> Iterator[str]:
    """A paragraph for each goal that is not met, then one for the budget if it ran out."""
    gauge, reading = trials.gauge, confirmed.reading
    curves = search.curves(confirmed.point)
    margins = reading.margins(comparisons(gauge))
    for at in _furthest(gauge, confirmed):
        figure = gauge.figures[at]
        ranges = f" {_ranges(trials, curves, confirmed, at)}" if curves else ""
        yield (
            f"{figure.goal} is {confirmed.verdicts[at]}: "
            f"{figure.told(reading.values[at], margins[at])} ({figure.setting}), "
            f"and the goal is {figure.bounds}.{ranges}{_hint(trials.space, figure)}"
        )
    cut_short = confirmed.verdict == UNDECIDED and confirmed.look + 1 < LOOKS
    if confirmed.verdict != MET and (search.out_of_games or cut_short):
        stage = "search" if search.out_of_games else "confirmation"
        yield (
            f"The budget of {trials.budget:,} games ran out during the {stage}. "
            "Raise max_games in [tune]."
        )


def _furthest(gauge: Gauge, confirmed: Confirmation) -> list[int]:
    """For each goal that is not met, the position of the figure that misses it most clearly."""
    excess, verdicts = gauge.excess(confirmed.reading.values), confirmed.verdicts
    missed = [at for at, verdict in enumerate(verdicts) if verdict != MET]
    furthest: dict[str, int] = {}
    for at in sorted(missed, key=lambda at: (verdicts[at] == UNDECIDED, -excess[at])):
        furthest.setdefault(gauge.figures[at].goal, at)
    return list(furthest.values())


def _ranges(trials: Trials, curves: Curves, confirmed: Confirmation, at: int) -> str:
    """What the model makes of one figure. It is advice, and quotes none of the search's figures."""
    knobs, figure, values = trials.space.knobs, trials.gauge.figures[at], confirmed.reading.values
    direction = 1 if values[at] < (figure.low + figure.high) / 2 else -1
    helps = [(direction * effects[:, at] / figure.scale).tolist() for effects in curves.effects]
    levers = sorted(zip(knobs, confirmed.point, helps, strict=True), key=lambda x: -np.ptp(x[2]))
    if stops := [stop for lever in levers if (stop := _stop(*lever))]:
        return f"In the way: {listed(stops[:_MOST_NAMED])}. Widen the range, or loosen the goal."
    named = listed(f"{knob.path} ({allowed(knob)})" for knob, _, _ in levers[:_MOST_NAMED])
    left = sum(max(gains) - gains[knob.values.index(value)] for knob, value, gains in levers)
    if left < trials.gauge.excess(values)[at]:
        return f"The ranges seem too narrow for it, even {named}. Widen them, or free other values."
    return (
        f"It moves most with {named}, but no values were found that surely meet it along with the "
        "rest. Free more values, for finer steps, or loosen the goal."
    )


def _stop(knob: Knob, value: object, helps: list[float]) -> str:
    """In words, if the knob is at the end of its range towards which the figure improves."""
    end, other, name = (-1, 0, "top") if helps[-1] > helps[0] else (0, -1, "bottom")
    if is_number(knob) and value == knob.values[end] and helps[end] - helps[other] > _SLIGHT:
        return f"{knob.path} is at the {name} of its range ({allowed(knob)})"
    return ""


def _hint(space: Space, figure: Figure) -> str:
    if figure.goal == SEAT_GAP and all("start_mana" not in knob.key for knob in space.knobs):
        return ' For the seats, try freeing "game.start_mana.2".'
    return ""
