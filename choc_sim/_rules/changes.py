"""Turns tables of paths into checked changes, and applies them to rules."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from .._files.mistakes import MOST_LISTED, Key, Mistake, MistakesError, dotted
from .._files.sections import Section, bare, checked, fields_of, inner
from .._files.values import EntryName, FrozenTable
from .._files.wording import fold, shown, spelling
from .places import Place, Reach, follow

if TYPE_CHECKING:
    from .model import Rules

SomeRules = TypeVar("SomeRules", bound="Rules")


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
    rules: Rules, table: Mapping[str, Any], origin: Key, mistakes: list[Mistake]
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
    return {key: value for key, value in _opened(common).items() if key not in ("pattern", "faces")}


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
