"""The outcome as tidy tables. Every figure in them comes from the confirmation's seed.

The outcome in words, for the terminal, a notebook and the report alike.
"""

from collections.abc import Iterator
from itertools import groupby
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ..._analysis.findings.finding import listed
from ..._base.grids import Grid
from ..._base.names import as_toml, counted
from .confirmation import MET, NOT_MET, comparisons, overall, verdicts
from .goals import MEAN_TURNS, Gauge, Reading
from .outcome import Outcome
from .space import allowed

_NOTABLE_TIMEOUTS = 0.01


class ToldChange(NamedTuple):
    path: str
    before: str
    after: str
    effect: str
    need: str


def headline(outcome: Outcome) -> str:
    count = len(outcome.task.space.changed(outcome.confirmed.point))
    changes = counted(count, "change") if count else "no change"
    if outcome.confirmed.verdict == MET:
        return f"The goals are met with {changes}."
    if outcome.confirmed.verdict == NOT_MET:
        return f"The goals are not met. The best rules found have {changes}."
    return (
        f"Undecided: the goals are not confirmed. The best rules found have {changes}, and lie "
        "too near a goal for the games played to tell on which side."
    )


def caveats(outcome: Outcome) -> Iterator[str]:
    space = outcome.task.space
    if outcome.task.plan.variants[0].rules.assumed:
        yield "These rules use assumed values, so the result is for a stand-in of the printed game."
    if (timeouts := outcome.confirmed.reading.timeouts) > _NOTABLE_TIMEOUTS:
        yield (
            f"Up to {timeouts:.0%} of a line-up's games end in a time-out. Nobody wins those, "
            "which makes gaps look small. A mean_turns goal rules that out."
        )
    if outside := [space.knobs[at] for at in space.changed(space.start)]:
        paths = listed(f"{knob.path} ({allowed(knob)})" for knob in outside)
        yield f"Outside the allowed range to begin with, and so changed in any case: {paths}."


def method(outcome: Outcome) -> str:
    return (
        f"Tried {counted(outcome.candidates, 'rule set')} in {outcome.games:,} games. Every figure "
        f"comes from seed {outcome.confirmed.seed}, which the search did not use."
    )


def groups(gauge: Gauge) -> list[list[int]]:
    """The positions of the figures of each goal, tournament and strategy."""
    positions = range(len(gauge.figures))
    return [list(group) for _, group in groupby(positions, lambda at: gauge.figures[at][:3])]


def goal_grid(outcome: Outcome) -> Grid:
    gauge, confirmed = outcome.gauge, outcome.confirmed
    rows = [
        [
            gauge.figures[group[0]].goal,
            gauge.figures[group[0]].setting,
            gauge.figures[group[0]].bounds,
            _worst(gauge, outcome.compared.before, group),
            _worst(gauge, confirmed.reading, group),
            overall([confirmed.verdicts[at] for at in group]),
        ]
        for group in groups(gauge)
    ]
    return Grid("Goals", ["goal", "games", "wanted", "before", "after", "verdict"], rows)


def told_changes(outcome: Outcome) -> Iterator[ToldChange]:
    space, point = outcome.task.space, outcome.confirmed.point
    for at in space.changed(point):
        before = "unset" if space.original[at] is None else as_toml(space.original[at])
        yield ToldChange(space.knobs[at].path, before, as_toml(point[at]), *_worth(outcome, at))


def grids(outcome: Outcome) -> Iterator[Grid]:
    if rows := [list(change[:4]) for change in told_changes(outcome)]:
        yield Grid("Changes", ["path", "before", "after", "largest effect"], rows)
    yield goal_grid(outcome)


def _worth(outcome: Outcome, knob: int) -> tuple[str, str]:
    """A change's largest effect, and what becomes of the goals without it."""
    gauge, compared = outcome.gauge, outcome.compared
    if knob not in compared.effects:
        return "unknown", "Without it, the rules cannot be played."
    effect, without = compared.effects[knob], compared.without[knob]
    # Seats mirror each other in a duel, so rounding noise must not choose between them.
    at = int(np.round(np.abs(effect.values) / gauge.scale, 6).argmax())
    figure = gauge.figures[at]
    size = figure.amount(effect.values[at], effect.margins(comparisons(gauge))[at], signed=True)
    several = len({each.setting for each in gauge.figures}) > 1
    subject = "" if figure.goal == MEAN_TURNS else f"{figure.subject} "
    largest = f"{subject}{size} {figure.unit}" + (f" ({figure.setting})" if several else "")

    at = int(np.round(gauge.excess(without.values), 6).argmax())
    figure = gauge.figures[at]
    told = figure.told(without.values[at], without.margins(comparisons(gauge))[at])
    verdict = overall(verdicts(gauge, without))
    return largest, f"Without it, {told} ({figure.setting}): the goals are {verdict}."


def _worst(gauge: Gauge, reading: Reading, group: list[int]) -> str:
    at = max(group, key=gauge.excess(reading.values).__getitem__)
    margin = reading.margins(comparisons(gauge))[at]
    return gauge.figures[at].amount(abs(reading.values[at]), margin)


_LABELS = ["tournament", "strategy", "goal", "subject"]


def changes(outcome: Outcome) -> pd.DataFrame:
    space, point = outcome.task.space, outcome.confirmed.point
    rows = [(space.knobs[at].path, space.original[at], point[at]) for at in space.changed(point)]
    return pd.DataFrame(rows, columns=["path", "before", "after"], dtype=object).infer_objects()


def figures(outcome: Outcome) -> pd.DataFrame:
    gauge = outcome.gauge
    columns = _labels(gauge) | {"goal_min": gauge.low, "goal_max": gauge.high}
    for name, reading in ("before", outcome.compared.before), ("after", outcome.confirmed.reading):
        low, high = reading.interval(comparisons(gauge))
        columns |= {name: reading.values, f"{name}_low": low, f"{name}_high": high}
    return pd.DataFrame(columns | {"verdict": outcome.confirmed.verdicts})


def contributions(outcome: Outcome) -> pd.DataFrame:
    gauge, compared = outcome.gauge, outcome.compared
    rows = [
        (outcome.task.space.knobs[at].path, *row)
        for at, effect in compared.effects.items()
        for row in zip(
            *_labels(gauge).values(),
            compared.without[at].values,
            effect.values,
            *effect.interval(comparisons(gauge)),
            strict=True,
        )
    ]
    return pd.DataFrame(
        rows, columns=["path", *_LABELS, "without", "effect", "effect_low", "effect_high"]
    )


def _labels(gauge: Gauge) -> dict[str, Any]:
    return {name: [getattr(figure, name) for figure in gauge.figures] for name in _LABELS}
