"""Functions that only compiled code calls, made cheap enough to compile that rules can be many."""

from collections.abc import Callable
from types import SimpleNamespace
from typing import Any, TypeVar, cast

import numba
from numba.core import types
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler
from numba.core.types.misc import unliteral
from numba.extending import lower_cast

Function = TypeVar("Function", bound=Callable[..., Any])

_OPTIONS = {
    "error_model": "numpy",
    "no_cpython_wrapper": True,
    "no_cfunc_wrapper": True,
    "_nrt": False,  # No reference counts, and so no allocation.
}


def kernel(function: Function) -> Function:
    """A function with loops. It is never inlined, so each loop is vectorised once."""
    dispatcher = numba.njit(function, pipeline_class=_KernelCompiler, **_OPTIONS)
    if not numba.config.DISABLE_JIT:
        specialise = dispatcher.get_call_template
        dispatcher.get_call_template = lambda given, named: specialise(
            tuple(map(_general_type, given)), named
        )
    return cast(Function, dispatcher)


def inline(function: Function) -> Function:
    """A function of a few numbers, which becomes part of the loop that calls it."""
    return cast(Function, numba.njit(function, forceinline=True, **_OPTIONS))


def _general_type(given: Any) -> Any:
    """Left alone, Numba compiles a function anew for each constant and each length of array."""
    if isinstance(given, types.NestedArray):
        return types.Array(given.dtype, given.ndim, "C")
    if isinstance(given, types.Integer) and given != types.uint64:
        return types.int64
    return unliteral(given)


@lower_cast(types.NestedArray, types.Array)  # type: ignore[untyped-decorator]
def _pass_field_as_array(context: Any, builder: Any, given: Any, wanted: Any, array: Any) -> Any:
    return array


class _UnbuiltLibrary(JITCodeLibrary):  # type: ignore[misc]
    """Holds a kernel's LLVM code until a `compiled` function links it in.

    Numba would optimise it and emit machine code here, and again in every caller on the way up.
    """

    codegen = SimpleNamespace(set_env=lambda name, environment: None)

    def add_ir_module(self, module: Any) -> None:
        for function in module.functions:
            if not function.is_declaration and "alwaysinline" not in function.attributes:
                function.attributes.add("noinline")
        super().add_ir_module(module)

    def get_pointer_to_function(self, name: str) -> int:
        return 0

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True


class _KernelCompiler(Compiler):  # type: ignore[misc]
    def compile_extra(self, function: Callable[..., Any]) -> Any:
        self.state.library = _UnbuiltLibrary(self.state.targetctx.codegen(), function.__name__)
        return super().compile_extra(function)
