"""Every operation means the same in the interpreter and in machine code, on any processor."""

from itertools import product

import numpy as np
import pytest

from choc_sim._engine.compiler import Function, Program
from choc_sim._game.gameplay import formulas
from choc_sim._game.machines import lanes
from choc_sim._game.machines.interpreter import Interpreter
from choc_sim._game.machines.lanes import BLOCK, PAGE, Address, Width
from choc_sim._game.machines.records import Total, fill_lookups
from tests.engine.processors import RUNNABLE
from tests.referee.abilities import OPERATORS, within

ROW = 8 * BLOCK
"""Bytes: room for the widest lanes."""


@pytest.fixture(params=[name for name in RUNNABLE if name != "no vector unit"])
def processor(request):
    """Without vectors the trace is that of SSE2, and is slow to compile. Only floats differ."""
    return RUNNABLE[request.param]


def on_both_machines(processor, routine, bits, *operands, table=(0,), interpreted=16):
    """Shape (results, games): what `routine(machine, *operands)` yields, which both must agree on.

    The interpreter, being slow, takes only the first blocks.
    """
    games = len(operands[0])
    blocks = -(-games // BLOCK)
    given = np.array([np.resize(each, (blocks, BLOCK)) for each in operands], f"i{bits // 8}")
    given, table = np.ascontiguousarray(given.swapaxes(0, 1)), np.array(table, np.uint8)

    def carry_out(machine):
        rows = (Address("given", at * bits // 8 * BLOCK) for at in range(len(operands)))
        results = list(routine(machine, *(machine.load(row, Width(bits)) for row in rows)))
        for at, result in enumerate(results):
            machine.store(Address("out", at * ROW), Width(64), result.sized(64))
        return len(results)

    tracer = processor.tracer()
    results = carry_out(tracer)
    out, sums = np.zeros((blocks, results, BLOCK), int), np.zeros((blocks, Total.PARTS), int)
    own = {"given": given, "out": out, "sum": sums}
    memories = {name: memory[0].nbytes for name, memory in own.items()} | {"table": 0}
    code = Program(processor, {"routine": Function(tracer.code, memories)}).load()["routine"]
    order = np.arange(blocks)
    code(order.ctypes.data, blocks, *(each.ctypes.data for each in (*own.values(), table)))

    for block in range(min(blocks, interpreted)):
        twin = {"given": given[block], "out": out[block] * 0, "sum": sums[block] * 0}
        flat = {name: memory.ravel() for name, memory in (twin | {"table": table}).items()}
        carry_out(Interpreter(BLOCK, flat))
        assert twin["out"].tolist() == out[block].tolist()
        assert twin["sum"].sum() == sums[block].sum()
    return out.swapaxes(0, 1).reshape(results, -1)[:, :games], sums.sum(axis=1)


def pairs_of_edges(bits):
    half = 2 ** (bits - 1)
    edges = [-half, 1 - half, -100, -2, -1, 0, 1, 2, 100, half // 2, half - 2, half - 1]
    return zip(*product(edges, repeat=2), strict=True)


def wrapped(number, bits):
    return (number + 2 ** (bits - 1)) % 2**bits - 2 ** (bits - 1)


@pytest.mark.parametrize("bits", [8, 16, 32, 64])
def test_operations_agree_with_python_at_the_edges_of_each_width(processor, bits):
    alike = [
        lambda a, b: a + b,
        lambda a, b: a - b,
        lambda a, b: a * b,
        lambda a, b: a & b,
        lambda a, b: a | b,
        lambda a, b: a ^ b,
        lambda a, b: 5 - a * 3 + ~b,
        lambda a, b: -a << (b & 7),
    ]
    comparisons = [OPERATORS[sign] for sign in ("<", "<=", "=", "!=", ">=", ">")]
    meanings = {operation: operation for operation in alike}
    meanings |= {test: lambda a, b, test=test: -test(a, b) for test in comparisons}
    meanings |= {
        lanes.minimum: min,
        lanes.maximum: max,
        lambda a, b: a >> (b & 7): lambda a, b: a % 2**bits >> (b & 7),
        lambda a, b: a >= 2: lambda a, b: -(a >= 2),
        lambda a, b: lanes.where(a > 0, b, a): lambda a, b: b if a > 0 else a,
        lambda a, b: (a > b).sized(8) & a: lambda a, b: a * (a > b),
        lambda a, b: a.lowest(8): lambda a, b: wrapped(a, 8),
        lambda a, b: a.sized(8): lambda a, b: within(-128, a, 127),
        lambda a, b: a.lowest(16): lambda a, b: wrapped(a, 16),
        lambda a, b: a.sized(16): lambda a, b: within(-(2**15), a, 2**15 - 1),
    }
    if bits == 16:
        meanings[lanes.high_product] = lambda a, b: (a % 2**16) * (b % 2**16) >> 16
    first, second = pairs_of_edges(bits)
    results, _ = on_both_machines(
        processor, lambda machine, a, b: (each(a, b) for each in meanings), bits, first, second
    )
    assert results.tolist() == [
        [wrapped(meaning(*pair), bits) for pair in zip(first, second, strict=True)]
        for meaning in meanings.values()
    ]


def test_formulas_are_worked_out_as_the_referee_does(processor):
    signs = [sign for sign in OPERATORS if sign not in ("==", "not")]
    edges = [0, 1, 2, 3, 7, 100, 181, 182, 256, 9_999, 10_000]
    pairs = list(product({*edges, *(-edge for edge in edges)}, repeat=2))

    def routine(machine, a, b):
        yield from (formulas.binary(sign, a, b) for sign in signs)
        yield from (formulas.unary(sign, a) for sign in ("-", "not"))

    results, _ = on_both_machines(processor, routine, 16, *zip(*pairs, strict=True))
    assert results.T.tolist() == [
        [*(within(-10_000, OPERATORS[sign](a, b), 10_000) for sign in signs), -a, int(not a)]
        for a, b in pairs
    ]


@pytest.mark.parametrize("processor", RUNNABLE, indirect=True)
def test_division_is_exact_on_both_sides_of_a_multiple(processor):
    rng = np.random.default_rng(0)
    divisors = np.tile(np.r_[1:10_001, -10_000:0], 3)
    largest = (4_000_000 - 1) // abs(divisors)
    times = np.where(rng.random(len(divisors)) < 0.5, largest, rng.integers(-largest, largest))
    dividends = times * divisors + np.repeat([-1, 0, 1], 20_000)
    [results], _ = on_both_machines(
        processor, lambda machine, a, b: [lanes.quotient(a, b)], 32, dividends, divisors
    )
    exact = abs(dividends) // abs(divisors) * np.sign(dividends * divisors)
    assert np.array_equal(results, exact)


@pytest.mark.parametrize(
    ("pages", "bits"), [([1], 8), ([1, 1, 1, 1], 8), ([1], 16), ([0, 1, 1], 16), ([1, 0, 1, 0], 16)]
)
def test_each_game_looks_up_its_own_entry(processor, pages, bits):
    rng = np.random.default_rng(0)
    entries = rng.integers(-(2 ** (bits - 1)), 2 ** (bits - 1), len(pages) * PAGE)
    entries *= np.repeat(pages, PAGE)
    table = np.zeros((len(pages), bits // 8, PAGE), np.uint8)
    fill_lookups(table, entries)
    indices = rng.permutation([-128, -121, -1, *range(len(entries))] * 2)

    def routine(machine, index):
        yield machine.look_up(Address("table", 0), list(map(bool, pages)), bits, index)

    [results], _ = on_both_machines(processor, routine, 8, indices, table=table)
    assert results.tolist() == [entries[index] if index >= 0 else 0 for index in indices]


@pytest.mark.parametrize("bits", [8, 16])
def test_sums_loops_and_branches_take_in_every_game(processor, bits):
    most = 2 ** (bits - 1) - 1
    amounts = np.array([[most] * BLOCK, [0] * BLOCK, range(BLOCK), [0] * (BLOCK - 1) + [most]])

    def routine(machine, amount):
        for counted in (amount, amount > 5, (amount > 5) & ~((amount > 9) & 0)):
            machine.add_up(Address("sum", 0), counted)
        left, halvings = machine.variable(amount), machine.variable(amount & 0)
        for _ in machine.repeat_while(lambda: left.get() > 0):
            halvings.set(halvings.get() - (left.get() > 0))
            left.set(left.get() >> 1)
        taken, places = machine.variable(machine.number(0)), machine.variable(machine.number(0))
        with machine.only_if(amount == most):
            taken.set(1)
        for place in machine.members(machine.most(amount) | -(2**63)):
            places.set(places.get() + place)
        return halvings.get(), taken.get(), places.get(), machine.any(amount > 5)

    results, sums = on_both_machines(processor, routine, bits, amounts.ravel())
    halvings, taken, places, anywhere = results.reshape(len(results), -1, BLOCK)
    assert sums.tolist() == (amounts + 2 * (amounts > 5)).sum(axis=1).tolist()
    assert halvings.ravel().tolist() == [each.bit_length() for each in amounts.ravel().tolist()]
    assert taken[:, 0].tolist() == [1, 0, 0, 1]
    assert (places[:, 0] - 63).tolist() == [sum(range(ones)) for ones in (bits - 1, 0, 5, bits - 1)]
    assert anywhere[:, 0].tolist() == [-1, 0, -1, -1]
