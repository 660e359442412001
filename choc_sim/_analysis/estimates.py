"""Figures with their sampling error. docs/statistics.md gives the reasoning.

Everything works on arrays of figures at once. Only +, -, *, / and square roots touch the data, so
every CPU gives the same bits.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from scipy.special import ndtri, stdtrit

from .._game.tally import REPLICATES

Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]
Numbers = NDArray[Any]

ERROR_RATE = 0.05
# The spread of fewer replicates says too little, so the widest that is possible stands in for it.
FEWEST_REPLICATES = 8


class Interval(NamedTuple):
    low: Floats
    high: Floats

    @property
    def excludes_zero(self) -> Flags:
        return (self.low > 0) | (self.high < 0)


@dataclass(frozen=True)
class Estimate:
    """Win rates, or differences of them. An undefined one is NaN, and so is its interval."""

    value: Floats
    errors: Floats
    """How far each replicate pulls the value, along one more axis at the end."""
    replicates: NDArray[np.int64]
    """How many replicates have a full say in it."""
    trials: Floats
    """It is worth at least this many independent games."""
    learning: Floats
    """The variance that comes from a bot's learning, which more games do not reduce."""

    @classmethod
    def of_rate(cls, wins: Numbers, games: Numbers, sharing: Numbers) -> Self:
        """Wins over games, given by replicate. At most `sharing` of the games share their luck."""
        total = games.sum(axis=-1)
        value = ratio(wins.sum(axis=-1), total)
        shares = ratio(games, total[..., None])
        errors = ratio(wins - value[..., None] * games, total[..., None])
        replicates = np.nan_to_num(np.rint(1 / (shares * shares).sum(axis=-1)))
        trials = np.maximum(total / sharing, 1.0)
        return cls(value, errors, replicates.astype(np.int64), trials, np.zeros_like(value))

    @classmethod
    def joined(cls, parts: Sequence[Self], axis: int = 0) -> Self:
        fields = zip(*(vars(part).values() for part in parts), strict=True)
        return cls(*(np.concatenate(arrays, axis=axis) for arrays in fields))

    def with_learning(self, variances: Floats) -> Self:
        """They are given along the first axes, and hold all along any others."""
        padded = variances.reshape(variances.shape + (1,) * (self.value.ndim - variances.ndim))
        return replace(self, learning=np.broadcast_to(padded, self.value.shape))

    def __getitem__(self, index: Any) -> Self:
        return type(self)(*(array[index] for array in vars(self).values()))

    def __sub__(self, other: Self) -> Self:
        """A paired difference: luck that the two share cancels within each replicate."""
        value, errors = self.value - other.value, self.errors - other.errors
        return type(self)(
            value,
            errors,
            np.minimum(self.replicates, other.replicates),
            np.minimum(self.trials, other.trials),
            # The very same games come from the same learning, which then cancels too.
            np.where(_is_zero(value, errors), 0, self.learning + other.learning),
        )

    def __neg__(self) -> Self:
        return replace(self, value=-self.value, errors=-self.errors)

    def times(self, factor: float | Floats) -> Self:
        """`trials` changes so that both of its uses, in the margin of a difference, stay safe."""
        factors = np.broadcast_to(factor, self.value.shape)
        return type(self)(
            self.value * factors,
            self.errors * factors[..., None],
            self.replicates,
            self.trials / np.maximum(factors, factors * factors),
            self.learning * factors * factors,
        )

    def mean(self, axis: int) -> Self:
        """The mean over the contenders, on an axis that counts from the front and stays.

        Learning moves wins from one contender to another, and so leaves their mean alone.
        """
        value = self.value.mean(axis, keepdims=True)
        return type(self)(
            value,
            self.errors.mean(axis, keepdims=True),
            self.replicates.min(axis, keepdims=True),
            self.trials.min(axis, keepdims=True),
            np.zeros_like(value),
        )

    def rate_interval(self, independent: Flags) -> Interval:
        """Wilson's interval on the number of independent games that would be as precise.

        Where the games are known to be `independent`, that is simply their number.
        """
        z = _normal_quantile(1)
        binomial = self.value * (1 - self.value)
        measured = binomial * z * z / np.maximum(self._squared_margin(1), 1e-300)
        # However still the replicates are, a few games in `trials` may have gone unseen.
        most = np.maximum(self.trials, self.trials * self.trials / (4 * z * z))
        counted = independent | (binomial == 0) | (self.replicates < FEWEST_REPLICATES)
        return wilson(self.value, np.where(counted, self.trials, np.minimum(measured, most)))

    def difference_interval(self, comparisons: int = 1) -> Interval:
        """Student's interval. That many `comparisons` all hold together 95% of the time."""
        z = _normal_quantile(comparisons)
        unseen = z * z / self.trials
        margin = np.where(
            self.replicates < FEWEST_REPLICATES,
            z / np.sqrt(self.trials),
            np.sqrt(self._squared_margin(comparisons) + unseen * unseen),
        )
        margin = np.sqrt(margin * margin + z * z * self.learning)
        return Interval(np.maximum(self.value - margin, -1), np.minimum(self.value + margin, 1))

    def standard_error(self) -> Floats:
        """Of a difference: that of a normal figure with the same interval."""
        low, high = self.difference_interval()
        return np.asarray(np.maximum(high - self.value, self.value - low) / _normal_quantile(1))

    @property
    def never_differed(self) -> Flags:
        """For a difference: whether it is 0 in every replicate."""
        return _is_zero(self.value, self.errors)

    @property
    def rests_on_learning(self) -> Flags:
        """Whether a bot's learning makes it less sure than its number of games does."""
        return np.asarray(self.learning > (self.errors * self.errors).sum(axis=-1))

    def learning_margin(self, comparisons: int = 1) -> Floats:
        """The margin that would be left after endless games."""
        return np.asarray(_normal_quantile(comparisons) * np.sqrt(self.learning))

    def _squared_margin(self, comparisons: int) -> Floats:
        count = np.maximum(self.replicates, 2)
        variance = (self.errors * self.errors).sum(axis=-1) * count / (count - 1)
        t = _student_quantiles(comparisons)[count - 1]
        return np.asarray(t * t * variance)


def _is_zero(value: Floats, errors: Floats) -> Flags:
    return np.asarray((value == 0) & ~errors.any(axis=-1))


def ratio(numerator: Numbers, denominator: Numbers) -> Floats:
    """NaN, without a warning, where there is nothing to divide by."""
    return np.asarray(numerator / np.where(denominator == 0, np.nan, denominator))


def wilson(rate: Floats, games: Numbers) -> Interval:
    """Wilson's 95% interval for a rate over independent games."""
    z = _normal_quantile(1)
    pull = ratio(np.asarray(z * z), games)
    centre = (rate + pull / 2) / (1 + pull)
    margin = np.sqrt(pull * (rate * (1 - rate) + pull / 4)) / (1 + pull)
    # Rounding must not leave 0% or 100% outside its own interval.
    return Interval(
        np.where(rate == 0, 0.0, centre - margin), np.where(rate == 1, 1.0, centre + margin)
    )


# The quantiles are rounded because their last bits depend on the machine's maths library.
def _normal_quantile(comparisons: int) -> float:
    return round(float(-ndtri(ERROR_RATE / 2 / comparisons)), 8)


@cache
def _student_quantiles(comparisons: int) -> Floats:
    """By degrees of freedom."""
    return np.asarray(np.round(-stdtrit(np.arange(REPLICATES), ERROR_RATE / 2 / comparisons), 8))
