"""The tracer for CPUs with AVX2, which picks the instructions that LLVM would not find.

AVX2 narrows and widens within each half of a register, and crossing the halves is slow. So only
rows of 16 bits keep their lanes in order here: others are in the order that those instructions
leave them in. That holds within the state too, but every other memory is read and written in order.
"""

from collections.abc import Sequence
from itertools import compress

from .._game.machines.lanes import BLOCK, PAGE, SHARED, Address, Lanes, Operation, Width
from .assembly import Raw, Register
from .tracer import Tracer, type_of

_REGISTER, _HALF = 256, 128
_BYTES, _SUMS = Width(8), "<4 x i64>"


def _places(bits: int) -> list[int]:
    """Where each lane lies in a row of this width. The same list leads back."""
    if bits == 16:
        return list(range(BLOCK))
    run = 8 if bits == 8 else 4
    starts = range(0, BLOCK, 4 * run)
    return [
        start + part * run + at for start in starts for part in (0, 2, 1, 3) for at in range(run)
    ]


class Avx2Tracer(Tracer):
    def place_of(self, lane: Lanes, bits: int) -> Lanes:
        if bits == 16:
            return lane
        run = 8 if bits == 8 else 4
        return lane ^ ((lane ^ lane >> 1) & run) * 3

    def compute(self, operation: Operation, width: Width, *operands: Raw) -> Raw:
        if operation != "high":
            return super().compute(operation, width, *operands)
        pairs = zip(*(self._registers(each, width) for each in operands), strict=True)
        return self._joined([self._instruction("pmulhu.w", pair[0].type, *pair) for pair in pairs])

    def convert(self, value: Lanes, width: Width, wrapping: bool = False) -> Raw:
        old, new = value.width.bits, width.bits
        if not value.width.per_game or old == new or min(old, new) >= 32:
            return super().convert(value, width, wrapping)
        if max(old, new) > 2 * min(old, new):
            between = Width(16 if min(old, new) == 8 else 32)
            halfway = Lanes(self, between, self.convert(value, between, wrapping), value.is_flag)
            return self.convert(halfway, width, wrapping)
        if new > old:
            return self._paired(value, value if value.is_flag else value < 0)
        if wrapping:
            value &= 2**new - 1
        name = f"pack{'u' if wrapping else 's'}s{'wb' if new == 8 else 'dw'}"
        parts, kind = self._registers(value.raw, value.width), f"<{_REGISTER // new} x i{new}>"
        pairs = zip(parts[::2], parts[1::2], strict=True)
        return self._joined([self._instruction(name, kind, *pair) for pair in pairs])

    def load(self, address: Address, width: Width) -> Lanes:
        return self._reordered_for(address, super().load(address, width))

    def store(self, address: Address, width: Width, value: Lanes) -> None:
        super().store(address, width, self._reordered_for(address, value))

    def look_up(self, table: Address, pages: Sequence[bool], bits: int, index: Lanes) -> Lanes:
        size = bits // 8
        planes = [self.number(0, _BYTES)] * size
        for page in compress(range(len(pages)), pages):
            # The instruction gives 0 for a negative index, so those of other pages become one.
            operands = (
                (type_of(_BYTES), each.raw)
                for each in (index ^ page * PAGE, self.number(128 - PAGE, _BYTES))
            )
            within = (
                self.code.call(type_of(_BYTES), f"uadd.sat.v{BLOCK}i8", *operands)
                if len(pages) > 1
                else index.raw
            )
            for plane in range(size):
                planes[plane] |= self._in_page(table.moved((page * size + plane) * PAGE), within)
        return planes[0] if size == 1 else Lanes(self, Width(16), self._paired(*planes))

    def add_up(self, total: Address, amounts: Lanes) -> None:
        code = self.code
        if amounts.is_flag:
            ones = code.call("i32", "ctpop.i32", ("i32", self._bits_of(amounts)))
            self.store(total, SHARED, self.load(total, SHARED) + self._shared("zext", ones, "i32"))
        elif amounts.width == _BYTES:
            operands = ((type_of(_BYTES), each) for each in (amounts.raw, "zeroinitializer"))
            sums, before = code.call(_SUMS, "x86.avx2.psad.bw", *operands), self._load(_SUMS, total)
            self._store(_SUMS, total, code.emit(_SUMS, f"add {_SUMS} {{}}, {{}}", before, sums))
        else:
            super().add_up(total, amounts)

    def _reordered_for(self, address: Address, value: Lanes) -> Lanes:
        width = value.width
        if not width.per_game or width.bits == 16 or address.memory.endswith(("state", "paused")):
            return value
        return Lanes(self, width, self.code.shuffle(type_of(width), _places(width.bits), value.raw))

    def _paired(self, low: Lanes, high: Lanes) -> Raw:
        """Numbers twice as wide, from their halves."""
        old, new = type_of(low.width), Width(2 * low.width.bits)
        in_a_half = _HALF // low.width.bits
        order = (
            start + half * in_a_half + part * in_a_half // 2 + at + source
            for start in range(0, BLOCK, 2 * in_a_half)
            for part in range(2)
            for half in range(2)
            for at in range(in_a_half // 2)
            for source in (0, BLOCK)
        )
        pairs = self.code.shuffle(old, order, low.raw, high.raw)
        return self.code.change("bitcast", pairs, pairs.type, type_of(new))

    def _in_page(self, page: Address, index: Raw) -> Lanes:
        kind, row = f"<{PAGE} x i8>", type_of(_BYTES)
        entries = self.code.shuffle(kind, [*range(PAGE)] * 2, self._load(kind, page))
        found = self.code.call(row, "x86.avx2.pshuf.b", (row, entries), (row, index))
        return Lanes(self, _BYTES, found)

    def _registers(self, raw: Raw, width: Width) -> list[Register]:
        lanes = _REGISTER // width.bits
        starts = range(0, BLOCK, lanes)
        return [self.code.shuffle(type_of(width), range(at, at + lanes), raw) for at in starts]

    def _joined(self, parts: list[Register]) -> Raw:
        return (
            parts[0] if len(parts) == 1 else self.code.shuffle(parts[0].type, range(BLOCK), *parts)
        )

    def _instruction(self, name: str, kind: str, *operands: Register) -> Register:
        return self.code.call(kind, f"x86.avx2.{name}", *((each.type, each) for each in operands))
