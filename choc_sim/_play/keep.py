"""Reads `keep` of the [tune] table: comparisons between paths, or with numbers."""

import operator
import re
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise, product
from typing import Any, NamedTuple

from .._base import limits
from .._base.messages import say
from .._base.mistakes import Key, Mistake, dotted
from .._base.names import shown
from .._base.values import as_number
from .._game.tables.paths import Location, follow

_TESTS: dict[str, Callable[[Any, Any], Any]] = {
    "<=": operator.le,
    ">=": operator.ge,
    "==": operator.eq,
    "!=": operator.ne,
    "≤": operator.le,
    "≥": operator.ge,
    "<": operator.lt,
    ">": operator.gt,
    "=": operator.eq,
}
# A name that holds a sign stands between quotes, so a sign has an even number of them after it.
_SIGN = re.compile(f'({"|".join(_TESTS)})(?=[^"]*(?:"[^"]*"[^"]*)*$)')
_MOST_PAIRS = 10_000

Term = Key | float
"""A place in the rules, or a number."""


class Condition(NamedTuple):
    """One comparison, without `*`."""

    left: Term
    test: Callable[[Any, Any], Any]
    right: Term
    origin: Key
    """Where the user wrote it."""

    def holds(self, top: Location) -> bool:
        left, right = value_of(self.left, top), value_of(self.right, top)
        return left is not None and right is not None and self.test(left, right)


class _Side(NamedTuple):
    terms: list[Term]
    stars: set[int]
    """The levels of its path at which a `*` stands."""


def value_of(term: Term, top: Location) -> float | None:
    """None if the place is gone, as a number is when its sentence has been replaced."""
    if not isinstance(term, tuple):
        return term
    place: Location | None = top
    for part in term:
        place = place and place.child(dotted((part,)))
    return place.value if place else None


def conditions(top: Location, keep: Sequence[str], mistakes: list[Mistake]) -> list[Condition]:
    """What the comparisons say of the rules whose `places_of` is `top`."""
    return [
        condition
        for at, text in enumerate(keep)
        for condition in _read(top, text, ("tune", "keep", at), mistakes)
    ]


def _read(top: Location, text: str, origin: Key, mistakes: list[Mistake]) -> Iterator[Condition]:
    parts = _SIGN.split(text) if len(text) <= limits.SENTENCE_LENGTH else []
    if len(parts) < 3 or not all(map(str.strip, parts)):
        message = say(
            "{text} is not a comparison. Put <, <=, =, !=, >= or > between two paths, or between "
            "a path and a number, as in {example}.",
            text=shown(text),
            example='"characters.healer.power.heal > characters.*.power.heal"',
        )
        mistakes.append(Mistake(origin, message))
        return
    sides = [_side(top, part.strip(), origin, mistakes) for part in parts[::2]]
    for sign, (left, right) in zip(parts[1::2], pairwise(sides), strict=True):
        if not (left and right):
            continue
        if len(left.terms) * len(right.terms) > _MOST_PAIRS:
            message = say("{text} compares too many values. Use fewer *.", text=shown(text))
            mistakes.append(Mistake(origin, message))
        elif pairs := list(_pairs(left, right)):
            yield from (Condition(one, _TESTS[sign], other, origin) for one, other in pairs)
        else:
            message = say(
                "{text} compares no value of the rules with anything else. Correct or remove it.",
                text=shown(text),
            )
            mistakes.append(Mistake(origin, message))


def _side(top: Location, text: str, origin: Key, mistakes: list[Mistake]) -> _Side | None:
    if (number := as_number(text)) is not None:
        return _Side([number], set())
    (reach,) = follow([top], {text: None}, origin)
    if reach.rest:
        mistakes.append(reach.dead_end()._replace(key=origin))
    elif any(type(place.value) is not int for place in reach.places):
        message = say("{path} is not a number. Only numbers can be compared.", path=shown(text))
        mistakes.append(Mistake(origin, message))
    else:
        stars = {level for level, name in enumerate(reach.path) if name == "*"}
        return _Side([place.key for place in reach.places], stars)
    return None


def _pairs(left: _Side, right: _Side) -> Iterator[tuple[Term, Term]]:
    """A `*` leaves out the name that the other side has there; one on each side is one name."""
    for one, other in product(left.terms, right.terms):
        if isinstance(one, tuple) and isinstance(other, tuple):
            shared = (level for level in left.stars | right.stars if one[:level] == other[:level])
            if one != other and all(
                (one[level] == other[level]) == (level in left.stars & right.stars)
                for level in shared
            ):
                yield one, other
        elif isinstance(one, tuple) or isinstance(other, tuple):
            yield one, other
