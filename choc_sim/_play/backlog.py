"""The games still to play: how long they will take, and how they are dealt out as units."""

import math
from collections import Counter, defaultdict, deque
from collections.abc import Hashable, Iterable, Iterator, Sequence
from itertools import islice

from .._game.rules import Rules
from .lessons import Lessons
from .packing import PackedTally
from .units import Assignment, Unit

_MOST_ASSIGNMENTS = 2_000
_LOOK_AHEAD = 256
# About the best that one core does, with the fastest bots.
_GAMES_A_SECOND, _ASSIGNMENTS_A_SECOND = 5e6, 5e3


class Backlog:
    """Deals so that all workers finish together."""

    def __init__(self, assignments: Iterable[Assignment]) -> None:
        self._mixes: dict[tuple[str, ...], _Mix] = defaultdict(_Mix)
        for assignment in assignments:
            self._mixes[_strategies(assignment)].add(assignment)
        waiting = (each.matchup for mix in self._mixes.values() for each in mix.assignments)
        self.lessons = Lessons(waiting)

    @property
    def games_left(self) -> int:
        return sum(mix.waiting + mix.out for mix in self._mixes.values())

    @property
    def seconds_left(self) -> float:
        """On one worker, counting nothing for strategies that have not been timed yet."""
        return sum(mix.seconds_for(mix.waiting + mix.out) for mix in self._mixes.values())

    @property
    def least_seconds_left(self) -> float:
        """On one worker, from the size of the work alone."""
        assignments = sum(len(mix.assignments) for mix in self._mixes.values())
        return self.games_left / _GAMES_A_SECOND + assignments / _ASSIGNMENTS_A_SECOND

    @property
    def fraction_done(self) -> float:
        """By time, not by games."""
        done = sum(mix.seconds_done for mix in self._mixes.values())
        return done / (done + self.seconds_left) if done else 0.0

    def rules_and_players(self) -> Iterator[tuple[Rules, int]]:
        """Each distinct set of rules and number of players that has games waiting."""
        seen = set()
        for mix in self._mixes.values():
            for matchup, _ in mix.assignments:
                players = len(matchup.lineup.characters)
                if (id(matchup.rules), players) not in seen:
                    seen.add((id(matchup.rules), players))
                    yield matchup.rules, players

    def take(self, workers: int, seconds: float) -> Unit | None:
        """The next unit, or None if every game is played or in a unit."""
        waiting = [mix for mix in self._mixes.values() if mix.waiting]
        return Unit(max(waiting, key=_Mix.urgency).take(workers), seconds) if waiting else None

    def settle(self, unit: Unit, tallies: Sequence[PackedTally]) -> None:
        """Take note of what a unit played, and take back what it did not."""
        self._mixes[_strategies(unit.assignments[0])].settle(unit, tallies)
        for tally in tallies if self.lessons.open else ():
            self.lessons.close(tally.key)


class _Mix:
    """The assignments of one mix of strategies, which play at much the same speed."""

    def __init__(self) -> None:
        self.assignments: deque[Assignment] = deque()
        self.waiting = 0
        """Games in `assignments`."""
        self.out = 0
        """Games in units that have not come back."""
        self._games_done, self._seconds_spent = 0, 0.0
        self._games_a_unit = 0
        self._busy: Counter[Hashable] = Counter()
        self._workers = 1
        self._late_units = 0
        self._timed_games = 0
        self._timed_seconds = 0.0

    def add(self, assignment: Assignment) -> None:
        self.assignments.append(assignment)
        self.waiting += len(assignment.games)

    def seconds_for(self, games: int) -> float:
        return games * self._timed_seconds / max(self._timed_games, 1)

    @property
    def seconds_done(self) -> float:
        """A quick mix may have been timed only while a worker loaded it, and so seem very slow."""
        return min(self.seconds_for(self._games_done), self._seconds_spent)

    def urgency(self) -> tuple[bool, float, int]:
        """A mix whose speed is unknown goes first, since the time left depends on it."""
        return not (self._timed_games or self.out), self.seconds_for(self.waiting), self.waiting

    def take(self, workers: int) -> list[Assignment]:
        self._workers = workers
        share = math.ceil((self.waiting + self.out) / workers)
        if self._games_a_unit:
            # A little more than a worker can play in time, but towards the end only its share.
            share = max(math.ceil(self.waiting / workers), self._games_a_unit // 8)
            share = min(share, math.ceil(1.25 * self._games_a_unit))
        self._bring_forward_an_idle_cast()
        self._busy[_cast(self.assignments[0])] += 1
        taken: list[Assignment] = []
        while self.assignments and share and len(taken) < _MOST_ASSIGNMENTS:
            matchup, games = self.assignments[0]
            if len(games) > share:
                if not taken:  # Only a line-up too large for any unit is cut.
                    self.assignments[0] = Assignment(matchup, games[share:])
                    taken.append(Assignment(matchup, games[:share]))
                break
            taken.append(self.assignments.popleft())
            share -= len(games)
        self._move_out(_games(taken))
        return taken

    def settle(self, unit: Unit, tallies: Sequence[PackedTally]) -> None:
        self._busy -= Counter([_cast(unit.assignments[0])])
        left = list(unit.assignments[len(tallies) :])
        if tallies:
            matchup, games = unit.assignments[len(tallies) - 1]
            if rest := range(tallies[-1].stop, games.stop):
                left.insert(0, Assignment(matchup, rest))
            played = sum(tally.games for tally in tallies)
            seconds = sum(tally.seconds for tally in tallies)
            self._note_speed(played, seconds, unit.seconds)
            self._games_done += played
            self._seconds_spent += seconds
            self.out -= played
        self.assignments.extendleft(reversed(left))
        self._move_out(-_games(left))

    def _note_speed(self, games: int, seconds: float, allowed: float) -> None:
        """Leaves out what will not happen again, and units that are mostly fixed costs.

        The first unit loads code. Each worker may also be late once, because it compiled.
        """
        if self._games_a_unit and seconds > 2 * allowed and self._late_units < self._workers:
            self._late_units += 1
        elif self._games_a_unit and seconds > allowed / 4:
            self._timed_games += games
            self._timed_seconds += seconds
        self._games_a_unit = int(games * max(1, allowed / max(seconds, 1e-6)))

    def _bring_forward_an_idle_cast(self) -> None:
        """A bot may prepare for seconds for a set of characters, so workers take different ones."""
        for position, assignment in enumerate(islice(self.assignments, _LOOK_AHEAD)):
            if _cast(assignment) not in self._busy:
                del self.assignments[position]
                self.assignments.appendleft(assignment)
                return

    def _move_out(self, games: int) -> None:
        self.waiting -= games
        self.out += games


def _strategies(assignment: Assignment) -> tuple[str, ...]:
    return tuple(sorted(assignment.matchup.lineup.strategies))


def _cast(assignment: Assignment) -> Hashable:
    matchup = assignment.matchup
    return id(matchup.rules), id(matchup.bots), frozenset(matchup.lineup.characters)


def _games(assignments: Iterable[Assignment]) -> int:
    return sum(len(assignment.games) for assignment in assignments)
