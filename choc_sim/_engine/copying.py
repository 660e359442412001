"""The routines that copy waiting games: as they are, or with all that is hidden drawn anew."""

from collections.abc import Iterator, Mapping
from functools import cache
from math import prod
from typing import Any, cast

import numpy as np

from .._game.gameplay import luck, turn
from .._game.gameplay.actions import Tabletop
from .._game.machines.lanes import BLOCK, SHARED, Address, Lanes, Width, minimum, quotient, where
from .job import Job, strategy_key
from .tracer import Tracer

Dtypes = Mapping[str, np.dtype[np.void]]
"""Of the memories that each block has to itself, by name."""

CHOICE = np.dtype([("game", "i4"), ("answer", "i4")])
"""A real game, counted from the job's origin, and the answer to imagine for it."""


def imagine(dtypes: Dtypes, table: Tabletop, tracer: Tracer) -> None:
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
            _spread(tracer, memory, dtype, game, copies)
        games.state.question.answer = where(copies, answer, games.state.question.answer)
        keys.set(where(copies, strategy_key(job, game, tracer.argument("site")), keys.get()))
    turn.give_keys(games, luck.branch(keys.get(), numbers))
    games.state.block, games.state.game = tracer.argument("nth"), lanes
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


def _spread(
    tracer: Tracer, memory: str, dtype: np.dtype[np.void], game: Lanes, lanes: Lanes
) -> None:
    """From one real game to all of these lanes."""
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


def gather(dtypes: Dtypes, table: Tabletop, tracer: Tracer) -> None:
    """Fill the block with the listed real games, which wait at one question. The last repeats."""
    for lane in tracer.count(BLOCK):
        listed = minimum(tracer.argument("nth") * BLOCK + lane, tracer.argument("last"))
        game = tracer.load(Address("games", 0, listed * 8), SHARED)
        for memory, dtype in dtypes.items():
            real = Address(f"real.{memory}", 0, (game >> 5) * dtype.itemsize)
            _copy_one(tracer, dtype, (real, game & BLOCK - 1), (Address(memory, 0), lane))


def _copy_one(tracer: Tracer, dtype: np.dtype[np.void], *ends: tuple[Address, Lanes]) -> None:
    """From a lane of one block to a lane of another."""

    @cache
    def starts(size: int, is_shared: bool) -> list[Address]:
        return [
            block if is_shared else block.moved(tracer.place_of(lane, 8 * size) * size)
            for block, lane in ends
        ]

    for offset, field in _plain_fields(dtype):
        size = field.base.itemsize
        (source, target), one = starts(size, not field.shape), Width(8 * size, per_game=False)
        for at in range(offset, offset + field.itemsize, size * BLOCK):
            tracer.store(target.moved(at), one, tracer.load(source.moved(at), one))


def _plain_fields(dtype: np.dtype[Any], start: int = 0) -> Iterator[tuple[int, np.dtype[Any]]]:
    """All the shared numbers and runs of rows, with their offsets, so none can be forgotten."""
    if dtype.base.fields is None:
        yield start, dtype
        return
    for item in range(prod(dtype.shape)):
        for field, offset in cast(Mapping[str, tuple[Any, int]], dtype.base.fields).values():
            yield from _plain_fields(field, start + item * dtype.base.itemsize + offset)
