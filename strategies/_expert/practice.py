"""Games played in order to learn from them, among pupils alone or against other bots."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import cycle, islice
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from choc_sim import Aim, Character, Rules, Strategy
from choc_sim._base import limits
from choc_sim._engine.asking import ask
from choc_sim._engine.assembly import PAUSED
from choc_sim._engine.batch import Blocks, borrow
from choc_sim._engine.compiler import Function, Program, Routine
from choc_sim._engine.job import FINISHED, Job
from choc_sim._engine.kernel import Kernel, kernel_for
from choc_sim._engine.lineup import ReadyLineup
from choc_sim._engine.tracer import Tracer
from choc_sim._game.gameplay import luck
from choc_sim._game.gameplay.actions import Tabletop
from choc_sim._game.gameplay.state import NONE, STOPS, Stop
from choc_sim._game.machines.lanes import BLOCK, Address, Lanes, Width, minimum, where
from choc_sim._game.machines.records import Many, Place, Record, Shared, blank

from .aims import distinct_aims
from .features import WAYPOINTS, Features
from .foresight import ENGINE_MEMORIES, FeatureList
from .network import CERTAIN, LISTED, SIZES, Knowledge, Learner, Memory, Weights
from .outlook import Outlook, address_of, choosing, features_for

SEATINGS_A_ROUND = 6
_MOST_GAMES = 2**15 // (BLOCK * limits.PLAYERS * SEATINGS_A_ROUND) * BLOCK
"""Of one seating in one round, so that a memory can name its player in 16 bits."""
_ROOM = 1 << 19
_LOOKING: tuple[Stop, ...] = ("power", "aim", "card", "victim", "option")


class Pupil(Strategy):
    """Marks a seat that the network plays, and learns from."""

    def aims(self, rules: Rules, character: Character) -> Sequence[Aim]:
        return distinct_aims(rules, character)


class Course(NamedTuple):
    """How to learn. Each round plays some games, and then corrects the network."""

    rounds: int
    rate: float
    """In the first round. It falls to nothing."""
    waypoints: int = 32_768
    """In a round. Counted so, long games take no longer to learn from."""
    most_games: int = _MOST_GAMES
    readings: int = 1
    """How many times a round's games are learnt from."""
    exploring: int = 3
    """The per cent of cards that are chosen at random. For powers it is three times that."""
    is_first: bool = False
    """Whether it starts from nothing."""

    def rate_in(self, number: int) -> float:
        """A later course must end calmly, or its few games would drown what was known."""
        left = 1 - number / self.rounds
        return self.rate * (min(1, 2 * left) if self.is_first else left * left * left)

    def looks_ahead_in(self, number: int) -> bool:
        """Until the network knows a little, the defaults play better."""
        return not self.is_first or number >= self.rounds // 12


class _Round(Record):
    used = Shared(64)
    """How many memories it has so far."""
    is_looking = Shared(8)
    exploring = Shared(8)
    # The rest is about the seating in play.
    first_player = Shared(64)
    pupils = Shared(8)
    """A bit for each seat."""
    numbers = Many(limits.PLAYERS, Shared(64))
    """By seat: the address of the numbers that it imagines games with."""
    answers = Many(BLOCK, Shared(8))


class _Seating(NamedTuple):
    outlook: Outlook
    pupils: list[int]
    numbers: NDArray[np.void]
    """They make the games stop wherever a pupil looks ahead or remembers."""

    @classmethod
    def of(cls, lineup: ReadyLineup) -> "_Seating":
        seats, numbers = lineup.seats, lineup.numbers(lineup.seats)
        pupils = [at for at, seat in enumerate(seats) if isinstance(seat.player.strategy, Pupil)]
        stops = [-(stop in (*WAYPOINTS, *_LOOKING)) for stop in STOPS]
        numbers["seats"]["decides"][0, pupils] = stops
        return cls(Outlook(lineup), pupils, numbers)


