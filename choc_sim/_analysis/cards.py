"""What each card is worth, which are dead or overpowered, and what would mend those."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from .._base.mistakes import Key, dotted
from .._game.tally import FIRST_CARD, USES
from .._play.plan import Probe
from .._play.questions import Retouch
from .dataframes import Rows, texts
from .estimates import Estimate, Numbers, ratio
from .probed import Probed, Wins
from .totals import PooledTallies
from .verdicts import UNDECIDED

DEAD, OVERPOWERED, FINE = "dead", "overpowered", "fine"
DEAD_BELOW, OVERPOWERED_ABOVE = 0.25, 3
"""Times what a copy of the deck's typical card is worth."""
NEAR_ENOUGH = 2
"""A card within this factor of the typical one will still be fine when the deck changes."""


class Trial(NamedTuple):
    """A card that was played with another amount or cost."""

    key: Key
    value: int
    worth: float
    """Per copy."""
    distance: float
    """By what factor that differs from the typical card's. Infinite unless it is surely fine."""


class CardJudge:
    """The verdicts on one deck hold together 95% of the time."""

    def __init__(self, totals: PooledTallies) -> None:
        self._totals, self.worths = totals, worth_per_copy(totals)
        self.typical = _typical(self.worths, _copies(totals))
        """By (variant, strategy, 1)."""
        self._comparisons = max(1, self.worths.value.shape[-1])
        self.verdicts = self._verdicts(self.worths, self.typical)
        self.verdicts[_does_nothing(self.worths, totals)] = DEAD
        self.verdicts[np.isnan(self.worths.value)] = ""

    def trials(self, row: int) -> Iterator[tuple[tuple[int, int], Trial]]:
        """Those of one variant, each with the position of its strategy and of its card."""
        layout, variant = self._totals.layout, self._totals.variants[row]
        probed, tried = Probed(self._totals.played, layout, variant), defaultdict(list)
        for retouch, probe in probed.asking(Retouch):
            tried[retouch.key, retouch.value].append((retouch, probe))
        for (key, value), probes in tried.items():
            bot, estimate = _worth_when_retouched(probed, probes)
            strategy, card = layout.strategies.index(bot), str(key[1])
            each, typical = (
                estimate.times(1 / variant.rules.cards[card].count),
                self.typical[row, strategy],
            )
            distance = np.inf
            if self._verdicts(each, typical) == FINE:
                distance = max(each.value / typical.value, typical.value / each.value).item()
            place = strategy, list(variant.rules.cards).index(card)
            yield place, Trial(key, value, each.value.item(), distance)

    def _verdicts(self, worths: Estimate, typical: Estimate) -> Numbers:
        over_floor, over_ceiling = (
            (worths - typical.times(bar)).difference_interval(self._comparisons)
            for bar in (DEAD_BELOW, OVERPOWERED_ABOVE)
        )
        fine = (over_floor.low > 0) & (over_ceiling.high < 0)
        choice = np.select([over_floor.high < 0, over_ceiling.low > 0, fine], [0, 1, 2], 3)
        return texts([DEAD, OVERPOWERED, FINE, UNDECIDED]).take(choice)


def cards(totals: PooledTallies) -> Rows:
    pools, copies = totals.layout.by_strategy, _copies(totals)
    plays = totals.of(pools, "actions")[..., FIRST_CARD : FIRST_CARD + copies.shape[-1], USES]
    dealt, lift = opening_lift(totals)
    lift_low, lift_high = lift.difference_interval()
    columns = {
        "strategy": pools.labels(0)[:, None],
        "card": texts(totals.variants[0].rules.cards),
        "copies": copies,
        "plays_per_game": ratio(plays, totals.games(totals.layout.by_game)[..., None]),
        "dealt_win_rate": dealt.value,
        "played_win_rate": ratio(totals.of(pools, "played_wins"), totals.of(pools, "played")),
        "opening_lift": lift.value,
        "opening_lift_low": lift_low,
        "opening_lift_high": lift_high,
    }
    if totals.plan.card_worth:
        columns |= _worth_columns("worth", worth(totals), totals) | _judgements(totals)
    return Rows(np.broadcast_to(totals.covers(pools)[..., None], lift.value.shape), **columns)


