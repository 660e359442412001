"""Mistakes that no single table shows: between series and patterns, and between hands and deck."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from .._base import limits
from .._base.mistakes import Key, Mistake
from .._base.names import counted, fold, nearest, shown, spelling
from .._base.validation import Section, sound_part
from .._base.values import FrozenTable
from .components import PATTERNS, Board, Characters, Deck, Game, Series

if TYPE_CHECKING:
    from .rules import Rules

_OF_EQUAL_FACES = ("pair", "three_of_a_kind", "four_of_a_kind", "five_of_a_kind")


class _Remains(Section):
    """Rules of which any part may be missing."""

    game: Game | None = None
    series: Board = FrozenTable()
    characters: Characters = FrozenTable()
    cards: Deck = FrozenTable()


def conflicts(rules: Rules | _Remains) -> Iterator[Mistake]:
    yield from _board_conflicts(rules.series, {}, ("series",))
    for name, character in rules.characters.items():
        if character.series:
            key = ("characters", name, "series")
            yield from _board_conflicts(character.series, rules.series, key)
    yield from deck_conflicts(rules, players=2)


def conflicts_despite(mistakes: Sequence[Mistake], keys: Mapping[str, Any]) -> list[Mistake]:
    """The conflicts in rules that have other mistakes, save those that could follow from them."""
    doubtful = {fold(str(part)) for mistake in mistakes for part in mistake.key}
    return [
        conflict
        for conflict in conflicts(sound_part(_Remains, keys))
        if not doubtful & {fold(conflict.unknown), fold(str(conflict.key[-1]))}
    ]


def deck_size(rules: Rules | _Remains) -> int:
    return sum(card.count for card in rules.cards.values())


def deck_conflicts(rules: Rules | _Remains, players: int) -> Iterator[Mistake]:
    if (size := deck_size(rules)) > limits.DECK_SIZE:
        message = f"a deck of {size:,} cards is too large: the limit is {limits.DECK_SIZE:,}."
        yield Mistake(("cards",), message)
    if rules.game and size < rules.game.hand_size * players:
        yield Mistake(
            ("cards",),
            f"a deck of {counted(size, 'card')} cannot fill {players} hands of "
            f"{rules.game.hand_size}. Add cards, or lower game.hand_size.",
        )


def _board_conflicts(
    board: Mapping[str, Series], common: Mapping[str, Series], key: Key
) -> Iterator[Mistake]:
    if (size := len(board.keys() | common.keys())) > limits.SERIES:
        yield Mistake(
            key, f"{size} series on one board are too many: the limit is {limits.SERIES}."
        )
    for name, series in board.items():
        shared = common.get(name if name in common else spelling(name, common) or "")
        pattern = series.pattern or (shared and shared.pattern) or name
        if pattern not in PATTERNS and not shared:
            message = (
                f"{shown(name)} is not a known series. {nearest(name, [*common, *PATTERNS])} "
                'A series with a name of its own needs a pattern, as in pattern = "full_house".'
            )
            yield Mistake((*key, name), message, unknown=name)
        elif series.faces and pattern in PATTERNS and pattern not in _OF_EQUAL_FACES:
            message = (
                f"faces = {shown(series.faces)} cannot narrow a {pattern}. "
                f"Only these patterns take faces: {', '.join(_OF_EQUAL_FACES)}."
            )
            yield Mistake((*key, name), message)
