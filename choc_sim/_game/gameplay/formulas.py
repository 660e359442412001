"""The arithmetic of abilities. Every result stays within ±10,000, and so within 16 bits."""

from typing import Literal, assert_never

from ..._base import limits
from ..language.effects import Operator
from ..machines.lanes import Lanes, maximum, minimum, quotient


def bounded(value: Lanes) -> Lanes:
    return minimum(maximum(value, -limits.AMOUNT), limits.AMOUNT)


def unary(operator: Literal["-", "not"], value: Lanes) -> Lanes:
    return -value if operator == "-" else -(value == 0)


def binary(operator: Operator, left: Lanes, right: Lanes) -> Lanes:
    """A flag is -1 where it holds, so its negative is the 1 or 0 that formulas use."""
    match operator:
        case "+":
            return bounded(left + right)
        case "-":
            return bounded(left - right)
        case "*":
            return bounded(left.sized(32) * right).sized(16)
        case "/":
            return _rounded_down(left, right)
        case "min":
            return minimum(left, right)
        case "max":
            return maximum(left, right)
        case "<":
            return -(left < right)
        case "<=":
            return -(left <= right)
        case "=":
            return -(left == right)
        case "!=":
            return -(left != right)
        case ">=":
            return -(left >= right)
        case ">":
            return -(left > right)
        case "and":
            return -((left != 0) & (right != 0))
        case "or":
            return -((left | right) != 0)
        case _:
            assert_never(operator)


def _rounded_down(dividend: Lanes, divisor: Lanes) -> Lanes:
    by_zero = divisor == 0
    towards_zero = quotient(dividend, divisor - by_zero)
    rest = dividend - towards_zero * divisor
    return ~by_zero & towards_zero + ((rest != 0) & ((rest ^ divisor) < 0))
