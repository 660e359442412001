"""Makes a `Bot` of what the user names: a built-in strategy, a file, a module or an object."""

import os
from collections.abc import Mapping
from pathlib import Path
from types import ModuleType
from typing import Any

from pydantic_core import to_jsonable_python

from .._engine.strategy import Strategy
from .._errors import BotError
from .._files.reading import existing
from .._files.wording import nearest, spelling
from .bot import Bot
from .describing import Description
from .failures import blaming
from .importing import import_bot
from .installed import (
    BUILT_IN,
    built_in_names,
    editable,
    installed_digests,
    is_library,
    relied_on,
    root_of,
)
from .objects import LiveObject
from .parameters import checked, defaults
from .sources import Sources, digest, file_of, gather, is_reserved, texts


def find_bot(strategy: str, parameters: Mapping[str, Any], folder: Path) -> Bot:
    """The bot, once it has been imported and created. Files are looked for from `folder`."""
    place, class_name = _split(strategy)
    with blaming(strategy, "failed to import"):
        module, sources = _locate(place, class_name, folder)
        class_name, kind = _choose_class(strategy, import_bot(module, sources), class_name)
        # After the import, since a bot may add to sys.path to reach its helpers.
        installed = installed_digests(relied_on(sources) if sources else [module])
    with blaming(strategy, "could not be created"):
        values = checked(strategy, kind, parameters)
        kind(**values)
        plain = defaults(kind) | to_jsonable_python(values)
    fingerprint = digest(
        [module, class_name, repr(sorted(plain.items())), texts(sources), installed]
    )
    return Bot(strategy, plain, fingerprint, module, class_name, sources, installed)


def bot_from_object(strategy: Strategy) -> Bot:
    """The object as it is now. Later changes to it do not reach the bot."""
    if not isinstance(strategy, Strategy):
        is_class = isinstance(strategy, type) and issubclass(strategy, Strategy)
        advice = f"Write {strategy.__name__}() to create one." if is_class else ""
        raise BotError(
            f"A bot must be an instance of choc_sim.Strategy, not {strategy!r}. {advice}"
        )
    description = Description(strategy)
    installed = installed_digests(editable(description.other_modules))
    return Bot(
        strategy=type(strategy).__name__,
        parameters={},
        fingerprint=digest([description.digest, installed]),
        installed=installed,
        live=LiveObject(strategy, description.own_modules),
    )


def _split(strategy: str) -> tuple[str, str]:
    place, colon, class_name = strategy.rpartition(":")
    # The colon may be that of a Windows drive.
    return (place, class_name) if colon and class_name.isidentifier() else (strategy, "")


def _locate(place: str, class_name: str, folder: Path) -> tuple[str, Sources]:
    if place.casefold().endswith(".py"):
        path = _existing_file(folder / place)
        module = path.stem.replace(".", "_")
        return module, gather(path.parent, module, path)
    if built_in := spelling(place, built_in_names()):
        return f"{BUILT_IN}.{built_in}", {}
    if not class_name:
        raise BotError(
            f'There is no strategy "{place}". {nearest(place, built_in_names())} '
            'For a bot of your own, write "my_bot.py" or "package.module:Class".'
        )
    if not is_reserved(place):
        for root in (folder.absolute(), root_of(place), Path.cwd()):
            if root and not is_library(root) and (found := file_of(root, place)):
                return place, gather(root, place, found)
    return place, {}


def _existing_file(written: Path) -> Path:
    path = existing(written)
    if not path.is_file():
        beside = sorted(file.name for file in path.parent.glob("*.py"))
        advice = nearest(path.name, beside) if beside else ""
        raise BotError(f"There is no bot file {path}. {advice}".strip())
    return Path(os.path.normpath(path.absolute()))


def _choose_class(strategy: str, module: ModuleType, name: str) -> tuple[str, type[Strategy]]:
    kinds = {
        key: kind
        for key, kind in vars(module).items()
        if isinstance(kind, type) and issubclass(kind, Strategy) and kind is not Strategy
    }
    if name in kinds:
        return name, kinds[name]
    own = [key for key, kind in kinds.items() if kind.__module__ == module.__name__]
    own = [key for key in own if not key.startswith("_")] or own
    if not own:
        raise BotError(f'"{strategy}" defines no class that inherits from choc_sim.Strategy.')
    if name:
        raise BotError(f'"{strategy}": there is no strategy class "{name}". {nearest(name, own)}')
    if len(own) > 1:
        raise BotError(
            f'"{strategy}" defines several bots: {", ".join(own)}. '
            f'Say which, as in "{strategy}:{own[-1]}".'
        )
    return own[0], kinds[own[0]]
