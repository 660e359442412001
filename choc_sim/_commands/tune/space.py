"""The rule sets that a search may choose from."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

from ..._base.mistakes import Mistake
from ..._base.names import as_toml
from ..._game.paths import Change, Place, applied
from ..._game.rules import Rules
from ..._play.variants import Knob

Point = tuple[Any, ...]
"""One value for each knob."""


class Cost(NamedTuple):
    """How far a point is from the designer's rules. Fewer changes win, then smaller ones."""

    changes: int
    size: int


class Space:
    def __init__(
        self, rules: Rules, knobs: Sequence[Knob], unplayable: Callable[[Rules], list[Mistake]]
    ) -> None:
        """`unplayable` says why valid rules do not suit the experiment's tables or bots."""
        self.knobs = [
            knob._replace(values=tuple(sorted(knob.values))) if is_number(knob) else knob
            for knob in knobs
        ]
        self.original: Point = tuple(knob.current for knob in self.knobs)
        self.start: Point = tuple(by_distance(knob, knob.current)[0] for knob in self.knobs)
        """The original, with any value that lies outside its range brought inside."""
        self._rules, self._unplayable = rules, unplayable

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

    def retreats(self, point: Point) -> Iterator[Point]:
        """The point with one of its changes undone, or made one step smaller."""
        for at in self.changed(point):
            knob, start = self.knobs[at], self.start[at]
            reach = distance(start, point[at])
            between = [
                value for value in by_distance(knob, point[at]) if distance(start, value) < reach
            ]
            yield from (moved(point, at, value) for value in dict.fromkeys([start, *between[:1]]))

    def _applied(self, point: Point, mistakes: list[Mistake]) -> Rules:
        changes = [
            Change(Place(knob.key, None, knob.current), value, ("tune", "vary", knob.path))
            for knob, value in zip(self.knobs, point, strict=True)
            if value != knob.current
        ]
        return applied(self._rules, changes, mistakes)


def moved(point: Point, at: int, value: Any) -> Point:
    return (*point[:at], value, *point[at + 1 :])


def is_number(knob: Knob) -> bool:
    """Otherwise its values are mere choices, with no order."""
    return all(type(value) is int for value in knob.values)


def distance(first: Any, second: Any) -> int:
    return abs(first - second) if type(first) is type(second) is int else int(first != second)


def by_distance(knob: Knob, origin: Any) -> list[Any]:
    return sorted(knob.values, key=lambda value: distance(origin, value))


def allowed(knob: Knob) -> str:
    """Its range in words."""
    if is_number(knob) and len(knob.values) > 1:
        return f"{knob.values[0]} to {knob.values[-1]}"
    return " or ".join(map(as_toml, knob.values))
