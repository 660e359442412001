"""The cards table: how often each card is played, its opening lift and its worth."""

from collections.abc import Sequence

import numpy as np

from .._game.tally import FIRST_CARD, USES
from .._play.plan import Variant
from .._play.record import Played
from .batch import Batch
from .estimates import Estimate, ratio
from .rows import Rows, texts


def cards(played: Played, variants: Sequence[Variant], batch: Batch) -> Rows:
    tally, pools = batch.tally, batch.layout.by_strategy
    decks = [variant.rules.cards.values() for variant in variants]
    dealt, lift = opening_lift(batch)
    lift_low, lift_high = lift.difference_interval()
    columns = {
        "strategy": pools.labels(0)[:, None],
        "card": texts(variants[0].rules.cards),
        "copies": np.array([[card.count for card in deck] for deck in decks], np.int64)[:, None],
        "plays_per_game": ratio(
            batch.total(pools, tally.actions[..., FIRST_CARD:, USES]),
            batch.total(batch.layout.by_game, batch.sizes)[..., None],
        ),
        "dealt_win_rate": dealt.value,
        "played_win_rate": ratio(
            batch.total(pools, tally.played_wins), batch.total(pools, tally.played)
        ),
        "opening_lift": lift.value,
        "opening_lift_low": lift_low,
        "opening_lift_high": lift_high,
    }
    if played.plan.card_worth:
        loss = worth(played, variants, batch)
        blank = np.array([[card.kind == "blank" for card in deck] for deck in decks], bool)
        exact = blank[:, None] & loss.never_differed
        low, high = (np.where(exact, 0.0, end) for end in loss.difference_interval())
        columns |= {"worth": loss.value, "worth_low": low, "worth_high": high}
    return Rows(np.broadcast_to(batch.covers(pools)[..., None], lift.value.shape), **columns)


def opening_lift(batch: Batch) -> tuple[Estimate, Estimate]:
    """The win rate with a card in the opening hand, and its lift: (variant, strategy, card).

    Every seat of every line-up is as likely to be dealt it, so pooling them confounds nothing.
    """
    tally, pools = batch.tally, batch.layout.by_strategy
    wins, games = batch.total(pools, tally.dealt_wins), batch.total(pools, tally.dealt)
    all_wins, all_games = batch.total(pools, tally.wins), batch.total(pools, batch.games)
    dealt = pools.rate(wins, games)
    others = pools.rate(all_wins[:, :, None] - wins, all_games[:, :, None] - games)
    return dealt, dealt - others


def worth(played: Played, variants: Sequence[Variant], batch: Batch) -> Estimate:
    """What a seat loses when a card is blank for it alone: (variant, strategy, card)."""
    tournament, pools = batch.layout.tournament, batch.layout.by_strategy
    wins, games = np.zeros((2, *batch.tally.dealt.shape), np.int64)
    for row, variant in enumerate(variants):
        names = list(variant.rules.cards)
        for blank in played.plan.blanks(variant, tournament):
            tally = played.tallies(variant, tournament, blank)
            at = row, slice(None), blank.seat, names.index(blank.card)
            wins[at], games[at] = tally.wins[:, blank.seat], tally.games
    sizes = games.sum(axis=-1)
    without = pools.rate(pools.total(wins, sizes), pools.total(games, sizes))
    return batch.win_rate(pools)[:, :, None] - without
