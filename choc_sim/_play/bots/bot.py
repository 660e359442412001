"""Makes a `Bot` of what the user names: a built-in strategy, a file, a module or an object."""

import inspect
import os
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path, PureWindowsPath
from types import ModuleType
from typing import Any, Self

from pydantic_core import to_jsonable_python

from ..._base.errors import BotError
from ..._base.files import existing
from ..._base.messages import say
from ..._base.names import nearest, spelling
from ..._engine.blame import COPYING, CREATING, IMPORTING, blaming_step, is_library
from ..._engine.strategy import Strategy
from .built_in import BUILT_IN, built_in_names, built_in_of, play_stamp
from .code import (
    CodeFile,
    Sources,
    code_of,
    editable,
    file_of,
    hash_of,
    is_reserved,
    module_stamps,
    path_in_bot,
    read_sources,
    relied_on,
    root_of,
)
from .importer import import_bot
from .objects import Description, LiveObject
from .parameters import constructor_arguments, default_parameters


@dataclass(frozen=True)
class Bot:
    """A strategy with its parameters, in a form that can be stored and sent to other machines."""

    strategy: str
    """What the user wrote: a built-in name, a file, a module; or the class of an object."""
    parameters: Mapping[str, Any]
    """As plain data, with the constructor's defaults."""
    fingerprint: str
    """Changes whenever its play could: with its parameters, its sources and `installed`."""
    module: str | None = None
    """Where its class is. None for an object."""
    class_name: str = ""
    sources: Sources = field(default_factory=dict, repr=False, compare=False)
    """The user's own files, which go wherever the bot does."""
    installed: Mapping[str, str] = field(default_factory=dict, repr=False)
    """The stamp of each module that it relies on and does not carry, built-in bots included."""
    live: LiveObject | None = field(default=None, repr=False, compare=False)
    """The object itself, which is never stored."""

    def build(self) -> Strategy:
        """The strategy itself, in this process."""
        if self.live:
            with blaming_step(self.strategy, COPYING):
                return self.live.copy()
        if self.module is None:
            raise BotError(
                say(
                    'The bot "{bot}" was a Python object, and objects are not stored. '
                    "Put its class in a file and name that file in the experiment.",
                    bot=self.strategy,
                )
            )
        with blaming_step(self.strategy, IMPORTING):
            kind = getattr(import_bot(self.module, self.sources), self.class_name)
        with blaming_step(self.strategy, CREATING):
            strategy: Strategy = kind(**constructor_arguments(self.strategy, kind, self.parameters))
        return strategy

    def check_installed(self) -> None:
        """On a worker: refuse to play with other code than the fingerprint stands for."""
        if changed := self.changed_modules():
            raise BotError(
                say(
                    'The bot "{bot}" needs {module}, which is missing or different on a worker. '
                    "Install the same code everywhere, and start the workers again.",
                    bot=self.strategy,
                    module=changed[0],
                )
            )

    def changed_modules(self) -> list[str]:
        """Those that it relies on, and that are missing here or not as they were."""
        here = module_stamps(self.installed)
        return [module for module, stamp in self.installed.items() if here.get(module) != stamp]

    def changed_built_ins(self) -> list[str]:
        """The built-in bots that it is or builds on, and that now play otherwise."""
        return [
            name
            for module, stamp in self.installed.items()
            if (name := built_in_of(module)) and play_stamp(name) != stamp
        ]

    def at_home(self, folders: Iterable[Path]) -> Self:
        """A stored bot, placed in the first folder that has its file, to find the data beside it.

        Its code is still the stored one. If no folder has the file, the bot is left as it is.
        """
        main = self.sources.get(self.module or "")
        if main is None or Path(main.path).is_absolute():
            return self
        for folder in folders:
            with suppress(OSError):
                if (folder / main.path).is_file():
                    sources = {
                        module: CodeFile(os.path.normpath(folder.absolute() / path), text)
                        for module, (path, text) in self.sources.items()
                    }
                    return replace(self, sources=sources)
        return self

    def to_json(self) -> dict[str, Any]:
        return {
            "strategy": self.strategy,
            "parameters": dict(self.parameters),
            "fingerprint": self.fingerprint,
            "module": self.module,
            "class_name": self.class_name,
            "sources": {
                module: {"path": path_in_bot(module, path), "text": text}
                for module, (path, text) in self.sources.items()
            },
            "installed": dict(self.installed),
        }

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> Self:
        """The bot that `to_json` described. None of its code runs until it is built."""
        sources = {module: CodeFile(**source) for module, source in data["sources"].items()}
        return cls(**{**data, "sources": sources})


