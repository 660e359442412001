"""What `tune` hands back: its proposals with their tables, shown in a terminal or a notebook."""

import textwrap
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from ..._base.grids import Grid, as_text, html_table, plain_html, tagged
from ..._base.languages import in_own_language
from ..._base.messages import language, say
from ..._base.names import as_toml, printable
from ..._game.metrics import Mean
from ..._present.spreadsheets import Sheet, csv_bytes
from . import explanation
from .checks import Skipped
from .files import RULES, numbered
from .goals import Figure, Gauge, Reading
from .judgement import MET
from .obstacles import obstacles
from .outcome import Outcome, Way
from .task import Task

_WIDTH = 80
_LABELS = ["tournament", "strategy", "goal", "subject"]
_BOUNDS = ["goal_min", "goal_max"]


class Proposal:
    """A rule set, and how it fared on a fresh seed. Rates are fractions."""

    def __init__(self, task: Task, way: Way) -> None:
        self.rules = task.space.rules(way.point)
        self.changes = _changes(task, way)
        """One row per changed value."""
        self.figures = _figures(way)
        """One row per character, seat, pairing, card or mean that a goal bounds."""
        self.contributions = _contributions(task, way)
        """One row per change and figure: what that change does, given all the others."""
        self.checks = _checks(way)
        """The figures under the expert, and with other numbers of players."""
        self.warnings = list(explanation.warnings(way))
        """A sentence for each of those checks that fails."""
        self.confirmation_seed = way.seed

    def __repr__(self) -> str:
        changes = dict(zip(self.changes["path"], self.changes["after"], strict=True))
        return say("<Proposal {changes}>", changes=printable(as_toml(changes)))


class Tuning(Proposal):
    """The best rules that `tune` found, whether or not they meet the goals."""

    def __init__(self, outcome: Outcome) -> None:
        super().__init__(outcome.task, outcome.ways[0])
        self._outcome = outcome
        self.language = language()
        self.title = outcome.task.plan.title
        self.verdict: str = outcome.ways[0].judged.verdict
        """One of "met", "not met" and "undecided"."""
        self.met = self.verdict == MET
        """Whether the confirmation shows that every goal holds."""
        self.obstacles = list(obstacles(outcome))
        """Unless the goals are met: which was missed, and what stood in its way."""
        self.proposals = [Proposal(outcome.task, way) for way in outcome.ways]
        """The different ways that were found, this one first."""
        self.games_played = outcome.games

    @in_own_language
    def __repr__(self) -> str:
        def text(block: Grid | list[str]) -> str:
            if isinstance(block, Grid):
                return as_text([block])
            lines = map(printable, block)
            return "\n".join(textwrap.fill(each, _WIDTH, break_long_words=False) for each in lines)

        return "\n\n".join(filter(None, [printable(self.title), *map(text, self._blocks())]))

    @in_own_language
    def _repr_html_(self) -> str:
        blocks = (
            html_table(block) if isinstance(block, Grid) else tagged("p", filter(None, block))
            for block in self._blocks()
        )
        return plain_html(tagged("h3", [self.title]) + "".join(blocks))

    def _blocks(self) -> Iterator[Grid | list[str]]:
        outcome, task = self._outcome, self._outcome.task
        best, *others = outcome.ways
        yield [explanation.headline(outcome), *explanation.confirmed(outcome)]
        yield from ([obstacle] for obstacle in self.obstacles)
        yield [*self.warnings, *explanation.passed(best), *explanation.unchecked(task, best)]
        if best.point != task.space.original:
            yield explanation.changes_grid(task, best, say("Changes"))
        yield explanation.goals_grid(best)
        for number, way in enumerate(others, 2):
            title = say("Another way to meet the goals: {file}", file=numbered(RULES, number))
            yield explanation.changes_grid(task, way, title)
            yield [*explanation.warnings(way), *explanation.on_another(task, way, best)]
        yield [explanation.missing_ways(outcome)]
        yield [" ".join(explanation.method(outcome)), *explanation.caveats(outcome)]


# The tables. Every figure in them comes from the confirmation's seed, and no cell is translated.


def changes_csv(task: Task, way: Way) -> bytes:
    # As text, since true and 1 would otherwise count as the same value.
    changes = _changes(task, way).map(
        lambda value: value if value is None or isinstance(value, str) else as_toml(value)
    )
    return csv_bytes(Sheet("changes", changes))


def _changes(task: Task, way: Way) -> pd.DataFrame:
    space = task.space
    rows = [
        (space.knobs[at].path, space.original[at], way.point[at]) for at in space.changed(way.point)
    ]
    return pd.DataFrame(rows, columns=["path", "before", "after"], dtype=object).infer_objects()


def _figures(way: Way) -> pd.DataFrame:
    judged, gauge = way.judged, way.judged.gauge
    before, after = _ranges(gauge, way.before), _ranges(gauge, judged.reading)
    rows = [
        (*_bounded(gauge.figures[at]), *before[at], *after[at], judged.verdicts[at])
        for group in explanation.groups(judged, way.before)
        for at in group
    ]
    columns = [*_LABELS, *_BOUNDS, *_with_ends("before"), *_with_ends("after"), "verdict"]
    return pd.DataFrame(rows, columns=columns)


def _contributions(task: Task, way: Way) -> pd.DataFrame:
    gauge, rows = task.gauge, []
    shown = [at for group in explanation.groups(way.judged, way.before) for at in group]
    for knob, effect in way.effects.items():
        without, effects = _ranges(gauge, way.without[knob]), _ranges(gauge, effect)
        rows += [
            (task.space.knobs[knob].path, *_labels(gauge.figures[at]), without[at][0], *effects[at])
            for at in shown
        ]
    return pd.DataFrame(rows, columns=["path", *_LABELS, "without", *_with_ends("effect")])


def _checks(way: Way) -> pd.DataFrame:
    rows: list[tuple[Any, ...]] = []
    for strategy, players, judged in way.checks:
        if isinstance(judged, Skipped):
            rows.append((players, strategy, None, None, *[np.nan] * 5, "not checked"))
            continue
        figures, after = judged.gauge.figures, _ranges(judged.gauge, judged.reading)
        rows += [
            (players, *_bounded(figures[at])[1:], *after[at], judged.verdicts[at])
            for group in explanation.groups(judged)
            for at in group
        ]
    columns = ["players", *_LABELS[1:], *_BOUNDS, *_with_ends("after"), "verdict"]
    return pd.DataFrame(rows, columns=columns)


def _ranges(gauge: Gauge, reading: Reading) -> Any:
    """By figure: its value, and the ends of its interval."""
    columns = [reading.values, *reading.interval(gauge.comparisons)]
    return np.where(reading.missing, np.nan, columns).T.tolist()


def _with_ends(name: str) -> list[str]:
    return [name, f"{name}_low", f"{name}_high"]


def _bounded(figure: Figure) -> tuple[Any, ...]:
    return *_labels(figure), figure.goal.low, figure.goal.high


def _labels(figure: Figure) -> tuple[str, ...]:
    metric, contender = figure.goal.metric, figure.contender
    if isinstance(metric, Mean):
        subject = metric.field
    elif isinstance(contender, tuple):
        subject = " vs ".join(contender)
    else:
        subject = f"seat {contender}" if isinstance(contender, int) else str(contender)
    return figure.tournament, figure.strategy, metric.name, subject
