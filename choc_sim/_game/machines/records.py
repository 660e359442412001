"""Memory that is declared once, as classes: lanes read it by attribute, and NumPy by name."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any, Generic, NamedTuple, TypeVar, cast

import numpy as np
from numpy.typing import NDArray

from .lanes import PAGE, Address, Lanes, Machine, Operand, Width

Part = TypeVar("Part")
SomeRecord = TypeVar("SomeRecord", bound="Record")
Records = NDArray[np.void]
"""Records as NumPy holds them."""

# Rows start on such a boundary, so that no vector straddles two lines of the CPU's cache.
ALIGNMENT = 32


@dataclass(frozen=True, eq=False)
class Sizes:
    """The lengths of axes and the widths that declarations name, since the rules decide them."""

    games: int
    named: Mapping[str, int]

    @classmethod
    @cache
    def of(cls, games: int, **named: int) -> "Sizes":
        """Equal sizes are one object, so that layouts are quick to look up."""
        return cls(games, named)

    def __getitem__(self, size: int | str) -> int:
        return size if isinstance(size, int) else self.named[size]


class Place(NamedTuple):
    machine: Machine
    sizes: Sizes
    address: Address

    def moved(self, distance: Operand) -> "Place":
        return Place(self.machine, self.sizes, self.address.moved(distance))


class Record:
    """A subclass lists its fields. An instance stands for one such record in a machine's memory."""

    def __init__(self, place: Place) -> None:
        self._place = place

    @classmethod
    @cache
    def dtype(cls, sizes: Sizes) -> np.dtype[np.void]:
        fields = {name: each for name, each in vars(cls).items() if isinstance(each, Field)}
        formats, offsets, end = [field.dtype(sizes) for field in fields.values()], [], 0
        for each in formats:
            offsets.append(end + -end % min(each.itemsize & -each.itemsize or 1, ALIGNMENT))
            end = offsets[-1] + each.itemsize
        layout = {"names": [*fields], "formats": formats, "offsets": offsets}
        dtype: np.dtype[np.void] = np.dtype(
            cast(Any, layout | {"itemsize": end + -end % ALIGNMENT})
        )
        return dtype

    @classmethod
    @cache
    def offsets(cls, sizes: Sizes) -> Mapping[str, int]:
        return {name: field[1] for name, field in (cls.dtype(sizes).fields or {}).items()}


class Field(ABC, Generic[Part]):
    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    def __get__(self, record: Record, owner: type) -> Part:
        return self.read(self._place_in(record))

    def __set__(self, record: Record, value: Operand) -> None:
        self.write(self._place_in(record), value)

    @abstractmethod
    def dtype(self, sizes: Sizes) -> np.dtype[Any]: ...

    @abstractmethod
    def read(self, place: Place) -> Part: ...

    def write(self, place: Place, value: Operand) -> None:
        raise TypeError("Only a single number or row can be assigned.")

    def _place_in(self, record: Record) -> Place:
        return record._place.moved(record.offsets(record._place.sizes)[self._name])


class Row(Field[Lanes]):
    """One number for each game."""

    per_game = True

    def __init__(self, bits: int | str) -> None:
        self._bits = bits

    def dtype(self, sizes: Sizes) -> np.dtype[Any]:
        return np.dtype((f"i{sizes[self._bits] // 8}", (sizes.games,) if self.per_game else ()))

    def read(self, place: Place) -> Lanes:
        return place.machine.load(place.address, Width(place.sizes[self._bits], self.per_game))

    def write(self, place: Place, value: Operand) -> None:
        width = Width(place.sizes[self._bits], self.per_game)
        lanes = place.machine.cast(value, width if self.per_game else Width(64, False))
        place.machine.store(place.address, width, lanes)


class FlagRow(Row):
    def read(self, place: Place) -> Lanes:
        return super().read(place).as_flag()


class Shared(Row):
    """One number for all the games."""

    per_game = False


