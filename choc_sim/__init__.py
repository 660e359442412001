"""A balance lab for CHOC. The names in `__all__` are the public API; the rest is private."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from ._version import __version__

if TYPE_CHECKING:
    from ._api import load, run
    from ._bots.conformance import check_strategy
    from ._cache import cached
    from ._dice.aim import Aim
    from ._engine.strategy import SKIP, Strategy
    from ._engine.view import View
    from ._errors import BotError, InputError
    from ._experiment.experiment import Experiment
    from ._jit import compiled
    from ._replay.replaying import replay
    from ._replay.transcript import Replay
    from ._results.results import Results
    from ._rules.model import Character, Rules
    from ._solve.api import solve
    from ._solve.solver import Solver
    from ._tune.api import tune
    from ._tune.tuning import Tuning

__all__ = [
    "SKIP",
    "Aim",
    "BotError",
    "Character",
    "Experiment",
    "InputError",
    "Replay",
    "Results",
    "Rules",
    "Solver",
    "Strategy",
    "Tuning",
    "View",
    "__version__",
    "cached",
    "check_strategy",
    "compiled",
    "load",
    "replay",
    "run",
    "solve",
    "tune",
]

# Imported on first use, so that `--help` does not wait for Numba and pandas.
_HOMES = {
    "Aim": "._dice.aim",
    "BotError": "._errors",
    "Character": "._rules.model",
    "Experiment": "._experiment.experiment",
    "InputError": "._errors",
    "Replay": "._replay.transcript",
    "Results": "._results.results",
    "Rules": "._rules.model",
    "SKIP": "._engine.strategy",
    "Solver": "._solve.solver",
    "Strategy": "._engine.strategy",
    "Tuning": "._tune.tuning",
    "View": "._engine.view",
    "cached": "._cache",
    "check_strategy": "._bots.conformance",
    "compiled": "._jit",
    "load": "._api",
    "replay": "._replay.replaying",
    "run": "._api",
    "solve": "._solve.api",
    "tune": "._tune.api",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_HOMES[name], __name__), name)


def __dir__() -> list[str]:
    return __all__
