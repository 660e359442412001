"""Crosses the named variants with the sweep, and checks the rules of every one."""

from collections import ChainMap
from collections.abc import Iterator, Mapping, Sequence
from itertools import product
from typing import Any, NamedTuple

from .._files.mistakes import MOST_LISTED, Mistake, dotted
from .._files.wording import as_toml, fold, shown
from .._rules.changes import Change, applied, blamed, settings
from .._rules.conflicts import deck_conflicts
from .._rules.model import Rules
from .._rules.places import Place
from .bots import BotKeys, changed_bots, is_for_bot
from .sweeps import Axis, Step, clash

BASELINE = "baseline"
# A character's own series depend on the common ones, so these tables change together.
_BOARDS: tuple[str, ...] = ("series", "characters")


class Draft(NamedTuple):
    """A variant whose bots are not loaded yet."""

    name: str
    family: str
    steps: Sequence[Step]
    """Its point of the sweep."""
    changes: Sequence[Change]
    rules: Rules
    bots: Mapping[str, BotKeys]


def families(
    top: Place, variants: Mapping[str, Any], swept: Sequence[Axis], mistakes: list[Mistake]
) -> dict[str, list[Change]]:
    """The changes of the baseline, which are none, and of each named variant."""
    found: dict[str, list[Change]] = {BASELINE: []}
    for name, table in variants.items():
        changes = settings([top], table, ("variants", name), mistakes)
        if fold(name) == BASELINE:
            message = '"baseline" is the name of the unchanged rules. Choose another, or use [set].'
            mistakes.append(Mistake(("variants", name), message))
        elif rival := clash(changes, swept):
            change, path = rival
            message = (
                f"the sweep of {path} would overwrite {dotted(change.place.key)}. "
                "Remove it from this variant, or from the sweep."
            )
            mistakes.append(Mistake(change.origin, message))
        else:
            found[name] = changes
    return found


def drafts(
    base: Draft,
    named: Mapping[str, Sequence[Change]],
    swept: Sequence[Axis],
    players: int,
    mistakes: list[Mistake],
) -> Iterator[Draft]:
    """Every family at every point of the sweep, the baseline first."""
    names = set()
    maker = _RulesMaker(base, players, mistakes)
    for (family, own), *steps in product(named.items(), *(axis.steps for axis in swept)):
        name = _name(family, swept, steps)
        if name in names:
            mistakes.append(Mistake(("variants",), f"two variants would be called {shown(name)}."))
        names.add(name)
        changes = [*own, *(change for step in steps for change in step.changes)]
        rules = maker.rules([change for change in changes if not is_for_bot(change)])
        yield Draft(name, family, steps, changes, rules, changed_bots(base.bots, changes))
        if len(mistakes) >= MOST_LISTED:
            return


class _RulesMaker:
    """Checks each changed table once, since the points of a sweep share most of them."""

    def __init__(self, base: Draft, players: int, mistakes: list[Mistake]) -> None:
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
        else:
            rules = applied(self._base.rules, changes, self._mistakes)
            if rules is self._base.rules:
                return rules
            for group, identity in groups.items():
                self._tables[identity] = {table: getattr(rules, table) for table in group}
        for mistake in deck_conflicts(rules, self._players):
            self._mistakes.append(blamed(mistake, [*self._base.changes, *changes], ("tournament",)))
        return rules


def _name(family: str, swept: Sequence[Axis], steps: Sequence[Step]) -> str:
    values = [
        f"{axis.path}={step.label if isinstance(step.label, str) else as_toml(step.label)}"
        for axis, step in zip(swept, steps, strict=True)
    ]
    return ", ".join(values if values and family == BASELINE else [family, *values])
