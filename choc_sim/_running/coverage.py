"""Which stored ranges of game numbers serve a run, and which games are left to play."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from typing import NamedTuple


class Span(NamedTuple):
    """Games `first` to `stop` - 1 of a match, tallied in one row of the store."""

    first: int
    stop: int
    row: int = 0
    seconds: float = 0.0


def best_cover(spans: Sequence[Span], games: int) -> list[Span]:
    """Spans that do not overlap and hold as many of the first `games` games as any can, in order.

    A tally cannot be cut, so lowering `games` leaves spans that overlap those played before.
    """
    usable = [span for span in spans if span.stop <= games]
    if len(usable) < 2:
        return usable
    usable.sort(key=lambda span: span.stop)
    stops = [span.stop for span in usable]
    most = [0]  # most[n]: the games that the first n spans can cover.
    for span in usable:
        with_it = most[bisect_right(stops, span.first)] + span.stop - span.first
        most.append(max(most[-1], with_it))
    chosen, count = [], len(usable)
    while count:
        if most[count] == most[count - 1]:
            count -= 1
        else:
            chosen.append(usable[count - 1])
            count = bisect_right(stops, chosen[-1].first)
    return chosen[::-1]


def unbroken(spans: Sequence[Span], games: int) -> list[Span]:
    """The best cover, as far as its first gap."""
    cover, reached = best_cover(spans, games), 0
    for count, span in enumerate(cover):
        if span.first != reached:
            return cover[:count]
        reached = span.stop
    return cover


def missing(spans: Sequence[Span], targets: Iterable[int]) -> list[range]:
    """The games to play so that spans add up to exactly each of the targets."""
    gaps: list[Span] = []
    for games in sorted(targets):
        reached = 0
        for span in (*best_cover([*spans, *gaps], games), Span(games, games)):
            if reached < span.first:
                gaps.append(Span(reached, span.first))
            reached = span.stop
    return [range(gap.first, gap.stop) for gap in gaps]
