"""A bot that plays duels without cards perfectly."""

from numpy.typing import ArrayLike

from choc_sim import Rules, Solver, Strategy, View

from .greedy import Greedy
from .hoarder import Hoarder

PLAY_VERSION = 1
_OPPONENTS = {"optimal": None, "greedy": Greedy, "hoarder": Hoarder}


class Optimal(Strategy):
    """Plays for the most wins less losses against the opponent named in `against`.

    A bot is not told whom it faces, so by default it expects perfect play. `solve` alone fills in
    the real opponent. `reserve` and `panic_life` describe the hoarder that it expects.
    """

    def __init__(
        self, against: str | None = None, reserve: int | None = None, panic_life: int | None = None
    ) -> None:
        self.against = against
        name = "optimal" if against is None else against.casefold()
        if name not in _OPPONENTS:
            raise ValueError(f'against must be one of {", ".join(_OPPONENTS)}, not "{against}"')
        given = {"reserve": reserve, "panic_life": panic_life}
        parameters = {key: value for key, value in given.items() if value is not None}
        if parameters and name != "hoarder":
            raise ValueError('reserve and panic_life need against = "hoarder"')
        opponent = _OPPONENTS[name]
        self.solver = Solver(opponent(**parameters) if opponent else None)

    def check(self, rules: Rules, players: int) -> None:
        self.solver.check(rules, players)

    def use_power(self, view: View) -> ArrayLike:
        return self.solver.best_move(view).use_power

    def choose_aim(self, view: View) -> ArrayLike:
        return self.solver.best_move(view).worths
