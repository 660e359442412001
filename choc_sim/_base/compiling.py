"""`compiled`: Numba's `njit`, with a disk cache that never gives stale or damaged code.

Numba freezes into the machine code every global that a function reads, and its own cache does not
notice when one changes. So here the code is keyed by all that it was made from. Numba's cache only
ever sees a temporary folder, whose files are kept as one checked entry of ours.
"""

import builtins
import cmath
import dis
import hashlib
import inspect
import math
import operator
import pickle
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache, lru_cache, update_wrapper
from io import BytesIO
from itertools import takewhile
from pathlib import Path
from tempfile import TemporaryDirectory
from types import CellType, CodeType, FunctionType, MethodType, ModuleType
from typing import Any, TypeVar, cast
from zipfile import ZipFile

import cloudpickle
import numpy as np

from .cache import cached_bytes

Function = TypeVar("Function", bound=Callable[..., Any])

_OPTIONS = {"error_model": "numpy", "no_cfunc_wrapper": True}
# The settings of Numba that change the machine code.
_SETTINGS = (
    *("BOUNDSCHECK", "CPU_FEATURES", "CPU_NAME", "ENABLE_AVX"),
    *("LOOP_VECTORIZE", "OPT", "SLP_VECTORIZE"),
)
# Numba copies a global array of up to this size into the code, and points at a larger one.
_FROZEN_BYTES = 10**6

_compiling = threading.RLock()
_jitable: dict[Callable[..., Any], bool] = {}
"""Whether Numba has been told of each."""


def compiled(function: Function) -> Function:
    """Compile a function with Numba at its first call, and keep the result on disk if possible.

    It is compiled again whenever its code changes, or a global that it reads, or a `compiled`
    function that it calls. A missing, full or damaged cache costs only time.
    """
    if not str(function.__module__).startswith("choc_sim."):
        _numba()  # A user may call it from plain `njit` code, which must know what it is.
    return cast(Function, _Compiled(cast(FunctionType, function)))


def jitable(function: Function) -> Function:
    """Marks a function that runs as it stands from Python, and compiled from compiled code."""
    _jitable[function] = False
    return function


class _Compiled:
    """What `compiled` returns. It passes each call to the version that is up to date."""

    def __init__(self, function: FunctionType) -> None:
        update_wrapper(self, function)
        self.py_func = function
        # Old versions are held too, since other machine code may refer to them.
        self._versions: list[_Version] = []

    def __call__(self, *arguments: Any, **named: Any) -> Any:
        return self.current_version().call(arguments, named)

    def current_version(self) -> "_Version":
        if not self._versions or self._versions[-1].ingredients.have_changed():
            self._versions.append(_Version(self.py_func))
        return self._versions[-1]

    def __get__(self, instance: object, owner: type | None = None) -> Any:
        return self if instance is None else MethodType(self, instance)

    def __getattr__(self, name: str) -> Any:
        """Numba's tools, such as `inspect_types`."""
        if name.startswith("_"):
            raise AttributeError(name)
        return getattr(self.current_version().dispatcher, name)

    def __deepcopy__(self, memo: object) -> "_Compiled":
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        """By value, also under plain pickle: it may come from a notebook."""
        _Pickler(file := BytesIO()).dump(self)
        return _unpickled, (file.getvalue(),)


class _Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    def reducer_override(self, thing: Any) -> Any:
        if isinstance(thing, _Compiled):
            # Made first and filled in after, because its function may refer to it.
            return object.__new__, (_Compiled,), thing.py_func, None, None, _Compiled.__init__
        return super().reducer_override(thing)


@lru_cache(maxsize=256)
def _unpickled(pickled: bytes) -> Any:
    """Remembered, so that a worker compiles a bot once however often the bot arrives."""
    _numba()
    return pickle.loads(pickled)


