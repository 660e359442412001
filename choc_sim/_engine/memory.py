"""Batches as Python sees them. They are reused: fresh memory costs more than a thousand games."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np
from numpy.typing import NDArray

_CACHE_LINE = 64


class Memory:
    """One batch. `batches` goes to the kernels; every other attribute is a view of that field."""

    def __init__(self, dtype: np.dtype[np.void]) -> None:
        # Rows that a game never uses are never touched, and so take no memory.
        raw = np.zeros(dtype.itemsize + _CACHE_LINE, np.uint8)
        start = -raw.ctypes.data % _CACHE_LINE
        self.batches = raw[start : start + dtype.itemsize].view(dtype)
        self.flat_counts = self.batches["counts"].view(np.int64)
        self._rule_bytes = self.rules.view(f"V{self.rules.itemsize}")
        self._seat_bytes = self.seats.view(f"V{self.seats.itemsize}")

    def seat(
        self,
        rules: NDArray[np.void],
        seats: Sequence[NDArray[np.void]],
        *,
        tallying: bool = True,
        watched: bool = False,
    ) -> None:
        """Load the tables of a line-up."""
        # As bytes: NumPy would copy records field by field.
        self._rule_bytes[...] = rules.view(self._rule_bytes.dtype)
        for position, tables in enumerate(seats):
            self._seat_bytes[position] = tables.view(self._seat_bytes.dtype)
        self.players[...], self.tallying[...], self.watched[...] = len(seats), tallying, watched

    def __getattr__(self, field: str) -> Any:
        view = self.batches[field][0, ...]
        setattr(self, field, view)
        return view


_idle: defaultdict[np.dtype[np.void], list[Memory]] = defaultdict(list)


@contextmanager
def borrow(dtype: np.dtype[np.void]) -> Iterator[Memory]:
    """A batch for the caller alone. After an error it is dropped, with whatever it had counted."""
    try:
        memory = _idle[dtype].pop()
    except IndexError:
        memory = Memory(dtype)
    yield memory
    _idle[dtype].append(memory)
