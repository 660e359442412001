"""The entry point of `python -m choc_sim` and of the installed `choc-sim`.

Nearly all is imported inside `main`, so that even a Ctrl-C in the first moments ends in one line.
"""

import sys


def main() -> None:
    try:
        _run_command()
    except (KeyboardInterrupt, Exception) as error:
        import signal

        signal.signal(signal.SIGINT, signal.SIG_DFL)  # A second Ctrl-C then needs no answer.
        # Once a command has begun, `cli.py` does this sooner, in the command's language.
        from ._commands.endings import end_plainly

        end_plainly(error)
        raise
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
            # An old Windows console, or output redirected there, cannot hold every name.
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


if __name__ == "__main__":
    main()
