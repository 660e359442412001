"""Looks ahead with the engine's own turn, and judges where an answer leads.

A copy of the waiting games gets new luck and new hidden cards, and is played on to the decider's
next waypoint, where the network judges it. All of this is traced, and runs as machine code.
"""

from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from choc_sim._base import limits
from choc_sim._engine.assembly import PAUSED
from choc_sim._engine.copying import deal_the_unseen_cards_again
from choc_sim._engine.job import FINISHED, Job, strategy_key
from choc_sim._engine.tracer import Tracer
from choc_sim._game.gameplay import turn
from choc_sim._game.gameplay.actions import Tabletop
from choc_sim._game.gameplay.state import STOPS, State
from choc_sim._game.machines.lanes import BLOCK, Address, Lanes, Width, maximum, where
from choc_sim._game.machines.records import Many, Nested, Place, Record, Row, Shared

from .features import MOST_FEATURES, Features, Scales
from .network import CERTAIN, Curve, Sums

UNTRIED = -128
"""In place of an answer, in the games in which there is nothing to look at."""
ENGINE_MEMORIES = "state", PAUSED, "numbers", "totals", "job"

_MOST_TRIES = 2 * limits.HAND_SIZE + 1
# Counted down from where the draws of rollouts lie.
_FIRST_DRAW = (1 << 32) - 2
_ROW, _ONE_FEATURE, _ONE_CHANCE = Width(16), Width(16, per_game=False), Width(32, per_game=False)
_HALF_A_ROW = Width(8)


class SeatHabits(Record):
    aims = Shared(16)
    samples = Many(len(STOPS), Shared(16))
    """By decision: how many times each answer is tried."""


class Lookout(Record):
    """What the expert knows of a line-up, and room for its work."""

    only_block = Shared(64)
    """Always 0: a list of one block, as routines take it."""
    scales = Nested(Scales)
    seats = Many(limits.PLAYERS, Nested(SeatHabits))
    curve = Nested(Curve)
    tries = Many(_MOST_TRIES, Row(16))
    chances = Many(_MOST_TRIES, Row(32))
    """By try: the decider's chance of winning, summed over the samples."""
    features = Many(MOST_FEATURES, Row(16))


class FeatureList:
    """The features of the games at a waypoint, without those that are empty in all of them."""

    def __init__(self, table: Tabletop, tracer: Tracer, features: Features, games: Lanes) -> None:
        lookout, count = Lookout(table.games.place("lookout")), tracer.variable(tracer.number(0))
        for rows in features.of(table, lookout.scales):
            lookout.features[count.get()] = rows
            count.set(count.get() - tracer.any(games & (rows != 0)))  # Or it is written over.
        self._tracer, self.count = tracer, count.get()
        self._first = Address("lookout", Lookout.offsets(table.games.sizes)["features"])

    def row(self, feature: Lanes, lane: Lanes) -> Lanes:
        return self._tracer.load(self._first.moved((feature * BLOCK + lane) * 2), _ONE_FEATURE)


