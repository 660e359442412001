"""Compiled functions that Python calls, kept on disk without ever going stale.

Functions that only compiled code calls, made cheap enough to compile that rules can be many.
"""

import hashlib
import os
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from types import SimpleNamespace
from typing import Any, TypeVar, cast

import numba
from numba.core import types
from numba.core.caching import FunctionCache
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


_PACKAGE = Path(__file__).parents[1]
# Every file whose code or constants can end up in compiled code from another folder.
_COMPILED_SOURCES = (
    "_engine/jit.py",
    "_base/limits.py",
    "_engine/batch.py",
    "_game/tally.py",
    "_engine/kernels/*.py",
)
# Settings that change the machine code and that Numba leaves out of its own cache key.
_CODE_SETTINGS = ("NUMBA_LOOP_VECTORIZE", "NUMBA_SLP_VECTORIZE", "NUMBA_OPT", "NUMBA_BOUNDSCHECK")


def compiled(function: Function) -> Function:
    """Compile a function with Numba at its first call, and keep the result on disk if possible.

    Unlike Numba's own cache, this one notices an edit to any Python file in the same folder, and
    a missing, full or damaged cache costs only time.
    """
    dispatcher = numba.njit(function, error_model="numpy", no_cfunc_wrapper=True)
    source = Path(function.__code__.co_filename)
    if not numba.config.DISABLE_JIT and source.is_file():
        with suppress(RuntimeError):  # No folder is writable.
            dispatcher._cache = _SourceKeyedCache(function, _digest(source.parent))
    return cast(Function, dispatcher)


class _SourceKeyedCache(FunctionCache):  # type: ignore[misc]
    def __init__(self, function: Callable[..., Any], digest: str) -> None:
        super().__init__(function)
        # Numba discards an index whose stamp differs, but stamps only the function's own file.
        # The name of a bot's module holds a digest of every file that the bot imports.
        index = self._cache_file
        index._source_stamp = (index._source_stamp, digest, function.__module__)

    def _index_key(self, signature: Any, codegen: Any) -> Any:
        return *super()._index_key(signature, codegen), tuple(map(os.getenv, _CODE_SETTINGS))

    def load_overload(self, signature: Any, context: Any) -> Any:
        try:
            return super().load_overload(signature, context)
        except Exception:
            with suppress(OSError):
                self.flush()
            return None

    def save_overload(self, signature: Any, result: Any) -> None:
        from filelock import FileLock

        # Two processes that save different signatures at once would both take the same file.
        with suppress(OSError), FileLock(f"{self._cache_file._index_path}.lock"):
            super().save_overload(signature, result)


@cache
def _engine_digest() -> bytes:
    return _hash([path for pattern in _COMPILED_SOURCES for path in _PACKAGE.glob(pattern)])


def _digest(folder: Path) -> str:
    return (_engine_digest() + _hash(list(folder.glob("*.py")))).hex()


def _hash(paths: list[Path]) -> bytes:
    return hashlib.sha256(b"\0".join(path.read_bytes() for path in sorted(paths))).digest()