def opening_lift(totals: PooledTallies) -> tuple[Estimate, Estimate]:
    """The win rate with a card in the opening hand, and its lift: (variant, strategy, card).

    Every seat of every line-up is as likely to be dealt it, so pooling them confounds nothing.
    """
    pools = totals.layout.by_strategy
    wins, games = totals.of(pools, "dealt_wins"), totals.of(pools, "dealt")
    all_wins, all_games = totals.of(pools, "wins"), totals.of(pools, "games")
    dealt = pools.rate(wins, games)
    others = pools.rate(all_wins[:, :, None] - wins, all_games[:, :, None] - games)
    return dealt, dealt - others


def worth(totals: PooledTallies) -> Estimate:
    """What a seat loses when a card is blank for it alone: (variant, strategy, card)."""
    return totals.win_rate(totals.layout.by_strategy)[:, :, None] - totals.blanked_win_rate


def worth_per_copy(totals: PooledTallies) -> Estimate:
    return worth(totals).times(ratio(np.array(1), _copies(totals)))


def _judgements(totals: PooledTallies) -> dict[str, Numbers]:
    judge = CardJudge(totals)
    suggestions = np.full(judge.verdicts.shape, "", object)
    worths, nearest = np.full(suggestions.shape, np.nan), np.full(suggestions.shape, np.inf)
    for row in range(len(totals.variants)):
        for place, trial in judge.trials(row):
            if NEAR_ENOUGH < nearest[row, *place] > trial.distance:
                suggestions[row, *place] = f"{dotted(trial.key)} = {trial.value}"
                worths[row, *place], nearest[row, *place] = trial.worth, trial.distance
    columns = _worth_columns("worth_per_copy", judge.worths, totals) | {
        "verdict": judge.verdicts,
        "suggestion": suggestions,
        "suggestion_worth": worths,
    }
    if totals.plan.has_old_blanks:  # Those worths are too far off to judge a card by.
        return {
            name: np.array("" if each.dtype == object else np.nan, each.dtype)
            for name, each in columns.items()
        }
    return columns


def _worth_columns(name: str, loss: Estimate, totals: PooledTallies) -> dict[str, Numbers]:
    exact = _does_nothing(loss, totals)
    low, high = (np.where(exact, 0.0, end) for end in loss.difference_interval())
    return {name: loss.value, f"{name}_low": low, f"{name}_high": high}


def _does_nothing(loss: Estimate, totals: PooledTallies) -> Numbers:
    """The cards whose worth is known to be 0 from the rules, and is so in the games."""
    decks = [variant.rules.cards.values() for variant in totals.variants]
    idle = np.array([[card.does_nothing for card in deck] for deck in decks], bool)
    return np.asarray(idle[:, None] & loss.never_differed)


def _copies(totals: PooledTallies) -> Numbers:
    """By (variant, 1, card)."""
    decks = [variant.rules.cards.values() for variant in totals.variants]
    return np.array([[card.count for card in deck] for deck in decks], np.int64)[:, None]


def _typical(worths: Estimate, copies: Numbers) -> Estimate:
    """The card of the middle copy, among those that help at all. No outlier moves it."""
    if not copies.shape[-1]:
        return worths
    order = np.argsort(worths.value, axis=-1, kind="stable")
    up_to = np.take_along_axis(copies * (worths.value > 0), order, axis=-1).cumsum(axis=-1)
    middle = (2 * up_to >= up_to[..., -1:]).argmax(axis=-1, keepdims=True)
    variants, strategies, _ = np.indices(middle.shape)
    typical = worths[variants, strategies, np.take_along_axis(order, middle, axis=-1)]
    return typical.times(np.where(up_to[..., -1:] > 0, 1.0, np.nan))


def _worth_when_retouched(
    probed: Probed, probes: list[tuple[Retouch, Probe]]
) -> tuple[str, Estimate]:
    """The strategy that was tried, and the worth of all the copies. Unknown until all is played."""
    counts = {retouch.blank_seat: probed.wins(probe) for retouch, probe in probes}
    usual, lineups = counts.pop(None), probes[0][1].lineups
    strategy = probes[0][0].strategy
    own = np.array([lineup.strategies for lineup in lineups]) == strategy
    blanked = Wins(*np.stack([[each[:, seat] for each in counts[seat]] for seat in counts], axis=2))
    is_whole = (blanked.games == usual.games).all() and (usual.games == usual.games[0]).all()
    sharing = np.array(own.sum() / len({lineup.characters for lineup in lineups}))
    with_card, without = (
        Estimate.of_rate(
            wins[own].sum(axis=0)[None], games[own].sum(axis=0)[None] * is_whole, sharing
        )
        for wins, games in (usual, blanked)
    )
    return strategy, with_card - without
