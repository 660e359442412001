"""Brings back the very bots that played, or says why that cannot be done."""

from collections.abc import Mapping

from .._bots.bot import Bot
from .._bots.finding import bot_from_object
from .._bots.installed import installed_digests
from .._engine.engine import Player
from .._engine.strategy import Strategy
from .._errors import BotError
from .._experiment.varying import with_parameters
from .._files.wording import nearest, shown
from .choosing import Pairing


def players_of(pairing: Pairing, objects: Mapping[str, Strategy]) -> list[Player]:
    """`objects` stand for the bots that were Python objects, which a folder does not hold."""
    stored = pairing.variant.bots
    if unknown := objects.keys() - stored.keys():
        name = min(unknown)
        raise BotError(f"The run has no bot {shown(name)}. {nearest(name, stored)}")
    strategies = {
        name: _same_strategy(name, stored[name], objects.get(name))
        for name in dict.fromkeys(pairing.lineup.strategies)
    }
    return [
        Player(character, strategies[name], name)
        for character, name in zip(*pairing.lineup, strict=True)
    ]


def _same_strategy(name: str, stored: Bot, given: Strategy | None) -> Strategy:
    strategy = _same_bot(name, stored, given).build()  # First, since it may add to sys.path.
    if changed := stored.installed.items() - installed_digests(stored.installed).items():
        module, _ = min(changed)
        raise BotError(
            f"The bot {shown(name)} relies on {module}, which has changed since the run or is "
            "missing. Restore that code, or run the experiment again."
        )
    return strategy


def _same_bot(name: str, stored: Bot, given: Strategy | None) -> Bot:
    if given is not None:
        bot = with_parameters(bot_from_object(given), {} if stored.module else stored.parameters)
        if bot.fingerprint != stored.fingerprint:
            raise BotError(
                f"The object given as {shown(name)} is not the bot that played: its code or its "
                "attributes differ. Give it as it was, or run the experiment again."
            )
        return bot
    if stored.module is None and stored.live is None:
        raise BotError(
            f"The bot {shown(name)} was a Python object, and objects are not stored. Pass it in, "
            f"as in choc_sim.replay(folder, bots={{{shown(name)}: {stored.strategy}()}}), or "
            "choose a line-up without it."
        )
    return stored
