"""Imports a bot from its text alone, so that it plays where its files are not.

Each version of a bot gets a package of its own. So an edited file is never mistaken for the one
imported earlier, and two bots may each have their own `helpers.py`.
"""

import ast
import builtins
import io
import linecache
import sys
from collections.abc import Mapping, Sequence
from importlib import import_module
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from pathlib import Path
from types import ModuleType
from typing import Any

from ..._engine.blame import PACKAGE_PREFIX
from .code import Sources, hash_of, is_reserved

_NUMBA_DECORATORS = {"jit", "njit", "cfunc", "vectorize", "guvectorize"}


def import_bot(module: str, sources: Sources) -> ModuleType:
    """The module, from the sources if there are any, or else as it is installed."""
    if not sources:
        return import_module(module)
    package = PACKAGE_PREFIX + hash_of(dict(sources))
    if package not in sys.modules:
        sys.meta_path.insert(0, _Importer(package, sources))
    return import_module(f"{package}.{module}")


def remember_lines(path: str, lines: list[str]) -> None:
    """Let tracebacks quote a file that is not here. With no date, the entry is never dropped."""
    linecache.cache[path] = sum(map(len, lines)), None, lines, path


def _without_numbas_cache(tree: ast.Module) -> ast.Module:
    """That cache misses an edit to an imported file, and fails where the file itself is absent."""
    imported = (node for node in ast.walk(tree) if isinstance(node, ast.alias))
    names = _NUMBA_DECORATORS | {each.asname for each in imported if each.name in _NUMBA_DECORATORS}
    for node in ast.walk(tree):
        match node:
            case ast.Call(ast.Name(name) | ast.Attribute(attr=name)) if name in names:
                node.keywords = [keyword for keyword in node.keywords if keyword.arg != "cache"]
    return tree


class _Importer(MetaPathFinder, Loader):
    def __init__(self, package: str, sources: Sources) -> None:
        self.package = package
        self.sources = {f"{package}.{module}": source for module, source in sources.items()}

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if source := self.sources.get(name):
            return ModuleSpec(name, self, origin=source.path, is_package=source.is_package)
        return ModuleSpec(name, self, is_package=True) if self._holds(name) else None

    def exec_module(self, module: ModuleType) -> None:
        if source := self.sources.get(module.__name__):
            path, text = source
            lines = io.StringIO(text).readlines()
            if not Path(path).is_absolute() and linecache.getlines(path) not in ([], lines):
                # Another stored bot has a file of this name, whose lines would be quoted.
                path = f"{hash_of(text)[:8]}/{path}"
            remember_lines(path, lines)
            own_builtins = vars(builtins) | {"__import__": self._import}
            vars(module).update(__file__=path, __builtins__=own_builtins)
            tree = _without_numbas_cache(ast.parse(text, path))
            exec(compile(tree, path, "exec", dont_inherit=True), vars(module))

    def _holds(self, name: str) -> bool:
        return any(f"{module}.".startswith(f"{name}.") for module in self.sources)

    def _import(
        self,
        name: str,
        globals: Mapping[str, Any] | None = None,
        locals: Mapping[str, Any] | None = None,
        fromlist: Sequence[str] = (),
        level: int = 0,
    ) -> ModuleType:
        """The import statement as the bot's files see it: they find each other first."""
        top = f"{self.package}.{name.partition('.')[0]}"
        if level or is_reserved(name) or not self._holds(top):
            return __import__(name, globals, locals, fromlist, level)
        module = __import__(f"{self.package}.{name}", fromlist=fromlist)
        return module if fromlist else sys.modules[top]
