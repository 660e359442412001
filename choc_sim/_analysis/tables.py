"""The rows of the tables that count who wins and how. docs/results.md has the columns."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import TypeVar

import numpy as np

from .._game.rules import Rules
from .._game.tables.components import Card, Series, TokenEntry
from .._game.tally import (
    CHARACTER_ABILITY,
    DAMAGE,
    DEFENCE,
    FIRST_CARD,
    FIRST_SERIES,
    FIRST_TOKEN,
    GAME_ABILITY,
    HEAL,
    MANA,
    OVERKILL,
    POWER,
    USES,
)
from .._play.plan import Lineup, Plan, Tournament, Variant
from .._play.played import Played
from .dataframes import Rows, texts
from .estimates import Estimate, Numbers, ratio, wilson
from .pools import Layout, Pools
from .totals import PooledTallies, has_any, totals_of

Entry = TypeVar("Entry", Card, Series, TokenEntry)


# Who wins


def matchups(totals: PooledTallies) -> Rows:
    layout, outcomes, players = totals.layout, totals.outcomes, totals.layout.tournament.players
    rate = ratio(outcomes.wins, outcomes.games)
    low, high = wilson(rate, outcomes.games)
    return Rows(
        outcomes.games > 0,
        lineup=layout.lineup_names[:, None],
        seat=np.arange(players) + 1,
        character=texts(seat.character for seat in layout.seats).reshape(-1, players),
        strategy=texts(seat.strategy for seat in layout.seats).reshape(-1, players),
        games=outcomes.games,
        wins=outcomes.wins,
        draws=outcomes.draws,
        timeouts=outcomes.timeouts,
        win_rate=rate,
        ci_low=low,
        ci_high=high,
        mean_turns=ratio(outcomes.turns, outcomes.games),
    )


def seats(totals: PooledTallies) -> Rows:
    pools = totals.layout.by_seat
    return Rows(
        totals.covers(pools),
        strategy=pools.labels(0),
        seat=pools.labels(1).astype(np.int64),
        **record(totals, pools),
    )


def strategies(totals: PooledTallies) -> Rows:
    pools = totals.layout.by_strategy
    keep = totals.covers(pools) & totals.layout.mixed
    return Rows(keep, strategy=pools.labels(0), **record(totals, pools))


def head_to_head(totals: PooledTallies) -> Rows:
    pools = totals.layout.by_duel
    columns = record(totals, pools)
    return Rows(
        ~np.isnan(columns["win_rate"]),
        strategy=pools.labels(0),
        character=pools.labels(1),
        opponent=pools.labels(2),
        **columns,
    )


def characters(
    plan: Plan, layout: Layout, records: Sequence[dict[str, Numbers]], rates: Estimate
) -> Rows:
    """From the `record` of every variant at once, since one may be compared with any other."""
    pools = layout.by_character
    fair_share = np.empty_like(rates.value)
    for _, span in pools.spans():
        fair_share[:, span] = rates.value[:, span].mean(axis=1, keepdims=True)
    against = references(plan)
    delta = rates - rates[against]
    low, high = delta.difference_interval()
    for variant, pool in np.argwhere(delta.never_differed):
        pair = plan.variants[variant], plan.variants[against[variant]]
        lineups = (layout.tournament.lineups[seat.lineup] for seat in pools.members[pool])
        if _plays_alike(*pair, lineups):
            low[variant, pool] = high[variant, pool] = 0
    return Rows(
        ~np.isnan(fair_share),
        strategy=pools.labels(0),
        character=pools.labels(1),
        **{name: np.concatenate([part[name] for part in records]) for name in records[0]},
        fair_share=fair_share,
        compared_to=texts(variant.compared_to for variant in plan.variants)[:, None],
        delta=delta.value,
        delta_low=low,
        delta_high=high,
    )


def record(totals: PooledTallies, pools: Pools) -> dict[str, Numbers]:
    """The columns from `games` to `ci_high`."""
    counts = {
        name: getattr(totals.outcomes, name) for name in ("games", "wins", "draws", "timeouts")
    }
    pooled = pools.total(np.stack(list(counts.values()), axis=-1))
    rate = totals.win_rate(pools)
    low, high = rate.rate_interval(independent=pools.single)
    columns = dict(zip(counts, np.moveaxis(pooled, -1, 0), strict=True))
    return columns | {"win_rate": rate.value, "ci_low": low, "ci_high": high}


def is_precise(played: Played, tournament: Tournament) -> bool:
    """Whether in every variant both ends of each character's interval are close to its rate."""
    layout = Layout(tournament)
    for totals in totals_of(played, layout):
        rate = totals.win_rate(layout.by_character)
        low, high = rate.rate_interval(independent=layout.by_character.single)
        if np.maximum(high - rate.value, rate.value - low).max() > tournament.precision:
            return False
    return True


