"""The expert's compiled routines, and what they need to know of one line-up."""

import ctypes
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache, partial
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from choc_sim import Character, Rules, View
from choc_sim._engine.assembly import PAUSED
from choc_sim._engine.batch import Asking, Batch, borrow
from choc_sim._engine.compiler import Function, Program, Routine
from choc_sim._engine.kernel import Kernel
from choc_sim._engine.lineup import ReadyLineup
from choc_sim._game.gameplay import clauses
from choc_sim._game.gameplay.clauses import Structure, uses_of
from choc_sim._game.gameplay.state import NONE, STOPS
from choc_sim._game.machines.lanes import BLOCK
from choc_sim._game.machines.records import blank

from .choices import choose
from .features import WAYPOINTS, Features, enter_scales
from .foresight import ENGINE_MEMORIES, Lookout
from .methods import in_play
from .network import SIZES, Weights, curve

# How many times each answer is tried, where luck lies between it and the next waypoint.
_POWER_THROWS, _OTHER_THROWS, _SHIELDS, _OPTIONS = 8, 3, 2, 4
_WORTH_GATHERING = 0.35
"""Below this share of the waiting games being asked, they are first put side by side."""


def features_for(structure: Structure) -> Features:
    return Features(structure.players, len(structure.kinds), structure.tokens)


def address_of(routine: Any) -> int:
    return ctypes.cast(routine, ctypes.c_void_p).value or 0


@lru_cache(maxsize=16)
def choosing(kernel: Kernel) -> Routine:
    sizes = {memory: kernel.memories[memory] for memory in ("state", PAUSED)}
    memories = dict.fromkeys(ENGINE_MEMORIES, 0) | {f"real.{key}": at for key, at in sizes.items()}
    memories |= dict.fromkeys(("lookout", "network", "out"), 0)
    code = kernel.traced(partial(choose, features_for(kernel.structure), sizes))
    function = Function(code, memories, ("site", "play"))
    return Program(kernel.processor, {"choose": function}).load()["choose"]


class Outlook:
    def __init__(self, lineup: ReadyLineup) -> None:
        self.lineup = lineup
        self.lookout: Any = blank(Lookout.dtype(SIZES))
        self.lookout["curve"] = curve()
        characters = [seat.character for seat in lineup.seats]
        enter_scales(self.lookout["scales"][0], lineup.known_rules, characters)
        for habits, seat in zip(self.lookout["seats"][0], lineup.seats, strict=False):
            rules = in_play(cast(Rules, lineup.rules))
            habits["aims"], habits["samples"] = (
                len(seat.habits.aims),
                _samples(rules, seat.character),
            )
        self._numbers: dict[int, NDArray[np.void]] = {}

    def numbers(self, own: int) -> NDArray[np.void]:
        """For imagined games, which stop at this seat's waypoints and at the others' shields."""
        if own not in self._numbers:
            numbers = self._numbers[own] = self.lineup.imagined_numbers(own).copy()
            decides = numbers["seats"]["decides"][0]
            decides[:, STOPS.index("shield")] = -1
            decides[own] = [-(stop in WAYPOINTS) for stop in STOPS]
        return self._numbers[own]

    def best_answers(self, real: Batch, question: Asking, weights: Weights) -> NDArray[np.int8]:
        """Looking ahead costs nearly as much for one game of a block as for all of them."""
        [asked] = real.read(question.blocks, "question", "asked").nonzero()
        if len(asked) + BLOCK > _WORTH_GATHERING * BLOCK * question.blocks.length:
            return self._best_answers(real, question, weights)
        answers = np.zeros(question.blocks.length * BLOCK, np.int8)
        with real.gathered(question, asked) as (dense, alike):
            answers[asked] = self._best_answers(dense, alike, weights)[: len(asked)]
        return answers

    def _best_answers(self, real: Batch, question: Asking, weights: Weights) -> NDArray[np.int8]:
        blocks, answers = question.blocks, np.empty(question.blocks.length * BLOCK, np.int8)
        with self.spare_batch(real, question.seat) as spare:
            given = (each.ctypes.data for each in (self.lookout, weights, answers))
            memories = *spare.memories, *real.memories[:2], *given
            numbers = question.site, address_of(real.kernel.play)
            choosing(real.kernel)(blocks.address, blocks.length, *memories, *numbers)
        return answers

    @contextmanager
    def spare_batch(self, real: Batch, seat: int) -> Iterator[Batch]:
        with borrow(real.kernel) as spare:
            spare.seat(self.lineup, self.numbers(seat), counting=False)
            spare.prepare(range(real.origin, real.origin))
            players = spare.state["players"][:2]
            players["cards"], players["hand"] = 0, NONE
            yield spare
            spare.paused["at"][0] = 0  # Its games were left halfway.


def look_ahead(view: View, weights: Weights) -> NDArray[np.int8]:
    batch, question = view._waiting()
    return _outlook(batch.lineup).best_answers(batch, question, weights)


_outlook = lru_cache(maxsize=4)(Outlook)


def _samples(rules: Rules, character: Character) -> list[int]:
    throwing = {use.clause.hook for use in uses_of(rules, character) if use.clause.throws}
    of_series = _OTHER_THROWS if clauses.SERIES in throwing else 1
    samples = {
        "power": _POWER_THROWS if clauses.POWER in throwing else 1,
        "aim": of_series,
        "extra aim": of_series,
        "card": _OTHER_THROWS if throwing & {clauses.CARD, clauses.SHIELD} else 1,
        "shield": _SHIELDS,
        "option": _OPTIONS,
    }
    return [samples.get(stop, 1) for stop in STOPS]
