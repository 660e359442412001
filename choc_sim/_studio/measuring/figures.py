"""A league's games as the page shows them. Every interval and verdict is the analysis' own."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from typing import Any, NamedTuple

import numpy as np

from ..._analysis.cards import opening_lift
from ..._analysis.estimates import Estimate, Interval
from ..._analysis.facts import Contenders
from ..._analysis.pools import Layout, LineupSeat, Pools
from ..._analysis.probed import Probed
from ..._analysis.totals import totals_of
from ..._analysis.verdicts import Judge, contests
from ..._base import limits
from ..._game.saving.renaming import Renamed
from ..._play.played import Played
from ..._play.probes import owner_of
from ..._play.questions import Price

Row = dict[str, Any]

# The lengths that are drawn leave out this share of the games at each end.
_RARE_LENGTHS = 0.002


class _Figures(NamedTuple):
    subjects: Sequence[Any]
    estimate: Estimate
    interval: Interval


def figures_of(now: Played, saved: Played | None, renamed: Renamed) -> dict[str, Any]:
    """`renamed` tells which things of the saved rules these are."""
    own, earlier = _Measured(now), _Measured(saved) if saved else None

    def rows(figures: Callable[[_Measured], _Figures], table: str = "") -> list[Row]:
        return _rows(figures(own), _renamed(figures(earlier), table, renamed) if earlier else None)

    characters = _judged(rows(_Measured.characters, "characters"), own.verdicts("character"))
    seats = _judged(rows(_Measured.seats), own.verdicts("seat"))
    [turns] = rows(_Measured.turns)
    return {
        "games": now.games_played,
        "margin": max(
            max(row["high"] - row["value"], row["value"] - row["low"]) for row in characters + seats
        ),
        "learningMargin": own.characters().estimate.learning_margin().max().item(),
        "fairShare": own.characters().estimate.value.mean().item(),
        "tolerance": now.plan.tolerance,
        "characters": characters,
        "seats": seats,
        "matchups": rows(_Measured.matchups, "characters"),
        "cards": rows(_Measured.cards, "cards"),
        "turns": _times(turns, limits.TURNS),
        "lengths": own.lengths(),
        "timeouts": (own.totals.outcomes.timeouts.sum() / own.totals.outcomes.games.sum()).item(),
    }


def gains_of(played: Played) -> list[Row]:
    """What the plan's one probe gains its owner; or each character, if the number is common."""
    plan = played.plan
    layout, [probe] = Layout(plan.tournaments[0]), plan.probes
    assert isinstance(probe.question, Price)
    names = layout.without_mirrors.labels(1).tolist()
    shown = [name for name in names if owner_of(probe.question.key) in (name, None)]
    gains = Probed(played, layout, plan.reference).gains([probe])[list(map(names.index, shown))]
    return [{"subject": name} | gain for name, gain in zip(shown, _differences(gains), strict=True)]


class _Measured:
    def __init__(self, played: Played) -> None:
        self._plan, self._layout = played.plan, Layout(played.plan.tournaments[0])
        [self.totals] = totals_of(played, self._layout)

    def characters(self) -> _Figures:
        return self._rates(self._layout.against_others)

    def seats(self) -> _Figures:
        return self._rates(self._layout.by_seat)

    def matchups(self) -> _Figures:
        """Each character, by the one that it attacks first."""
        lineups, members = self._layout.tournament.lineups, defaultdict[Any, list[LineupSeat]](list)
        for seat in self._layout.seats:
            cast = lineups[seat.lineup].characters
            members[seat.strategy, (seat.character, cast[(seat.position + 1) % len(cast)])].append(
                seat
            )
        pools = Pools(lineups, members)
        figures, rates = self._rates(pools), self.totals.win_rate(pools)
        return figures._replace(estimate=self.totals.with_learning(rates, pools, "character")[0])

    def cards(self) -> _Figures:
        """What each adds to the win rate when it is in the opening hand."""
        lift, names = opening_lift(self.totals)[1][0, 0], list(self._plan.reference.rules.cards)
        dealt = np.flatnonzero(~np.isnan(lift.value))
        return _Figures([names[at] for at in dealt], lift[dealt], lift[dealt].difference_interval())

    def turns(self) -> _Figures:
        """As a share of the longest game that there can be, since an `Estimate` is at most 1."""
        pools = self._layout.by_game
        mean = pools.rate(self.totals.of(pools, "turns"), self.totals.of(pools, "games"))[0]
        share = mean.times(1 / limits.TURNS)
        return _Figures(["turns"], share, share.difference_interval())

    def lengths(self) -> list[tuple[int, float]]:
        """The share of the games that lasts each number of turns."""
        shares = self.totals.lengths[0, 0] / self.totals.lengths[0, 0].sum()
        first, last = shares.cumsum().searchsorted([_RARE_LENGTHS, 1 - _RARE_LENGTHS])
        return list(enumerate(shares.tolist()))[first : last + 1]

    def verdicts(self, of: Contenders) -> list[str | None]:
        pools = self._layout.against_others if of == "character" else self._layout.by_seat
        [contest] = contests(of, self._layout, self.totals.win_rate(pools))
        verdicts = Judge(self._plan, [contest]).verdicts(contest, 0)
        return [verdict if contest.even else None for verdict in verdicts]

    def _rates(self, pools: Pools) -> _Figures:
        rates = self.totals.win_rate(pools)[0]
        return _Figures([key[1] for key in pools.keys], rates, rates.rate_interval(pools.single))


def _renamed(figures: _Figures, table: str, renamed: Renamed) -> _Figures:
    """A thing that was removed, and whose name another has taken, is compared to nothing."""
    taken = {name for (of, _), name in renamed.items() if of == table}

    def today(subject: Any) -> Hashable:
        if isinstance(subject, tuple):
            return tuple(map(today, subject))
        return renamed.get((table, subject), None if subject in taken else subject)

    return figures._replace(subjects=list(map(today, figures.subjects)))


def _rows(now: _Figures, saved: _Figures | None) -> list[Row]:
    columns = now.subjects, now.estimate.value.tolist(), *(end.tolist() for end in now.interval)
    rows = [
        dict(zip(("subject", "value", "low", "high"), row, strict=True))
        for row in zip(*columns, strict=True)
    ]
    positions = {subject: at for at, subject in enumerate(saved.subjects if saved else ())}
    common = [at for at, subject in enumerate(now.subjects) if subject in positions]
    if saved and common:
        changes = (
            now.estimate[common] - saved.estimate[[positions[now.subjects[at]] for at in common]]
        )
        for at, change, is_nil in zip(
            common, _differences(changes), changes.never_differed, strict=True
        ):
            rows[at]["change"] = None if is_nil else change
    return rows


def _differences(estimate: Estimate) -> list[Row]:
    """Those that are called sure all hold together 95% of the time."""
    interval = estimate.difference_interval(len(estimate.value))
    columns = (each.tolist() for each in (estimate.value, *interval, interval.excludes_zero))
    return [
        dict(zip(("value", "low", "high", "isSure"), row, strict=True))
        for row in zip(*columns, strict=True)
    ]


def _judged(rows: list[Row], verdicts: Sequence[str | None]) -> list[Row]:
    return [row | {"verdict": verdict} for row, verdict in zip(rows, verdicts, strict=True)]


def _times(row: Row, factor: float) -> Row:
    scaled = row | {key: row[key] * factor for key in ("value", "low", "high")}
    return scaled | {"change": _times(row["change"], factor)} if row.get("change") else scaled
