"""Each decision: which answers to try, and which to take once their chances are known."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from choc_sim._engine.tracer import Tracer
from choc_sim._game.gameplay.actions import Tabletop
from choc_sim._game.gameplay.clauses import MOST_WILDS
from choc_sim._game.gameplay.seating import KINDS
from choc_sim._game.gameplay.state import CLAIMED, NONE, STOPS, Decision
from choc_sim._game.machines.lanes import (
    BLOCK,
    Address,
    Lanes,
    Operand,
    Width,
    maximum,
    minimum,
    quotient,
    where,
)

from .features import Features
from .foresight import UNTRIED, Foresight
from .network import CERTAIN

# Over a few samples, luck alone can make a shield or an option look worse than it is: by this many
# 256ths of the chance of winning or of losing, whichever is less.
_NOISE = 5
# Coarse enough that a sum of products fits 32 bits.
_ODDS_BITS, _SHIELD_STEPS = 14, 256


def choose(features: Features, sizes: Mapping[str, int], table: Tabletop, tracer: Tracer) -> None:
    """The routine that answers the question at which a block waits, a byte for each game."""
    answers = _Chooser(table, tracer, Foresight(table, tracer, features, sizes)).best()
    tracer.store(Address("out", 0, tracer.argument("nth") * BLOCK), Width(8), answers.sized(8))


class _Chooser:
    def __init__(self, table: Tabletop, tracer: Tracer, foresight: Foresight) -> None:
        foresight.copy_the_real_games()
        self._table, self._games, self._tracer = table, table.games, tracer
        self._foresight, self._lookout, question = (
            foresight,
            foresight.lookout,
            table.games.state.question,
        )
        # Read now, since looking ahead plays on in the copy.
        self._decision, self._asked = question.decision, question.asked.sized(16)
        self._own, self._foe = map(table.games.seat, (question.decider, question.foe))
        self._habits = self._lookout.seats[question.decider]
        self._count = tracer.variable(tracer.number(0))
        self._best = tracer.variable(question.answer.sized(16))
        self._top = tracer.variable(tracer.number(-1).sized(32))

    def best(self) -> Lanes:
        tracer = self._tracer
        way, shielded = (tracer.variable(tracer.number(0).sized(bits)) for bits in (16, 32))
        with self._deciding("power", "shield", "option"):
            self._try(0)
            self._try(1)
        with self._deciding("aim", "extra aim"):
            way.set(self._way_to_roll())
            for series in tracer.count(self._games.structure.series, start=NONE):
                self._try(series + CLAIMED)
        with self._deciding("victim"):
            for seat in self._games.seats():
                self._try(seat.index, seat.state.in_game & (seat.index != self._own.index))
        with self._deciding("card"):
            shielded.set(self._chance_of_a_shield())
            self._try_the_cards(shielded.get() > 0)

        samples = self._habits.samples[self._decision]
        self._foresight.judge(self._count.get(), samples)

        with self._deciding("power", "shield", "option"):
            declined, taken = self._lookout.chances[0], self._lookout.chances[1]
            doubt = minimum(declined, samples * CERTAIN - declined) * _NOISE >> 8
            margin = doubt & (self._decision != STOPS.index("power"))
            self._best.set((taken + margin >= declined) & 1)
        with self._deciding("aim", "extra aim"):
            self._take_the_best_aim(way.get())
        with self._deciding("victim"):
            for attempt in tracer.count(self._count.get()):
                self._consider(self._lookout.tries[attempt], self._lookout.chances[attempt])
        with self._deciding("card"):
            self._take_the_best_card(shielded.get())
        return self._best.get()

    @contextmanager
    def _deciding(self, *decisions: Decision) -> Iterator[None]:
        wanted = sum(1 << STOPS.index(decision) for decision in decisions)
        with self._tracer.only_if((self._tracer.number(wanted) >> self._decision & 1) != 0):
            yield

    def _try(self, answer: Operand, games: Operand = -1) -> None:
        trying = self._asked & games
        self._lookout.tries[self._count.get()] = where(
            trying, self._tracer.cast(answer, Width(16)), UNTRIED
        )
        self._count.set(self._count.get() + 1)

    def _consider(self, answer: Lanes, chance: Lanes) -> None:
        """Among equals, the first stays."""
        better = (chance > self._top.get()) & (answer != UNTRIED)
        self._best.set(where(better, answer, self._best.get()))
        self._top.set(where(better, chance, self._top.get()))

    def _way_to_roll(self) -> Lanes:
        turn, is_first = self._games.state.turn, self._decision == STOPS.index("aim")
        if not self._games.structure.changes_dice:
            return is_first & 1
        return (turn.rolls - 1) * (MOST_WILDS + 1) + turn.wilds + 1 & is_first

    def _take_the_best_aim(self, ways: Lanes) -> None:
        """Each series has been judged, and an aim's exact odds say what it makes of them."""
        tracer, chances = self._tracer, self._lookout.chances
        steps = [chances[at + 1] - chances[at] for at in range(self._games.structure.series)]
        for way, games in tracer.distinct(ways | ~self._asked):
            for aim in tracer.count(self._habits.aims):
                odds = self._own.numbers.odds[aim][way]
                gains = (step * (odds[at] >> 31 - _ODDS_BITS) for at, step in enumerate(steps))
                self._consider(where(games, aim, UNTRIED), sum(gains, chances[0] << _ODDS_BITS))

    def _try_the_cards(self, may_be_shielded: Lanes) -> None:
        """Each card in hand without a shield against it, and an attack with one as well."""
        own, tracer = self._own, self._tracer
        before = tracer.variable(tracer.number(NONE).sized(8))
        for slot in tracer.count(own.state.cards):
            card = own.state.hand[slot]
            is_new = (card >= 0) & (card != before.get())
            is_attack = self._games.of_card(own.numbers.kind, card) == KINDS["attack"]
            self._try(card, is_new)
            self._try(card, is_new & is_attack & may_be_shielded)
            before.set(card)
        self._try(NONE, own.numbers.may_skip)

    def _take_the_best_card(self, shielded: Lanes) -> None:
        tries, chances, last = self._lookout.tries, self._lookout.chances, self._count.get() - 1
        for slot in self._tracer.count(last >> 1):
            landing, stopped = chances[slot * 2], chances[slot * 2 + 1]
            risk = shielded & (tries[slot * 2 + 1] != UNTRIED)
            self._consider(tries[slot * 2], landing * (_SHIELD_STEPS - risk) + stopped * risk)
        self._consider(tries[last], chances[last] * _SHIELD_STEPS)

    def _chance_of_a_shield(self) -> Lanes:
        """That the foe holds one after a fair deal of all that the decider cannot see."""
        games, piles, tracer = self._games, self._table.piles, self._tracer
        shields = () if games.structure.standing_shields else games.structure.cards_of("shield")
        others = [games.left_of(self._own, at) for at in range(1, games.structure.players)]
        unseen = sum((seat.state.cards for seat in others), games.state.deck_size)
        harmless = unseen
        for card in map(tracer.number, shields):
            harmless -= sum(
                (piles.copies_held(at, card) for at in others), piles.copies_in_deck(card)
            )
        none, held = tracer.variable(tracer.number(_SHIELD_STEPS).sized(32)), self._foe.state.cards
        for dealt in tracer.count(held):
            share = quotient(none.get() * maximum(harmless - dealt, 0), maximum(unseen - dealt, 1))
            none.set(where(held > dealt, share, none.get()))
        return _SHIELD_STEPS - none.get()
