"""How strategies do against each other, and how much is left to luck."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import pandas as pd

from .._play.bots.built_in import BEST_PLAYERS
from .._play.plan import Variant
from .facts import Bout, Measure
from .pools import Key, LineupSeat, Pools
from .totals import PooledTallies

SOUND_PLAYERS = {*BEST_PLAYERS, "monte_carlo", "greedy"}
POOR_PLAYERS = {"hoarder", "random"}
# In a duel, that is 40% against 60%.
_MUCH_WEAKER = 2 / 3
# Times the square of the players. With fewer, a seat's bad luck would pass for a disadvantage.
_FEWEST_GAMES_WON = 100


def bouts(totals: PooledTallies, row: int) -> Iterator[Bout]:
    """Of one variant: each strategy against each other, in the line-ups that have no third."""
    tournament = totals.layout.tournament
    members: dict[Key, list[LineupSeat]] = defaultdict(list)
    for seat in totals.layout.seats:
        rivals = set(tournament.lineups[seat.lineup].strategies) - {seat.strategy}
        if len(rivals) == 1:
            members[seat.strategy, *rivals].append(seat)
    pools = Pools(tournament.lineups, members)
    rates = totals.win_rate(pools)[row]
    measures = list(map(Measure, rates.value, *rates.rate_interval(pools.single)))
    opposite = [pools.keys.index(key[::-1]) for key in pools.keys]
    leads = (rates - rates[opposite]).difference_interval().low
    for (strategy, rival), own, other, lead in zip(
        pools.keys, measures, opposite, leads, strict=True
    ):
        if not pd.isna(lead):
            place = tournament.name, tournament.players
            yield Bout(*place, strategy, rival, own, measures[other], bool(lead > 0))


def much_weaker(variant: Variant, ranked: Sequence[str], met: Sequence[Bout]) -> set[str]:
    """The strategies that play too badly for a designer to act on their games.

    A built-in bot that is known to play badly is cleared by ranking above one that plays well.
    """
    poor = POOR_PLAYERS | ({"greedy"} if variant.rules.has_abilities else set())
    kinds = [variant.bots[name].strategy for name in ranked]
    by_kind = {
        name
        for at, name in enumerate(ranked)
        if kinds[at] in poor and not (SOUND_PLAYERS - poor).intersection(kinds[at:])
    }
    return by_kind | {
        bout.rival
        for bout in met
        if bout.wins
        and bout.rival_rate.value < _MUCH_WEAKER * bout.rate.value
        and ranked.index(bout.strategy) < ranked.index(bout.rival)
    }


def luck_in_bout(bout: Bout) -> float:
    """The largest share of the duels that a coin could have decided."""
    rates = bout.rate.value, bout.rival_rate.value
    return 2 * min(rates) / sum(rates)


def luck_in_lineups(matchups: pd.DataFrame) -> float | None:
    """The largest share of the games that drawing lots could have decided, if enough were won.

    Lots give every seat the same, so they can account for no more than the worst seat wins.
    """
    wins, players = matchups.groupby("lineup")["wins"], matchups["seat"].max()
    if matchups.empty or wins.sum().min() < _FEWEST_GAMES_WON * players**2:
        return None
    return float((players * wins.min() / wins.sum()).mean())
