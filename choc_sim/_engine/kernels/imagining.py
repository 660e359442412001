"""Rollouts: copies of real games in mid-turn, with all that the decider cannot see drawn anew."""

import numpy as np
from numpy.typing import NDArray

from ..batch import Batch
from ..jit import compiled, kernel
from . import luck
from .answers import strategy_key
from .deck import count_hand, draw_card
from .packing import move, move_games
from .rows import add, copy, fill
from .setup import open_lanes

_ROLLOUT_DRAW = (1 << 32) - 1


@compiled
def imagine(
    reals: Batch,
    batches: Batch,
    stream: np.uint64,
    lanes: NDArray[np.int64],
    answers: NDArray[np.int64],
    rollouts: int,
) -> None:
    """Fill a batch with `rollouts` copies of each of the real lanes, given its answer.

    A game's n-th rollout has the same luck under every answer, so that answers compare closely.
    """
    real, batch, count = reals[0], batches[0], len(lanes)
    batch.step, batch.phase, batch.series_given = real.step, real.phase, False
    batch.attacker, batch.decider, batch.anyone_asked = real.attacker, real.decider, True
    for seat in range(batch.players):
        batch.defends[seat] = real.defends[seat]
    for entry in range(count):
        batch.origins[entry], batch.places[entry] = lanes[entry], entry * rollouts
    move_games(real, batch, count, rollouts)
    _move_turn(real, batch, count, rollouts)
    open_lanes(batch, count * rollouts)
    for entry in range(count):
        key = strategy_key(real, stream, lanes[entry], _ROLLOUT_DRAW)
        luck.give_keys(batch, key, 0, entry * rollouts, rollouts)
        for lane in range(entry * rollouts, (entry + 1) * rollouts):
            batch.answer[np.uint16(lane)] = answers[entry]
    copy(batch, batch.running, batch.asked)
    _redeal_unseen_cards(batch)


@compiled
def sum_scores(
    batches: Batch, seat: int, scores: NDArray[np.int64], out: NDArray[np.int64]
) -> None:
    """Sum each run of finished rollouts. `scores` is by life margin, with 0 at its middle."""
    batch = batches[0]
    own, best = batch.final.life[seat], batch.amount
    for lane in range(batch.games):
        best[lane] = 0
    for opponent in range(batch.players):
        if opponent != seat:
            life = batch.final.life[opponent]
            for lane in range(batch.games):
                best[lane] = max(best[lane], life[lane])
    rollouts, even = batch.games // len(out), len(scores) // 2
    for entry in range(len(out)):
        total = 0
        for lane in range(entry * rollouts, (entry + 1) * rollouts):
            total += scores[np.uint32(even + own[np.uint16(lane)] - best[np.uint16(lane)])]
        out[entry] = total


@kernel
def _move_turn(real: Batch, batch: Batch, count: int, copies: int) -> None:
    """Copy the turn so far, as far as later phases read it."""
    move(batch, real.defender, batch.defender, count, copies)
    move(batch, real.power, batch.power, count, copies)
    move(batch, real.card, batch.card, count, copies)
    move(batch, real.held_card, batch.held_card, count, copies)
    move(batch, real.rolling, batch.rolling, count, copies)
    move(batch, real.attacked, batch.attacked, count, copies)
    move(batch, real.skipped, batch.skipped, count, copies)
    move(batch, real.dice_damage, batch.dice_damage, count, copies)
    move(batch, real.extra_damage, batch.extra_damage, count, copies)
    move(batch, real.card_damage, batch.card_damage, count, copies)
    move(batch, real.sure_damage, batch.sure_damage, count, copies)


@kernel
def _redeal_unseen_cards(batch: Batch) -> None:
    """Shuffle the opponents' hands into the deck, and deal each as many cards as it had."""
    for seat in range(batch.players):
        if seat != batch.decider:
            count_hand(batch, seat)
            copy(batch, batch.count, batch.hand_size[seat])
            add(batch, batch.count, batch.deck_size)
            for card in range(batch.rules.card_types):
                add(batch, batch.hand[seat][card], batch.deck[card])
                fill(batch, batch.hand[seat][card], 0)
    for seat in range(batch.players):
        if seat != batch.decider:
            held = batch.hand_size[seat]
            for card in range(batch.rules.hand_size):
                for lane in range(batch.lanes):
                    batch.drawing[lane] = (batch.running[lane] != 0) & (held[lane] > np.uint8(card))
                draw_card(batch, seat, luck.deal_purpose(seat, card))
