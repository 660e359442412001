"""Plays one game of a run again. Its luck depends only on the seed and its number.

Brings back the very bots that played, or says why that cannot be done.
"""

from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from os import PathLike
from pathlib import Path
from random import Random
from typing import TYPE_CHECKING

from .. import _version
from .._base.errors import BotError, InputError
from .._base.messages import say
from .._base.names import nearest, shown
from .._engine.engine import Engine, Player
from .._engine.lineup import ReadyLineup
from .._engine.strategy import Strategy
from .._game.walkthrough import Event
from .._play.bots.bot import Bot, bot_from_object, with_parameters
from .._play.plan import Plan
from .._play.record import Played, read_run
from .._present.transcript import Narrator, Replay
from .game_choice import Pairing, Wanted, pairings, with_game, with_outcome


def players_of(
    pairing: Pairing, objects: Mapping[str, Strategy], plan: Plan, out: Path | None
) -> list[Player]:
    """`objects` stand for the bots that were Python objects, which a folder does not hold."""
    stored = {
        name: bot.at_home(plan.bot_folders(bot, out)) for name, bot in pairing.variant.bots.items()
    }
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
        module = min(changed)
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
        raise InputError("Give either a game's number or an outcome to find, not both.")
    played = _opened(run)
    candidates = pairings(played, variant, tournament, lineup)
    pairing, wanted = (
        with_game(candidates, game) if find is None else with_outcome(candidates, find)
    )
    pairing.variant.check_playable()
    engine = Engine(pairing.variant.rules, played.plan.seed)
    out = Path(run).expanduser() if isinstance(run, str | PathLike) else None
    players = players_of(pairing, bots or {}, played.plan, out)
    number = _search(engine, players, pairing, wanted) if wanted.game is None else wanted.game
    events = _watch(engine, players, number, pairing)
    heading = _heading(played.plan, pairing, number, wanted)
    return _told(tuple(heading), pairing, number, events, engine.lineup(players), played.plan.seed)


def _opened(run: "Results | str | PathLike[str]") -> Played:
    played = read_run(Path(run).expanduser()) if isinstance(run, str | PathLike) else run._played
    if played.plan.engine_version != _version.ENGINE_VERSION:
        raise InputError(
            f"This run was played by engine version {played.plan.engine_version}, and version "
            f"{_version.ENGINE_VERSION} would play other games. Run the experiment again, or "
            "replay it with the release of choc-sim that played it."
        )
    return played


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
        f"The games of {pairing.lineup} do not come out as they were tallied. A bot must decide "
        "from its view alone: with view.random() for chance, and no memory of other games."
    )


def _heading(plan: Plan, pairing: Pairing, game: int, wanted: Wanted) -> Iterator[str]:
    yield plan.title
    yield f"Variant: {pairing.variant.name}"
    yield f"Tournament: {pairing.tournament.name}"
    yield f"Line-up: {pairing.lineup}"
    yield f"Game: {game}" + (f" ({wanted.reason})" if wanted.reason else "")
    if pairing.variant.rules.assumed:
        yield "The board, characters and deck are assumed, not those of the printed game."


def _told(
    heading: tuple[str, ...],
    pairing: Pairing,
    game: int,
    events: Sequence[Event],
    ready: ReadyLineup,
    seed: int,
) -> Replay:
    luck = Random(f"{seed} {game}")
    narrator = Narrator(pairing.variant.rules, pairing.lineup, ready, luck)
    ends = [at for at, event in enumerate(events) if event.kind in ("set up", "turn over")]
    states = [events[at].position for at in ends]
    turns = [
        narrator.turn(number, events[start].position, events[start + 1 : end + 1])
        for number, (start, end) in enumerate(pairwise(ends), start=1)
    ]
    paragraphs = (
        heading,
        narrator.opening(states[0]),
        *turns,
        narrator.ending(len(turns), states[-1]),
    )
    living = [seat for seat, life in enumerate(states[-1].life, start=1) if life]
    return Replay(
        variant=pairing.variant.name,
        tournament=pairing.tournament.name,
        lineup=str(pairing.lineup),
        game=game,
        outcome="win" if len(living) == 1 else "timeout" if living else "draw",
        winner=living[0] if len(living) == 1 else None,
        turns=len(turns),
        life=tuple(state.life for state in states),
        mana=tuple(state.mana for state in states),
        _paragraphs=tuple(map(tuple, paragraphs)),
    )
