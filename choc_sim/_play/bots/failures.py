"""Turns an exception in a bot's code into a message that points at the user's line."""

import linecache
import re
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ..._base.errors import BotError
from .code import is_library
from .importer import PACKAGE_PREFIX

_PACKAGE = Path(__file__).parents[2]


@contextmanager
def blaming(strategy: str, doing: str) -> Iterator[None]:
    try:
        yield
    except BotError:
        raise
    except (Exception, SystemExit) as error:
        reason = error.msg if isinstance(error, SyntaxError) else str(error)
        reason = re.sub(rf"{PACKAGE_PREFIX}\w+\.?", "", reason)
        raise BotError(
            f'The bot "{strategy}" {doing}: {type(error).__name__}: {reason}{_place(error)}'
        ) from error


def _place(error: BaseException) -> str:
    if isinstance(error, SyntaxError) and error.filename:
        line = linecache.getline(error.filename, error.lineno or 0).strip()
        return f"\n  {error.filename}, line {error.lineno}: {line}"
    for frame in reversed(traceback.extract_tb(error.__traceback__)):
        path = Path(frame.filename)
        if not (path.is_relative_to(_PACKAGE) or is_library(path) or "<frozen" in frame.filename):
            return f"\n  {path}, line {frame.lineno}: {frame.line}"
    return ""
