"""What changed between two versions of the rules, by path and in a designer's words."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from ..._base.messages import say, to_say
from ..._base.mistakes import Key
from ..._base.names import as_toml
from ..._base.validation import Section
from ..language.words import numbers_in, words_of
from ..tables.paths import Location, places_of
from ..tables.rulebook import Rulebook
from .path_names import name_of

_NOT_PLAYED = ("name", "assumed", "approximate")
_ADDED = {
    "characters": to_say("new character: {name}"),
    "cards": to_say("new card: {name}"),
    "series": to_say("new series: {name}"),
    "tokens": to_say("new token: {name}"),
}
_REMOVED = {
    "characters": to_say("removed character: {name}"),
    "cards": to_say("removed card: {name}"),
    "series": to_say("removed series: {name}"),
    "tokens": to_say("removed token: {name}"),
}
# Their order settles ties, which of two abilities runs first, and which card a draw gives.
_REORDERED = {
    "cards": to_say("the cards are listed in another order"),
    "series": to_say("the series are listed in another order"),
    "tokens": to_say("the tokens are listed in another order"),
}


class Difference(NamedTuple):
    """A value is None where a version lacks it, and a dict for a whole card or the like."""

    key: Key
    before: Any
    after: Any

    def by_number(self) -> list["Difference"]:
        """One for each changed number, if this is an ability whose words are the same."""
        is_ability = self.key[-1] == "does" or self.key[-2:-1] == ("on",)
        texts = isinstance(self.before, str) and isinstance(self.after, str)
        if not (is_ability and texts and _wording(self.before) == _wording(self.after)):
            return [self]
        pairs = zip(numbers_in(self.before), numbers_in(self.after), strict=True)
        return [
            Difference((*self.key, at), old.number, new.number)
            for at, (old, new) in enumerate(pairs)
            if old.number != new.number
        ]

    def in_words(self, rules: Rulebook) -> str:
        match self.key, self.before, self.after:
            case [str(table)], _, _:
                return say(_REORDERED[table])
            case [str(table), name], None, Mapping():
                return say(_ADDED[table], name=name)
            case [str(table), name], Mapping(), None:
                return say(_REMOVED[table], name=name)
            case ["characters", owner, "series", name], None, Mapping():
                return say("new series for {owner}: {name}", owner=owner, name=name)
            case ["characters", owner, "series", name], Mapping(), None:
                return say("removed series of {owner}: {name}", owner=owner, name=name)
        return say(
            "{name}: {before} → {after}",
            name=name_of(self.key, rules),
            before=_told(self.before),
            after=_told(self.after),
        )


def differences(before: Rulebook, after: Rulebook) -> list[Difference]:
    """All that can change a game. What a character takes from the common rules is listed once."""
    unedited = after._with(characters=before.characters)
    old, inherited, new = map(places_of, (before, unedited, after))
    found: list[Difference] = []
    for name, table in new.children.items():
        if name not in _NOT_PLAYED:
            base = (inherited if name == "characters" else old).children[name]
            found += _between(base, table, old.children[name], before, after)
            found += _reordering(base, table) if name in _REORDERED else ()
    return [each for each in found if each.by_number()]


def _between(
    base: Location, new: Location, old: Location, before: Rulebook, after: Rulebook
) -> Iterator[Difference]:
    """Where `new` differs from `base`, with the values that `old` has there."""
    if base.value == new.value:
        return
    if not (base.has_parts and new.has_parts) or new.key[-1] == "faces":
        yield Difference(new.key, old.value, new.value)
        return
    for name, child in new.children.items():
        if isinstance(new.value, Section) and name in _NOT_PLAYED:
            continue
        if was := base.children.get(name):
            yield from _between(was, child, old.children.get(name, was), before, after)
        else:
            yield Difference(child.key, None, _as_written(child, after))
    for name, child in base.children.items():
        if name not in new.children:
            yield Difference(child.key, _as_written(child, before), None)


def _reordering(old: Location, new: Location) -> list[Difference]:
    kept = [
        [child.key[-1] for name, child in one.children.items() if name in other.children]
        for one, other in ((old, new), (new, old))
    ]
    is_same = list(map(old.child, map(str, kept[0]))) == list(map(old.child, map(str, kept[1])))
    return [] if is_same else [Difference(new.key, *kept)]


def _as_written(entry: Location, rules: Rulebook) -> dict[str, Any]:
    """A character has only its own keys, without what it takes from the common rules."""
    is_character = entry.key[:-1] == ("characters",)
    section = rules.characters[str(entry.key[-1])] if is_character else entry.value
    keys: dict[str, Any] = section.model_dump(mode="json", exclude_defaults=True)
    return keys


def _wording(sentence: str) -> list[str]:
    return ["" if word.kind == "NUMBER" else word.text for word in words_of(sentence)]


def _told(value: object) -> str:
    if isinstance(value, bool):
        return say("yes") if value else say("no")
    return say("none") if value is None else as_toml(value)
