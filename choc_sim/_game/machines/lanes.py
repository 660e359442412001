"""Whole numbers that hold one value for each of many games, which lie side by side in lanes.

The turn is written once, over `Lanes`. What an operation really does is up to a `Machine`: the
interpreter works it out at once, and the tracer writes it down to be compiled. All lanes take the
same steps, so a rule that applies to only some of them gives the others an amount of 0.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager
from typing import Any, Literal, NamedTuple, NoReturn, TypeAlias

BLOCK = 32
"""How many games compiled code plays at once."""
PAGE = 16
"""How many entries of a table one instruction can look up."""
LEAST_BYTE, MOST_BYTE = -128, 127

Operation = Literal[
    "+", "-", "*", "&", "|", "^", "<<", ">>", "min", "max", "=", ">", "divide", "high", "where"
]
Operand: TypeAlias = "Lanes | int"


class Width(NamedTuple):
    bits: int
    per_game: bool = True


SHARED = Width(64, per_game=False)
"""One number for all the games, such as a number of the rules or the seat that moves."""


class Address(NamedTuple):
    memory: str
    fixed: int
    """Bytes from the start of that memory."""
    varying: Operand = 0
    """Further bytes, known only as the games are played."""

    def moved(self, distance: Operand) -> "Address":
        if isinstance(distance, int):
            return Address(self.memory, self.fixed + distance, self.varying)
        return Address(self.memory, self.fixed, distance + self.varying)


class Lanes:
    """Signed numbers that wrap round at their width. An operation takes its widest operand's.

    A shared number does not count there: it is cut down to the width of the lanes that it meets,
    be they only a flag. Use `sized` first if it may not fit.

    A flag, which comparisons give, has all its bits set where it holds. So `flag & amount` is the
    amount in those games and 0 in the others.
    """

    __slots__ = ("is_flag", "machine", "raw", "width")

    def __init__(self, machine: "Machine", width: Width, raw: Any, is_flag: bool = False) -> None:
        self.machine, self.width, self.raw, self.is_flag = machine, width, raw, is_flag

    def __bool__(self) -> NoReturn:
        raise TypeError("Games differ, so Python cannot branch on them. Use where() or only_if().")

    def __add__(self, other: Operand) -> "Lanes":
        return self if _is(other, 0) else _apply("+", self, other)

    def __sub__(self, other: Operand) -> "Lanes":
        return _apply("-", self, other)

    def __rsub__(self, other: int) -> "Lanes":
        return _apply("-", other, self)

    def __neg__(self) -> "Lanes":
        return 0 - self

    def __mul__(self, other: Operand) -> "Lanes":
        return self if _is(other, 1) else _apply("*", self, other)

    def __and__(self, other: Operand) -> "Lanes":
        return self if _is(other, -1) else _apply("&", self, other)

    def __or__(self, other: Operand) -> "Lanes":
        return self if _is(other, 0) else _apply("|", self, other)

    def __xor__(self, other: Operand) -> "Lanes":
        return _apply("^", self, other)

    def __invert__(self) -> "Lanes":
        return self ^ -1

    def __lshift__(self, bits: Operand) -> "Lanes":
        return _apply("<<", self, bits)

    def __rshift__(self, bits: Operand) -> "Lanes":
        """Zeros come in from the left, whatever the sign."""
        return _apply(">>", self, bits)

    def __eq__(self, other: Operand) -> "Lanes":  # type: ignore[override]
        return _apply("=", self, other)

    def __ne__(self, other: Operand) -> "Lanes":  # type: ignore[override]
        return ~(self == other)

    def __gt__(self, other: Operand) -> "Lanes":
        return _apply(">", self, other)

    def __lt__(self, other: Operand) -> "Lanes":
        return _apply(">", other, self)

    def __ge__(self, other: Operand) -> "Lanes":
        return self > other - 1 if isinstance(other, int) else ~(self < other)

    def __le__(self, other: Operand) -> "Lanes":
        return ~(self > other)

    __radd__, __rmul__, __rand__, __ror__, __rxor__ = __add__, __mul__, __and__, __or__, __xor__

    def sized(self, bits: int) -> "Lanes":
        """Each game's number at another width, or the nearest that it holds."""
        return self.machine.cast(self, Width(bits))

    def as_number(self) -> "Lanes":
        return Lanes(self.machine, self.width, self.raw)

    def as_flag(self) -> "Lanes":
        """For numbers that are all -1 or 0."""
        return Lanes(self.machine, self.width, self.raw, is_flag=True)

    def lowest(self, bits: int) -> "Lanes":
        """Only the lowest bits."""
        width = Width(bits)
        return Lanes(self.machine, width, self.machine.convert(self, width, wrapping=True))


def where(flag: Lanes, then: Operand, otherwise: Operand) -> Lanes:
    return flag & then if _is(otherwise, 0) else _apply("where", flag, then, otherwise)


def minimum(first: Operand, second: Operand) -> Lanes:
    return _apply("min", first, second)


def maximum(first: Operand, second: Operand) -> Lanes:
    return _apply("max", first, second)


def quotient(dividend: Operand, divisor: Operand) -> Lanes:
    """Rounded towards 0. The divisor is not 0, and the dividend is within ±4 million."""
    return _apply("divide", dividend, divisor)


