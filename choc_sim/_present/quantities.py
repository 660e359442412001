"""How a figure is written beside its interval, in a table or on a chart."""

from typing import Literal

from .._base.messages import say_number, say_rate

Quantity = Literal["rate", "difference", "worth", "distance", "share", "spread"]
"""A worth is a small difference. A distance and a share have lopsided intervals, and a spread has
the range of most games in place of one."""


def with_margin(value: float, low: float, high: float, kind: Quantity = "rate") -> str:
    """From figures in points, or in turns."""
    margin = max(value - low, high - value)
    match kind:
        case "rate":
            return f"{say_rate(value / 100)} {margin_of(margin)}"
        case "difference":
            return f"{signed(value, 1)} {margin_of(margin)}"
        case "worth":
            return f"{signed(value, 2)} {margin_of(margin, 2)}"
    own, ends = {"distance": (".1f", ".1f"), "share": (".0f", ".0f"), "spread": (".1f", ".0f")}[
        kind
    ]
    return f"{say_number(value, own)} ({say_number(low, ends)}\N{EN DASH}{say_number(high, ends)})"


def margin_of(margin: float, digits: int = 1) -> str:
    """Only a figure that is known exactly shows a margin of 0."""
    return "±" + say_number(margin and max(margin, 10**-digits), f".{digits}f")


def signed(value: float, digits: int) -> str:
    """With no sign at all if it rounds to 0."""
    return say_number(value, f"{'+' if round(value, digits) else ''}z.{digits}f")
