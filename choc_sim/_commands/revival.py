"""Brings back the very bots that played a run, or says why its games cannot be played again."""

from collections.abc import Mapping
from pathlib import Path

from .. import _version
from .._base.errors import BotError, InputError
from .._base.messages import say
from .._base.names import nearest, shown
from .._engine.engine import Player
from .._engine.strategy import Strategy
from .._play.bots.bot import Bot, bot_from_object, with_parameters
from .._play.keys import Keys
from .._play.played import Played
from .game_choice import Pairing


class Revival:
    """`objects` stand for the bots that were Python objects, which a folder does not hold."""

    def __init__(
        self, played: Played, out: Path | None, objects: Mapping[str, Strategy] | None
    ) -> None:
        if played.plan.engine_version != _version.ENGINE_VERSION:
            raise InputError(
                say(
                    "This run was played by engine version {then}, and version {now} would play "
                    "other games. Run the experiment again, or replay it with the release of "
                    "choc-sim that played it.",
                    then=played.plan.engine_version,
                    now=_version.ENGINE_VERSION,
                )
            )
        self.played, self._out, self._objects = played, out, objects or {}
        self._keys = Keys(played.plan)
        self._playable: set[str] = set()
        self._strategies: dict[tuple[str, str], Strategy] = {}

    def players(self, pairing: Pairing) -> list[Player]:
        """This runs the bots' code. Each is built once, however many line-ups it sits in."""
        variant = pairing.variant
        if variant.name not in self._playable:
            variant.check_playable()
            self._playable.add(variant.name)
        if unknown := self._objects.keys() - variant.bots.keys():
            name = min(unknown)
            choices = nearest(name, variant.bots)
            raise BotError(
                say("The run has no bot {bot}. {choices}", bot=shown(name), choices=choices)
            )
        self._check_versions(pairing)
        return [
            Player(
                character,
                self._strategy(name, variant.bots[name]),
                name,
                variant.bots[name].fingerprint,
            )
            for character, name in zip(*pairing.lineup, strict=True)
        ]

    def _check_versions(self, pairing: Pairing) -> None:
        """Where a built-in bot has a version by line-up, the stored key tells which one played."""
        variant, tournament, lineup, _ = pairing
        bots = (variant.bots[name] for name in lineup.strategies)
        versioned = [name for bot in bots for name in self._keys.versioned(bot)]
        if versioned and self._keys.of(variant, lineup) != self.played.key(
            variant, tournament, lineup
        ):
            raise BotError(
                say(
                    "The play of {built_in} has changed since this run in the line-up {lineup} of "
                    "the variant {variant}, so its games cannot be told again. Choose another "
                    "line-up, run the experiment again, or use the release of choc-sim that "
                    "played it.",
                    built_in=versioned[0],
                    lineup=lineup,
                    variant=shown(variant.name),
                )
            )

    def _strategy(self, name: str, bot: Bot) -> Strategy:
        if (key := (name, bot.fingerprint)) not in self._strategies:
            stored = bot.at_home(self.played.plan.bot_folders(bot, self._out))
            self._strategies[key] = _same_strategy(name, stored, self._objects.get(name))
        return self._strategies[key]


def unrepeatable(pairing: Pairing) -> BotError:
    return BotError(
        say(
            "The games of {lineup} do not come out as they were tallied. A bot must decide from "
            "its view alone: with view.random() for chance, and no memory of other games.",
            lineup=pairing.lineup,
        )
    )


def _same_strategy(name: str, stored: Bot, given: Strategy | None) -> Strategy:
    if built_ins := stored.changed_built_ins():
        raise BotError(
            say(
                "The play of {built_in} has changed since this run, so the games of {bot} cannot "
                "be told again. Run the experiment again, or replay it with the release of "
                "choc-sim that played it.",
                built_in=built_ins[0],
                bot=shown(name),
            )
        )
    strategy = _same_bot(name, stored, given).build()  # First, since it may add to sys.path.
    if changed := stored.changed_modules():
        raise BotError(
            say(
                "The bot {bot} relies on {module}, which has changed since the run or is "
                "missing. Restore that code, or run the experiment again.",
                bot=shown(name),
                module=min(changed),
            )
        )
    return strategy


def _same_bot(name: str, stored: Bot, given: Strategy | None) -> Bot:
    if given is not None:
        bot = with_parameters(bot_from_object(given), {} if stored.module else stored.parameters)
        if bot.fingerprint != stored.fingerprint:
            raise BotError(
                say(
                    "The object given as {bot} is not the bot that played: its code or its "
                    "attributes differ. Give it as it was, or run the experiment again.",
                    bot=shown(name),
                )
            )
        return bot
    if stored.module is None and stored.live is None:
        call = f"bots={{{shown(name)}: {stored.strategy}()}}"
        raise BotError(
            say(
                "The bot {bot} was a Python object, and objects are not stored. Pass it in, as in "
                "{call}, or choose a line-up without it.",
                bot=shown(name),
                call=call,
            )
        )
    return stored
