"""The files that `tune` hands to the designer.

Writes the output of `tune`, replacing only files that it wrote itself and nobody has edited.
"""

import hashlib
import os
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from ..._base.errors import InputError
from ..._base.files import write_atomically
from ..._base.names import as_toml
from ..._play.folder import TUNING_FOLDER, TUNING_REPORT, has_held_a_run, writing_in
from ..._present.document import page
from ..._present.spreadsheets import Sheet, csv_bytes
from . import summary as tables
from . import summary as telling
from .confirmation import MET, comparisons, overall
from .goals import MEAN_TURNS, Figure
from .outcome import Outcome
from .rules_file import rules_text
from .space import allowed

RULES, CHANGES, REPORT = "rules.toml", "changes.csv", "report.html"
_WRITTEN = Path(TUNING_FOLDER, "written.sha256")


def refuse_to_replace(folder: Path, rules_file: Path | None) -> None:
    output = folder / RULES
    if rules_file and output.exists() and rules_file.exists() and output.samefile(rules_file):
        raise InputError(
            f"{output} holds the rules that tune starts from, and its result would replace them. "
            "Choose another output folder."
        )
    names = [RULES, CHANGES, TUNING_REPORT, *([] if has_held_a_run(folder) else [REPORT])]
    ours = _digests(folder)
    foreign = [
        path.name
        for path in map(folder.joinpath, names)
        if os.path.lexists(path) and not (path.is_file() and _digest(path.read_bytes()) in ours)
    ]
    if foreign:
        raise InputError(
            f"{folder} has {', '.join(foreign)}, which tune would replace, but did not write or "
            "has been edited since. Move that away, or choose another output folder."
        )


def write_files(folder: Path, files: Mapping[str, bytes], rules_file: Path | None) -> None:
    with writing_in(folder):
        refuse_to_replace(folder, rules_file)  # Again, since a search leaves time to edit.
        digests = sorted({*_digests(folder), *map(_digest, files.values())})
        write_atomically(folder / _WRITTEN, b"\n".join(digests))
        for name, data in files.items():
            write_atomically(folder / name, data)


def _digests(folder: Path) -> list[bytes]:
    return (folder / _WRITTEN).read_bytes().split() if (folder / _WRITTEN).is_file() else []


def _digest(data: bytes) -> bytes:
    return hashlib.sha256(data).hexdigest().encode()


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
