"""Finds, by beam search, the points that a model expects to meet the goals with few changes."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from .._analysis.estimates import Floats, Numbers
from .goals import Gauge
from .model import Curves
from .space import Point, Space

# Among points that miss the goals, one more change must come this much closer to be worth it.
_PRICE_OF_A_CHANGE = 0.05
_NEAR_MISS = 0.3
_MOVES_FROM_FOCUS = 4
_NEAR_FOCUS, _NEAR_TRIED = 8, 3
# The beam narrows as the moves and figures grow, so that a step always takes a moment.
_WORK, _NARROWEST, _WIDEST = 3_000_000, 30, 1_000


class Layer(NamedTuple):
    """Points with the same number of moves from their root."""

    places: Numbers
    """By (point, knob): the position of the value."""
    values: Floats
    """By (point, figure)."""


def shortfall(gauge: Gauge, values: Floats, changes: Numbers | int) -> Floats:
    """Orders the points that miss the goals."""
    missed = np.maximum(gauge.excess(values), 0).sum(axis=-1)
    return np.asarray(missed + _PRICE_OF_A_CHANGE * changes)


def proposals(
    space: Space, gauge: Gauge, curves: Curves, focus: Point, settled: bool
) -> Iterator[Point]:
    """First those expected to meet the goals, the cheapest ahead; then the near misses.

    If the focus is `settled` to meet them, only points with a fair chance to beat it.
    """
    most = space.cost(focus).changes if settled else len(space.knobs)
    start, near = space.place(space.start), space.place(focus)
    moves = [
        (at, place)
        for at, knob in enumerate(space.knobs)
        for place in _places(len(knob.values), near[at], curves.tried[at])
    ]
    # From the start come the fewest changes; from the focus, what the model knows best.
    layers = [
        *_layers(gauge, curves, np.array(start), moves, most),
        *_layers(gauge, curves, np.array(near), moves, _MOVES_FROM_FOCUS),
    ]
    places, values = map(np.concatenate, zip(*layers, strict=True))
    worst = gauge.excess(values).max(axis=1)

    def point(row: int) -> Point:
        return tuple(knob.values[at] for knob, at in zip(space.knobs, places[row], strict=True))

    hits = np.flatnonzero(worst <= 0).tolist()
    yield from map(point, sorted(hits, key=lambda row: (space.cost(point(row)), worst[row])))
    order = np.argsort(shortfall(gauge, values, (places != start).sum(axis=1)), kind="stable")
    yield from (point(row) for row in order if worst[row] <= _NEAR_MISS or not settled)


def _layers(
    gauge: Gauge, curves: Curves, root: Numbers, moves: list[tuple[int, int]], most: int
) -> Iterator[Layer]:
    """A move gives a knob another position. Each layer is the best of one more."""
    effects = [curve - curve[at] for curve, at in zip(curves.effects, root, strict=True)]
    values = curves.base + sum(curve[at] for curve, at in zip(curves.effects, root, strict=True))
    yield (layer := Layer(root[None], values[None]))
    moves = [(knob, place) for knob, place in moves if place != root[knob]]
    if not moves:
        return
    knobs, places = np.array(moves).T
    steps = np.stack([effects[knob][place] for knob, place in moves])
    width = min(max(_WORK // steps.size, _NARROWEST), _WIDEST)
    for depth in range(1, min(most, len(set(knobs))) + 1):
        misfit = _misfit(gauge, layer.values, steps)
        misfit[(layer.places != root)[:, knobs]] = np.inf
        # A point is reached once for each order of its moves.
        parents, chosen = np.divmod(_lowest(misfit.ravel(), width * min(depth, 4)), len(moves))
        reached = layer.places[parents]
        reached[np.arange(len(chosen)), knobs[chosen]] = places[chosen]
        firsts = {row.tobytes(): at for at, row in reversed(list(enumerate(reached)))}
        kept = sorted(firsts.values())[:width]
        yield (layer := Layer(reached[kept], layer.values[parents[kept]] + steps[chosen[kept]]))
        if (gauge.excess(layer.values).max(axis=1) <= 0).sum() > len(kept) / 2:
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
    last = min(count, len(scores)) - 1
    within = np.flatnonzero((scores <= np.partition(scores, last)[last]) & np.isfinite(scores))
    return within[np.argsort(scores[within], kind="stable")[:count]]
