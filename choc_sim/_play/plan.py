"""A plan: every variant's rules and bots, and every line-up. It is what a run plays and stores.

From its JSON, a plan comes back without its files and without running its bots.
"""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, fields
from functools import cached_property
from pathlib import Path, PureWindowsPath
from typing import Any, NamedTuple

from .._base.errors import InputError
from .._base.messages import all_of, say
from .._base.mistakes import Mistake
from .._base.names import fold, shown
from .._base.validation import Section, bare, checked, inner, is_section
from .._base.values import FrozenTable
from .._game.rules import Rules
from .._version import ENGINE_VERSION, __version__
from .bots.bot import Bot, place_and_class, without_folder
from .bots.built_in import built_in_of
from .bots.code import path_in_bot
from .questions import Question, question_from_json, question_to_json

# The plans of release 1.0.0 have none of these.
_LATER_KEYS = {"focus", "prices", "causes", "outliers_only", "exploitability"}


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


def plan_to_json(plan: Plan) -> dict[str, Any]:
    """Each distinct bot is written once, and a variant has only the tables that it changes."""
    first = plan.variants[0].rules
    bots: dict[int, tuple[int, Bot]] = {}
    variants = [
        vars(variant)
        | {
            "swept": dict(variant.swept),
            **_rules_to_json(variant.rules, first),
            "bots": {
                name: bots.setdefault(id(bot), (len(bots), bot))[0]
                for name, bot in variant.bots.items()
            },
        }
        for variant in plan.variants
    ]
    probed: dict[Lineup, int] = {}
    probes = [
        vars(probe)
        | {
            "question": question_to_json(probe.question),
            "lineups": [probed.setdefault(lineup, len(probed)) for lineup in probe.lineups],
        }
        for probe in plan.probes
    ]
    data = _fields(plan) | {
        "probes": probes,
        "probed_lineups": _lineups_to_json(probed),
        "rules": _dumped(first),
        "bots": [bot.to_json() for _, bot in bots.values()],
        "variants": variants,
        "tournaments": [
            _fields(tournament) | {"lineups": _lineups_to_json(tournament.lineups)}
            for tournament in plan.tournaments
        ],
        "swept_paths": list(plan.swept_paths),
        "experiment": dict(plan.experiment),
    }
    del data["learnt_rules"]
    return without_absolute_paths(data)


def plan_from_json(data: Mapping[str, Any]) -> Plan:
    first = _stored_rules(data["rules"])
    bots = [Bot.from_json(bot) for bot in data["bots"]]
    variants = tuple(
        Variant(
            name=variant["name"],
            family=variant["family"],
            swept=variant["swept"],
            compared_to=variant["compared_to"],
            rules=_rules_from_json(variant, first),
            bots={name: bots[at] for name, at in variant["bots"].items()},
        )
        for variant in data["variants"]
    )
    tournaments = tuple(
        Tournament(
            name=tournament["name"],
            players=tournament["players"],
            lineups=_lineups_from_json(tournament["lineups"]),
            games=tournament["games"],
            precision=tournament["precision"],
        )
        for tournament in data["tournaments"]
    )
    probed = _lineups_from_json(data.get("probed_lineups", ()))
    probes = tuple(
        Probe(
            variant=probe["variant"],
            tournament=probe["tournament"],
            question=question_from_json(probe["question"]),
            lineups=tuple(probed[at] for at in probe["lineups"]),
        )
        for probe in data.get("probes", ())
    )
    return Plan(
        title=data["title"],
        seed=data["seed"],
        variants=variants,
        tournaments=tournaments,
        swept_paths=tuple(data["swept_paths"]),
        card_worth=data["card_worth"],
        tolerance=data["tolerance"],
        experiment=data["experiment"],
        source=data["source"],
        probes=probes,
        **{key: data[key] for key in data.keys() & _LATER_KEYS},
        package_version=data["package_version"],
        engine_version=data["engine_version"],
    )


