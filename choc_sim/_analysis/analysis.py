"""Everything that a run shows: its tables, and its findings as data."""

from .._play.record import Played
from .findings.scene import Scene
from .findings.selection import findings
from .tables import analyse


class Analysis:
    def __init__(self, played: Played) -> None:
        tabulated = analyse(played)
        scene = Scene(played, tabulated)
        self.played, self.plan = played, played.plan
        self.tables = tabulated.tables
        """By name, `verdicts` included."""
        self.reference = scene.variant
        """The variant that the findings describe."""
        self.strongest_first = scene.strategies
        self.facts = list(findings(scene))
        """The findings, for `_present.findings.findings_of` to word."""
