"""Plays one game of a run again. Its luck depends only on the seed and its number."""

from collections.abc import Iterator, Mapping, Sequence
from os import PathLike
from pathlib import Path
from random import Random
from typing import TYPE_CHECKING

from .._base.errors import InputError
from .._base.languages import multilingual
from .._base.messages import say
from .._engine.engine import Engine, Player
from .._engine.strategy import Strategy
from .._game.gameplay.walkthrough import Event
from .._play.plan import Plan
from .._play.played import read_run
from .._present.moves import cards_played, moves_in
from .._present.transcript import Narrator, Replay
from .game_choice import Pairing, Wanted, pairings, with_game, with_outcome
from .revival import Revival, unrepeatable

if TYPE_CHECKING:
    from .results import Results

# A search starts small for the sake of slow bots, and stops growing for the sake of memory.
_FIRST_SEARCH, _LARGEST_SEARCH = 32, 1 << 20


@multilingual
def replay(
    run: "Results | str | PathLike[str]",
    *,
    variant: str | None = None,
    tournament: str | None = None,
    lineup: str | Sequence[str] | None = None,
    game: int | None = None,
    find: str | None = None,
    bots: Mapping[str, Strategy] | None = None,
    language: str | None = None,
) -> Replay:
    """Tell one game of a run, given as results or as an output folder. This runs its bots' code.

    variant, tournament, lineup: where to look, named as in the tables. A line-up may leave out
        its strategies, as in "brute vs healer", or be a list of seats.
    game: its number, from 0. By default, the first.
    find: instead of a number, "upset", "longest", "timeout" or "draw".
    bots: the bots that were given to `run` as objects, when replaying from a folder.
    language: "en" or "fr", in place of the run's own.
    """
    if game is not None and find is not None:
        raise InputError(say("Give either a game's number or an outcome to find, not both."))
    revival = _revival(run, bots)
    played = revival.played
    candidates = pairings(played, variant, tournament, lineup)
    pairing, wanted = (
        with_game(candidates, game) if find is None else with_outcome(candidates, find)
    )
    players = revival.players(pairing)
    engine = Engine(pairing.variant.rules, played.plan.seed, origin=played.plan.origin)
    number = _search(engine, players, pairing, wanted) if wanted.game is None else wanted.game
    events = _watch(engine, players, number, pairing)
    luck = Random(f"{played.plan.seed} {number}")
    narrator = Narrator(engine.lineup(players), pairing.lineup.strategies, events, luck)
    heading = tuple(_heading(played.plan, pairing, number, wanted))
    return _told(heading, pairing, number, narrator, events)


def _revival(run: "Results | str | PathLike[str]", bots: Mapping[str, Strategy] | None) -> Revival:
    if isinstance(run, str | PathLike):
        out = Path(run).expanduser()
        return Revival(read_run(out), out, bots)
    from .results import Results  # Not at the top, so that the command does without pandas.

    if not isinstance(run, Results):
        kind = type(run).__name__
        raise InputError(say("Give the results of a run or their folder, not {kind}.", kind=kind))
    return Revival(run._played, run._out, bots)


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
    raise unrepeatable(pairing)


def _watch(engine: Engine, players: Sequence[Player], game: int, pairing: Pairing) -> list[Event]:
    [events] = engine.watch(players, range(game, game + 1))
    # Only sums are stored. What can be checked is that the game repeats, and fits within them.
    again = engine.tally(players, range(game, game + 1))
    repeats = again.turns.sum() == sum(event.kind == "turn" for event in events)
    if not repeats or not pairing.tally.could_include(again):
        raise unrepeatable(pairing)
    return events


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


def _told(
    heading: tuple[str, ...],
    pairing: Pairing,
    game: int,
    narrator: Narrator,
    events: Sequence[Event],
) -> Replay:
    positions, rules = narrator.positions, pairing.variant.rules
    cards, actions = list(rules.cards), moves_in(events, rules, pairing.lineup.characters)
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
        tokens=tuple(position.tokens for position in positions),
        hands=tuple(
            tuple(tuple(cards[card] for card in hand) for hand in position.hands)
            for position in positions
        ),
        cards=cards_played(actions, len(positions) - 1, pairing.tournament.players),
        actions=actions,
        _paragraphs=(heading, *narrator.paragraphs()),
    )
