"""Tallying a finished batch, whose games lie in order in `batch.final`."""

import numpy as np

from ..._game.tally import DAMAGE, DEFENCE, FIRST_SERIES, POWER, REPLICATES, USES
from ..batch import DRY_POOL, FACES, FIRST_FACE, STRIPE, Batch, Row
from ..jit import compiled, kernel
from .packing import lanes_for
from .rows import count_equal, equals, fill, keep_where

DRAW, TIMEOUT, _NO_GAME = -1, -2, -3


@compiled
def count_games(batches: Batch) -> None:
    """Fill `batch.winner`, and add the batch to `batch.counts`."""
    batch = batches[0]
    counts, final, real = batch.counts, batch.final, batch.running
    batch.lanes = lanes_for(batch.games)
    _find_winners(batch)
    _add_by_replicate(batch, real, real, counts.games)
    _add_by_replicate(batch, final.turns, real, counts.turns)
    _add_by_replicate(batch, final.lead_changes, real, counts.lead_changes)
    _has_bits(batch, final.marks, DRY_POOL, batch.mask)
    _add_by_replicate(batch, batch.mask, real, counts.dry_pools)
    equals(batch, batch.winner, DRAW, batch.mask)
    _add_by_replicate(batch, batch.mask, real, counts.draws)
    equals(batch, batch.winner, TIMEOUT, batch.mask)
    _add_by_replicate(batch, batch.mask, real, counts.timeouts)
    for seat in range(batch.players):
        _count_seat(batch, seat)
    longest = batch.longest
    for game in range(batch.games):
        counts.lengths[np.uint16(final.turns[game])] += 1
        longest = max(longest, final.turns[game])
    batch.longest = longest


@compiled
def take_counts(batches: Batch, numbers: Row, places: Row, out: Row) -> None:
    """Move the counts to `out` from their `places` in `numbers`: `batch.counts` laid flat."""
    batch = batches[0]
    for seat in range(batch.players):
        totals, board = batch.counts.actions[seat], batch.seats[seat].series
        totals[DAMAGE, POWER] = totals[USES, POWER] * batch.seats[seat].power.sure_damage[0]
        for series in range(board.size):
            source = FIRST_SERIES + series
            totals[DAMAGE, source] += totals[USES, source] * board.sure_damage[series]
        for measure in range(len(totals)):
            for face in range(FIRST_FACE, FIRST_FACE + FACES):
                totals[measure, DEFENCE] += totals[measure, face]
                totals[measure, face] = 0
    for entry in range(len(out)):
        out[entry], numbers[places[entry]] = numbers[places[entry]], 0
    batch.longest = 0


@kernel
def _find_winners(batch: Batch) -> None:
    fill(batch, batch.winner, DRAW)
    for seat in range(batch.players):
        life, number = batch.final.life[seat], np.int16(seat)
        for lane in range(batch.lanes):
            so_far = batch.winner[lane]
            if_alive = number if so_far == DRAW else np.int16(TIMEOUT)
            batch.winner[lane] = if_alive if life[lane] > 0 else so_far
    fill(batch, batch.running, 1)
    for lane in range(batch.games, batch.lanes):
        batch.winner[lane], batch.running[lane] = _NO_GAME, 0


@kernel
def _count_seat(batch: Batch, seat: int) -> None:
    counts, final, real, won, flag = (
        batch.counts,
        batch.final,
        batch.running,
        batch.index,
        batch.mask,
    )
    equals(batch, batch.winner, seat, won)
    _add_by_replicate(batch, won, won, counts.wins[seat])
    _add_by_replicate(batch, final.life[seat], won, counts.winner_life)
    _has_bits(batch, final.marks, 1 << seat, flag)
    _add_by_replicate(batch, flag, won, counts.comebacks)
    for card in range(batch.rules.card_types):
        _has_bits(batch, batch.opening_hand[seat][card], -1, flag)
        _add_by_replicate(batch, flag, real, counts.dealt[seat][card])
        _add_by_replicate(batch, flag, won, counts.dealt_wins[seat][card])
        _has_bits(batch, final.played[seat][card >> 3], 1 << (card & 7), flag)
        counts.played[seat, card] += count_equal(batch, flag, 1)
        keep_where(batch, flag, won)
        counts.played_wins[seat, card] += count_equal(batch, flag, 1)


@kernel
def _has_bits(batch: Batch, row: Row, bits: int, out: Row) -> None:
    wanted = np.int16(bits)
    for lane in range(batch.lanes):
        out[lane] = np.int16(row[lane] & wanted) != 0


@kernel
def _add_by_replicate(batch: Batch, values: Row, mask: Row, totals: Row) -> None:
    """A stripe spans whole cycles of replicates, so stripes are summed as vectors first."""
    sums = batch.stripe
    _sum_stripes(batch, values, mask, sums)
    for lane in range(REPLICATES):
        total = 0
        for cycle in range(0, STRIPE, REPLICATES):
            total += sums[cycle + lane]
        totals[(batch.first_game + lane) & (REPLICATES - 1)] += total


@kernel
def _sum_stripes(batch: Batch, values: Row, mask: Row, sums: Row) -> None:
    for lane in range(len(sums)):
        sums[lane] = 0
    for start in range(0, batch.lanes, STRIPE):
        stripe, inside = values[start:], mask[start:]
        for lane in range(len(sums)):
            sums[lane] += np.int16(stripe[lane] * (inside[lane] != 0))
