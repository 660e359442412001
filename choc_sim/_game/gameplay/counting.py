"""Fills the totals as games are played. Nothing here has any effect on a game."""

from collections.abc import Sequence
from functools import reduce
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..machines.lanes import LEAST_BYTE, MOST_BYTE, Lanes, Operand, maximum, minimum, where
from ..machines.records import Items, Row, Sum, Total
from ..tables.rulebook import Rulebook
from ..tally import DAMAGE, FIRST_CARD, OVERKILL, USES, Tally
from .state import DRAW, NONE, TIMEOUT, Games, Seat, Totals

LIFE_LOST = -1
"""Stands for `Tally.life_lost` where a measure of `Tally.actions` is expected."""

_BY_REPLICATE = [name for name, field in vars(Totals).items() if type(field) is Row]
_PARTS = np.ones(Total.PARTS, np.int64)


class Source(NamedTuple):
    """What an amount is credited to: one place on the source axis, or one of a run of places."""

    first: int
    entry: Lanes | None = None
    """By game: which card or series it is."""
    among: Sequence[int] = ()
    """All that the entry can be where there is an amount."""


class Scorer:
    def __init__(self, games: Games) -> None:
        self._games, self._machine, self._state = games, games.machine, games.state

    def ability(self, holder: int) -> Source:
        return Source(FIRST_CARD + self._games.sizes["cards"] + holder)

    def set_up(self) -> None:
        state = self._state
        state.leader, state.lead_changes, state.past_mid_game, state.ran_dry = NONE, 0, 0, 0
        for seat in self._games.seats():
            seat.state.was_behind = 0
            for byte in range(self._games.sizes["card_bytes"]):
                seat.state.dealt[byte] = seat.state.played[byte] = 0

    def credit(self, seat: Seat, source: Source, measure: int, amounts: Lanes) -> None:
        machine = self._machine

        def add(at: Operand, part: Lanes) -> None:
            own = part if source.entry is None else (source.entry == at) & part
            _total(seat, at + source.first, measure).add(own)

        among = (0,) if source.entry is None else source.among
        with machine.only_if(self._games.totals.counting):
            small = amounts.sized(8)  # Bytes add up fastest, and nearly always suffice.
            for at in among:
                add(at, small)
            if not amounts.is_flag:
                with machine.only_if(small == MOST_BYTE, seldom=True):
                    for entry in machine.members(machine.number(sum(1 << at for at in among))):
                        add(entry, amounts - small)

    def damage(
        self, seat: Seat, blows: Sequence[tuple[Source, Lanes]], total: Lanes, lost: Lanes
    ) -> None:
        """Blows that land together. They take the life that was `lost` in their order."""
        for source, amount in blows:
            self.credit(seat, source, DAMAGE, amount)
        with self._machine.only_if(total > lost, seldom=True):
            for source, amount in blows:
                taken = minimum(amount, lost)
                self.credit(seat, source, OVERKILL, amount - taken)
                lost -= taken

    def uses(self, seat: Seat, first: int, entry: Lanes, among: Sequence[int]) -> None:
        """One for each game that has an entry."""
        with self._machine.only_if(self._games.totals.counting):
            for at in among:
                _total(seat, first + at, USES).add(entry == at)

    def dealt(self, seat: Seat, card: Lanes) -> None:
        self._mark(seat.state.dealt, card, range(len(self._games.structure.kinds)))

    def played(self, seat: Seat, card: Lanes, among: Sequence[int]) -> None:
        self._mark(seat.state.played, card, among)
        self.uses(seat, FIRST_CARD, card, among)

    def end_turn(self, moved: Lanes) -> None:
        self._state.ran_dry |= (self._state.pool == 0) & moved

    def end_round(self) -> None:
        """Note who leads. A finished game reads the same however often it is read."""
        state, seats = self._state, self._games.seats()
        with self._machine.only_if(self._games.totals.counting):
            lives = [seat.state.life for seat in seats]
            top = reduce(maximum, lives)
            on_top = [life == top for life in lives]
            has_leader = reduce(Lanes.__add__, on_top) == -1
            leader = reduce(Lanes.__or__, (flag & seat for seat, flag in enumerate(on_top)))
            before = state.leader
            state.lead_changes -= has_leader & (before >= 0) & (leader != before)
            state.leader = where(has_leader, leader, before)
            halved = (seat.state.life <= seat.numbers.start_life >> 1 for seat in seats)
            mid_game = reduce(Lanes.__or__, halved) & state.running & ~state.past_mid_game
            state.past_mid_game |= mid_game
            for seat, leads in zip(seats, on_top, strict=True):
                seat.state.was_behind |= mid_game & ~leads

    def end_games(self) -> None:
        state, totals = self._state, self._games.totals
        self.end_round()
        with self._machine.only_if(totals.counting):
            wanted = state.wanted
            totals.games -= wanted
            totals.draws -= wanted & (state.winner == DRAW)
            totals.timeouts -= wanted & (state.winner == TIMEOUT)
            totals.dry_pools -= wanted & state.ran_dry
            totals.turns += wanted & state.turns
            totals.lead_changes += wanted & state.lead_changes
            for seat in self._games.seat_by_seat():
                won = wanted & (state.winner == seat.index)
                seat.totals.wins -= won
                totals.winner_life += won & seat.state.life
                totals.comebacks -= won & seat.state.was_behind
                self._count_cards(seat, wanted.sized(8), won.sized(8))

    def _count_cards(self, seat: Seat, wanted: Lanes, won: Lanes) -> None:
        totals = seat.totals
        for card in self._machine.count(len(self._games.structure.kinds)):
            byte, bit = card >> 3, self._machine.number(1) << (card & 7)
            dealt, played = (
                (row[byte] & bit) == bit for row in (seat.state.dealt, seat.state.played)
            )
            totals.dealt[card] -= dealt & wanted
            totals.dealt_wins[card] -= dealt & won
            totals.played[card].add(played & wanted)
            totals.played_wins[card].add(played & won)

    def _mark(self, bits: Items[Lanes], card: Lanes, among: Sequence[int]) -> None:
        with self._machine.only_if(self._games.totals.counting):
            # The card's place in its byte. `NONE` keeps its sign, and so finds no bit.
            bit = self._games.rules.powers_of_two.at(card & (LEAST_BYTE | 7), 8)
            for byte in sorted({at // 8 for at in among}):
                bits[byte] |= ((card & -8) == 8 * byte) & bit


class LoggingScorer(Scorer):
    """Also counts each game's opening hands and uses apart, in its own state."""

    def set_up(self) -> None:
        super().set_up()
        for seat in self._games.seats():
            for card in self._machine.count(self._games.sizes["logged_cards"]):
                seat.state.copies_dealt[card] = 0
            for source in self._machine.count(self._games.sizes["logged_sources"]):
                seat.state.uses[source] = 0

    def credit(self, seat: Seat, source: Source, measure: int, amounts: Lanes) -> None:
        super().credit(seat, source, measure, amounts)
        if measure == USES:
            seat.state.uses[source.first] -= amounts != 0

    def uses(self, seat: Seat, first: int, entry: Lanes, among: Sequence[int]) -> None:
        super().uses(seat, first, entry, among)
        for at in among:
            seat.state.uses[first + at] -= entry == at

    def dealt(self, seat: Seat, card: Lanes) -> None:
        super().dealt(seat, card)
        for at in self._machine.count(self._games.sizes["logged_cards"]):
            seat.state.copies_dealt[at] -= card == at


def tally_of(totals: NDArray[np.void], turns: NDArray[np.int16], rules: Rulebook) -> Tally:
    """From a `Totals`, and the length of each game that it counted."""
    whole, lengths = totals[0], np.bincount(turns)
    seats = whole["seats"]
    tally = Tally.empty_for(rules, len(seats), longest=len(lengths) - 1)
    tally.lengths[:] = lengths
    fields = {name: whole[name] for name in _BY_REPLICATE}
    fields |= {name: seats[name] for name in ("wins", "dealt", "dealt_wins")}
    fields |= {
        name: seats[name] @ _PARTS for name in ("played", "played_wins", "actions", "life_lost")
    }
    for name, (place, shape) in tally.layout.places.items():
        # Rules without abilities have no places for them in a tally.
        tally.counts[place].reshape(shape)[...] = fields[name][tuple(map(slice, shape))]
    return tally


def _total(seat: Seat, place: Operand, measure: int) -> Sum:
    if measure == LIFE_LOST:
        return seat.totals.life_lost[place]
    return seat.totals.actions[place][measure]
