"""A bot that exists only as an object, as in a notebook: how it is known, and how it travels."""

import copy
import dataclasses
import dis
import functools
import hashlib
import io
import linecache
import marshal
import sys
import uuid
from collections.abc import Iterable, Iterator
from pathlib import Path
from types import CodeType, FunctionType, MappingProxyType, ModuleType
from typing import Any

import cloudpickle
from pydantic import BaseModel

from ..._base.errors import BotError
from ..._base.messages import say
from ..._engine.blame import is_library
from ..._engine.strategy import Strategy
from .code import editable, hash_of, is_reserved
from .importer import remember_lines

_CACHED_FUNCTION = type(functools.cache(abs))

# What Python and its libraries note on a class or a module, and no bot plays by.
_BOOKKEEPING = frozenset(
    f"__{name}__"
    for name in (
        *("annotations", "annotate", "annotate_func", "annotations_cache", "builtins", "cached"),
        *("dataclass_fields", "dataclass_params", "dict", "doc", "file", "firstlineno", "loader"),
        *("module", "path", "slotnames", "spec", "warningregistry", "weakref"),
    )
) | {"_abc_impl"}

# Stored fingerprints name this package's classes and functions by their modules in version 1.0.0.
# They keep those names, wherever they move. Any other goes by "choc_sim".
_FIRST_MODULES = {
    name: f"choc_sim.{module}"
    for module, names in {
        "_api": "load run",
        "_bots.conformance": "check_strategy",
        "_cache": "cached",
        "_dice.aim": "Aim",
        "_engine.strategy": "Strategy",
        "_engine.view": "View",
        "_errors": "BotError InputError",
        "_experiment.experiment": "Experiment",
        "_files.values": "FrozenTable",
        "_jit.cache": "compiled",
        "_replay.replaying": "replay",
        "_replay.transcript": "Replay",
        "_results.results": "Results",
        "_rules.model": "Character Rules",
        "_rules.sections": "Card CharacterEntry Face Game Power Readings Series",
        "_solve.api": "solve",
        "_solve.solver": "Solver",
        "_tune.api": "tune",
        "_tune.tuning": "Tuning",
    }.items()
    for name in names.split()
}
# The fields that they had then. A later field is described only once it leaves its default.
_FIRST_FIELDS = {
    "Aim": "damage mana heal bonus rolls",
    "Card": "kind amount count",
    "Character": "name start_life power_cost power defence series",
    "CharacterEntry": "start_life power defence series",
    "Face": "block block_percent heal mana counter steal drain",
    "Game": "start_life hand_size mana_pool power_cost rolls extra_rolls start_mana max_turns",
    "Power": "cost damage heal steal drain",
    "Readings": "overheal card_optional block_covers_card defence_on_miss defence_after_power "
    "dying_counter standing_shield",
    "Rules": "name assumed game readings series characters cards",
    "Series": "pattern faces damage mana heal unblockable",
}


class LiveObject:
    """A snapshot of the object. It crosses to a worker with the code of the user's modules."""

    def __init__(self, strategy: Strategy, modules: Iterable[str] = ()) -> None:
        self._strategy = _copied(strategy)
        self._modules = set(modules)
        self._pickled: bytes | None = None

    def copy(self) -> Strategy:
        # Not by way of the pickle: loading that here would rebind the methods of the user's class.
        return _copied(self._strategy)

    def pickled(self) -> bytes:
        if self._pickled is None:
            self._pickled = self._pickle()
        return self._pickled

    def __reduce__(self) -> tuple[Any, ...]:
        return _Arrived, (self.pickled(),)

    def _pickle(self) -> bytes:
        added = (self._modules & sys.modules.keys()) - cloudpickle.list_registry_pickle_by_value()
        for module in added:
            cloudpickle.register_pickle_by_value(sys.modules[module])
        try:
            _Pickler(file := io.BytesIO()).dump(self._strategy)
            return file.getvalue()
        except Exception as error:
            raise BotError(
                say(
                    'The bot "{bot}" cannot be sent to workers: {error}. '
                    "Remove that from the bot, or play it here with jobs=1.",
                    bot=type(self._strategy).__name__,
                    error=error,
                )
            ) from error
        finally:
            for module in added:
                cloudpickle.unregister_pickle_by_value(sys.modules[module])


