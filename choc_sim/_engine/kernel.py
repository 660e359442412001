"""The compiled routines for one structure of rules: playing, reading for a view, and imagining."""

from collections.abc import Callable, Iterator, Mapping
from functools import cached_property, lru_cache, partial
from math import prod
from typing import Any, cast

import numpy as np

from .._game.gameplay import luck, turn
from .._game.gameplay.actions import Tabletop
from .._game.gameplay.answers import is_legal
from .._game.gameplay.clauses import Structure
from .._game.gameplay.piles import USUAL_HAND
from .._game.gameplay.state import Games, State
from .._game.machines.lanes import BLOCK, Address, Lanes, Operand, Width, minimum, quotient, where
from .._game.machines.records import Many, Nested, Record, Row, Shared, SharedFlag
from .assembly import PAUSED, Assembly
from .compiler import Function, Processor, Program, Routine, this_processor
from .tracer import Tracer

FINISHED = 2**62
"""`Question.when` in a block whose games are over."""
MOST_BLOCKS = 2048
"""In one job, so that what is counted by replicate fits its rows."""
ANSWER_BITS = 8, 32, 64
_LINE = 64


class Ending(Record):
    winner = Row(8)
    turns = Row(16)


class Job(Record):
    """Which games to play, and how they ended. Its first block starts at a multiple of `BLOCK`."""

    stream = Shared(64)
    strategy_stream = Shared(64)
    origin = Shared(64)
    """The game in the first lane of the first block."""
    first = Shared(32)
    stop = Shared(32)
    """The wanted games, counted from `origin`."""
    skipped = Shared(32)
    """How many blocks come before the first of a call."""
    is_refused = SharedFlag()
    """Whether some answer was illegal."""
    lanes = Row(32)
    """Each lane's own number."""
    whens = Many(MOST_BLOCKS, Shared(64))
    """Each block's `Question.when`, side by side, so that the earliest is quick to find."""
    endings = Many(MOST_BLOCKS, Nested(Ending))


class _GamesOfAJob(Games):
    def wait(self) -> None:
        Job(self.place("job")).whens[self.state.block] = self.state.question.when
        super().wait()


