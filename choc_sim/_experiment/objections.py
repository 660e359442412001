"""Asks each bot, before any game, whether it can play those that it is seated in."""

import difflib
import inspect
from collections.abc import Iterator, Mapping, Sequence
from itertools import product
from types import CodeType

from .._bots.bot import Bot
from .._bots.failures import blaming
from .._engine.strategy import Strategy
from .._files.mistakes import Mistake
from .._files.wording import shown
from .outline import Outline

_ASKED = [name for name, _ in inspect.getmembers(Strategy, inspect.isfunction) if name[0] != "_"]
_ALIKE = 0.85


def objections(sketch: Outline, loaded: Sequence[Mapping[str, Bot]]) -> Iterator[Mistake]:
    """`loaded` has each variant's bots."""
    seated = dict.fromkeys(
        (name, tournament.players)
        for tournament in sketch.tournaments
        for lineup in tournament.lineups
        for name in lineup.strategies
    )
    built: dict[str, Strategy] = {}
    for (draft, bots), (name, players) in product(
        zip(sketch.variants, loaded, strict=True), seated
    ):
        bot = bots[name]
        if bot.fingerprint not in built:
            built[bot.fingerprint] = bot.build()
            for method, decision in _misspelt(type(built[bot.fingerprint])):
                message = (
                    f"{shown(name)} has a method {shown(method)} that is never called. Did you "
                    f"mean {shown(decision)}? If not, start its name with an underscore."
                )
                yield Mistake(sketch.strategies[name], message)
        with blaming(name, "failed in check"):
            try:
                built[bot.fingerprint].check(draft.rules, players)
            except ValueError as error:
                message = f"{shown(name)} cannot play these games. {error}"
                yield Mistake(sketch.strategies[name], message)


def _misspelt(kind: type) -> Iterator[tuple[str, str]]:
    """Methods named nearly like a decision, whose default would silently play in their place."""
    tables = [vars(parent) for parent in kind.__mro__]
    functions = [entry for table in tables for entry in table.values() if inspect.isfunction(entry)]
    used = {name for function in functions for name in _names_in(function.__code__)}
    for table in tables:
        left_out = [name for name in _ASKED if name not in table]
        for name, entry in table.items():
            if inspect.isfunction(entry) and name[0] != "_" and name not in {*_ASKED, *used}:
                for meant in difflib.get_close_matches(name.lower(), left_out, 1, _ALIKE):
                    yield name, meant


def _names_in(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names_in(constant)
