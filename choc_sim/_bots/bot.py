"""A strategy with its parameters, in a form that can be stored and sent to other machines."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from .._engine.strategy import Strategy


@dataclass(frozen=True)
class Bot:
    strategy: str
    """What the user wrote: a built-in name, a file, a module; or the class of an object."""
    parameters: Mapping[str, Any]
    fingerprint: str
    """Changes whenever the bot's play could: with its parameters and all of its source."""

    def build(self) -> Strategy:
        """The strategy itself, in this process."""
        from importlib import import_module

        module = import_module(f"choc_sim.strategies.{self.strategy}")
        strategy: Strategy = getattr(module, self.strategy.title().replace("_", ""))(
            **self.parameters
        )
        return strategy
