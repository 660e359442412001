"""A plan: every variant's rules and bots, and every line-up. It is what a run plays and stores."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path, PureWindowsPath
from typing import Any, NamedTuple

from .._base.errors import InputError
from .._base.messages import all_of, say
from .._base.names import shown
from .._game.rules import Rules
from .._version import ENGINE_VERSION, __version__
from .bots.bot import Bot, place_and_class
from .bots.built_in import built_in_of
from .questions import Question


class Lineup(NamedTuple):
    """Who sits where, in playing order. Strategies are keys of `Variant.bots`."""

    characters: tuple[str, ...]
    strategies: tuple[str, ...]

    def __str__(self) -> str:
        return " vs ".join(map(":".join, zip(self.characters, self.strategies, strict=True)))


class Blank(NamedTuple):
    """A card that does nothing in one seat's hand, to measure its worth."""

    seat: int
    """Counted from 0."""
    card: str


@dataclass(frozen=True)
class Tournament:
    name: str
    players: int
    lineups: tuple[Lineup, ...]
    games: int
    """Per line-up and variant. With `precision`, the most that may be played."""
    precision: float | None

    @property
    def only_mirrors(self) -> bool:
        """Whether no character ever meets another."""
        return all(len(set(lineup.characters)) == 1 for lineup in self.lineups)

    @cached_property
    def seats_against_others(self) -> list[tuple[int, int]]:
        """The line-up and the seat, from 0, wherever a character does not meet itself.

        Tables at which any character sits twice count only if there are no others.
        """
        casts = list(enumerate(lineup.characters for lineup in self.lineups))
        casts = [(at, cast) for at, cast in casts if len(set(cast)) == len(cast)] or casts
        return [
            (at, seat)
            for at, cast in casts
            for seat, name in enumerate(cast)
            if cast.count(name) == 1
        ]


@dataclass(frozen=True, eq=False)
class Probe:
    """Line-ups that are played again to answer a question, with the tournament's luck."""

    variant: str
    tournament: str
    question: Question
    lineups: tuple[Lineup, ...]


@dataclass(frozen=True)
class Variant:
    name: str
    """Unique in its plan: "baseline", "cheap_mystic", "cheap_mystic, game.power_cost=3"."""
    family: str
    """The named variant that this is a point of, or "baseline"."""
    swept: Mapping[str, Any]
    """The value of each of `Plan.swept_paths`."""
    compared_to: str
    """The variant that its deltas are against; its own name for the reference itself."""
    rules: Rules
    bots: Mapping[str, Bot]

    def check_playable(self) -> None:
        """Stored rules open whatever they hold, but the engine relies on today's limits."""
        try:
            Rules(**self.rules.model_dump(mode="json"))
        except InputError as error:
            raise InputError(
                say(
                    "This run's rules hold something that is now refused, so its games cannot be "
                    "played again. Its tables still open. {reason}",
                    reason=error,
                )
            ) from None


@dataclass(frozen=True)
class Plan:
    title: str
    seed: int
    variants: tuple[Variant, ...]
    tournaments: tuple[Tournament, ...]
    swept_paths: tuple[str, ...]
    card_worth: bool
    tolerance: float
    """A character is called too strong or too weak only if surely further than this from fair."""
    experiment: Mapping[str, Any]
    """What the user asked for, in the shape of an experiment file, without absolute paths."""
    source: str | None
    """The experiment file as the user named it, if there is one. Of an absolute path, the name."""
    focus: str | None = None
    """What the answer is to be about, if the experiment says."""
    prices: bool = False
    causes: bool = False
    outliers_only: bool = False
    """Whether causes are measured only for the strongest and the weakest, if they prove off."""
    exploitability: bool = False
    probes: tuple[Probe, ...] = ()
    """Some are added as the run goes, since they depend on what it finds."""
    learnt_rules: Rules | None = None
    """In place of the reference's, as the `origin`. It is not stored, so no run may have it."""
    package_version: str = __version__
    engine_version: int = ENGINE_VERSION
    """Of the release that played it, which for a stored plan need not be this one."""

    @cached_property
    def reference(self) -> Variant:
        """The variant that the others are compared to, directly or through another."""
        return next(variant for variant in self.variants if variant.compared_to == variant.name)

    @property
    def origin(self) -> Rules:
        """The rules from whose learning a bot may start in every variant."""
        return self.learnt_rules or self.reference.rules

    @property
    def has_old_blanks(self) -> bool:
        """Whether a blank also changed the order of a bot's cards, as it did in release 1.0.0."""
        return self.card_worth and self.package_version == "1.0.0"

    def probes_of(self, variant: Variant, tournament: Tournament) -> list[Probe]:
        return self._probes_by_place.get((variant.name, tournament.name), [])

    @cached_property
    def _probes_by_place(self) -> dict[tuple[str, str], list[Probe]]:
        places: dict[tuple[str, str], list[Probe]] = {}
        for probe in self.probes:
            places.setdefault((probe.variant, probe.tournament), []).append(probe)
        return places

    def blanks(self, variant: Variant, tournament: Tournament) -> Iterator[Blank]:
        """The blanks with which each line-up is played again, besides its ordinary games."""
        if self.card_worth and variant.rules.game.hand_size:
            for name, card in variant.rules.cards.items():
                if card.count:
                    yield from (Blank(seat, name) for seat in range(tournament.players))

    def bot_folders(self, bot: Bot, out: Path | None) -> Iterator[Path]:
        """Where a stored bot's file may lie: as it was named, from each of the `homes`."""
        return (home / _folder_of(place_and_class(bot.strategy)[0]) for home in self.homes(out))

    def homes(self, out: Path | None) -> Iterator[Path]:
        """Where the experiment file may lie: as it was named, from near `out` or from here."""
        for start in (*(out.absolute().parents[:3] if out else ()), Path()):
            yield start / _folder_of(self.source or "")
            yield start / "experiments"


def _folder_of(path: str) -> str:
    return PureWindowsPath(path).parent.as_posix()  # It takes both kinds of slash.


def changed_plays(old: Plan, new: Plan) -> list[str]:
    """Why line-ups of the old plan must be played anew, in a sentence for each reason."""
    reasons = []
    if old.has_old_blanks and new.card_worth:
        reasons.append(
            say(
                "A blank no longer changes the order in which a bot plays its cards, so the games "
                "that measure the worth of cards are played anew."
            )
        )
    before = {
        stamp
        for variant in old.variants
        for bot in variant.bots.values()
        for stamp in bot.installed.items()
    }
    used_before = {module for module, _ in before}
    users: dict[str, dict[str, None]] = {}
    for variant in new.variants:
        for name, bot in variant.bots.items():
            for module, stamp in bot.installed.items():
                if module in used_before and (module, stamp) not in before:
                    users.setdefault(module, {})[name] = None
    return reasons + [
        say(
            "The play of {built_in} has changed since the last run, so the line-ups with {bots} "
            "are played anew.",
            built_in=built_in,
            bots=all_of(map(shown, names)),
        )
        for module, names in users.items()
        if (built_in := built_in_of(module))
    ]