class SharedFlag(FlagRow):
    """-1 or 0, for all the games."""

    per_game = False

    def __init__(self) -> None:
        super().__init__(8)


class Nested(Field[SomeRecord]):
    def __init__(self, kind: type[SomeRecord]) -> None:
        self._kind = kind

    def dtype(self, sizes: Sizes) -> np.dtype[Any]:
        return self._kind.dtype(sizes)

    def read(self, place: Place) -> SomeRecord:
        return self._kind(place)


class Items(Generic[Part]):
    """What `Many` reads as. An index is a number, or lanes that all the games share."""

    def __init__(self, field: Field[Part], place: Place) -> None:
        self._field, self._place = field, place
        self._stride = _size_of(field, place.sizes)

    def __getitem__(self, index: Operand) -> Part:
        return self._field.read(self._place.moved(index * self._stride))

    def __setitem__(self, index: Operand, value: Operand) -> None:
        self._field.write(self._place.moved(index * self._stride), value)


class Many(Field[Items[Part]]):
    def __init__(self, length: int | str, field: Field[Part]) -> None:
        self._length, self._field = length, field

    def dtype(self, sizes: Sizes) -> np.dtype[Any]:
        item = self._field.dtype(sizes)
        return np.dtype((item.base, (sizes[self._length], *item.shape)))

    def read(self, place: Place) -> Items[Part]:
        return Items(self._field, place)


class Entries(NamedTuple):
    """What a `Lookup` reads as."""

    place: Place
    bits: int

    def at(self, index: Lanes, length: int, among: Iterable[int] | None = None) -> Lanes:
        """Each game's entry, or 0 for a negative index. Only those `among` may be other than 0."""
        used = {entry // PAGE for entry in (range(length) if among is None else among)}
        pages = [page in used for page in range(pages_for(length))]
        return self.place.machine.look_up(self.place.address, pages, self.bits, index.sized(8))


class Lookup(Field[Entries]):
    """A shared table that each game indexes for itself.

    It lies in pages, each with its entries' low bytes and then their high bytes: CPUs can look up
    bytes by the vector, but not wider numbers.
    """

    def __init__(self, bits: int) -> None:
        self._bits = bits

    def dtype(self, sizes: Sizes) -> np.dtype[Any]:
        return np.dtype((np.uint8, (sizes["pages"], self._bits // 8, PAGE)))

    def read(self, place: Place) -> Entries:
        return Entries(place, self._bits)


def pages_for(entries: int) -> int:
    return max(1, -(-entries // PAGE))


def fill_lookups(lookups: NDArray[np.uint8], entries: NDArray[np.integer]) -> None:
    """Enter whole tables, given along the last axis, in the form that a `Lookup` has."""
    *tables, pages, size, _ = lookups.shape
    as_bytes = entries.astype(f"<u{size}").view(np.uint8)
    lookups[...] = as_bytes.reshape(*tables, pages, PAGE, size).swapaxes(-1, -2)


class Sum(NamedTuple):
    """What a `Total` reads as."""

    place: Place

    def add(self, amounts: Lanes) -> None:
        """Amounts are not negative. A flag counts 1."""
        self.place.machine.add_up(self.place.address, amounts)


class Total(Field[Sum]):
    """A sum over all the games, kept in a few parts so that vectors can add to it."""

    PARTS = 4

    def dtype(self, sizes: Sizes) -> np.dtype[Any]:
        return np.dtype((np.int64, (self.PARTS,)))

    def read(self, place: Place) -> Sum:
        return Sum(place)


@cache
def _size_of(field: Field[Any], sizes: Sizes) -> int:
    return field.dtype(sizes).itemsize


def blank(dtype: np.dtype[np.void], count: int = 1) -> Records:
    """Aligned records full of zeros."""
    spare = np.zeros(dtype.itemsize * count + 2 * ALIGNMENT, np.uint8)
    start = -spare.ctypes.data % (2 * ALIGNMENT)
    return spare[start : start + dtype.itemsize * count].view(dtype)
