"""Rules as TOML, made by editing the designer's own text so that comments and order survive.

tomlkit changes and adds values. Things are renamed, removed and moved in the text itself, because
tomlkit counts the comment above a heading as part of the table before it.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import starmap
from typing import Any, NamedTuple

import tomlkit
from pydantic import BaseModel
from tomlkit.items import InlineTable, Table

from ..._base.mistakes import Key
from ..._base.names import fold, spelling
from ..._base.toml_lexer import definitions, lexemes
from ..workbooks import TABLES
from ..workbooks.entries import folded, values_of
from .renaming import Renamed, surviving

Names = tuple[str, ...]


class _Statement(NamedTuple):
    """A heading, or a key with its value, to the end of its last line."""

    key: Key
    start: int
    end: int


def new_toml(keys: BaseModel | Mapping[str, Any]) -> str:
    return _table((), keys).lstrip()


def edited_toml(
    text: str, before: Mapping[str, Any], after: Mapping[str, Any], renamed: Renamed
) -> str:
    """The text that says `before`, made to say `after`. Each has the top keys of some rules."""
    old_keys = surviving(_things(before), _things(after), renamed)
    names = {folded(old): str(new[-1]) for new, old in old_keys.items()}
    gone = {folded(key) for key in _things(before)} - names.keys()
    text = text.removesuffix("\n") + "\n"
    removed = [each for each in _statements(text) if {each.key[:2], each.key[:4]} & gone]
    text = _spliced(text, ((each.start, each.end, "") for each in removed))
    if braced := gone & {folded(key) for key, _ in definitions(text)}:
        text = _without(text, braced)
    changed = {folded(old) for new, old in old_keys.items() if new[-1] != old[-1]}
    text = _spliced(
        text,
        (
            (word.start, word.start + len(word.text), tomlkit.key(names[folded(key)]).as_string())
            for key, word in definitions(text)
            if word.in_key and folded(key) in changed
        ),
    )
    document = tomlkit.parse(text)
    added = "".join(_edited(document, (), _carried_over(before, old_keys), after))
    text = document.as_string() + added
    for table in {key[:-1] for key in _things(after)}:
        text = _in_order(text, [folded(key) for key in _things(after) if key[:-1] == table])
    return text


def _without(text: str, keys: Iterable[Key]) -> str:
    """For things that stand between braces, and so have no line of their own."""
    document = tomlkit.parse(text)
    for *way, name in sorted(keys, key=len, reverse=True):
        node: Any = document
        for part in way:
            node = node[spelling(str(part), node)]
        del node[spelling(str(name), node)]
    return document.as_string()


def _things(keys: Mapping[str, Any]) -> list[Key]:
    own = (
        ("characters", name, "series", each)
        for name, entry in keys.get("characters", {}).items()
        for each in _entries(entry)["series"]
    )
    return [*((table, name) for table in TABLES for name in keys.get(table, ())), *own]


def _carried_over(before: Mapping[str, Any], old_keys: Mapping[Key, Key]) -> dict[str, Any]:
    """What the text says once its things are removed and renamed."""

    def kept(table: Key, entries: Mapping[str, Any]) -> dict[Any, Any]:
        return {
            new[-1]: entries[str(old[-1])] for new, old in old_keys.items() if new[:-1] == table
        }

    keys = {key: kept((key,), value) if key in TABLES else value for key, value in before.items()}
    for name, entry in keys.get("characters", {}).items():
        own = kept(("characters", name, "series"), _entries(entry)["series"])
        keys["characters"][name] = _entries(entry) | {"series": own}
    return keys


def _statements(text: str) -> Iterator[_Statement]:
    keys = {word.start: key for key, word in definitions(text) if word.in_key and not word.depth}
    start, key = 0, None
    for word in lexemes(text):
        key = keys.get(word.start, key)
        if word.text == "\n" and not word.depth:
            if key:
                yield _Statement(folded(key), start, word.start + 1)
            start, key = word.start + 1, None


def _spliced(text: str, changes: Iterable[tuple[int, int, str]]) -> str:
    for start, end, new in sorted(changes, reverse=True):
        text = text[:start] + new + text[end:]
    return text


def _in_order(text: str, keys: Sequence[Key]) -> str:
    """With the things of one table swapped into this order, which decides a game's luck."""
    found: dict[Key, list[_Statement]] = {}
    for statement in _statements(text):
        if (key := statement.key[: len(keys[0])]) in keys:
            own = found.setdefault(key, [])
            # The comments just above a thing go with it, but those above the first are the table's.
            start = (
                _comments_start(text, statement.start) if own or len(found) > 1 else statement.start
            )
            own.append(statement._replace(start=start))
    changes = []
    for old, new in zip(found, (key for key in keys if key in found), strict=True):
        if old != new:
            first, *others = found[old]
            moved = "".join(text[each.start : each.end] for each in found[new])
            changes.append((first.start, first.end, moved))
            changes += [(each.start, each.end, "") for each in others]
    return _spliced(text, changes)


