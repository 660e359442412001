"""Plays a few games to learn whether games end."""

from collections.abc import Iterator, Sequence
from typing import TypeVar

from .._bots.bot import Bot
from .._engine.engine import Engine, Player
from .._rules.model import Rules

Entry = TypeVar("Entry")

_GAMES = range(64)
_CASTS = 6


def timeouts(rules: Rules, casts: Sequence[Sequence[str]], bot: Bot) -> Iterator[str]:
    """The warning, if most games time out between some of these seatings of characters."""
    engine, strategy = Engine(rules, seed=0), bot.build()
    for cast in spread(casts, _CASTS):
        players = [Player(character, strategy, bot.strategy) for character in cast]
        if (count := int(engine.tally(players, _GAMES).timeouts.sum())) > len(_GAMES) / 2:
            yield (
                f"games mostly time out: {count} of {len(_GAMES)} trial games of "
                f"{' vs '.join(cast)} under {bot.strategy} were undecided after "
                f"{rules.game.max_turns} turns. Look at damage, healing and max_turns."
            )
            return


def spread(entries: Sequence[Entry], most: int) -> Sequence[Entry]:
    """Evenly spaced entries, from the first to the last."""
    if len(entries) <= most:
        return entries
    return [entries[step * (len(entries) - 1) // (most - 1)] for step in range(most)]
