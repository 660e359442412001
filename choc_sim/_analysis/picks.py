"""What players would pick if each chose a character blind: the equilibrium of the duels."""

from functools import cache

import numpy as np

from .dataframes import Rows, texts
from .estimates import ERROR_RATE, Estimate, Floats, Numbers
from .totals import PooledTallies

_RESAMPLES = 199
_TAIL = round((_RESAMPLES + 1) * ERROR_RATE / 2)
# Entries of a tableau that are nearer to 0 than this are rounding errors.
_TINY = 1e-11
_DECIMALS = 9


def picks(totals: PooledTallies) -> Rows:
    layout = totals.layout
    if layout.tournament.players != 2 or layout.mixed or not layout.compares_characters:
        rates = dict.fromkeys(("pick_rate", "pick_low", "pick_high"), float)
        names = {"strategy": str, "character": str}
        columns = names | rates | {"best_counter": str, "dominated_by": str}
        return Rows.listed([], len(totals.variants), **columns)
    edges, count = duel_edges(totals), len(layout.characters)
    others = ~np.eye(count, dtype=bool)
    known = ~np.isnan(edges.value.sum(axis=(-1, -2)))
    value = np.nan_to_num(edges.value)
    deviations = np.nan_to_num(edges.standard_error()) * others
    resampled = value[..., None, :, :] + deviations[..., None, :, :] * _noise(count)
    rate, spread = equilibria(value), np.sort(equilibria(resampled), axis=-2)
    names_or_none = texts([*layout.characters, ""])
    return Rows(
        np.broadcast_to(known[..., None], rate.shape),
        strategy=texts(layout.strategies)[:, None],
        character=texts(layout.characters),
        pick_rate=rate,
        pick_low=np.minimum(spread[..., _TAIL - 1, :], rate),
        pick_high=np.maximum(spread[..., -_TAIL, :], rate),
        best_counter=names_or_none[np.where(others, value, np.inf).argmin(axis=-1)],
        dominated_by=names_or_none[_dominators(edges)],
    )


def duel_edges(totals: PooledTallies) -> Estimate:
    """Half of what a character wins more than its opponent: (variant, strategy, one, other)."""
    layout, pools = totals.layout, totals.layout.by_duel
    places = {key: place for place, key in enumerate(pools.keys)}
    names = layout.characters
    # Against itself, a character has no edge. Any pool less itself gives that.
    grid = np.array(
        [
            [[places[bot, one, other] if one != other else 0 for other in names] for one in names]
            for bot in layout.strategies
        ]
    )
    rates = totals.with_learning(totals.win_rate(pools), pools, "character")
    edges = (rates[:, grid] - rates[:, grid.swapaxes(1, 2)]).times(0.5)
    # What learning gives to one it takes from the other, so the two do not average out.
    return edges.with_learning(2 * edges.learning)


def equilibria(edges: Floats) -> Floats:
    """For each square matrix, a mix of its rows that no column beats.

    It is the simplex method on all the matrices at once. A library's would take a millisecond for
    each, where a sweep has 200,000, and would not give the same digits on every CPU.
    """
    count = edges.shape[-1]
    matrices = edges.reshape(-1, count, count)
    scale = np.abs(matrices).max(axis=(1, 2), keepdims=True)
    tableaux = np.ones((len(matrices), count + 1, count + 1))
    tableaux[:, :count, :count] = matrices / np.where(scale, scale, 1) + 2
    tableaux[:, count] = [*[-1] * count, 0]
    # What stands for each row and column: a character's share, or else `count` and up for a slack.
    rows, columns = (np.tile(np.arange(count) + first, (len(matrices), 1)) for first in (count, 0))
    unsolved = np.arange(len(matrices))
    while len(unsolved):
        tableaux[unsolved], row, column = _pivoted(
            tableaux[unsolved], rows[unsolved], columns[unsolved]
        )
        leaving, entering = (unsolved, row), (unsolved, column)
        rows[leaving], columns[entering] = columns[entering], rows[leaving]
        unsolved = unsolved[(tableaux[unsolved, count, :count] < -_TINY).any(axis=1)]
    shares = np.zeros((len(matrices), 2 * count))
    np.put_along_axis(shares, rows, tableaux[:, :count, count], axis=1)
    mixes = np.round(shares[:, :count] / tableaux[:, count, count:], _DECIMALS) + 0.0
    return mixes.reshape(edges.shape[:-1])


def _pivoted(tableaux: Floats, rows: Numbers, columns: Numbers) -> tuple[Floats, Numbers, Numbers]:
    """One step, by Bland's rule, which cannot go round in a circle."""
    each, last = np.arange(len(tableaux)), rows.shape[1]
    column = np.where(tableaux[:, last, :last] < -_TINY, columns, 2 * last).argmin(axis=1)
    down = tableaux[each, :, column]
    room = tableaux[:, :last, last] / np.where(down[:, :last] > _TINY, down[:, :last], np.nan)
    tightest = room <= np.nanmin(room, axis=1, keepdims=True) + _TINY
    row = np.where(tightest, rows, 2 * last).argmin(axis=1)
    pivot = down[each, row][:, None]
    across = tableaux[each, row] / pivot
    tableaux -= down[:, :, None] * across[:, None]
    tableaux[each, row], tableaux[each, :, column] = across, -down / pivot
    tableaux[each, row, column] = 1 / pivot[:, 0]
    return tableaux, row, column


@cache
def _noise(count: int) -> Floats:
    """Each pairing has luck of its own. Rounded, since the last bits depend on the machine."""
    draws = np.random.RandomState(0).standard_normal((_RESAMPLES, count, count))
    upper = np.triu(np.round(draws, 3), 1)
    return np.asarray(upper - upper.swapaxes(1, 2))


def _dominators(edges: Estimate) -> Numbers:
    """For each character, the strongest that surely does better against everybody; or else -1."""
    value, count = edges.value, edges.value.shape[-1]
    margins = (edges.difference_interval(count * (count - 1)).high - value) * ~np.eye(
        count, dtype=bool
    )
    lead = value[..., None, :, :] - value[..., :, None, :]
    doubt = np.sqrt(margins[..., None, :, :] ** 2 + margins[..., :, None, :] ** 2)
    dominates = (lead > doubt).all(axis=-1)
    strengths = np.where(dominates, value.sum(axis=-1)[..., None, :], -np.inf)
    return np.where(dominates.any(axis=-1), strengths.argmax(axis=-1), -1)
