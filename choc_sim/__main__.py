"""The entry point of `python -m choc_sim` and of the installed `choc-sim`.

Nearly all is imported inside `main`, so that even a Ctrl-C in the first moments ends in one line.
"""

import sys

# What libraries raise in place of a MemoryError, where the system caps a program's memory.
_SIGNS_OF_NO_MEMORY = ("can't start new thread", "failed to map segment", "paging file")


def main() -> None:
    """The endings that can come before a command has begun. `cli.py` has the others."""
    try:
        _run_command()
    except KeyboardInterrupt as interrupt:
        from ._base.messages import say

        _end(130, say("Interrupted."), interrupt)
    except Exception as error:
        if not _lacks_memory(error):
            raise
        from ._base.messages import say

        message = say(
            "Error: there is not enough memory. Close other programs, play with fewer --jobs, or "
            "split the experiment into smaller ones."
        )
        _end(1, message, error)
    finally:
        # After a Ctrl-C in generated code, as of a dataclass, Python would end by the signal and
        # not with our status. Any further generated code makes it forget.
        exec("")


def _run_command() -> None:
    import atexit
    import gc
    import io

    from ._base.errors import with_causes
    from ._play.interrupts import insisting_on_interrupts

    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # A name that an old Windows console cannot show must not end the run.
            stream.reconfigure(errors="backslashreplace")
    # Collecting Numba's objects on the way out takes nearly half a second, also after Ctrl-C.
    atexit.register(gc.freeze)
    with insisting_on_interrupts(until_exit=True):
        from ._commands.cli import app

        try:
            app(prog_name="choc-sim")
        except SystemExit as ending:
            # While it reads the arguments, Typer ends on Ctrl-C without a word.
            if any(isinstance(each.__cause__, KeyboardInterrupt) for each in with_causes(ending)):
                raise KeyboardInterrupt from None
            raise


def _lacks_memory(error: BaseException) -> bool:
    from ._base.errors import with_causes

    return any(
        isinstance(each, MemoryError) or any(sign in str(each) for sign in _SIGNS_OF_NO_MEMORY)
        for each in with_causes(error)
    )


def _end(status: int, message: str, cause: BaseException) -> None:
    print(message, *getattr(cause, "__notes__", []), sep="\n", file=sys.stderr)
    sys.exit(status)


if __name__ == "__main__":
    main()