def practise(
    known: Knowledge, lineups: Sequence[ReadyLineup], course: Course, chance: np.random.RandomState
) -> Knowledge:
    """What is known after the course. The line-ups take turns, in their order."""
    kernel, players = kernel_for(lineups[0].structure), len(lineups[0].seats)
    learner, memories = (
        Learner(known, kernel.processor, chance),
        blank(Memory.dtype(SIZES), _ROOM + BLOCK),
    )
    seatings, a_round = cycle(map(_Seating.of, lineups)), min(len(lineups), SEATINGS_A_ROUND)
    blocks = 1
    for number in range(course.rounds):
        practice: Any = blank(_Round.dtype(SIZES))
        practice["is_looking"] = course.looks_ahead_in(number)
        practice["exploring"] = course.exploring
        weights, outcomes = learner.known.weights(), list[NDArray[np.int32]]()
        games = range(number * _MOST_GAMES, number * _MOST_GAMES + blocks * BLOCK)
        for seating in islice(seatings, a_round):
            practice["first_player"] = sum(map(len, outcomes))
            outcomes.append(_play(kernel, seating, weights, games, practice, memories))
        used, rate = practice["used"].item(), course.rate_in(number)
        for _ in range(course.readings):
            learner.learn(memories[:used], np.concatenate(outcomes), CERTAIN // players, rate)
        enough = round(blocks * course.waypoints / max(used, 1))
        blocks = max(1, min(enough, course.most_games // BLOCK))
    return learner.known


def _play(
    kernel: Kernel, seating: _Seating, weights: Weights, games: range, practice: Any, memories: Any
) -> NDArray[np.int32]:
    """Returns what each game was worth to each seat."""
    outlook, pupils, numbers = seating
    lineup, players = outlook.lineup, kernel.structure.players
    practice["numbers"][0, pupils] = [outlook.numbers(at).ctypes.data for at in pupils]
    practice["pupils"] = sum(1 << at for at in pupils)
    with borrow(kernel) as batch:
        batch.seat(lineup, numbers, counting=False)
        batch.prepare(games)
        with outlook.spare_batch(batch, pupils[0]) as spare:
            given = (each.ctypes.data for each in (outlook.lookout, weights, practice, memories))
            routines = map(address_of, (kernel.play, choosing(kernel)))
            arguments = *batch.memories, *spare.memories, *given, *routines

            def carry_on(blocks: Blocks) -> None:
                _practising(kernel)(blocks.address, blocks.length, *arguments)

            carry_on(Blocks.of(np.arange(len(games) // BLOCK, dtype=np.int64)))
            while question := batch.earliest_question():
                ask(lineup.seats[question.seat].player, batch, question)
                carry_on(question.blocks)
        winners = batch.endings("winner")[:, None]
        worths = np.where(winners < 0, CERTAIN // players, (winners == range(players)) * CERTAIN)
    return worths.astype(np.int32).ravel()


@lru_cache(maxsize=16)
def _practising(kernel: Kernel) -> Routine:
    spare = (f"spare.{name}" for name in ENGINE_MEMORIES)
    shared = dict.fromkeys((*spare, "lookout", "network", "practice", "memories"), 0)
    features = features_for(kernel.structure)
    code = kernel.traced(lambda table, tracer: _Session(table, tracer, features).play())
    function = Function(code, kernel.memories | shared, ("play", "choose"))
    return Program(kernel.processor, {"practise": function}).load()["practise"]


class _Session:
    """One block of games, played on in machine code until it ends or a rival must be asked."""

    def __init__(self, table: Tabletop, tracer: Tracer, features: Features) -> None:
        self._table, self._tracer, self._features = table, tracer, features
        self._games, self._question = table.games, table.games.state.question
        self._practice = _Round(table.games.place("practice"))

    def play(self) -> None:
        tracer, question, practice = self._tracer, self._question, self._practice
        Job(self._games.place("job")).skipped = tracer.argument("nth")
        goes_on = tracer.variable(tracer.number(0) == 0)
        for _ in tracer.repeat_while(goes_on.get):
            memories = (Address(name, 0) for name in ENGINE_MEMORIES)
            tracer.call(tracer.argument("play"), Address("lookout", 0), 1, *memories)
            is_pupil = (practice.pupils >> question.decider & 1) != 0
            goes_on.set((question.when != FINISHED) & is_pupil)
            with tracer.only_if(goes_on.get()):
                with tracer.only_if(self._is(*_LOOKING) & (practice.is_looking != 0)):
                    self._look_ahead()
                explored = self._explore()
                with tracer.only_if(self._is(*WAYPOINTS) & (practice.used < _ROOM)):
                    self._remember(explored)

    def _is(self, *stops: Stop) -> Lanes:
        wanted = self._tracer.number(sum(1 << STOPS.index(stop) for stop in stops))
        return (wanted >> self._question.decision & 1) != 0

    def _look_ahead(self) -> None:
        tracer, answers = self._tracer, Address("practice", _Round.offsets(SIZES)["answers"])
        spare: list[Address | Lanes | int] = [
            Address(f"spare.{name}", 0) for name in ENGINE_MEMORIES
        ]
        spare[ENGINE_MEMORIES.index("numbers")] = self._practice.numbers[self._question.decider]
        others = (Address(name, 0) for name in ("state", PAUSED, "lookout", "network"))
        numbers = self._site(), tracer.argument("play")
        tracer.call(
            tracer.argument("choose"), Address("lookout", 0), 1, *spare, *others, answers, *numbers
        )
        self._question.answer = tracer.load(answers, Width(8))

    def _site(self) -> Lanes:
        """It leaves out which clause asks, since unseated characters can change that number."""
        question, step = self._question, self._games.state.step
        return ((step << 5 | question.stage) << 3 | question.decider) << 32

    def _explore(self) -> Lanes:
        """Now and then a move is made at random, so that the network learns of other moves too."""
        games, tracer, question = self._games, self._tracer, self._question
        explored = tracer.variable((tracer.number(0) != 0).sized(16))
        with tracer.only_if(self._is("power", "card", "option")):
            whether, which = (games.salted_luck(luck.branch(at, self._site())) for at in (1, 2))
            often = self._practice.exploring * where(self._is("power"), 3, tracer.number(1))
            explored.set(whether.below(100) < often)
            own, any_move = (
                games.seat(question.decider).state,
                tracer.variable(which.below(2).sized(8)),
            )
            with tracer.only_if(self._is("card")):
                slot = which.below(own.cards.sized(16))
                any_move.set(NONE)
                for at in tracer.count(own.cards):
                    any_move.set(where(slot == at, own.hand[at], any_move.get()))
            question.answer = where(explored.get(), any_move.get(), question.answer)
        return explored.get()

    def _remember(self, explored: Lanes) -> None:
        tracer, practice, question = self._tracer, self._practice, self._question
        asked, size = question.asked.sized(16), Memory.dtype(SIZES).itemsize
        listed, at_random = (
            FeatureList(self._table, tracer, self._features, asked),
            tracer.bits_of(explored),
        )
        for lane in tracer.lanes_with(asked):
            memory = Memory(Place(tracer, SIZES, Address("memories", 0, practice.used * size)))
            game = self._games.state.block * BLOCK + lane
            memory.player = (
                practice.first_player + game * self._games.structure.players + question.decider
            )
            memory.explored = -(at_random >> lane & 1)
            count = tracer.variable(tracer.number(0))
            for feature in tracer.count(listed.count):
                row = memory.features[count.get()] = listed.row(feature, lane)
                count.set(minimum(count.get() - (row != 0), LISTED - 1))
            memory.features[count.get()] = 0
            practice.used += 1
