"""The page of a tuning."""

from collections.abc import Iterator
from typing import NamedTuple

from ..._base.messages import say, say_count
from ..._game.description.path_names import name_of
from ..._present.document import page
from . import explanation
from .files import RULES, numbered
from .judgement import MET, Judgement, Verdict, overall
from .obstacles import obstacles
from .outcome import Outcome, Way
from .task import Task
from .wording import VERDICTS, Amount, allowed, amount, audience, bounds, setting, state, subject


class Shift(NamedTuple):
    """One figure before and after. Its places are percentages of a chart's width."""

    subject: str
    before: Amount
    after: Amount
    from_place: float | None
    to_place: float | None


class Panel(NamedTuple):
    """The figures of one goal, tournament and strategy."""

    goal: str
    bounds: str
    setting: str
    verdict: str
    band: tuple[float, float]
    shifts: list[Shift]


class CheckedGoal(NamedTuple):
    audience: str
    goal: str
    state: str
    """Of the figure that fares worst."""
    verdict: Verdict


class ToldWay(NamedTuple):
    file: str
    size: str
    changes: list[explanation.ToldChange]
    warnings: list[str]
    remarks: list[str]
    checked: list[CheckedGoal]
    panels: list[Panel]


def report_html(outcome: Outcome) -> bytes:
    task, best = outcome.task, outcome.ways[0]
    games = say_count("{count:,} game", "{count:,} games", outcome.games + outcome.games_of_checks)
    return page(
        "tune.html",
        title=task.plan.title,
        facts=[task.rules.name, games, say("seed {seed}", seed=task.plan.seed)],
        notices=list(explanation.caveats(outcome)),
        met=best.judged.verdict == MET,
        headline=explanation.headline(outcome),
        confirmed=list(explanation.confirmed(outcome)),
        obstacles=list(obstacles(outcome)),
        ways=[_told(task, way, best, number) for number, way in enumerate(outcome.ways, 1)],
        missing_ways=explanation.missing_ways(outcome),
        verdicts={verdict: say(VERDICTS[verdict]) for verdict in VERDICTS},
        method=list(explanation.method(outcome)),
        ranges=[
            (name_of(knob.key, task.rules), knob.path, allowed(knob)) for knob in task.space.knobs
        ],
        kept=task.plan.experiment["tune"].get("keep", []),
    ).encode()


def _told(task: Task, way: Way, best: Way, number: int) -> ToldWay:
    return ToldWay(
        numbered(RULES, number),
        explanation.count_of_changes(task, way),
        list(explanation.told_changes(task, way)),
        list(explanation.warnings(way)),
        [*explanation.passed(way), *explanation.unchecked(task, way)]
        if way is best
        else explanation.on_another(task, way, best),
        list(_checked(way)),
        [_panel(way, group) for group in explanation.groups(way.judged, way.before)],
    )


def _checked(way: Way) -> Iterator[CheckedGoal]:
    for strategy, players, judged in way.checks:
        if isinstance(judged, Judgement):
            for at in map(judged.furthest, explanation.groups(judged)):
                yield CheckedGoal(
                    audience([(strategy, players)]),
                    judged.gauge.figures[at].goal.metric.name,
                    state(judged.gauge, judged.reading, at),
                    judged.verdicts[at],
                )


def _panel(way: Way, group: list[int]) -> Panel:
    gauge, readings = way.judged.gauge, (way.before, way.judged.reading)
    first = gauge.figures[group[0]]
    # The panels of one goal share a scale.
    values = [
        reading.values[at]
        for reading in readings
        for at, figure in enumerate(gauge.figures)
        if figure.goal == first.goal and not reading.missing[at]
    ]
    low, high = first.goal.low, first.goal.high
    if first.unit != "gap":  # A goal that gives only one bound reaches far beyond any figure.
        reach = 2 * max(map(abs, [*values, max(low, 0), min(high, 0), first.scale]))
        low, high = max(low, -reach), min(high, reach)
    left, right = min([*values, low]), max([*values, high])

    def place(value: float) -> float:
        return round(float(5 + 90 * (value - left) / (right - left)), 1)

    def shift(at: int) -> Shift:
        before, after = (amount(gauge, each, at, first.unit == "gap") for each in readings)
        start, end = (None if each.missing[at] else place(each.values[at]) for each in readings)
        return Shift(subject(gauge.figures[at]), before, after, start, end)

    return Panel(
        first.goal.metric.name,
        bounds(first),
        setting(first),
        say(VERDICTS[overall([way.judged.verdicts[at] for at in group])]),
        (
            place(low) if low == first.goal.low else 0,
            place(high) if high == first.goal.high else 100,
        ),
        list(map(shift, group)),
    )