def _comments_start(text: str, start: int) -> int:
    while start:
        above = text.rfind("\n", 0, start - 1) + 1
        if not text[above:start].lstrip().startswith("#"):
            break
        start = above
    return start


def _edited(node: Any, path: Names, before: Any, after: Any) -> Iterator[str]:
    """Make a table or a list that says `before` say `after`, touching only what differs.

    Yields the new tables that need a heading. They go at the end, where they part no comment from
    its subject, and come after the cards and series that were there.
    """
    old, new = _entries(before), _entries(after)
    missing = {}
    # A card that becomes of a kind with an amount must state it, even if it is still 0.
    unstated = {"amount"} & _stated(after).keys() - _stated(before).keys()
    for key in (key for key in old | new if old.get(key) != new.get(key) or key in unstated):
        if isinstance(key, int):
            node.extend(new[at] for at in range(len(node), key + 1))
        written: Any = key if isinstance(key, int) else spelling(key, node)
        if written is None:
            missing[key] = new[key]
        elif new.get(key) is None:
            del node[written]
        elif _has_same_shape(old.get(key), new[key]):
            known = len(inside := node[written])
            yield from _edited(inside, (*path, written), old[key], new[key])
            if isinstance(inside, InlineTable) and len(inside) != known:
                node[written] = _respaced(inside)
        else:
            node[written] = _inline(new[key])
    for key, value in missing.items():
        if _needs_heading(node, (*path, key), value):
            yield _table((*path, key), value)
        else:
            _add(node, key, value)


def _has_same_shape(before: Any, after: Any) -> bool:
    if isinstance(before, tuple):
        return len(before) == len(after)
    return isinstance(before, BaseModel | Mapping)


def _needs_heading(node: Any, path: Names, value: Any) -> bool:
    if isinstance(node, InlineTable) or not isinstance(value, BaseModel | Mapping):
        return False
    return _is_headed(path) or not all(isinstance(node[key], InlineTable) for key in node)


def _add(node: Any, key: str, value: Any) -> None:
    """Straight after the table's last line. tomlkit would go below the next heading's comment."""
    own = node.value.body if isinstance(node, Table) and not node.is_super_table() else []
    lines = [item for name, item in own if name and not isinstance(item, Table)]
    if lines:
        lines[-1].trivia.trail += f"{lines[-1].trivia.indent}{_pair(key, _inline(value))}\n"
    else:
        node[key] = _inline(value)


def _entries(value: Any) -> dict[Any, Any]:
    if isinstance(value, BaseModel):
        return {name: getattr(value, name) for name in type(value).model_fields}
    if isinstance(value, tuple):
        return dict(enumerate(value))
    return dict(value) if isinstance(value, Mapping) else {}


def _stated(value: Any) -> dict[str, Any]:
    """The entries that a file must spell out. A card's amount is one even when it is 0."""
    entries = _entries(value)
    if not isinstance(value, BaseModel):
        return entries
    fields = type(value).model_fields
    return {
        name: entry
        for name, entry in entries.items()
        if entry != fields[name].default
        or (name == "amount" and (name,) in values_of(value, stated=True))
    }


def _is_headed(path: Names) -> bool:
    """As in the shipped file: each top table, each character, and a character's own series."""
    in_characters = fold(path[0]) == "characters"
    return len(path) == 1 or (in_characters and path[2:] in [(), ("series",)])


def _table(path: Names, value: Any) -> str:
    entries = _stated(value)
    headed = [key for key in entries if _entries(entries[key]) and _is_headed((*path, key))]
    lines = [f"{_pair(key, _inline(entries[key]))}\n" for key in entries if key not in headed]
    names = ".".join(tomlkit.key(name).as_string() for name in path)
    heading = f"\n[{names}]\n" if path and (lines or not headed) else ""
    return "".join([heading, *lines, *(_table((*path, key), entries[key]) for key in headed)])


def _inline(value: Any) -> Any:
    if isinstance(value, tuple):
        return tomlkit.value(f"[{', '.join(_inline(entry).as_string() for entry in value)}]")
    if isinstance(value, BaseModel | Mapping):
        return _braced({key: _inline(entry) for key, entry in _stated(value).items()})
    return tomlkit.item(value)


def _respaced(table: InlineTable) -> Any:
    """tomlkit crowds a key that it adds between braces."""
    return _braced({key: tomlkit.item(table[key]) for key in table})


def _braced(items: Mapping[str, Any]) -> Any:
    return tomlkit.value(f"{{ {', '.join(starmap(_pair, items.items()))} }}" if items else "{}")


def _pair(key: str, item: Any) -> str:
    return f"{tomlkit.key(key).as_string()} = {item.as_string()}"
