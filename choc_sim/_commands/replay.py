"""Plays one game of a run again. Its luck depends only on the seed and its number.

Brings back the very bots that played, or says why that cannot be done.
"""

from collections.abc import Iterator, Mapping, Sequence
from os import PathLike
from pathlib import Path
from random import Random
from typing import TYPE_CHECKING

from .. import _version
from .._base.errors import BotError, InputError
from .._base.messages import say
from .._base.names import nearest, shown
from .._engine.engine import Engine, Player
from .._engine.strategy import Strategy
from .._game.walkthrough import Event
from .._play.bots.bot import Bot, bot_from_object, with_parameters
from .._play.plan import Plan
from .._play.played import Played, read_run
from .._present.transcript import Narrator, Replay
from .game_choice import Pairing, Wanted, pairings, with_game, with_outcome

if TYPE_CHECKING:
    from .results import Results

# A search starts small for the sake of slow bots, and stops growing for the sake of memory.
_FIRST_SEARCH, _LARGEST_SEARCH = 32, 1 << 20


def replay(
    run: "Results | str | PathLike[str]",
    *,
    variant: str | None = None,
    tournament: str | None = None,
    lineup: str | None = None,
    game: int | None = None,
    find: str | None = None,
    bots: Mapping[str, Strategy] | None = None,
) -> Replay:
    """Tell one game of a run, given as results or as an output folder. This runs its bots' code.

    variant, tournament, lineup: where to look, named as in the tables. A line-up may leave out
        its strategies: "brute vs healer".
    game: its number, from 0. By default, the first.
    find: instead of a number, "upset", "longest", "timeout" or "draw".
    bots: the bots that were given to `run` as objects, when replaying from a folder.
    """
    if game is not None and find is not None:
        raise InputError(say("Give either a game's number or an outcome to find, not both."))
    played = _opened(run)
    candidates = pairings(played, variant, tournament, lineup)
    pairing, wanted = (
        with_game(candidates, game) if find is None else with_outcome(candidates, find)
    )
    pairing.variant.check_playable()
    engine = Engine(pairing.variant.rules, played.plan.seed)
    out = Path(run).expanduser() if isinstance(run, str | PathLike) else None
    players = _players(pairing, bots or {}, played.plan, out)
    number = _search(engine, players, pairing, wanted) if wanted.game is None else wanted.game
    events = _watch(engine, players, number, pairing)
    luck = Random(f"{played.plan.seed} {number}")
    narrator = Narrator(engine.lineup(players), pairing.lineup.strategies, events, luck)
    return _told(tuple(_heading(played.plan, pairing, number, wanted)), pairing, number, narrator)


def _opened(run: "Results | str | PathLike[str]") -> Played:
    played = read_run(Path(run).expanduser()) if isinstance(run, str | PathLike) else run._played
    if played.plan.engine_version != _version.ENGINE_VERSION:
        raise InputError(
            say(
                "This run was played by engine version {then}, and version {now} would play other "
                "games. Run the experiment again, or replay it with the release of choc-sim that "
                "played it.",
                then=played.plan.engine_version,
                now=_version.ENGINE_VERSION,
            )
        )
    return played


def _players(
    pairing: Pairing, objects: Mapping[str, Strategy], plan: Plan, out: Path | None
) -> list[Player]:
    """`objects` stand for the bots that were Python objects, which a folder does not hold."""
    stored = {
        name: bot.at_home(plan.bot_folders(bot, out)) for name, bot in pairing.variant.bots.items()
    }
    if unknown := objects.keys() - stored.keys():
        name = min(unknown)
        choices = nearest(name, stored)
        raise BotError(say("The run has no bot {bot}. {choices}", bot=shown(name), choices=choices))
    strategies = {
        name: _same_strategy(name, stored[name], objects.get(name))
        for name in dict.fromkeys(pairing.lineup.strategies)
    }
    return [
        Player(character, strategies[name], name)
        for character, name in zip(*pairing.lineup, strict=True)
    ]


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
        raise BotError(
            say(
                "The bot {bot} was a Python object, and objects are not stored. Pass it in, as in "
                "{call}, or choose a line-up without it.",
                bot=shown(name),
                call=f"choc_sim.replay(folder, bots={{{shown(name)}: {stored.strategy}()}})",
            )
        )
    return stored


def _search(engine: Engine, players: Sequence[Player], pairing: Pairing, wanted: Wanted) -> int:
    """The first game of the kind. The tallies say that there is one, but not which it is."""
    first, size = 0, _FIRST_SEARCH
    while first < pairing.games:
        games = range(first, min(first + size, pairing.games))
        winner, turns = engine.outcomes(players, games)
        fits = turns == wanted.turns if wanted.turns else winner == wanted.winner
        if fits.any():
            return first + int(fits.argmax())
        first, size = games.stop, min(2 * size, _LARGEST_SEARCH)
    raise _unrepeatable(pairing)


def _watch(engine: Engine, players: Sequence[Player], game: int, pairing: Pairing) -> list[Event]:
    [events] = engine.watch(players, range(game, game + 1))
    # Only sums are stored. What can be checked is that the game repeats, and fits within them.
    again = engine.tally(players, range(game, game + 1))
    repeats = again.turns.sum() == sum(event.kind == "turn" for event in events)
    if not repeats or not pairing.tally.could_include(again):
        raise _unrepeatable(pairing)
    return events


def _unrepeatable(pairing: Pairing) -> BotError:
    return BotError(
        say(
            "The games of {lineup} do not come out as they were tallied. A bot must decide from "
            "its view alone: with view.random() for chance, and no memory of other games.",
            lineup=pairing.lineup,
        )
    )


def _heading(plan: Plan, pairing: Pairing, game: int, wanted: Wanted) -> Iterator[str]:
    yield plan.title
    yield say("Variant: {name}", name=pairing.variant.name)
    yield say("Tournament: {name}", name=pairing.tournament.name)
    yield say("Line-up: {lineup}", lineup=pairing.lineup)
    if wanted.reason:
        yield say("Game: {game} ({reason})", game=game, reason=wanted.reason)
    else:
        yield say("Game: {game}", game=game)
    if pairing.variant.rules.assumed:
        yield say("The board, characters and deck are assumed, not those of the printed game.")


def _told(heading: tuple[str, ...], pairing: Pairing, game: int, narrator: Narrator) -> Replay:
    positions = narrator.positions
    left = positions[-1].seats_in_game
    return Replay(
        variant=pairing.variant.name,
        tournament=pairing.tournament.name,
        lineup=str(pairing.lineup),
        game=game,
        outcome="win" if len(left) == 1 else "timeout" if left else "draw",
        winner=left[0] + 1 if len(left) == 1 else None,
        turns=len(positions) - 1,
        life=tuple(position.life for position in positions),
        mana=tuple(position.mana for position in positions),
        _paragraphs=(heading, *narrator.paragraphs()),
    )