class _Arrived(LiveObject):
    """The object on a worker, left pickled until it is built so that a failure has its name."""

    def __init__(self, pickled: bytes) -> None:
        self._pickled = pickled

    def copy(self) -> Strategy:
        strategy: Strategy = cloudpickle.loads(self.pickled())
        return strategy


class _Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    def reducer_override(self, thing: Any) -> Any:
        """Left alone, code loses its file's name, and what `functools` caches does not arrive."""
        if isinstance(thing, CodeType):
            return _code_again, (marshal.dumps(thing), linecache.getlines(thing.co_filename))
        if isinstance(thing, functools.cached_property):
            return type(thing), (thing.func,), {"attrname": thing.attrname}
        if isinstance(thing, _CACHED_FUNCTION) and _goes_by_value(thing.__module__):
            return _cached_again, (thing.__wrapped__, thing.cache_parameters())
        return super().reducer_override(thing)


def _goes_by_value(module: str) -> bool:
    return module == "__main__" or module in cloudpickle.list_registry_pickle_by_value()


def _code_again(marshalled: bytes, lines: list[str]) -> CodeType:
    code: CodeType = marshal.loads(marshalled)
    remember_lines(code.co_filename, lines)
    return code


def _cached_again(function: Any, parameters: dict[str, Any]) -> Any:
    return functools.lru_cache(**parameters)(function)


def _copied(strategy: Strategy) -> Strategy:
    try:
        return copy.deepcopy(strategy)
    except (TypeError, copy.Error):  # It holds a lock or an open file.
        return strategy


