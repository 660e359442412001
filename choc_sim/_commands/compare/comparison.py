"""What `compare` hands back: its answer, its tables and its files."""

import json
from collections.abc import Callable, Sequence
from os import PathLike
from pathlib import Path

import pandas as pd

from ..._analysis.comparison import Compared
from ..._base.languages import in_own_language
from ..._base.messages import language
from ..._base.mistakes import dotted
from ..._base.names import as_toml
from ..._base.writing import write_all
from ..._play.folder import COMPARISON_RECORD, writing_in
from ..._present.comparison.summary import summary_html, summary_text
from ..._present.comparison.wording import Wording
from ..._present.findings import Finding
from ..._present.spreadsheets import Sheet, csv_bytes
from ..._version import __version__
from .folder import TABLES, check_folder


class Comparison:
    """Version B of a game against version A. Rates are fractions, and intervals are 95%.

    docs/compare.md explains every column.
    """

    def __init__(
        self, compared: Compared, sources: Sequence[str], claim: Callable[[Path], None]
    ) -> None:
        self._claim = claim
        self._compared, self._sources, self._wording = compared, sources, Wording(compared)
        lead, tables = compared.ranked[0], compared.tables()
        self.language = language()
        self.verdict: str = lead.verdict
        """One of "helped", "hurt", "mixed", "no change" and "undecided"."""
        self.answer = Finding(
            "answer",
            self._wording.answer,
            variant=compared.after.name,
            tournament=lead.contrast.tournament.name,
            strategy=lead.contrast.strategy,
        )
        """Whether B helped, in at most three sentences."""
        self.changes = pd.DataFrame(
            [
                (dotted(each.key), each.before, each.after)
                for difference in compared.differences
                for each in difference.by_number()
            ],
            columns=["path", "before", "after"],
            dtype=object,
        )
        """One row per changed value, and per thing added or removed."""
        self.balance = tables["balance"]
        """For each strategy, the furthest that a character and a seat are from a fair share."""
        self.characters = tables["characters"]
        """One row per strategy and character of B."""
        self.seats = tables["seats"]
        """One row per strategy and seat."""
        self.cards = tables["cards"]
        """One row per strategy and card of B."""
        self.length = tables["length"]
        """One row per strategy and measure: turns, lead changes, comebacks, draws and time-outs."""

    @in_own_language
    def save(self, folder: str | PathLike[str]) -> None:
        """Write the tables and the report. They replace only those of another comparison."""
        from ..._present.comparison.report import write_report

        folder = Path(folder).expanduser()
        check_folder(folder)
        tables = {name: getattr(self, name) for name in TABLES}
        tables["changes"] = self.changes.map(_cell)
        files = ((folder / f"{name}.csv", csv_bytes(Sheet(name, tables[name]))) for name in tables)
        with writing_in(folder):
            self._claim(folder)
            # The record first, since it marks the other files as ours.
            record = folder / COMPARISON_RECORD, self._record()
            write_all([record, *files], then=lambda: write_report(self._wording, folder))

    @in_own_language
    def __repr__(self) -> str:
        return summary_text(self._wording)

    @in_own_language
    def _repr_html_(self) -> str:
        return summary_html(self._wording, TABLES)

    def _record(self) -> bytes:
        versions = {"a": self._compared.before, "b": self._compared.after}
        record = {
            "sources": self._sources,
            "verdict": self.verdict,
            "package_version": __version__,
            **{
                key: {"name": name, "variant": variant.name, "seed": plan.seed}
                for key, (name, plan, variant) in versions.items()
            },
        }
        return json.dumps(record, ensure_ascii=False, indent=2).encode() + b"\n"


def _cell(value: object) -> object:
    """An empty text, not None, which would turn the whole numbers beside it into decimals."""
    if value is None:
        return ""
    return value if type(value) in (str, int) else as_toml(value)
