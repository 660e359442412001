"""The report of a run.

How to play a run again.
"""

from __future__ import annotations

import json
import re
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from markupsafe import Markup

from .._base.names import counted, printable
from .._play.plan import Plan
from .document import Section, write_document
from .findings import Finding
from .report_contents import sections

# run.json has the whole of a longer experiment.
_LONGEST_EXPERIMENT = 6_000


class Recipe(NamedTuple):
    command: str | None
    """None if there is no experiment file."""
    seed: int
    objects: list[str]
    """The bots that were given as Python objects."""
    lines: list[str]
    """The experiment as TOML."""


def recipe(plan: Plan) -> Recipe:
    objects = [name for name, bot in plan.variants[0].bots.items() if bot.module is None]
    return Recipe(_command(plan), plan.seed, objects, _as_toml(plan))


def _command(plan: Plan) -> str | None:
    if plan.source is None:
        return None
    # Double quotes work in every shell, Windows's too.
    file = plan.source if re.fullmatch(r"[\w./-]+", plan.source) else f'"{plan.source}"'
    command = f"choc-sim run {file} --seed {plan.seed}"
    # --games leaves every tournament with the same number, and is harmless if the file does so.
    (games, precision), *others = {(t.games, t.precision) for t in plan.tournaments}
    return command if others or precision else f"{command} --games {games}"


def _as_toml(plan: Plan) -> list[str]:
    text = json.dumps(dict(plan.experiment), ensure_ascii=False)
    if len(text) > _LONGEST_EXPERIMENT:
        return []
    import tomlkit

    without_nulls = json.loads(
        text, object_hook=lambda table: {k: v for k, v in table.items() if v is not None}
    )
    return tomlkit.dumps(without_nulls).strip().split("\n")


if TYPE_CHECKING:
    from .._commands.results import Results

_TOPICS = {
    "helped": "Changes",
    "no_help": "Changes",
    "moved": "Changes",
    "strategies": "Bots",
    "seats": "Seats",
    "cards": "Cards",
}


def write_report(results: Results, folder: Path) -> None:
    """Write report.html, and its figures as image files in place of an earlier report's."""
    plan = results._plan
    figures = sections(results)
    facts = [
        plan.variants[0].rules.name,
        counted(results.games_played, "game"),
        counted(len(plan.variants), "variant"),
        f"seed {plan.seed}",
    ]
    write_document(
        folder,
        "run.html",
        figures,
        title=results.title,
        facts=facts,
        notices=[finding.text for finding in results.findings if finding.is_caveat],
        topics=_by_topic(results.findings, figures),
        stressed=_stressed,
        recipe=recipe(plan),
    )


def _by_topic(findings: list[Finding], figures: list[Section]) -> dict[str, list[Finding]]:
    """In their own order, but for that of the first figures: the run is about it."""
    topics: dict[str, list[Finding]] = {section.name: [] for section in figures[:1]}
    for finding in findings:
        if not finding.is_caveat:
            topics.setdefault(_TOPICS.get(finding.kind, "Characters"), []).append(finding)
    return {topic: found for topic, found in topics.items() if found}


def _stressed(finding: Finding) -> Markup:
    """Its text with its subjects in bold, so that a list of findings can be skimmed."""
    text = printable(finding.text)
    if finding.kind == "cause" or not finding.subjects:
        return Markup.escape(text)
    names = "|".join(map(re.escape, sorted(finding.subjects, key=len, reverse=True)))
    # Wherever a subject is followed by its figure.
    parts = re.split(rf"(?<= )({names})(?= \([-+\d]| wins | most)", text)
    return Markup().join(
        Markup("<b>{}</b>").format(part) if at % 2 else part for at, part in enumerate(parts)
    )
