"""A line-up, ready to play: what the engine and its views know of those who sit at the table."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

from .._game.gameplay.clauses import Structure, Use, uses_of
from .._game.gameplay.seating import Habits, lineup_numbers
from .._game.machines.records import Records
from .._game.tables.rulebook import Character, Rulebook


@dataclass(frozen=True)
class ReadySeat:
    rules: Rulebook
    """As they are for this seat, in whose hand a card may be blank."""
    character: Character
    habits: Habits
    numbers: Records

    @cached_property
    def uses(self) -> list[Use]:
        return list(uses_of(self.rules, self.character))


@dataclass(frozen=True, eq=False)
class ReadyLineup:
    structure: Structure
    seats: Sequence[ReadySeat]
    rule_numbers: Records
    streams: tuple[int, int]
    seats_as_imagined_by: Callable[[int], Sequence[ReadySeat]]
    """Every seat, were it played with the habits of this seat's strategy and never asked."""

    def numbers(self, seats: Sequence[ReadySeat]) -> Records:
        return lineup_numbers(self.structure, self.rule_numbers, [seat.numbers for seat in seats])

    @cached_property
    def known_rules(self) -> list[Rulebook]:
        """By seat: its rules with the seated characters alone."""
        seated = {seat.character.name for seat in self.seats}
        distinct = {id(seat.rules): seat.rules for seat in self.seats}
        known = {key: rules.only(seated) for key, rules in distinct.items()}
        return [known[id(seat.rules)] for seat in self.seats]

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
