"""The compiled routines for one structure of rules."""

from collections.abc import Callable, Mapping
from functools import cached_property, lru_cache, partial

import numpy as np

from .._game.gameplay import turn
from .._game.gameplay.actions import Tabletop
from .._game.gameplay.clauses import Structure
from .._game.gameplay.piles import USUAL_HAND
from .._game.gameplay.state import Games, State
from .._game.machines.lanes import BLOCK
from . import copying, exchange
from .assembly import PAUSED, Assembly
from .compiler import Function, Processor, Program, Routine, this_processor
from .job import FINISHED, Job
from .tracer import Tracer

_LINE = 64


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
        functions = {
            name: Function(self.traced(routine), self.memories | {"out": 0}, numbers)
            for name, (routine, numbers) in exchange.routines().items()
        }
        return Program(self.processor, functions)

    @cached_property
    def views(self) -> Mapping[str, Routine]:
        return self.asking.load()

    @cached_property
    def imagining(self) -> Program:
        return self._copying(copying.imagine, "choices", "site", "rollouts", "last")

    @cached_property
    def imagine(self) -> Routine:
        return self.imagining.load()["imagine"]

    @cached_property
    def gathering(self) -> Program:
        return self._copying(copying.gather, "games", "last")

    @cached_property
    def gather(self) -> Routine:
        return self.gathering.load()["gather"]

    def _copying(self, routine: Callable[..., None], listing: str, *numbers: str) -> Program:
        dtypes = {"state": self.state_dtype, PAUSED: self.paused_dtype}
        memories = self.memories | dict.fromkeys(("real.state", f"real.{PAUSED}", listing), 0)
        function = Function(self.traced(partial(routine, dtypes)), memories, numbers)
        return Program(self.processor, {routine.__name__: function})

    def _lines_in_use(self) -> dict[str, list[int]]:
        """Where each line of the CPU's cache that a turn needs lies in a block."""
        used = np.empty(1, self.state_dtype)
        used.view(np.uint8).fill(1)
        used["players"]["hand"][:, :, USUAL_HAND + 1 :] = used["players"]["dealt"] = 0
        used["wanted"] = used["winner"] = used["game"] = 0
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
    games = state.game = job.lanes + state.block * BLOCK
    state.wanted = (games >= job.first) & (games < job.stop)
    turn.play(table, job.stream, games.sized(64) + job.origin)
    ending = job.endings[state.block]
    ending.winner, ending.turns = state.winner, state.turns
    state.question.when = job.whens[state.block] = FINISHED