def high_product(first: Operand, second: Operand) -> Lanes:
    """The upper half of the product of two 16-bit numbers, read as unsigned."""
    return _apply("high", first, second)


class Variable(ABC):
    """A value that a loop or an `only_if` may change."""

    @abstractmethod
    def get(self) -> Lanes: ...

    @abstractmethod
    def set(self, value: Operand) -> None: ...


class Machine(ABC):
    """Carries out operations on lanes. Only a `Variable` or memory outlives a loop or a branch."""

    games: int = BLOCK

    @abstractmethod
    def constant(self, value: int, width: Width) -> Any: ...

    @abstractmethod
    def compute(self, operation: Operation, width: Width, *operands: Any) -> Any: ...

    @abstractmethod
    def convert(self, value: Lanes, width: Width, wrapping: bool = False) -> Any: ...

    @abstractmethod
    def load(self, address: Address, width: Width) -> Lanes:
        """A shared number may be narrow in memory, but comes out as `SHARED`."""

    @abstractmethod
    def store(self, address: Address, width: Width, value: Lanes) -> None: ...

    @abstractmethod
    def look_up(self, table: Address, pages: Sequence[bool], bits: int, index: Lanes) -> Lanes:
        """Each game's entry of a `records.Lookup`. `pages` says which hold anything but 0."""

    @abstractmethod
    def add_up(self, total: Address, amounts: Lanes) -> None:
        """Add every game's amount, or 1 for each flag, to a `records.Total`."""

    @abstractmethod
    def any(self, flag: Lanes) -> Lanes:
        """Whether the flag holds in some game."""

    @abstractmethod
    def most(self, values: Lanes) -> Lanes:
        """The largest of the games' values."""

    @abstractmethod
    def lowest_bit(self, bits: Lanes) -> Lanes:
        """The position of the lowest bit that is set in a shared number."""

    @abstractmethod
    def variable(self, first: Lanes) -> Variable: ...

    @abstractmethod
    def only_if(self, flag: Lanes, seldom: bool = False) -> AbstractContextManager[None]:
        """Skip the block unless the flag holds in some game. If it runs, it runs in all of them.

        `seldom` only helps the compiler, which then keeps the block out of the way.
        """

    @abstractmethod
    def repeat_while(self, test: Callable[[], Lanes], seldom: bool = False) -> Iterator[None]:
        """A loop, for as long as the flag that `test` gives holds in some game."""

    @abstractmethod
    def pause(self) -> None:
        """Wait until the question that has just been written to memory is answered."""

    @abstractmethod
    def note(self, event: str, games: Lanes, **details: object) -> None:
        """Tell whoever watches what happens where `games` is not 0. Compiled code leaves it out."""

    def number(self, value: int, width: Width = SHARED) -> Lanes:
        return Lanes(self, width, self.constant(value, width))

    def cast(self, value: Operand, width: Width) -> Lanes:
        if isinstance(value, int):
            return self.number(value, width)
        if value.width == width:
            return value
        return Lanes(self, width, self.convert(value, width), value.is_flag)

    def count(self, stop: Operand, start: int = 0, seldom: bool = False) -> Iterator[Lanes]:
        """Like `range`, up to the highest stop of any game, but as a loop that is compiled once."""
        counter = self.variable(self.number(start))
        for _ in self.repeat_while(lambda: counter.get() < stop, seldom):
            number = counter.get()
            yield number
            counter.set(number + 1)

    def distinct(self, values: Lanes, seldom: bool = False) -> Iterator[tuple[Lanes, Lanes]]:
        """A loop over the values that are not negative, each with the games that have it."""
        waiting = self.variable(values)
        for _ in self.repeat_while(lambda: waiting.get() >= 0, seldom):
            value = self.most(waiting.get())
            alike = waiting.get() == value
            yield value, alike
            waiting.set(waiting.get() | alike)

    def members(self, bits: Lanes) -> Iterator[Lanes]:
        """A loop over the positions of the bits that are set in a shared number."""
        left = self.variable(bits)
        for _ in self.repeat_while(lambda: left.get() != 0):
            now = left.get()
            yield self.lowest_bit(now)
            left.set(now & now - 1)


def _is(operand: Operand, number: int) -> bool:
    return isinstance(operand, int) and operand == number


def _apply(operation: Operation, *operands: Operand) -> Lanes:
    given = [operand for operand in operands if isinstance(operand, Lanes)]
    widest = max(given, key=_claim_to_width)
    machine, width = widest.machine, widest.width
    raws = [machine.cast(operand, width).raw for operand in operands]
    is_flag = operation in ("=", ">") or (
        operation in ("&", "|", "^", "where") and all(map(_is_flag, operands))
    )
    return Lanes(machine, width, machine.compute(operation, width, *raws), is_flag)


def _claim_to_width(operand: Lanes) -> tuple[bool, int]:
    """A flag fits any width, so it gives way to a number."""
    return operand.width.per_game, 0 if operand.is_flag else operand.width.bits


def _is_flag(operand: Operand) -> bool:
    return operand in (0, -1) if isinstance(operand, int) else operand.is_flag