def find_bot(strategy: str, parameters: Mapping[str, Any], folder: Path) -> Bot:
    """The bot, once it has been imported and created. Files are looked for from `folder`."""
    place, class_name = place_and_class(strategy)
    with blaming_step(strategy, IMPORTING):
        module, sources = _locate(place, class_name, folder)
        class_name, kind = _choose_class(strategy, import_bot(module, sources), class_name)
        # After the import, since a bot may add to sys.path to reach its helpers.
        installed = module_stamps(relied_on(sources) if sources else [module])
    with blaming_step(strategy, CREATING):
        values = constructor_arguments(strategy, kind, parameters)
        kind(**values)
        plain = default_parameters(kind) | to_jsonable_python(values)
    fingerprint = hash_of(
        [module, class_name, repr(sorted(plain.items())), code_of(sources), installed]
    )
    return Bot(without_folder(strategy), plain, fingerprint, module, class_name, sources, installed)


def bot_from_object(strategy: Strategy) -> Bot:
    """The object as it is now. Later changes to it do not reach the bot."""
    if not isinstance(strategy, Strategy):
        is_class = isinstance(strategy, type) and issubclass(strategy, Strategy)
        advice = say("Write {name}() to create one.", name=strategy.__name__) if is_class else ""
        raise BotError(
            say(
                "A bot must be an instance of choc_sim.Strategy, not {given!r}. {advice}",
                given=strategy,
                advice=advice,
            )
        )
    description = Description(strategy)
    installed = module_stamps(editable(description.other_modules))
    return Bot(
        strategy=type(strategy).__name__,
        parameters={},
        fingerprint=hash_of([description.hash, installed]),
        installed=installed,
        live=LiveObject(strategy, description.own_modules),
    )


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
        values = constructor_arguments(bot.strategy, kind, own | changed)
        # Otherwise the new object would differ in more than what was asked.
        if bot_from_object(kind(**own)).fingerprint != bot.fingerprint:
            raise BotError(
                say(
                    'The object "{bot}" cannot be given other parameters, because its attributes '
                    "do not tell how it was created. Keep each of the constructor's arguments in "
                    "an attribute of the same name, and set no attribute afterwards.",
                    bot=bot.strategy,
                )
            )
        changed = {name: values[name] for name in changed}
        varied = bot_from_object(kind(**own | changed))
    return replace(varied, parameters=to_jsonable_python(changed))


def place_and_class(strategy: str) -> tuple[str, str]:
    """The two halves of "my_bot.py:Class". The second may be empty."""
    place, colon, class_name = strategy.rpartition(":")
    # The colon may be that of a Windows drive.
    return (place, class_name) if colon and class_name.isidentifier() else (strategy, "")


def without_folder(path: str) -> str:
    """The file's name alone if the path is absolute, on any system. Otherwise the path."""
    parsed = PureWindowsPath(path)  # It takes both kinds of slash.
    return parsed.name if parsed.root else path


def _locate(place: str, class_name: str, folder: Path) -> tuple[str, Sources]:
    if place.casefold().endswith(".py"):
        path = _existing_file(folder / place)
        module = path.stem.replace(".", "_")
        return module, read_sources(path.parent, module, path)
    if built_in := spelling(place, built_in_names()):
        return f"{BUILT_IN}.{built_in}", {}
    if not class_name:
        raise BotError(
            say(
                'There is no strategy "{name}". {advice} '
                'For a bot of your own, write "my_bot.py" or "package.module:Class".',
                name=place,
                advice=nearest(place, built_in_names()),
            )
        )
    if not is_reserved(place):
        for root in (folder.absolute(), root_of(place), Path.cwd()):
            if root and not is_library(root) and (found := file_of(root, place)):
                return place, read_sources(root, place, found)
    return place, {}


def _existing_file(written: Path) -> Path:
    path = existing(written)
    if not path.is_file():
        beside = sorted(file.name for file in path.parent.glob("*.py"))
        advice = nearest(path.name, beside) if beside else ""
        message = say("There is no bot file {path}. {advice}", path=path, advice=advice)
        raise BotError(message.strip())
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
        problem = say(
            '"{bot}" defines no class that inherits from choc_sim.Strategy.', bot=strategy
        )
    elif name:
        problem = say(
            '"{bot}": there is no strategy class "{name}". {advice}',
            bot=strategy,
            name=name,
            advice=nearest(name, own),
        )
    elif len(own) > 1:
        problem = say(
            '"{bot}" defines several bots: {classes}. Say which, as in "{bot}:{last}".',
            bot=strategy,
            classes=", ".join(own),
            last=own[-1],
        )
    else:
        return own[0], kinds[own[0]]
    raise BotError(problem)
