"""The tables of how games go: summary, actions and lengths."""

import numpy as np

from .._game.rules import Rules
from .._game.tally import DAMAGE, DEFENCE, FIRST_CARD, FIRST_SERIES, HEAL, MANA, POWER, USES
from .batch import Batch
from .estimates import Estimate, Numbers, ratio
from .rows import Rows
from .verdicts import gaps


def summary(batch: Batch) -> Rows:
    layout, tally, pools = batch.layout, batch.tally, batch.layout.by_game

    def total(by_replicate: Numbers) -> Numbers:
        return batch.total(pools, batch.for_each_seat(by_replicate.sum(axis=-1)))

    games = total(tally.games)
    edge = _first_seat_edge(batch)
    edge_low, edge_high = edge.difference_interval()
    powers = batch.total(layout.by_strategy, tally.actions[..., POWER, USES])
    return Rows(
        batch.covers(pools),
        strategy=pools.labels(0),
        games=pools.total(batch.sizes),
        character_gap=gaps(layout.by_character, batch.win_rate(layout.by_character).value),
        seat_gap=gaps(layout.by_seat, batch.win_rate(layout.by_seat).value),
        first_seat_edge=edge.value,
        first_seat_edge_low=edge_low,
        first_seat_edge_high=edge_high,
        mean_turns=ratio(total(tally.turns), games),
        powers_per_game=ratio(powers, games),
        dry_pool_share=ratio(total(tally.dry_pools), games),
        lead_changes=ratio(total(tally.lead_changes), games),
        comeback_share=ratio(total(tally.comebacks), games),
        winner_life=ratio(total(tally.winner_life), total(tally.wins.sum(axis=2))),
        draw_share=ratio(total(tally.draws), games),
        timeout_share=ratio(total(tally.timeouts), games),
    )


def actions(batch: Batch, rules: Rules) -> Rows:
    pools = batch.layout.by_character
    games = batch.total(pools, batch.sizes)
    per_game = ratio(batch.total(pools, batch.tally.actions), games[..., None, None])
    kinds, names = np.full((2, *per_game.shape[1:3]), "", dtype=object)
    for pool, (_, character) in enumerate(pools.keys):
        for position, kind, name in _sources(rules, character):
            kinds[pool, position], names[pool, position] = kind, name
    return Rows(
        batch.covers(pools)[..., None] & (kinds != ""),
        strategy=pools.labels(0)[:, None],
        character=pools.labels(1)[:, None],
        source=names,
        kind=kinds,
        uses_per_game=per_game[..., USES],
        damage_per_game=per_game[..., DAMAGE],
        heal_per_game=per_game[..., HEAL],
        mana_per_game=per_game[..., MANA],
    )


def lengths(batch: Batch) -> Rows:
    pools = batch.layout.by_game
    games = pools.total(batch.for_each_seat(batch.tally.lengths))
    return Rows(
        batch.covers(pools)[..., None] & (games > 0),
        strategy=pools.labels(0)[:, None],
        turns=np.arange(games.shape[-1]),
        games=games,
    )


def _first_seat_edge(batch: Batch) -> Estimate:
    """Over the games that a strategy sits in, whoever has the first seat."""
    pools = batch.layout.by_game
    wins = batch.total(pools, batch.for_each_seat(batch.tally.wins))
    games = np.broadcast_to(batch.total(pools, batch.games)[:, :, None], wins.shape)
    rates = pools.rate(wins, games)
    return (rates - rates.mean(axis=2))[:, :, 0]


def _sources(rules: Rules, character: str) -> list[tuple[int, str, str]]:
    """Each source's position in a tally, its kind and its name."""
    board = enumerate(rules.character(character).series, FIRST_SERIES)
    return [
        (POWER, "power", "power"),
        (DEFENCE, "defence", "defence"),
        *((position, "series", name) for position, name in board),
        *((position, "card", name) for position, name in enumerate(rules.cards, FIRST_CARD)),
    ]
