"""The figures of two versions side by side, with their paired differences.

Game number n is in the same replicate in every run, and replicates share no luck. So the spread of
a difference over the replicates is its error whatever the two versions share: all of their luck,
that of their first games, or none. Shared luck only makes it smaller.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from itertools import groupby
from math import isnan, nan
from typing import Literal, NamedTuple

import numpy as np

from .._base.names import fold
from .._game.tally import FIRST_CARD, USES, Tally
from .._play.bots.built_in import figures_by_lineup
from .._play.keys import Twist
from .._play.plan import Lineup, Tournament, Variant
from .._play.played import Played
from .cards import opening_lift, worth_per_copy
from .estimates import Estimate, Interval, ratio
from .facts import Contenders
from .overlaps import Overlap, Side, Version
from .pools import Layout, Pools
from .totals import PooledTallies
from .verdicts import Contest, contests

CardMeasure = Literal["opening_lift", "worth_per_copy"]
Change = Literal["narrower", "wider", "same", "unclear"]

# By their names in the summary of a run: the fields of a tally that count turns, and games.
_COUNTS = {"mean_turns": "turns", "lead_changes": "lead_changes"}
_SHARES = {"comeback_share": "comebacks", "draw_share": "draws", "timeout_share": "timeouts"}
_ALL = slice(None)


class Shift(NamedTuple):
    """One figure in both versions. Of something new, only `after` and its interval are known."""

    subject: str
    before: float
    after: float
    after_low: float
    after_high: float
    delta: float = nan
    delta_low: float = nan
    delta_high: float = nan
    moved: bool = False
    """Whether it surely differs, allowing for all the figures of its kind."""

    @property
    def is_new(self) -> bool:
        return isnan(self.before)


class Gap(NamedTuple):
    """How far the furthest character, or seat, is from a fair share in each version."""

    earlier: Contest
    later: Contest
    delta_low: float
    delta_high: float
    change: Change

    @property
    def before(self) -> float:
        return float(self.earlier.gaps[0])

    @property
    def after(self) -> float:
        return float(self.later.gaps[0])


class Contrast:
    """One strategy in one tournament. `among` is the number of contrasts that are read together."""

    def __init__(
        self, versions: Sequence[Version], played: Sequence[Played], overlap: Overlap, among: int
    ) -> None:
        self.strategy, self.tournament = overlap.strategy, overlap.after.tournament
        self.overlap, self._versions, self._among = overlap, versions, among
        shared, whole = [], []
        for version, games, side in zip(
            versions, played, (overlap.before, overlap.after), strict=True
        ):
            shared.append(Sample(version, games, side, side.shared, self.strategy))
            has_more = side.whole != side.shared
            whole.append(
                Sample(version, games, side, side.whole, self.strategy) if has_more else shared[-1]
            )
        (self.before, self.after), self.whole = shared, whole

    @property
    def is_known(self) -> bool:
        """Whether every line-up has games, as it may not in a partial run."""
        return all(sample.games_by_lineup.all() for sample in self.whole)

    @property
    def has_other_characters(self) -> bool:
        return self.whole != [self.before, self.after] or not self.overlap.is_shared

    @property
    def narrowed_cast(self) -> list[str]:
        """The characters that are judged, if a tournament seats others as well."""
        sides = self.overlap.before, self.overlap.after
        seated = (
            {name for each in side.tournament.lineups for name in each.characters} for side in sides
        )
        judged = [sample.layout.characters for sample in self.whole]
        if all(map(set.issubset, seated, judged)):
            return []
        return list({fold(name): name for names in judged for name in names}.values())

    @cached_property
    def changed_bots(self) -> list[str]:
        """Those of its line-ups that do not play alike in the two versions."""
        before, after = self._versions
        other_release = before.plan.package_version != after.plan.package_version
        return [
            name
            for name in self.after.layout.strategies
            if before.variant.bots[name].fingerprint != after.variant.bots[name].fingerprint
            or before.plan.engine_version != after.plan.engine_version
            or (other_release and self.after.has_later_play(name))
        ]

    @cached_property
    def plays_alike(self) -> bool:
        """Whether nothing that differs between the versions can reach the shared line-ups."""
        return not self.changed_bots and self.before.fingerprint == self.after.fingerprint

    @cached_property
    def characters(self) -> list[Shift]:
        """Those of the later version. A newcomer's rate is against all of that version's others."""
        shifts = self._shifts(self.before.characters, self.after.characters)
        newcomers = self.whole[1].characters
        return shifts + [
            newcomers.as_new(name)
            for name in newcomers.names
            if name not in self.after.characters.names
        ]

    @cached_property
    def seats(self) -> list[Shift]:
        return self._shifts(self.before.seats, self.after.seats)

    @cached_property
    def card_measure(self) -> CardMeasure:
        plans = (version.plan for version in self._versions)
        has_worth = all(plan.card_worth and not plan.has_old_blanks for plan in plans)
        return "worth_per_copy" if has_worth else "opening_lift"

    @cached_property
    def cards(self) -> list[Shift]:
        measure = self.card_measure
        return self._shifts(self.before.cards(measure), self.after.cards(measure))

    @cached_property
    def length(self) -> dict[str, Shift]:
        longest = max(1, self.before.longest, self.after.longest)
        return {
            shift.subject: shift
            for fields, most in ((_COUNTS, longest), (_SHARES, 1))
            for shift in self._shifts(
                self.before.means(fields, most),
                self.after.means(fields, most),
                len(_COUNTS | _SHARES),
            )
        }

    @cached_property
    def gaps(self) -> dict[Contenders, Gap]:
        """For characters and for seats, where all of them play on the same terms."""
        kinds: tuple[Contenders, ...] = ("character", "seat")
        pairs = {of: [sample.contest(of) for sample in self.whole] for of in kinds}
        return {of: self._gap(*pair) for of, pair in pairs.items() if all(c.even for c in pair)}

    def games_of(self, character: str) -> int:
        is_shared = character in self.after.characters.names
        return (self.after if is_shared else self.whole[1]).games_of(character)

    def _shifts(self, before: "_Figures", after: "_Figures", figures: int = 0) -> list[Shift]:
        earlier = {fold(name): at for at, name in enumerate(before.names)}
        comparisons = self._among * (figures or max(1, len(after.names)))
        shifts = []
        for at, name in enumerate(after.names):
            shift = after.as_new(name)
            if (was := earlier.get(fold(name))) is not None:
                old = before.estimate[[was]]
                delta = after.estimate[[at]] - old
                is_exact = self.plays_alike and delta.never_differed.item()
                low, high = (0.0 if is_exact else e.item() for e in delta.difference_interval())
                is_sure = delta.difference_interval(comparisons).excludes_zero.item()
                shift = shift._replace(
                    before=old.value.item() * after.unit,
                    delta=delta.value.item() * after.unit,
                    delta_low=low * after.unit,
                    delta_high=high * after.unit,
                    moved=is_sure and not self.plays_alike,
                )
            if not isnan(shift.after):
                shifts.append(shift)
        return shifts

    def _gap(self, earlier: Contest, later: Contest) -> Gap:
        low, high = _gap_interval(earlier.edges[0], later.edges[0], tests=2 * self._among)
        before, after = earlier.gaps.item(), later.gaps.item()
        if self.plays_alike and not self.has_other_characters:
            shifts = self.characters if later.of == "character" else self.seats
            is_exact = all(each.delta_low == each.delta_high for each in shifts)
            return Gap(earlier, later, *((0.0, 0.0) if is_exact else (low, high)), "same")
        if earlier.one_sided.item() or later.one_sided.item():
            return Gap(earlier, later, low, high, "unclear")
        # Games that nobody wins shrink every edge, which makes nothing fairer.
        unwon = before * (later.rates.value.mean() / earlier.rates.value.mean() - 1)
        tolerance = self._versions[1].plan.tolerance
        # A move counts only if it shows both with and without that allowance.
        least, most = sorted((unwon, 0))
        change: Change = "unclear"
        if high < least and after - before <= least - tolerance / 4:
            change = "narrower"
        elif low > most and after - before >= most + tolerance / 4:
            change = "wider"
        elif max(abs(low - unwon), abs(high - unwon)) <= tolerance / 2:
            change = "same"
        return Gap(earlier, later, low, high, change)


def _gap_interval(before: Estimate, after: Estimate, tests: int) -> tuple[float, float]:
    """For the largest edge after less the largest before, not knowing whose those truly are.

    Each bound needs the truly largest edge of one side against every edge of the other, with both
    signs. So those are the comparisons that must hold together.
    """
    earlier, later = (Estimate.joined([edges, -edges]) for edges in (before, after))
    comparisons = tests * max(len(earlier.value), len(later.value))
    low, high = (later[:, None] - earlier[None]).difference_interval(comparisons)
    return float(low.max(axis=0).min()), float(high.min(axis=1).max())


class _Figures(NamedTuple):
    names: list[str]
    estimate: Estimate
    interval: Interval
    unit: float = 1
    """What the estimate was divided by, so that no game adds more than 1 to it."""

    def as_new(self, name: str) -> Shift:
        at = self.names.index(name)
        value, low, high = (each[at] * self.unit for each in (self.estimate.value, *self.interval))
        return Shift(name, nan, value, low, high)


class Sample:
    """What one strategy did in some line-ups of one version."""

    def __init__(
        self, version: Version, played: Played, side: Side, lineups: Sequence[Lineup], strategy: str
    ) -> None:
        self.layout = Layout(replace(side.tournament, lineups=tuple(lineups)))
        self._variant, self._strategy = version.variant, strategy
        self._row = self.layout.strategies.index(strategy)
        excerpt = _Excerpt(played, side.tournament, lineups)
        self._totals = PooledTallies(excerpt, self.layout, [version.variant])
        self.games_by_lineup = self._totals.outcomes.games[0, :, 0]
        self.longest = self._totals.lengths.shape[-1] - 1

    @property
    def fingerprint(self) -> str:
        return self._variant.rules.only(self.layout.characters).fingerprint

    @cached_property
    def characters(self) -> _Figures:
        return self._win_rates(self.layout.against_others)

    @cached_property
    def seats(self) -> _Figures:
        return self._win_rates(self.layout.by_seat)

    @cached_property
    def plays_per_game(self) -> dict[str, float]:
        """By the folded name of each card."""
        names, totals = self._variant.rules.cards, self._totals
        uses = totals.of(self.layout.by_strategy, "actions")[0, self._row, FIRST_CARD:, USES]
        plays = ratio(uses[: len(names)], totals.games(self.layout.by_game)[0, self._row])
        return dict(zip(map(fold, names), plays.tolist(), strict=True))

    def cards(self, measure: CardMeasure) -> _Figures:
        totals = self._totals
        effects = opening_lift(totals)[1] if measure == "opening_lift" else worth_per_copy(totals)
        own = effects[0, self._row]
        return _Figures(list(self._variant.rules.cards), own, own.difference_interval())

    def means(self, fields: dict[str, str], most: int) -> _Figures:
        """Per game, of fields to which no game adds more than `most`."""
        pools, totals = self.layout.by_game, self._totals
        games = totals.of(pools, "games")
        means = (pools.rate(totals.of(pools, field) / most, games) for field in fields.values())
        own = Estimate.joined([mean[0, [self._row]] for mean in means])
        return _Figures(list(fields), own, own.rate_interval(np.array(False)), most)

    def contest(self, of: Contenders) -> Contest:
        pools = self.layout.against_others if of == "character" else self.layout.by_seat
        found = contests(of, self.layout, self._totals.win_rate(pools))
        return next(each for each in found if each.strategy == self._strategy)

    def games_of(self, character: str) -> int:
        pools = self.layout.against_others
        games = pools.total(self._totals.outcomes.games)
        return int(games[0, pools.keys.index((self._strategy, character))])

    def has_later_play(self, strategy: str) -> bool:
        """Whether a built-in bot has changed its play at such tables, under one fingerprint."""
        versions = figures_by_lineup(self._variant.bots[strategy].installed, "play_version")
        casts = {frozenset(lineup.characters) for lineup in self.layout.tournament.lineups}
        return any(
            version(self._variant.rules.only(cast), self.layout.tournament.players) > 1
            for version in versions.values()
            for cast in casts
        )

    def _win_rates(self, pools: Pools) -> _Figures:
        span = dict(pools.spans())[self._strategy]
        rates = self._totals.win_rate(pools)[0, span]
        names = [str(name) for _, name in pools.keys[span]]
        return _Figures(names, rates, rates.rate_interval(pools.single[span]))


class _Excerpt(Played):
    """The tallies of some line-ups of a tournament, as if it had no others."""

    def __init__(self, played: Played, tournament: Tournament, lineups: Sequence[Lineup]) -> None:
        self.plan, self._played, self._tournament = played.plan, played, tournament
        kept = set(lineups)
        self._places = [at for at, lineup in enumerate(tournament.lineups) if lineup in kept]

    def tallies(
        self, variant: Variant, tournament: Tournament, twist: Twist = None, lineups: slice = _ALL
    ) -> Tally:
        parts = []
        for _, neighbours in groupby(enumerate(self._places[lineups]), lambda at: at[1] - at[0]):
            places = [place for _, place in neighbours]
            run = slice(places[0], places[-1] + 1)
            parts.append(self._played.tallies(variant, self._tournament, twist, run))
        if len(parts) == 1:
            return parts[0]
        return Tally.stack([part[at] for part in parts for at in range(len(part.counts))])
