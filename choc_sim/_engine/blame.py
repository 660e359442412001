"""Words a bot's errors: which bot went wrong, doing what, and on which line of its file."""

import linecache
import re
import site
import sysconfig
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path

from .._base.errors import BotError, InputError
from .._base.messages import say, to_say

PACKAGE_PREFIX = "_choc_bot_"
"""Starts the name of the package into which a user's files are imported. Messages leave it out."""

# The steps that come before a bot plays, for `blaming_step`.
IMPORTING = to_say('The bot "{bot}" failed to import: {error}')
CREATING = to_say('The bot "{bot}" could not be created: {error}')
COPYING = to_say('The bot "{bot}" could not be copied: {error}')
CHECKING = to_say('The bot "{bot}" failed in check: {error}')

_OWN_FOLDERS = (Path(__file__).parents[1], Path(__file__).parents[2] / "strategies")


def illegal(bot: str, strategy: object, decision: str, answer: str, allowed: str) -> BotError:
    """For an answer that the rules do not allow. `decision` names a method of `strategy`."""
    if code := getattr(getattr(strategy, decision), "__code__", None):
        decision = _at(decision, code.co_filename, code.co_firstlineno)
    return BotError(
        say(
            "Bot {bot!r}: {decision} returned {answer}. Return {allowed}.",
            bot=bot,
            decision=decision,
            answer=answer,
            allowed=allowed,
        )
    )


def raised(bot: str, decision: str, error: BaseException) -> BotError:
    """For an exception out of a decision."""
    frames = _foreign_frames(error)
    if isinstance(error, InputError) and not frames:  # A built-in bot's refusal, not a fault.
        return BotError(say("Bot {bot!r}: {refusal}", bot=bot, refusal=error))
    # The deepest line in the file where the call entered the bot, not one in a library below it.
    entered = [frame for frame in frames if frame.filename == frames[0].filename]
    frame = (entered or traceback.extract_tb(error.__traceback__))[-1]
    message = say(
        "Bot {bot!r}: {decision} raised {error}",
        bot=bot,
        decision=_at(decision, frame.filename, frame.lineno),
        error=_named(error),
    )
    return BotError(f"{message}\n    {frame.line}" if frame.line else message)


@contextmanager
def blaming_decision(bot: str, decision: str) -> Iterator[None]:
    try:
        yield
    except (Exception, SystemExit) as error:
        raise raised(bot, decision, error) from error


@contextmanager
def blaming_step(bot: str, step: str) -> Iterator[None]:
    """`step` is one of the messages above. A `BotError` is worded already, and passes."""
    try:
        yield
    except BotError:
        raise
    except (Exception, SystemExit) as error:
        lines = [say(step, bot=bot, error=_named(error))]
        if frame := _users_last_frame(error):
            place = {"file": frame.filename, "line": frame.lineno, "code": frame.line}
            lines.append(say("{file}, line {line}: {code}", **place))
        raise BotError("\n  ".join(lines)) from error


def is_library(path: Path) -> bool:
    """Whether the file came with Python or from a package installer, and so is not the user's."""
    return any(path.is_relative_to(folder) for folder in _library_folders())


def _at(decision: str, file: str, line: int | None) -> str:
    return say("{decision} ({file}, line {line})", decision=decision, file=file, line=line)


def _named(error: BaseException) -> str:
    reason = error.msg if isinstance(error, SyntaxError) else error
    return re.sub(rf"{PACKAGE_PREFIX}\w+\.?", "", f"{type(error).__name__}: {reason}")


def _foreign_frames(error: BaseException) -> list[traceback.FrameSummary]:
    """Those outside this package and its built-in bots, from the outermost."""
    return [
        frame
        for frame in traceback.extract_tb(error.__traceback__)
        if not any(Path(frame.filename).is_relative_to(folder) for folder in _OWN_FOLDERS)
        and not frame.filename.startswith("<frozen")
        and frame.filename != contextmanager.__code__.co_filename
    ]


def _users_last_frame(error: BaseException) -> traceback.FrameSummary | None:
    if isinstance(error, SyntaxError) and error.filename:
        line = linecache.getline(error.filename, error.lineno or 0)
        return traceback.FrameSummary(error.filename, error.lineno, "", line=line)
    frames = reversed(_foreign_frames(error))
    return next((frame for frame in frames if not is_library(Path(frame.filename))), None)


@cache
def _library_folders() -> list[str]:
    python = [sysconfig.get_path(name) for name in ("stdlib", "platstdlib", "purelib", "platlib")]
    packages = [path for path in site.getsitepackages() if path.endswith("-packages")]
    return [*python, *packages, site.getusersitepackages()]
