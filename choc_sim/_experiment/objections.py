"""Asks each bot, before any game, whether it can play those that it is seated in."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import product

from .._bots.bot import Bot
from .._bots.failures import blaming
from .._engine.strategy import Strategy
from .._files.mistakes import Mistake
from .._files.wording import shown
from .outline import Outline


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
        with blaming(name, "failed in check"):
            try:
                built[bot.fingerprint].check(draft.rules, players)
            except ValueError as error:
                message = f"{shown(name)} cannot play these games. {error}"
                yield Mistake(sketch.strategies[name], message)
