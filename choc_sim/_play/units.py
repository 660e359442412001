"""A work unit, and the worker that plays it: in this process, in another, or on another machine."""

import threading
import time
from collections.abc import Callable, Hashable, Sequence
from functools import cache, partial
from typing import NamedTuple, TypeVar

from .._engine.engine import Engine, Player, warm_up
from .._engine.strategy import Strategy
from .._game.tally import Tally
from .bots.bot import Bot
from .keys import Match
from .packing import format_1_layout, pack
from .store import Piece

UNIT_SECONDS = 0.5
_MOST_KEPT = 32

Thing = TypeVar("Thing")


class Stretch(NamedTuple):
    match: Match
    games: range


class Unit(NamedTuple):
    """Games to play in order until the time is up. Those left over go into another unit.

    So nobody has to know beforehand how fast a bot is, and bots differ 10,000-fold.
    """

    stretches: Sequence[Stretch]
    seconds: float = UNIT_SECONDS


class Pace:
    """Judges how many games to ask of the engine at once, from how long earlier calls took."""

    def __init__(self) -> None:
        self._rules = ""
        self._games_a_second = 0.0
        self._shortest_call = float("inf")

    def games(self, rules: str, seconds: float) -> int:
        if not self._games_a_second:
            return 1
        if rules != self._rules:
            seconds /= 10  # Games may last far longer under these.
        # A call has a fixed cost, which for some bots is more than the time allowed.
        return max(1, int(self._games_a_second * max(seconds, 5 * self._shortest_call)))

    def note(self, rules: str, games: int, seconds: float) -> None:
        self._rules = rules
        self._games_a_second = games / max(seconds, 1e-6)
        self._shortest_call = min(self._shortest_call, seconds)


class Worker:
    """Plays units, and keeps engines and bots from one to the next."""

    def __init__(self) -> None:
        warm_up()
        self._engines: dict[Hashable, Engine] = {}
        self._strategies: dict[Hashable, Strategy] = {}
        self._paces: dict[Hashable, Pace] = {}

    def play(self, unit: Unit) -> list[Piece]:
        """One piece for each stretch that was begun. Only the last can fall short."""
        deadline = time.perf_counter() + unit.seconds
        pieces = []
        for stretch in unit.stretches:
            pieces.append(self._play_until(deadline, *stretch))
            if time.perf_counter() >= deadline:
                break
        return pieces

    def _play_until(self, deadline: float, match: Match, games: range) -> Piece:
        started = now = time.perf_counter()
        rules, bots, seed = match.setting
        engine = _kept(self._engines, (rules.fingerprint, seed), partial(Engine, rules, seed))
        players = [
            Player(character, self._strategy(bots[name]), name)
            for character, name in zip(*match.lineup, strict=True)
        ]
        seated = sorted(bots[name].fingerprint for name in match.lineup.strategies)
        pace = _kept(self._paces, tuple(seated), Pace)
        total: Tally | None = None
        left = games
        while total is None or (left and now < deadline):
            some = left[: pace.games(rules.fingerprint, deadline - now)]
            tally = engine.tally(players, some, match.blank)
            total = tally if total is None else total + tally
            before, now = now, time.perf_counter()
            pace.note(rules.fingerprint, len(some), now - before)
            left = left[len(some) :]
        stop = games.stop - len(left)
        counts = total.layout.rearranged(total.counts, format_1_layout(total.players, total.cards))
        return Piece(match.key, games.start, stop, now - started, pack(counts))

    def _strategy(self, bot: Bot) -> Strategy:
        return _kept(self._strategies, bot.fingerprint, partial(_built, bot))


def _kept(kept: dict[Hashable, Thing], key: Hashable, make: Callable[[], Thing]) -> Thing:
    """The thing under that key, made if need be in place of the oldest."""
    if key not in kept:
        if len(kept) >= _MOST_KEPT:
            del kept[next(iter(kept))]
        kept[key] = make()
    return kept[key]


def _built(bot: Bot) -> Strategy:
    strategy = bot.build()  # First, since it may add to sys.path.
    bot.check_installed()
    return strategy


# A Dask worker may have several threads, and bots are not written for that.
_one_at_a_time = threading.Lock()
_worker = cache(Worker)


def play_unit(unit: Unit) -> list[Piece]:
    """What a worker process is asked to do."""
    with _one_at_a_time:
        return _worker().play(unit)
