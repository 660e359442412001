"""A balance lab for CHOC. The names in `__all__` are the public API; the rest is private."""

# Nothing is imported here, not even typing: the command cannot answer Ctrl-C until this has run.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ._base.cache import cached
    from ._base.compiling import compiled
    from ._base.errors import BotError, InputError
    from ._commands.compare.command import compare
    from ._commands.compare.comparison import Comparison
    from ._commands.replay import replay
    from ._commands.results import Results
    from ._commands.run import load, run
    from ._commands.solve import solve
    from ._commands.tune.command import tune
    from ._commands.tune.tuning import Tuning
    from ._engine.strategy import SKIP, Strategy
    from ._engine.view import View
    from ._game.aim import Aim
    from ._game.rules import Character, Rules
    from ._play.bots.conformance import check_strategy
    from ._play.experiment import Experiment
    from ._play.solver.perfect_play import Solver
    from ._present.transcript import Replay
    from ._version import __version__

__all__ = [
    "SKIP",
    "Aim",
    "BotError",
    "Character",
    "Comparison",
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
    "compare",
    "compiled",
    "load",
    "replay",
    "run",
    "solve",
    "tune",
]

# Imported on first use, so that `--help` does not wait for Numba and pandas.
_HOMES = {
    "Aim": "._game.aim",
    "BotError": "._base.errors",
    "Character": "._game.rules",
    "Comparison": "._commands.compare.comparison",
    "Experiment": "._play.experiment",
    "InputError": "._base.errors",
    "Replay": "._present.transcript",
    "Results": "._commands.results",
    "Rules": "._game.rules",
    "SKIP": "._engine.strategy",
    "Solver": "._play.solver.perfect_play",
    "Strategy": "._engine.strategy",
    "Tuning": "._commands.tune.tuning",
    "View": "._engine.view",
    "__version__": "._version",
    "cached": "._base.cache",
    "check_strategy": "._play.bots.conformance",
    "compare": "._commands.compare.command",
    "compiled": "._base.compiling",
    "load": "._commands.run",
    "replay": "._commands.replay",
    "run": "._commands.run",
    "solve": "._commands.solve",
    "tune": "._commands.tune.command",
}


def __getattr__(name: str) -> "Any":
    from importlib import import_module

    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_HOMES[name], __name__), name)


def __dir__() -> list[str]:
    return __all__
