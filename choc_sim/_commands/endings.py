"""How the program ends when something stops it: with which status, and in which words."""

import sys

from .._base.errors import NOT_ALLOWED, InputError, with_causes
from .._base.messages import say
from .._base.names import printable
from .._play.interrupts import was_interrupted

_FAILED, _BAD_INPUT, _INTERRUPTED = 1, 2, 130
# What libraries raise in place of a MemoryError, where the system caps a program's memory.
_SIGNS_OF_NO_MEMORY = (
    "Cannot allocate memory",
    "can't start new thread",
    "failed to map segment",
    "paging file",
)


def end_plainly(error: BaseException) -> None:
    """Exit with one message, and any advice attached with `add_note` on the way up.

    It returns if the error is a fault of the program itself, which should keep its traceback.
    """
    if isinstance(error, KeyboardInterrupt):
        status, message = _INTERRUPTED, str(error) or say("Interrupted.")
    elif was_interrupted():
        status, message = _INTERRUPTED, say("Interrupted.")
    elif isinstance(error, InputError):
        status, message = _BAD_INPUT, say("Error: {error}", error=error)
    elif _lacks_memory(error):
        status = _FAILED
        message = say(
            "Error: there is not enough memory. Close other programs, play with fewer --jobs, or "
            "split the experiment into smaller ones."
        )
    elif isinstance(error, OSError):
        status, message = _FAILED, say("Error: {error}", error=_without_number(error))
    else:
        return
    lines = "\n".join([message, *getattr(error, "__notes__", [])]).expandtabs().split("\n")
    print(*map(printable, lines), sep="\n", file=sys.stderr)
    sys.exit(status)


def _without_number(error: OSError) -> str:
    if error.filename is None:
        return str(error)
    if error.errno in NOT_ALLOWED:
        return say(
            "{file} cannot be used: {reason}. Check your rights to it and to its folder, or work "
            "in another folder.",
            file=error.filename,
            reason=error.strerror,
        )
    return say("{file} cannot be used: {reason}.", file=error.filename, reason=error.strerror)


def _lacks_memory(error: BaseException) -> bool:
    return any(
        isinstance(each, MemoryError) or any(sign in str(each) for sign in _SIGNS_OF_NO_MEMORY)
        for each in with_causes(error)
    )
