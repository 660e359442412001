"""The figures of the report, one at a time, for Jupyter and scripts."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING, TypedDict, Unpack, cast

from matplotlib.axes import Axes

from .._base.errors import InputError
from .._base.names import nearest
from .drawing import Drawing
from .figures import comparisons, play, rankings, sweeps
from .figures.selection import TABLE_OF, Contender, NothingToDrawError, Scope, known, scopes

if TYPE_CHECKING:
    from .._commands.results import Results


class Where(TypedDict, total=False):
    variant: str | None
    tournament: str | None
    strategy: str | None


class Plots:
    """Each plot draws on `ax`, or else on a new figure, and returns the axes.

    `variant`, `tournament` and `strategy` choose the games. By default they are the reference
    variant, and the strongest strategy in the first tournament that has something to show.
    """

    def __init__(self, results: Results) -> None:
        self._results = results

    def sweep(
        self,
        ax: Axes | None = None,
        *,
        path: str | None = None,
        of: Contender = "character",
        **where: Unpack[Where],
    ) -> Axes:
        """Win rates along a swept path, by default the first, with others held as in `variant`."""
        path = known("swept path", path, self._results._plan.swept_paths)
        of = cast(Contender, known("kind of curve", of, TABLE_OF))
        return self._plot(partial(sweeps.sweep, path=path, of=of), ax, where)

    def gap_map(
        self, ax: Axes | None = None, *, paths: Sequence[str] = (), **where: Unpack[Where]
    ) -> Axes:
        """The character gap over two swept paths, by default the first two."""
        valid = self._results._plan.swept_paths
        names = [paths] if isinstance(paths, str) else paths
        chosen = dict.fromkeys(str(known("swept path", path, valid)) for path in names)
        return self._plot(partial(sweeps.gap_map, paths=list(chosen)), ax, where)

    def gaps(self, ax: Axes | None = None, **where: Unpack[Where]) -> Axes:
        """The variants with the smallest character gaps."""
        return self._plot(comparisons.gaps, ax, where)

    def deltas(self, ax: Axes | None = None, **where: Unpack[Where]) -> Axes:
        """How far each named variant moves each character."""
        return self._plot(comparisons.deltas, ax, where)

    def characters(self, ax: Axes | None = None, **where: Unpack[Where]) -> Axes:
        """Each character's win rate and verdict."""
        return self._plot(rankings.characters, ax, where)

    def matchups(self, ax: Axes | None = None, **where: Unpack[Where]) -> Axes:
        """Each character's win rate against each opponent, in duels."""
        return self._plot(play.matchups, ax, where)

    def cards(self, ax: Axes | None = None, **where: Unpack[Where]) -> Axes:
        """Each card's worth if that was measured, or else its opening lift."""
        return self._plot(rankings.cards, ax, where)

    def damage(self, ax: Axes | None = None, **where: Unpack[Where]) -> Axes:
        """Each character's damage from dice, cards, its power and counters."""
        return self._plot(play.damage, ax, where)

    def seats(self, ax: Axes | None = None, **where: Unpack[Where]) -> Axes:
        """Each seat's win rate."""
        return self._plot(rankings.seats, ax, where)

    def first_seat(self, ax: Axes | None = None, **where: Unpack[Where]) -> Axes:
        """The variants in which the first seat has the smallest edge."""
        return self._plot(comparisons.first_seat, ax, where)

    def lengths(self, ax: Axes | None = None, **where: Unpack[Where]) -> Axes:
        """How many turns the games last."""
        return self._plot(play.lengths, ax, where)

    def strategies(self, ax: Axes | None = None, **where: Unpack[Where]) -> Axes:
        """Each bot's win rate, in a tournament where bots meet."""
        return self._plot(rankings.strategies, ax, where)

    def __repr__(self) -> str:
        return f"<Plots: {', '.join(name for name in vars(Plots) if not name.startswith('_'))}>"

    def _plot(self, figure: Callable[[Scope], Drawing], ax: Axes | None, where: Where) -> Axes:
        if ax is not None and not isinstance(ax, Axes):
            raise InputError(f"ax must be one Matplotlib Axes, not {type(ax).__name__}.")
        if unknown := where.keys() - Where.__annotations__:
            name = min(unknown)
            raise InputError(f"A plot takes no {name}. {nearest(name, Where.__annotations__)}")
        drawing = self._first(figure, where)
        if ax is not None:
            drawing.draw(ax)
            return ax
        # Only pyplot's figures show themselves in Jupyter, and on plt.show().
        from matplotlib import pyplot

        return drawing.fill(pyplot.figure(dpi=120, layout="none"))

    def _first(self, figure: Callable[[Scope], Drawing], where: Where) -> Drawing:
        refusals = []
        for scope in scopes(self._results, **where):
            try:
                return figure(scope)
            except NothingToDrawError as refusal:
                refusals.append(refusal)
        raise InputError(str(refusals[0]))
