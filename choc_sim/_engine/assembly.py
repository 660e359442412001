"""The text of one LLVM function, which can stop at a pause and carry on in a later call."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import count
from typing import Any, NamedTuple

import numpy as np

PAUSED = "paused"
"""The memory in which the function notes where it stopped, and the values that it put aside."""


@dataclass
class _Loop:
    start: int
    end: int = 0


@dataclass(eq=False)
class Register:
    """An LLVM value, or for a variable, its place on the stack."""

    name: str
    type: str
    defined: int
    is_variable: bool = False
    last_used: int = 0
    loops: list[_Loop] = field(default_factory=list)
    """Those that use it and begin after it. It is needed to their end."""

    def outlasts(self, line: int) -> bool:
        return self.defined < line < max([self.last_used, *(loop.end for loop in self.loops)])


Raw = Register | str
"""A constant or an argument is its text."""


class _Line(NamedTuple):
    text: str
    """With a {} for each operand."""
    operands: Sequence[Raw] = ()
    result: Register | None = None


class Assembly:
    def __init__(self) -> None:
        self.declarations: set[str] = set()
        self._lines: list[_Line] = []
        self._registers: list[Register] = []
        self._loops: list[_Loop] = []
        self._pauses: list[int] = []
        self._names = count()

    def write(self, text: str, *operands: Raw, result: Register | None = None) -> None:
        for operand in operands:
            if isinstance(operand, Register):
                operand.last_used = len(self._lines)
                operand.loops += [each for each in self._loops if each.start > operand.defined][:1]
        self._lines.append(_Line(text, operands, result))

    def emit(self, kind: str, text: str, *operands: Raw) -> Register:
        """An instruction that gives a value of this type."""
        result = self.register(kind)
        self.write(text, *operands, result=result)
        return result

    def register(self, kind: str, is_variable: bool = False) -> Register:
        self._registers.append(
            Register(f"%v{next(self._names)}", kind, len(self._lines), is_variable)
        )
        return self._registers[-1]

    def change(self, how: str, raw: Raw, old: str, new: str) -> Raw:
        return raw if old == new else self.emit(new, f"{how} {old} {{}} to {new}", raw)

    def call(self, kind: str, intrinsic: str, *operands: tuple[str, Raw]) -> Register:
        types, raws = zip(*operands, strict=True)
        self.declarations.add(f"declare {kind} @llvm.{intrinsic}({', '.join(types)})")
        listed = ", ".join(f"{each} {{}}" for each in types)
        return self.emit(kind, f"call {kind} @llvm.{intrinsic}({listed})", *raws)

    def shuffle(
        self, kind: str, order: Iterable[int], first: Raw, second: Raw = "poison"
    ) -> Register:
        """Lanes picked from two vectors of this type, which are numbered on end."""
        places = [f"i32 {place}" for place in order]
        result = f"<{len(places)} x {kind.rpartition(' ')[2]}"
        mask = f"<{len(places)} x i32> <{', '.join(places)}>"
        return self.emit(result, f"shufflevector {kind} {{}}, {kind} {{}}, {mask}", first, second)

    def label(self) -> str:
        return f"label{next(self._names)}"

    def branch(self, condition: Raw, otherwise: str, seldom: bool) -> None:
        """What is written next runs only under the condition."""
        inside = self.label()
        odds = f', !prof !{{{{!"branch_weights", i32 {1 if seldom else 200}, i32 50}}}}'
        self.write(f"br i1 {{}}, label %{inside}, label %{otherwise}{odds}\n{inside}:", condition)

    def jump(self, target: str, then: str) -> None:
        """`then` labels what is written next."""
        self.write(f"br label %{target}\n{then}:")

    @contextmanager
    def loop(self, after: str) -> Iterator[None]:
        """Repeats what is written inside, until that branches to `after`."""
        self._loops.append(_Loop(len(self._lines)))
        top = self.label()
        self.jump(top, then=top)
        yield
        self.jump(top, then=after)
        self._loops.pop().end = len(self._lines)

    def pause(self) -> None:
        self._pauses.append(len(self._lines))
        self._lines.append(_Line(""))

    def paused_dtype(self) -> np.dtype[np.void]:
        """Of the `PAUSED` memory. `at` is 0 while the function is not waiting."""
        formats = {name: _numpy(each.type) for kept in self._kept() for name, each in kept.items()}
        fields = sorted(formats.items(), key=lambda field: (-field[1].itemsize, field[0]))
        return np.dtype([*fields, ("at", "i8")])

    def text(self) -> str:
        """A value that outlasts a pause moves to the stack, from which LLVM takes it back."""
        kept = self._kept()
        moved = {each for pause in kept for each in pause.values() if not each.is_variable}
        stack = [each for each in self._registers if each.is_variable or each in moved]
        text = [f"{each.name}.place = alloca {each.type}" for each in stack]
        offsets = {name: at for name, (_, at, *_) in (self.paused_dtype().fields or {}).items()}
        text += _resumption(len(kept), offsets["at"]) if kept else []
        pauses = dict(zip(self._pauses, enumerate(kept, start=1), strict=True))
        for number, line in enumerate(self._lines):
            text += (
                _pause(*pauses[number], offsets) if number in pauses else _text(number, line, moved)
            )
        return "\n".join([*text, "ret void"])

    def _kept(self) -> list[dict[str, Register]]:
        """For each pause, what outlasts it, by the name of its field in the paused memory."""
        used_later = [each for each in self._registers if each.outlasts(each.defined + 1)]
        pauses = []
        for line in self._pauses:
            numbers: dict[str, Iterator[int]] = defaultdict(count)
            needed = (each for each in used_later if each.outlasts(line))
            pauses.append({f"{each.type} {next(numbers[each.type])}": each for each in needed})
        return pauses


def _text(number: int, line: _Line, moved: set[Register]) -> Iterator[str]:
    names = []
    for at, operand in enumerate(line.operands):
        if isinstance(operand, str):
            names.append(operand)
        elif operand in moved:
            names.append(f"%again{number}.{at}")
            yield f"{names[-1]} = load {operand.type}, ptr {operand.name}.place"
        else:
            names.append(operand.name + ".place" * operand.is_variable)
    result = line.result
    yield (f"{result.name} = " if result else "") + line.text.format(*names)
    if result in moved:
        yield f"store {result.type} {result.name}, ptr {result.name}.place"


def _resumption(pauses: int, offset: int) -> list[str]:
    cases = " ".join(f"i64 {number}, label %resume{number}" for number in range(1, pauses + 1))
    return [
        f"%at.place = getelementptr i8, ptr %{PAUSED}, i64 {offset}",
        "%at = load i64, ptr %at.place",
        "store i64 0, ptr %at.place",
        f"switch i64 %at, label %begin [{cases}]",
        "begin:",
    ]


def _pause(number: int, kept: Mapping[str, Register], offsets: Mapping[str, int]) -> list[str]:
    leaving, returning = [], []
    for at, (name, register) in enumerate(kept.items()):
        kind, place, tag = register.type, f"{register.name}.place", f"{number}.{at}"
        aside = f"getelementptr i8, ptr %{PAUSED}, i64 {offsets[name]}"
        leaving += [
            f"%out{tag} = load {kind}, ptr {place}",
            f"%to{tag} = {aside}",
            f"store {kind} %out{tag}, ptr %to{tag}, align 1",
        ]
        returning += [
            f"%from{tag} = {aside}",
            f"%in{tag} = load {kind}, ptr %from{tag}, align 1",
            f"store {kind} %in{tag}, ptr {place}",
        ]
    stop = [f"store i64 {number}, ptr %at.place", "ret void", f"resume{number}:"]
    return [*leaving, *stop, *returning]


def _numpy(kind: str) -> np.dtype[Any]:
    """For "i64" or "<32 x i16>"."""
    *lanes, integer = kind.strip("<>").split(" x ")
    return np.dtype((f"i{int(integer[1:]) // 8}", tuple(map(int, lanes))))
