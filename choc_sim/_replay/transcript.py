"""A game as told, for the terminal and for Jupyter."""

from dataclasses import dataclass
from html import escape
from typing import Literal

from .._files.wording import printable


@dataclass(frozen=True, repr=False)
class Replay:
    """One game of a run. Print it, or leave it as the last line of a notebook cell."""

    variant: str
    tournament: str
    lineup: str
    game: int
    outcome: Literal["win", "draw", "timeout"]
    winner: int | None
    """The winning seat, from 1."""
    turns: int
    life: tuple[tuple[int, ...], ...]
    """Each seat's life at the start, then after each turn."""
    mana: tuple[tuple[int, ...], ...]
    """The same for mana."""
    _paragraphs: tuple[tuple[str, ...], ...]
    """Each is a heading and its lines."""

    def __repr__(self) -> str:
        return "\n\n".join("\n  ".join(map(printable, lines)) for lines in self._paragraphs)

    def _repr_html_(self) -> str:
        paragraphs = "".join(
            f"<p><b>{heading}</b>{''.join(f'<br>&emsp;{line}' for line in lines)}</p>"
            for heading, *lines in (map(escape, lines) for lines in self._paragraphs)
        )
        # These classes stop Jupyter from reading a "$" in a name as mathematics.
        return f'<div class="tex2jax_ignore mathjax_ignore">{paragraphs}</div>'
