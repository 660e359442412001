"""A strategy with its parameters, in a form that can be stored and sent to other machines.

Makes a `Bot` of what the user names: a built-in strategy, a file, a module or an object.

Gives other parameters to a bot that was passed as an object.
"""

import inspect
import os
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from types import ModuleType
from typing import Any, Self

from pydantic_core import to_jsonable_python

from ..._base.errors import BotError
from ..._base.files import existing
from ..._base.names import nearest, spelling
from ..._engine.blame import COPYING, CREATING, IMPORTING, blaming_step, is_library
from ..._engine.strategy import Strategy
from .code import (
    BUILT_IN,
    CodeFile,
    Sources,
    built_in_names,
    digest,
    editable,
    file_of,
    gather,
    installed_digests,
    is_reserved,
    relied_on,
    root_of,
    texts,
)
from .importer import import_bot
from .objects import Description, LiveObject
from .parameters import checked, defaults


@dataclass(frozen=True)
class Bot:
    strategy: str
    """What the user wrote: a built-in name, a file, a module; or the class of an object."""
    parameters: Mapping[str, Any]
    """As plain data, with the constructor's defaults."""
    fingerprint: str
    """Changes whenever the bot's play could: with its parameters and all of its source."""
    module: str | None = None
    """Where its class is. None for an object."""
    class_name: str = ""
    sources: Sources = field(default_factory=dict, repr=False)
    """The user's own files, which go wherever the bot does."""
    installed: Mapping[str, str] = field(default_factory=dict, repr=False)
    """A digest of each module that it relies on and does not carry."""
    live: LiveObject | None = field(default=None, repr=False, compare=False)
    """The object itself, which is never stored."""

    def build(self) -> Strategy:
        """The strategy itself, in this process."""
        if self.live:
            with blaming_step(self.strategy, COPYING):
                return self.live.copy()
        if self.module is None:
            raise BotError(
                f'The bot "{self.strategy}" was a Python object, and objects are not stored. '
                "Put its class in a file and name that file in the experiment."
            )
        with blaming_step(self.strategy, IMPORTING):
            kind = getattr(import_bot(self.module, self.sources), self.class_name)
        with blaming_step(self.strategy, CREATING):
            strategy: Strategy = kind(**checked(self.strategy, kind, self.parameters))
        return strategy

    def check_installed(self) -> None:
        """Refuse to play with other code than the fingerprint stands for."""
        here = installed_digests(self.installed)
        for module, expected in self.installed.items():
            if here.get(module) != expected:
                raise BotError(
                    f'The bot "{self.strategy}" needs {module}, which is missing or different on '
                    "a worker. Install the same code everywhere, and start the workers again."
                )

    def to_json(self) -> dict[str, Any]:
        return {
            "strategy": self.strategy,
            "parameters": dict(self.parameters),
            "fingerprint": self.fingerprint,
            "module": self.module,
            "class_name": self.class_name,
            "sources": {module: source._asdict() for module, source in self.sources.items()},
            "installed": dict(self.installed),
        }

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> Self:
        """The bot that `to_json` described. None of its code runs until it is built."""
        sources = {module: CodeFile(**source) for module, source in data["sources"].items()}
        return cls(**{**data, "sources": sources})


def find_bot(strategy: str, parameters: Mapping[str, Any], folder: Path) -> Bot:
    """The bot, once it has been imported and created. Files are looked for from `folder`."""
    place, class_name = _split(strategy)
    with blaming_step(strategy, IMPORTING):
        module, sources = _locate(place, class_name, folder)
        class_name, kind = _choose_class(strategy, import_bot(module, sources), class_name)
        # After the import, since a bot may add to sys.path to reach its helpers.
        installed = installed_digests(relied_on(sources) if sources else [module])
    with blaming_step(strategy, CREATING):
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


def with_parameters(bot: Bot, changes: Mapping[str, Any]) -> Bot:
    """A new object of the same class. Other arguments are read from the attributes so named."""
    if not changes:
        return bot
    original = bot.build()
    kind = type(original)
    names = inspect.signature(kind).parameters
    own = {name: getattr(original, name) for name in names if hasattr(original, name)}
    changed = {spelling(name, names) or name: value for name, value in changes.items()}
    with blaming_step(bot.strategy, CREATING):
        values = checked(bot.strategy, kind, own | changed)
        # Otherwise the new object would differ in more than what was asked.
        if bot_from_object(kind(**own)).fingerprint != bot.fingerprint:
            raise BotError(
                f'The object "{bot.strategy}" cannot be given other parameters, because its '
                "attributes do not tell how it was created. Keep each of the constructor's "
                "arguments in an attribute of the same name, and set no attribute afterwards."
            )
        changed = {name: values[name] for name in changed}
        varied = bot_from_object(kind(**own | changed))
    return replace(varied, parameters=to_jsonable_python(changed))
