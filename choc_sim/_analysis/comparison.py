"""Whether a second version of the game helped, and the tables that show it."""

from collections.abc import Iterable, Iterator, Sequence
from math import nan
from typing import Any, Literal, NamedTuple

import pandas as pd

from .._base.errors import InputError
from .._base.messages import say
from .._base.names import fold, printable
from .._game.description.differences import Difference, differences
from .._play.played import Played
from .contrasts import Contrast, Shift
from .facts import Contenders
from .overlaps import Overlap, Version
from .pools import Layout
from .ranking import strongest_first
from .skill import bouts, much_weaker
from .totals import PooledTallies
from .verdicts import Judge

Verdict = Literal["helped", "hurt", "mixed", "no change", "undecided"]
Aspect = Literal["timeouts", "character", "seat"]

_MANY_MORE_TIMEOUTS = 0.05
_HIDDEN = 0.25
"""A gap that moves by less than this share of the other's opposite move is taken as its effect."""
_SHARED_COLUMNS = ["variant", "compared_to", "tournament", "players", "strategy"]
_DELTAS = ["delta", "delta_low", "delta_high", "moved"]
_RATES = ["win_rate_before", "win_rate", "ci_low", "ci_high", *_DELTAS]
_FIGURES = ["before", "after", "after_low", "after_high", *_DELTAS]


class Standing(NamedTuple):
    """A character or a seat of the later version, among all of that version's others."""

    rate: float
    edge: float
    verdict: str


class Outcome(NamedTuple):
    """What the later version did under one strategy in one tournament."""

    contrast: Contrast
    gains: list[Aspect]
    losses: list[Aspect]
    standings: dict[Contenders, dict[str, Standing]]

    @property
    def verdict(self) -> Verdict:
        if self.gains:
            return "mixed" if self.losses else "helped"
        if self.losses:
            return "hurt"
        changes = [gap.change for gap in self.contrast.gaps.values()]
        return "no change" if self.is_untouched or changes[:1] == ["same"] else "undecided"

    @property
    def is_untouched(self) -> bool:
        return self.contrast.plays_alike and not self.contrast.has_other_characters


class Compared:
    def __init__(
        self, versions: Sequence[Version], played: Sequence[Played], overlaps: Sequence[Overlap]
    ) -> None:
        self.before, self.after = versions
        self.unfinished = [
            version.name for version, games in zip(versions, played, strict=True) if games.partial
        ]
        every = (Contrast(versions, played, overlap, len(overlaps)) for overlap in overlaps)
        if not (contrasts := [contrast for contrast in every if contrast.is_known]):
            message = say(
                "{version} is unfinished, and some of its line-ups have no games yet. "
                "Run its experiment again to carry on, and then compare.",
                version=self.unfinished[0],
            )
            raise InputError(printable(message))
        self.games = sum(int(s.games_by_lineup.sum()) for c in contrasts for s in c.whole)
        self.differences = [
            *differences(self.before.variant.rules, self.after.variant.rules),
            *self._of_bots(dict.fromkeys(b for each in contrasts for b in each.changed_bots)),
        ]
        self.outcomes = list(self._judged(contrasts))
        """In the order of the later version's tournaments."""
        variant, layouts = self.after.variant, list(map(Layout, self.after.plan.tournaments))
        strategies = strongest_first(played[1], layouts, variant)
        met = [
            bout
            for layout in layouts
            if layout.compares_strategies
            for bout in bouts(PooledTallies(played[1], layout, [variant]), 0)
        ]
        self.weak = much_weaker(variant, strategies, met)
        self.ranked = self._ranked(strategies)
        """The outcomes, starting with the one that the answer rests on."""

    def tables(self) -> dict[str, pd.DataFrame]:
        """docs/compare.md has the columns."""
        gaps = ["between", "gap_before", "gap", "delta", "delta_low", "delta_high", "change"]
        plays = ["plays_per_game_before", "plays_per_game"]
        tables = {
            "balance": (_gaps, gaps),
            "characters": (_characters, ["character", "games", *_RATES, "edge", "verdict"]),
            "seats": (_seats, ["seat", *_RATES, "edge", "verdict"]),
            "cards": (_cards, ["card", "measure", *_FIGURES, *plays]),
            "length": (_length, ["measure", *_FIGURES]),
        }
        return {
            name: pd.DataFrame(
                [(*self._labels(each), *row) for each in self.outcomes for row in rows(each)],
                columns=[*_SHARED_COLUMNS, *columns],
            )
            for name, (rows, columns) in tables.items()
        }

    def _labels(self, outcome: Outcome) -> tuple[Any, ...]:
        tournament, strategy = outcome.contrast.tournament, outcome.contrast.strategy
        return self.after.name, self.before.name, tournament.name, tournament.players, strategy

    def _of_bots(self, names: Iterable[str]) -> Iterator[Difference]:
        for name in names:
            old, new = (
                {"strategy": bot.strategy, **bot.parameters}
                for bot in (self.before.variant.bots[name], self.after.variant.bots[name])
            )
            for key in old | new:
                if old.get(key) != new.get(key):
                    yield Difference(("bots", name, key), old.get(key), new.get(key))

    def _judged(self, contrasts: Sequence[Contrast]) -> Iterator[Outcome]:
        plan = self.after.plan
        gaps = [gap for contrast in contrasts for gap in contrast.gaps.values()]
        judges = {
            of: Judge(plan, [gap.later for gap in gaps if gap.later.of == of])
            for of in ("character", "seat")
        }
        for contrast in contrasts:
            standings = {}
            for of, (_, later, *_) in contrast.gaps.items():
                columns = later.rates.value[0], later.edges.value[0], judges[of].verdicts(later, 0)
                standings[of] = dict(zip(later.names, map(Standing, *columns), strict=True))
            yield Outcome(contrast, *_gains_and_losses(contrast, plan.tolerance), standings)

    def _ranked(self, strategies: list[str]) -> list[Outcome]:
        """The strongest bot leads, unless it lacks games and one not much weaker has enough."""

        def order(outcome: Outcome) -> tuple[int, ...]:
            contrast = outcome.contrast
            is_still = not (contrast.has_other_characters or contrast.length["mean_turns"].delta)
            return (
                outcome.is_untouched or is_still,
                "character" not in contrast.gaps,
                not contrast.gaps,
                bool(contrast.changed_bots),
                contrast.after.layout.mixed,
                strategies.index(contrast.strategy),
            )

        ranked = sorted(self.outcomes, key=order)
        for outcome in ranked:
            is_peer = order(outcome)[:-1] == order(ranked[0])[:-1]
            is_sound = outcome.contrast.strategy not in self.weak
            if is_peer and is_sound and not _lacks_games(outcome, self.after.plan.tolerance):
                return sorted(ranked, key=lambda each: each is not outcome)
        return ranked


