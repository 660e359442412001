"""The rule sets that `tune` may choose from: a value for each knob, within what is to be kept."""

import copy
import operator
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from ..._base.mistakes import Mistake
from ..._game.rules import Rules
from ..._game.tables.paths import Change, Location, applied, places_of
from ..._play.keep import Condition, Term, value_of
from ..._play.variants import Knob

# A large change is not worth refining by less than one part in this many.
_GRAIN = 40

Point = tuple[Any, ...]
"""One value for each knob."""
_Positions = NDArray[np.integer]


class Cost(NamedTuple):
    """How far a point is from the designer's rules. Fewer changes win, then smaller ones."""

    changes: int
    size: int


class _Operand(NamedTuple):
    knob: int | None
    """The one that it follows. Without any, it has a single value."""
    values: NDArray[Any]

    def at(self, points: _Positions) -> NDArray[Any]:
        """Its value at each point, as a column."""
        return self.values[None] if self.knob is None else self.values[points[:, [self.knob]]]


class _Tie(NamedTuple):
    """A condition in terms of knobs, which can be tried without building the rules."""

    left: _Operand
    test: Callable[[Any, Any], Any]
    right: _Operand


class Space:
    def __init__(
        self,
        rules: Rules,
        knobs: Sequence[Knob],
        kept: Sequence[Condition],
        seated: Collection[str],
        unplayable: Callable[[Rules], list[Mistake]],
    ) -> None:
        """`unplayable` says why valid rules do not suit the experiment's tables or bots."""
        self.knobs = [
            knob._replace(values=tuple(sorted(knob.values))) if is_number(knob) else knob
            for knob in knobs
        ]
        self.free = {
            at: knob
            for at, knob in enumerate(self.knobs)
            if knob.key[0] != "characters" or knob.key[1] in seated
        }
        """The knobs that can make a difference to the games, by position."""
        self.original: Point = tuple(knob.current for knob in self.knobs)
        self._rules, self._kept, self._unplayable = rules, kept, unplayable
        self._ties = list(self._tied()) if kept else []
        self.has_equals = any(tie.test is operator.eq for tie in self._ties)
        """Values that are kept equal can only move through points that break that for a while."""
        self._ways: list[list[int]] = []
        self._broken: dict[Point, Condition | None] = {}
        self.start = _nearest(self.knobs, self._ties)
        """The original, with the values moved that lie outside their range or break `keep`."""

    def unlike(self, point: Point) -> Self:
        """Only the points that leave alone at least half of the knobs which this one moves."""
        space = copy.copy(self)
        space._ways = [*self._ways, [at for at in self.free if point[at] != self.start[at]]]
        return space

    def place(self, point: Point) -> list[int]:
        """The position of each value among those of its knob."""
        return [knob.values.index(value) for knob, value in zip(self.knobs, point, strict=True)]

    def changed(self, point: Point) -> list[int]:
        """The positions of the knobs that differ from the original."""
        return [at for at, value in enumerate(point) if value != self.original[at]]

    def cost(self, point: Point) -> Cost:
        return Cost(len(self.changed(point)), sum(map(distance, self.original, point)))

    def rules(self, point: Point) -> Rules:
        """Of a valid point."""
        return self._applied(point, [])

    def mistakes(self, point: Point) -> list[Mistake]:
        """Values that are each allowed may still conflict, as a small deck does with big hands."""
        found: list[Mistake] = []
        rules = self._applied(point, found)
        return found or self._unplayable(rules)

    def broken(self, point: Point) -> Condition | None:
        """The first condition of `keep` that it breaks."""
        if self._kept and point not in self._broken:
            top = places_of(self.rules(point))
            self._broken[point] = next((each for each in self._kept if not each.holds(top)), None)
        return self._broken.get(point)

    def allows(self, point: Point) -> bool:
        """Whether it may be proposed. Other points may still be played, to learn from them."""
        return not self.broken(point) and all(
            2 * sum(point[at] != self.start[at] for at in way) <= len(way) for way in self._ways
        )

    def breaches(self, points: _Positions, knobs: _Positions, places: _Positions) -> _Positions:
        """A quick forecast of `allows`: how many conditions are broken, by (point, move).

        `points` holds places by (point, knob). A move gives one of `knobs` one of `places`.
        """
        count = np.zeros((len(points), len(knobs)), np.int16)
        standing = np.zeros((len(points), 1), np.int16)
        for left, test, right in self._ties:
            one, other = left.at(points), right.at(points)
            standing += (broken := ~test(one, other))
            # Only the moves of its own two knobs can break or mend a tie.
            moves = knobs == left.knob
            count[:, moves] += 1 * ~test(left.values[places[moves]], other) - broken
            moves = knobs == right.knob
            count[:, moves] += 1 * ~test(one, right.values[places[moves]]) - broken
        start = np.array(self.place(self.start))
        for way in self._ways:
            used = (points[:, way] != start[way]).sum(axis=1, keepdims=True, dtype=np.int16)
            moves = np.isin(knobs, way)
            was, becomes = (points != start)[:, knobs[moves]], (places != start[knobs])[moves]
            count[:, moves] += used - was + becomes > len(way) // 2
            count[:, ~moves] += used > len(way) // 2
        return count + standing

    def grains(self, point: Point) -> list[int]:
        """For each knob, how far its value can move and still be as good as the same."""
        return [
            min(distance(start, value), distance(0, value)) // _GRAIN
            for start, value in zip(self.start, point, strict=True)
        ]

    def retreats(self, point: Point) -> Iterator[Point]:
        """The point with one of its changes undone, or made one step smaller."""
        grains = self.grains(point)
        for at in self.changed(point):
            knob, start = self.knobs[at], self.start[at]
            reach = distance(start, point[at]) - grains[at]
            between = [
                value for value in by_distance(knob, point[at]) if distance(start, value) < reach
            ]
            yield from (moved(point, at, value) for value in dict.fromkeys([start, *between[:1]]))

    def _applied(self, point: Point, mistakes: list[Mistake]) -> Rules:
        changes = [
            Change(Location(knob.key, None, knob.current), value, ("tune", "vary", knob.path))
            for knob, value in zip(self.knobs, point, strict=True)
            if value != knob.current
        ]
        return applied(self._rules, changes, mistakes)

    def _tied(self) -> Iterator[_Tie]:
        """A character's number may follow a common one. One that follows two gets no tie."""
        top = places_of(self._rules)
        nudged = [
            places_of(self.rules(moved(self.original, at, by_distance(knob, knob.current)[-1])))
            for at, knob in enumerate(self.knobs)
        ]

        def operand(term: Term) -> _Operand | None:
            value = value_of(term, top)
            match [
                at
                for at, knob in enumerate(self.knobs)
                if knob.key == term or value_of(term, nudged[at]) != value
            ]:
                case [] if value is not None:
                    return _Operand(None, np.array([value]))
                case [at] if is_number(self.knobs[at]):
                    return _Operand(at, np.array(self.knobs[at].values))
            return None

        terms = {term for each in self._kept for term in (each.left, each.right)}
        operands = {term: operand(term) for term in terms}
        for each in self._kept:
            if (left := operands[each.left]) and (right := operands[each.right]):
                yield _Tie(left, each.test, right)


