"""The kinds of value that files hold: forgiving of spelling, strict on meaning."""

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
from .names import fold, is_control, nearest, shown, spelling

_NUMBER = re.compile(r"[-+]?(\d{1,30}(_\d{1,30}){0,9}(\.\d{0,30})?|\.\d{1,30})([eE][-+]?\d{1,2})?")
_SEPARATED = re.compile(r"\d[,\s]\d|\d\.000")
THOUSANDS = re.compile(r"[1-9]\d{0,2}\.000")
"""Fifty to a parser, but fifty thousand in much of Europe."""
WRITING_NUMBERS = "Write decimals with a point (0.002), and large numbers as 50000 or 50_000."


def whole(low: int, high: int) -> BeforeValidator:
    """A whole number from `low` to `high`, also as 5.0 or "5"."""

    def read(value: object) -> int:
        number = value if type(value) is int else as_number(value)
        if number is None or not low <= number <= high or number != int(number):
            _refuse(value, f"a whole number from {low:,} to {high:,}")
        return int(number)

    schema = Annotated[int, Field(ge=low, le=high)]
    return BeforeValidator(read, json_schema_input_type=schema)


def decimal(low: float, high: float) -> BeforeValidator:
    """Any number from `low` to `high`."""

    def read(value: object) -> float:
        number = as_number(value)
        if number is None or not low <= number <= high:
            _refuse(value, f"a number from {low:g} to {high:g}")
        return float(number)

    schema = Annotated[float, Field(ge=low, le=high)]
    return BeforeValidator(read, json_schema_input_type=schema)


def one_of(names: Iterable[str], noun: str) -> BeforeValidator:
    """One of a few words, in any letter case."""

    def read(value: object) -> str:
        if word := spelling(str(value), names):
            return word
        raise ValueError(f"{shown(value)} is not a {noun}. {nearest(str(value), names)}")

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


def _refuse(value: object, wanted: str) -> NoReturn:
    hint = ""
    if isinstance(value, str) and _SEPARATED.search(value):
        hint = f" It has a decimal comma or a separator. {WRITING_NUMBERS}"
    raise ValueError(f"{shown(value)} is not allowed. It must be {wanted}.{hint}")


def _flag(value: object) -> bool:
    if isinstance(value, bool):
        return value
    if isinstance(value, str) and fold(value) in ("true", "false"):
        return fold(value) == "true"
    _refuse(value, "true or false")


def _text(value: object) -> str:
    if not isinstance(value, str):
        _refuse(value, 'a text between quotes, "like this"')
    if not value.isprintable() and any(map(is_control, set(value) - {"\n", "\t"})):
        raise ValueError(f"{shown(value)} holds a control character. Remove it.")
    return unicodedata.normalize("NFC", value)


def clean_name(value: object) -> str:
    """A name as it will be shown: one line, in one Unicode form, without outer spaces."""
    name = _text(value).strip()
    if not 0 < len(name) <= limits.NAME_LENGTH or "\n" in name or "\t" in name:
        _refuse(value, f"a name of 1 to {limits.NAME_LENGTH} characters on one line")
    return name


def _entry_name(value: object) -> str:
    if (name := clean_name(value)) == "*":
        raise ValueError('"*" cannot be a name, since in a path it stands for every name.')
    return name


class FrozenTable(dict[str, Any]):
    """A dict that cannot change, so that what was checked and fingerprinted stays as it was."""

    def _refuse(self, *arguments: object, **keywords: object) -> NoReturn:
        raise TypeError("This table is read-only. Make a copy with .changed({path: value}).")

    __setitem__ = __delitem__ = __ior__ = _refuse
    clear = pop = popitem = setdefault = update = _refuse

    def __hash__(self) -> int:  # type: ignore[override]
        return hash(frozenset(self.items()))

    def __reduce__(self) -> tuple[type[Self], tuple[dict[str, Any]]]:
        return type(self), (dict(self),)


def limited(most: int, noun: str) -> BeforeValidator:
    """For a table or a list, which is refused before its entries are looked at."""

    def read(entries: object) -> object:
        if isinstance(entries, Mapping | list | tuple) and len(entries) > most:
            raise ValueError(f"{len(entries):,} {noun} are too many: the limit is {most:,}.")
        return entries

    return BeforeValidator(read)


@dataclass(frozen=True)
class Length:
    """Checks a list's length before its entries, whose own mistakes must not change the count."""

    fewest: int
    most: int
    wanted: str

    def __get_pydantic_core_schema__(self, kind: Any, handler: GetCoreSchemaHandler) -> CoreSchema:
        return core_schema.no_info_before_validator_function(self._read, handler(kind))

    def __get_pydantic_json_schema__(
        self, schema: CoreSchema, handler: GetJsonSchemaHandler
    ) -> dict[str, Any]:
        return handler(schema) | {"minItems": self.fewest, "maxItems": self.most}

    def _read(self, entries: object) -> object:
        if not isinstance(entries, list | tuple):
            _refuse(entries, f"a list of {self.wanted}")
        if not self.fewest <= len(entries) <= self.most:
            raise ValueError(f"the list needs {self.wanted}, and has {len(entries):,}.")
        return entries


Flag = Annotated[bool, BeforeValidator(_flag)]
Text = Annotated[str, BeforeValidator(_text)]
Name = Annotated[str, BeforeValidator(clean_name)]
EntryName = Annotated[str, BeforeValidator(_entry_name)]
"""A name that paths can reach."""
FROZEN = AfterValidator(FrozenTable)
UNSAID = Field(exclude_if=not_)
"""Keeps an optional key out of dumps while it is empty, so that adding one changes no hash."""
