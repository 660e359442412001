"""An experiment as it was understood: its variants and its tournaments."""

from collections.abc import Iterable, Iterator, Sequence

from .._files.grids import Grid
from .._files.wording import counted
from .plan import Tournament

_MOST_VARIANTS = 24


def described(
    title: str, variants: Sequence[str], tournaments: Iterable[Tournament]
) -> Iterator[Grid]:
    hidden = len(variants) - _MOST_VARIANTS
    yield Grid(
        f"{title}: {counted(len(variants), 'variant')}",
        [],
        [[name] for name in variants[:_MOST_VARIANTS]],
        f"and {hidden:,} more" if hidden > 0 else "",
    )
    header = ["tournament", "players", "line-ups", "games per line-up", "strategies"]
    yield Grid("Played in each variant", header, list(map(_row, tournaments)))


def _row(tournament: Tournament) -> list[str]:
    games = f"{tournament.games:,}"
    if tournament.precision:
        games = f"until within {tournament.precision:g}, at most {games}"
    strategies = dict.fromkeys(name for lineup in tournament.lineups for name in lineup.strategies)
    lineups = f"{len(tournament.lineups):,}"
    return [tournament.name, str(tournament.players), lineups, games, ", ".join(strategies)]
