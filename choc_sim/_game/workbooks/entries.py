"""Rules as the rows of sheets: each thing is a flat table of values, by their paths within it."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from pydantic import BaseModel

from ..._base.mistakes import Key
from ..._base.names import fold
from ..._base.spreadsheets.cells import Value
from ..language.words import words_of
from ..tables.components import KINDS_WITHOUT_AMOUNT, Card
from ..tables.rulebook import Rulebook
from . import TABLES, forms
from .layouts import NAME, OWNER, Column

Values = dict[Key, Any]

KIND_AS_SENTENCE = {
    "attack": "deal {}",
    "heal": "gain {} life",
    "mana": "gain {} mana",
    "drain": "foe loses {} mana",
    "steal": "steal {} mana",
}


def entries_of(rules: Rulebook, table: str) -> dict[Key, BaseModel]:
    """The things on one sheet, by their keys in the rules. The game's has one: the rules."""
    if table == "game":
        return {(): rules}
    entries: dict[Key, BaseModel] = {
        (table, name): each for name, each in getattr(rules, table).items()
    }
    if table == "series":
        for owner, character in rules.characters.items():
            entries |= {
                ("characters", owner, table, name): each for name, each in character.series.items()
            }
    return entries


def folded(key: Key) -> Key:
    """Equal for two spellings of one key."""
    return tuple(fold(part) if isinstance(part, str) else part for part in key)


def names_in(key: Key) -> Values:
    """What the columns that name a thing hold."""
    return ({NAME: key[-1]} if key else {}) | ({OWNER: key[1]} if len(key) > 2 else {})


def values_of(entry: BaseModel, *, stated: bool = False) -> Values:
    """All of them, or only those that a file must state. Things within it are left out."""
    values = dict(_fields(entry, (), stated))
    if (
        isinstance(entry, Card)
        and not entry.does
        and entry.kind not in (*KINDS_WITHOUT_AMOUNT, "special")
    ):
        values["amount",] = entry.amount
    return values


def _fields(section: BaseModel, path: Key, stated: bool) -> Iterator[tuple[Key, Any]]:
    for name, field in type(section).model_fields.items():
        value = getattr(section, name)
        if isinstance(value, BaseModel):
            yield from _fields(value, (*path, name), stated)
        elif name == "defence":
            for at, face in enumerate(value):
                yield from _fields(face, (*path, name, at), stated)
        elif name not in TABLES and not (stated and value == field.default):
            yield (*path, name), value


def flattened(value: Any, path: Key) -> Values:
    if not isinstance(value, Mapping):
        return {} if value is None else {path: value}
    return {at: each for key in value for at, each in flattened(value[key], (*path, key)).items()}


def nested(values: Mapping[Key, Any]) -> dict[Any, Any]:
    tree: dict[Any, Any] = {}
    for (*way, last), value in values.items():
        branch = tree
        for part in way:
            branch = branch.setdefault(part, {})
        branch[last] = value
    return tree


def cell_value(column: Column, paths: Iterable[Key], values: Values) -> Value | None:
    """What a cell must hold to give these of a thing's values."""
    depth = len(column.path)
    within = {path[depth:]: values.get(path) for path in paths}
    value = within[()] if () in within else nested(within)
    if value is None:
        return None
    if column.path == ("does",) and restates_kind(values):
        return forms.quoted(values[column.path])
    written = column.form.write(value)
    return None if written == "" else written


def restates_kind(card: Values) -> bool:
    """Whether a card's effect opens with just what its kind and amount do already."""
    kind, amount, does = (card.get((key,)) for key in ("kind", "amount", "does"))
    if not (amount and does and kind in KIND_AS_SENTENCE):
        return False
    opening = _gist(KIND_AS_SENTENCE[kind].format(amount))
    return _gist(f"{does};")[: len(opening) + 1] in ([*opening, ";"], [*opening, ","])


def _gist(sentence: str) -> list[str]:
    return [
        word.text if word.kind == "NUMBER" else word.noun or word.kind
        for word in words_of(sentence)
    ]