class _Version:
    """A function's machine code, for the values that its globals have now."""

    def __init__(self, function: FunctionType) -> None:
        numba = _numba()
        for helper in [helper for helper, known in _jitable.items() if not known]:
            numba.extending.register_jitable(**_OPTIONS)(helper)
            _jitable[helper] = True
        self.ingredients = _Ingredients(function)
        # Numba links by name, so two versions that one process loads must not share theirs.
        self._function = _renamed(function, f"{function.__name__}_{self.ingredients.digest[:16]}")
        self._signature = inspect.signature(function)
        self.dispatcher = numba.njit(self._function, **_OPTIONS)
        """Compiles in memory: for compiled callers, and for whatever cannot be stored."""
        self._storable = self.ingredients.are_known and not numba.config.DISABLE_JIT
        self._by_kinds: dict[object, Callable[..., Any]] = {}

    def call(self, arguments: tuple[Any, ...], named: dict[str, Any]) -> Any:
        if named or len(arguments) < len(self._signature.parameters):
            bound = self._signature.bind(*arguments, **named)
            bound.apply_defaults()
            arguments, named = bound.args, bound.kwargs
        if named or not self._storable:
            return self.dispatcher(*arguments, **named)
        try:
            kinds = _kind(arguments)
        except _UnknownKindError:
            return self.dispatcher(*arguments)
        if kinds not in self._by_kinds:
            code = self.dispatcher
            # If the fault lies in the function, compiling it in memory reports it.
            with _compiling, suppress(Exception):
                key = repr((self.ingredients.digest, kinds, _toolchain()))
                code = _through_cache(self._function, arguments, key)
            self._by_kinds[kinds] = code
        return self._by_kinds[kinds](*arguments)


def _renamed(function: FunctionType, name: str) -> FunctionType:
    copy = FunctionType(
        function.__code__, function.__globals__, None, function.__defaults__, function.__closure__
    )
    copy.__qualname__, copy.__kwdefaults__ = name, function.__kwdefaults__
    return copy


class _UnknownKindError(Exception):
    """An argument may bring code of its own, as a function or a `jitclass` object does."""


def _kind(value: Any) -> object:
    """Equal for arguments to which Numba gives the same type. Far quicker than `numba.typeof`."""
    kind = type(value)
    if kind is np.ndarray:
        flags = value.flags
        layout = "C" if flags.c_contiguous else "F" if flags.f_contiguous else "A"
        return value.dtype, value.ndim, layout, flags.writeable, flags.aligned
    if isinstance(value, tuple):
        return kind, getattr(kind, "_fields", None), *map(_kind, value)
    if isinstance(value, np.generic):
        return value.dtype
    if value is None or kind in (bool, float, complex, str) or (kind is int and abs(value) < 2**63):
        return kind
    raise _UnknownKindError


class _Ingredients:
    """All that goes into a function's machine code: its bytecode, and what that reads and calls."""

    def __init__(self, function: FunctionType) -> None:
        self.are_known = True
        """If not, the digest misses something, and nothing may be stored under it."""
        self._globals: dict[tuple[int, str], tuple[dict[str, Any], str, object]] = {}
        self._cells: list[tuple[CellType, object]] = []
        self._arrays: dict[int, tuple[Any, bytes]] = {}
        self._functions: dict[FunctionType, str | None] = {}
        self.digest = self._function(function)

    def have_changed(self) -> bool:
        for scope, name, value in self._globals.values():
            if scope.get(name) is not value:
                return True
        return any(cell.cell_contents is not value for cell, value in self._cells) or any(
            array.tobytes() != content for array, content in self._arrays.values()
        )

    def _function(self, function: FunctionType) -> str:
        if function not in self._functions:
            self._functions[function] = None
            cells = [(cell, cell.cell_contents) for cell in function.__closure__ or ()]
            self._cells += cells
            parts = (
                (function.__module__, function.__qualname__, function.__code__),
                (function.__defaults__, *(function.__kwdefaults__ or {}).items()),
                tuple(value for _, value in cells),
                tuple(self._read_by(function.__code__, function.__globals__)),
            )
            digest = hashlib.sha256(repr(self._describe(parts)).encode())
            self._functions[function] = digest.hexdigest()
        # Still None within a recursion, which Numba cannot reliably load from disk.
        return self._functions[function] or self._unknown()

    def _read_by(self, code: CodeType, scope: dict[str, Any]) -> Iterator[object]:
        """The globals that the code reads. For `module.name`, that one value."""
        steps = [step for step in dis.get_instructions(code) if step.opname != "EXTENDED_ARG"]
        for position, step in enumerate(steps, start=1):
            if isinstance(step.argval, CodeType):
                yield from self._read_by(step.argval, scope)
            elif step.opname == "LOAD_GLOBAL":
                self._watch(scope, step.argval)
                value = scope.get(step.argval, vars(builtins).get(step.argval))
                for dotted in takewhile(_reads_attribute, steps[position:]):
                    if isinstance(module := value, ModuleType):
                        value = getattr(module, dotted.argval, None)
                        self._watch(vars(module), dotted.argval)
                yield value

    def _watch(self, scope: dict[str, Any], name: str) -> None:
        self._globals[id(scope), name] = scope, name, scope.get(name)

    def _describe(self, value: Any) -> object:
        """Plain data whose `repr` tells the value apart from any other, in every process."""
        match value:
            case _ if value is None or value is ...:
                return value
            case _ if type(value) in (bool, int, float, complex, str, bytes):
                return value
            case tuple():
                return self._describe(type(value)), *map(self._describe, value)
            case frozenset():
                return sorted(repr(self._describe(item)) for item in value)
            case np.dtype():
                return repr(value)
            case np.ndarray() | np.generic() if _is_frozen(value):
                content = value.tobytes()
                if isinstance(value, np.ndarray):
                    self._arrays[id(value)] = value, content
                return _kind(np.asarray(value)), type(value), value.shape, content
            case CodeType():
                arguments = value.co_varnames, value.co_argcount, value.co_flags
                body = value.co_code, value.co_exceptiontable, value.co_names
                return arguments, body, self._describe(value.co_consts)
            case _Compiled():
                return self._function(value.py_func)
            case FunctionType() if value in _jitable:
                return self._function(value)
            case type() if issubclass(value, tuple) and hasattr(value, "_fields"):
                return repr(value), value._fields, self._describe(value.__new__.__defaults__)
        return _library_name(value) or self._unknown()

    def _unknown(self) -> str:
        self.are_known = False
        return "unknown"


