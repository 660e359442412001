"""Gives other parameters to a bot that was passed as an object."""

import inspect
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from pydantic_core import to_jsonable_python

from .._bots.bot import Bot
from .._bots.failures import blaming
from .._bots.finding import bot_from_object
from .._bots.parameters import checked
from .._errors import BotError
from .._files.wording import spelling


def with_parameters(bot: Bot, changes: Mapping[str, Any]) -> Bot:
    """A new object of the same class. Other arguments are read from the attributes so named."""
    if not changes:
        return bot
    original = bot.build()
    kind = type(original)
    names = inspect.signature(kind).parameters
    own = {name: getattr(original, name) for name in names if hasattr(original, name)}
    changed = {spelling(name, names) or name: value for name, value in changes.items()}
    with blaming(bot.strategy, "could not be created"):
        values = checked(bot.strategy, kind, own | changed)
        # Otherwise the new object would differ in more than what was asked.
        if bot_from_object(kind(**own)).fingerprint != bot.fingerprint:
            raise BotError(
                f'The object "{bot.strategy}" cannot be given other parameters, because its '
                "attributes do not tell how it was created. Keep each of the constructor's "
                "arguments in an attribute of the same name, and set no attribute afterwards."
            )
        changed = {name: values[name] for name in changed}
        varied = bot_from_object(kind(**own | changed))
    return replace(varied, parameters=to_jsonable_python(changed))
