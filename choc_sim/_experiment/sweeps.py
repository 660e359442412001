"""The values that [sweep] and [tune.vary] give to each path."""

import math
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from .. import _limits
from .._files.mistakes import MOST_LISTED, Key, Mistake, dotted
from .._files.sections import checked
from .._files.values import as_number
from .._files.wording import as_toml, shown
from .._rules.changes import Change, assignments, overlap, settings
from .._rules.places import Place, Reach, follow
from .bots import is_for_bot
from .model import Range


class Step(NamedTuple):
    """One value of a swept path."""

    label: Any
    """For the tables: the value, or its text if it is a list or a table."""
    changes: Sequence[Change]


class Axis(NamedTuple):
    path: str
    steps: Sequence[Step]
    targets: Mapping[Key, Change]
    """All that any step changes."""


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


def axes(
    top: Place, sweep: Mapping[str, Any], families: int, mistakes: list[Mistake]
) -> list[Axis]:
    """The swept paths. None of their values is looked at if they make too many variants."""
    swept = list(_listed(top, sweep, ("sweep",), mistakes))
    if len(swept) > _limits.SWEPT_PATHS:
        message = f"{len(swept):,} paths are too many: the limit is {_limits.SWEPT_PATHS}."
        mistakes.append(Mistake(("sweep",), message))
        return []
    if (count := families * math.prod(len(values) for _, values in swept)) > _limits.VARIANTS:
        message = f"{shown(count)} variants are too many: the limit is {_limits.VARIANTS:,}."
        mistakes.append(Mistake(("sweep" if swept else "variants",), message))
        return []
    found: list[Axis] = []
    for reach, values in swept:
        steps = _steps(reach, values, mistakes)
        targets = {change.place.key: change for step in steps for change in step.changes}
        if rival := clash(targets.values(), found):
            message = f"{dotted(rival[0].place.key)} is also swept by {rival[1]}. Sweep it once."
            mistakes.append(Mistake(reach.origin, message))
        elif steps:
            found.append(Axis(".".join(reach.path), steps, targets))
    return found


def knobs(top: Place, vary: Mapping[str, Any], mistakes: list[Mistake]) -> list[Knob]:
    """What [tune.vary] frees. A named path wins over one with `*`."""
    listed = _listed(top, vary, ("tune", "vary"), mistakes)
    found: dict[Key, Knob] = {}
    for reach, values in sorted(listed, key=lambda entry: -entry[0].path.count("*")):
        if any(place.has_parts for place in reach.places):
            message = "this is a whole table or list. Name a single value inside it."
            mistakes.append(Mistake(reach.origin, message))
            continue
        # One place of each type is enough to check the values.
        sample = list({id(place.kind): place for place in reach.places}.values())
        labels = tuple(
            step.label for step in _steps(reach._replace(places=sample), values, mistakes)
        )
        for place in reach.places:
            found[place.key] = Knob(dotted(place.key), place.key, labels, place.value)
    return list(found.values())


def clash(changes: Collection[Change], swept: Sequence[Axis]) -> tuple[Change, str] | None:
    """The first of the changes that touches something swept, and the path that sweeps it."""
    for axis in swept:
        for change in changes:
            if any(overlap(change.place.key, key) for key in axis.targets):
                return change, axis.path
    return None


def _listed(
    top: Place, table: Mapping[str, Any], origin: Key, mistakes: list[Mistake]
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
        problem = "is not allowed. It must be a list of values, [3, 4, 5], or { min = 3, max = 5 }"
    elif values[_limits.VARIANTS :]:
        problem = f"has too many values: the limit is {_limits.VARIANTS:,}"
    else:
        return values
    mistakes.append(Mistake(reach.origin, f"{shown(reach.value)} {problem}."))
    return []


def _steps(reach: Reach, values: Sequence[Any], mistakes: list[Mistake]) -> list[Step]:
    steps: dict[str, Step] = {}
    faulty: list[Mistake] = []
    for value in values:
        before = len(faulty)
        if reach.takes_table(value):
            changes = settings(reach.places, value, reach.origin, faulty)
        else:
            changes = assignments(reach.places, value, reach.origin, faulty)
        if len(faulty) == before:
            step = Step(_label(value, changes), changes)
            if steps.setdefault(as_toml(step.label), step) is not step:
                faulty.append(Mistake(reach.origin, f"{shown(value)} is listed twice. Remove one."))
        # One range that goes too far would otherwise fill the whole message.
        if len(faulty) >= (1 if isinstance(values, range) else 10):
            break
    mistakes += faulty
    return list(steps.values())


def _label(value: Any, changes: Sequence[Change]) -> Any:
    if isinstance(value, Mapping | list) or value is None:
        return as_toml(value)
    if not is_for_bot(changes[0]):
        return changes[0].value
    number = as_number(value)
    if isinstance(number, float) and number.is_integer():
        return int(number)
    return value if number is None else number
