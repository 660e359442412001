"""An experiment's variants: the named ones, crossed with the sweep, each with checked rules."""

import math
from collections import ChainMap
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from typing import Any, NamedTuple

from pydantic import JsonValue

from .._base import limits
from .._base.messages import say
from .._base.mistakes import MOST_LISTED, Key, Mistake, dotted
from .._base.names import as_toml, fold, shown, spelling
from .._base.validation import checked
from .._base.values import Text, as_number
from .._game.rules import Rules
from .._game.tables.abilities import ability_mistakes
from .._game.tables.conflicts import deck_conflicts
from .._game.tables.paths import (
    Change,
    Location,
    Reach,
    applied,
    assignments,
    blamed,
    follow,
    overlap,
    settings,
)
from .experiment_file import Range

BASELINE = "baseline"
# A character's own series depend on the common ones, so these tables change together.
_BOARDS: tuple[str, ...] = ("series", "characters")

BotKeys = Mapping[str, Any]
"""A [bots] entry: its strategy and its parameters."""


class SweptValue(NamedTuple):
    """One value of a swept path."""

    label: Any
    """For the tables: the value, or its text if it is a list or a table."""
    changes: Sequence[Change]


class Axis(NamedTuple):
    path: str
    values: Sequence[SweptValue]
    targets: Mapping[Key, Change]
    """All that any of its values changes."""


class Knob(NamedTuple):
    """One value that `tune` may change."""

    path: str
    """Without `*`; fit for `Rules.changed`."""
    key: Key
    """The same as names, and list positions counted from 0."""
    values: tuple[Any, ...]
    """What it may become, in the order given."""
    current: Any
    """What it is now: the common value, if a character has none of its own."""


class VariantOutline(NamedTuple):
    """A variant whose bots are not loaded yet."""

    name: str
    family: str
    point: Sequence[SweptValue]
    """Its value on each axis of the sweep."""
    changes: Sequence[Change]
    rules: Rules
    bots: Mapping[str, BotKeys]


class Grounds(NamedTuple):
    """A rules file after `add` and `set`, on which variants are built."""

    base: VariantOutline
    top: Location
    axes: Sequence[Axis]


class Family(NamedTuple):
    """The baseline or a named variant, which is played at every point of the sweep."""

    name: str
    changes: Sequence[Change]
    grounds: Grounds


def swept_axes(
    top: Location, sweep: Mapping[str, Any], families: int, mistakes: list[Mistake]
) -> list[Axis]:
    """The swept paths. None of their values is looked at if they make too many variants."""
    swept = list(_listed(top, sweep, ("sweep",), mistakes))
    if len(swept) > limits.SWEPT_PATHS:
        message = say(
            "{paths:,} paths are too many: the limit is {limit}.",
            paths=len(swept),
            limit=limits.SWEPT_PATHS,
        )
        mistakes.append(Mistake(("sweep",), message))
        return []
    if (count := families * math.prod(len(values) for _, values in swept)) > limits.VARIANTS:
        message = say(
            "{variants} variants are too many: the limit is {limit:,}.",
            variants=shown(count),
            limit=limits.VARIANTS,
        )
        mistakes.append(Mistake(("sweep" if swept else "variants",), message))
        return []
    found: list[Axis] = []
    for reach, values in swept:
        sound = _swept_values(reach, values, mistakes)
        targets = {change.place.key: change for value in sound for change in value.changes}
        if rival := _clash(targets.values(), found):
            message = say(
                "{key} is also swept by {path}. Sweep it once.",
                key=dotted(rival[0].place.key),
                path=rival[1],
            )
            mistakes.append(Mistake(reach.origin, message))
        elif sound:
            found.append(Axis(".".join(reach.path), sound, targets))
    return found


def tuning_knobs(top: Location, vary: Mapping[str, Any], mistakes: list[Mistake]) -> list[Knob]:
    """What [tune.vary] frees. A named path wins over one with `*`."""
    listed = _listed(top, vary, ("tune", "vary"), mistakes)
    found: dict[Key, Knob] = {}
    for reach, values in sorted(listed, key=lambda entry: -entry[0].path.count("*")):
        if any(place.has_parts for place in reach.places):
            message = say("this is a whole table or list. Name a single value inside it.")
            mistakes.append(Mistake(reach.origin, message))
            continue
        # One place of each type is enough to check the values.
        sample = list({id(place.kind): place for place in reach.places}.values())
        labels = tuple(
            value.label for value in _swept_values(reach._replace(places=sample), values, mistakes)
        )
        for place in reach.places:
            found[place.key] = Knob(dotted(place.key), place.key, labels, place.value)
    return list(found.values())


