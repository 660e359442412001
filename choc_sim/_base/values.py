"""The kinds of value that files hold: forgiving of spelling, strict on meaning."""

import math
import re
import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from decimal import Decimal
from numbers import Integral, Real
from operator import not_
from typing import Annotated, Any, NoReturn, Self

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    GetCoreSchemaHandler,
    GetJsonSchemaHandler,
)
from pydantic_core import CoreSchema, core_schema

from . import limits
from .messages import say, to_say
from .names import DIRECTION_CONTROLS, as_toml, fold, is_control, nearest, shown, spelling

_NUMBER = re.compile(r"[-+]?(\d{1,30}(_\d{1,30}){0,9}(\.\d{0,30})?|\.\d{1,30})([eE][-+]?\d{1,2})?")
_SEPARATED = re.compile(r"\d[,\s]\d|\d\.000")
THOUSANDS = re.compile(r"[1-9]\d{0,2}\.000")
"""Fifty to a parser, but fifty thousand in much of Europe."""


def whole(low: int, high: int) -> BeforeValidator:
    """A whole number from `low` to `high`, also as 5.0 or "5"."""

    def read(value: object) -> int:
        number = value if type(value) is int else as_number(value)
        if number is None or not low <= number <= high or number != int(number):
            _refuse(
                value,
                say("It must be a whole number from {low:,} to {high:,}.", low=low, high=high),
            )
        return int(number)

    schema = Annotated[int, Field(ge=low, le=high)]
    return BeforeValidator(read, json_schema_input_type=schema)


def decimal(low: float, high: float) -> BeforeValidator:
    """Any number from `low` to `high`."""

    def read(value: object) -> float:
        number = as_number(value)
        if number is None or not low <= number <= high:
            _refuse(value, say("It must be a number from {low:g} to {high:g}.", low=low, high=high))
        return float(number)

    schema = Annotated[float, Field(ge=low, le=high)]
    return BeforeValidator(read, json_schema_input_type=schema)


def one_of(names: Iterable[str], refusal: str) -> BeforeValidator:
    """One of a few words, in any letter case. `refusal` has the fields `value` and `choices`."""

    def read(value: object) -> str:
        if word := spelling(str(value), names):
            return word
        raise ValueError(say(refusal, value=shown(value), choices=nearest(str(value), names)))

    return BeforeValidator(read)


def as_number(value: object) -> int | float | None:
    """The number that a value stands for, if any. True is not 1."""
    if isinstance(value, str) and _NUMBER.fullmatch(text := value.strip()):
        if THOUSANDS.fullmatch(text):
            return None
        exact = Decimal(text)
        return int(exact) if exact == int(exact) else float(exact)
    if isinstance(value, bool) or not isinstance(value, Real):
        return None
    return int(value) if isinstance(value, Integral) else float(value)


def as_json(value: Any) -> Any:
    """A copy that standard JSON can hold: "inf", "-inf" and "nan" become texts."""
    if isinstance(value, Mapping):
        return {key: as_json(entry) for key, entry in value.items()}
    if isinstance(value, list | tuple):
        return list(map(as_json, value))
    return str(value) if isinstance(value, float) and not math.isfinite(value) else value


def _refuse(value: object, rule: str) -> NoReturn:
    """`rule` is a whole sentence."""
    message = to_say("{value} is not allowed. {rule}")
    if isinstance(value, str) and _SEPARATED.search(value):
        message = to_say(
            "{value} is not allowed. {rule} It has a decimal comma or a separator. "
            "Write decimals with a point (0.002), and large numbers as 50000 or 50_000."
        )
    raise ValueError(say(message, value=shown(value), rule=rule))


def _flag(value: object) -> bool:
    if isinstance(value, bool):
        return value
    if isinstance(value, str) and fold(value) in ("true", "false"):
        return fold(value) == "true"
    _refuse(value, say("It must be true or false."))


