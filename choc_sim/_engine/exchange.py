"""The routines between waiting games and a strategy: they fill its view, and take its answers.

Those that fill a view write rows of 32-bit numbers, of `length` blocks each.
"""

from collections.abc import Callable
from functools import partial

from .._game.gameplay.actions import Tabletop
from .._game.gameplay.answers import is_legal
from .._game.machines.lanes import BLOCK, Address, Lanes, Operand, Width
from .job import Job, strategy_key
from .tracer import Tracer

ANSWER_BITS = 8, 32, 64


def routines() -> dict[str, tuple[Callable[[Tabletop, Tracer], None], list[str]]]:
    """By name, each with the names of the numbers that it takes."""
    rows = ["length", "start", "rows", "apart"]
    return {
        **{f"read{bits}": (partial(_read, bits), rows) for bits in (8, 16, 32)},
        **{f"answer{bits}": (partial(_answer, bits), ["aims"]) for bits in ANSWER_BITS},
        "hand": (_hand, ["length"]),
        "unseen": (_unseen, ["length"]),
        "random": (_random, ["site", "draw"]),
        "refuse": (_refuse, ["aims"]),
    }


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
    job, games = Job(table.games.place("job")), table.games.state.game.sized(64)
    key = strategy_key(job, games, tracer.argument("site") + tracer.argument("draw"))
    _write(tracer, (key >> 33).lowest(32))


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