def named_family(
    name: str, paths: Mapping[str, Any], grounds: Grounds, mistakes: list[Mistake]
) -> Family | None:
    changes = settings([grounds.top], paths, ("variants", name), mistakes)
    if fold(name) == BASELINE:
        message = say(
            '"baseline" is the name of the unchanged rules. Choose another, or use [set].'
        )
        mistakes.append(Mistake(("variants", name), message))
    elif rival := _clash(changes, grounds.axes):
        change, path = rival
        message = say(
            "the sweep of {path} would overwrite {key}. "
            "Remove it from this variant, or from the sweep.",
            path=path,
            key=dotted(change.place.key),
        )
        mistakes.append(Mistake(change.origin, message))
    else:
        return Family(name, changes, grounds)
    return None


def crossed_variants(
    families: Sequence[Family], players: int, mistakes: list[Mistake]
) -> Iterator[VariantOutline]:
    """Every family at every point of the sweep, in their order."""
    names, makers = set(), dict[int, _RulesMaker]()
    for family, own, (base, _, swept) in families:
        maker = makers.setdefault(id(base), _RulesMaker(base, players, mistakes))
        for point in map(list, product(*(axis.values for axis in swept))):
            name = _name(family, swept, point)
            if name in names:
                message = say("two variants would be called {name}.", name=shown(name))
                mistakes.append(Mistake(("variants",), message))
            names.add(name)
            changes = [*own, *(change for value in point for change in value.changes)]
            rules = maker.rules([change for change in changes if not is_for_bot(change)])
            bots = changed_bots(base.bots, changes)
            yield VariantOutline(name, family, point, changes, rules, bots)
            if len(mistakes) >= MOST_LISTED:
                return


def with_bots(top: Location, bots: Mapping[str, BotKeys], declared: Iterable[str]) -> Location:
    """The top of the rules, from which paths also reach the bots."""
    return _TopPlace(
        top.key, top.kind, top.value, _BotsPlace(("bots",), BotKeys, bots, [*declared])
    )


def is_for_bot(change: Change) -> bool:
    return change.place.key[0] == "bots"


def changed_bots(bots: Mapping[str, BotKeys], changes: Iterable[Change]) -> Mapping[str, BotKeys]:
    for change in filter(is_for_bot, changes):
        _, name, parameter = map(str, change.place.key)
        keys = {**bots[name], spelling(parameter, bots[name]) or parameter: change.value}
        bots = {**bots, name: keys}
    return bots


class _BotPlace(Location):
    """Only its class knows a bot's parameters, so a path may name any, to be checked later."""

    def child(self, name: str) -> Location | None:
        name = name.strip()
        if not name.isidentifier():
            return None
        key = spelling(name, self.value) or name
        return Location((*self.key, key), Text if key == "strategy" else JsonValue, None)

    def starred(self) -> list[Location]:
        return []


@dataclass(frozen=True)
class _BotsPlace(Location):
    declared: Sequence[str]

    @cached_property
    def children(self) -> dict[str, Location]:
        return {
            fold(name): _BotPlace(("bots", name), BotKeys, keys)
            for name, keys in self.value.items()
        }

    def starred(self) -> list[Location]:
        return [self.children[fold(name)] for name in self.declared]


@dataclass(frozen=True)
class _TopPlace(Location):
    bots: Location

    @cached_property
    def children(self) -> dict[str, Location]:
        return Location(self.key, self.kind, self.value).children | {"bots": self.bots}


def _clash(changes: Collection[Change], swept: Sequence[Axis]) -> tuple[Change, str] | None:
    """The first of the changes that touches something swept, and the path that sweeps it."""
    for axis in swept:
        for change in changes:
            if any(overlap(change.place.key, key) for key in axis.targets):
                return change, axis.path
    return None


