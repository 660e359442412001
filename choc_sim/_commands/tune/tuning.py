"""What `tune` hands back: its tables in Python, its list of changes and its report."""

import textwrap
from typing import Any, NamedTuple

import pandas as pd

from ..._base.grids import as_text, html_table, plain_html, tagged
from ..._base.messages import say, say_count
from ..._base.names import as_toml, printable
from ..._game.metrics import Mean
from ..._present.document import page
from ..._present.spreadsheets import Sheet, csv_bytes
from . import explanation
from .goals import Figure, Gauge
from .outcome import MET, Outcome, comparisons, overall

_WIDTH = 80


class Tuning:
    """The rules that `tune` proposes, and how they fared on a fresh seed. Rates are fractions."""

    def __init__(self, outcome: Outcome) -> None:
        self._outcome = outcome
        self.title = outcome.task.plan.title
        self.verdict: str = outcome.confirmed.verdict
        """One of "met", "not met" and "undecided"."""
        self.met = self.verdict == MET
        """Whether the confirmation shows that every goal holds."""
        self.rules = outcome.task.space.rules(outcome.confirmed.point)
        """The best found, whether or not they meet the goals."""
        self.obstacles = list(explanation.obstacles(outcome))
        """Unless the goals are met: which was missed, and what stood in its way."""
        self.changes = _changes(outcome)
        """One row per changed value."""
        self.figures = _figures(outcome)
        """One row per character, seat or game length that a goal bounds, before and after."""
        self.contributions = _contributions(outcome)
        """One row per change and figure: what that change does, given all the others."""
        self.confirmation_seed = outcome.confirmed.seed
        self.games_played = outcome.games

    def __repr__(self) -> str:
        opening, closing = (
            [textwrap.fill(printable(text), _WIDTH, break_long_words=False) for text in texts]
            for texts in self._paragraphs()
        )
        title = printable(self.title)
        return "\n\n".join(
            [title, *opening, as_text(explanation.grids(self._outcome)), "\n".join(closing)]
        )

    def _repr_html_(self) -> str:
        opening, closing = (tagged("p", texts) for texts in self._paragraphs())
        body = "".join(map(html_table, explanation.grids(self._outcome)))
        return plain_html(tagged("h3", [self.title]) + opening + body + closing)

    def _paragraphs(self) -> tuple[list[str], list[str]]:
        outcome = self._outcome
        opening = [explanation.headline(outcome), *self.obstacles]
        return opening, [explanation.method(outcome), *explanation.caveats(outcome)]


# The tables. Every figure in them comes from the confirmation's seed, and no cell is translated.


def changes_csv(outcome: Outcome) -> bytes:
    # As text, since true and 1 would otherwise count as the same value.
    changes = _changes(outcome).map(
        lambda value: value if value is None or isinstance(value, str) else as_toml(value)
    )
    return csv_bytes(Sheet("changes", changes))


def _changes(outcome: Outcome) -> pd.DataFrame:
    space, point = outcome.task.space, outcome.confirmed.point
    rows = [(space.knobs[at].path, space.original[at], point[at]) for at in space.changed(point)]
    return pd.DataFrame(rows, columns=["path", "before", "after"], dtype=object).infer_objects()


def _figures(outcome: Outcome) -> pd.DataFrame:
    gauge = outcome.gauge
    columns = _labels(gauge) | {
        "goal_min": [figure.goal.low for figure in gauge.figures],
        "goal_max": [figure.goal.high for figure in gauge.figures],
    }
    for name, reading in ("before", outcome.compared.before), ("after", outcome.confirmed.reading):
        low, high = reading.interval(comparisons(gauge))
        columns |= {name: reading.values, f"{name}_low": low, f"{name}_high": high}
    return pd.DataFrame(columns | {"verdict": outcome.confirmed.verdicts})


def _contributions(outcome: Outcome) -> pd.DataFrame:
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
        rows, columns=["path", *_labels(gauge), "without", "effect", "effect_low", "effect_high"]
    )


def _labels(gauge: Gauge) -> dict[str, Any]:
    return {
        "tournament": [figure.tournament for figure in gauge.figures],
        "strategy": [figure.strategy for figure in gauge.figures],
        "goal": [figure.goal.metric.name for figure in gauge.figures],
        "subject": list(map(_subject, gauge.figures)),
    }


def _subject(figure: Figure) -> str:
    if isinstance(figure.goal.metric, Mean):
        return figure.goal.metric.field
    return (
        f"seat {figure.contender}" if isinstance(figure.contender, int) else str(figure.contender)
    )


# The report


class Shift(NamedTuple):
    """One figure before and after. Its places are percentages of a chart's width."""

    subject: str
    before: str
    after: str
    from_place: float
    to_place: float


class Panel(NamedTuple):
    """The figures of one goal, tournament and strategy."""

    goal: str
    bounds: str
    setting: str
    verdict: str
    band: tuple[float, float]
    shifts: list[Shift]


def report_html(outcome: Outcome) -> bytes:
    plan = outcome.task.plan
    games = say_count("{count:,} game", "{count:,} games", outcome.games)
    return page(
        "tune.html",
        title=plan.title,
        facts=[plan.variants[0].rules.name, games, say("seed {seed}", seed=plan.seed)],
        notices=list(explanation.caveats(outcome)),
        met=outcome.confirmed.verdict == MET,
        headline=explanation.headline(outcome),
        obstacles=list(explanation.obstacles(outcome)),
        changes=list(explanation.told_changes(outcome)),
        panels=[_panel(outcome, group) for group in explanation.groups(outcome.gauge)],
        method=explanation.method(outcome),
        ranges={knob.path: explanation.allowed(knob) for knob in outcome.task.space.knobs},
    ).encode()


def _panel(outcome: Outcome, group: list[int]) -> Panel:
    gauge, readings = outcome.gauge, (outcome.compared.before, outcome.confirmed.reading)
    margins = [reading.margins(comparisons(gauge)) for reading in readings]
    values = [reading.values[at] for reading in readings for at in group]
    first = gauge.figures[group[0]]
    metric, low, high = first.goal
    is_mean = isinstance(metric, Mean)
    # A goal that gives only a minimum reaches far beyond any game.
    top = min(high, 2 * max(*values, low) or high) if is_mean else high
    left, right = min(*values, low), max(*values, top)

    def place(value: float) -> float:
        return round(float(5 + 90 * (value - left) / (right - left)), 1)

    def shift(at: int) -> Shift:
        before, after = (reading.values[at] for reading in readings)
        return Shift(
            explanation.subject(gauge.figures[at]),
            explanation.amount(first, before, margins[0][at], signed=not is_mean),
            explanation.amount(first, after, margins[1][at], signed=not is_mean),
            place(before),
            place(after),
        )

    verdict = overall([outcome.confirmed.verdicts[at] for at in group])
    return Panel(
        metric.name,
        explanation.bounds(first),
        explanation.setting(first),
        say(explanation.VERDICTS[verdict]),
        band=(place(low), place(top) if top == high else 100),
        shifts=list(map(shift, group)),
    )
