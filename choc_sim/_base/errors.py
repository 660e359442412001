"""The errors that users are meant to read. The command line prints them without a traceback."""


class InputError(ValueError):
    """A file, argument or folder cannot be used. The message says where, why and what to do."""


class BotError(InputError):
    """A bot failed to load, raised, or gave an answer that the rules do not allow."""
