"""The machine that writes operations down as LLVM vector instructions, for any CPU."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import cast

from .._game.machines.lanes import (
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
)
from .assembly import Assembly, Raw, Register

_PLAIN = {"+": "add", "-": "sub", "*": "mul", "&": "and", "|": "or", "^": "xor"}
_PLAIN |= {"<<": "shl", ">>": "lshr"}
_FLAGS = f"<{BLOCK} x i1>"


def type_of(width: Width) -> str:
    return f"<{BLOCK} x i{width.bits}>" if width.per_game else f"i{width.bits}"


class Tracer(Machine):
    def __init__(self) -> None:
        self.code = Assembly()

    def argument(self, name: str) -> Lanes:
        return Lanes(self, SHARED, f"%{name}")

    def place_of(self, lane: Lanes, bits: int) -> Lanes:
        """Where a lane lies within a row of the state."""
        return lane

    def total(self, values: Lanes) -> Lanes:
        """The sum over the lanes, which wraps round at their width."""
        return self._reduced("add", values)

    def lanes_with(self, flag: Lanes) -> Iterator[Lanes]:
        """A loop over the numbers of the lanes in which the flag holds."""
        return self.members(self.bits_of(flag))

    def bits_of(self, flag: Lanes) -> Lanes:
        """A bit for each lane."""
        return self._shared("zext", self._bits_of(flag.sized(16)), f"i{BLOCK}")

    def call(self, routine: Lanes, *arguments: Address | Lanes | int) -> None:
        """Another compiled routine, at this address."""
        target = self.code.change("inttoptr", routine.raw, "i64", "ptr")
        raws = [
            self._pointer(each) if isinstance(each, Address) else self.cast(each, SHARED).raw
            for each in arguments
        ]
        types = ("ptr {}" if isinstance(each, Address) else "i64 {}" for each in arguments)
        self.code.write(f"call void {{}}({', '.join(types)})", target, *raws)

    # Arithmetic

    def constant(self, value: int, width: Width) -> Raw:
        half = 1 << width.bits - 1
        signed = (value + half) % (2 * half) - half
        return f"splat (i{width.bits} {signed})" if width.per_game else str(signed)

    def compute(self, operation: Operation, width: Width, *operands: Raw) -> Raw:
        code, kind = self.code, type_of(width)
        flags = _FLAGS if width.per_game else "i1"
        match operation:
            case "min" | "max":
                suffix = f"v{BLOCK}i{width.bits}" if width.per_game else kind
                return code.call(kind, f"s{operation}.{suffix}", *((kind, at) for at in operands))
            case "=" | ">":
                test = "eq" if operation == "=" else "sgt"
                holds = code.emit(flags, f"icmp {test} {kind} {{}}, {{}}", *operands)
                return code.change("sext", holds, flags, kind)
            case "where":
                holds = code.emit(flags, f"icmp slt {kind} {{}}, zeroinitializer", operands[0])
                text = f"select {flags} {{}}, {kind} {{}}, {kind} {{}}"
                return code.emit(kind, text, holds, *operands[1:])
            case "divide":  # No CPU divides vectors of whole numbers, and floats are exact here.
                floats = f"<{BLOCK} x float>"
                terms = [code.change("sitofp", each, kind, floats) for each in operands]
                ratio = code.emit(floats, f"fdiv {floats} {{}}, {{}}", *terms)
                return code.change("fptosi", ratio, floats, kind)
            case "high":
                first, second = (Lanes(self, width, at).sized(32) & 0xFFFF for at in operands)
                return cast(Raw, (first * second >> 16).lowest(16).raw)
            case _:
                return code.emit(kind, f"{_PLAIN[operation]} {kind} {{}}, {{}}", *operands)

    def convert(self, value: Lanes, width: Width, wrapping: bool = False) -> Raw:
        raw, old, kind = value.raw, value.width, type_of(width)
        if not old.per_game:
            return self._spread(raw, width)
        if width.bits > old.bits:
            return self.code.change("sext", raw, type_of(old), kind)
        if not wrapping:
            half = 1 << width.bits - 1
            raw = self.compute("max", old, raw, self.constant(-half, old))
            raw = self.compute("min", old, raw, self.constant(half - 1, old))
        return self.code.change("trunc", raw, type_of(old), kind)

    def any(self, flag: Lanes) -> Lanes:
        return self._shared("sext", self._holds(flag), "i1").as_flag()

    def most(self, values: Lanes) -> Lanes:
        return self._reduced("smax", values)

    def lowest_bit(self, bits: Lanes) -> Lanes:
        position = self.code.call("i64", "cttz.i64", ("i64", bits.raw), ("i1", "true"))
        return Lanes(self, SHARED, position)

    # Memory

    def load(self, address: Address, width: Width) -> Lanes:
        raw = self._load(type_of(width), address)
        return Lanes(self, width, raw) if width.per_game else self._shared("sext", raw, raw.type)

    def store(self, address: Address, width: Width, value: Lanes) -> None:
        kind = type_of(width)
        self._store(kind, address, self.code.change("trunc", value.raw, type_of(value.width), kind))

    def look_up(self, table: Address, pages: Sequence[bool], bits: int, index: Lanes) -> Lanes:
        size = bits // 8
        planes = [self.variable(self.number(0).sized(8)) for _ in range(size)]
        for entry in self.count(self.most(index) + 1):
            chosen, start = index == entry, table.moved((entry & -PAGE) * (size - 1) + entry)
            for plane, found in enumerate(planes):
                byte = self.load(start.moved(plane * PAGE), Width(8, per_game=False))
                found.set(found.get() | chosen & byte)
        low, *high = (plane.get() for plane in planes)
        return low.sized(16) & 255 | high[0].sized(16) << 8 if high else low

    def add_up(self, total: Address, amounts: Lanes) -> None:
        part = (
            -self._reduced("add", amounts)
            if amounts.is_flag
            else self._reduced("add", amounts.sized(32))
        )
        self.store(total, SHARED, self.load(total, SHARED) + part)

    # Control

    def variable(self, first: Lanes) -> Variable:
        return _StackVariable(self, first)

    @contextmanager
    def only_if(self, flag: Lanes, seldom: bool = False) -> Iterator[None]:
        after = self.code.label()
        self.code.branch(self._holds(flag), after, seldom)
        yield
        self.code.jump(after, then=after)

    def repeat_while(self, test: Callable[[], Lanes], seldom: bool = False) -> Iterator[None]:
        after = self.code.label()
        with self.code.loop(after):
            self.code.branch(self._holds(test()), after, seldom)
            yield

    def pause(self) -> None:
        self.code.pause()

    def note(self, event: str, games: Lanes, **details: object) -> None:
        pass

    def _shared(self, how: str, raw: Raw, kind: str) -> Lanes:
        return Lanes(self, SHARED, self.code.change(how, raw, kind, "i64"))

    def _reduced(self, how: str, values: Lanes) -> Lanes:
        one = f"i{values.width.bits}"
        name, operand = f"vector.reduce.{how}.v{BLOCK}{one}", (type_of(values.width), values.raw)
        return self._shared("sext", self.code.call(one, name, operand), one)

    def _spread(self, shared: Raw, width: Width) -> Raw:
        if isinstance(shared, str) and shared.lstrip("-").isdigit():
            return self.constant(int(shared), width)
        code, kind, one = self.code, type_of(width), f"i{width.bits}"
        number = code.change("trunc", shared, "i64", one)
        first = code.emit(kind, f"insertelement {kind} poison, {one} {{}}, i32 0", number)
        text = f"shufflevector {kind} {{}}, {kind} poison, <{BLOCK} x i32> zeroinitializer"
        return code.emit(kind, text, first)

    def _pointer(self, address: Address) -> Raw:
        pointer: Raw = f"%{address.memory}"
        for offset in (address.varying, address.fixed):
            if isinstance(offset, Lanes) or offset:
                text = "getelementptr inbounds i8, ptr {}, i64 {}"
                pointer = self.code.emit("ptr", text, pointer, self.cast(offset, SHARED).raw)
        return pointer

    def _load(self, kind: str, address: Address) -> Register:
        return self.code.emit(kind, f"load {kind}, ptr {{}}, align 1", self._pointer(address))

    def _store(self, kind: str, address: Address, raw: Raw) -> None:
        self.code.write(f"store {kind} {{}}, ptr {{}}, align 1", raw, self._pointer(address))

    def _bits_of(self, flag: Lanes) -> Raw:
        """One for each game: in the order of the lanes, if the flag has 16 bits."""
        text = f"icmp slt {type_of(flag.width)} {{}}, zeroinitializer"
        return self.code.change(
            "bitcast", self.code.emit(_FLAGS, text, flag.raw), _FLAGS, f"i{BLOCK}"
        )

    def _holds(self, flag: Lanes) -> Raw:
        if not flag.width.per_game:
            return self.code.emit("i1", "icmp ne i64 {}, 0", flag.raw)
        return self.code.emit("i1", f"icmp ne i{BLOCK} {{}}, 0", self._bits_of(flag))


class _StackVariable(Variable):
    def __init__(self, tracer: Tracer, first: Lanes) -> None:
        self._tracer, self._first, self._type = tracer, first, type_of(first.width)
        self._place = tracer.code.register(self._type, is_variable=True)
        self.set(first)

    def get(self) -> Lanes:
        raw = self._tracer.code.emit(self._type, f"load {self._type}, ptr {{}}", self._place)
        return Lanes(self._tracer, self._first.width, raw, self._first.is_flag)

    def set(self, value: Operand) -> None:
        raw = self._tracer.cast(value, self._first.width).raw
        self._tracer.code.write(f"store {self._type} {{}}, ptr {{}}", raw, self._place)
