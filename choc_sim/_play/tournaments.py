"""Turns [[tournament]] tables into line-ups."""

import math
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import count, permutations, product
from typing import Literal, NamedTuple

from .._base import limits
from .._base.messages import say, say_count
from .._base.mistakes import MOST_LISTED, Key, Mistake
from .._base.names import fold, nearest, shown, spelling
from .experiment_file import ExperimentFile, TournamentEntry
from .plan import Lineup, Tournament

DEFAULT_GAMES = 10_000
DEFAULT_STRATEGY = "greedy"


class Seating(NamedTuple):
    """A tournament's line-ups, known well enough to be counted before any is built."""

    players: int
    characters: Sequence[str]
    strategies: Sequence[str]
    mix: bool = False
    mirrors: bool | Literal["only"] = False
    exact: bool = False
    """The characters and strategies are those of a single line-up, seat by seat."""

    @property
    def size(self) -> int:
        if self.exact:
            return 1
        characters, strategies = len(self.characters), len(self.strategies)
        if self.mirrors == "only":
            casts = characters
        elif self.mirrors:
            casts = characters**self.players
        else:
            casts = math.perm(characters, self.players)
        return int(casts * (strategies**self.players - strategies if self.mix else strategies))

    def lineups(self) -> Iterator[Lineup]:
        if not self.size:  # There may be millions of casts and no team, or the reverse.
            return
        if self.exact:
            yield Lineup(tuple(self.characters), tuple(self.strategies))
            return
        if self.mirrors == "only":
            casts = [(character,) * self.players for character in self.characters]
        elif self.mirrors:
            casts = list(product(self.characters, repeat=self.players))
        else:
            casts = list(permutations(self.characters, self.players))
        teams = (
            [team for team in product(self.strategies, repeat=self.players) if len(set(team)) > 1]
            if self.mix
            else [(strategy,) * self.players for strategy in self.strategies]
        )
        yield from (Lineup(cast, team) for team in teams for cast in casts)


