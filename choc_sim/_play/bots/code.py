"""A bot's code as text: the files that it carries, and the modules that it only relies on."""

import ast
import hashlib
import json
import sys
from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import lru_cache
from importlib.util import decode_source, find_spec
from pathlib import Path, PureWindowsPath
from typing import NamedTuple

from ..._base.errors import BotError, InputError
from ..._base.files import decoded, reading
from ..._base.messages import say
from ..._engine.blame import is_library
from .built_in import BUILT_IN, built_in_folder, built_in_of, play_stamp


class CodeFile(NamedTuple):
    path: str
    """Absolute while the file is known to be here. In a store, relative to the bot's folder."""
    text: str

    @property
    def is_package(self) -> bool:
        return self.path.endswith("__init__.py")


Sources = Mapping[str, CodeFile]
"""By module name."""

# The stamp that each module had when this process imported it.
_first_seen: dict[str, str] = {}


def hash_of(data: object) -> str:
    """A short text that stands for plain data."""
    return hashlib.blake2b(json.dumps(data, sort_keys=True).encode(), digest_size=16).hexdigest()


def code_of(sources: Sources) -> dict[str, str]:
    """The sources without their paths, which do not change how a bot plays."""
    return {module: source.text for module, source in sources.items()}


def read_source(path: Path) -> CodeFile:
    content = path.read_bytes()
    if b"\0" not in content:
        with suppress(SyntaxError, UnicodeError):
            return CodeFile(str(path), decode_source(content))
    try:
        with reading(path.name):  # Python would refuse it, but Notepad wrote it.
            return CodeFile(str(path), decoded(content))
    except InputError as error:
        raise BotError(str(error)) from None


def read_sources(root: Path, module: str, path: Path, within: str = "") -> dict[str, CodeFile]:
    """The module at `path`, and all that it imports from `root` whose name starts `within`."""
    sources = {module: read_source(path)}
    waiting = _imported_by(module, sources[module]) | _with_parents(module)
    seen = {module}
    while waiting := waiting - seen:
        name = min(waiting)
        seen.add(name)
        if name.startswith(within) and not is_reserved(name) and (found := file_of(root, name)):
            sources[name] = read_source(found)
            waiting |= _imported_by(name, sources[name])
    return sources


def path_in_bot(module: str, path: str) -> str:
    """The path of a module's file from the bot's folder, whichever system wrote it."""
    parts = PureWindowsPath(path).parts  # It takes both kinds of slash.
    is_package = parts[-1] == "__init__.py" and module != "__init__"
    return "/".join(parts[-(module.count(".") + 1 + is_package) :])


def file_of(root: Path, module: str) -> Path | None:
    stem = root.joinpath(*module.split("."))
    return next((p for p in (stem / "__init__.py", Path(f"{stem}.py")) if p.is_file()), None)


def root_of(module: str) -> Path | None:
    """The folder from which Python would import the module, found without running it."""
    try:
        spec = find_spec(module.partition(".")[0])
    except (ImportError, ValueError):
        return None
    place = spec and next(iter(spec.submodule_search_locations or ()), spec.origin)
    return Path(place).parent if place and Path(place).exists() else None


def is_reserved(module: str) -> bool:
    """Whether the name means the same everywhere, whatever files lie beside a bot."""
    top = module.partition(".")[0]
    return top == "choc_sim" or top in sys.stdlib_module_names


def editable(modules: Iterable[str]) -> set[str]:
    """The built-in bots among the modules, and those that are neither Python's nor a library's."""
    return {
        module
        for module in modules
        if module.startswith(f"{BUILT_IN}.")
        or (not is_reserved(module) and (root := root_of(module)) and not is_library(root))
    }


def relied_on(sources: Sources) -> set[str]:
    """The editable modules that the sources import from outside their own packages."""
    imported = {name for item in sources.items() for name in _imported_by(*item)}
    own = {name.partition(".")[0] for name in sources}
    return editable(name for name in imported if name.partition(".")[0] not in own)


def module_stamps(modules: Iterable[str]) -> dict[str, str]:
    """A text for each module, and each that those rely on in turn, that changes with its play.

    For a built-in bot it follows the version. For any other it is a hash of the source.
    """
    plays, hashes = {}, {}
    waiting = set(modules)
    while waiting:
        module = waiting.pop()
        if name := built_in_of(module):
            plays[module] = play_stamp(name)
        elif sources := _installed_sources(module):
            hashes[module] = hash_of(code_of(sources))
            waiting |= relied_on(sources) - hashes.keys()
    for module, found in hashes.items():
        if module not in sys.modules:
            _first_seen[module] = found
        elif _first_seen.setdefault(module, found) != found:
            raise BotError(
                say(
                    "{module} has been edited since it was imported. Restart Python.", module=module
                )
            )
    return dict(sorted((plays | hashes).items()))


def _installed_sources(module: str) -> Sources:
    """The module, with all that it imports from its own package."""
    if module.startswith(f"{BUILT_IN}."):
        root: Path | None = built_in_folder().parent
        module = module.removeprefix("choc_sim.")
    else:
        root = root_of(module)
    path = root and file_of(root, module)
    if not (root and path):
        return {}
    return read_sources(root, module, path, within=module.partition(".")[0])


@lru_cache(maxsize=256)
def _imported_by(module: str, source: CodeFile) -> frozenset[str]:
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