def _gains_and_losses(contrast: Contrast, tolerance: float) -> tuple[list[Aspect], list[Aspect]]:
    gains: list[Aspect] = []
    losses: list[Aspect] = []
    timeouts = contrast.length["timeout_share"]
    if timeouts.moved and abs(timeouts.delta) >= _MANY_MORE_TIMEOUTS:
        if timeouts.delta > 0:
            return [], ["timeouts"]
        gains.append("timeouts")
    moves: dict[Aspect, float] = {
        of: gap.after - gap.before
        for of, gap in contrast.gaps.items()
        if gap.change in ("narrower", "wider")
        and (of == next(iter(contrast.gaps)) or max(gap.before, gap.after) > tolerance)
    }
    for aspect, move in moves.items():
        # Lopsided characters hide an unfair seat, and the reverse. That is no gain or loss.
        if not any(
            move * other < 0 and abs(move) < _HIDDEN * abs(other) for other in moves.values()
        ):
            (gains if move < 0 else losses).append(aspect)
    return gains, losses


def _lacks_games(outcome: Outcome, tolerance: float) -> bool:
    return outcome.verdict == "undecided" and any(
        gap.delta_high - gap.delta_low > 4 * tolerance
        and not gap.later.edges.rests_on_learning.all()
        for gap in outcome.contrast.gaps.values()
    )


_Rows = Iterator[tuple[Any, ...]]


def _gaps(outcome: Outcome) -> _Rows:
    for of, gap in outcome.contrast.gaps.items():
        delta = 0.0 if gap.delta_low == gap.delta_high else gap.after - gap.before
        yield f"{of}s", gap.before, gap.after, delta, gap.delta_low, gap.delta_high, gap.change


def _characters(outcome: Outcome) -> _Rows:
    for shift in outcome.contrast.characters:
        games = outcome.contrast.games_of(shift.subject)
        yield shift.subject, games, *_figures(shift), *_standing(outcome, "character", shift)


def _seats(outcome: Outcome) -> _Rows:
    for shift in outcome.contrast.seats:
        yield int(shift.subject), *_figures(shift), *_standing(outcome, "seat", shift)


def _cards(outcome: Outcome) -> _Rows:
    contrast = outcome.contrast
    for shift in contrast.cards:
        samples = contrast.before, contrast.after
        plays = (sample.plays_per_game.get(fold(shift.subject), nan) for sample in samples)
        yield shift.subject, contrast.card_measure, *_figures(shift), *plays


def _length(outcome: Outcome) -> _Rows:
    return ((name, *_figures(shift)) for name, shift in outcome.contrast.length.items())


def _figures(shift: Shift) -> tuple[Any, ...]:
    direction = "up" if shift.delta > 0 else "down"
    return *shift[1:-1], "new" if shift.is_new else direction if shift.moved else ""


def _standing(outcome: Outcome, of: Contenders, shift: Shift) -> tuple[float, str]:
    standing = outcome.standings.get(of, {}).get(shift.subject)
    return (standing.edge, standing.verdict) if standing else (nan, "")
