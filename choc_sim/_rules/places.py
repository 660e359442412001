"""Follows paths such as "characters.*.defence.6.block" through the rules."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

from .. import _limits
from .._files.mistakes import Key, Mistake, dotted
from .._files.sections import Section, fields_of, inner
from .._files.wording import fold, nearest, shown
from .sections import KINDS_WITHOUT_AMOUNT, Card

if TYPE_CHECKING:
    from .model import Rules

_NOUNS = {"cards": "card", "characters": "character", "series": "series", "bots": "bot"}


@dataclass(frozen=True)
class Place:
    """Something that a path can name, with its type and its present value."""

    key: Key
    kind: Any
    value: Any

    @cached_property
    def children(self) -> dict[str, Place]:
        """By folded name, or by position from 1."""
        entries: Mapping[Any, Any] = {}
        if isinstance(self.value, Section):
            entries = {name: getattr(self.value, name) for name in fields_of(type(self.value))}
        elif isinstance(self.value, tuple):
            entries = dict(enumerate(self.value))
        elif isinstance(self.value, Mapping):
            entries = self.value
        return {
            fold(dotted((part,))): Place((*self.key, part), inner(self.kind, part), value)
            for part, value in entries.items()
        }

    @property
    def has_parts(self) -> bool:
        return isinstance(self.value, Section | tuple | Mapping)

    def child(self, name: str) -> Place | None:
        return self.children.get(fold(name))

    def starred(self) -> list[Place]:
        """What `*` stands for here."""
        return list(self.children.values())


class Reach(NamedTuple):
    """Where one key of a table of paths leads."""

    places: Sequence[Place]
    path: tuple[str, ...]
    """The names followed, spelt as the rules spell them, with each `*` kept."""
    rest: Sequence[str]
    """The names that could not be followed."""
    value: Any
    origin: Key
    """Where the user wrote it."""

    def takes_table(self, value: object) -> bool:
        """Whether the value is a table whose keys go on from here."""
        return isinstance(value, Mapping) and all(place.has_parts for place in self.places)

    def dead_end(self) -> Mistake:
        """Why `rest` could not be followed."""
        name = self.rest[0].strip()
        return Mistake(self.origin, self._why_not(name), unknown=name)

    def _why_not(self, name: str) -> str:
        place, where, quoted = self.places[0], ".".join(self.path), shown(name)
        if not place.has_parts:
            return f"{where} is a single value, with no {quoted} inside it."
        if isinstance(place.value, tuple):
            return f"{where} has no position {quoted}. They count from 1 to {len(place.value)}."
        valid = [dotted(child.key[-1:]) for at in self.places for child in at.children.values()]
        if isinstance(place.value, Mapping) and (noun := _NOUNS.get(str(place.key[-1]))):
            remedy = f"A new one goes in [{'bots' if noun == 'bot' else 'add'}]."
            return f"there is no {noun} {quoted}. {nearest(name, valid)} {remedy}"
        return f"unknown key {quoted}. {nearest(name, valid)}{_deeper(place, name)}"


def places_of(rules: Rules) -> Place:
    """The top of the rules, in which each character has the values that it plays with."""
    characters = {}
    for name, entry in rules.characters.items():
        played = rules.character(name)
        characters[name] = entry.model_copy(
            update={
                "start_life": played.start_life,
                "power": entry.power.model_copy(update={"cost": played.power_cost}),
                "series": played.series,
            }
        )
    return Place((), type(rules), rules._with(characters=characters))


def follow(
    places: Sequence[Place], table: Mapping[str, Any], origin: Key, path: tuple[str, ...] = ()
) -> Iterator[Reach]:
    """Where each path of the table leads. A table as a value holds further paths."""
    for written, value in table.items():
        reach = _descend(Reach(places, path, written.split("."), value, (*origin, written)))
        if not reach.rest and reach.takes_table(value):
            yield from follow(reach.places, value, reach.origin, reach.path)
        else:
            yield reach


def _descend(reach: Reach) -> Reach:
    while reach.rest:
        if reach.rest[0].strip() == "*":
            used, name = 1, "*"
            found = [child for place in reach.places for child in place.starred()]
        else:
            used, found = _longest_name(reach)
            name = dotted(found[0].key[-1:]) if found else ""
        if not found:
            break
        reach = reach._replace(places=found, path=(*reach.path, name), rest=reach.rest[used:])
    return reach


def _longest_name(reach: Reach) -> tuple[int, list[Place]]:
    """A name may hold dots, so it may span several parts of the path, and stand in quotes."""
    places = reach.places
    if "*" in reach.path and fold(reach.rest[0]) == "amount":
        places = [place for place in places if not _has_no_amount(place.value)]
    for used in range(min(len(reach.rest), _limits.NAME_LENGTH), 0, -1):
        written = ".".join(reach.rest[:used])
        for name in dict.fromkeys([written, written.strip("\"'")]):
            if found := [child for place in places if (child := place.child(name))]:
                return used, found
    return 0, []


def _has_no_amount(value: object) -> bool:
    return isinstance(value, Card) and value.kind in KINDS_WITHOUT_AMOUNT


def _deeper(place: Place, name: str) -> str:
    """A hint for a path that skips a level, such as "power_cost" for "game.power_cost"."""
    for child in place.children.values():
        if found := child.children.get(fold(name)):
            return f" The whole path would be {shown(dotted(found.key))}."
    return ""
