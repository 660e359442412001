"""The search: probe, propose, play, correct the model; then take back what is not needed."""

from collections.abc import Iterable

from .goals import Reading
from .model import Curves, Model, probes
from .proposals import ROOM, proposals, shortfall
from .space import Point
from .trials import OutOfGamesError, Trials

# The rest of the budget is kept for the confirmation.
SHARE_OF_BUDGET = 0.6
_LOOKS = 4
_MOST_CENTRES = 6
# How many proposals in a row may bring nothing better.
_PATIENCE = 8


class Search:
    """All candidates play on one seed, so they share their luck. Its figures are never shown."""

    def __init__(self, trials: Trials, seed: int) -> None:
        self._trials, self._space, self._gauge, self._seed = (
            trials,
            trials.space,
            trials.gauge,
            seed,
        )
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

    def curves(self, around: Point) -> Curves | None:
        """What each knob seems to do. None until there have been probes."""
        return self._model.curves(self.readings, around) if self._model else None

    def _reach(self) -> None:
        centres: list[Point] = []
        while not self.fitting and self.best not in centres and len(centres) < _MOST_CENTRES:
            centres.append(centre := self.best)
            points = [centre, *probes(self._space, centre)]
            self._trials.progress.title = "Measuring what each number does"
            probed = dict(zip(points, self._read(points, look=0), strict=True))
            self._model = Model(self._space, self._gauge, centre, probed)
            self._race(points)
            self._follow()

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
        self._trials.progress.title = f"Trying candidate {len(self.readings) + 1}"
        for point, first in zip(points, self._read(points, look=0), strict=True):
            if point not in self.readings:
                self.readings[point] = first
                if self._could_win(point) and self._fits(point):
                    self.fitting.add(point)

    def _fits(self, point: Point) -> bool:
        # Rules that need no change get the benefit of the doubt: the confirmation will tell.
        limit = 0 if point == self._space.start else -ROOM
        for look in range(_LOOKS):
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
        return self._trials.read(points, look, self._seed, SHARE_OF_BUDGET * self._trials.budget)
