"""What is counted about the games of one line-up. All of it is whole numbers, and adds up.

To count something more, add a field to `Tally` or a name to `MEASURES`. Stored games keep the
layout that they were counted in, so for them the newcomer reads as unknown.
"""

import math
import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from itertools import product
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from .._base import limits
from .tables.rulebook import Rulebook

Counts = NDArray[np.int64]

UNKNOWN = -1
"""Stands in `Tally.counts` for what some of the games never counted. Fields show it as NaN."""

# Game number n belongs to replicate n % REPLICATES in every variant and line-up. Games of
# different replicates share no luck, so the spread over replicates measures sampling error.
REPLICATES = 32

# The source axis: power, defence, the seat's board in order (padded), the cards, the abilities.
POWER, DEFENCE, FIRST_SERIES = 0, 1, 2
FIRST_CARD = FIRST_SERIES + limits.SERIES
# From `Tally.first_ability` on: the game's `on`, the character's `on`, then each token.
GAME_ABILITY, CHARACTER_ABILITY, FIRST_TOKEN = range(3)

MEASURES = "uses", "damage", "heal", "mana", "overkill"
USES, DAMAGE, HEAL, MANA, OVERKILL = range(len(MEASURES))

_Axis = tuple[tuple[str, int], ...]
"""The name and size of each part of an axis, in order."""


@dataclass(frozen=True)
class TallyLayout:
    """Where each count lies: the fields end to end, row by row, and then the games by length."""

    fields: tuple[tuple[str, tuple[str, ...]], ...]
    """Each field's name, and the names of its axes."""
    axes: tuple[tuple[str, _Axis], ...]

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> Self:
        fields = tuple((name, tuple(axes)) for name, axes in data["fields"].items())
        axes = tuple((name, tuple(parts.items())) for name, parts in data["axes"].items())
        return cls(fields, axes)

    def to_json(self) -> dict[str, Any]:
        axes = {name: dict(parts) for name, parts in self.axes}
        return {"fields": {name: list(names) for name, names in self.fields}, "axes": axes}

    @cached_property
    def places(self) -> dict[str, tuple[slice, tuple[int, ...]]]:
        """By field: its stretch of the counts, and its shape."""
        sizes = {name: sum(size for _, size in parts) for name, parts in self.axes}
        places, start = {}, 0
        for name, axes in self.fields:
            shape = tuple(sizes[axis] for axis in axes)
            places[name] = slice(start, start + math.prod(shape)), shape
            start += math.prod(shape)
        return places

    @cached_property
    def size(self) -> int:
        """Of all the fields, and so where the lengths begin."""
        return sum(math.prod(shape) for _, shape in self.places.values())

    def resized(self, **sizes: int) -> "TallyLayout":
        """With other sizes for the parts so named, on whichever axes they lie."""
        return _resized(self, tuple(sizes.items()))

    def __hash__(self) -> int:
        return self._hash

    @cached_property
    def _hash(self) -> int:
        """Worked out once, since every stored row looks its layout up. Alike in any process."""
        return zlib.crc32(repr(self).encode())

    def rearranged(self, counts: Counts, target: "TallyLayout") -> Counts:
        """Counts in this layout, moved by name into another along their last axis.

        A field or a part of an axis that this layout lacks is `UNKNOWN`. A part that is only
        shorter here is padded with 0: the games had no more of those to count.
        """
        if self is target or (self.size == target.size and self == target):
            return counts
        start, moves = _moves(self, target)
        if start is None:
            kept = [counts[..., here] for here, _ in moves]
            return np.concatenate([*kept, counts[..., self.size :]], axis=-1)
        width = target.size + counts.shape[-1] - self.size
        moved = np.empty((*counts.shape[:-1], width), np.int64)
        moved[..., : target.size] = start
        moved[..., target.size :] = counts[..., self.size :]
        for here, there in moves:
            moved[..., there] = counts[..., here]
        return moved


class _Field:
    """A named stretch of `Tally.counts`, seen with its own axes."""

    def __init__(self, *axes: str) -> None:
        self.axes = axes

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    def __get__(self, tally: "Tally", owner: type) -> NDArray[Any]:
        place, shape = tally.layout.places[self.name]
        counts = tally.counts[..., place].reshape(tally.counts.shape[:-1] + shape)
        if counts.min(initial=0) == UNKNOWN:
            return np.where(counts == UNKNOWN, np.nan, counts)
        return counts


