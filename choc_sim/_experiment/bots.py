"""The bots of an experiment as it names them, before any of their code is loaded."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from pydantic import JsonValue

from .._files.values import Text
from .._files.wording import fold, spelling
from .._rules.changes import Change
from .._rules.places import Place

BotKeys = Mapping[str, Any]
"""A [bots] entry: its strategy and its parameters."""


class _BotPlace(Place):
    """Only its class knows a bot's parameters, so a path may name any, to be checked later."""

    def child(self, name: str) -> Place | None:
        name = name.strip()
        if not name.isidentifier():
            return None
        key = spelling(name, self.value) or name
        return Place((*self.key, key), Text if key == "strategy" else JsonValue, None)

    def starred(self) -> list[Place]:
        return []


@dataclass(frozen=True)
class _BotsPlace(Place):
    declared: Sequence[str]

    @cached_property
    def children(self) -> dict[str, Place]:
        return {
            fold(name): _BotPlace(("bots", name), BotKeys, keys)
            for name, keys in self.value.items()
        }

    def starred(self) -> list[Place]:
        return [self.children[fold(name)] for name in self.declared]


@dataclass(frozen=True)
class _TopPlace(Place):
    bots: Place

    @cached_property
    def children(self) -> dict[str, Place]:
        return Place(self.key, self.kind, self.value).children | {"bots": self.bots}


def with_bots(top: Place, bots: Mapping[str, BotKeys], declared: Iterable[str]) -> Place:
    """The top of the rules, from which paths also reach the bots."""
    return _TopPlace(
        top.key, top.kind, top.value, _BotsPlace(("bots",), BotKeys, bots, [*declared])
    )


def is_for_bot(change: Change) -> bool:
    return change.place.key[0] == "bots"


def changed_bots(bots: Mapping[str, BotKeys], changes: Iterable[Change]) -> Mapping[str, BotKeys]:
    for change in filter(is_for_bot, changes):
        _, name, parameter = map(str, change.place.key)
        keys = {**bots[name], spelling(parameter, bots[name]) or parameter: change.value}
        bots = {**bots, name: keys}
    return bots