# How variants stand to one another


def references(plan: Plan) -> list[int]:
    """For each variant, the position of the one that it is compared to."""
    positions = {variant.name: position for position, variant in enumerate(plan.variants)}
    return [positions[variant.compared_to] for variant in plan.variants]


def _plays_alike(one: Variant, other: Variant, lineups: Iterable[Lineup]) -> bool:
    """Whether nothing that differs between the two can reach these line-ups."""
    if one is other:
        return True
    lineups = list(lineups)
    characters = {name for lineup in lineups for name in lineup.characters}
    strategies = {name for lineup in lineups for name in lineup.strategies}
    players = len(lineups[0].characters)
    return (
        all(one.bots[name].fingerprint == other.bots[name].fingerprint for name in strategies)
        and _common(one.rules, players) == _common(other.rules, players)
        and all(_own(one.rules, name) == _own(other.rules, name) for name in characters)
    )


def _common(rules: Rules, players: int) -> object:
    game = rules.game
    drawn = game.hand_size or rules.has_abilities  # An ability can draw into an empty hand.
    deck = [(name, _unnoted(card)) for name, card in rules.cards.items() if card.count and drawn]
    tokens = [(name, _unnoted(token)) for name, token in rules.tokens.items()]
    numbers = dict(game, start_life=None, power_cost=None, start_mana=game.start_mana[:players])
    return numbers, rules.readings, deck, tokens


def _own(rules: Rules, name: str) -> object:
    character = rules.character(name)
    return replace(
        character,
        power=character.power.model_copy(update={"cost": None}),
        series={key: _unnoted(series) for key, series in character.series.items()},
    )


def _unnoted(entry: Entry) -> Entry:
    return entry.model_copy(update={"approximate": None})


# How games go


def actions(totals: PooledTallies) -> Rows:
    pools, rules = totals.layout.by_character, totals.variants[0].rules
    games = totals.games(pools)[..., None]
    per_game = ratio(totals.of(pools, "actions"), games[..., None])
    extra = {}
    if any(variant.rules.has_abilities for variant in totals.plan.variants):
        extra["life_lost_per_game"] = ratio(totals.of(pools, "life_lost"), games)
    kinds, names = np.full((2, *per_game.shape[1:3]), "", dtype=object)
    for pool, (_, character) in enumerate(pools.keys):
        for position, kind, name in named_sources(rules, character):
            kinds[pool, position], names[pool, position] = kind, name
    return Rows(
        totals.covers(pools)[..., None] & (kinds != ""),
        strategy=pools.labels(0)[:, None],
        character=pools.labels(1)[:, None],
        source=names,
        kind=kinds,
        uses_per_game=per_game[..., USES],
        damage_per_game=per_game[..., DAMAGE],
        heal_per_game=per_game[..., HEAL],
        mana_per_game=per_game[..., MANA],
        life_taken_per_game=per_game[..., DAMAGE] - per_game[..., OVERKILL],
        **extra,
    )


def lengths(totals: PooledTallies) -> Rows:
    pools = totals.layout.by_game
    return Rows(
        totals.covers(pools)[..., None] & (totals.lengths > 0),
        strategy=pools.labels(0)[:, None],
        turns=np.arange(totals.lengths.shape[-1]),
        games=totals.lengths,
    )


def named_sources(rules: Rules, character: str) -> Iterator[tuple[int, str, str]]:
    """Each source's position in a tally, its kind and its name."""
    own, first_ability = rules.character(character), FIRST_CARD + len(rules.cards)
    yield POWER, "power", "power"
    yield DEFENCE, "defence", "defence"
    yield from ((at, "series", name) for at, name in enumerate(own.series, FIRST_SERIES))
    yield from ((at, "card", name) for at, name in enumerate(rules.cards, FIRST_CARD))
    if has_any(rules.game.on):
        yield first_ability + GAME_ABILITY, "ability", "game"
    if has_any(own.on):
        yield first_ability + CHARACTER_ABILITY, "ability", character
    for at, name in enumerate(rules.tokens, first_ability + FIRST_TOKEN):
        yield at, "token", name
