"""An experiment, read from a file or built in code.

An experiment as it was understood: its variants and its tournaments.
"""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, Self

from .._base.files import read_toml
from .._base.grids import Grid
from .._base.mistakes import Input, Mistake
from .._base.names import counted, fold
from .._game.rules import Rules
from .outline import Outline, Request, outline, read_request
from .plan import Tournament


class Experiment:
    """A question for the lab. It takes the keys of an experiment file, and checks them alike.

    >>> Experiment(sweep={"game.power_cost": range(3, 9)}, tournament=[{"players": 2}])
    <Experiment 'Experiment': 6 variants of 30 line-ups>

    `rules` may be a `Rules` as well as a path. Bots are loaded and checked when it is run.
    """

    def __init__(self, /, **keys: Any) -> None:
        self._settle(read_request(keys, Input("Experiment", folder=Path.cwd())))

    @classmethod
    def from_file(cls, path: str | os.PathLike[str]) -> Self:
        """The experiment in a TOML file."""
        experiment = cls.__new__(cls)
        experiment._settle(read_request(*read_toml(path)))
        return experiment

    def changed(self, /, **keys: Any) -> Self:
        """A copy in which these keys are replaced whole. None removes a key.

        `games` and `precision` replace each other.
        """
        new = {fold(key): value for key, value in keys.items()}
        old = self.to_dict() | {"rules": self._request.rules}
        if new.keys() & {"games", "precision"}:
            old |= {"games": None, "precision": None}
        source = Input("Experiment.changed", folder=self._request.source.folder)
        experiment = type(self).__new__(type(self))
        experiment._settle(read_request({"title": self.title} | old | new, source))
        return experiment

    def to_dict(self) -> dict[str, Any]:
        """Its keys as plain data, in the shape of an experiment file."""
        return self._request.as_data()

    @property
    def title(self) -> str:
        return self._request.title

    @property
    def rules(self) -> Rules:
        """The rules of its baseline: with `add` and `set` applied."""
        return self._outline.base.rules

    @property
    def variants(self) -> Mapping[str, Rules]:
        """The rules of each variant, by name."""
        return {variant.name: variant.rules for variant in self._outline.variants}

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Experiment):
            return NotImplemented
        return (self.to_dict(), self.rules) == (other.to_dict(), other.rules)

    def __repr__(self) -> str:
        lineups = sum(len(tournament.lineups) for tournament in self._outline.tournaments)
        variants = counted(len(self._outline.variants), "variant")
        return f"<Experiment {self.title!r}: {variants} of {counted(lineups, 'line-up')}>"

    def __getstate__(self) -> Request:
        return self._request

    def __setstate__(self, request: Request) -> None:
        self._settle(request)

    def _repr_html_(self) -> str:
        from .._base.grids import as_html

        return as_html(described(self.title, list(self.variants), self._outline.tournaments))

    def _settle(self, request: Request) -> None:
        mistakes: list[Mistake] = []
        self._outline: Outline = outline(request, (), mistakes)
        request.refuse(mistakes)
        self._request = request


_MOST_VARIANTS = 24


def described(
    title: str, variants: Sequence[str], tournaments: Iterable[Tournament]
) -> Iterator[Grid]:
    hidden = len(variants) - _MOST_VARIANTS
    yield Grid(
        f"{title}: {counted(len(variants), 'variant')}",
        [],
        [[name] for name in variants[:_MOST_VARIANTS]],
        f"and {hidden:,} more" if hidden > 0 else "",
    )
    header = ["tournament", "players", "line-ups", "games per line-up", "strategies"]
    yield Grid("Played in each variant", header, list(map(_row, tournaments)))


def _row(tournament: Tournament) -> list[str]:
    games = f"{tournament.games:,}"
    if tournament.precision:
        games = f"until within {tournament.precision:g}, at most {games}"
    strategies = dict.fromkeys(name for lineup in tournament.lineups for name in lineup.strategies)
    lineups = f"{len(tournament.lineups):,}"
    return [tournament.name, str(tournament.players), lineups, games, ", ".join(strategies)]
