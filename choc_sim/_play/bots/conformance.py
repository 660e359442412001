"""A check that any bot can be run through before its results are trusted."""

import pickle
from collections.abc import Iterator, Sequence
from itertools import cycle, islice

import cloudpickle

from ..._base import limits
from ..._base.errors import BotError
from ..._base.messages import say
from ..._engine.engine import Engine, Player
from ..._engine.strategy import Strategy
from ..._game.rules import Rules

_OTHER_READINGS = {
    "readings.overheal": 5,
    "readings.card_optional": True,
    "readings.block_covers_card": True,
    "readings.defence_on_miss": False,
    "readings.defence_after_power": True,
    "readings.dying_counter": True,
    "readings.standing_shield": True,
}
_SEED = 1


def check_strategy(strategy: Strategy, rules: Rules | None = None, games: int = 200) -> list[str]:
    """Play a bot in every seat, with 2 to 4 players, under the rules and some changes to them.

    It raises `BotError` unless the bot answers legally, can be sent to a worker, and plays each
    game alike whatever other games it is asked about. It returns the cases that were played:
    those that the bot's own `check` refuses are left out.
    """
    if not isinstance(strategy, Strategy):
        raise BotError(
            say(
                "{given!r} is not a bot. Pass an object whose class extends Strategy.",
                given=strategy,
            )
        )
    played, refusal = [], None
    for label, case_rules, players in _cases(rules or Rules.default()):
        try:
            strategy.check(case_rules, players)
        except ValueError as error:
            refusal = error
            continue
        try:
            _check_case(strategy, case_rules, players, games)
        except BotError as error:
            raise BotError(say("With {case}: {error}", case=label, error=error)) from error
        played.append(label)
    if not played:
        raise BotError(
            say(
                "Bot {bot!r} refuses every case: {refusal}",
                bot=type(strategy).__name__,
                refusal=refusal,
            )
        )
    return played


def _cases(rules: Rules) -> Iterator[tuple[str, Rules, int]]:
    deck = sum(card.count for card in rules.cards.values())
    for players in range(2, limits.PLAYERS + 1):
        if players * rules.game.hand_size <= deck:
            yield say("{players} players", players=players), rules, players
    yield say("the other readings"), rules.changed(_OTHER_READINGS), 2
    yield say("no cards"), rules.changed({"game.hand_size": 0}), 2
    yield say("a pool of 3 mana"), rules.changed({"game.mana_pool": 3, "game.power_cost": 2}), 2


def _check_case(strategy: Strategy, rules: Rules, players: int, games: int) -> None:
    name = type(strategy).__name__
    characters = list(islice(cycle(rules.characters), players))
    whole = Engine(rules, _SEED).tally(_seated(strategy, characters), range(games))
    try:
        copy = pickle.loads(cloudpickle.dumps(strategy))
    except Exception as error:
        raise BotError(
            say(
                "Bot {bot!r} cannot be sent to a worker: {error}. "
                "Keep open files, connections and the like out of its attributes.",
                bot=name,
                error=error,
            )
        ) from error
    split = Engine(rules, _SEED, batch_size=games // 3 + 1)
    if (
        split.tally(_seated(copy, characters), range(games)).counts.tolist()
        != whole.counts.tolist()
    ):
        raise BotError(
            say(
                "Bot {bot!r} played the same games differently a second time. Draw luck from "
                "view.random() alone, keep nothing between decisions, and let no game's answer "
                "depend on the other games.",
                bot=name,
            )
        )


def _seated(strategy: Strategy, characters: Sequence[str]) -> list[Player]:
    return [Player(character, strategy, type(strategy).__name__) for character in characters]