def moved(point: Point, at: int, value: Any) -> Point:
    return (*point[:at], value, *point[at + 1 :])


def is_number(knob: Knob) -> bool:
    """Otherwise its values are mere choices, with no order."""
    return all(type(value) is int for value in knob.values)


def distance(first: Any, second: Any) -> int:
    return abs(first - second) if type(first) is type(second) is int else int(first != second)


def by_distance(knob: Knob, origin: Any) -> list[Any]:
    return sorted(knob.values, key=lambda value: distance(origin, value))


def _nearest(knobs: Sequence[Knob], ties: Sequence[_Tie]) -> Point:
    """Each knob in turn takes the nearest value with which the ties can still hold, if any can."""
    choices = [by_distance(knob, knob.current) for knob in knobs]
    # A knob in many ties goes last, since moving it alone may mend them all.
    involved = Counter(each.knob for tie in ties for each in (tie.left, tie.right))
    for at in sorted(range(len(knobs)), key=involved.__getitem__):
        choices = _narrowed(choices, ties) or choices
        choices[at] = choices[at][:1]
    return tuple(value for (value,) in choices)


def _narrowed(choices: list[list[Any]], ties: Sequence[_Tie]) -> list[list[Any]] | None:
    """Without the values that no choice of the other side suits. None if that leaves nothing."""
    narrowed, before = list(choices), None
    while narrowed != before:
        before = list(narrowed)
        for left, test, right in ties:
            lefts, rights = (
                each.values if each.knob is None else narrowed[each.knob] for each in (left, right)
            )
            if test is operator.eq:
                common = set(lefts) & set(rights)
                suited = [[value for value in side if value in common] for side in (lefts, rights)]
            else:
                left_ends, right_ends = ((min(side), max(side)) for side in (lefts, rights))
                suited = [
                    [value for value in lefts if any(test(value, end) for end in right_ends)],
                    [value for value in rights if any(test(end, value) for end in left_ends)],
                ]
            if not all(suited):
                return None
            for each, values in zip((left, right), suited, strict=True):
                if each.knob is not None:
                    narrowed[each.knob] = values
    return narrowed
