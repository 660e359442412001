"""How each kind of goal is read from the games of one tournament."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple, assert_never

import numpy as np

from ..._analysis.cards import worth_per_copy
from ..._analysis.estimates import Estimate
from ..._analysis.facts import Contenders
from ..._analysis.pools import Layout, Pools
from ..._analysis.totals import PooledTallies
from ..._game.metrics import CardWorth, DuelGap, Gap, GoalMetric, Mean
from ..._game.rules import Card, Rules

Contender = str | int | tuple[str, str] | None
"""A character or a card, a seat, two characters in a duel, or nothing for a mean over games."""


class Subject(NamedTuple):
    strategy: str
    contender: Contender
    seats: int
    """How many seats of the tournament's line-ups count towards it."""


class Meter(NamedTuple):
    subjects: list[Subject]
    """Each strategy's together. There are none if the tournament has nothing for the goal."""
    read: Callable[[PooledTallies], Estimate]
    """By (variant, subject)."""


def meter_of(metric: GoalMetric, layout: Layout, rules: Rules) -> Meter:
    match metric:
        case Gap(between="character"):
            meter = _gaps(layout.against_others, "character")
            return meter._replace(subjects=[]) if layout.tournament.only_mirrors else meter
        case Gap():
            return _gaps(layout.by_seat, "seat")
        case DuelGap():
            return _duels(layout.by_duel)
        case Mean():
            return _means(layout.by_game, metric)
        case CardWorth():
            return _cards(layout.by_strategy, rules)
        case _:
            assert_never(metric)


def should_count(card: Card) -> bool:
    """Whether a goal on cards applies to it. A blank is meant to be worth nothing."""
    return bool(card.count) and card.kind != "blank"


def _gaps(pools: Pools, of: Contenders) -> Meter:
    """Each win rate less the fair share. It takes at least two to compare."""
    spans = [span for _, span in pools.spans() if span.stop - span.start > 1]

    def read(totals: PooledTallies) -> Estimate:
        rates = _decided(totals, pools, of)
        return Estimate.joined([rates[:, at] - rates[:, at].mean(axis=1) for at in spans], axis=1)

    subjects = [
        Subject(strategy, contender, len(seats))
        for span in spans
        for (strategy, contender), seats in zip(pools.keys[span], pools.members[span], strict=True)
    ]
    return Meter(subjects, read)


def _duels(pools: Pools) -> Meter:
    """Half the difference between the two sides, from which a stronger bot's edge cancels."""
    places = {key: at for at, key in enumerate(pools.keys)}
    mirrored = [places.get((strategy, other, one), -1) for strategy, one, other in pools.keys]
    firsts = [at for at, mirror in enumerate(mirrored) if at < mirror]

    def read(totals: PooledTallies) -> Estimate:
        rates = _decided(totals, pools, "character")
        first = rates[:, firsts]
        lead = first - rates[:, [mirrored[at] for at in firsts]]
        return replace(lead, value=lead.value / 2, errors=lead.errors / 2, learning=first.learning)

    keys = [(pools.keys[at], len(pools.members[at])) for at in firsts]
    return Meter([Subject(key[0], key[1:], seats) for key, seats in keys], read)


def _means(pools: Pools, metric: Mean) -> Meter:
    def read(totals: PooledTallies) -> Estimate:
        return pools.rate(totals.of(pools, metric.field), totals.of(pools, metric.per))

    return Meter(_each_strategy(pools, [None]), read)


def _cards(pools: Pools, rules: Rules) -> Meter:
    def read(totals: PooledTallies) -> Estimate:
        worth = worth_per_copy(totals)
        return Estimate.joined([worth[:, at] for at in np.arange(len(pools.keys))], axis=1)

    has_cards = rules.game.hand_size and any(map(should_count, rules.cards.values()))
    return Meter(_each_strategy(pools, list(rules.cards) if has_cards else []), read)


def _each_strategy(pools: Pools, contenders: list[Contender]) -> list[Subject]:
    return [
        Subject(strategy, contender, len(seats))
        for (strategy,), seats in zip(pools.keys, pools.members, strict=True)
        for contender in contenders
    ]


def _decided(totals: PooledTallies, pools: Pools, of: Contenders) -> Estimate:
    """Win rates over the games that somebody won. The others would make every gap look small."""
    rates = pools.rate(totals.of(pools, "wins"), totals.of(pools, "games_won"))
    return totals.with_learning(rates, pools, of)