def _listed(
    top: Location, table: Mapping[str, Any], origin: Key, mistakes: list[Mistake]
) -> Iterator[tuple[Reach, Sequence[Any]]]:
    for reach in follow([top], table, origin):
        if len(mistakes) >= MOST_LISTED:
            return
        if reach.rest:
            mistakes.append(reach.dead_end())
        elif values := _values(reach, mistakes):
            yield reach, values


def _values(reach: Reach, mistakes: list[Mistake]) -> Sequence[Any]:
    values = reach.value
    if isinstance(values, Mapping):
        if not (span := checked(Range, values, reach.origin, mistakes)):
            return []
        values = range(span.min, span.max + 1, span.step)
    if not isinstance(values, list | range) or not values:
        problem = say(
            "{value} is not allowed. It must be a list of values, [3, 4, 5], or "
            "{{ min = 3, max = 5 }}.",
            value=shown(reach.value),
        )
    elif values[limits.VARIANTS :]:
        problem = say(
            "{value} has too many values: the limit is {limit:,}.",
            value=shown(reach.value),
            limit=limits.VARIANTS,
        )
    else:
        return values
    mistakes.append(Mistake(reach.origin, problem))
    return []


def _swept_values(reach: Reach, values: Sequence[Any], mistakes: list[Mistake]) -> list[SweptValue]:
    sound: dict[str, SweptValue] = {}
    faulty: list[Mistake] = []
    for value in values:
        before = len(faulty)
        if reach.takes_table(value):
            changes = settings(reach.places, value, reach.origin, faulty)
        else:
            changes = assignments(reach.places, value, reach.origin, faulty)
        if len(faulty) == before:
            swept = SweptValue(_label(value, changes), changes)
            if sound.setdefault(as_toml(swept.label), swept) is not swept:
                message = say("{value} is listed twice. Remove one.", value=shown(value))
                faulty.append(Mistake(reach.origin, message))
        # One range that goes too far would otherwise fill the whole message.
        if len(faulty) >= (1 if isinstance(values, range) else 10):
            break
    mistakes += faulty
    return list(sound.values())


def _label(value: Any, changes: Sequence[Change]) -> Any:
    if isinstance(value, Mapping | list) or value is None:
        return as_toml(value)
    if not is_for_bot(changes[0]):
        return "" if changes[0].value is None else changes[0].value  # An emptied sentence.
    number = as_number(value)
    if number is not None and not abs(number) < limits.SEED:
        return as_toml(number)  # Such as inf and nan, which fit on no axis and in no cell.
    if isinstance(number, float) and number.is_integer():
        return int(number)
    return value if number is None else number


class _RulesMaker:
    """Checks each changed table once, since the points of a sweep share most of them."""

    def __init__(self, base: VariantOutline, players: int, mistakes: list[Mistake]) -> None:
        self._base, self._players, self._mistakes = base, players, mistakes
        self._tables: dict[tuple[int, ...], dict[str, Any]] = {}

    def rules(self, changes: Sequence[Change]) -> Rules:
        groups: dict[tuple[str, ...], tuple[int, ...]] = {}
        for change in changes:
            table = str(change.place.key[0])
            group = _BOARDS if table in _BOARDS else (table,)
            groups[group] = (*groups.get(group, ()), id(change))
        if all(identity in self._tables for identity in groups.values()):
            known = ChainMap(*(self._tables[identity] for identity in groups.values()))
            rules = self._base.rules._with(**known)
            # Tables that each fit may hold too many abilities together.
            for mistake in ability_mistakes(rules):
                self._mistakes.append(blamed(mistake, changes, ("sweep",)))
        else:
            rules = applied(self._base.rules, changes, self._mistakes)
            if rules is self._base.rules:
                return rules
            for group, identity in groups.items():
                self._tables[identity] = {table: getattr(rules, table) for table in group}
        for mistake in deck_conflicts(rules, self._players):
            self._mistakes.append(blamed(mistake, [*self._base.changes, *changes], ("tournament",)))
        return rules


def _name(family: str, swept: Sequence[Axis], point: Sequence[SweptValue]) -> str:
    values = [
        f"{axis.path}={value.label if isinstance(value.label, str) else as_toml(value.label)}"
        for axis, value in zip(swept, point, strict=True)
    ]
    return ", ".join(values if values and family == BASELINE else [family, *values])
