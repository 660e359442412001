"""Says which goal was missed, and which range or budget stood in its way."""

from collections.abc import Iterator

import numpy as np

from .._analysis.findings.finding import listed
from .._experiment.sweeps import Knob
from .confirming import LOOKS, MET, NOT_MET, Confirmation, comparisons
from .goals import SEAT_GAP
from .model import Curves
from .search import Search
from .space import Space, allowed, is_number
from .trials import Trials

# A knob that moves a figure by less than this share of its scale is not worth naming.
_SLIGHT = 0.5
_MOST_NAMED = 3


def obstacles(trials: Trials, search: Search, confirmed: Confirmation) -> Iterator[str]:
    """For each goal that is not met, a paragraph on the figure that is furthest from it."""
    gauge, values = trials.gauge, confirmed.reading.values
    curves = search.curves(confirmed.point)
    margins = confirmed.reading.margins(comparisons(gauge))
    excess = gauge.excess(values)
    worst: dict[str, int] = {}
    for at in sorted(
        range(len(values)), key=lambda at: (confirmed.verdicts[at] != NOT_MET, -excess[at])
    ):
        if confirmed.verdicts[at] != MET:
            worst.setdefault(gauge.figures[at].goal, at)
    for goal, at in worst.items():
        figure = gauge.figures[at]
        yield (
            f"{goal} is {confirmed.verdicts[at]}: {figure.told(values[at], margins[at])} "
            f"({figure.setting}), and the goal is {figure.bounds}. "
            + (_ranges(trials, curves, confirmed, at) if curves and not search.out_of_games else "")
        ).strip()
    cut_short = confirmed.verdict != NOT_MET and confirmed.look + 1 < LOOKS
    if worst and (search.out_of_games or cut_short):
        stage = "search" if search.out_of_games else "confirmation"
        yield (
            f"The budget of {trials.budget:,} games ran out during the {stage}. "
            "Raise max_games in [tune]."
        )


def _ranges(trials: Trials, curves: Curves, confirmed: Confirmation, at: int) -> str:
    space, figure = trials.space, trials.gauge.figures[at]
    direction = 1 if confirmed.reading.values[at] < (figure.low + figure.high) / 2 else -1
    helps = [direction * effects[:, at] / figure.scale for effects in curves.effects]
    strongest = sorted(range(len(helps)), key=lambda knob: -np.ptp(helps[knob]))
    telling = [knob for knob in strongest if np.ptp(helps[knob]) > _SLIGHT]
    stops = [
        stop
        for knob in telling
        if (stop := _stop(space.knobs[knob], confirmed.point[knob], helps[knob].tolist()))
    ]
    hint = ""
    if figure.goal == SEAT_GAP and all("start_mana" not in knob.key for knob in space.knobs):
        hint = ' For the seats, try freeing "game.start_mana.2".'
    if stops:
        return f"In the way: {listed(stops[:_MOST_NAMED])}. Widen that, or loosen the goal.{hint}"
    if telling:
        return (
            f"It moves most with {_named(space, telling)}, but no values were found that meet it "
            f"along with the rest. Free more values, for finer steps, or loosen the goal.{hint}"
        )
    return (
        f"It hardly moves within the ranges, even with {_named(space, strongest)}. "
        f"Widen them, or free other values.{hint}"
    )


def _stop(knob: Knob, value: object, helps: list[float]) -> str:
    """In words, if the knob is at the end of its range towards which the figure improves."""
    end, other, name = (-1, 0, "top") if helps[-1] > helps[0] else (0, -1, "bottom")
    if is_number(knob) and value == knob.values[end] and helps[end] - helps[other] > _SLIGHT:
        return f"{knob.path} is at the {name} of its range ({allowed(knob)})"
    return ""


def _named(space: Space, knobs: list[int]) -> str:
    named = (space.knobs[at] for at in knobs[:_MOST_NAMED])
    return listed(f"{knob.path} ({allowed(knob)})" for knob in named)