class Kernel:
    """Routines are compiled at first use, so that bots which are never asked wait for no views."""

    def __init__(self, structure: Structure, processor: Processor) -> None:
        self.structure, self.processor = structure, processor
        self.state_dtype = State.dtype(structure.sizes())
        code = self.traced(_play)
        self.paused_dtype = code.paused_dtype()
        self.memories = {"state": self.state_dtype.itemsize, PAUSED: self.paused_dtype.itemsize}
        self.memories |= {"numbers": 0, "totals": 0, "job": 0}
        self.playing = Program(
            processor, {"play": Function(code, self.memories, ahead=self._lines_in_use())}
        )

    @cached_property
    def play(self) -> Routine:
        """Starts each block that is not waiting, or carries on with it, up to its next question."""
        return self.playing.load()["play"]

    @cached_property
    def asking(self) -> Program:
        rows = "length", "start", "rows", "apart"
        routines = {
            f"read{bits}": self._function(partial(_read, bits), *rows) for bits in (8, 16, 32)
        }
        routines |= {
            f"answer{bits}": self._function(partial(_answer, bits), "aims") for bits in ANSWER_BITS
        }
        routines |= {
            "hand": self._function(_hand, "length"),
            "unseen": self._function(_unseen, "length"),
            "random": self._function(_random, "site", "draw"),
            "refuse": self._function(_refuse, "aims"),
        }
        return Program(self.processor, routines)

    @cached_property
    def views(self) -> Mapping[str, Routine]:
        return self.asking.load()

    @cached_property
    def imagining(self) -> Program:
        dtypes = {"state": self.state_dtype, PAUSED: self.paused_dtype}
        memories = self.memories | dict.fromkeys(("real.state", f"real.{PAUSED}", "choices"), 0)
        numbers = "site", "rollouts", "last"
        function = Function(self.traced(partial(_imagine, dtypes)), memories, numbers)
        return Program(self.processor, {"imagine": function})

    @cached_property
    def imagine(self) -> Routine:
        return self.imagining.load()["imagine"]

    def _function(self, routine: Callable[[Tabletop, Tracer], None], *numbers: str) -> Function:
        return Function(self.traced(routine), self.memories | {"out": 0}, numbers)

    def _lines_in_use(self) -> dict[str, list[int]]:
        """Where each line of the CPU's cache that a turn needs lies in a block."""
        used = np.empty(1, self.state_dtype)
        used.view(np.uint8).fill(1)
        used["players"]["hand"][:, :, USUAL_HAND + 1 :] = used["players"]["dealt"] = 0
        used["wanted"] = used["winner"] = 0
        if not self.structure.sentences:
            used["turn"][
                ["block_percent", "prevent", "lost", "stopped", "rolls", "wilds", "skipped"]
            ] = 0
        lines = np.unique(np.flatnonzero(used.view(np.uint8)) // _LINE) * _LINE
        return {"state": lines.tolist(), PAUSED: list(range(0, self.paused_dtype.itemsize, _LINE))}

    def traced(self, routine: Callable[[Tabletop, Tracer], None]) -> Assembly:
        tracer = self.processor.tracer()
        routine(Tabletop.of(_GamesOfAJob(tracer, self.structure)), tracer)
        return tracer.code


def kernel_for(structure: Structure) -> Kernel:
    return _kernel(structure, this_processor())


_kernel = lru_cache(maxsize=64)(Kernel)


def _play(table: Tabletop, tracer: Tracer) -> None:
    state, job = table.games.state, Job(table.games.place("job"))
    state.block = job.skipped + tracer.argument("nth")
    games = job.lanes + state.block * BLOCK
    state.wanted = (games >= job.first) & (games < job.stop)
    turn.play(table, job.stream, games.sized(64) + job.origin)
    ending = job.endings[state.block]
    ending.winner, ending.turns = state.winner, state.turns
    state.question.when = job.whens[state.block] = FINISHED


# For views. Each writes rows of 32-bit numbers, of `length` blocks each.


def _write(tracer: Tracer, values: Lanes, row: Operand = 0) -> None:
    block = tracer.argument("nth") + (
        0 if isinstance(row, int) else row * tracer.argument("length")
    )
    tracer.store(Address("out", 0, block * (4 * BLOCK)), Width(32), values.sized(32))


def _read(bits: int, table: Tabletop, tracer: Tracer) -> None:
    start, apart = tracer.argument("start"), tracer.argument("apart")
    for row in tracer.count(tracer.argument("rows")):
        _write(tracer, tracer.load(Address("state", 0, start + row * apart), Width(bits)), row)


def _hand(table: Tabletop, tracer: Tracer) -> None:
    seat = table.games.seat(table.games.state.question.decider)
    for card in tracer.count(table.games.sizes["cards"]):
        _write(tracer, table.piles.copies_held(seat, card), card)


def _unseen(table: Tabletop, tracer: Tracer) -> None:
    games, piles = table.games, table.piles
    own = games.seat(games.state.question.decider)
    others = games.opponents_of(own)
    for card in tracer.count(games.sizes["cards"]):
        held = (piles.copies_held(seat, card) for seat in others)
        _write(tracer, sum(held, piles.copies_in_deck(card)), card)


def _random(table: Tabletop, tracer: Tracer) -> None:
    job = Job(table.games.place("job"))
    games = (job.lanes + table.games.state.block * BLOCK).sized(64)
    key = strategy_key(job, games, tracer.argument("site") + tracer.argument("draw"))
    _write(tracer, (key >> 33).lowest(32))


def strategy_key(job: Job, game: Lanes, site: Lanes) -> Lanes:
    """From a stream that the game itself never uses, so no bot can see or disturb its future."""
    return luck.branch(luck.branch(job.strategy_stream, game + job.origin), site)


def _answer(bits: int, table: Tabletop, tracer: Tracer) -> None:
    """Take the answers. One that no byte holds becomes the nearest that does, and is illegal."""
    place = Address("out", 0, tracer.argument("nth") * (BLOCK * bits // 8))
    question, answers = table.games.state.question, tracer.load(place, Width(bits)).sized(8)
    question.answer = answers
    with tracer.only_if(question.asked & ~is_legal(table, answers, tracer.argument("aims"))):
        Job(table.games.place("job")).is_refused = -1


def _refuse(table: Tabletop, tracer: Tracer) -> None:
    """Replace the answers, a byte each, by flags for those that were asked for and are illegal."""
    place = Address("out", 0, tracer.argument("nth") * BLOCK)
    legal = is_legal(table, tracer.load(place, Width(8)), tracer.argument("aims"))
    tracer.store(place, Width(8), table.games.state.question.asked & ~legal)


# For rollouts.

CHOICE = np.dtype([("game", "i4"), ("answer", "i4")])
"""A real game, counted from the job's origin, and the answer to imagine for it."""


def _imagine(dtypes: Mapping[str, np.dtype[np.void]], table: Tabletop, tracer: Tracer) -> None:
    """Fill the block with copies of real games, in which all that is hidden is drawn anew.

    A game's n-th rollout has the same luck under every answer, so that answers compare closely.
    """
    games, job, rollouts = table.games, Job(table.games.place("job")), tracer.argument("rollouts")
    lanes = job.lanes + tracer.argument("nth") * BLOCK
    choices = minimum(quotient(lanes, rollouts), tracer.argument("last"))
    numbers = (lanes - choices * rollouts).sized(64)
    keys = tracer.variable(numbers)
    for choice, copies in tracer.distinct(choices.sized(16)):
        entry = Address("choices", 0, choice * CHOICE.itemsize)
        game, answer = (tracer.load(entry.moved(at), Width(32, per_game=False)) for at in (0, 4))
        for memory, dtype in dtypes.items():
            _copy(tracer, memory, dtype, game, copies)
        games.state.question.answer = where(copies, answer, games.state.question.answer)
        keys.set(where(copies, strategy_key(job, game, tracer.argument("site")), keys.get()))
    turn.give_keys(games, luck.branch(keys.get(), numbers))
    games.state.block = tracer.argument("nth")
    deal_the_unseen_cards_again(table)
    games.draw_the_steps_luck()


def deal_the_unseen_cards_again(table: Tabletop, a_shield_for_the_foe: Lanes | None = None) -> None:
    """Under that flag, the decider's foe gets a shield wherever it could be holding one."""
    games, machine, question = table.games, table.games.machine, table.games.state.question
    others = [(seat, seat.index != question.decider) for seat in games.seats()]
    held = [seat.state.cards & is_other for seat, is_other in others]
    for seat, is_other in others:
        with machine.only_if(is_other):
            table.piles.hide_in_the_deck(seat)
    if a_shield_for_the_foe is not None:
        for seat, cards in zip(games.seats(), held, strict=True):
            with machine.only_if(a_shield_for_the_foe & (seat.index == question.foe)):
                shields, picking = games.structure.cards_of("shield"), games.luck(luck.PICK)
                table.piles.deal_one_of(seat, shields, (cards > 0).sized(16), picking)
    for seat, cards in zip(games.seats(), held, strict=True):
        missing = cards - seat.state.cards
        for card in machine.count(missing):
            dealing = games.luck(luck.deal_purpose(seat.index, card))
            table.piles.draw(seat, missing > card, dealing)


def _copy(tracer: Tracer, memory: str, dtype: np.dtype[np.void], game: Lanes, lanes: Lanes) -> None:
    """Every field that is declared, so that none can be forgotten."""
    real, own = Address(f"real.{memory}", 0, (game >> 5) * dtype.itemsize), Address(memory, 0)
    for offset, field in _plain_fields(dtype):
        size = field.base.itemsize
        one, row = Width(8 * size, per_game=False), Width(8 * size)
        if not field.shape:
            tracer.store(own.moved(offset), one, tracer.load(real.moved(offset), one))
            continue
        for number in tracer.count(prod(field.shape) // BLOCK):
            at = number * (size * BLOCK) + offset
            value = tracer.load(
                real.moved(at + tracer.place_of(game & BLOCK - 1, 8 * size) * size), one
            )
            tracer.store(own.moved(at), row, where(lanes, value, tracer.load(own.moved(at), row)))


def _plain_fields(dtype: np.dtype[Any], start: int = 0) -> Iterator[tuple[int, np.dtype[Any]]]:
    """The shared numbers and the runs of rows, with their offsets."""
    if dtype.base.fields is None:
        yield start, dtype
        return
    for item in range(prod(dtype.shape)):
        for field, offset in cast(Mapping[str, tuple[Any, int]], dtype.base.fields).values():
            yield from _plain_fields(field, start + item * dtype.base.itemsize + offset)
