"""Rules as TOML, made by editing the designer's own text so that comments and order survive."""

import tomllib
from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import starmap
from pathlib import Path
from typing import Any

import tomlkit
from pydantic import BaseModel
from tomlkit.exceptions import TOMLKitError
from tomlkit.items import InlineTable, Table

from ..._base.errors import InputError
from ..._base.files import read_toml
from ..._base.names import fold, spelling
from ..._game.rules import DEFAULT_FILE, Rules

Names = tuple[str, ...]


def template_of(file: Path | None) -> str:
    """The text to edit, in standard TOML. Rules built in code have none."""
    text = read_toml(file)[1].text if file else ""
    # The shipped file's first line points to a schema that the output folder lacks.
    return text.partition("\n")[2] if file == DEFAULT_FILE else text


def rules_text(rules: Rules, template: str) -> str:
    """Written afresh if the template cannot be edited into exactly these rules."""
    with suppress(InputError, TOMLKitError, tomllib.TOMLDecodeError):
        document = tomlkit.parse(template.removesuffix("\n") + "\n")
        added = "".join(_edited(document, (), Rules(**tomllib.loads(template)), rules))
        if _says(text := document.as_string() + added, rules):
            return text
    if not _says(text := _table((), rules).lstrip(), rules):
        raise RuntimeError(f"These rules do not read back as they were written:\n{text}")
    return text


def _says(text: str, rules: Rules) -> bool:
    """The fingerprint adds the order of the cards and series, which decides their luck."""
    read = Rules(**tomllib.loads(text))
    return (read.model_dump(), read.fingerprint) == (rules.model_dump(), rules.fingerprint)


def _edited(node: Any, path: Names, before: Any, after: Any) -> Iterator[str]:
    """Make a table or a list that says `before` say `after`, touching only what differs.

    Yields the new tables that need a heading. They go at the end, where they part no comment from
    its subject, and come after the cards and series that were there.
    """
    old, new = _entries(before), _entries(after)
    missing = {}
    for key in (key for key in old | new if old.get(key) != new.get(key)):
        if isinstance(key, int):
            node.extend(new[at] for at in range(len(node), key + 1))
        written: Any = key if isinstance(key, int) else spelling(key, node)
        if written is None:
            missing[key] = new[key]
        elif new.get(key) is None:
            del node[written]
        elif _entries(old.get(key)) and _entries(new[key]):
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
        if entry != fields[name].default or (name == "amount" and name in value.model_fields_set)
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
