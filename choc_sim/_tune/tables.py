"""The outcome as tidy tables. Every figure in them comes from the confirmation's seed."""

from typing import Any

import pandas as pd

from .confirming import comparisons
from .goals import Gauge
from .outcome import Outcome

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
