"""A local model of the figures: the sum of one curve for each knob."""

from collections.abc import Iterator, Mapping
from statistics import median_low
from typing import Any, NamedTuple

import numpy as np

from .._analysis.estimates import Floats
from .._experiment.sweeps import Knob
from .goals import Gauge, Reading
from .space import Point, Space, by_distance, is_number, moved

# Probes are shared among the knobs: a few knobs get whole curves, and many get a slope each.
_PROBES = 24
_SHORT_LIST = 5
# What is assumed of the first curves' errors, before any candidate has been played.
_RELATIVE_ERROR, _LEAST_ERROR, _LIKENESS_OF_NEIGHBOURS = 0.2, 0.1, 0.85
# The share of all that changes between two points that curves cannot explain.
_INTERACTION = 0.02


class Curves(NamedTuple):
    base: Floats
    effects: list[Floats]
    """For each knob, what it adds to `base`, by (position of the value, figure)."""
    tried: list[set[int]]
    """For each knob, the positions that have been played."""


def probes(space: Space, centre: Point) -> Iterator[Point]:
    """Valid points that each differ from the centre in one knob."""
    count = max(1, _PROBES // len(space.knobs))
    for at, knob in enumerate(space.knobs):
        for value in _probed_values(knob, centre[at], _typical(space, knob), count):
            if not space.mistakes(point := moved(centre, at, value)):
                yield point


class Model:
    """Draws its curves through probes around a centre, then bends them towards later readings."""

    def __init__(
        self, space: Space, gauge: Gauge, centre: Point, probed: Mapping[Point, Reading]
    ) -> None:
        """`probed` holds the centre and its probes, all from the same games."""
        self._space, self._gauge = space, gauge
        self._base = probed[centre].values
        self._effects, self._doubts = [], []
        for at, knob in enumerate(space.knobs):
            known = {
                point[at]: reading.values - self._base
                for point, reading in probed.items()
                if moved(point, at, centre[at]) == centre
            }
            self._effects.append(effects := _curve(knob, known))
            self._doubts.append(_RELATIVE_ERROR * np.abs(effects) + _LEAST_ERROR * gauge.scale)

    def curves(self, readings: Mapping[Point, Reading], focus: Point) -> Curves:
        """By Gaussian-process regression on the readings, trusting most those near the focus."""
        places = np.array([self._space.place(point) for point in readings]).T
        effects = np.stack([curve[at] for curve, at in zip(self._effects, places, strict=True)])
        misses = np.stack([each.values for each in readings.values()]) - self._base - sum(effects)
        remoteness = sum(np.abs(effects - effects[:, [list(readings).index(focus)]]))
        errors = np.stack([each.margins() / 2 for each in readings.values()])
        noise = errors**2 + (_INTERACTION * remoteness) ** 2
        covariance = sum(self._covariance(knob, at, at) for knob, at in enumerate(places))
        covariance += (self._gauge.scale**2)[:, None, None]
        covariance += noise.T[:, :, None] * np.eye(len(readings))
        weights = np.linalg.solve(covariance, misses.T[:, :, None])
        bent = [
            curve + (self._covariance(knob, np.arange(len(curve)), at) @ weights)[..., 0].T
            for knob, (curve, at) in enumerate(zip(self._effects, places, strict=True))
        ]
        base = self._base + self._gauge.scale**2 * weights.sum(axis=(1, 2))
        tried = list(map(set, places.tolist()))
        return Curves(self._rounded(base), list(map(self._rounded, bent)), tried)

    def _covariance(self, knob: int, rows: Any, columns: Any) -> Floats:
        """Of one curve's errors, by (figure, row, column)."""
        doubts = self._doubts[knob].T
        likeness = _LIKENESS_OF_NEIGHBOURS ** np.abs(rows[:, None] - columns)
        return np.asarray(doubts[:, rows, None] * doubts[:, None, columns] * likeness)

    def _rounded(self, values: Floats) -> Floats:
        """The last bits of a linear solve depend on the machine, and the search must not."""
        return np.asarray(np.rint(values / self._gauge.scale * 1024) / 1024 * self._gauge.scale)


def _probed_values(knob: Knob, centre: Any, typical: Any, count: int) -> list[Any]:
    others = knob._replace(values=tuple(value for value in knob.values if value != centre))
    if not is_number(knob) or len(others.values) < max(_SHORT_LIST, count + 1):
        return list(others.values)
    lowest, highest = knob.values[0], knob.values[-1]
    stride = max(1, min((highest - lowest) // 6, max(2, centre // 4)))
    towards = knob.current if knob.current != centre else (lowest + highest) // 2
    wanted = [centre + stride if towards > centre else centre - stride]
    # Far too strong a value wins every game, and so does its neighbour: no slope leads back.
    if abs(typical - centre) > 2 * stride:
        wanted.append(typical)
    wanted += [round(at) - 1 for at in np.geomspace(lowest + 1, highest + 1, 2 * count - 1)[1::2]]
    return list(dict.fromkeys(by_distance(others, value)[0] for value in wanted))


def _typical(space: Space, knob: Knob) -> Any:
    """The middle one of the values that the characters have in this place; or else its own."""
    if not is_number(knob) or knob.key[0] != "characters":
        return knob.current
    place = (knob.key[0], *knob.key[2:])
    return median_low(each.current for each in space.knobs if (each.key[0], *each.key[2:]) == place)


def _curve(knob: Knob, known: Mapping[Any, Floats]) -> Floats:
    """Straight between the known values, and straight on beyond them."""
    if not is_number(knob) or len(known) == 1:
        nothing = np.zeros_like(next(iter(known.values())))
        return np.stack([known.get(value, nothing) for value in knob.values])
    knots, values = np.array(sorted(known)), np.array(knob.values)
    heights = np.stack([known[knot] for knot in sorted(known)])
    left = np.clip(np.searchsorted(knots, values) - 1, 0, len(knots) - 2)
    along = (values - knots[left]) / (knots[left + 1] - knots[left])
    return np.asarray(heights[left] + along[:, None] * (heights[left + 1] - heights[left]))
