"""The keys of a TOML file with mistakes, in the shape of rules, so that they can be edited."""

import json
import tomllib
from typing import Any, get_origin

from pydantic import BaseModel

from ..._base.mistakes import Mistake
from ..._base.names import spelling
from ..._base.validation import bare, checked, fields_of, inner, is_section
from ..rules import Rules
from ..workbooks.rules_file import RulesFile


class ShapeError(Exception):
    """No change of single values would mend the file, as when a die has five faces."""


def as_written(file: RulesFile, *, with_defaults: bool) -> dict[str, Any]:
    """What is sound is read as usual. A table that holds a mistake is left a dict."""
    if tomllib.loads(file.source.text).keys() != file.keys.keys() or file.tables:
        raise ShapeError  # It takes tables from spreadsheets, whose faulty cells give no value.
    return _section(Rules, file.keys, with_defaults)


def defaults_of(section: type[BaseModel]) -> dict[str, Any]:
    fields = section.model_fields
    return {name: field.default for name, field in fields.items() if not field.is_required()}


def _section(section: type[BaseModel], keys: dict[str, Any], with_defaults: bool) -> dict[str, Any]:
    fields = fields_of(section)
    stated = {spelling(key, fields) or key: value for key, value in keys.items()}
    lacking = fields.keys() - stated.keys() - defaults_of(section).keys()
    if len(stated) < len(keys) or any(get_origin(bare(fields[key])) is tuple for key in lacking):
        raise ShapeError
    return (defaults_of(section) if with_defaults else {}) | {
        key: _read(fields[key], value, with_defaults) if key in fields else _stray(value)
        for key, value in stated.items()
    }


def _read(kind: Any, value: Any, with_defaults: bool) -> Any:
    mistakes: list[Mistake] = []
    sound, shape = checked(kind, value, (), mistakes), bare(kind)
    if not mistakes:
        return sound
    match value:
        case dict() if is_section(shape):
            return _section(shape, value, with_defaults)
        case dict() if get_origin(shape) is dict:
            return {key: _read(inner(kind, key), value[key], with_defaults) for key in value}
        case list() if get_origin(shape) is tuple and all(each.key for each in mistakes):
            return tuple(_read(inner(kind, 0), entry, with_defaults) for entry in value)
        case str() | int() | float() if not is_section(shape):
            if get_origin(shape) not in (dict, tuple):
                return _stray(value)
    raise ShapeError


def _stray(value: Any) -> Any:
    """A value that the rules refuse. TOML has some that no page could be sent, such as dates."""
    try:
        json.dumps(value, allow_nan=False)
    except (TypeError, ValueError):
        raise ShapeError from None
    return value
