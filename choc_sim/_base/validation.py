"""The base of every table in a file, and how one is checked with all its mistakes reported."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping, MappingView
from functools import cache
from itertools import islice
from types import NoneType, UnionType
from typing import Annotated, Any, ClassVar, Union, cast, get_args, get_origin

from pydantic import BaseModel, ConfigDict, TypeAdapter, ValidationError, model_validator
from pydantic_core import ErrorDetails

from . import limits
from .messages import say, translated
from .mistakes import MOST_LISTED, Key, Mistake, MistakesError
from .names import fold, near_spelling, nearest, shown, spelling
from .values import FrozenTable


class Section(BaseModel):
    """A table with fixed keys, which may be written in any letter case.

    An error quotes the description of a missing key, so a required key gives it through `to_say`.
    """

    model_config = ConfigDict(
        frozen=True,
        extra="forbid",
        use_attribute_docstrings=True,
        defer_build=True,
        ser_json_inf_nan="constants",  # A bot's parameter may be infinite.
    )
    _otherwise: ClassVar[str] = ""
    """The advice on a key that resembles none of the table's."""

    @model_validator(mode="before")
    @classmethod
    def _respell(cls, keys: object) -> object:
        fields = fields_of(cls)
        if not isinstance(keys, Mapping) or keys.keys() <= fields.keys():
            return keys
        return {spelling(key, fields) or key: value for key, value in keys.items()}

    @classmethod
    def _choices(cls, unknown: str) -> str:
        """What to write instead of a key that the table does not have."""
        keys = fields_of(cls)
        choices = nearest(unknown, keys)
        if cls._otherwise and not near_spelling(unknown, keys):
            return f"{choices} {say(cls._otherwise)}"
        return choices


@cache
def fields_of(section: type[BaseModel]) -> dict[str, Any]:
    """Each key's type, with its checks."""
    return {name: field.rebuild_annotation() for name, field in section.model_fields.items()}


def bare(kind: Any) -> Any:
    """The type without its checks, and without None."""
    while get_origin(kind) in (Annotated, Union, UnionType):
        kind = next(option for option in get_args(kind) if option is not NoneType)
    return kind


def is_section(kind: Any) -> bool:
    return isinstance(kind, type) and issubclass(kind, Section)


def inner(kind: Any, part: str | int) -> Any:
    """The type of one entry of a section, a table or a list."""
    kind = bare(kind)
    if is_section(kind):
        return fields_of(kind).get(str(part), Any)
    entries = [option for option in get_args(kind) if option is not ...]
    return entries[-1] if entries else Any


def plain(value: Any, mistakes: list[Mistake], key: Key = ()) -> Any:
    """A copy in the shape that a file would give, with no two keys that differ only by case."""
    if type(value) in (int, str, bool) or isinstance(value, FrozenTable):
        return value
    if len(key) > limits.NESTING:
        mistakes.append(
            Mistake(
                key, say("nested too deeply: the limit is {limit} levels.", limit=limits.NESTING)
            )
        )
        return None
    if isinstance(value, Section):
        value = _spelt_out(value)
    if isinstance(value, Mapping):
        names: dict[str, Any] = {}
        for name in value:
            if (first := names.setdefault(fold(str(name)), name)) is not name:
                message = say(
                    "{first} and {second} differ only by letter case or spaces. "
                    "Rename or remove one.",
                    first=shown(first),
                    second=shown(name),
                )
                mistakes.append(Mistake((*key, str(name)), message))
        return {
            str(name): plain(value[name], mistakes, (*key, str(name))) for name in names.values()
        }
    if isinstance(value, range | Iterator | MappingView):
        # Enough to be refused as too long.
        value = list(islice(cast(Iterable[Any], value), limits.VARIANTS + 1))
    elif hasattr(value, "tolist"):  # NumPy's and pandas' arrays and numbers.
        value = value.tolist()
    if isinstance(value, list | tuple):
        return [plain(entry, mistakes, (*key, at)) for at, entry in enumerate(value)]
    return os.fspath(value) if isinstance(value, os.PathLike) else value


def _spelt_out(section: Section) -> dict[str, Any]:
    """With its zeros and the abilities that it lacks, which must replace those of another too."""
    entries = {}
    for name, field in type(section).model_fields.items():
        value = getattr(section, name)
        if value is not None or field.exclude_if:
            entries[name] = dict(value) if isinstance(value, FrozenTable) else value
    return entries


def checked(kind: Any, value: object, key: Key, mistakes: list[Mistake]) -> Any:
    """The value as its type reads it, or None once its mistakes are added."""
    try:
        return _adapter(kind).validate_python(value)
    except ValidationError as error:
        mistakes += [found._replace(key=key + found.key) for found in explained(error, kind)]
        return None


def sound_part(section: type[Section], keys: Mapping[str, Any]) -> Any:
    """What is left without the faulty entries, so that later checks can look at the rest."""
    keys = plain(keys, [])
    for _ in range(limits.NESTING):
        faulty: list[Mistake] = []
        if found := checked(section, keys, (), faulty):
            return found
        if len(faulty) >= MOST_LISTED:
            break
        # Of a list, the whole goes: its entries would otherwise shift.
        for mistake in faulty:
            _remove(keys, mistake.key)
    return section()


def explained(error: ValidationError, kind: Any) -> list[Mistake]:
    """Pydantic's errors about a value of that type, in a designer's words."""
    details = error.errors(include_url=False)[:MOST_LISTED]
    return [mistake for detail in details for mistake in _explained(detail, kind)]


def _explained(detail: ErrorDetails, kind: Any) -> Iterator[Mistake]:
    key = tuple(part for part in detail["loc"] if part != "[key]")
    for part in key[:-1]:
        kind = inner(kind, part)
    value = shown(detail["input"])
    match detail["type"]:
        case "value_error":
            cause = detail["ctx"]["error"]
            within = cause.mistakes if isinstance(cause, MistakesError) else ()
            for mistake in within or [Mistake((), str(cause))]:
                yield mistake._replace(key=key + mistake.key)
        case "extra_forbidden":
            choices = bare(kind)._choices(str(key[-1]))
            yield Mistake(key, say("unknown key. {choices}", choices=choices))
        case "missing":
            meaning = translated(bare(kind).model_fields[key[-1]].description)
            yield Mistake(key, say("this key is missing. {meaning}", meaning=meaning))
        case "model_type" | "dict_type":
            message = say(
                "{value} is not allowed. It must be a table, {{ key = value }}.", value=value
            )
            yield Mistake(key, message)
        case "tuple_type" | "list_type":
            message = say("{value} is not allowed. It must be a list, [a, b].", value=value)
            yield Mistake(key, message)
        case _:
            message = say("{value} is not allowed. {reason}.", value=value, reason=detail["msg"])
            yield Mistake(key, message)


def _remove(keys: Any, key: Key) -> None:
    """Remove the innermost named entry on the way to the key."""
    last = None
    for part in key:
        if isinstance(keys, dict) and (name := spelling(str(part), keys)) is not None:
            last, keys = (keys, name), keys[name]
        elif isinstance(keys, list) and isinstance(part, int):
            keys = keys[part]
        else:
            break
    if last and not isinstance(last[0], FrozenTable):
        del last[0][last[1]]


_adapter: Callable[[Any], TypeAdapter[Any]] = cache(TypeAdapter)
