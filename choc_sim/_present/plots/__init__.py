"""The figures of a run: each is written once, and serves both the report and `results.plot`."""

from .across_variants import AcrossVariants
from .answer import TheAnswer
from .one_variant import OneVariant
from .what_ifs import WhatIfs


class Plots(TheAnswer, AcrossVariants, OneVariant, WhatIfs):
    """Each plot draws on `ax`, or else on a new figure, and returns the axes.

    `variant`, `tournament` and `strategy` choose the games. By default they are the reference
    variant, and the strongest strategy in the first tournament that has something to show.
    """

    def __repr__(self) -> str:
        return f"<Plots: {', '.join(name for name in dir(self) if not name.startswith('_'))}>"
