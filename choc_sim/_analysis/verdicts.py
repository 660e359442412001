"""Who is too strong or too weak, allowing for the number of comparisons, and with what caveats."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from .._game.rules import Rules
from .._play.plan import Lineup, Plan
from .dataframes import Rows, texts
from .estimates import Estimate, Flags, Floats, Numbers
from .facts import Alliances, Approximation, Contenders, Misplay
from .pools import Layout

if TYPE_CHECKING:
    import pandas as pd

TOO_STRONG, TOO_WEAK, BALANCED, UNDECIDED = "too strong", "too weak", "balanced", "undecided"
# They choose by the plain numbers of a card, a series or a power, whatever else it does.
_MISPLAY_ABILITIES = "greedy", "hoarder", "random"


@dataclass(frozen=True)
class Contest:
    """Characters or seats set against each other, under one strategy and in every variant."""

    of: Contenders
    layout: Layout
    strategy: str
    names: list[str]
    rates: Estimate
    """Shape (variant, contender)."""
    even: bool
    """Whether all contenders play on the same terms, without which no verdict is given."""

    @property
    def players(self) -> int:
        return self.layout.tournament.players

    @cached_property
    def edges(self) -> Estimate:
        """Each win rate less the fair share."""
        return self.rates - self.rates.mean(axis=1)

    @cached_property
    def gaps(self) -> Floats:
        return np.asarray(np.abs(self.edges.value).max(axis=1))

    @cached_property
    def known(self) -> Flags:
        """The variants in which every line-up with this strategy has games."""
        return ~np.isnan(self.gaps)

    @cached_property
    def one_sided(self) -> Flags:
        """The variants in which the strategy wins, or fails to, under half as often as is usual.

        Small gaps prove nothing there: all win rates are equal if every game times out, or if
        the other bot always loses.
        """
        share, usual = self.rates.value.mean(axis=1), 1 / self.players
        return np.asarray((share < usual / 2) | (1 - share < (1 - usual) / 2))


def contests(of: Contenders, layout: Layout, rates: Estimate) -> list[Contest]:
    """One for each strategy, from rates of shape (variant, pool)."""
    if of == "character":
        pools, even = layout.against_others, layout.compares_characters
    else:
        pools, even = layout.by_seat, layout.compares_seats
    names = [str(name) for _, name in pools.keys]
    return [
        Contest(of, layout, strategy, names[span], rates[:, span], even)
        for strategy, span in pools.spans()
    ]


def mostly_won(summary: "pd.DataFrame") -> "pd.Series[bool]":
    """The rows whose gap can be ranked. Where nobody wins, all win rates are equal."""
    return summary["draw_share"] + summary["timeout_share"] <= 0.5


def reservations(plan: Plan) -> Iterator[Misplay | Alliances | Approximation]:
    """What the bots and the rules leave out, in any variant."""
    lineups = [lineup for tournament in plan.tournaments for lineup in tournament.lineups]
    misplaying = {
        name
        for variant in plan.variants
        if variant.rules.has_abilities
        for name, bot in variant.bots.items()
        if bot.strategy in _MISPLAY_ABILITIES
    }
    strategies = dict.fromkeys(name for lineup in lineups for name in lineup.strategies)
    if marked := tuple(name for name in strategies if name in misplaying):
        bots = plan.reference.bots
        experts = (name for name in bots if bots[name].strategy in ("expert", "veteran"))
        misplayed = _seatings(lineups, misplaying)
        covering = (name for name in experts if _seatings(lineups, {name}) >= misplayed)
        yield Misplay(marked, next(covering, None))
    if any(tournament.players > 2 for tournament in plan.tournaments):
        yield Alliances()
    absent = set(plan.variants[0].rules.characters).difference(
        *(each.characters for each in lineups)
    )
    notes = dict.fromkeys(note for each in plan.variants for note in approximations(each.rules))
    yield from (note for note in notes if not any(note.touches("character", n) for n in absent))


def _seatings(lineups: Sequence[Lineup], strategies: set[str]) -> set[tuple[str, ...]]:
    return {each.characters for each in lineups if strategies.intersection(each.strategies)}


def approximations(rules: Rules) -> Iterator[Approximation]:
    for owner, character in rules.characters.items():
        if character.approximate:
            yield Approximation("character", owner, character.approximate)
        for name, series in character.series.items():
            if series.approximate:
                yield Approximation("series", name, series.approximate, owner)
    for name, series in rules.series.items():
        if series.approximate:
            yield Approximation("series", name, series.approximate)
    for name, card in rules.cards.items():
        if card.approximate:
            yield Approximation("card", name, card.approximate)
    for name, token in rules.tokens.items():
        if token.approximate:
            yield Approximation("token", name, token.approximate)


class Judge:
    """Judges the contests of one kind. All of its verdicts hold together 95% of the time."""

    def __init__(self, plan: Plan, contests: Sequence[Contest]) -> None:
        self.contests, self._plan = contests, plan
        self.tolerance = plan.tolerance
        self.comparisons = max(1, sum(c.rates.value.size for c in contests if c.even))

    def verdicts(self, contest: Contest, variants: int | slice = slice(None)) -> Numbers:
        low, high = contest.edges[variants].difference_interval(self.comparisons)
        within = (low >= -self.tolerance) & (high <= self.tolerance)
        within &= ~contest.one_sided[variants, None]
        choice = np.select([low > self.tolerance, high < -self.tolerance, within], [0, 1, 2], 3)
        return texts([TOO_STRONG, TOO_WEAK, BALANCED, UNDECIDED]).take(choice)

    def rows(self, contests: Sequence[Contest]) -> Rows:
        """The verdicts on the characters of one tournament."""
        edges = Estimate.joined([contest.edges for contest in contests], axis=1)
        low, high = edges.difference_interval(self.comparisons)
        names = [name for contest in contests for name in contest.names]
        return Rows(
            ~np.isnan(edges.value) & contests[0].even,
            strategy=texts(contest.strategy for contest in contests for _ in contest.names),
            character=texts(names),
            edge=edges.value,
            edge_low=low,
            edge_high=high,
            verdict=np.concatenate([self.verdicts(contest) for contest in contests], axis=1),
            **self._notes_on(names),
        )

    def _notes_on(self, characters: list[str]) -> dict[str, Numbers]:
        """A column by (variant, character), if any character of the run has a note."""
        notes = [list(approximations(variant.rules)) for variant in self._plan.variants]
        if not any(note.of == "character" or note.owner for each in notes for note in each):
            return {}

        def cell(of_variant: list[Approximation], name: str) -> str:
            return "; ".join(each.note for each in of_variant if each.touches("character", name))

        rows = [texts(cell(each, name) for name in characters) for each in notes]
        return {"approximate": np.stack(rows)}
