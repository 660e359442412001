"""A measurement with its repeats, and its line in the table."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median

HEADER = "| measure | median | range | target | met |\n|---|---|---|---|---|"


@dataclass(frozen=True)
class Row:
    measure: str
    samples: Sequence[float]
    unit: str = ""
    at_least: float | None = None
    at_most: float | None = None

    def __str__(self) -> str:
        middle = median(self.samples)
        ends = _figure(min(self.samples)), _figure(max(self.samples))
        spread = " to ".join(ends) if len(self.samples) > 1 else ""
        target, met = "", ""
        if self.at_least is not None:
            target, met = f">= {self.at_least:g}", "yes" if middle >= self.at_least else "NO"
        if self.at_most is not None:
            target, met = f"<= {self.at_most:g}", "yes" if middle <= self.at_most else "NO"
        value = f"{_figure(middle)} {self.unit}".strip()
        return f"| {self.measure} | {value} | {spread} | {target} | {met} |"


def ratios(above: Sequence[float], below: Sequence[float]) -> list[float]:
    """Repeat by repeat, so that a slow spell of the machine cancels out."""
    return [first / second for first, second in zip(above, below, strict=True)]


def _figure(value: float) -> str:
    return f"{value:,.0f}" if abs(value) >= 1000 else f"{value:.3g}"
