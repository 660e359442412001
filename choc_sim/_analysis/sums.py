"""The exact chance of each total that some independent games can add up to."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from .estimates import Floats, Numbers

# Totals further from the mean than this many standard deviations are taken never to happen.
_REACH = 12
# Rounding in the Fourier transform hides smaller chances.
_LEAST_CHANCE = 1e-9


@dataclass(frozen=True)
class Sum:
    """Of whole numbers, one from each game: 1 for a win and 0 for a loss, or its length."""

    parts: Sequence[tuple[Floats, int]]
    """The chance of each number from 0 up, and how many games have those chances."""
    error: float = 0.0
    """The variance of the mean, for chances that are themselves estimates."""

    @cached_property
    def mean(self) -> float:
        return sum(count * _mean_of(chances) for chances, count in self.parts)

    @cached_property
    def luck(self) -> float:
        """The variance, were the chances known."""
        return sum(count * variance_of(chances) for chances, count in self.parts)

    @property
    def deviation(self) -> float:
        return math.sqrt(self.luck + self.error)

    def above(self, total: int) -> float:
        """The chance of more than this."""
        totals, chances = self._distribution
        return float(chances[totals > total].sum())

    def p_value(self, total: int) -> float:
        """Twice the chance of a total that is at least as far out, on its side."""
        tail = min(self.above(total - 1), 1 - self.above(total))
        return min(max(2 * tail, _LEAST_CHANCE), 1.0)

    def quantile(self, share: float) -> int:
        """The lowest total whose chance, with that of all lower ones, is above the share."""
        totals, chances = self._distribution
        return int(totals[np.searchsorted(chances.cumsum(), share, side="right")])

    @cached_property
    def _distribution(self) -> tuple[Numbers, Floats]:
        """The parts are convolved on a circle that is just long enough for every likely total."""
        widest = max((len(chances) for chances, _ in self.parts), default=0)
        size = 2 << math.ceil(_REACH * (self.deviation + 1) + 2 * widest).bit_length()
        # The error is a bell curve on the whole numbers, with exactly that variance: Skellam's.
        spectrum = np.exp(self.error * (np.cos(2 * np.pi * np.fft.rfftfreq(size)) - 1)) + 0j
        for chances, count in self.parts:
            spectrum *= np.fft.rfft(chances, size) ** count
        totals = round(self.mean) - size // 2 + np.arange(size)
        return totals, np.fft.irfft(spectrum, size)[totals % size].clip(0)


def _mean_of(chances: Floats) -> float:
    return float(chances @ np.arange(len(chances)))


def variance_of(chances: Floats) -> float:
    return float(chances @ (np.arange(len(chances)) - _mean_of(chances)) ** 2)
