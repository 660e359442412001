"""Sentences as lines of plain text that fit any terminal."""

import textwrap

from .._base.names import printable

_WIDTH = 80


def wrapped(text: str, bullet: str = "") -> str:
    return textwrap.fill(
        printable(text),
        _WIDTH,
        initial_indent=bullet,
        subsequent_indent=" " * len(bullet),
        break_long_words=False,
        break_on_hyphens=False,
    )
