"""The files that `tune` hands to the designer."""

from collections.abc import Iterator
from typing import NamedTuple

from .._files.wording import as_toml
from .._report.document import page
from .._results.cells import Sheet
from .._results.csv_file import csv_bytes
from .._running.folder import TUNING_REPORT
from . import tables, telling
from .confirming import MET, comparisons, overall
from .folder import CHANGES, REPORT, RULES
from .goals import MEAN_TURNS, Figure
from .outcome import Outcome
from .rules_file import rules_text
from .space import allowed


class Shift(NamedTuple):
    """One figure before and after. Its places are percentages of a chart's width."""

    subject: str
    before: str
    after: str
    from_place: float
    to_place: float


class Panel(NamedTuple):
    figure: Figure
    """The first, which stands for all."""
    verdict: str
    band: tuple[float, float]
    shifts: list[Shift]


def files(outcome: Outcome, template: str) -> dict[str, bytes]:
    rules = outcome.task.space.rules(outcome.confirmed.point)
    # As text, since true and 1 would otherwise count as the same value.
    changes = tables.changes(outcome).map(
        lambda value: value if value is None or isinstance(value, str) else as_toml(value)
    )
    report = _report(outcome).encode()
    return {
        RULES: rules_text(rules, template).encode(),
        CHANGES: csv_bytes(Sheet("changes", changes)),
        TUNING_REPORT: report,
        REPORT: report,
    }


def _report(outcome: Outcome) -> str:
    plan = outcome.task.plan
    return page(
        "tune.html",
        title=plan.title,
        facts=[plan.variants[0].rules.name, f"{outcome.games:,} games", f"seed {plan.seed}"],
        notices=list(telling.caveats(outcome)),
        sections=[],
        met=outcome.confirmed.verdict == MET,
        headline=telling.headline(outcome),
        obstacles=outcome.obstacles,
        changes=list(telling.told_changes(outcome)),
        panels=list(_panels(outcome)),
        method=telling.method(outcome),
        ranges={knob.path: allowed(knob) for knob in outcome.task.space.knobs},
    )


def _panels(outcome: Outcome) -> Iterator[Panel]:
    for group in telling.groups(outcome.gauge):
        verdict = overall([outcome.confirmed.verdicts[at] for at in group])
        yield Panel(outcome.gauge.figures[group[0]], verdict, *_chart(outcome, group))


def _chart(outcome: Outcome, group: list[int]) -> tuple[tuple[float, float], list[Shift]]:
    gauge, readings = outcome.gauge, (outcome.compared.before, outcome.confirmed.reading)
    margins = [reading.margins(comparisons(gauge)) for reading in readings]
    first = gauge.figures[group[0]]
    values = [reading.values[at] for reading in readings for at in group]
    # A goal that gives only the fewest turns reaches far beyond any game.
    top = min(first.high, 2 * max(*values, first.low)) if first.goal == MEAN_TURNS else first.high
    left, right = min(*values, first.low), max(*values, top)

    def place(value: float) -> float:
        return round(float(5 + 90 * (value - left) / (right - left)), 1)

    def shift(at: int) -> Shift:
        before, after = (reading.values[at] for reading in readings)
        texts = (
            first.amount(value, margin[at], signed=first.goal != MEAN_TURNS)
            for value, margin in zip((before, after), margins, strict=True)
        )
        return Shift(
            gauge.figures[at].subject, next(texts), next(texts), place(before), place(after)
        )

    return (place(first.low), place(top) if top == first.high else 100), list(map(shift, group))
