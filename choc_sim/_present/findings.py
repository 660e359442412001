"""What a run shows, in plain sentences."""

from .._analysis.analysis import Analysis
from .._analysis.findings.finding import Finding, listed

__all__ = ["Finding", "findings_of", "listed"]


def findings_of(analysis: Analysis) -> list[Finding]:
    return analysis.facts
