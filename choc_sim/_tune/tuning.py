"""The outcome of `tune`, as an analyst holds it."""

import textwrap

from .._files.grids import as_text, html_table, plain_html, tagged
from .._files.wording import printable
from . import tables
from .confirming import MET
from .outcome import Outcome
from .telling import caveats, grids, headline, method

_WIDTH = 80


class Tuning:
    """The rules that `tune` proposes, and how they fared on a fresh seed. Rates are fractions."""

    def __init__(self, outcome: Outcome) -> None:
        self._outcome = outcome
        self.title = outcome.task.plan.title
        self.verdict: str = outcome.confirmed.verdict
        """One of "met", "not met" and "undecided"."""
        self.met = self.verdict == MET
        """Whether the confirmation shows that every goal holds."""
        self.rules = outcome.task.space.rules(outcome.confirmed.point)
        """The best found, whether or not they meet the goals."""
        self.obstacles = outcome.obstacles
        """Unless the goals are met: which was missed, and what stood in its way."""
        self.changes = tables.changes(outcome)
        """One row per changed value."""
        self.figures = tables.figures(outcome)
        """One row per character, seat or game length that a goal bounds, before and after."""
        self.contributions = tables.contributions(outcome)
        """One row per change and figure: what that change does, given all the others."""
        self.confirmation_seed = outcome.confirmed.seed
        self.games_played = outcome.games

    def __repr__(self) -> str:
        opening, closing = (
            [textwrap.fill(printable(text), _WIDTH, break_long_words=False) for text in texts]
            for texts in self._paragraphs()
        )
        title = printable(self.title)
        return "\n\n".join([title, *opening, as_text(grids(self._outcome)), "\n".join(closing)])

    def _repr_html_(self) -> str:
        opening, closing = (tagged("p", texts) for texts in self._paragraphs())
        body = "".join(map(html_table, grids(self._outcome)))
        return plain_html(tagged("h3", [self.title]) + opening + body + closing)

    def _paragraphs(self) -> tuple[list[str], list[str]]:
        outcome = self._outcome
        return [headline(outcome), *self.obstacles], [method(outcome), *caveats(outcome)]