@dataclass(frozen=True, eq=False)
class Tally:
    """The fields below, end to end in one flat array. A stack has further axes in front.

    A field is a view of `counts`, unless some of it is unknown because games were stored before it
    was counted. Then it is a copy in floats with NaN in those cells, so that any figure drawn from
    them is empty. Combine tallies with `+`, `stack` and indexing, which keep track of this, and
    do no arithmetic on `counts` itself.
    """

    players: int
    cards: int
    counts: Counts
    abilities: int = 0
    """How many sources follow the cards."""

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
    # What really happened: damage after blocks and shields, healing up to the cap, mana that was
    # there to take, and the part of the damage that found no life left to take. Extra dice count
    # under the card that gave them.
    actions = _Field("seat", "source", "measure")
    # The life that the seat lost to its own abilities, and to the tokens that it held.
    life_lost = _Field("seat", "source")

    @property
    def lengths(self) -> Counts:
        """Games by number of turns, from 0 to the longest game. It fills the end of `counts`."""
        return self.counts[..., self.layout.size :]

    @property
    def layout(self) -> TallyLayout:
        return _layout(self.players, self.cards, self.abilities)

    @property
    def first_ability(self) -> int:
        """Where the cards end on the source axis."""
        return FIRST_CARD + self.cards

    @classmethod
    def empty(cls, players: int, cards: int, longest: int = 0, abilities: int = 0) -> Self:
        size = _layout(players, cards, abilities).size + longest + 1
        return cls(players, cards, np.zeros(size, np.int64), abilities)

    @classmethod
    def empty_for(cls, rules: Rulebook, players: int, longest: int = 0) -> Self:
        abilities = FIRST_TOKEN + len(rules.tokens) if rules.has_abilities else 0
        return cls.empty(players, len(rules.cards), longest, abilities)

    @classmethod
    def stack(cls, tallies: Sequence[Self]) -> Self:
        """Tallies, or equal stacks, of the same players and cards as one with a new first axis."""
        widest = max(tallies, key=lambda tally: tally.abilities)
        rows = [tally.layout.rearranged(tally.counts, widest.layout) for tally in tallies]
        if len(rows) == 1:
            return replace(widest, counts=rows[0][None])
        width = max(row.shape[-1] for row in rows)
        counts = np.zeros((len(rows), *rows[0].shape[:-1], width), np.int64)
        for padded, row in zip(counts, rows, strict=True):
            padded[..., : row.shape[-1]] = row
        return replace(widest, counts=counts)

    def with_counts(self, counts: Counts, layout: TallyLayout) -> Self:
        """A tally with the sizes of this one, from counts that were made in any layout."""
        return replace(self, counts=layout.rearranged(counts, self.layout))

    def __getitem__(self, index: int | slice) -> Self:
        """Part of a stack, along its first axis."""
        return replace(self, counts=self.counts[index])

    def __add__(self, other: Self) -> Self:
        """What either side never counted is unknown for the sum."""
        both = self.stack([self, other])
        total = both.counts.sum(axis=0)
        total[both.counts.min(axis=0) == UNKNOWN] = UNKNOWN
        return replace(both, counts=total)

    def could_include(self, other: Self) -> bool:
        """Whether no count of the other is above this one's, where that is known."""
        ours, theirs = self.stack([self, other]).counts
        return bool(np.all((theirs <= ours) | (ours == UNKNOWN)))


@cache
def _layout(players: int, cards: int, abilities: int) -> TallyLayout:
    fields = {name: each.axes for name, each in vars(Tally).items() if isinstance(each, _Field)}
    sources = {"power": 1, "defence": 1, "series": limits.SERIES, "cards": cards}
    axes = {
        "replicate": {"replicates": REPLICATES},
        "seat": {"seats": players},
        "card": {"cards": cards},
        "source": sources | {"abilities": abilities},
        "measure": dict.fromkeys(MEASURES, 1),
    }
    return TallyLayout.from_json({"fields": fields, "axes": axes})


@cache
def _resized(layout: TallyLayout, sizes: _Axis) -> TallyLayout:
    new = dict(sizes)
    axes = tuple(
        (axis, tuple((part, new.get(part, size)) for part, size in parts))
        for axis, parts in layout.axes
    )
    return TallyLayout(layout.fields, axes)


@cache
def _moves(old: TallyLayout, new: TallyLayout) -> tuple[Counts | None, list[tuple[slice, slice]]]:
    """What the new fields hold where no count is moved, if anywhere, and the runs to move."""
    places = {cell: place for place, cell in enumerate(_cells(old))}
    parts = {(axis, part) for axis, named in old.axes for part, _ in named}
    start, runs = np.zeros(new.size, np.int64), list[list[int]]()
    for there, cell in enumerate(_cells(new)):
        field, position = cell
        if (here := places.get(cell)) is None:
            axes = tuple(axis for axis, _, _ in position)
            if (field, axes) not in old.fields or any(at[:2] not in parts for at in position):
                start[there] = UNKNOWN
        elif runs and here - runs[-1][0] == there - runs[-1][1] == runs[-1][2]:
            runs[-1][2] += 1
        else:
            runs.append([here, there, 1])
    moves = [(slice(a, a + length), slice(b, b + length)) for a, b, length in runs]
    return None if sum(length for *_, length in runs) == new.size else start, moves


def _cells(layout: TallyLayout) -> list[tuple[str, tuple[tuple[str, str, int], ...]]]:
    """Each count in order, as its field and, along each axis, (axis, part, number in the part)."""
    along = {
        axis: [(axis, part, number) for part, size in parts for number in range(size)]
        for axis, parts in layout.axes
    }
    return [
        (field, position)
        for field, axes in layout.fields
        for position in product(*(along[axis] for axis in axes))
    ]
