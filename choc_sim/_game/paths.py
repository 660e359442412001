"""Turns tables of paths into checked changes, and applies them to rules.

Follows paths such as "characters.*.defence.6.block" through the rules.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple, TypeVar

from .._base import limits
from .._base.mistakes import MOST_LISTED, Key, Mistake, MistakesError, dotted
from .._base.names import fold, nearest, shown, spelling
from .._base.validation import Section, bare, checked, fields_of, inner
from .._base.values import EntryName, FrozenTable
from .components import KINDS_WITHOUT_AMOUNT, Card
from .rulebook import Rulebook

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
        skipped = ("does",) if isinstance(self.value, Section) else ()
        return [child for name, child in self.children.items() if name not in skipped]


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


def places_of(rules: Rulebook) -> Place:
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
    for used in range(min(len(reach.rest), limits.NAME_LENGTH), 0, -1):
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


SomeRules = TypeVar("SomeRules", bound=Rulebook)


class Change(NamedTuple):
    place: Place
    value: Any
    """Valid for its place, though it may yet conflict with another."""
    origin: Key
    """Where the user wrote it."""


def settings(
    places: Sequence[Place], table: Mapping[str, Any], origin: Key, mistakes: list[Mistake]
) -> list[Change]:
    """The changes that a table such as [set] makes. A named path wins over one with `*`."""
    reaches = sorted(follow(places, table, origin), key=lambda reach: -reach.path.count("*"))
    changes: list[Change] = []
    seen: set[tuple[str, ...]] = set()
    for reach in reaches:
        if len(mistakes) >= MOST_LISTED:
            break
        if reach.rest:
            mistakes.append(reach.dead_end())
        elif reach.path in seen:
            mistakes.append(Mistake(reach.origin, "this path is set twice. Keep one of the two."))
        else:
            seen.add(reach.path)
            changes += assignments(reach.places, reach.value, reach.origin, mistakes)
    return changes


def assignments(
    places: Sequence[Place], value: Any, origin: Key, mistakes: list[Mistake]
) -> list[Change]:
    """The changes that put the value in each of the places."""
    before = len(mistakes)
    kinds = {id(place.kind): place.kind for place in places}
    read = {at: checked(kind, value, origin, mistakes) for at, kind in kinds.items()}
    if len(mistakes) > before:
        return []
    return [Change(place, read[id(place.kind)], origin) for place in places]


def additions(
    rules: Rulebook, table: Mapping[str, Any], origin: Key, mistakes: list[Mistake]
) -> list[Change]:
    """The new cards, series and characters of a table such as [add]."""
    entries: dict[Key, tuple[Place, Key]] = {}
    for reach in follow([Place((), type(rules), rules)], table, origin):
        if len(mistakes) >= MOST_LISTED:
            break
        if not reach.rest or not all(isinstance(place.value, Mapping) for place in reach.places):
            mistakes.append(_not_new(reach))
            continue
        for place in reach.places:
            name, keys = _split_entry(reach, inner(place.kind, ""))
            new = Place((*place.key, name), inner(place.kind, ""), {})
            entry, _ = entries.setdefault((*place.key, fold(name)), (new, reach.origin))
            mistakes += _gather(entry.value, keys, reach)
    return [change for entry in entries.values() for change in _addition(*entry, mistakes)]


def applied(rules: SomeRules, changes: Sequence[Change], mistakes: list[Mistake]) -> SomeRules:
    """The changed rules; or the same rules, once the mistakes are added."""
    if not changes:
        return rules
    # Only the tables on the way to a change are opened, and so checked again.
    keys = rules._keys()
    for change in changes:
        table: Any = keys
        for part in change.place.key[:-1]:
            known = isinstance(table, list) or part in table
            table[part] = _opened(table[part]) if known else _payout(keys["series"][part])
            table = table[part]
        table[change.place.key[-1]] = change.value
    try:
        return rules._from_plain(keys)
    except MistakesError as error:
        mistakes += [blamed(mistake, changes, changes[-1].origin) for mistake in error.mistakes]
        return rules


def blamed(mistake: Mistake, changes: Sequence[Change], otherwise: Key) -> Mistake:
    """A mistake in changed rules, put where the user wrote the change that most likely made it."""
    causes = [
        change
        for change in changes
        if overlap(change.place.key, mistake.key)
        or (mistake.key == ("cards",) and change.place.key == ("game", "hand_size"))
    ]
    if not causes:
        return Mistake(otherwise, f"in {dotted(mistake.key)}, {mistake.message}")
    cause = causes[-1]
    value = "" if isinstance(cause.value, Section) else f"at {shown(cause.value)}, "
    return Mistake(cause.origin, value + mistake.message)


def overlap(first: Key, second: Key) -> bool:
    """Whether one key is the other, or lies within it."""
    # A bot's parameters are spelt as the user wrote them, so in any letter case.
    return all(fold(str(a)) == fold(str(b)) for a, b in zip(first, second, strict=False))


def _opened(value: Any) -> Any:
    """The value as a dict or a list of this copy's own."""
    if isinstance(value, Section):
        given = value.model_fields_set
        entries = vars(value).items()
        # A number that was left out stays out, so that a card's missing amount is still noticed.
        return {name: entry for name, entry in entries if name in given or type(entry) is not int}
    if isinstance(value, FrozenTable):
        return dict(value)
    return list(value) if isinstance(value, tuple) else value


