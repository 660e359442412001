"""The games still to play, dealt out as units so that all workers finish together."""

import math
from collections import Counter, defaultdict, deque
from collections.abc import Hashable, Iterable, Sequence
from itertools import islice

from .store import Piece
from .units import Stretch, Unit

_MOST_STRETCHES = 2_000
_LOOK_AHEAD = 256


class _Queue:
    """The stretches of one mix of strategies, which play at much the same speed."""

    def __init__(self) -> None:
        self.stretches: deque[Stretch] = deque()
        self.waiting = 0
        """Games in `stretches`."""
        self.out = 0
        """Games in units that have not come back."""
        self.games = 0
        """All that there were to play."""
        self.games_a_unit = 0
        self._busy: Counter[Hashable] = Counter()
        self._timed_games = 0
        self._timed_seconds = 0.0

    def add(self, stretch: Stretch) -> None:
        self.stretches.append(stretch)
        self.waiting += len(stretch.games)
        self.games += len(stretch.games)

    def seconds_for(self, games: int) -> float:
        return games * self._timed_seconds / max(self._timed_games, 1)

    def urgency(self) -> tuple[bool, float, int]:
        """A queue whose speed is unknown goes first, since the time left depends on it."""
        return not (self._timed_games or self.out), self.seconds_for(self.waiting), self.waiting

    def take(self, workers: int) -> list[Stretch]:
        share = math.ceil((self.waiting + self.out) / workers)
        if self.games_a_unit:
            # More than a worker can play in time, but towards the end no more than its share.
            share = max(math.ceil(self.waiting / workers), self.games_a_unit // 8)
            share = min(share, 2 * self.games_a_unit)
        self._bring_forward_an_idle_cast()
        self._busy[_cast(self.stretches[0])] += 1
        taken: list[Stretch] = []
        while self.stretches and share and len(taken) < _MOST_STRETCHES:
            match, games = self.stretches.popleft()
            if len(games) > share:
                if taken:  # Only a line-up too large for any unit is cut.
                    self.stretches.appendleft(Stretch(match, games))
                    break
                self.stretches.appendleft(Stretch(match, games[share:]))
                games = games[:share]
            taken.append(Stretch(match, games))
            share -= len(games)
        self._move_out(_games(taken))
        return taken

    def settle(self, unit: Unit, pieces: Sequence[Piece]) -> None:
        self._busy -= Counter([_cast(unit.stretches[0])])
        left = list(unit.stretches[len(pieces) :])
        if pieces:
            match, games = unit.stretches[len(pieces) - 1]
            if rest := range(pieces[-1].stop, games.stop):
                left.insert(0, Stretch(match, rest))
            played = sum(piece.stop - piece.first for piece in pieces)
            seconds = sum(piece.seconds for piece in pieces)
            # The first unit is slowed by what is loaded once, and a short one by fixed costs.
            if self.games_a_unit and seconds > unit.seconds / 4:
                self._timed_games += played
                self._timed_seconds += seconds
            self.games_a_unit = int(played * max(1, unit.seconds / max(seconds, 1e-6)))
            self.out -= played
        self.stretches.extendleft(reversed(left))
        self._move_out(-_games(left))

    def _bring_forward_an_idle_cast(self) -> None:
        """A bot may prepare for seconds for a set of characters, so workers take different ones."""
        for position, stretch in enumerate(islice(self.stretches, _LOOK_AHEAD)):
            if _cast(stretch) not in self._busy:
                del self.stretches[position]
                self.stretches.appendleft(stretch)
                return

    def _move_out(self, games: int) -> None:
        self.waiting -= games
        self.out += games


class Backlog:
    def __init__(self, stretches: Iterable[Stretch]) -> None:
        self._queues: dict[tuple[str, ...], _Queue] = defaultdict(_Queue)
        for stretch in stretches:
            self._queues[mix_of(stretch)].add(stretch)

    @property
    def games_left(self) -> int:
        return sum(queue.waiting + queue.out for queue in self._queues.values())

    @property
    def seconds_left(self) -> float:
        """On one worker, counting nothing for strategies that have not been timed yet."""
        return sum(queue.seconds_for(queue.waiting + queue.out) for queue in self._queues.values())

    @property
    def fraction_done(self) -> float:
        """By time, not by games."""
        whole = sum(queue.seconds_for(queue.games) for queue in self._queues.values())
        return 1 - self.seconds_left / whole if whole else 0.0

    def take(self, workers: int, seconds: float) -> Unit | None:
        """The next unit, or None if every game is played or in a unit."""
        waiting = [queue for queue in self._queues.values() if queue.waiting]
        return Unit(max(waiting, key=_Queue.urgency).take(workers), seconds) if waiting else None

    def settle(self, unit: Unit, pieces: Sequence[Piece]) -> None:
        """Take note of what a unit played, and take back what it did not."""
        self._queues[mix_of(unit.stretches[0])].settle(unit, pieces)


def mix_of(stretch: Stretch) -> tuple[str, ...]:
    return tuple(sorted(stretch.match.lineup.strategies))


def _cast(stretch: Stretch) -> Hashable:
    return id(stretch.match.setting), frozenset(stretch.match.lineup.characters)


def _games(stretches: Iterable[Stretch]) -> int:
    return sum(len(stretch.games) for stretch in stretches)
