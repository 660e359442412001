"""A check that any bot can be run through before its results are trusted.

Asks each bot, before any game, whether it can play those that it is seated in.
"""

import difflib
import inspect
import pickle
from collections.abc import Iterator, Mapping, Sequence
from itertools import cycle, islice, product
from types import CodeType

import cloudpickle

from ..._base import limits
from ..._base.errors import BotError
from ..._base.mistakes import Mistake
from ..._base.names import shown
from ..._engine.engine import Engine, Player
from ..._engine.strategy import Strategy
from ..._game.rules import Rules
from ..outline import Outline
from .bot import Bot
from .failures import blaming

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
        raise BotError(f"{strategy!r} is not a bot. Pass an object whose class extends Strategy.")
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
            raise BotError(f"With {label}: {error}") from error
        played.append(label)
    if not played:
        raise BotError(f"Bot {type(strategy).__name__!r} refuses every case: {refusal}")
    return played


def _cases(rules: Rules) -> Iterator[tuple[str, Rules, int]]:
    deck = sum(card.count for card in rules.cards.values())
    for players in range(2, limits.PLAYERS + 1):
        if players * rules.game.hand_size <= deck:
            yield f"{players} players", rules, players
    yield "the other readings", rules.changed(_OTHER_READINGS), 2
    yield "no cards", rules.changed({"game.hand_size": 0}), 2
    yield "a pool of 3 mana", rules.changed({"game.mana_pool": 3, "game.power_cost": 2}), 2


def _check_case(strategy: Strategy, rules: Rules, players: int, games: int) -> None:
    name = type(strategy).__name__
    characters = list(islice(cycle(rules.characters), players))
    whole = Engine(rules, _SEED).tally(_seated(strategy, characters), range(games))
    try:
        copy = pickle.loads(cloudpickle.dumps(strategy))
    except Exception as error:
        remedy = "Keep open files, connections and the like out of its attributes."
        raise BotError(f"Bot {name!r} cannot be sent to a worker: {error}. {remedy}") from error
    split = Engine(rules, _SEED, batch_size=games // 3 + 1)
    if (
        split.tally(_seated(copy, characters), range(games)).counts.tolist()
        != whole.counts.tolist()
    ):
        raise BotError(
            f"Bot {name!r} played the same games differently a second time. Draw luck from "
            "view.random() alone, keep nothing between decisions, and let no game's answer "
            "depend on the other games."
        )


def _seated(strategy: Strategy, characters: Sequence[str]) -> list[Player]:
    return [Player(character, strategy, type(strategy).__name__) for character in characters]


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
