"""The machine that writes operations down, as a function of LLVM vector instructions.

The function plays one block of games. At a `pause` it puts the values that it will need aside and
returns; the next call on that block carries on from there.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import count
from typing import Any, NamedTuple, cast

import numpy as np

from .._game.lanes import (
    BLOCK,
    PAGE,
    SHARED,
    Address,
    Lanes,
    Machine,
    Operand,
    Operation,
    Variable,
    Width,
    where,
)

PAUSED = "paused"
"""The memory in which a block notes where it stopped, and what it put aside."""

_PLAIN = {"+": "add", "-": "sub", "*": "mul", "&": "and", "|": "or", "^": "xor"}
_PLAIN |= {"<<": "shl", ">>": "lshr"}
_BYTES, _FLAGS, _SUMS = f"<{BLOCK} x i8>", f"<{BLOCK} x i1>", "<4 x i64>"
# Within each half of a vector, AVX2 pairs bytes up from its first eight or its last eight.
_QUARTERS_SWAPPED = [quarter * 8 + at for quarter in (0, 2, 1, 3) for at in range(8)]
_PAIRED = [plane + at for at in _QUARTERS_SWAPPED for plane in (0, BLOCK)]


def _type(width: Width) -> str:
    return f"<{BLOCK} x i{width.bits}>" if width.per_game else f"i{width.bits}"


@dataclass
class _Loop:
    start: int
    end: int = 0


@dataclass(eq=False)
class _Value:
    """An LLVM register, or for a variable, its place on the stack."""

    name: str
    type: str
    defined: int
    is_variable: bool = False
    last_used: int = 0
    loops: list[_Loop] = field(default_factory=list)
    """Those that use it and begin after it. It is needed to their end."""

    def is_needed_after(self, line: int) -> bool:
        return self.defined < line < max([self.last_used, *(loop.end for loop in self.loops)])


Raw = _Value | str
"""A constant is its text."""


class _Line(NamedTuple):
    text: str
    """With a {} for each operand."""
    operands: Sequence[Raw] = ()
    result: _Value | None = None


class Tracer(Machine):
    """`has_avx2` allows three instructions that LLVM would not find by itself."""

    def __init__(self, has_avx2: bool) -> None:
        self._has_avx2 = has_avx2
        self._lines: list[_Line] = []
        self._values: list[_Value] = []
        self._loops: list[_Loop] = []
        self._pauses: list[int] = []
        self._names = count()
        self.declarations: set[str] = set()

    def argument(self, name: str) -> Lanes:
        return Lanes(self, SHARED, f"%{name}")

    # Arithmetic

    def constant(self, value: int, width: Width) -> Raw:
        half = 1 << width.bits - 1
        signed = (value + half) % (2 * half) - half
        return f"splat (i{width.bits} {signed})" if width.per_game else str(signed)

    def compute(self, operation: Operation, width: Width, *operands: Raw) -> Raw:
        kind = _type(width)
        flags = _FLAGS if width.per_game else "i1"
        match operation:
            case "min" | "max":
                suffix = f"v{BLOCK}i{width.bits}" if width.per_game else kind
                return self._call(kind, f"s{operation}.{suffix}", *((kind, at) for at in operands))
            case "=" | ">":
                test = "eq" if operation == "=" else "sgt"
                holds = self._emit(flags, f"icmp {test} {kind} {{}}, {{}}", *operands)
                return self._change("sext", holds, flags, kind)
            case "where":
                holds = self._emit(flags, f"icmp slt {kind} {{}}, zeroinitializer", operands[0])
                text = f"select {flags} {{}}, {kind} {{}}, {kind} {{}}"
                return self._emit(kind, text, holds, *operands[1:])
            case "divide":  # No CPU divides vectors of whole numbers, and floats are exact here.
                floats = f"<{BLOCK} x float>"
                terms = [self._change("sitofp", each, kind, floats) for each in operands]
                ratio = self._emit(floats, f"fdiv {floats} {{}}, {{}}", *terms)
                return self._change("fptosi", ratio, floats, kind)
            case "high" if self._has_avx2:
                half, parts = f"<{BLOCK // 2} x i16>", []
                for lanes in (range(BLOCK // 2), range(BLOCK // 2, BLOCK)):
                    factors = ((half, self._shuffle(kind, lanes, each)) for each in operands)
                    parts.append(self._call(half, "x86.avx2.pmulhu.w", *factors))
                return self._shuffle(half, range(BLOCK), *parts)
            case "high":
                wide = Width(32)
                terms = [self._change("zext", each, kind, _type(wide)) for each in operands]
                product = Lanes(self, wide, self.compute("*", wide, *terms))
                return cast(Raw, (product >> 16).lowest(16).raw)
            case _:
                return self._emit(kind, f"{_PLAIN[operation]} {kind} {{}}, {{}}", *operands)

    def convert(self, value: Lanes, width: Width, wrapping: bool = False) -> Raw:
        raw, old, kind = value.raw, value.width, _type(width)
        if not old.per_game:
            return self._spread(raw, width)
        if width.bits > old.bits:
            return self._change("sext", raw, _type(old), kind)
        if not wrapping and old.bits < 64:  # It fits, and CPUs narrow fastest by saturating.
            half = 1 << width.bits - 1
            raw = self.compute("max", old, raw, self.constant(-half, old))
            raw = self.compute("min", old, raw, self.constant(half - 1, old))
        return self._change("trunc", raw, _type(old), kind)

    def any(self, flag: Lanes) -> Lanes:
        return Lanes(self, SHARED, self._change("sext", self._holds(flag), "i1", "i64"), True)

    def most(self, values: Lanes) -> Lanes:
        bits = values.width.bits
        name, operand = f"vector.reduce.smax.v{BLOCK}i{bits}", (_type(values.width), values.raw)
        largest = self._call(f"i{bits}", name, operand)
        return Lanes(self, SHARED, self._change("sext", largest, f"i{bits}", "i64"))

    def lowest_bit(self, bits: Lanes) -> Lanes:
        return Lanes(self, SHARED, self._call("i64", "cttz.i64", ("i64", bits.raw), ("i1", "true")))

    # Memory

    def load(self, address: Address, width: Width) -> Lanes:
        raw = self._load(_type(width), address)
        if width.per_game:
            return Lanes(self, width, raw)
        return Lanes(self, SHARED, self._change("sext", raw, _type(width), "i64"))

    def store(self, address: Address, width: Width, value: Lanes) -> None:
        kind = _type(width)
        self._store(kind, address, self._change("trunc", value.raw, _type(value.width), kind))

    def look_up(self, table: Address, pages: int, bits: int, index: Lanes) -> Lanes:
        size = bits // 8
        if not self._has_avx2:
            return self._look_up_by_comparing(table, pages, size, index)
        if size == 2:
            index = Lanes(self, index.width, self._shuffle(_BYTES, _QUARTERS_SWAPPED, index.raw))
        planes = []
        for plane in range(size):
            found = self._in_page(table.moved(plane * PAGE), index)
            for page in range(1, pages):
                entries = self._in_page(table.moved((page * size + plane) * PAGE), index)
                found = where(index >= page * PAGE, entries, found)
            planes.append(found)
        if size == 1:
            return planes[0]
        pairs = self._shuffle(_BYTES, _PAIRED, *(plane.raw for plane in planes))
        return Lanes(self, Width(16), self._change("bitcast", pairs, pairs.type, _type(Width(16))))

    def add_up(self, total: Address, amounts: Lanes) -> None:
        if self._has_avx2 and not amounts.is_flag:
            kind, part = _SUMS, self._sums_of(amounts)
        elif self._has_avx2:
            ones = self._call("i32", "ctpop.i32", ("i32", self._bits_of(amounts)))
            kind, part = "i64", self._change("zext", ones, "i32", "i64")
        else:
            wide = (amounts & 1 if amounts.is_flag else amounts).sized(32)
            whole = self._call(
                "i32", f"vector.reduce.add.v{BLOCK}i32", (_type(wide.width), wide.raw)
            )
            kind, part = "i64", self._change("zext", whole, "i32", "i64")
        before = self._load(kind, total)
        self._store(kind, total, self._emit(kind, f"add {kind} {{}}, {{}}", before, part))

    # Control

    def variable(self, first: Lanes) -> Variable:
        place = self._new_value(_type(first.width))
        place.is_variable = True
        variable = _StackVariable(self, place, first)
        variable.set(first)
        return variable

    @contextmanager
    def only_if(self, flag: Lanes) -> Iterator[None]:
        after = self._enter_if(flag)
        yield
        self._jump(after, then=after)

    def repeat_while(self, test: Callable[[], Lanes]) -> Iterator[None]:
        self._loops.append(_Loop(len(self._lines)))
        top = self._label()
        self._jump(top, then=top)
        after = self._enter_if(test())
        yield
        self._jump(top, then=after)
        self._loops.pop().end = len(self._lines)

    def pause(self) -> None:
        self._pauses.append(len(self._lines))
        self._lines.append(_Line(""))

    def note(self, event: str, games: Lanes, **details: object) -> None:
        pass

    # The finished function

    def paused_dtype(self) -> np.dtype[np.void]:
        """Of the `PAUSED` memory. `at` is 0 in a block that is not waiting."""
        formats = {name: kind for kept in self._kept() for name, (kind, _) in kept.items()}
        fields = sorted(formats.items(), key=lambda field: (-_numpy(field[1]).itemsize, field[0]))
        return np.dtype([*((name, _numpy(kind)) for name, kind in fields), ("at", "i8")])

    def body(self) -> str:
        """A value that is needed after a pause moves to the stack, for LLVM to sort out again."""
        kept = self._kept()
        moved = {value for each in kept for _, value in each.values() if not value.is_variable}
        stack = [value for value in self._values if value.is_variable or value in moved]
        text = [f"{value.name}.place = alloca {value.type}" for value in stack]
        offsets = {name: at for name, (_, at, *_) in (self.paused_dtype().fields or {}).items()}
        text += self._resumption(offsets)
        pauses = dict(zip(self._pauses, enumerate(kept, start=1), strict=True))
        for number, (template, operands, result) in enumerate(self._lines):
            if number in pauses:
                text += _pause(*pauses[number], offsets)
                continue
            names = []
            for at, operand in enumerate(operands):
                if isinstance(operand, str):
                    names.append(operand)
                elif operand in moved:
                    names.append(f"%again{number}.{at}")
                    text.append(f"{names[-1]} = load {operand.type}, ptr {operand.name}.place")
                else:
                    names.append(operand.name + ".place" * operand.is_variable)
            text.append((f"{result.name} = " if result else "") + template.format(*names))
            if result in moved:
                text.append(f"store {result.type} {result.name}, ptr {result.name}.place")
        return "\n".join([*text, "ret void"])

    def _kept(self) -> list[dict[str, tuple[str, _Value]]]:
        """For each pause, what must outlast it, by the name of its field in the paused memory."""
        pauses = []
        for line in self._pauses:
            numbers: dict[str, Iterator[int]] = defaultdict(count)
            needed = [value for value in self._values if value.is_needed_after(line)]
            pauses.append({f"{v.type} {next(numbers[v.type])}": (v.type, v) for v in needed})
        return pauses

    def _resumption(self, offsets: Mapping[str, int]) -> list[str]:
        if not self._pauses:
            return []
        cases = " ".join(f"i64 {at + 1}, label %resume{at + 1}" for at in range(len(self._pauses)))
        return [
            f"%at.place = getelementptr i8, ptr %{PAUSED}, i64 {offsets['at']}",
            "%at = load i64, ptr %at.place",
            "store i64 0, ptr %at.place",
            f"switch i64 %at, label %begin [{cases}]",
            "begin:",
        ]

    # Single instructions

    def _new_value(self, kind: str) -> _Value:
        self._values.append(_Value(f"%v{next(self._names)}", kind, len(self._lines) - 1))
        return self._values[-1]

    def _write(self, text: str, *operands: Raw, result: _Value | None = None) -> None:
        for operand in operands:
            if isinstance(operand, _Value):
                operand.last_used = len(self._lines)
                operand.loops += [each for each in self._loops if each.start > operand.defined][:1]
        self._lines.append(_Line(text, operands, result))

    def _emit(self, kind: str, text: str, *operands: Raw) -> _Value:
        result = self._new_value(kind)
        result.defined += 1
        self._write(text, *operands, result=result)
        return result

    def _change(self, how: str, raw: Raw, old: str, new: str) -> Raw:
        return raw if old == new else self._emit(new, f"{how} {old} {{}} to {new}", raw)

    def _call(self, kind: str, intrinsic: str, *operands: tuple[str, Raw]) -> _Value:
        types, raws = zip(*operands, strict=True)
        self.declarations.add(f"declare {kind} @llvm.{intrinsic}({', '.join(types)})")
        listed = ", ".join(f"{each} {{}}" for each in types)
        return self._emit(kind, f"call {kind} @llvm.{intrinsic}({listed})", *raws)

    def _shuffle(
        self, kind: str, order: Iterable[int], first: Raw, second: Raw = "poison"
    ) -> _Value:
        places = [f"i32 {place}" for place in order]
        result = f"<{len(places)} x {kind.rpartition(' ')[2]}"
        mask = f"<{len(places)} x i32> <{', '.join(places)}>"
        return self._emit(result, f"shufflevector {kind} {{}}, {kind} {{}}, {mask}", first, second)

    def _spread(self, shared: Raw, width: Width) -> Raw:
        if isinstance(shared, str) and shared.lstrip("-").isdigit():
            return self.constant(int(shared), width)
        kind, one = _type(width), f"i{width.bits}"
        number = self._change("trunc", shared, "i64", one)
        first = self._emit(kind, f"insertelement {kind} poison, {one} {{}}, i32 0", number)
        text = f"shufflevector {kind} {{}}, {kind} poison, <{BLOCK} x i32> zeroinitializer"
        return self._emit(kind, text, first)

    def _pointer(self, address: Address) -> Raw:
        pointer: Raw = f"%{address.memory}"
        for offset in (address.varying, address.fixed):
            if isinstance(offset, Lanes) or offset:
                distance = self.cast(offset, SHARED).raw
                pointer = self._emit(
                    "ptr", "getelementptr inbounds i8, ptr {}, i64 {}", pointer, distance
                )
        return pointer

    def _load(self, kind: str, address: Address) -> _Value:
        return self._emit(kind, f"load {kind}, ptr {{}}, align 1", self._pointer(address))

    def _store(self, kind: str, address: Address, raw: Raw) -> None:
        self._write(f"store {kind} {{}}, ptr {{}}, align 1", raw, self._pointer(address))

    def _bits_of(self, flag: Lanes) -> Raw:
        signs = self._emit(_FLAGS, f"icmp slt {_type(flag.width)} {{}}, zeroinitializer", flag.raw)
        return self._change("bitcast", signs, _FLAGS, f"i{BLOCK}")

    def _holds(self, flag: Lanes) -> Raw:
        if not flag.width.per_game:
            return self._emit("i1", "icmp ne i64 {}, 0", flag.raw)
        return self._emit("i1", f"icmp ne i{BLOCK} {{}}, 0", self._bits_of(flag))

    def _label(self) -> str:
        return f"block{next(self._names)}"

    def _enter_if(self, flag: Lanes) -> str:
        """Returns the label to which the games go otherwise."""
        inside, after = self._label(), self._label()
        self._write(f"br i1 {{}}, label %{inside}, label %{after}\n{inside}:", self._holds(flag))
        return after

    def _jump(self, target: str, then: str) -> None:
        self._write(f"br label %{target}\n{then}:")

    # Looking up and adding up

    def _in_page(self, page: Address, index: Lanes) -> Lanes:
        kind = f"<{PAGE} x i8>"
        entries = self._shuffle(kind, [*range(PAGE)] * 2, self._load(kind, page))
        found = self._call(_BYTES, "x86.avx2.pshuf.b", (_BYTES, entries), (_BYTES, index.raw))
        return Lanes(self, Width(8), found)

    def _look_up_by_comparing(self, table: Address, pages: int, size: int, index: Lanes) -> Lanes:
        planes = [self.variable(self.number(0).sized(8)) for _ in range(size)]
        for entry in self.count(pages * PAGE):
            chosen, start = index == entry, table.moved((entry & -PAGE) * (size - 1) + entry)
            for plane, found in enumerate(planes):
                byte = self.load(start.moved(plane * PAGE), Width(8, per_game=False))
                found.set(found.get() | chosen & byte)
        low, *high = (plane.get() for plane in planes)
        return low.sized(16) & 255 | high[0].sized(16) << 8 if high else low

    def _sums_of(self, amounts: Lanes) -> Raw:
        def of_bytes(values: Lanes) -> Raw:
            operands = (_BYTES, values.raw), (_BYTES, "zeroinitializer")
            return self._call(_SUMS, "x86.avx2.psad.bw", *operands)

        if amounts.width.bits == 8:
            return of_bytes(amounts)
        high = self._emit(
            _SUMS, f"shl {_SUMS} {{}}, splat (i64 8)", of_bytes((amounts >> 8).lowest(8))
        )
        return self._emit(_SUMS, f"add {_SUMS} {{}}, {{}}", high, of_bytes(amounts.lowest(8)))


class _StackVariable(Variable):
    def __init__(self, tracer: Tracer, place: _Value, first: Lanes) -> None:
        self._tracer, self._place, self._first = tracer, place, first

    def get(self) -> Lanes:
        raw = self._tracer._emit(
            self._place.type, f"load {self._place.type}, ptr {{}}", self._place
        )
        return Lanes(self._tracer, self._first.width, raw, self._first.is_flag)

    def set(self, value: Operand) -> None:
        raw = self._tracer.cast(value, self._first.width).raw
        self._tracer._write(f"store {self._place.type} {{}}, ptr {{}}", raw, self._place)


def _pause(
    number: int, kept: Mapping[str, tuple[str, _Value]], offsets: Mapping[str, int]
) -> list[str]:
    leaving, returning = [], []
    for at, (name, (kind, value)) in enumerate(kept.items()):
        aside, tag = f"getelementptr i8, ptr %{PAUSED}, i64 {offsets[name]}", f"{number}.{at}"
        leaving += [
            f"%out{tag} = load {kind}, ptr {value.name}.place",
            f"%to{tag} = {aside}",
            f"store {kind} %out{tag}, ptr %to{tag}, align 1",
        ]
        returning += [
            f"%from{tag} = {aside}",
            f"%in{tag} = load {kind}, ptr %from{tag}, align 1",
            f"store {kind} %in{tag}, ptr {value.name}.place",
        ]
    return [
        *leaving,
        f"store i64 {number}, ptr %at.place",
        "ret void",
        f"resume{number}:",
        *returning,
    ]


def _numpy(kind: str) -> np.dtype[Any]:
    bits = int(kind.rpartition("i")[2].rstrip(">"))
    return np.dtype((f"i{bits // 8}", (BLOCK,) if kind.startswith("<") else ()))
