"""Learns what positions are worth, by playing the seated characters against each other."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import cycle, islice, permutations
from typing import Any

import numpy as np
from numpy.typing import NDArray

from choc_sim import Aim, Character, Rules, Strategy, View, cached
from choc_sim._base import limits
from choc_sim._engine.assembly import PAUSED
from choc_sim._engine.batch import borrow
from choc_sim._engine.compiler import Function, Program, Routine
from choc_sim._engine.engine import Engine, Player
from choc_sim._engine.kernel import FINISHED, Job, Kernel
from choc_sim._engine.tracer import Tracer
from choc_sim._game.gameplay import luck
from choc_sim._game.gameplay.actions import Tabletop
from choc_sim._game.gameplay.state import NONE, STOPS, Stop
from choc_sim._game.machines.lanes import BLOCK, Address, Lanes, Width, minimum, where
from choc_sim._game.machines.records import Many, Place, Record, Shared, blank

from .aims import distinct_aims
from .features import WAYPOINTS, Features
from .foresight import ENGINE_MEMORIES, FeatureList
from .methods import Known, in_play
from .network import CERTAIN, LISTED, SIZES, Learner, Memory, Weights
from .outlook import Outlook, address_of, choosing, features_for

# A round is counted in waypoints, so that long games take no longer to learn from.
_A_ROUND, _SEATINGS_A_ROUND = 32_768, 6
_ROUNDS = {2: 200, 3: 400, 4: 500}
"""By the number of players."""
_RATE, _SHARE_BY_DEFAULTS = 0.035, 0.25
_EXPLORING = 8
"""In per cent of the choices of a card."""
_ROOM = 8 * _A_ROUND
_MOST_BLOCKS = 2**15 // (BLOCK * limits.PLAYERS * _SEATINGS_A_ROUND)
_LOOKING: tuple[Stop, ...] = ("power", "aim", "card", "victim", "option")


class _Practice(Record):
    """One seating's part of a round."""

    used = Shared(64)
    """How many memories the round has so far."""
    wanted = Shared(64)
    """No block is begun once it has this many."""
    first_player = Shared(64)
    is_looking = Shared(8)
    """Whether it looks ahead yet. Until it has learnt a little, the defaults play better."""
    numbers = Many(limits.PLAYERS, Shared(64))
    """By seat: the address of the numbers that it imagines games with."""
    answers = Many(BLOCK, Shared(8))


class _Pupil(Strategy):
    def aims(self, rules: Rules, character: Character) -> Sequence[Aim]:
        return distinct_aims(rules, character)


def learnt(view: View, seed: int) -> Weights:
    """For the view's table, whatever the order of its seats. It is learnt once, and kept."""
    batch, _ = view._waiting()
    names = tuple(sorted(character.name for character in view.characters))
    return _learnt(Known.of(in_play(view.rules)), names, batch.kernel, seed)


@lru_cache(maxsize=32)
def _learnt(known: Known, names: tuple[str, ...], kernel: Kernel, seed: int) -> Weights:
    def build() -> dict[str, Weights]:
        return {"weights": learn(known.rules, names, kernel, seed)}

    return cached("expert's network", repr((known.fingerprint, names, seed)), build)["weights"]


