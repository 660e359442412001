"""The games still to play, dealt out as units so that all workers finish together."""

import math
from collections import defaultdict, deque
from collections.abc import Iterable, Sequence

from .store import Piece
from .units import Stretch, Unit

_MOST_STRETCHES = 2_000


class _Queue:
    """The stretches of one mix of strategies, which play at much the same speed."""

    def __init__(self) -> None:
        self.stretches: deque[Stretch] = deque()
        self.waiting = 0
        """Games in `stretches`."""
        self.out = 0
        """Games in units that have not come back."""
        self.played = 0
        self.seconds = 0.0
        self.games_a_unit = 0

    def seconds_for(self, games: int) -> float:
        return games * self.seconds / max(self.played, 1)

    def urgency(self) -> tuple[bool, float, int]:
        """A queue whose speed is unknown goes first, since the time left depends on it."""
        return not (self.played or self.out), self.seconds_for(self.waiting), self.waiting

    def take(self, workers: int) -> list[Stretch]:
        share = math.ceil((self.waiting + self.out) / workers)
        if self.played:
            # More than a worker can play in time, but towards the end no more than its share.
            share = max(math.ceil(self.waiting / workers), self.games_a_unit // 8)
            share = min(share, 2 * self.games_a_unit)
        taken: list[Stretch] = []
        while self.stretches and share and len(taken) < _MOST_STRETCHES:
            match, games = self.stretches.popleft()
            if len(games) > share:
                if taken:  # A bot may prepare for each line-up, so cut one only if it is large.
                    self.stretches.appendleft(Stretch(match, games))
                    break
                self.stretches.appendleft(Stretch(match, games[share:]))
                games = games[:share]
            taken.append(Stretch(match, games))
            share -= len(games)
        self._move_out(_games(taken))
        return taken

    def settle(self, unit: Unit, pieces: Sequence[Piece]) -> None:
        left = list(unit.stretches[len(pieces) :])
        if pieces:
            match, games = unit.stretches[len(pieces) - 1]
            if rest := range(pieces[-1].stop, games.stop):
                left.insert(0, Stretch(match, rest))
            played = sum(piece.stop - piece.first for piece in pieces)
            seconds = sum(piece.seconds for piece in pieces)
            self.games_a_unit = int(played * max(1, unit.seconds / max(seconds, 1e-6)))
            self.out -= played
            self.played += played
            self.seconds += seconds
        self.stretches.extendleft(reversed(left))
        self._move_out(-_games(left))

    def _move_out(self, games: int) -> None:
        self.waiting -= games
        self.out += games


class Backlog:
    def __init__(self, stretches: Iterable[Stretch]) -> None:
        self._queues: dict[tuple[str, ...], _Queue] = defaultdict(_Queue)
        for stretch in stretches:
            queue = self._queues[mix_of(stretch)]
            queue.stretches.append(stretch)
            queue.waiting += len(stretch.games)

    @property
    def games_left(self) -> int:
        return sum(queue.waiting + queue.out for queue in self._queues.values())

    @property
    def seconds_left(self) -> float:
        """On one worker, counting nothing for strategies that have not been timed yet."""
        return sum(queue.seconds_for(queue.waiting + queue.out) for queue in self._queues.values())

    @property
    def seconds_spent(self) -> float:
        return sum(queue.seconds for queue in self._queues.values())

    def take(self, workers: int, seconds: float) -> Unit | None:
        """The next unit, or None if every game is played or in a unit."""
        waiting = [queue for queue in self._queues.values() if queue.waiting]
        return Unit(max(waiting, key=_Queue.urgency).take(workers), seconds) if waiting else None

    def settle(self, unit: Unit, pieces: Sequence[Piece]) -> None:
        """Take note of what a unit played, and take back what it did not."""
        self._queues[mix_of(unit.stretches[0])].settle(unit, pieces)


def mix_of(stretch: Stretch) -> tuple[str, ...]:
    return tuple(sorted(stretch.match.lineup.strategies))


def _games(stretches: Iterable[Stretch]) -> int:
    return sum(len(stretch.games) for stretch in stretches)
