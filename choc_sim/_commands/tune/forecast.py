"""Forecasts the figures of rule sets not yet played, to choose which to play next.

The model adds up one curve for each knob. A beam search then finds the points that it expects to
meet the goals with few changes.
"""

from collections.abc import Iterator, Mapping
from statistics import median_low
from typing import Any, NamedTuple

import numpy as np

from ..._analysis.estimates import Floats, Numbers
from ..._play.variants import Knob
from .goals import Gauge, Reading
from .space import Point, Space, by_distance, is_number, moved

# Probes are shared among the knobs: a few knobs get whole curves, and many get a slope each.
# A long range gets few, since its far end may give very long games.
_PROBES, _PROBES_OF_A_LONG_RANGE = 24, 8
_SHORT_LIST = 5
# What is assumed of the first curves' errors, before any candidate has been played.
_RELATIVE_ERROR, _LEAST_ERROR, _LIKENESS_OF_NEIGHBOURS = 0.2, 0.1, 0.85
# In a longer range than this, large values are neighbours by their ratio, not by their difference.
_LONG_RANGE, _LARGE_VALUE = 64, 25
# The share of all that changes between two points that curves cannot explain.
_INTERACTION = 0.02

# Among points that miss the goals, one more change must come this much closer to be worth it.
_PRICE_OF_A_CHANGE = 0.05
_NEAR_MISS = 0.3
_MOVES_FROM_FOCUS = 4
_NEAR_FOCUS, _NEAR_TRIED = 8, 3
# The beam narrows as the moves and figures grow, so that a step always takes a moment.
_WORK, _NARROWEST, _WIDEST = 3_000_000, 30, 1_000


class FittedEffects(NamedTuple):
    base: Floats
    effects: list[Floats]
    """For each knob, what it adds to `base`, by (position of the value, figure)."""
    tried: list[set[int]]
    """For each knob, the positions that have been played."""


