"""A finding, and the way that its sentence gives figures."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

Kind = Literal[
    "assumed",
    "partial",
    "timeouts",
    "too_strong",
    "too_weak",
    "balanced",
    "undecided",
    "no_verdict",
    "cause",
    "disagreement",
    "strategies",
    "seats",
    "cards",
    "helped",
    "no_help",
    "moved",
]
MOST_NAMES = 4


@dataclass(frozen=True)
class Finding:
    """One thing that a run shows. `text` is plain text, with the users' names in it as they are."""

    kind: Kind
    text: str
    subjects: tuple[str, ...] = ()
    """The characters, seats, cards or strategies that it is about."""
    variant: str | None = None
    tournament: str | None = None
    strategy: str | None = None

    @property
    def is_caveat(self) -> bool:
        """Whether it bears on how everything else should be read."""
        return self.kind in ("assumed", "partial", "timeouts")

    def __str__(self) -> str:
        return self.text


def percent(rate: float) -> str:
    return f"{rate:.1%}"


def points(difference: float) -> str:
    """The size of a difference between rates, in percentage points."""
    size = abs(difference) * 100
    digits = f"{size:.1f}" if size >= 0.95 else f"{size:.2g}"
    return "1 point" if digits == "1.0" else f"{digits.removesuffix('.0')} points"


def quoted(variant: str) -> str:
    """A variant's name, kept in one piece if it has commas."""
    return f'"{variant}"' if "," in variant else variant


def listed(items: Iterable[str]) -> str:
    """As in "a, b and c", cut short if there are many. Empty if there are none."""
    names = list(items)
    if len(names) > MOST_NAMES + 2:
        names[MOST_NAMES:] = [f"{len(names) - MOST_NAMES} more"]
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))
