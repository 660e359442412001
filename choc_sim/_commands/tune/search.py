"""The search: probe, forecast, play, correct the model; then take back what is not needed."""

from collections.abc import Iterable
from operator import le, ne

import numpy as np

from ..._analysis.estimates import Floats
from ..._base.messages import say
from .forecast import FittedEffects, Model, candidates, probes, shortfall
from .goals import Gauge, Reading
from .progress import SearchProgress
from .space import Point, distance
from .task import LOOKS
from .trials import OutOfGamesError, Trials

# The rest of the budget is kept for the confirmation.
_SHARE_OF_BUDGET = 0.6
_ERRORS_OF_ROOM, _LEAST_ROOM, _MOST_ROOM = 5, 0.08, 0.5
_MOST_CENTRES, _MOST_CENTRES_FOR_ANOTHER_WAY = 6, 2
# How many candidates in a row may bring nothing better, and how much closer is better.
_PATIENCE, _CLOSER = 8, 0.98
# Of what is left of the search's stretch of the progress bar.
_SHARE_OF_PROBES, _SHARE_OF_A_RACE = 0.15, 0.05


class Search:
    """All candidates play on one seed, so they share their luck. Its figures are never shown."""

    def __init__(self, trials: Trials, seed: int, progress: SearchProgress) -> None:
        self._trials, self._space, self._seed, self._progress = trials, trials.space, seed, progress
        # Half of what is kept, so that a second attempt is possible.
        assured = (1 - _SHARE_OF_BUDGET) / 2 * trials.budget
        self._deepest = max(look for look in range(LOOKS) if trials.price(look) <= assured)
        # A winner must lie far enough inside the goals for a confirmation that can be paid for.
        self._gauge = trials.gauge.narrowed(self._room(self._deepest))
        self._most_centres = _MOST_CENTRES
        self.readings: dict[Point, Reading] = {}
        self.fitting: set[Point] = set()
        """The points that seem to meet the goals."""
        self.out_of_games = False
        self._judged: set[Point] = set()
        self._model: Model | None = None

    @property
    def best(self) -> Point:
        """The cheapest that seems to meet the goals, or else the closest to them."""
        if self.fitting:
            return min((p for p in self.readings if p in self.fitting), key=self._space.cost)
        return min(filter(self._space.allows, self.readings), key=self._closeness)

    def run(self) -> Point:
        try:
            self._race([self._space.start])
            if self._space.start not in self.fitting:
                self._follow()
                self._reach()
                self._simplify()
        except OutOfGamesError:
            self.out_of_games = True
        return self.best

    def avoid(self, point: Point) -> None:
        """From now on, look for another way than this one. All that was learnt is kept."""
        self._space = self._space.unlike(point)
        self.fitting = set(filter(self._space.allows, self.fitting))
        self._most_centres = _MOST_CENTRES_FOR_ANOTHER_WAY

    def curves(self, around: Point) -> FittedEffects | None:
        """What each knob seems to do. None until there have been probes."""
        return self._model.curves(self.readings, around) if self._model else None

    def _reach(self) -> None:
        centres: list[Point] = []
        while not self.fitting and (centre := self._next_centre(centres)):
            centres.append(centre)
            points = [centre, *probes(self._space, centre)]
            self._progress.step(say("Measuring what each number does"), _SHARE_OF_PROBES)
            probed = dict(zip(points, self._read(points, look=0), strict=True))
            self._model = Model(self._space, self._gauge, centre, probed)
            self._race(points)
            self._follow()

    def _next_centre(self, used: list[Point]) -> Point | None:
        """The best point; or, if that led nowhere, the best that is one move from the start."""
        if len(used) >= self._most_centres:
            return None
        start, allowed = self._space.start, filter(self._space.allows, self.readings)
        near = (point for point in allowed if sum(map(ne, point, start)) <= 1)
        options = [self.best, min(near, key=self._closeness)]
        return next((point for point in options if not self._resembles(point, used)), None)

    def _simplify(self) -> None:
        settled = None
        while self.fitting and settled != self.best:
            settled = self.best
            self._race(filter(self._is_open, self._space.retreats(settled)))
            self._follow()

    def _follow(self) -> None:
        """Play what the model favours, correcting it each time, for as long as that helps."""
        fruitless = 0
        while fruitless < _PATIENCE and (point := self._candidate()):
            before = self.best
            bar = _CLOSER * self._shortfall(before)
            self._race([point])
            is_better = self.best != before and (self.fitting or self._shortfall(self.best) < bar)
            lost = LOOKS - 1 - self._trials.last_look(self.readings[point])
            fruitless = 0 if is_better else fruitless + 2**lost  # Long games count for more.

    def _candidate(self) -> Point | None:
        best, settled = self.best, bool(self.fitting)
        if not (curves := self.curves(best)):
            return None
        cost = self._space.cost(best)
        for point, is_hit in candidates(self._space, self._aim(best), curves, best, settled):
            # Only a first hit is worth the finest steps of a wide range.
            if (
                (not settled or self._space.cost(point) < cost)
                and ((is_hit and not settled) or not self._resembles(point, self._judged))
                and self._is_open(point)
            ):
                return point
        return None

    def _race(self, entrants: Iterable[Point]) -> None:
        """Give each a first look, and further ones only while it is in doubt and could win."""
        points = sorted(entrants, key=self._space.cost)
        title = say("Trying candidate {number}", number=len(self.readings) + 1)
        self._progress.step(title, _SHARE_OF_A_RACE)
        for point, first in zip(points, self._read(points, look=0), strict=True):
            self.readings.setdefault(point, first)
            if point not in self._judged and self._could_win(point):
                self._judged.add(point)
                if self._fits(point):
                    self.fitting.add(point)

    def _fits(self, point: Point) -> bool:
        # Rules that need no change get the benefit of the doubt: the confirmation will tell.
        gauge = self._trials.gauge if point == self._space.start else self._aim(point)
        for look in range(max(self._last_look(point), 2)):
            if look:
                (self.readings[point],) = self._read([point], look)
            excess = gauge.excess(self.readings[point].values)
            margin = self.readings[point].without_learning().margins() / gauge.scale
            if (excess - margin).max() > 0 or (excess + margin).max() <= 0:
                break
        return bool(excess.max() <= 0)

    def _aim(self, point: Point) -> Gauge:
        """The goals, narrowed by the margins that a confirmation of this point would have."""
        gauge = self._trials.gauge
        room = self._room(self._last_look(point))
        noise = gauge.noise(self.readings[point]) / gauge.scale
        return gauge.narrowed(noise + room * np.maximum(1 - noise, _LEAST_ROOM))

    def _room(self, look: int) -> Floats:
        """By figure. A goal that was not stated has few games to confirm it, so it needs more."""
        room = min(max(_ERRORS_OF_ROOM * self._trials.error(look), _LEAST_ROOM), _MOST_ROOM)
        return np.where(self._trials.gauge.stated, room, _MOST_ROOM)

    def _last_look(self, point: Point) -> int:
        """That a confirmation can be sure of."""
        return min(self._deepest, self._trials.last_look(self.readings[point]))

    def _could_win(self, point: Point) -> bool:
        is_cheaper = not self.fitting or self._space.cost(point) < self._space.cost(self.best)
        return is_cheaper and self._space.allows(point)

    def _is_open(self, point: Point) -> bool:
        space = self._space
        return point not in self._judged and space.allows(point) and not space.mistakes(point)

    def _resembles(self, point: Point, others: Iterable[Point]) -> bool:
        if not any(grains := self._space.grains(point)):
            return point in others
        return any(all(map(le, map(distance, point, other), grains)) for other in others)

    def _closeness(self, point: Point) -> tuple[bool, float]:
        """Nothing makes up for games that do not end."""
        return self._gauge.stalls(self.readings[point]), self._shortfall(point)

    def _shortfall(self, point: Point) -> float:
        changes = self._space.cost(point).changes
        return float(shortfall(self._gauge, self.readings[point].values, changes))

    def _read(self, points: list[Point], look: int) -> list[Reading]:
        return self._trials.read(points, look, self._seed, _SHARE_OF_BUDGET * self._trials.budget)
