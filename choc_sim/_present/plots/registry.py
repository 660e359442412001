"""How a figure gets into the report and onto `results.plot`.

A figure is a function from `ChosenGames` to a `Drawing`, written under `@plot(Placement(...))` in
a base class of `Plots`. That is all it takes: its name and docstring become the plot's, its
`Placement` gives its chapter and caption, and the title of its drawing names its image file.
"""

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto
from functools import partial
from typing import Protocol, TypedDict, TypeVar, Unpack, cast

from matplotlib.axes import Axes
from matplotlib.text import Text

from ..._base.errors import InputError
from ..._base.languages import in_own_language
from ..._base.messages import say, to_say
from ..._base.names import nearest
from ..analysed_run import AnalysedRun
from ..charts.lettering import warn_of_missing_letters
from ..drawing import Drawing
from .chosen_games import ChosenGames, NothingToDrawError, choose_games

Draw = Callable[[ChosenGames], Drawing]
DrawWithOptions = TypeVar("DrawWithOptions", bound=Callable[..., Drawing])
# However large the run, its report has a few dozen panels at most.
FEW_PANELS, MANY_PANELS = 3, 6


class Topic(Enum):
    """The chapters of the report in their order, each with its name and its question."""

    SWEEP = to_say("Sweep"), to_say("What does the sweep change?")
    VARIANTS = to_say("Variants"), to_say("Did a change help?")
    CHARACTERS = to_say("Characters"), to_say("Who is too strong?")
    CAUSES = to_say("Causes"), to_say("Why is it strong?")
    PRICES = to_say("Prices"), to_say("What is one more worth?")
    MATCH_UPS = to_say("Match-ups"), to_say("Who beats whom?")
    PICKS = to_say("Picks"), to_say("What will people pick?")
    CARDS = to_say("Cards"), to_say("Which cards matter?")
    DAMAGE = to_say("Damage"), to_say("Where does the damage come from?")
    SEATS = to_say("Seats"), to_say("Does going first win?")
    GAME_LENGTH = to_say("Length and luck"), to_say("How long is a game, and how open?")
    BOTS = to_say("Bots"), to_say("Which bot is better?")


class Among(Enum):
    """Which games get a panel."""

    EVERY_BOT = auto()
    """Each bot in each tournament."""
    ROTATED = auto()
    """The same, where the characters take turns in the seats."""
    SEATINGS = auto()
    """The rotated ones, then each tournament with fixed seats, once."""
    MEETINGS = auto()
    """Each tournament in which bots meet, once."""


@dataclass(frozen=True)
class Placement:
    """Where a figure stands in the report, and what its caption says."""

    topic: Topic
    among: Among
    table: str
    """The table that holds all of its numbers."""
    caption: str
    order: int = 1
    """Within its chapter."""
    panels: int = FEW_PANELS
    only: Callable[[ChosenGames], bool] = lambda games: True
    """Games that fail this are passed over in silence."""
    per_path: bool = False
    """Whether it is drawn once for each swept path, which it then takes as `path`."""


REPORTED: list[tuple[Placement, Callable[..., Drawing]]] = []


class Where(TypedDict, total=False):
    variant: str | None
    tournament: str | None
    strategy: str | None


class Plot(Protocol):
    def __call__(self, ax: Axes | None = None, **where: Unpack[Where]) -> Axes: ...


def reported(place: Placement, **options: object) -> Callable[[DrawWithOptions], DrawWithOptions]:
    """Put a figure in the report alone. For one with options, whose plot is a plain method."""

    def register(draw: DrawWithOptions) -> DrawWithOptions:
        REPORTED.append((place, partial(draw, **options)))
        return draw

    return register


def plot(*places: Placement) -> Callable[[Draw], Plot]:
    """Put a figure in the report, and make it a method that draws it on the user's axes."""

    def register(draw: Draw) -> Plot:
        REPORTED.extend((place, draw) for place in places)

        def method(self: Plotter, ax: Axes | None = None, **where: Unpack[Where]) -> Axes:
            return self._plot(draw, ax, where)

        # Not functools.wraps, with which `help` would show the arguments of `draw`.
        method.__name__, method.__qualname__ = draw.__name__, f"Plots.{draw.__name__}"
        method.__doc__ = draw.__doc__
        return cast(Plot, method)

    return register


class Plotter:
    def __init__(self, run: AnalysedRun, language: str) -> None:
        self._run, self.language = run, language

    @in_own_language
    def _plot(self, draw: Draw, ax: Axes | None, where: Where) -> Axes:
        if ax is not None and not isinstance(ax, Axes):
            kind = type(ax).__name__
            raise InputError(say("ax must be one Matplotlib Axes, not {kind}.", kind=kind))
        if unknown := where.keys() - Where.__annotations__:
            name = min(unknown)
            advice = nearest(name, Where.__annotations__)
            raise InputError(say("A plot takes no {name}. {advice}", name=name, advice=advice))
        drawing = self._first(draw, where)
        if ax is None:
            # Only pyplot's figures show themselves in Jupyter, and on plt.show().
            from matplotlib import pyplot

            ax = drawing.fill(pyplot.figure(dpi=120, layout="none"))
        else:
            drawing.draw(ax)
        warn_of_missing_letters(text.get_text() for text in ax.findobj(Text))
        return ax

    def _first(self, draw: Draw, where: Where) -> Drawing:
        refusals = []
        for games in choose_games(self._run, **where):
            try:
                return draw(games)
            except NothingToDrawError as refusal:
                refusals.append(refusal)
        raise InputError(str(refusals[0]))
