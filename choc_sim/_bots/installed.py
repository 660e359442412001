"""Code that a bot uses but does not carry: built-in bots, and modules on Python's path."""

import site
import sys
import sysconfig
from collections.abc import Iterable
from functools import cache
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path

from .._errors import BotError
from .sources import Sources, digest, file_of, gather, imports, is_reserved, texts

BUILT_IN = "choc_sim.strategies"

_first_seen: dict[str, str] = {}


def built_in_names() -> list[str]:
    """The built-in strategies, which are the files of their folder."""
    return sorted(path.stem for path in _built_in_folder().glob("[!_]*.py"))


def root_of(module: str) -> Path | None:
    """The folder from which Python would import the module, found without running it."""
    try:
        spec = find_spec(module.partition(".")[0])
    except (ImportError, ValueError):
        return None
    place = spec and next(iter(spec.submodule_search_locations or ()), spec.origin)
    return Path(place).parent if place and Path(place).exists() else None


def is_library(path: Path) -> bool:
    """Whether the file came with Python or from a package installer, and so is not edited."""
    return any(path.is_relative_to(folder) for folder in _library_folders())


def editable(modules: Iterable[str]) -> set[str]:
    """Those of the modules whose source can change a bot's play while no version number does."""
    return {
        module
        for module in modules
        if module.startswith(f"{BUILT_IN}.")
        or (not is_reserved(module) and (root := root_of(module)) and not is_library(root))
    }


def relied_on(sources: Sources) -> set[str]:
    """The editable modules that the sources import from outside their own packages."""
    imported = {name for item in sources.items() for name in imports(*item)}
    own = {name.partition(".")[0] for name in sources}
    return editable(name for name in imported if name.partition(".")[0] not in own)


def installed_digests(modules: Iterable[str]) -> dict[str, str]:
    """A digest of the source of each module, and of each that those rely on in turn."""
    digests: dict[str, str] = {}
    waiting = set(modules)
    while waiting:
        module = waiting.pop()
        if sources := _sources_of(module):
            digests[module] = digest(texts(sources))
            waiting |= relied_on(sources) - digests.keys()
    for module, found in digests.items():
        if module not in sys.modules:
            _first_seen[module] = found
        elif _first_seen.setdefault(module, found) != found:
            raise BotError(f"{module} has been edited since it was imported. Restart Python.")
    return dict(sorted(digests.items()))


def _sources_of(module: str) -> Sources:
    """The module, with all that it imports from its own package."""
    if module.startswith(f"{BUILT_IN}."):
        root: Path | None = _built_in_folder().parent
        module = module.removeprefix("choc_sim.")
    else:
        root = root_of(module)
    path = root and file_of(root, module)
    if not (root and path):
        return {}
    return gather(root, module, path, within=module.partition(".")[0])


@cache
def _built_in_folder() -> Path:
    return Path(import_module(BUILT_IN).__path__[0])


@cache
def _library_folders() -> list[str]:
    python = [sysconfig.get_path(name) for name in ("stdlib", "platstdlib", "purelib", "platlib")]
    packages = [path for path in site.getsitepackages() if path.endswith("-packages")]
    return [*python, *packages, site.getusersitepackages()]
