"""Spares Python's garbage collector the sight of many objects that are no garbage."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def without_collecting() -> Iterator[None]:
    """For making a few objects for each line-up of a sweep, with no cycle among them.

    The collector would search the whole program again and again, for a fifth of the time.
    """
    if not gc.isenabled():
        yield
        return
    gc.disable()
    try:
        yield
    finally:
        gc.enable()
