"""The report of a run."""

from __future__ import annotations

import re
from pathlib import Path
from typing import TYPE_CHECKING

from markupsafe import Markup

from .._analysis.findings.finding import Finding
from .._files.wording import counted, printable
from .document import Section, write_document
from .recipe import recipe
from .sections import sections

if TYPE_CHECKING:
    from .._results.results import Results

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
