"""What is counted about the games of one line-up. All of it is whole numbers, and adds up."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Self

import numpy as np
from numpy.typing import NDArray

from .._base import limits

Counts = NDArray[np.int64]

# Game number n belongs to replicate n % REPLICATES in every variant and line-up. Games of
# different replicates share no luck, so the spread over replicates measures sampling error.
REPLICATES = 32

# The source axis of `actions`: power, defence, the seat's board in order (padded), the cards.
POWER, DEFENCE, FIRST_SERIES = 0, 1, 2
FIRST_CARD = FIRST_SERIES + limits.SERIES
# Its last axis.
USES, DAMAGE, HEAL, MANA = range(4)


class _Field:
    """A named stretch of `Tally.counts`, seen with its own axes."""

    def __init__(self, *axes: str) -> None:
        self.axes = axes

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    def __get__(self, tally: "Tally", owner: type) -> Counts:
        span, shape = _layout(tally.players, tally.cards)[self.name]
        return tally.counts[..., span].reshape(tally.counts.shape[:-1] + shape)


@dataclass(frozen=True, eq=False)
class Tally:
    """The fields below, end to end in one flat array. A stack has a further axis in front."""

    players: int
    cards: int
    counts: Counts

    games = _Field("replicate")
    wins = _Field("seat", "replicate")
    draws = _Field("replicate")
    timeouts = _Field("replicate")
    turns = _Field("replicate")
    # Games in which the pool was empty at the end of some turn.
    dry_pools = _Field("replicate")
    # The lead is having strictly the most life. It is read after each round, and at the end.
    lead_changes = _Field("replicate")
    # Games won by a player who had less life than another at mid-game: the first end of a round
    # at which the game goes on and somebody is at or below half of their starting life.
    comebacks = _Field("replicate")
    winner_life = _Field("replicate")
    # Games whose opening hand held the card, and those of them that the seat won.
    dealt = _Field("seat", "card", "replicate")
    dealt_wins = _Field("seat", "card", "replicate")
    # The same for games in which the seat played the card at least once, in defence too.
    played = _Field("seat", "card")
    played_wins = _Field("seat", "card")
    # What really happened: damage after blocks and shields (overkill included), healing up to
    # the cap, mana that was there to take. Extra dice count under the card that gave them.
    actions = _Field("seat", "source", "measure")

    @property
    def lengths(self) -> Counts:
        """Games by number of turns, from 0 to the longest game. It fills the end of `counts`."""
        return self.counts[..., _fixed_size(self.players, self.cards) :]

    @classmethod
    def empty(cls, players: int, cards: int, longest: int = 0) -> Self:
        return cls(players, cards, np.zeros(_fixed_size(players, cards) + longest + 1, np.int64))

    @classmethod
    def stack(cls, tallies: Sequence[Self]) -> Self:
        """Tallies with the same players and cards as one, whose fields gain a first axis."""
        counts = np.zeros((len(tallies), max(len(tally.counts) for tally in tallies)), np.int64)
        for row, tally in zip(counts, tallies, strict=True):
            row[: len(tally.counts)] = tally.counts
        return cls(tallies[0].players, tallies[0].cards, counts)

    def __add__(self, other: Self) -> Self:
        return type(self)(self.players, self.cards, self.stack([self, other]).counts.sum(axis=0))


@cache
def _layout(players: int, cards: int) -> dict[str, tuple[slice, tuple[int, ...]]]:
    sizes = {
        "replicate": REPLICATES,
        "seat": players,
        "card": cards,
        "source": FIRST_CARD + cards,
        "measure": MANA + 1,
    }
    layout, start = {}, 0
    for name, field in vars(Tally).items():
        if isinstance(field, _Field):
            shape = tuple(sizes[axis] for axis in field.axes)
            layout[name] = slice(start, start + math.prod(shape)), shape
            start += math.prod(shape)
    return layout


@cache
def _fixed_size(players: int, cards: int) -> int:
    return max(int(span.stop) for span, _ in _layout(players, cards).values())
