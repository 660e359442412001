"""Checks a bot's parameters against its constructor."""

import inspect
from collections.abc import Mapping
from contextlib import suppress
from functools import lru_cache
from typing import Any, NamedTuple

from pydantic import TypeAdapter, ValidationError

from ..._base.errors import BotError
from ..._base.messages import say
from ..._base.names import nearest, shown, spelling
from ..._base.values import about_direction

_REQUIRED = inspect.Parameter.empty
_NUMBERS = TypeAdapter(int), TypeAdapter(float)


class _Parameter(NamedTuple):
    default: Any
    adapter: TypeAdapter[Any] | None


def default_parameters(kind: type) -> dict[str, Any]:
    """The parameters whose default could be written in an experiment file."""
    return {
        name: parameter.default
        for name, parameter in _constructor(kind)[0].items()
        if type(parameter.default) in (bool, int, float, str)
    }


def constructor_arguments(strategy: str, kind: type, given: Mapping[str, Any]) -> dict[str, Any]:
    """The parameters under the constructor's own names, converted to the types that it states."""
    known, takes_any = _constructor(kind)
    values, mistakes = {}, []
    for written, value in given.items():
        name = written if written in known else spelling(written, known) or written
        values[name] = value
        # A swept value is part of its variant's name.
        if isinstance(value, str | list | dict) and (complaint := about_direction(value)):
            mistakes.append(complaint)
        elif name in known:
            try:
                values[name] = _converted(value, known[name])
            except ValueError as error:
                reason = error.errors()[0]["msg"] if isinstance(error, ValidationError) else error
                mistakes.append(
                    say(
                        'The bot "{bot}" cannot take {name} = {value}. {reason}.',
                        bot=strategy,
                        name=name,
                        value=shown(value),
                        reason=reason,
                    )
                )
        elif not takes_any:
            advice = nearest(name, known) if known else say("It takes none.")
            mistakes.append(
                say(
                    'The bot "{bot}" has no parameter {name}. {advice}',
                    bot=strategy,
                    name=shown(name),
                    advice=advice,
                )
            )
    mistakes += [
        say('The bot "{bot}" needs a value for its parameter "{name}".', bot=strategy, name=name)
        for name, parameter in known.items()
        if parameter.default is _REQUIRED and name not in values
    ]
    if mistakes:
        raise BotError("\n".join(mistakes))
    return values


def _converted(value: Any, parameter: _Parameter) -> Any:
    if type(value) is type(parameter.default) and value == parameter.default:
        return value
    if parameter.adapter:
        converted = parameter.adapter.validate_python(value)
        if isinstance(value, bool) and not isinstance(converted, bool):
            raise ValueError(say("Input should be a number"))
        return converted
    if type(parameter.default) in (int, float) and isinstance(value, str | float):
        # With no annotation to go by, a number as the default suggests a number.
        for number in _NUMBERS:
            with suppress(ValidationError):
                return number.validate_python(value)
    return value


@lru_cache(maxsize=256)
def _constructor(kind: type) -> tuple[dict[str, _Parameter], bool]:
    """Its named parameters, and whether it takes others too."""
    try:
        parameters = inspect.signature(kind, eval_str=True).parameters.values()
    except NameError:  # An annotation names something imported only for type checkers.
        parameters = inspect.signature(kind).parameters.values()
    named = {
        parameter.name: _Parameter(parameter.default, _adapter(parameter))
        for parameter in parameters
        if parameter.kind in (parameter.POSITIONAL_OR_KEYWORD, parameter.KEYWORD_ONLY)
    }
    return named, any(parameter.kind is parameter.VAR_KEYWORD for parameter in parameters)


def _adapter(parameter: inspect.Parameter) -> TypeAdapter[Any] | None:
    if parameter.annotation is parameter.empty or isinstance(parameter.annotation, str):
        return TypeAdapter(bool) if isinstance(parameter.default, bool) else None
    try:
        return TypeAdapter(parameter.annotation)
    except Exception:  # A type that pydantic does not know is left to the constructor.
        return None
