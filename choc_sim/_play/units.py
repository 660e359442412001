"""A work unit, and the worker that plays it: in this process, in another, or on another machine."""

import threading
import time
from collections.abc import Callable, Hashable, Sequence
from functools import cache, partial
from typing import NamedTuple, TypeVar

from .._engine.engine import Engine, Player
from .._engine.strategy import Strategy
from .._game.rules import Rules
from .._game.tally import Tally
from .bots.bot import Bot
from .keys import Matchup
from .packing import PackedTally, pack

UNIT_SECONDS = 0.5
_MOST_KEPT = 32
_SMALL_CALL_GAMES, _SMALL_CALL_SECONDS = 8_192, 1.0

Thing = TypeVar("Thing")


class Assignment(NamedTuple):
    matchup: Matchup
    games: range


class Unit(NamedTuple):
    """Games to play in order until the time is up. Those left over go into another unit.

    So nobody has to know beforehand how fast a bot is, and bots differ 10,000-fold.
    """

    assignments: Sequence[Assignment]
    seconds: float = UNIT_SECONDS


class Pace:
    """Judges how many games to ask of the engine at once, from how long earlier calls took."""

    def __init__(self) -> None:
        self._rules = ""
        self._games_a_second = 0.0
        self._shortest_call = 0.0
        self._fewest = 1

    def games(self, rules: str, seconds: float) -> int:
        if not self._games_a_second:
            return 1
        if rules != self._rules:
            seconds /= 10  # Games may last far longer under these.
        # A call has a fixed cost, which for some bots is more than the time allowed.
        games = int(self._games_a_second * max(seconds, 5 * self._shortest_call))
        return max(games, self._fewest if rules == self._rules else 1)

    def note(self, rules: str, games: int, seconds: float) -> None:
        if self._games_a_second:  # The first call may have compiled, which is no fixed cost.
            self._shortest_call = min(self._shortest_call or seconds, seconds)
        self._rules = rules
        # On a busy machine the fixed cost alone can fill the time, and calls would never grow.
        self._fewest = min(2 * games, _SMALL_CALL_GAMES) if seconds < _SMALL_CALL_SECONDS else 1
        self._games_a_second = games / max(seconds, 1e-6)


class Worker:
    """Plays units, and keeps engines and bots from one to the next."""

    def __init__(self) -> None:
        self._engines: dict[Hashable, Engine] = {}
        self._strategies: dict[Hashable, Strategy] = {}
        self._paces: dict[Hashable, Pace] = {}
        self._boards: dict[Hashable, int] = {}

    def play(self, unit: Unit) -> list[PackedTally]:
        """One tally for each assignment that was begun. Only the last can fall short."""
        deadline = time.perf_counter() + unit.seconds
        tallies = []
        for assignment in unit.assignments:
            tallies.append(self._play_until(deadline, *assignment))
            if time.perf_counter() >= deadline:
                break
        return tallies

    def _play_until(self, deadline: float, matchup: Matchup, games: range) -> PackedTally:
        started = now = time.perf_counter()
        key, rules, bots, seed, lineup, blank, origin = matchup
        engine = _kept(
            self._engines,
            (rules.fingerprint, seed, origin.fingerprint),
            partial(Engine, rules, seed, origin=origin),
        )
        players = [
            Player(character, self._strategy(bots[name]), name, bots[name].fingerprint)
            for character, name in zip(*lineup, strict=True)
        ]
        seated = sorted(bots[name].fingerprint for name in lineup.strategies)
        pace = _kept(self._paces, tuple(seated), Pace)
        total: Tally | None = None
        left = games
        while total is None or (left and now < deadline):
            some = left[: pace.games(rules.fingerprint, deadline - now)]
            tally = engine.tally(players, some, blank)
            total = tally if total is None else total + tally
            before, now = now, time.perf_counter()
            pace.note(rules.fingerprint, len(some), now - before)
            left = left[len(some) :]
        # Boards are padded far beyond their usual length, which is not worth storing.
        series = _kept(self._boards, rules.fingerprint, partial(_longest_board, rules))
        layout = total.layout.resized(series=series)
        counts = pack(total.layout.rearranged(total.counts, layout))
        return PackedTally(key, games.start, games.stop - len(left), now - started, layout, counts)

    def _strategy(self, bot: Bot) -> Strategy:
        return _kept(self._strategies, bot.fingerprint, partial(_built, bot))


def _kept(kept: dict[Hashable, Thing], key: Hashable, make: Callable[[], Thing]) -> Thing:
    """The thing under that key, made if need be in place of the oldest."""
    if key not in kept:
        if len(kept) >= _MOST_KEPT:
            del kept[next(iter(kept))]
        kept[key] = make()
    return kept[key]


def _longest_board(rules: Rules) -> int:
    return max(len({*rules.series, *entry.series}) for entry in rules.characters.values())


def _built(bot: Bot) -> Strategy:
    strategy = bot.build()  # First, since it may add to sys.path.
    bot.check_installed()
    return strategy


# A Dask worker may have several threads, and bots are not written for that.
_one_at_a_time = threading.Lock()
_worker = cache(Worker)


def play_unit(unit: Unit) -> list[PackedTally]:
    """What a worker process is asked to do."""
    with _one_at_a_time:
        return _worker().play(unit)