class Foresight:
    """It works in the first block of a spare batch, and keeps an unplayed copy in the second."""

    def __init__(
        self, table: Tabletop, tracer: Tracer, features: Features, sizes: Mapping[str, int]
    ) -> None:
        self._table, self._tracer, self._features, self._sizes = table, tracer, features, sizes
        self._games, self._state = table.games, table.games.state
        self.lookout = Lookout(table.games.place("lookout"))

    def copy_the_real_games(self) -> None:
        self._copy_state(Address("real.state", 0), Address("state", 0))

    def judge(self, tries: Lanes, samples: Lanes) -> None:
        """Fill the lookout's chances, starting from a copy of the real games.

        When a card is chosen, the foe holds a shield if it can, and uses it in the odd tries alone.
        """
        tracer, question, size = self._tracer, self._state.question, self._sizes["state"]
        played, unplayed = Address("state", 0), Address("state", size)
        seat, is_card = question.decider, question.decision == STOPS.index("card")
        for attempt in tracer.count(tries):
            self.lookout.chances[attempt] = 0
        for sample in tracer.count(samples):
            with tracer.only_if(sample > 0):
                self.copy_the_real_games()
            self._forget_what_is_hidden(sample, is_card)
            self._copy_state(played, unplayed)
            for attempt in tracer.count(tries):
                answer = self.lookout.tries[attempt]
                trying = answer != UNTRIED
                with tracer.only_if(trying):
                    self._copy_state(unplayed, played)
                    self._copy(
                        Address(f"real.{PAUSED}", 0),
                        Address(PAUSED, 0),
                        np.ones(self._sizes[PAUSED], np.uint8),
                    )
                    question.answer = where(trying, answer.sized(8), question.answer)
                    self._play_on(seat, trying, attempt, foe_shields=(attempt | ~is_card) & 1)

    def _forget_what_is_hidden(self, sample: Lanes, a_shield_for_the_foe: Lanes) -> None:
        """Every answer meets the same luck, so that answers compare closely."""
        job, site = Job(self._games.place("job")), self._tracer.argument("site")
        numbers = State(self._games.place("real.state")).game.sized(64)
        turn.give_keys(self._games, strategy_key(job, numbers, site + _FIRST_DRAW - sample))
        deal_the_unseen_cards_again(self._table, a_shield_for_the_foe)
        self._games.draw_the_steps_luck()

    def _play_on(self, seat: Lanes, trying: Lanes, attempt: Lanes, foe_shields: Lanes) -> None:
        tracer, state, question = self._tracer, self._state, self._state.question
        own, unjudged = self._games.seat(seat), tracer.variable(trying)
        for _ in tracer.repeat_while(unjudged.get):
            state.running &= unjudged.get()
            memories = (Address(name, 0) for name in ENGINE_MEMORIES)
            tracer.call(tracer.argument("play"), Address("lookout", 0), 1, *memories)
            over = unjudged.get() & ~(state.running & own.state.in_game)
            with tracer.only_if(over):
                self.lookout.chances[attempt] += over & self._outcome(seat)
            waits = (question.when != FINISHED) & (question.decider == seat)
            arrived = unjudged.get() & ~over & question.asked & waits
            with tracer.only_if(arrived):
                self._ask_the_network(arrived, attempt)
            unjudged.set(unjudged.get() & ~(over | arrived))
            with tracer.only_if(question.decider != seat):
                question.answer = foe_shields

    def _outcome(self, seat: Lanes) -> Lanes:
        """A game that nobody wins is worth a fair share."""
        games = self._games
        still_in = -sum((each.state.in_game for each in games.seats()), self._tracer.number(0))
        in_game, fair = games.seat(seat).state.in_game.sized(32), CERTAIN // games.structure.players
        return where(in_game & (still_in == 1), CERTAIN, (in_game | (still_in == 0)) & fair)

    def _ask_the_network(self, games: Lanes, attempt: Lanes) -> None:
        tracer, listed = self._tracer, FeatureList(self._table, self._tracer, self._features, games)
        chances = Address("lookout", Lookout.offsets(self._games.sizes)["chances"])
        for lane in tracer.lanes_with(games):
            sums = Sums(tracer, "network", _ROW, self._features.parts)
            for feature in tracer.count(listed.count):
                sums.add(listed.row(feature, lane))
            place = chances.moved((attempt * BLOCK + lane) * 4)
            chance = sums.chance(self.lookout.curve)
            tracer.store(place, _ONE_CHANCE, tracer.load(place, _ONE_CHANCE) + chance)

    def _copy_state(self, source: Address, target: Address) -> None:
        """Slots past the end of both hands are empty already, and nothing is counted here."""
        tracer, sizes = self._tracer, self._games.sizes
        given, taken = (State(Place(tracer, sizes, at)) for at in (source, target))
        for seat in range(self._games.structure.players):
            old, new = taken.players[seat], given.players[seat]
            for slot in tracer.count(maximum(old.cards, new.cards)):
                old.hand[slot] = new.hand[slot]
        needed = np.empty(1, State.dtype(sizes))
        needed.view(np.uint8).fill(1)
        needed["players"][["hand", "givers", "dealt", "played", "was_behind"]] = 0
        needed[["wanted", "winner", "game"]] = 0
        needed[["leader", "lead_changes", "past_mid_game", "ran_dry"]] = 0
        self._copy(source, target, needed.view(np.uint8))

    def _copy(self, source: Address, target: Address, needed: NDArray[np.uint8]) -> None:
        """The runs of bytes that are needed, as they lie, in pieces that may overlap."""
        tracer = self._tracer
        for start, stop in (
            np.flatnonzero(np.diff(needed, prepend=0, append=0)).reshape(-1, 2).tolist()
        ):
            piece = _ROW if stop - start >= 2 * BLOCK else _HALF_A_ROW
            size = piece.bits * BLOCK // 8
            for at in [*range(start, stop - size, size), stop - size]:
                tracer.store(target.moved(at), piece, tracer.load(source.moved(at), piece))