def probes(space: Space, centre: Point) -> Iterator[Point]:
    """Valid points that each differ from the centre in one knob."""
    share = max(1, _PROBES // len(space.knobs))
    for at, knob in space.free.items():
        count = min(share, _PROBES_OF_A_LONG_RANGE) if len(knob.values) > _LONG_RANGE else share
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
        self._spacings = list(map(_spacing, space.knobs))
        for at, knob in enumerate(space.knobs):
            known = {
                point[at]: reading.values - self._base
                for point, reading in probed.items()
                if moved(point, at, centre[at]) == centre
            }
            self._effects.append(effects := _curve(knob, known))
            self._doubts.append(_RELATIVE_ERROR * np.abs(effects) + _LEAST_ERROR * gauge.scale)

    def curves(self, readings: Mapping[Point, Reading], focus: Point) -> FittedEffects:
        """By Gaussian-process regression on the readings, trusting most those near the focus."""
        places = np.array([self._space.place(point) for point in readings]).T
        effects = np.stack([curve[at] for curve, at in zip(self._effects, places, strict=True)])
        misses = np.stack([each.values for each in readings.values()]) - self._base - sum(effects)
        remoteness = sum(np.abs(effects - effects[:, [list(readings).index(focus)]]))
        errors = np.stack([each.margins() / 2 for each in readings.values()])
        noise = errors**2 + (_INTERACTION * remoteness) ** 2
        covariance = sum(self._covariance(knob, at) for knob, at in enumerate(places))
        covariance += (self._gauge.scale**2)[:, None, None]
        covariance += noise.T[:, :, None] * np.eye(len(readings))
        weights = np.linalg.solve(covariance, misses.T[:, :, None])[..., 0].T
        bent = [self._bent(knob, at, weights) for knob, at in enumerate(places)]
        base = self._base + self._gauge.scale**2 * weights.sum(axis=0)
        tried = list(map(set, places.tolist()))
        return FittedEffects(self._rounded(base), list(map(self._rounded, bent)), tried)

    def _covariance(self, knob: int, places: Numbers) -> Floats:
        """Of one curve's errors, by (figure, reading, reading)."""
        doubts, spacing = self._doubts[knob][places].T, self._spacings[knob][places]
        return np.asarray(doubts[:, :, None] * doubts[:, None] * _likeness(spacing, spacing))

    def _bent(self, knob: int, places: Numbers, weights: Floats) -> Floats:
        """One curve, pulled by readings at those places, with weights by (reading, figure)."""
        doubts, spacing = self._doubts[knob], self._spacings[knob]
        distinct, owners = np.unique(places, return_inverse=True)
        pulls = np.zeros((len(distinct), weights.shape[1]))
        np.add.at(pulls, owners, doubts[places] * weights)
        bends = doubts * (_likeness(spacing, spacing[distinct]) @ pulls)
        return np.asarray(self._effects[knob] + bends)

    def _rounded(self, values: Floats) -> Floats:
        """The last bits of a linear solve depend on the machine, and the search must not."""
        return np.asarray(np.rint(values / self._gauge.scale * 1024) / 1024 * self._gauge.scale)


def _spacing(knob: Knob) -> Floats:
    """Where each value lies, on a line along which a step of 1 leads to a close neighbour."""
    steps = np.ones(len(knob.values))
    if is_number(knob) and len(steps) > _LONG_RANGE:
        values = np.array(knob.values)
        steps[1:] = np.minimum(np.diff(values) * _LARGE_VALUE / np.maximum(abs(values[1:]), 1), 1)
    return steps.cumsum()


def _likeness(rows: Floats, columns: Floats) -> Floats:
    return np.asarray(_LIKENESS_OF_NEIGHBOURS ** np.abs(rows[:, None] - columns))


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
    lift = 1 - min(lowest, 0)  # A number in an ability may be negative.
    spread = np.geomspace(lowest + lift, highest + lift, 2 * count - 1)[1::2]
    wanted += [round(at) - lift for at in spread]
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


class Layer(NamedTuple):
    """Points with the same number of moves from their root."""

    places: Numbers
    """By (point, knob): the position of the value."""
    values: Floats
    """By (point, figure)."""
    breaches: Numbers
    """How many of the space's conditions each point breaks."""


def shortfall(gauge: Gauge, values: Floats, changes: Numbers | int) -> Floats:
    """Orders the points that miss the goals."""
    missed = np.maximum(gauge.excess(values), 0).sum(axis=-1)
    return np.asarray(missed + _PRICE_OF_A_CHANGE * changes)


def candidates(
    space: Space, gauge: Gauge, curves: FittedEffects, focus: Point, settled: bool
) -> Iterator[tuple[Point, bool]]:
    """Each with whether it is expected to meet the goals. Those come first, the cheapest ahead.

    If the focus is `settled` to meet them, only points with a fair chance to beat it.
    """
    most = space.cost(focus).changes if settled else len(space.knobs)
    start, near = space.place(space.start), space.place(focus)
    moves = [
        (at, place)
        for at, knob in space.free.items()
        for place in _places(len(knob.values), near[at], curves.tried[at])
    ]
    # From the start come the fewest changes; from the focus, what the model knows best.
    layers = [
        *_layers(space, gauge, curves, np.array(start), moves, most),
        *_layers(space, gauge, curves, np.array(near), moves, _MOVES_FROM_FOCUS),
    ]
    places, values, breaches = map(np.concatenate, zip(*layers, strict=True))
    places, values = places[breaches == 0], values[breaches == 0]
    worst = gauge.excess(values).max(axis=1)

    def point(row: int) -> Point:
        return tuple(knob.values[at] for knob, at in zip(space.knobs, places[row], strict=True))

    hits = np.flatnonzero(worst <= 0).tolist()
    hits.sort(key=lambda row: (space.cost(point(row)), worst[row]))
    yield from ((point(row), True) for row in hits)
    order = np.argsort(shortfall(gauge, values, (places != start).sum(axis=1)), kind="stable")
    yield from ((point(row), False) for row in order if worst[row] <= _NEAR_MISS or not settled)


def _layers(
    space: Space,
    gauge: Gauge,
    curves: FittedEffects,
    root: Numbers,
    moves: list[tuple[int, int]],
    most: int,
) -> Iterator[Layer]:
    """A move gives a knob another position. Each layer is the best of one more."""
    effects = [curve - curve[at] for curve, at in zip(curves.effects, root, strict=True)]
    values = curves.base + sum(curve[at] for curve, at in zip(curves.effects, root, strict=True))
    yield (layer := Layer(root[None], values[None], np.zeros(1, np.int64)))
    moves = [(knob, place) for knob, place in moves if place != root[knob]]
    if not moves:
        return
    knobs, places = np.array(moves).T
    steps = np.stack([effects[knob][place] for knob, place in moves])
    width = min(max(_WORK // steps.size, _NARROWEST), _WIDEST)
    for depth in range(1, min(most, len(set(knobs))) + 1):
        misfit = _misfit(gauge, layer.values, steps)
        misfit[(layer.places != root)[:, knobs]] = np.inf
        breaches = space.breaches(layer.places, knobs, places)
        kinds, parts = [breaches == 0], []
        if space.has_equals:
            before = layer.breaches[:, None]
            kinds.append((breaches > 0) & ((before == 0) | (breaches < before)))
        for eligible in kinds:
            # A point is reached once for each order of its moves.
            best = _lowest(np.where(eligible, misfit, np.inf).ravel(), width * min(depth, 4))
            parents, chosen = np.divmod(best, len(moves))
            reached = layer.places[parents]
            reached[np.arange(len(chosen)), knobs[chosen]] = places[chosen]
            rows = reached.view(f"V{reached.itemsize * len(root)}")
            kept = np.sort(np.unique(rows, return_index=True)[1])[:width]
            parents, chosen = parents[kept], chosen[kept]
            values = layer.values[parents] + steps[chosen]
            parts.append(Layer(reached[kept], values, breaches[parents, chosen]))
        yield (layer := Layer(*map(np.concatenate, zip(*parts, strict=True))))
        hits = gauge.excess(parts[0].values).max(axis=1) <= 0
        if hits.sum() > len(hits) / 2 or not len(layer.places):
            return


def _places(count: int, focus: int, tried: set[int]) -> list[int]:
    """Of a long range: the values near the focus, a few far from it, and some around each tried."""
    wanted = {focus + step for step in range(-_NEAR_FOCUS, _NEAR_FOCUS + 1)}
    wanted |= {focus + sign * 2**power for power in range(count.bit_length()) for sign in (-1, 1)}
    wanted |= {place + step for place in tried for step in range(-_NEAR_TRIED, _NEAR_TRIED + 1)}
    return sorted({min(max(place, 0), count - 1) for place in wanted})


def _misfit(gauge: Gauge, values: Floats, steps: Floats) -> Numbers:
    """By (point, move): the sum of squared distances from well inside the bounds."""
    middle, slack = (gauge.high + gauge.low) / 2, (gauge.high - gauge.low) / 2 / gauge.scale - 1
    offsets = ((values - middle) / gauge.scale).T.astype(np.float32)
    shifts = (steps / gauge.scale).T.astype(np.float32)
    total = np.zeros((len(values), len(steps)), np.float32)
    for offset, shift, free in zip(offsets, shifts, slack.tolist(), strict=True):
        away = offset[:, None] + shift
        if free > 0:
            away = np.maximum(np.abs(away) - free, 0)
        total += away * away
    return total


def _lowest(scores: Numbers, count: int) -> Numbers:
    """The positions of the lowest finite scores in order, with ties broken alike everywhere."""
    within = np.flatnonzero(np.isfinite(scores))
    if len(within) > count:
        within = np.flatnonzero(scores <= np.partition(scores, count - 1)[count - 1])
    return within[np.argsort(scores[within], kind="stable")[:count]]