def about_direction(value: object) -> str:
    """Empty unless the value, as it is shown, would turn round the text that follows it."""
    if DIRECTION_CONTROLS.isdisjoint(value if isinstance(value, str) else as_toml(value)):
        return ""
    return say(
        "{value} holds an invisible character that changes the direction of text. "
        "Type it again without that.",
        value=shown(value),
    )


def _text(value: object) -> str:
    if not isinstance(value, str):
        _refuse(value, say('It must be a text between quotes, "like this".'))
    if complaint := about_direction(value):
        raise ValueError(complaint)
    if not value.isprintable() and any(map(is_control, set(value) - {"\n", "\t"})):
        raise ValueError(say("{value} holds a control character. Remove it.", value=shown(value)))
    return unicodedata.normalize("NFC", value)


def clean_name(value: object) -> str:
    """A name as it will be shown: one line, in one Unicode form, without outer spaces."""
    name = _text(value).strip()
    if not 0 < len(name) <= limits.NAME_LENGTH or "\n" in name or "\t" in name:
        rule = say(
            "It must be a name of 1 to {most} characters on one line.", most=limits.NAME_LENGTH
        )
        _refuse(value, rule)
    return name


def _entry_name(value: object) -> str:
    if (name := clean_name(value)) == "*":
        raise ValueError(say('"*" cannot be a name, since in a path it stands for every name.'))
    return name


class FrozenTable(dict[str, Any]):
    """A dict that cannot change, so that what was checked and fingerprinted stays as it was."""

    def _refuse(self, *arguments: object, **keywords: object) -> NoReturn:
        raise TypeError(say("This table is read-only. Make a copy with .changed({{path: value}})."))

    __setitem__ = __delitem__ = __ior__ = _refuse
    clear = pop = popitem = setdefault = update = _refuse

    def __hash__(self) -> int:  # type: ignore[override]
        return hash(frozenset(self.items()))

    def __reduce__(self) -> tuple[type[Self], tuple[dict[str, Any]]]:
        return type(self), (dict(self),)


def limited(most: int, refusal: str) -> BeforeValidator:
    """Refuses a long table or list unread. `refusal` has the fields `count` and `most`."""

    def read(entries: object) -> object:
        if isinstance(entries, Mapping | list | tuple) and len(entries) > most:
            raise ValueError(say(refusal, count=len(entries), most=most))
        return entries

    return BeforeValidator(read)


@dataclass(frozen=True)
class Length:
    """Checks a list's length before its entries, whose own mistakes must not change the count."""

    fewest: int
    most: int
    not_a_list: str
    """A sentence that says what it must be. Both may use the fields `fewest` and `most`."""
    wrong_length: str
    """The refusal, with the field `count`."""

    def __get_pydantic_core_schema__(self, kind: Any, handler: GetCoreSchemaHandler) -> CoreSchema:
        return core_schema.no_info_before_validator_function(self._read, handler(kind))

    def __get_pydantic_json_schema__(
        self, schema: CoreSchema, handler: GetJsonSchemaHandler
    ) -> dict[str, Any]:
        return handler(schema) | {"minItems": self.fewest, "maxItems": self.most}

    def _read(self, entries: object) -> object:
        if not isinstance(entries, list | tuple):
            _refuse(entries, say(self.not_a_list, fewest=self.fewest, most=self.most))
        if not self.fewest <= len(entries) <= self.most:
            count = len(entries)
            raise ValueError(
                say(self.wrong_length, count=count, fewest=self.fewest, most=self.most)
            )
        return entries


Flag = Annotated[bool, BeforeValidator(_flag)]
Text = Annotated[str, BeforeValidator(_text)]
Name = Annotated[str, BeforeValidator(clean_name)]
EntryName = Annotated[str, BeforeValidator(_entry_name)]
"""A name that paths can reach."""
FROZEN = AfterValidator(FrozenTable)
UNSAID = Field(exclude_if=not_)
"""Keeps an optional key out of dumps while it is empty, so that adding one changes no hash."""
