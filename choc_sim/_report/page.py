"""The report of a run."""

from __future__ import annotations

import re
from pathlib import Path
from typing import TYPE_CHECKING

from markupsafe import Markup

from .._analysis.findings.finding import Finding
from .._files.wording import counted, printable
from .document import write_document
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
    plan = results.plan
    topics: dict[str, list[Finding]] = {}
    for finding in results.findings:
        if not finding.is_caveat:
            topics.setdefault(_TOPICS.get(finding.kind, "Characters"), []).append(finding)
    facts = [
        plan.variants[0].rules.name,
        counted(results.games_played, "game"),
        counted(len(plan.variants), "variant"),
        f"seed {plan.seed}",
    ]
    write_document(
        folder,
        "run.html",
        sections(results),
        title=results.title,
        facts=facts,
        notices=[finding.text for finding in results.findings if finding.is_caveat],
        topics=topics,
        stressed=_stressed,
        recipe=recipe(plan),
    )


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