def learn(rules: Rules, names: Sequence[str], kernel: Kernel, seed: int) -> Weights:
    chance = np.random.RandomState(seed)  # Unlike the newer generators, it never changes.
    learner, pupil = Learner(features_for(kernel), kernel.processor, chance), _Pupil()
    engine = Engine(rules, seed=-1 - seed, structure=kernel.structure)
    orders = sorted(set(permutations(names)))
    outlooks = [
        Outlook(engine.lineup([Player(name, pupil, "expert") for name in orders[at]]))
        for at in chance.permutation(len(orders))
    ]
    seatings, memories = cycle(outlooks), blank(Memory.dtype(SIZES), _ROOM + BLOCK)
    rounds, a_round = _ROUNDS[len(names)], min(len(outlooks), _SEATINGS_A_ROUND)
    for number in range(rounds):
        practice: Any = blank(_Practice.dtype(SIZES))
        practice["is_looking"] = number >= _SHARE_BY_DEFAULTS * rounds
        weights, outcomes = learner.weights(), list[NDArray[np.int32]]()
        games = range(number * _MOST_BLOCKS * BLOCK, (number + 1) * _MOST_BLOCKS * BLOCK)
        for part, outlook in enumerate(islice(seatings, a_round), start=1):
            practice["wanted"] = _A_ROUND * part // a_round
            practice["first_player"] = sum(map(len, outcomes))
            outcomes.append(_play(kernel, outlook, weights, games, practice, memories))
        rate = _RATE * min(1, 2 * (1 - number / rounds))
        used = memories[: practice["used"].item()]
        learner.learn(used, np.concatenate(outcomes), CERTAIN // len(names), rate)
    return learner.weights()


def _play(
    kernel: Kernel, outlook: Outlook, weights: Weights, games: range, practice: Any, memories: Any
) -> NDArray[np.int32]:
    """Returns what each game was worth to each seat."""
    lineup, players = outlook.lineup, kernel.structure.players
    numbers = lineup.numbers(lineup.seats)
    numbers["seats"]["decides"] = [-(stop in (*WAYPOINTS, *_LOOKING)) for stop in STOPS]
    practice["numbers"][0, :players] = [outlook.numbers(at).ctypes.data for at in range(players)]
    with borrow(kernel) as batch:
        batch.seat(lineup, numbers, counting=False)
        batch.prepare(games)
        with outlook.spare_batch(batch, 0) as spare:
            blocks = np.arange(len(games) // BLOCK, dtype=np.int64)
            given = (each.ctypes.data for each in (outlook.lookout, weights, practice, memories))
            routines = map(address_of, (kernel.play, choosing(kernel)))
            addresses = *batch.memories, *spare.memories, *given
            _practising(kernel)(blocks.ctypes.data, len(blocks), *addresses, *routines)
        winners = batch.endings("winner")[:, None]
        worths = np.where(winners < 0, CERTAIN // players, (winners == range(players)) * CERTAIN)
    return worths.astype(np.int32).ravel()


@lru_cache(maxsize=16)
def _practising(kernel: Kernel) -> Routine:
    spare = (f"spare.{name}" for name in ENGINE_MEMORIES)
    memories = dict.fromkeys(
        (*ENGINE_MEMORIES, *spare, "lookout", "network", "practice", "memories"), 0
    )
    code = kernel.traced(lambda table, tracer: _Session(table, tracer, features_for(kernel)).play())
    function = Function(code, memories, ("play", "choose"))
    return Program(kernel.processor, {"practise": function}).load()["practise"]


class _Session:
    """One block of games, played to the end without leaving machine code."""

    def __init__(self, table: Tabletop, tracer: Tracer, features: Features) -> None:
        self._table, self._tracer, self._features = table, tracer, features
        self._games, self._question = table.games, table.games.state.question
        self._practice = _Practice(table.games.place("practice"))

    def play(self) -> None:
        tracer, question = self._tracer, self._question
        with tracer.only_if(self._practice.used < self._practice.wanted):
            Job(self._games.place("job")).skipped = tracer.argument("nth")
            question.when = 0
            for _ in tracer.repeat_while(lambda: question.when != FINISHED):
                memories = (Address(name, 0) for name in ENGINE_MEMORIES)
                tracer.call(tracer.argument("play"), Address("lookout", 0), 1, *memories)
                with tracer.only_if(question.when != FINISHED):
                    with tracer.only_if(self._is(*_LOOKING) & (self._practice.is_looking != 0)):
                        self._look_ahead()
                    explored = self._explore()
                    with tracer.only_if(self._is(*WAYPOINTS) & (self._practice.used < _ROOM)):
                        self._remember(explored)

    def _is(self, *stops: Stop) -> Lanes:
        wanted = self._tracer.number(sum(1 << STOPS.index(stop) for stop in stops))
        return (wanted >> self._question.decision & 1) != 0

    def _look_ahead(self) -> None:
        tracer, answers = self._tracer, Address("practice", _Practice.offsets(SIZES)["answers"])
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
            often = where(self._is("power"), 3 * _EXPLORING, tracer.number(_EXPLORING))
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
