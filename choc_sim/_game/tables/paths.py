"""Follows paths such as "characters.*.defence.6.block" through the rules, and changes them there.

A table of paths, such as [set] or [add], becomes a list of checked `Change`s, which `applied`
turns into new rules.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Annotated, Any, NamedTuple, TypeVar

from ..._base import limits
from ..._base.messages import say, to_say
from ..._base.mistakes import MOST_LISTED, Key, Mistake, MistakesError, dotted
from ..._base.names import fold, nearest, shown, spelling
from ..._base.validation import Section, bare, checked, fields_of, inner
from ..._base.values import EntryName, FrozenTable, whole
from ..language.words import numbers_in, with_number
from .components import KINDS_WITHOUT_AMOUNT, KINDS_WITHOUT_COST, Card, Moments
from .rulebook import Rulebook

SomeRules = TypeVar("SomeRules", bound=Rulebook)

_NumberInSentence = Annotated[int, whole(-limits.AMOUNT, limits.AMOUNT)]
_KINDS_WITHOUT = {"amount": KINDS_WITHOUT_AMOUNT, "cost": KINDS_WITHOUT_COST}
# The keys of a series that say what the dice must show, and those that each of them replaces.
_DICE_KEYS = {"pattern": ("needs",), "faces": (), "needs": ("pattern", "faces")}
_NO_SUCH_ENTRY = {
    "cards": to_say("there is no card {name}. {choices} A new one goes in [add]."),
    "characters": to_say("there is no character {name}. {choices} A new one goes in [add]."),
    "series": to_say("there is no series {name}. {choices} A new one goes in [add]."),
    "tokens": to_say("there is no token {name}. {choices} A new one goes in [add]."),
    "bots": to_say("there is no bot {name}. {choices} A new one goes in [bots]."),
}


@dataclass(frozen=True)
class Location:
    """Something that a path can name, with its type and its present value."""

    key: Key
    kind: Any
    value: Any

    @cached_property
    def children(self) -> dict[str, Location]:
        """By folded name, or by position from 1."""
        entries: Mapping[Any, Any] = {}
        if isinstance(self.value, Section):
            entries = {name: getattr(self.value, name) for name in fields_of(type(self.value))}
        elif isinstance(self.value, tuple):
            entries = dict(enumerate(self.value))
        elif isinstance(self.value, Mapping):
            entries = self.value
        return {fold(dotted((part,))): self._child(part, value) for part, value in entries.items()}

    @property
    def has_parts(self) -> bool:
        return isinstance(self.value, Section | tuple | Mapping)

    def child(self, name: str) -> Location | None:
        return self.children.get(fold(name))

    def starred(self) -> list[Location]:
        """What `*` stands for here."""
        # "power.*" is all the numbers of the power, and one number is no sentence.
        skipped = ("does",) if isinstance(self.value, Section) else ()
        return [child for name, child in self.children.items() if name not in skipped]

    def _child(self, part: str | int, value: Any) -> Location:
        does = part == "does" and isinstance(self.value, Section)
        place = _Sentence if does or isinstance(self.value, Moments) else Location
        return place((*self.key, part), inner(self.kind, part), value)


class _Sentence(Location):
    """An ability. It is a single value, and yet paths go on to each number in it."""

    @cached_property
    def children(self) -> dict[str, Location]:
        return {
            str(at + 1): Location((*self.key, at), _NumberInSentence, word.number)
            for at, word in enumerate(numbers_in(self.value or ""))
        }


class Reach(NamedTuple):
    """Where one key of a table of paths leads."""

    places: Sequence[Location]
    path: tuple[str, ...]
    """The names followed, spelt as the rules spell them, with each `*` kept."""
    rest: Sequence[str]
    """The names that could not be followed."""
    value: Any
    origin: Key
    """Where the user wrote it."""

    def takes_table(self, value: object) -> bool:
        """Whether the value is a table whose keys go on from here."""
        return isinstance(value, Mapping) and all(
            place.has_parts or isinstance(place, _Sentence) for place in self.places
        )

    def dead_end(self) -> Mistake:
        """Why `rest` could not be followed."""
        name = self.rest[0].strip()
        return Mistake(self.origin, self._why_not(name), unknown=name)

    def _why_not(self, name: str) -> str:
        place = self.places[0]
        valid = [dotted(child.key[-1:]) for at in self.places for child in at.children.values()]
        count = max(len(at.children) for at in self.places)
        deeper = _deeper(place, name)
        if isinstance(place, _Sentence) and not count:
            message = to_say("{path} holds no number. Set the whole sentence instead.")
        elif isinstance(place, _Sentence):
            message = to_say("{path} has no number {name}. Its numbers count from 1 to {count}.")
        elif not place.has_parts:
            message = to_say("{path} is a single value, with no {name} inside it.")
        elif isinstance(place.value, tuple):
            message = to_say("{path} has no position {name}. They count from 1 to {count}.")
        elif isinstance(place.value, Mapping) and place.key[-1] in _NO_SUCH_ENTRY:
            message = _NO_SUCH_ENTRY[str(place.key[-1])]
        elif deeper:
            message = to_say("unknown key {name}. {choices} The whole path would be {deeper}.")
        elif isinstance(place.value, Section) and place.key and len(self.places) == 1:
            message = to_say("unknown key {name}. {choices}")
            return say(message, name=shown(name), choices=place.value._choices(name))
        else:
            message = to_say("unknown key {name}. {choices}")
        return say(
            message,
            path=".".join(self.path),
            name=shown(name),
            count=count,
            choices=nearest(name, valid),
            deeper=shown(deeper),
        )


class Change(NamedTuple):
    place: Location
    value: Any
    """Valid for its place, though it may yet conflict with another."""
    origin: Key
    """Where the user wrote it."""


def places_of(rules: Rulebook) -> Location:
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
    return Location((), type(rules), rules._with(characters=characters))


def follow(
    places: Sequence[Location], table: Mapping[str, Any], origin: Key, path: tuple[str, ...] = ()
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


def _longest_name(reach: Reach) -> tuple[int, list[Location]]:
    """A name may hold dots, so it may span several parts of the path, and stand in quotes."""
    places = reach.places
    if "*" in reach.path and (without := _KINDS_WITHOUT.get(fold(reach.rest[0]))):
        places = [
            at for at in places if not (isinstance(at.value, Card) and at.value.kind in without)
        ]
    for used in range(min(len(reach.rest), limits.NAME_LENGTH), 0, -1):
        written = ".".join(reach.rest[:used])
        for name in dict.fromkeys([written, written.strip("\"'")]):
            if found := [child for place in places if (child := place.child(name))]:
                return used, found
    return 0, []


def _deeper(place: Location, name: str) -> str:
    """The whole of a path that skips a level, such as "game.power_cost" for "power_cost"."""
    for child in place.children.values():
        if found := child.children.get(fold(name)):
            return dotted(found.key)
    return ""


def settings(
    places: Sequence[Location], table: Mapping[str, Any], origin: Key, mistakes: list[Mistake]
) -> list[Change]:
    """The changes that a table such as [set] makes. A named path wins over one with `*`."""
    reaches = sorted(follow(places, table, origin), key=_order)
    changes: list[Change] = []
    seen: set[tuple[str, ...]] = set()
    for reach in reaches:
        if len(mistakes) >= MOST_LISTED:
            break
        if reach.rest:
            mistakes.append(reach.dead_end())
        elif reach.path in seen:
            message = say("this path is set twice. Keep one of the two.")
            mistakes.append(Mistake(reach.origin, message))
        else:
            seen.add(reach.path)
            changes += assignments(reach.places, reach.value, reach.origin, mistakes)
    return changes


def _order(reach: Reach) -> tuple[int, bool]:
    """The last change wins. A number comes after its sentence, which would overwrite it."""
    return -reach.path.count("*"), reach.places[0].kind is _NumberInSentence


def assignments(
    places: Sequence[Location], value: Any, origin: Key, mistakes: list[Mistake]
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
    """The new cards, series, characters and tokens of a table such as [add]."""
    entries: dict[Key, tuple[Location, Key]] = {}
    for reach in follow([Location((), type(rules), rules)], table, origin):
        if len(mistakes) >= MOST_LISTED:
            break
        if not reach.rest or not all(isinstance(place.value, Mapping) for place in reach.places):
            mistakes.append(_not_new(reach))
            continue
        for place in reach.places:
            name, keys = _split_entry(reach, inner(place.kind, ""))
            new = Location((*place.key, name), inner(place.kind, ""), {})
            entry, _ = entries.setdefault((*place.key, fold(name)), (new, reach.origin))
            mistakes += _gather(entry.value, keys, reach)
    return [change for entry in entries.values() for change in _addition(*entry, mistakes)]


def applied(rules: SomeRules, changes: Sequence[Change], mistakes: list[Mistake]) -> SomeRules:
    """The changed rules; or the same rules, once the mistakes are added."""
    if not changes:
        return rules
    keys = rules._keys()
    for change in changes:
        if not _put(keys, change, changes):
            message = say(
                "another change gives {path} a sentence without this number. Keep one of the two.",
                path=dotted(change.place.key[:-1]),
            )
            mistakes.append(Mistake(change.origin, message))
            return rules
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
        return _located(mistake, otherwise)
    cause = causes[-1]
    if not isinstance(cause.value, Section):
        message = say("at {value}, {mistake}", value=shown(cause.value), mistake=mistake.message)
        offset = mistake.offset if isinstance(cause.value, str) else None
        return Mistake(cause.origin, message, offset=offset)
    inside = mistake.key[len(cause.place.key) :]
    if inside and not fold(dotted(cause.origin)).endswith(fold(dotted(cause.place.key))):
        return _located(mistake, cause.origin)
    return Mistake((*cause.origin, *inside), mistake.message, offset=mistake.offset)


def _located(mistake: Mistake, origin: Key) -> Mistake:
    message = say("in {path}, {mistake}", path=dotted(mistake.key), mistake=mistake.message)
    return Mistake(origin, message)


def overlap(first: Key, second: Key) -> bool:
    """Whether one key is the other, or lies within it."""
    # A bot's parameters are spelt as the user wrote them, so in any letter case.
    return all(fold(str(a)) == fold(str(b)) for a, b in zip(first, second, strict=False))


def _put(keys: dict[str, Any], change: Change, changes: Sequence[Change]) -> bool:
    """Open only the tables on the way to the change, so that no others are checked again."""
    *way, last = change.place.key
    table: Any = keys
    for part in way:
        known = isinstance(table, list) or part in table
        table[part] = _opened(table[part]) if known else _payout(keys["series"][part])
        parent, table = table, table[part]
    if table is None or isinstance(table, str):
        if int(last) >= len(numbers_in(table or "")):
            return False
        parent[way[-1]] = with_number(table or "", int(last), change.value)
        return True
    table[last] = change.value
    # TOML has no way to remove a key, so a series' new needs drop its pattern, and the reverse.
    if way[-2:-1] == ["series"] and last in _DICE_KEYS and change.value:
        stated = {other.place.key for other in changes}
        table |= {key: None for key in _DICE_KEYS[str(last)] if (*way, key) not in stated}
    return True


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
    return {key: value for key, value in _opened(common).items() if key not in _DICE_KEYS}


def _not_new(reach: Reach) -> Mistake:
    if reach.rest and not reach.path:
        return reach.dead_end()
    if not reach.rest and isinstance(reach.places[0].value, Mapping):
        return Mistake(
            reach.origin, say("{value} is not a table of new entries.", value=shown(reach.value))
        )
    existing = ".".join(reach.path[: 4 if reach.path[2:3] == ("series",) else 2])
    message = say(
        "{path} exists already: change it in [set]. Only new cards, series, characters and tokens "
        "can be added.",
        path=existing,
    )
    return Mistake(reach.origin[:2], message)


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
        yield Mistake(
            reach.origin, say("{value} is not allowed. It must be a table.", value=shown(value))
        )
    elif not _merge(entry, value):
        yield Mistake(reach.origin, say("this path is given twice. Keep one of the two."))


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


def _addition(entry: Location, origin: Key, mistakes: list[Mistake]) -> list[Change]:
    if len(mistakes) >= MOST_LISTED or not checked(EntryName, entry.key[-1], origin, mistakes):
        return []
    return assignments([entry], entry.value, origin, mistakes)
