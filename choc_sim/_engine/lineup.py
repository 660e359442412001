"""A line-up, ready to play: what the engine and its views know of those who sit at the table."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from .._game.gameplay.clauses import Structure, Use, uses_of
from .._game.gameplay.seating import Habits, lineup_numbers
from .._game.machines.records import Records
from .._game.tables.rulebook import Character, Rulebook


@dataclass(frozen=True)
class ReadySeat:
    player: Any
    """A `Player`, which is defined with what asks it."""
    rules: Rulebook
    character: Character
    habits: Habits
    numbers: Records

    @cached_property
    def uses(self) -> list[Use]:
        return list(uses_of(self.rules, self.character))


@dataclass(frozen=True, eq=False)
class ReadyLineup:
    rules: Rulebook
    origin: Rulebook | None
    """The rules that these are a variant of, from which a bot's learning may start."""
    structure: Structure
    seats: Sequence[ReadySeat]
    rule_numbers: Records
    streams: tuple[int, int]
    seats_as_imagined_by: Callable[[int], Sequence[ReadySeat]]
    """Every seat, were it played with the habits of this seat's strategy and never asked."""

    def numbers(self, seats: Sequence[ReadySeat]) -> Records:
        return lineup_numbers(self.structure, self.rule_numbers, [seat.numbers for seat in seats])

    @cached_property
    def known_rules(self) -> Rulebook:
        """With the seated characters alone."""
        return self.rules.only({seat.character.name for seat in self.seats})

    @cached_property
    def imagined_numbers(self) -> Callable[[int], Records]:
        known: dict[int, Records] = {}

        def for_seat(seat: int) -> Records:
            if seat not in known:
                known[seat] = self.numbers(self.seats_as_imagined_by(seat))
            return known[seat]

        return for_seat

    def path_of(self, seat: int, clause: int, entry: int) -> str:
        """Of the sentence that is this clause of the seat's card, series or face."""
        return self.structure.path_of(self.seats[seat].uses, clause, entry)
