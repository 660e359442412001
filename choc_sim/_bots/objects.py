"""Carries a bot that exists only as an object, such as one from a notebook cell."""

import copy
import functools
import io
import linecache
import marshal
import sys
from collections.abc import Iterable
from types import CodeType
from typing import Any

import cloudpickle

from .._engine.strategy import Strategy
from .._errors import BotError
from .importing import remember_lines

_CACHED_FUNCTION = type(functools.cache(abs))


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
                f'The bot "{type(self._strategy).__name__}" cannot be sent to workers: {error}. '
                "Remove that from the bot, or play it here with jobs=1."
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
