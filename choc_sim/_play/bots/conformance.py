"""A check that any bot can be run through before its results are trusted."""

import pickle
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import cycle, islice

import cloudpickle

from ..._base import limits
from ..._base.errors import BotError, InputError
from ..._base.messages import say
from ..._engine.engine import Engine, Player
from ..._engine.strategy import Strategy
from ..._game.rules import Rules
from .built_in import built_in_of

_OTHER_READINGS = {
    "readings.overheal": 5,
    "readings.card_optional": True,
    "readings.block_covers_card": True,
    "readings.defence_on_miss": False,
    "readings.defence_after_power": True,
    "readings.dying_counter": True,
    "readings.standing_shield": True,
}
# Between them: a token, options, rolls and wilds, hands that grow and shrink, and players who are
# asked, or can be robbed, at 0 life.
_TOKEN = "keepsake"
_TOKEN_ON = {
    "turn_start": f"if d6 > 4: may lose 1 {_TOKEN}, gain 1 wild, gain 1 roll else lose 1 roll",
    "hurt": "if d6 > 3: gain 1 card else lose 2 cards",
    "fall": f"may lose 1 {_TOKEN}, gain 3 life",
}
_SETUP = f"may gain 4 {_TOKEN} else gain 2 {_TOKEN}"
_ON_EVERY_SERIES = (
    "if d6 = 6: lose life life; if d6 = 6: foe loses foe.life life, others lose 5 life"
)
_SEED = 1


def check_strategy(strategy: Strategy, rules: Rules | None = None, games: int = 200) -> list[str]:
    """Play a bot in every seat, with 2 to 4 players, under the rules and some changes to them.

    It raises `BotError` unless the bot answers legally, can be sent to a worker, and plays each
    game alike whatever other games it is asked about. It returns the cases that were played:
    those that the bot's own `check` refuses are left out.

    Two more cases add unfamiliar abilities to the rules. They are played if the rules have
    abilities or the bot has a `use_option` of its own. Any other bot may count on a game without.
    """
    if not isinstance(strategy, Strategy):
        raise BotError(
            say(
                "{given!r} is not a bot. Pass an object whose class extends Strategy.",
                given=strategy,
            )
        )
    played, refusal = [], None
    rules = rules or Rules.default()
    cases = list(_cases(rules))
    if rules.has_abilities or _weighs_options(strategy):
        cases += _cases_with_abilities(rules)
    for label, case_rules, players in cases:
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
    for players in range(2, limits.PLAYERS + 1):
        if _can_deal(rules, players):
            yield say("{players} players", players=players), rules, players
    yield say("the other readings"), rules.changed(_OTHER_READINGS), 2
    yield say("no cards"), rules.changed({"game.hand_size": 0}), 2
    yield say("a pool of 3 mana"), rules.changed({"game.mana_pool": 3, "game.power_cost": 2}), 2


def _weighs_options(strategy: Strategy) -> bool:
    """What a bot inherits from a built-in one says nothing of the games that it was written for."""
    module = getattr(strategy.use_option, "__module__", None) or ""
    return module != Strategy.__module__ and not built_in_of(module)


def _cases_with_abilities(rules: Rules) -> Iterator[tuple[str, Rules, int]]:
    """Every card, series, character and token keeps its name and its place."""
    keys = rules.model_dump(exclude_none=True)
    keys["tokens"] = keys.get("tokens", {}) | {_TOKEN: {"on": _TOKEN_ON}}
    keys["game"]["on"] = keys["game"].get("on", {}) | {"setup": _SETUP}
    for series in keys["series"].values():
        series["does"] = _ON_EVERY_SERIES
    for card in keys["cards"].values():
        if card["kind"] == "attack":
            card["cost"] = 1
    with suppress(InputError):  # Rules that are at a limit have room for no more.
        wider = Rules(**keys)
        for players in (2, 3):
            if _can_deal(rules, players):
                yield say("added abilities and {players} players", players=players), wider, players


def _can_deal(rules: Rules, players: int) -> bool:
    return players * rules.game.hand_size <= sum(card.count for card in rules.cards.values())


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
