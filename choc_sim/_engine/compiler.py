"""Turns traced functions into machine code for this CPU, and keeps that in the cache."""

import ctypes
import os
import threading
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from typing import NamedTuple

import llvmlite
from llvmlite import binding as llvm

from .._base.cache import cached_bytes, is_cached
from .assembly import Assembly
from .avx2 import Avx2Tracer
from .tracer import Tracer

FEATURES_VARIABLE = "CHOC_SIM_CPU_FEATURES"
"""Names LLVM features, such as "+avx2", to compile for in place of all that this CPU has."""

Routine = Callable[..., None]
"""Takes the address of an array of block numbers, its length, the memories, then the numbers."""

_PREFETCH = "declare void @llvm.prefetch.p0(ptr, i32, i32, i32)"
# Where the CPU has AVX-512, a row of 16-bit lanes fills one register.
_WIDEST = '"prefer-vector-width"="512" "min-legal-vector-width"="512"'
# LLVM's global context is not made for threads.
_one_at_a_time = threading.Lock()


class Processor(NamedTuple):
    triple: str
    name: str
    features: str

    def tracer(self) -> Tracer:
        return Avx2Tracer() if "+avx2" in self.features.split(",") else Tracer()


class Function(NamedTuple):
    """A trace of what is done to one block. It can read the block's place in the array as `nth`."""

    code: Assembly
    memories: Mapping[str, int]
    """By name: the bytes that each block has there, or 0 if the blocks share it."""
    numbers: Sequence[str] = ()
    ahead: Mapping[str, Sequence[int]] = {}
    """By memory: the places to fetch for the next block, while this one is worked on."""


def this_processor() -> Processor:
    features = os.environ.get(FEATURES_VARIABLE)
    return _host() if features is None else _host()._replace(name="generic", features=features)


class Program:
    """Functions that are compiled together. Its text is its key, so its code cannot be stale."""

    def __init__(self, processor: Processor, functions: Mapping[str, Function]) -> None:
        self._processor = processor
        self._arity = {name: 2 + len(f.memories) + len(f.numbers) for name, f in functions.items()}
        declarations = {line for each in functions.values() for line in each.code.declarations}
        definitions = (_definition(name, function) for name, function in functions.items())
        self.text = "\n".join([_PREFETCH, *sorted(declarations), *definitions])
        self._key = f"{processor} {llvmlite.__version__} {llvm.llvm_version_info}\n{self.text}"

    @property
    def is_compiled(self) -> bool:
        return is_cached("engine", self._key)

    def compile(self) -> bytes:
        """An object file."""
        with _one_at_a_time:
            machine = _target_machine(self._processor)
            return bytes(machine.emit_object(self.optimised(machine)))

    def optimised(self, machine: llvm.TargetMachine) -> llvm.ModuleRef:
        """The trace is vector code already, so a few passes do, and compiling stays quick."""
        module = llvm.parse_assembly(self.text)
        module.triple, module.data_layout = self._processor.triple, str(machine.target_data)
        module.verify()
        passes = llvm.create_new_module_pass_manager()
        passes.add_sroa_pass()
        passes.add_aggressive_dce_pass()
        passes.add_simplify_cfg_pass()
        passes.add_loop_rotate_pass()
        passes.run(module, llvm.create_pass_builder(machine, llvm.create_pipeline_tuning_options()))
        return module

    def load(self) -> dict[str, Routine]:
        code = cached_bytes("engine", self._key, self.compile)
        with _one_at_a_time:
            # This memory manager keeps code and constants together, as short addresses need.
            linker = llvm.create_mcjit_compiler(
                llvm.parse_assembly(""), _target_machine(self._processor), use_lmm=True
            )
            linker.add_object_file(llvm.ObjectFileRef.from_data(code))
            linker.finalize_object()
            routines: dict[str, Routine] = {}
            for name, arity in self._arity.items():
                signature = ctypes.CFUNCTYPE(None, *[ctypes.c_int64] * arity)
                routine = routines[name] = signature(linker.get_function_address(name))
                vars(routine)["linker"] = linker  # The code lives for as long as the linker does.
        return routines


@cache
def _host() -> Processor:
    try:
        features = llvm.get_host_cpu_features().flatten()
    except RuntimeError:  # LLVM cannot tell on every system.
        features = ""
    return Processor(llvm.get_process_triple(), llvm.get_host_cpu_name(), features)


def _target_machine(processor: Processor) -> llvm.TargetMachine:
    llvm.initialize_all_targets()
    llvm.initialize_all_asmprinters()
    target = llvm.Target.from_triple(processor.triple)
    return target.create_target_machine(
        processor.name, processor.features, opt=2, reloc="pic", codemodel="small", jit=True
    )


def _definition(name: str, function: Function) -> str:
    """The traced body, and a loop that calls it for each block."""
    numbers = [f"i64 %{number}" for number in function.numbers]
    own = [f"ptr noalias %{memory}" for memory in function.memories]
    shared = [f"ptr %{memory}" for memory in function.memories]
    moved = "\n".join(
        f"%{memory}.offset = mul i64 %block, {size}\n"
        f"%{memory}.own = getelementptr i8, ptr %{memory}, i64 %{memory}.offset"
        for memory, size in function.memories.items()
    )
    given = [f"ptr %{memory}.own" for memory in function.memories]
    return f"""
define internal void @{name}.block({", ".join(["i64 %nth", *own, *numbers])})
noinline nounwind {_WIDEST} {{
{function.code.text()}
}}
define void @{name}({", ".join(["ptr %blocks", "i64 %block.count", *shared, *numbers])}) nounwind {{
entry:
br label %test
test:
%nth = phi i64 [0, %entry], [%next, %work]
%more = icmp slt i64 %nth, %block.count
br i1 %more, label %call, label %done
call:
%listed = getelementptr i64, ptr %blocks, i64 %nth
%block = load i64, ptr %listed
{moved}
%next = add i64 %nth, 1
%at.last = icmp eq i64 %next, %block.count
%then = select i1 %at.last, i64 %nth, i64 %next
%then.listed = getelementptr i64, ptr %blocks, i64 %then
%then.block = load i64, ptr %then.listed
%same = icmp eq i64 %then.block, %block
br i1 %same, label %work, label %fetch
fetch:
{_fetching(function)}
br label %work
work:
call void @{name}.block({", ".join(["i64 %nth", *given, *numbers])})
br label %test
done:
ret void
}}"""


def _fetching(function: Function) -> str:
    lines = []
    for memory, places in function.ahead.items():
        lines.append(f"%{memory}.then = mul i64 %then.block, {function.memories[memory]}")
        for place in places:
            name = f"%{memory}.{place}"
            lines += [
                f"{name}.offset = add i64 %{memory}.then, {place}",
                f"{name} = getelementptr i8, ptr %{memory}, i64 {name}.offset",
                f"call void @llvm.prefetch.p0(ptr {name}, i32 0, i32 3, i32 1)",
            ]
    return "\n".join(lines)
