"""The search: probe, propose, play, correct the model; then take back what is not needed."""

from collections.abc import Iterable
from operator import ne

from ..._base.messages import say
from .forecast import FittedEffects, Model, probes, proposals, shortfall
from .goals import Reading
from .task import Point
from .trials import LOOKS, OutOfGamesError, Trials

# The rest of the budget is kept for the confirmation.
_SHARE_OF_BUDGET = 0.6
_ERRORS_OF_ROOM, _LEAST_ROOM, _MOST_ROOM = 5, 0.08, 0.5
_MOST_CENTRES = 6
# How many proposals in a row may bring nothing better.
_PATIENCE = 8


class Search:
    """All candidates play on one seed, so they share their luck. Its figures are never shown."""

    def __init__(self, trials: Trials, seed: int) -> None:
        self._trials, self._space, self._seed = trials, trials.space, seed
        # Half of what is kept, so that a second attempt is possible.
        assured = (1 - _SHARE_OF_BUDGET) / 2 * trials.budget
        deepest = max(look for look in range(LOOKS) if trials.price(look) <= assured)
        # A winner must lie far enough inside the goals for a confirmation that can be paid for.
        self._room = min(max(_ERRORS_OF_ROOM * trials.error(deepest), _LEAST_ROOM), _MOST_ROOM)
        self._gauge = trials.gauge.narrowed(self._room)
        self._looks = max(deepest, 2)
        self.readings: dict[Point, Reading] = {}
        self.fitting: set[Point] = set()
        """The points that seem to meet the goals."""
        self.out_of_games = False
        self._model: Model | None = None

    @property
    def best(self) -> Point:
        """The cheapest that seems to meet the goals, or else the closest to them."""
        if self.fitting:
            return min((p for p in self.readings if p in self.fitting), key=self._space.cost)
        return min(self.readings, key=self._shortfall)

    def run(self) -> Point:
        try:
            self._race([self._space.start])
            if self._space.start not in self.fitting:
                self._reach()
                self._simplify()
        except OutOfGamesError:
            self.out_of_games = True
        return self.best

    def curves(self, around: Point) -> FittedEffects | None:
        """What each knob seems to do. None until there have been probes."""
        return self._model.curves(self.readings, around) if self._model else None

    def _reach(self) -> None:
        centres: list[Point] = []
        while not self.fitting and (centre := self._next_centre(centres)):
            centres.append(centre)
            points = [centre, *probes(self._space, centre)]
            self._trials.progress.title = say("Measuring what each number does")
            probed = dict(zip(points, self._read(points, look=0), strict=True))
            self._model = Model(self._space, self._gauge, centre, probed)
            self._race(points)
            self._follow()

    def _next_centre(self, used: list[Point]) -> Point | None:
        """The best point; or, if that led nowhere, the best that is one move from the start."""
        start = self._space.start
        near = (point for point in self.readings if sum(map(ne, point, start)) <= 1)
        options = [self.best, min(near, key=self._shortfall)] if len(used) < _MOST_CENTRES else []
        return next((point for point in options if point not in used), None)

    def _simplify(self) -> None:
        settled = None
        while self.fitting and settled != self.best:
            settled = self.best
            self._race(filter(self._is_new, self._space.retreats(settled)))
            self._follow()

    def _follow(self) -> None:
        """Play what the model proposes, correcting it each time, for as long as that helps."""
        fruitless = 0
        while fruitless < _PATIENCE and (point := self._proposal()):
            best = self.best
            self._race([point])
            fruitless = fruitless + 1 if self.best == best else 0

    def _proposal(self) -> Point | None:
        if not (curves := self.curves(self.best)):
            return None
        found = proposals(self._space, self._gauge, curves, self.best, bool(self.fitting))
        return next(
            (point for point in found if self._could_win(point) and self._is_new(point)), None
        )

    def _race(self, candidates: Iterable[Point]) -> None:
        """Give each a first look, and further ones only while it is in doubt and could win."""
        points = sorted(candidates, key=self._space.cost)
        self._trials.progress.title = say(
            "Trying candidate {number}", number=len(self.readings) + 1
        )
        for point, first in zip(points, self._read(points, look=0), strict=True):
            if point not in self.readings:
                self.readings[point] = first
                if self._could_win(point) and self._fits(point):
                    self.fitting.add(point)

    def _fits(self, point: Point) -> bool:
        # Rules that need no change get the benefit of the doubt: the confirmation will tell.
        limit = self._room if point == self._space.start else 0
        for look in range(self._looks):
            if look:
                (self.readings[point],) = self._read([point], look)
            excess = self._gauge.excess(self.readings[point].values)
            margin = self.readings[point].margins() / self._gauge.scale
            if (excess - margin).max() > limit or (excess + margin).max() <= limit:
                break
        return bool(excess.max() <= limit)

    def _could_win(self, point: Point) -> bool:
        return not self.fitting or self._space.cost(point) < self._space.cost(self.best)

    def _is_new(self, point: Point) -> bool:
        return point not in self.readings and not self._space.mistakes(point)

    def _shortfall(self, point: Point) -> float:
        changes = self._space.cost(point).changes
        return float(shortfall(self._gauge, self.readings[point].values, changes))

    def _read(self, points: list[Point], look: int) -> list[Reading]:
        return self._trials.read(points, look, self._seed, _SHARE_OF_BUDGET * self._trials.budget)
