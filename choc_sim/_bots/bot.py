"""A strategy with its parameters, in a form that can be stored and sent to other machines."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Self

from .._engine.strategy import Strategy
from .._errors import BotError
from .failures import blaming
from .importing import import_bot
from .installed import installed_digests
from .objects import LiveObject
from .parameters import checked
from .sources import Source, Sources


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
            with blaming(self.strategy, "could not be copied"):
                return self.live.copy()
        if self.module is None:
            raise BotError(
                f'The bot "{self.strategy}" was a Python object, and objects are not stored. '
                "Put its class in a file and name that file in the experiment."
            )
        with blaming(self.strategy, "failed to import"):
            kind = getattr(import_bot(self.module, self.sources), self.class_name)
        with blaming(self.strategy, "could not be created"):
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
        sources = {module: Source(**source) for module, source in data["sources"].items()}
        return cls(**{**data, "sources": sources})
