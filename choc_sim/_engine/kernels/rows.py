"""Small operations on whole rows, from which the rules are built.

What keeps a loop in vector instructions: no branch and no load inside a condition, `&` and `|` for
`and` and `or`, and casts back to the row's own width, since Numba computes in 64 bits. A loop takes
either all of its plain rows as arguments or none, or LLVM takes them to overlap and stays scalar.
"""

import numpy as np

from ..batch import NONE, Batch, Row
from ..jit import kernel

_UINT16_MAX = 0xFFFF


@kernel
def fill(batch: Batch, row: Row, value: int) -> None:
    for lane in range(batch.lanes):
        row[lane] = value


@kernel
def copy(batch: Batch, source: Row, target: Row) -> None:
    for lane in range(batch.lanes):
        target[lane] = source[lane]


@kernel
def add(batch: Batch, amount: Row, target: Row) -> None:
    for lane in range(batch.lanes):
        target[lane] += amount[lane]


@kernel
def subtract(batch: Batch, amount: Row, target: Row) -> None:
    for lane in range(batch.lanes):
        target[lane] -= amount[lane]


@kernel
def keep_where(batch: Batch, row: Row, mask: Row) -> None:
    """Zero the row outside the mask."""
    for lane in range(batch.lanes):
        row[lane] *= mask[lane] != 0


@kernel
def index_where(batch: Batch, index: Row, mask: Row, out: Row) -> None:
    """The index inside the mask, and NONE outside it. `out` must be another row."""
    for lane in range(batch.lanes):
        inside = index[lane]
        out[lane] = inside if mask[lane] else np.int16(NONE)


@kernel
def unset_outside(batch: Batch, index: Row, mask: Row) -> None:
    for lane in range(batch.lanes):
        inside = index[lane]
        index[lane] = inside if mask[lane] else np.int16(NONE)


@kernel
def index_for_seat(batch: Batch, index: Row, seats: Row, seat: int, out: Row) -> None:
    """The index in the lanes where `seats` names this seat, and NONE elsewhere."""
    wanted = np.int16(seat)
    for lane in range(batch.lanes):
        inside = index[lane]
        out[lane] = inside if seats[lane] == wanted else np.int16(NONE)


@kernel
def equals(batch: Batch, index: Row, entry: int, out: Row) -> None:
    wanted = np.int16(entry)
    for lane in range(batch.lanes):
        out[lane] = index[lane] == wanted


@kernel
def anywhere(batch: Batch, mask: Row) -> bool:
    found = np.int16(0)
    for lane in range(batch.lanes):
        found = np.int16(found | mask[lane])
    return bool(found)


@kernel
def look_up(batch: Batch, table: Row, size: int, index: Row, out: Row) -> bool:
    """`out = table[index]`, 0 for NONE. If the table is all zeros: False, and `out` is untouched.

    Compares beat a gather, which AVX2 lacks for narrow integers.
    """
    written, first = False, _next_nonzero(table, 0, size)
    while first < size:
        # Two entries a pass, since a pass is limited by its stores.
        second = _next_nonzero(table, first + 1, size)
        a, b = np.int16(first), np.int16(second)
        a_value, b_value = table[first], table[second] if second < size else np.int16(0)
        for lane in range(batch.lanes):
            found = a_value * (index[lane] == a) | b_value * (index[lane] == b)
            out[lane] = out[lane] | found if written else found
        written, first = True, _next_nonzero(table, second + 1, size)
    return written


@kernel
def _next_nonzero(table: Row, entry: int, size: int) -> int:
    while entry < size and not table[entry]:
        entry += 1
    return entry


@kernel
def count_equal(batch: Batch, index: Row, entry: int) -> int:
    count, wanted = np.uint16(0), np.int16(entry)
    for lane in range(batch.lanes):
        count = np.uint16(count + (index[lane] == wanted))
    return int(count)


@kernel
def total_where(batch: Batch, amount: Row, index: Row, entry: int, bound: int) -> int:
    """The sum of the amounts, each `bound` at most, in the lanes whose index is `entry`.

    A 16-bit sum is twice as fast as a wider one, so it is taken in stretches that cannot overflow.
    """
    total, wanted = 0, np.int16(entry)
    stretch = _UINT16_MAX // bound
    stretch = stretch & -64 or stretch
    for start in range(0, batch.lanes, stretch):
        amounts, indices = amount[start:], index[start:]
        partial = np.uint16(0)
        for lane in range(min(stretch, batch.lanes - start)):
            partial = np.uint16(partial + amounts[lane] * (indices[lane] == wanted))
        total += int(partial)
    return total