class Seater:
    """Reads the tournaments of one experiment, and notes which strategies they name."""

    def __init__(
        self,
        characters: Collection[str],
        bots: Collection[str],
        mistakes: list[Mistake],
        key_mistakes: Iterable[Mistake],
    ) -> None:
        self._left_out = {mistake.key[:3] for mistake in key_mistakes}
        self._characters = characters
        self._bots = {fold(name): name for name in bots}
        self._mistakes = mistakes
        self.strategies: dict[str, Key] = {}
        """Where each was first named."""

    def tournaments(self, file: ExperimentFile) -> list[Tournament]:
        self._check_amount(file, ())
        seatings = []
        for at, entry in enumerate(file.tournament):
            self._check_amount(entry, ("tournament", at))
            read = self._exact if entry.seats else self._round_robin
            seatings.append(read(entry, ("tournament", at)))
            if len(self._mistakes) >= MOST_LISTED:
                return []
        if (total := sum(seating.size for seating in seatings)) > limits.LINEUPS:
            self._refuse(
                ("tournament",),
                say(
                    "{lineups:,} line-ups are too many: the limit is {limit:,}. "
                    "Seat fewer characters or strategies.",
                    lineups=total,
                    limit=limits.LINEUPS,
                ),
            )
            return []
        names = self._names(file.tournament, seatings)
        return [
            Tournament(name, seating.players, tuple(seating.lineups()), *_amount(entry, file))
            for name, seating, entry in zip(names, seatings, file.tournament, strict=True)
        ]

    def _round_robin(self, entry: TournamentEntry, key: Key) -> Seating:
        players = entry.players or 2
        characters = [
            self._character(name, (*key, "characters", at))
            for at, name in enumerate(entry.characters or self._characters)
        ]
        strategies = [
            self._strategy(name, (*key, "strategies", at))
            for at, name in enumerate(entry.strategies or [DEFAULT_STRATEGY])
        ]
        for field, names in ("characters", characters), ("strategies", strategies):
            if twice := next((name for name in names if names.count(name) > 1), None):
                message = say("{value} is listed twice. Remove one.", value=shown(twice))
                self._refuse((*key, field), message)
        if len(characters) < players and not entry.mirrors:
            self._refuse(
                (*key, "characters"),
                say_count(
                    "{count:,} character cannot fill {players} seats. "
                    "Add characters, or set mirrors = true.",
                    "{count:,} characters cannot fill {players} seats. "
                    "Add characters, or set mirrors = true.",
                    len(characters),
                    players=players,
                ),
            )
        if entry.mix and len(strategies) < 2 and (*key, "strategies") not in self._left_out:
            self._refuse((*key, "mix"), say("mix = true needs two or more strategies."))
        return Seating(players, characters, strategies, entry.mix, entry.mirrors)

    def _exact(self, entry: TournamentEntry, key: Key) -> Seating:
        seats = [self._seat(seat, (*key, "seats", at)) for at, seat in enumerate(entry.seats or ())]
        for field in ("characters", "strategies", "mix"):
            if getattr(entry, field):
                message = say(
                    "seats gives the whole line-up. Remove either seats or {key}.", key=field
                )
                self._refuse((*key, field), message)
        if entry.players not in (None, len(seats)):
            message = say(
                "players = {players}, but there are {seats} seats.",
                players=entry.players,
                seats=len(seats),
            )
            self._refuse((*key, "players"), message)
        characters, strategies = zip(*seats, strict=True)
        return Seating(len(seats), characters, strategies, exact=True)

    def _seat(self, seat: str, key: Key) -> tuple[str, str]:
        """Both a character's name and a strategy's may hold colons."""
        colons = [at for at, letter in enumerate(seat[: limits.NAME_LENGTH + 1]) if letter == ":"]
        if not colons or not seat[colons[-1] + 1 :].strip():
            message = say(
                '{seat} is not "character:strategy", as in "brute:greedy".', seat=shown(seat)
            )
            self._refuse(key, message)
            return seat, DEFAULT_STRATEGY
        at = next((at for at in colons[::-1] if spelling(seat[:at], self._characters)), colons[0])
        return self._character(seat[:at].strip(), key), self._strategy(seat[at + 1 :].strip(), key)

    def _character(self, name: str, key: Key) -> str:
        if found := spelling(name, self._characters):
            return found
        message = say(
            "there is no character {name}. {advice}",
            name=shown(name),
            advice=nearest(name, self._characters),
        )
        self._mistakes.append(Mistake(key, message, unknown=name))
        return name

    def _strategy(self, name: str, key: Key) -> str:
        # What is neither declared nor a file or a class can only be built in, so in lower case.
        name = self._bots.setdefault(fold(name), fold(name) if name.isidentifier() else name)
        self.strategies.setdefault(name, key)
        return name

    def _names(self, entries: Sequence[TournamentEntry], seatings: Sequence[Seating]) -> list[str]:
        taken: set[str] = set()
        for at, entry in enumerate(entries):
            if entry.name and fold(entry.name) in taken:
                message = say(
                    "two tournaments are called {name}. Rename one.", name=shown(entry.name)
                )
                self._refuse(("tournament", at, "name"), message)
            taken.add(fold(entry.name or ""))
        return [
            entry.name or _unused(_default_name(seating), taken)
            for entry, seating in zip(entries, seatings, strict=True)
        ]

    def _check_amount(self, table: ExperimentFile | TournamentEntry, key: Key) -> None:
        if table.games and table.precision:
            self._refuse(
                (*key, "precision"),
                say("precision stands instead of games. Remove one; max_games caps a precision."),
            )

    def _refuse(self, key: Key, message: str) -> None:
        self._mistakes.append(Mistake(key, message))


def _amount(entry: TournamentEntry, file: ExperimentFile) -> tuple[int, float | None]:
    table = entry if entry.games or entry.precision else file
    if table.precision:
        return file.max_games, table.precision
    return table.games or DEFAULT_GAMES, None


def _default_name(seating: Seating) -> str:
    """The tables hold it, so it is the same in every language."""
    if seating.exact:
        return str(next(seating.lineups()))
    table = "duels" if seating.players == 2 else f"{seating.players} players"
    return f"{table}, mixed" if seating.mix else table


def _unused(name: str, taken: set[str]) -> str:
    numbered = (f"{name} ({number})" if number > 1 else name for number in count(1))
    free = next(candidate for candidate in numbered if fold(candidate) not in taken)
    taken.add(fold(free))
    return free
