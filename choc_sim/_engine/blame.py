"""Messages that say which bot went wrong, in which decision, and on which line of its file."""

from __future__ import annotations

import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from .._base.errors import BotError, InputError

if TYPE_CHECKING:
    from .seating import Player

_BUILT_IN = (Path(__file__).parents[1], Path(__file__).parents[2] / "strategies")


def illegal(player: Player, decision: str, answer: str, allowed: str) -> BotError:
    code = getattr(getattr(player.strategy, decision), "__code__", None)
    place = f" ({code.co_filename}, line {code.co_firstlineno})" if code else ""
    return BotError(f"Bot {player.name!r}: {decision}{place} returned {answer}. Return {allowed}.")


def raised(player: Player, decision: str, error: BaseException) -> BotError:
    frames = traceback.extract_tb(error.__traceback__)
    inside = [frame for frame in frames if not _is_built_in(frame.filename)]
    if isinstance(error, InputError) and not inside:  # A built-in bot's refusal, not a fault.
        return BotError(f"Bot {player.name!r}: {error}")
    # The deepest line in the file where the call entered the bot, not one in a library below it.
    own = [frame for frame in inside if frame.filename == inside[0].filename] or frames
    line = f"\n    {own[-1].line}" if own[-1].line else ""
    return BotError(
        f"Bot {player.name!r}: {decision} ({own[-1].filename}, line {own[-1].lineno}) "
        f"raised {type(error).__name__}: {error}{line}"
    )


@contextmanager
def blamed(player: Player, decision: str) -> Iterator[None]:
    try:
        yield
    except (Exception, SystemExit) as error:
        raise raised(player, decision, error) from error


def _is_built_in(filename: str) -> bool:
    return any(Path(filename).is_relative_to(folder) for folder in _BUILT_IN)
