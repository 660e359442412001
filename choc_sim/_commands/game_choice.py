"""Picks the line-up and the game to tell, from what the user asked for and the tallies."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple, TypeVar

import numpy as np

from .._base.errors import InputError
from .._base.messages import say, say_count, to_say
from .._base.names import fold, nearest, shown, spelling
from .._engine.engine import DRAW, TIMEOUT
from .._game.tally import Tally
from .._play.plan import Lineup, Tournament, Variant
from .._play.played import Played

Named = TypeVar("Named", Variant, Tournament)

_NO_VARIANT = to_say("The run has no variant {name}. {advice}")
_NO_TOURNAMENT = to_say("The run has no tournament {name}. {advice}")


class Pairing(NamedTuple):
    """A line-up under one variant, and the tally of the games that it has played."""

    variant: Variant
    tournament: Tournament
    lineup: Lineup
    tally: Tally

    @property
    def games(self) -> int:
        return int(self.tally.games.sum())


class Wanted(NamedTuple):
    """A kind of game that the tally of a pairing is known to hold."""

    reason: str = ""
    game: int | None = None
    winner: int | None = None
    turns: int | None = None
    merit: float = 0
    """The pairing with the most is chosen, and among equals the first."""


def pairings(
    played: Played, variant: str | None, tournament: str | None, lineup: str | Sequence[str] | None
) -> Iterator[Pairing]:
    """Those that fit the names given, from the variant that the others are compared to."""
    variants = _variants(variant, played.plan.variants)
    variants.sort(key=lambda each: each.compared_to != each.name)
    tournaments = _named(_NO_TOURNAMENT, tournament, played.plan.tournaments)
    lineups = _lineups(lineup, tournaments)
    for each_variant in variants:
        for each_tournament in tournaments:
            stack = played.tallies(each_variant, each_tournament)
            for number, seated in enumerate(each_tournament.lineups):
                if seated in lineups:
                    yield Pairing(each_variant, each_tournament, seated, stack[number])


def with_game(candidates: Iterable[Pairing], game: int | None) -> tuple[Pairing, Wanted]:
    """The first that has played this game, which is game 0 if none is named."""
    if not isinstance(game, int | np.integer | None):
        raise InputError(say("A game's number is a whole number, not {value}.", value=shown(game)))
    game = int(game or 0)
    most = 0
    for pairing in candidates:
        if 0 <= game < pairing.games:
            return pairing, Wanted(game=game)
        most = max(most, pairing.games)
    if not most:
        raise InputError(
            say("None of these games has been played yet. Carry on with the run first.")
        )
    raise InputError(
        say("Game {game} was not played. Choose a game from 0 to {last}.", game=game, last=most - 1)
    )


def with_outcome(candidates: Iterable[Pairing], outcome: str) -> tuple[Pairing, Wanted]:
    """The one that holds the best example of the outcome."""
    name = spelling(str(outcome).replace("-", "").replace("_", ""), _OUTCOMES)
    if name is None:
        raise InputError(
            say(
                "There is no outcome {name}. {advice}",
                name=shown(outcome),
                advice=nearest(str(outcome), _OUTCOMES),
            )
        )
    found = ((each, wanted) for each in candidates if (wanted := _OUTCOMES[name](each)))
    best = max(found, key=lambda pair: pair[1].merit, default=None)
    if best is None:
        raise InputError(
            say(
                "No game that was played fits {outcome}. "
                "Look in other line-ups or variants, or play more games.",
                outcome=shown(name),
            )
        )
    return best


def _upset(pairing: Pairing) -> Wanted | None:
    wins = pairing.tally.wins.sum(axis=1).tolist()
    underdogs = [seat for seat, count in enumerate(wins) if 0 < count < max(wins)]
    if not underdogs:
        return None
    seat = min(underdogs, key=wins.__getitem__)
    reason = say_count(
        "an upset: seat {seat} won {wins:,} of {count:,} game",
        "an upset: seat {seat} won {wins:,} of {count:,} games",
        pairing.games,
        seat=seat + 1,
        wins=wins[seat],
    )
    return Wanted(reason, winner=seat, merit=max(wins) / wins[seat])


def _longest(pairing: Pairing) -> Wanted | None:
    turns = int(np.flatnonzero(pairing.tally.lengths).max(initial=0))
    return Wanted(say("the longest"), turns=turns, merit=turns) if turns else None


def _timeout(pairing: Pairing) -> Wanted | None:
    return Wanted(say("a time-out"), winner=TIMEOUT) if pairing.tally.timeouts.any() else None


def _draw(pairing: Pairing) -> Wanted | None:
    return Wanted(say("a draw"), winner=DRAW) if pairing.tally.draws.any() else None


_OUTCOMES: dict[str, Callable[[Pairing], Wanted | None]] = {
    "upset": _upset,
    "longest": _longest,
    "timeout": _timeout,
    "draw": _draw,
}


def _variants(written: str | None, variants: Sequence[Variant]) -> list[Variant]:
    """Short of a whole name, the parts of one will do, as in "cheap" or "game.power_cost = 3"."""
    if written is None or spelling(str(written), (variant.name for variant in variants)):
        return _named(_NO_VARIANT, written, variants)
    wanted = _parts(str(written))
    fitting = [each for each in variants if wanted <= _parts(f"{each.family},{each.name}")]
    return fitting or _named(_NO_VARIANT, written, variants)


def _parts(name: str) -> set[str]:
    """Commas within a swept list or table do not part it."""
    return set(re.split(r",(?![^\[{]*[\]}])", fold(name).replace(" ", "")))


def _named(refusal: str, name: str | None, options: Sequence[Named]) -> list[Named]:
    if name is None:
        return list(options)
    name, names = str(name), [option.name for option in options]
    found = name if name in names else spelling(name, names)
    if found is None:
        raise InputError(say(refusal, name=shown(name), advice=nearest(name, names)))
    return [options[names.index(found)]]


def _lineups(written: str | Sequence[str] | None, tournaments: Iterable[Tournament]) -> set[Lineup]:
    lineups = [lineup for tournament in tournaments for lineup in tournament.lineups]
    if written is None:
        return set(lineups)
    written = " vs ".join(map(str, written)) if isinstance(written, list | tuple) else str(written)
    fitting = {lineup for lineup in lineups if _is_written(lineup, written)}
    if not fitting:
        advice = nearest(written, map(str, lineups))
        raise InputError(
            say("The run has no line-up {name}. {advice}", name=shown(written), advice=advice)
        )
    return fitting


def _is_written(lineup: Lineup, written: str) -> bool:
    """Seats are parted by "vs" or commas, and each may leave out its strategy."""
    if fold(written) == fold(str(lineup)):
        return True
    seats = fold(written).split(" vs ")
    if len(seats) != len(lineup.characters):
        seats = ",".join(seats).split(",")
    return len(seats) == len(lineup.characters) and all(
        seat.strip() in (fold(character), fold(f"{character}:{strategy}"))
        for seat, character, strategy in zip(seats, *lineup, strict=True)
    )