def _payout(common: Any) -> dict[str, Any]:
    """A character's own entry for a series starts from what the common board pays."""
    return {
        key: value
        for key, value in _opened(common).items()
        if key not in ("pattern", "faces", "needs")
    }


def _not_new(reach: Reach) -> Mistake:
    if reach.rest and not reach.path:
        return reach.dead_end()
    if not reach.rest and isinstance(reach.places[0].value, Mapping):
        return Mistake(reach.origin, f"{shown(reach.value)} is not a table of new entries.")
    existing = ".".join(reach.path[: 4 if reach.path[2:3] == ("series",) else 2])
    return Mistake(
        reach.origin[:2],
        f"{existing} exists already: change it in [set]. Only new cards, series and characters "
        "can be added.",
    )


def _split_entry(reach: Reach, kind: Any) -> tuple[str, Sequence[str]]:
    """The new name, which may hold dots, and the keys that follow it in the path."""
    rest = reach.rest
    keys = (at for at in range(1, len(rest)) if fold(rest[at]) in fields_of(bare(kind)))
    end = next(keys, len(rest) if isinstance(reach.value, Mapping) else max(len(rest) - 1, 1))
    return ".".join(rest[:end]).strip(), rest[end:]


def _gather(entry: dict[str, Any], keys: Iterable[str], reach: Reach) -> Iterator[Mistake]:
    """Merge into a new entry, whose keys may come from several paths."""
    value = reach.value
    for key in reversed(list(keys)):
        value = {key: value}
    if not isinstance(value, Mapping):
        yield Mistake(reach.origin, f"{shown(value)} is not allowed. It must be a table.")
    elif not _merge(entry, value):
        yield Mistake(reach.origin, "this path is given twice. Keep one of the two.")


def _merge(into: dict[str, Any], table: Mapping[str, Any]) -> bool:
    for written, value in table.items():
        if (key := spelling(written, into)) is None:
            into[written] = value
        elif isinstance(into[key], Mapping) and isinstance(value, Mapping):
            into[key] = dict(into[key])
            if not _merge(into[key], value):
                return False
        else:
            return False
    return True


def _addition(entry: Place, origin: Key, mistakes: list[Mistake]) -> list[Change]:
    if len(mistakes) >= MOST_LISTED or not checked(EntryName, entry.key[-1], origin, mistakes):
        return []
    return assignments([entry], entry.value, origin, mistakes)
