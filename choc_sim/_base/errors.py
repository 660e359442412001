"""The errors that users are meant to read. The command line prints them without a traceback."""

import errno
from collections.abc import Iterator

NOT_ALLOWED = errno.EACCES, errno.EPERM, errno.EROFS
"""The system's reasons for a file or folder that is read-only, or somebody else's."""


class InputError(ValueError):
    """A file, argument or folder cannot be used. The message says where, why and what to do."""


class BotError(InputError):
    """A bot failed to load, raised, or gave an answer that the rules do not allow."""


def with_causes(error: BaseException | None) -> Iterator[BaseException]:
    """The error, then the one that was being handled when it was raised, and so on."""
    while error is not None:
        yield error
        error = error.__context__
