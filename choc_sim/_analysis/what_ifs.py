"""The tables that come from probes: prices, causes and exploitability."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from .._base.mistakes import dotted
from .._play.plan import Probe
from .._play.probes import owner_of
from .._play.questions import PARTS, Challenge, Exchange, Price
from .dataframes import Rows
from .estimates import Estimate
from .probed import Probed
from .totals import PooledTallies

_Records = Iterator[tuple[Any, ...]]
_POINTS = dict.fromkeys(("points", "points_low", "points_high"), float)


def prices(totals: PooledTallies) -> list[Rows]:
    columns = {"strategy": str, "character": str, "path": str, **_POINTS, "in_life": float}
    return _table(totals, totals.plan.prices, _prices, columns)


def causes(totals: PooledTallies) -> list[Rows]:
    columns = {"strategy": str, "character": str, "part": str, **_POINTS}
    return _table(totals, totals.plan.causes, _causes, columns)


def exploitability(totals: PooledTallies) -> list[Rows]:
    columns = {"strategy": str, "gain": float, "gain_low": float, "gain_high": float}
    return _table(totals, totals.plan.exploitability, _exploitability, columns)


def _table(
    totals: PooledTallies,
    is_asked: bool,
    records: Callable[[Probed], _Records],
    columns: dict[str, type],
) -> list[Rows]:
    if not is_asked:
        return [Rows.listed([], len(totals.variants), **columns)]
    probed = (Probed(totals.played, totals.layout, variant) for variant in totals.variants)
    return [Rows.listed(list(records(each)), **columns) for each in probed]


def _prices(probed: Probed) -> _Records:
    gains = {price.key: _figures(probed.gains([probe])) for price, probe in probed.asking(Price)}
    for pool, (strategy, character) in enumerate(probed.layout.without_mirrors.keys):
        of_life = gains.get(("characters", character, "start_life"))
        life, least_life, _ = (np.nan,) * 3 if of_life is None else of_life[pool]
        # A ratio to a figure that is not even known within half of itself would mislead.
        rate = life if least_life > life / 2 > 0 else np.nan
        for key in sorted(gains, key=lambda key: owner_of(key) is None):
            points, low, high = gains[key][pool]
            if owner_of(key) in (character, None) and not np.isnan(points):
                yield strategy, character, dotted(key), points, low, high, points / rate


def _causes(probed: Probed) -> _Records:
    probes: dict[tuple[str, str], list[Probe]] = defaultdict(list)
    for exchange, probe in probed.asking(Exchange):
        probes[exchange.character, exchange.part].append(probe)
    losses = {subject: _figures(-probed.gains(each)) for subject, each in probes.items()}
    measured = {(each[0].lineups[0].strategies[0], name) for (name, _), each in probes.items()}
    for pool, (strategy, character) in enumerate(probed.layout.without_mirrors.keys):
        if probed.plan.outliers_only and (strategy, character) not in measured:
            continue
        for part in PARTS:
            # A part that all the characters share is known to give no edge.
            figures = losses[character, part][pool] if (character, part) in losses else [0] * 3
            if not np.isnan(figures[0]):
                yield strategy, character, part, *figures


def _exploitability(probed: Probed) -> _Records:
    """Over all seats, the challenged bot wins the fair share of the games that anybody wins."""
    probes = {challenge.seat: probe for challenge, probe in probed.asking(Challenge)}
    if not probes:
        return
    usual, seats = probed.wins(probes[None]), range(probed.layout.tournament.players)
    challenged = [[counts[:, seat] for counts in probed.wins(probes[seat])] for seat in seats]
    wins, games = np.stack(challenged, axis=2)
    if usual.games.any() and (games == usual.games).all() and (games == games[0]).all():
        with_challenger, without = (
            Estimate.of_rate(each.sum(axis=(0, 1)), games.sum(axis=(0, 1)), np.array(len(seats)))
            for each in (wins, usual.wins)
        )
        yield probes[None].lineups[0].strategies[0], *_figures(with_challenger - without)


def _figures(difference: Estimate) -> Any:
    """Its value and the ends of its interval, along a last axis."""
    return np.stack([difference.value + 0.0, *difference.difference_interval()], axis=-1)
