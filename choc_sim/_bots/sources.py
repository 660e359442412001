"""Reads a bot's code as text: its own file, and the files beside it that it imports."""

import ast
import hashlib
import json
import sys
from collections.abc import Mapping
from contextlib import suppress
from functools import lru_cache
from importlib.util import decode_source
from pathlib import Path
from typing import NamedTuple

from .._files.reading import decoded


class Source(NamedTuple):
    path: str
    text: str

    @property
    def is_package(self) -> bool:
        return self.path.endswith("__init__.py")


Sources = Mapping[str, Source]
"""By module name."""


def digest(data: object) -> str:
    """A short text that stands for plain data."""
    return hashlib.blake2b(json.dumps(data, sort_keys=True).encode(), digest_size=16).hexdigest()


def texts(sources: Sources) -> dict[str, str]:
    """The sources without their paths, which do not change how a bot plays."""
    return {module: source.text for module, source in sources.items()}


def read_source(path: Path) -> Source:
    content = path.read_bytes()
    if b"\0" not in content:
        with suppress(SyntaxError, UnicodeError):
            return Source(str(path), decode_source(content))
    return Source(str(path), decoded(content))  # Python would refuse it, but Notepad wrote it.


def is_reserved(module: str) -> bool:
    """Whether the name means the same everywhere, whatever files lie beside a bot."""
    top = module.partition(".")[0]
    return top == "choc_sim" or top in sys.stdlib_module_names


def file_of(root: Path, module: str) -> Path | None:
    stem = root.joinpath(*module.split("."))
    return next((p for p in (stem / "__init__.py", Path(f"{stem}.py")) if p.is_file()), None)


def gather(root: Path, module: str, path: Path, within: str = "") -> dict[str, Source]:
    """The module at `path`, and all that it imports from `root` whose name starts `within`."""
    sources = {module: read_source(path)}
    waiting = imports(module, sources[module]) | _with_parents(module)
    seen = {module}
    while waiting := waiting - seen:
        name = min(waiting)
        seen.add(name)
        if name.startswith(within) and not is_reserved(name) and (found := file_of(root, name)):
            sources[name] = read_source(found)
            waiting |= imports(name, sources[name])
    return sources


@lru_cache(maxsize=256)
def imports(module: str, source: Source) -> frozenset[str]:
    """Every name that an import statement of the source could mean as a module."""
    try:
        tree = ast.parse(source.text)
    except (SyntaxError, ValueError):
        return frozenset()  # Importing it says what is wrong.
    parents = module.split(".") if source.is_package else module.split(".")[:-1]
    names: list[str] = []
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            names += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            base = parents[: len(parents) + 1 - node.level] if node.level else []
            base += [node.module] if node.module else []
            names += [".".join([*base, alias.name]) for alias in node.names]
    return frozenset().union(*map(_with_parents, names))


def _with_parents(module: str) -> set[str]:
    parts = module.removesuffix(".*").split(".")
    return {".".join(parts[:length]) for length in range(1, len(parts) + 1)}
