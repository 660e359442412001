"""Mistakes that no single table shows: in the boards, in the deck and in the abilities."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from ..._base import limits
from ..._base.messages import say, say_count
from ..._base.mistakes import Key, Mistake
from ..._base.names import fold, nearest, shown, spelling
from ..._base.validation import Section, sound_part
from ..._base.values import FrozenTable
from .abilities import Tables, ability_mistakes
from .components import PATTERNS, Board, Characters, Deck, Game, Series, Tokens

_OF_EQUAL_FACES = ("pair", "three_of_a_kind", "four_of_a_kind", "five_of_a_kind")


class _Remains(Section):
    """Rules of which any part may be missing."""

    game: Game | None = None
    series: Board = FrozenTable()
    characters: Characters = FrozenTable()
    cards: Deck = FrozenTable()
    tokens: Tokens = FrozenTable()


def conflicts(rules: Tables) -> Iterator[Mistake]:
    yield from _board_conflicts(rules.series, {}, ("series",))
    for name, character in rules.characters.items():
        if character.series:
            key = ("characters", name, "series")
            yield from _board_conflicts(character.series, rules.series, key)
    yield from deck_conflicts(rules, players=2)
    yield from ability_mistakes(rules)


def conflicts_despite(mistakes: Sequence[Mistake], keys: Mapping[str, Any]) -> list[Mistake]:
    """The conflicts in rules that have other mistakes, save those that could follow from them."""
    doubtful = {fold(str(part)) for mistake in mistakes for part in mistake.key}
    return [
        conflict
        for conflict in conflicts(sound_part(_Remains, keys))
        if not doubtful & {fold(conflict.unknown), fold(str(conflict.key[-1]))}
    ]


def deck_size(rules: Tables) -> int:
    return sum(card.count for card in rules.cards.values())


def deck_conflicts(rules: Tables, players: int) -> Iterator[Mistake]:
    if (size := deck_size(rules)) > limits.DECK_SIZE:
        message = say(
            "a deck of {size:,} cards is too large: the limit is {limit:,}.",
            size=size,
            limit=limits.DECK_SIZE,
        )
        yield Mistake(("cards",), message)
    if rules.game and size < rules.game.hand_size * players:
        message = say_count(
            "a deck of {count:,} card cannot fill {players} hands of {hand_size}. "
            "Add cards, or lower game.hand_size.",
            "a deck of {count:,} cards cannot fill {players} hands of {hand_size}. "
            "Add cards, or lower game.hand_size.",
            size,
            players=players,
            hand_size=rules.game.hand_size,
        )
        yield Mistake(("cards",), message)


def _board_conflicts(
    board: Mapping[str, Series], common: Mapping[str, Series], key: Key
) -> Iterator[Mistake]:
    if (size := len(board.keys() | common.keys())) > limits.SERIES:
        message = say(
            "{size} series on one board are too many: the limit is {limit}.",
            size=size,
            limit=limits.SERIES,
        )
        yield Mistake(key, message)
    for name, series in board.items():
        shared = common.get(name if name in common else spelling(name, common) or "")
        pattern = series.pattern or (shared and shared.pattern) or name
        if series.needs or (shared and shared.needs and not series.pattern):
            if series.faces:
                message = say("faces cannot narrow a series that has needs. Give it its own needs.")
                yield Mistake((*key, name), message)
        elif pattern not in PATTERNS and not shared:
            message = say(
                "{name} is not a known series. {choices} A series with a name of its own needs "
                'a pattern, as in pattern = "full_house".',
                name=shown(name),
                choices=nearest(name, [*common, *PATTERNS]),
            )
            yield Mistake((*key, name), message, unknown=name)
        elif series.faces and pattern in PATTERNS and pattern not in _OF_EQUAL_FACES:
            message = say(
                "faces = {faces} cannot narrow a {pattern}. "
                "Only these patterns take faces: {patterns}.",
                faces=shown(series.faces),
                pattern=pattern,
                patterns=", ".join(_OF_EQUAL_FACES),
            )
            yield Mistake((*key, name), message)
