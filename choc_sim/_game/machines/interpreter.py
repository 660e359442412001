"""The machine that works each operation out at once, in NumPy: slow, but it can be watched."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .lanes import PAGE, SHARED, Address, Lanes, Machine, Operand, Operation, Variable, Width

_Array = NDArray[np.signedinteger[Any]]

_SIGNED = {bits: np.dtype(f"i{bits // 8}") for bits in (8, 16, 32, 64)}


def _unsigned(values: _Array) -> NDArray[np.unsignedinteger[Any]]:
    return values.view(f"u{values.itemsize}")


_OPERATIONS: dict[Operation, Callable[..., Any]] = {
    "+": np.add,
    "-": np.subtract,
    "*": np.multiply,
    "&": np.bitwise_and,
    "|": np.bitwise_or,
    "^": np.bitwise_xor,
    "<<": np.left_shift,
    ">>": lambda values, bits: _unsigned(values) >> _unsigned(bits),
    "min": np.minimum,
    "max": np.maximum,
    "=": lambda first, second: -(first == second).view(np.int8),
    ">": lambda first, second: -(first > second).view(np.int8),
    "divide": np.divide,
    "high": lambda first, second: _unsigned(first).astype(np.uint32) * _unsigned(second) >> 16,
    "where": np.where,
}


@lru_cache(maxsize=4096)
def _constant(value: int, bits: int) -> _Array:
    return np.array([value % 2**64], np.uint64).astype(_SIGNED[bits])


class _SkipError(Exception):
    """Leaves the block of an `only_if` that holds nowhere. Python cannot skip a `with` outright."""


class Interpreter(Machine):
    """A value is an array with an entry for each game, or with one entry for them all."""

    def __init__(self, games: int, memories: Mapping[str, NDArray[np.void]]) -> None:
        self.games = games
        self._memories = {name: memory.view(np.uint8) for name, memory in memories.items()}
        self._skipping = False

    def constant(self, value: int, width: Width) -> _Array:
        return _constant(value, width.bits)

    def compute(self, operation: Operation, width: Width, *operands: _Array) -> Any:
        self._unless_skipping()
        return _OPERATIONS[operation](*operands).astype(_SIGNED[width.bits], copy=False)

    def convert(self, value: Lanes, width: Width, wrapping: bool = False) -> Any:
        raw, most = value.raw, 2 ** (width.bits - 1) - 1
        if value.width.per_game and width.bits < value.width.bits and not wrapping:
            raw = np.maximum(np.minimum(raw, most), ~most)
        return raw.astype(_SIGNED[width.bits])

    def load(self, address: Address, width: Width) -> Lanes:
        cells = self._cells(address, _SIGNED[width.bits], self.games if width.per_game else 1)
        width = width if width.per_game else SHARED
        return Lanes(self, width, cells.astype(_SIGNED[width.bits]))

    def store(self, address: Address, width: Width, value: Lanes) -> None:
        count = self.games if width.per_game else 1
        self._cells(address, _SIGNED[width.bits], count)[:] = value.raw

    def look_up(self, table: Address, pages: Sequence[bool], bits: int, index: Lanes) -> Lanes:
        size, count = bits // 8, len(pages)
        planes = self._cells(table, _SIGNED[8], count * size * PAGE).reshape(count, size, PAGE)
        entries = planes.swapaxes(1, 2).ravel().view(f"<i{size}")
        return Lanes(self, Width(bits), entries[np.maximum(index.raw, 0)] * (index.raw >= 0))

    def add_up(self, total: Address, amounts: Lanes) -> None:
        self._cells(total, _SIGNED[64], 1)[0] += abs(self.values(amounts).sum())

    def any(self, flag: Lanes) -> Lanes:
        return Lanes(self, SHARED, self.constant(-int(flag.raw.any()), SHARED), is_flag=True)

    def most(self, values: Lanes) -> Lanes:
        return self.number(int(values.raw.max()))

    def lowest_bit(self, bits: Lanes) -> Lanes:
        number = bits.raw.item()
        return self.number((number & -number).bit_length() - 1)

    def variable(self, first: Lanes) -> Variable:
        return _Holder(self, first)

    @contextmanager
    def only_if(self, flag: Lanes, seldom: bool = False) -> Iterator[None]:
        self._unless_skipping()
        self._skipping = not flag.raw.any()
        try:
            yield
        except _SkipError:
            pass
        finally:
            self._skipping = False

    def repeat_while(self, test: Callable[[], Lanes], seldom: bool = False) -> Iterator[None]:
        self._unless_skipping()
        while test().raw.any():
            yield

    def pause(self) -> None:
        """Leaves the default answer. A subclass may write another."""
        self._unless_skipping()

    def note(self, event: str, games: Lanes, **details: object) -> None:
        """Nobody watches here. A subclass may."""
        self._unless_skipping()

    def values(self, lanes: Lanes) -> _Array:
        """By game."""
        return np.broadcast_to(lanes.raw, self.games)

    def _cells(self, address: Address, dtype: np.dtype[Any], count: int) -> NDArray[Any]:
        self._unless_skipping()
        memory, start, further = address
        start += further if isinstance(further, int) else further.raw.item()
        return self._memories[memory][start : start + count * dtype.itemsize].view(dtype)

    def _unless_skipping(self) -> None:
        if self._skipping:
            raise _SkipError


class _Holder(Variable):
    def __init__(self, machine: Interpreter, first: Lanes) -> None:
        self._machine, self._value = machine, first

    def get(self) -> Lanes:
        return self._value

    def set(self, value: Operand) -> None:
        self._machine._unless_skipping()
        width, is_flag = self._value.width, self._value.is_flag
        self._value = Lanes(self._machine, width, self._machine.cast(value, width).raw, is_flag)
