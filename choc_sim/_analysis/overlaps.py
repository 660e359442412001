"""Which line-ups of two versions can be set against each other."""

from typing import NamedTuple

from .._base.errors import InputError
from .._base.messages import say
from .._base.names import fold, printable
from .._play.plan import Lineup, Plan, Tournament, Variant
from .pools import Layout


class Version(NamedTuple):
    """One variant of a plan, under the name that a comparison calls it by."""

    name: str
    plan: Plan
    variant: Variant


class Side(NamedTuple):
    """One version's line-ups with one strategy, from one of its tournaments."""

    tournament: Tournament
    shared: tuple[Lineup, ...]
    """Those that the other version has too. Differences are measured on these."""
    whole: tuple[Lineup, ...]
    """With those of the characters that the other's rules lack. Balance is judged on these."""


class Overlap(NamedTuple):
    strategy: str
    before: Side
    after: Side
    is_shared: bool = True
    """If not, the versions have too few characters in common, and each side has its own games."""


def overlaps(before: Version, after: Version) -> list[Overlap]:
    """For each tournament and strategy of `after`, with the tournament that has most in common."""
    found = []
    for tournament in after.plan.tournaments:
        rivals = sorted(
            (each for each in before.plan.tournaments if each.players == tournament.players),
            key=lambda each: (each.name != tournament.name, -each.games),
        )
        for strategy in _strategies(tournament):
            pairs = (_overlap(before, rival, after, tournament, strategy) for rival in rivals)
            if possible := [each for each in pairs if each]:
                found.append(
                    max(possible, key=lambda each: each.is_shared * len(each.after.shared))
                )
    if not found:
        message = say(
            "{a} and {b} have no line-up in common: one starts with {of_a}, and the other with "
            "{of_b}. Run one experiment on both versions, with the same characters and bots.",
            a=before.name,
            b=after.name,
            of_a=before.plan.tournaments[0].lineups[0],
            of_b=after.plan.tournaments[0].lineups[0],
        )
        raise InputError(printable(message))
    return found


def _overlap(
    before: Version, old: Tournament, after: Version, new: Tournament, strategy: str
) -> Overlap | None:
    olds, news = _lineups(old, strategy), _lineups(new, strategy)
    had, has = ({*map(fold, each.variant.rules.characters)} for each in (before, after))
    if common := olds.keys() & news.keys():
        sides = _side(old, olds, common, had - has), _side(new, news, common, has - had)
        return Overlap(strategy, *sides)
    same_bots = {each.strategies for each in olds} == {each.strategies for each in news}
    both_even = all(Layout(each).compares_characters for each in (old, new))
    if len(had & has) < new.players and same_bots and both_even:
        earlier, later = tuple(olds.values()), tuple(news.values())
        return Overlap(strategy, Side(old, earlier, earlier), Side(new, later, later), False)
    return None


def _side(
    tournament: Tournament, lineups: dict[Lineup, Lineup], common: set[Lineup], own: set[str]
) -> Side:
    shared = tuple(lineup for key, lineup in lineups.items() if key in common)
    if not any(own.intersection(key.characters) for key in lineups):
        return Side(tournament, shared, shared)
    cast = own.union(*(key.characters for key in common))
    teams = {key.strategies for key in common}
    whole = tuple(
        lineup
        for key, lineup in lineups.items()
        if cast.issuperset(key.characters) and key.strategies in teams
    )
    return Side(tournament, shared, whole)


def _lineups(tournament: Tournament, strategy: str) -> dict[Lineup, Lineup]:
    """Those with the strategy, by the spelling that decides their luck."""
    return {
        lineup._replace(characters=tuple(map(fold, lineup.characters))): lineup
        for lineup in tournament.lineups
        if strategy in lineup.strategies
    }


def _strategies(tournament: Tournament) -> list[str]:
    return list(dict.fromkeys(name for each in tournament.lineups for name in each.strategies))
