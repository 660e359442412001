"""What an ability means, as typed data. Kinds of card, payouts and faces take the same form.

A step holds no number and no name: a number is a position in `Effect.numbers`, and a token a
position in `Rules.tokens`. So effects that differ only in their numbers share machine code.
"""

from dataclasses import dataclass
from typing import Literal, TypeAlias

Moment = Literal["setup", "turn_start", "attack", "defend", "fall", "hurt", "turn_end"]
Operator = Literal["+", "-", "*", "/", "min", "max", "<", "<=", "=", "!=", ">=", ">", "and", "or"]
Who = Literal["owner", "foe", "others"]


@dataclass(frozen=True)
class Token:
    position: int


Stock: TypeAlias = Literal["life", "mana", "cards"] | Token
"""What a player holds some of."""


@dataclass(frozen=True)
class Number:
    position: int


@dataclass(frozen=True)
class Held:
    stock: Stock
    who: Literal["owner", "foe"] = "owner"


@dataclass(frozen=True)
class Fact:
    name: Literal[
        "pool",
        "turn",
        "seat",
        "players",
        "dice_damage",
        "card_damage",
        "incoming",
        "lost",
        "stopped",
        "die",
    ]


@dataclass(frozen=True)
class Throw:
    dice: int


@dataclass(frozen=True)
class Unary:
    operator: Literal["-", "not"]
    operand: "Formula"


@dataclass(frozen=True)
class Binary:
    operator: Operator
    left: "Formula"
    right: "Formula"


Formula: TypeAlias = Number | Held | Fact | Throw | Unary | Binary


@dataclass(frozen=True)
class Gain:
    amount: Formula
    stock: Stock
    who: Who = "owner"


@dataclass(frozen=True)
class Lose:
    amount: Formula
    stock: Stock
    who: Who = "owner"


@dataclass(frozen=True)
class Steal:
    amount: Formula
    stock: Literal["mana"] | Token


@dataclass(frozen=True)
class Deal:
    amount: Formula


@dataclass(frozen=True)
class Pierce:
    amount: Formula


@dataclass(frozen=True)
class Block:
    amount: Formula


@dataclass(frozen=True)
class Prevent:
    amount: Formula


@dataclass(frozen=True)
class GainRolls:
    amount: Formula


@dataclass(frozen=True)
class LoseRolls:
    amount: Formula


@dataclass(frozen=True)
class GainWilds:
    amount: Formula


@dataclass(frozen=True)
class Skip:
    pass


Action: TypeAlias = (
    Gain | Lose | Steal | Deal | Pierce | Block | Prevent | GainRolls | LoseRolls | GainWilds | Skip
)


@dataclass(frozen=True)
class Step:
    actions: tuple[Action, ...]
    condition: Formula | None = None
    optional: bool = False
    """Whether it is a `may`, left to the owner's strategy."""
    otherwise: tuple[Action, ...] = ()


@dataclass(frozen=True)
class Effect:
    steps: tuple[Step, ...] = ()
    numbers: tuple[int, ...] = ()
    """In the order written."""
