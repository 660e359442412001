"""The entry point of `python -m choc_sim` and of the installed `choc-sim`."""

import atexit
import gc
import io
import sys

from ._commands.cli import app


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # A name that an old Windows console cannot show must not end the run.
            stream.reconfigure(errors="backslashreplace")
    # Collecting Numba's objects on the way out takes nearly half a second, also after Ctrl-C.
    atexit.register(gc.freeze)
    app(prog_name="choc-sim")


if __name__ == "__main__":
    main()
