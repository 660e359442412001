"""The deck, the hands and the standing shields.

The deck has no order. It is a running count: for each card, how many cards up to that one it holds.
Drawing at a random position of that count is the same as drawing from a shuffled pile. A hand is a
few slots, so that its cost does not grow with the number of different cards.
"""

from collections.abc import Callable, Iterator, Sequence

from ..._base import limits
from ..machines.lanes import LEAST_BYTE, Lanes, Operand, Variable, maximum, minimum, where
from .luck import Luck
from .seating import KINDS
from .state import NONE, Games, Seat

USUAL_HAND = 3
"""How many slots of a hand the code always visits. A loop visits any others."""


class Piles:
    """A card is its position in the rules file, or `NONE` in the games where nothing happens."""

    def __init__(self, games: Games) -> None:
        self._games, self._machine, self._state = games, games.machine, games.state
        self._bits, self._types = games.sizes["count_bits"], games.sizes["cards"]
        # Running counts start from the lowest number of their width, so as to use all of it.
        self.empty_count = 0 if games.structure.large_deck else LEAST_BYTE
        self._beyond_the_deck = 2 ** (self._bits - 1) - 1

    def set_up(self) -> None:
        rules, state = self._games.rules, self._state
        state.deck_size = rules.deck_size
        for card in self._cards():
            state.deck[card] = rules.copies_up_to[card] + self.empty_count
        for seat in self._games.seats():
            seat.state.cards = 0
            for slot in range(limits.HAND_SIZE + 1):
                seat.state.hand[slot] = NONE
            for shield in range(self._games.sizes["standing"]):
                seat.state.standing[shield] = 0

    def draw(self, seat: Seat, drawing: Lanes, luck: Luck) -> Lanes:
        """The seat draws a card in those games, if the deck or the discards hold one."""
        state, machine = self._state, self._machine
        run_out = drawing & (state.deck_size == 0)
        with machine.only_if(run_out, seldom=True):
            self._shuffle_the_discards(run_out)
        size = state.deck_size
        drawing = (size > 0) & drawing
        position = where(drawing, luck.below(size) + self.empty_count, self._beyond_the_deck)
        position, state.deck_size = position.sized(self._bits), size + drawing
        found = machine.variable(machine.number(self._types).sized(self._bits))
        for card in range(self._types):
            count = state.deck[card]
            at_or_before = count > position
            state.deck[card] = count + at_or_before
            found.set(found.get() + at_or_before)
        drawn = (found.get() | ~drawing).sized(8)
        self._add_to_hand(seat, drawn)
        machine.note("draw", drawing, seat=seat.index, card=drawn)
        return drawn

    def discard(self, seat: Seat, card: Lanes) -> None:
        hand = seat.state.hand
        for slot in self.slots(seat):
            held = hand[slot]
            hand[slot] = where(held > card, held, hand[slot + 1])
        seat.state.cards += card >= 0

    def discard_at_random(self, seat: Seat, losing: Lanes, luck: Luck) -> None:
        position = (luck.below(seat.state.cards.sized(16)) | ~losing).sized(8)
        card = self._no_card_yet()
        for slot in self.slots(seat):
            card.set(where(position == slot, seat.state.hand[slot], card.get()))
        self._machine.note("discard", card.get() >= 0, seat=seat.index, card=card.get())
        self.discard(seat, card.get())

    def discard_all(self, seat: Seat, leaving: Lanes) -> None:
        leaving = leaving.sized(8)
        for slot in self.slots(seat):
            seat.state.hand[slot] |= leaving
        seat.state.cards &= ~leaving
        for shield in self._standing_shields():
            seat.state.standing[shield] &= ~leaving

    def stand(self, seat: Seat, card: Lanes, change: int) -> None:
        """Lay the card on the table if it is a standing shield, or with -1, take it off."""
        is_shield = self._games.of_card(seat.numbers.kind, card) == KINDS["shield"]
        for shield in self._standing_shields():
            chosen = ((card == shield) & is_shield).sized(self._bits)
            seat.state.standing[shield] += chosen & change

    def first_standing(self, seat: Seat) -> Lanes:
        first = self._no_card_yet()
        for shield in self._standing_shields():
            stands = (first.get() < 0) & (seat.state.standing[shield] != 0)
            first.set(where(stands, shield, first.get()))
        return first.get()

    def first_held(self, seat: Seat, fits: Callable[[Lanes], Lanes]) -> Lanes:
        """Of the cards in hand that fit, the first in the file."""
        first = self._no_card_yet()
        for slot in self.slots(seat):
            held = seat.state.hand[slot]
            first.set(where(fits(held), held, first.get()))
        return first.get()

    def best_held(self, seat: Seat, score: Callable[[Lanes], Lanes]) -> Lanes:
        """The card in hand with the highest score. An empty slot must score `LEAST_BYTE`."""
        machine = self._machine
        best, top = (
            machine.variable(machine.number(least).sized(8)) for least in (NONE, LEAST_BYTE)
        )
        for slot in self.slots(seat):
            held = seat.state.hand[slot]
            scored = score(held)
            best.set(where(scored > top.get(), held, best.get()))
            top.set(maximum(scored, top.get()))
        return best.get()

    def hide_in_the_deck(self, seat: Seat) -> None:
        """Put the seat's hand back in the deck."""
        for card in self._cards():
            self._state.deck[card] += self._held_up_to(seat, card)
        self._state.deck_size += seat.state.cards
        for slot in self.slots(seat):
            seat.state.hand[slot] = NONE
        seat.state.cards = 0

    def deal_one_of(self, seat: Seat, cards: Sequence[int], dealing: Lanes, luck: Luck) -> Lanes:
        """As `draw`, but as if the deck held only these cards."""
        counts = [self.copies_in_deck(self._machine.number(card)) for card in cards]
        position = luck.below(sum(counts, self._machine.number(0).sized(16))) | ~dealing
        drawn = self._machine.number(NONE).sized(8)
        for card, count in zip(cards, counts, strict=True):
            drawn = where((position >= 0) & (position < count), card, drawn)
            position -= count
        for at in self._cards():
            self._state.deck[at] += ((drawn >= 0) & (drawn <= at)).sized(self._bits)
        self._state.deck_size += drawn >= 0
        self._add_to_hand(seat, drawn)
        return drawn

    def copies_held(self, seat: Seat, card: Lanes) -> Lanes:
        count = self._machine.variable(self._machine.number(0).sized(8))
        for slot in self.slots(seat):
            count.set(count.get() - (seat.state.hand[slot] == card))
        return count.get()

    def copies_in_deck(self, card: Lanes) -> Lanes:
        deck = self._state.deck
        before = where(card > 0, deck[maximum(card - 1, 0)], self.empty_count)
        return deck[card].sized(16) - before

    def slots(self, seat: Seat) -> Iterator[Operand]:
        """Every slot that any game uses. The usual ones are written out, which is quicker."""
        grows = self._games.structure.grows_hands
        usual = USUAL_HAND + grows
        yield from range(usual)
        yield from self._machine.count(
            seat.state.cards if grows else self._games.rules.hand_size, usual, seldom=True
        )

    def _no_card_yet(self) -> Variable:
        return self._machine.variable(self._machine.number(NONE).sized(8))

    def _cards(self) -> Iterator[Lanes]:
        return self._machine.count(self._types)

    def _standing_shields(self) -> tuple[int, ...]:
        structure = self._games.structure
        return structure.cards_of("shield") if structure.standing_shields else ()

    def _add_to_hand(self, seat: Seat, card: Lanes) -> None:
        seat.state.cards -= card >= 0
        carried = self._machine.variable(card)
        for slot in self.slots(seat):
            held = seat.state.hand[slot]
            seat.state.hand[slot] = maximum(held, carried.get())
            carried.set(minimum(held, carried.get()))

    def _held_up_to(self, seat: Seat, card: Operand) -> Lanes:
        count = self._machine.variable(seat.state.cards)
        for slot in self.slots(seat):
            count.set(count.get() + (seat.state.hand[slot] > card))
        return count.get()

    def _shuffle_the_discards(self, run_out: Lanes) -> None:
        """The deck becomes every card that is in no hand and not standing."""
        games, state, machine = self._games, self._state, self._machine
        standing = machine.variable(machine.number(0).sized(self._bits))
        for card in self._cards():
            count = machine.variable(
                (games.rules.copies_up_to[card] + self.empty_count).sized(self._bits)
            )
            for seat in games.seat_by_seat():
                count.set(count.get() - self._held_up_to(seat, card))
                if games.structure.standing_shields:
                    standing.set(standing.get() + seat.state.standing[card])
            state.deck[card] = where(run_out, count.get() - standing.get(), state.deck[card])
            state.deck_size = state.deck[card].sized(16) - self.empty_count
