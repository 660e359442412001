"""The built-in bots, each known by the version of its play and not by its source."""

from collections.abc import Callable, Iterable
from importlib import import_module
from pathlib import Path
from typing import Any

BUILT_IN = "choc_sim.strategies"
BEST_PLAYERS = "optimal", "veteran", "challenger", "expert"
"""The strongest first."""

Figure = Callable[..., Any]
"""Something about a bot, from the rules of the seated characters and the number of seats."""

# Version 1.0.0 knew each bot by a hash of its source. Play version 1 goes by the same text, which
# is part of every key in the stores of that release.
_FIRST_PLAYS = {
    "expert": "a9ba59528cebacebd0123991302af637",
    "greedy": "7fdd22447afbcb65bc156313f4f5dd46",
    "hoarder": "14134291738e12509b816e05e485d8b5",
    "monte_carlo": "02cf625aea8421638b7aaaa5dfd47441",
    "optimal": "bb8112bfff33623f45419ed3a94255cf",
    "random": "a7dda8628de083e744ed0a7fc7c26461",
}


def built_in_folder() -> Path:
    return Path(import_module(BUILT_IN).__path__[0])


def built_in_names() -> list[str]:
    """The built-in strategies, which are the files of their folder."""
    return sorted(path.stem for path in built_in_folder().glob("[!_]*.py"))


def built_in_of(module: str) -> str | None:
    """The built-in strategy whose module this is, if any."""
    package, _, name = module.rpartition(".")
    return name if package == BUILT_IN and name in built_in_names() else None


def play_version(name: str) -> int:
    """What its file declares. It must rise whenever the same seed gives other games."""
    version: int = import_module(f"{BUILT_IN}.{name}").PLAY_VERSION
    return version


def figures_by_lineup(modules: Iterable[str], function: str) -> dict[str, Figure]:
    """The function of that name, from each built-in bot among the modules that defines it."""
    return {
        name: figure
        for module in modules
        if module.startswith(BUILT_IN)
        and (name := built_in_of(module))
        and (figure := getattr(import_module(module), function, None))
    }


def play_stamp(name: str) -> str:
    """The text that stands for the bot's play in fingerprints."""
    version = play_version(name)
    return _FIRST_PLAYS[name] if version == 1 and name in _FIRST_PLAYS else f"play {version}"