class Description:
    """All that an object could read as it plays: its state, its code, and their globals.

    It looks at the code in memory, since a notebook cell has no file, and a module's file may have
    been edited since it was imported.
    """

    def __init__(self, thing: object) -> None:
        self.own_modules: set[str] = set()
        """The user's modules that it draws on."""
        self.other_modules: set[str] = set()
        """The modules whose contents are described by name alone."""
        # Holding each thing keeps its id from being used again.
        self._seen: dict[int, tuple[int, object]] = {}
        try:
            self.hash = hash_of(self._describe(thing))
        except Exception:  # What cannot be described may have changed, so it matches nothing.
            self.hash = uuid.uuid4().hex

    def _describe(self, thing: Any) -> object:
        if thing is None or thing is ... or type(thing) in (bool, int, float, complex, str):
            return repr(thing)
        if type(thing) in (bytes, bytearray):
            return hashlib.blake2b(thing).hexdigest()
        if type(thing) is tuple:
            return [self._describe(item) for item in thing]
        if type(thing) in (set, frozenset):
            return {"set": [self._describe(item) for item in sorted(thing, key=repr)]}
        if id(thing) in self._seen:
            return {"again": self._seen[id(thing)][0]}
        self._seen[id(thing)] = len(self._seen), thing
        return {type(thing).__name__: self._describe(self._parts(thing))}

    def _parts(self, thing: Any) -> object:
        if type(thing) is list:
            return tuple(thing)
        if type(thing) in (dict, MappingProxyType):
            return tuple(thing.items())
        if isinstance(thing, ModuleType):
            return _members(thing) if self._is_own(thing.__name__) else thing.__name__
        if isinstance(thing, type | FunctionType):
            return self._definition(thing)
        if isinstance(thing, CodeType):
            return thing.co_code, thing.co_consts, thing.co_names, thing.co_varnames
        if isinstance(thing, property):
            return thing.fget, thing.fset
        if isinstance(thing, functools.cached_property):
            return thing.func
        if callable(thing) or isinstance(thing, classmethod):
            # Static and class methods, cached functions and Numba's compiled ones.
            wrapped = getattr(thing, "__wrapped__", None)
            if wrapped and not self._is_own(type(thing).__module__):
                return wrapped
        return self._reduced(thing)

    def _definition(self, thing: Any) -> object:
        if isinstance(thing, type):
            if self._is_own(thing.__module__):
                return thing.__bases__, _members(thing)
            return _lasting_name(thing.__module__, thing.__qualname__)
        module = thing.__globals__.get("__name__", "")
        if module.startswith("choc_sim._") and not self._is_own(thing.__module__):
            # A public function is the same one, whatever this package wraps around it.
            thing = getattr(thing, "__wrapped__", thing)
        closure = tuple(cell.cell_contents for cell in thing.__closure__ or ())
        if not self._is_own(module):
            name = _lasting_name(module, thing.__qualname__)
            return *name, closure if "<locals>" in _made_in(thing) else ()
        read = tuple(self._read_by(thing.__code__, thing.__globals__))
        return thing.__code__, thing.__defaults__, thing.__kwdefaults__, vars(thing), closure, read

    def _read_by(self, code: CodeType, scope: dict[str, Any]) -> Iterator[object]:
        for instruction in dis.get_instructions(code):
            name = instruction.argval
            if instruction.opname in ("LOAD_GLOBAL", "LOAD_NAME") and name in scope:
                yield name, scope[name]
            elif instruction.opname == "IMPORT_NAME":
                self.other_modules |= editable([name])
            elif isinstance(name, CodeType):
                yield from self._read_by(name, scope)

    def _reduced(self, thing: Any) -> object:
        """Any other object, as pickle would take it apart."""
        if type(thing).__name__ in ("member_descriptor", "getset_descriptor", "ufunc"):
            return thing.__name__
        reduced = _without_later_defaults(thing).__reduce_ex__(4)
        if isinstance(reduced, str):
            return reduced
        return tuple(tuple(part) if isinstance(part, Iterator) else part for part in reduced)

    def _is_own(self, module: str) -> bool:
        file = getattr(sys.modules.get(module), "__file__", None)
        own = module == "__main__" or not (is_reserved(module) or (file and is_library(Path(file))))
        (self.own_modules if own else self.other_modules).add(module)
        return own


def _lasting_name(module: str, qualified: str) -> tuple[str, str]:
    """The module and name of a class or function, which no rearranging of this package changes."""
    if module.startswith("choc_sim._"):
        module = _FIRST_MODULES.get(qualified.partition(".")[0], "choc_sim")
    return module, qualified


def _without_later_defaults(thing: Any) -> Any:
    """An aim, a character or a part of the rules, less the later fields that it does not use."""
    kind = type(thing)
    if not kind.__module__.startswith("choc_sim._") or kind.__name__ not in _FIRST_FIELDS:
        return thing
    if isinstance(thing, BaseModel):
        defaults = {
            name: field.get_default(call_default_factory=True)
            for name, field in kind.model_fields.items()
        }
    else:
        defaults = {
            field.name: field.default_factory()
            if callable(field.default_factory)
            else field.default
            for field in dataclasses.fields(kind)
        }
    later = defaults.keys() - _FIRST_FIELDS[kind.__name__].split()
    if unused := [name for name in later if getattr(thing, name) == defaults[name]]:
        thing = copy.copy(thing)
        for name in unused:
            del vars(thing)[name]
    return thing


def _made_in(function: FunctionType) -> str:
    """Its true place, which `functools.wraps` hides in `__qualname__`."""
    return function.__code__.co_qualname


def _members(owner: object) -> tuple[tuple[str, object], ...]:
    members = vars(owner)
    return tuple((name, members[name]) for name in sorted(members.keys() - _BOOKKEEPING))
