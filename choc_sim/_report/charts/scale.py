"""Where the values of a sweep lie along an axis, and which of them are named."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from .frame import padded, round_ticks

MOST_TICKS = 10


class Scale(NamedTuple):
    name: str
    positions: NDArray[np.float64]
    ticks: dict[float, str]
    ordered: bool
    """Whether there are values between these, so that a line through them means something."""

    @classmethod
    def of_names(cls, name: str, names: Sequence[str]) -> Self:
        ticks = {float(at): names[at] for at in spread(len(names), MOST_TICKS)}
        return cls(name, np.arange(len(names), dtype=float), ticks, ordered=False)

    @classmethod
    def of_numbers(cls, name: str, ascending: Sequence[float]) -> Self:
        """Logarithmic for values that grow by multiples, such as 16, 64 and 256."""
        values = np.array(ascending, dtype=float)
        low, high = values[[0, -1]]
        multiples = low > 0 and high >= 16 * low and np.median(values) < (low + high) / 4
        positions = np.log(values) if multiples else values
        if len(values) > MOST_TICKS and not multiples:
            rounded = round_ticks(low, high, most=5, whole=not (values % 1).any())
            return cls(name, positions, {tick: f"{tick:.10g}" for tick in rounded}, ordered=True)
        ticks: dict[float, str] = {}
        for position, value in zip(positions, values, strict=True):
            if position - max(ticks, default=-np.inf) >= np.ptp(positions) / MOST_TICKS:
                ticks[position] = f"{value:.10g}"
        return cls(f"{name} (log scale)" if multiples else name, positions, ticks, ordered=True)

    @property
    def limits(self) -> tuple[float, float]:
        first, last = self.positions[[0, -1]]
        return padded(first, last) if self.ordered else padded(first - 0.25, last + 0.25)

    def room(self, length: float) -> float:
        """The least distance between ticks, on an axis of this length."""
        low, high = self.limits
        return float(np.diff(list(self.ticks)).min(initial=high - low) * length / (high - low))


def spread(count: int, most: int) -> list[int]:
    """No more than `most` of this many positions, as evenly as may be from first to last."""
    return [round(at) for at in np.linspace(0, count - 1, min(count, most))]