def _reads_attribute(step: dis.Instruction) -> bool:
    return step.opname in ("LOAD_ATTR", "LOAD_METHOD")


def _is_frozen(array: Any) -> bool:
    return array.nbytes <= _FROZEN_BYTES and array.flags.forc and not array.dtype.hasobject


def _library_name(value: object) -> str | None:
    """The name of a function or type that Numba itself implements."""
    name = str(getattr(value, "__name__", ""))
    for library in (builtins, cmath, math, operator, np, np.linalg, np.random):
        if vars(library).get(name) is value:
            return f"{library.__name__}.{name}"
    return None


def _through_cache(function: FunctionType, arguments: tuple[Any, ...], key: str) -> Any:
    """A dispatcher for the types of these arguments alone, loaded from disk or else saved there."""
    signature = tuple(map(_numba().typeof, arguments))
    # Numba files its code by the source's name and line, and drops it once the source is touched.
    source = Path(function.__code__.co_filename)
    stamp = source.name, function.__code__.co_firstlineno, source.stat().st_mtime_ns
    with TemporaryDirectory(ignore_cleanup_errors=True) as temporary:
        dispatcher = _caching_in(temporary, function)
        folder = Path(dispatcher.stats.cache_path)

        def build() -> bytes:
            dispatcher.compile(signature)
            with ZipFile(content := BytesIO(), "w") as archive:
                for file in folder.iterdir():
                    archive.write(file, file.name)
            return content.getvalue()

        with ZipFile(BytesIO(cached_bytes("numba", repr((key, stamp)), build))) as archive:
            if not dispatcher.signatures:
                archive.extractall(folder)
                dispatcher.compile(signature)
    dispatcher.disable_compile()
    return dispatcher


def _caching_in(folder: str, function: FunctionType) -> Any:
    numba = _numba()
    usual, numba.config.CACHE_DIR = numba.config.CACHE_DIR, folder
    try:
        dispatcher = numba.njit(function, cache=True, **_OPTIONS)
    finally:
        numba.config.CACHE_DIR = usual
    if not Path(dispatcher.stats.cache_path).is_relative_to(folder):
        raise OSError(f"Numba would not keep its files in {folder}")
    return dispatcher


def _toolchain() -> tuple[object, ...]:
    from llvmlite import binding

    numba = _numba()
    return (
        (sys.version, np.__version__, numba.__version__, binding.llvm_version_info),
        (binding.get_process_triple(), binding.get_host_cpu_name()),
        binding.get_host_cpu_features().flatten(),
        [getattr(numba.config, setting, None) for setting in _SETTINGS],
    )


@cache
def _numba() -> Any:
    """Imported at first need: it costs each process over half a second and 100 MB."""
    import numba
    from numba.extending import typeof_impl

    typeof_impl.register(
        _Compiled, lambda function, context: numba.typeof(function.current_version().dispatcher)
    )
    return numba