def without_absolute_paths(data: Mapping[str, Any]) -> dict[str, Any]:
    """A plan's JSON without the folders of the machine that wrote it, since runs get shared.

    A path stays where a table shows it, as a strategy's name or a swept value, and in a bot's
    parameters, which a replay needs.
    """
    bots = [
        bot
        | {
            "strategy": without_folder(bot["strategy"]),
            "sources": {
                module: source | {"path": path_in_bot(module, source["path"])}
                for module, source in bot["sources"].items()
            },
        }
        for bot in data["bots"]
    ]
    return {
        **data,
        "bots": bots,
        "experiment": shareable_keys(data["experiment"]),
        "source": data["source"] and without_folder(data["source"]),
    }


def shareable_keys(experiment: Mapping[str, Any]) -> dict[str, Any]:
    """An experiment's keys, with the absolute paths of rules and bots cut to their file names."""
    keys = _without_rules_folder(experiment)
    if "variants" in keys:
        keys["variants"] = {
            name: _without_rules_folder(at) for name, at in keys["variants"].items()
        }
    for table in keys.keys() & {"bots", "set", "variants"}:
        keys[table] = _without_bots_folders(keys[table])
    return keys


def _without_rules_folder(table: Mapping[str, Any]) -> dict[str, Any]:
    return {
        key: without_folder(value) if fold(key) == "rules" and isinstance(value, str) else value
        for key, value in table.items()
    }


def _without_bots_folders(value: Any) -> Any:
    if isinstance(value, Mapping):
        return {key: _without_bots_folders(entry) for key, entry in value.items()}
    is_file = isinstance(value, str) and place_and_class(value)[0].casefold().endswith(".py")
    return without_folder(value) if is_file else value


def _fields(record: Plan | Tournament) -> dict[str, Any]:
    return {field.name: getattr(record, field.name) for field in fields(record)}


def _lineups_to_json(lineups: Iterable[Lineup]) -> list[list[list[str]]]:
    return [list(map(list, lineup)) for lineup in lineups]


def _lineups_from_json(data: Iterable[Any]) -> tuple[Lineup, ...]:
    return tuple(Lineup(tuple(cast), tuple(team)) for cast, team in data)


def _dumped(value: Any) -> Any:
    return value.model_dump(mode="json") if isinstance(value, Section) else value


def _rules_to_json(rules: Rules, first: Rules) -> dict[str, Any]:
    """Entries can be patched only where the names are the same, and in the same order."""
    tables = zip(rules._keys().values(), first._keys().values(), strict=True)
    if any(isinstance(own, dict) and list(own) != list(common) for own, common in tables):
        return {"rules": {}, "own_rules": _dumped(rules)}
    return {"rules": _differences(rules, first)}


def _differences(rules: Rules, first: Rules) -> dict[str, Any]:
    differences = {}
    for (key, value), common in zip(rules._keys().items(), first._keys().values(), strict=True):
        if isinstance(value, dict) and value != common:
            changed = {name: entry for name, entry in value.items() if entry != common.get(name)}
            differences[key] = {name: _dumped(entry) for name, entry in changed.items()}
        elif value is not common and value != common:
            differences[key] = _dumped(value)
    return differences


def _rules_from_json(variant: Mapping[str, Any], first: Rules) -> Rules:
    if "own_rules" in variant:
        return _stored_rules(variant["own_rules"])
    common, differences = first._keys(), variant["rules"]
    changed = {
        key: common[key] | value if isinstance(common[key], dict) else value
        for key, value in differences.items()
    }
    return _stored_rules(common | changed)


def _stored_rules(keys: Mapping[str, Any]) -> Rules:
    """The rules that were played, even if they hold something that is refused today."""
    try:
        return Rules(**keys)
    except InputError:
        return Rules.model_construct(**_stored_entries(Rules, keys))


def _stored_entries(kind: Any, table: Mapping[str, Any]) -> dict[str, Any]:
    return {name: _stored_value(inner(kind, name), entry) for name, entry in table.items()}


def _stored_value(kind: Any, value: Any) -> Any:
    """The value as its type reads it. What the type refuses is given the type's shape, unread."""
    mistakes: list[Mistake] = []
    read = checked(kind, value, (), mistakes)
    if not mistakes:
        return read
    if isinstance(value, list):
        return tuple(_stored_value(inner(kind, at), entry) for at, entry in enumerate(value))
    if not isinstance(value, Mapping):
        return value
    entries = _stored_entries(kind, value)
    return bare(kind).model_construct(**entries) if is_section(bare(kind)) else FrozenTable(entries)
