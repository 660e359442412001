"""Rules as TOML, made by editing the designer's own text so that comments and order survive."""

import tomllib
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

import tomlkit
from pydantic import BaseModel
from tomlkit.exceptions import TOMLKitError
from tomlkit.items import InlineTable

from .._errors import InputError
from .._files.reading import read_toml
from .._files.wording import spelling
from .._rules.model import DEFAULT_FILE, Rules


def template_of(file: Path | None) -> str:
    """The text to edit, in standard TOML. Rules built in code have none."""
    text = read_toml(file)[1].text if file else ""
    # The shipped file's first line points to a schema that the output folder lacks.
    return text.partition("\n")[2] if file == DEFAULT_FILE else text


def rules_text(rules: Rules, template: str) -> str:
    """Written afresh if the template cannot be edited into exactly these rules."""
    with suppress(InputError, TOMLKitError, tomllib.TOMLDecodeError):
        document = tomlkit.parse(template)
        _edit(document, Rules(**tomllib.loads(template)), rules, depth=0)
        if _says(text := document.as_string(), rules):
            return text
    document = tomlkit.document()
    for key, value in _stated(rules).items():
        document[key] = _item(key, value, depth=0)
    if not _says(text := document.as_string(), rules):
        raise RuntimeError(f"These rules do not read back as they were written:\n{text}")
    return text


def _says(text: str, rules: Rules) -> bool:
    """The fingerprint adds the order of the cards and series, which decides their luck."""
    read = Rules(**tomllib.loads(text))
    return (read.model_dump(), read.fingerprint) == (rules.model_dump(), rules.fingerprint)


def _edit(node: Any, before: Any, after: Any, depth: int) -> None:
    """Make a table or a list that says `before` say `after`, touching only what differs."""
    old, new = _entries(before), _entries(after)
    for key in dict.fromkeys([*old, *new]):
        if old.get(key) == new.get(key):
            continue
        if isinstance(key, int):
            node.extend(new[missing] for missing in range(len(node), key + 1))
            written: Any = key
        elif (written := spelling(key, node)) is None:
            node[key] = _item(key, new[key], depth, inline=isinstance(node, InlineTable))
            continue
        if new.get(key) is None:
            del node[written]
        elif _entries(old.get(key)) and _entries(new[key]):
            inside = node[written]
            known = len(inside)
            _edit(inside, old[key], new[key], depth + 1)
            if isinstance(inside, InlineTable) and len(inside) != known:
                node[written] = _respaced(inside)
        else:
            node[written] = _inline(new[key])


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


def _item(key: str, value: Any, depth: int, inline: bool = False) -> Any:
    """In the shipped file's layout: a heading for each top table, character and own board."""
    is_character = depth == 1 and hasattr(value, "defence")
    headed = is_character or (depth, key) == (2, "series") or (depth == 0 and _entries(value))
    if inline or not headed:
        return _inline(value)
    table = tomlkit.table()
    for name, entry in _stated(value).items():
        table[name] = _item(name, entry, depth + 1)
    return table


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
    pairs = (f"{tomlkit.key(key).as_string()} = {item.as_string()}" for key, item in items.items())
    return tomlkit.value(f"{{ {', '.join(pairs)} }}" if items else "{}")
