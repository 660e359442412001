"""A plan: every variant's rules and bots, and every line-up. It is what a run plays and stores.

From its JSON, a plan comes back without its files and without running its bots.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path, PureWindowsPath
from typing import Any, NamedTuple

from .._base.errors import InputError
from .._base.messages import all_of, say
from .._base.mistakes import Mistake
from .._base.names import shown
from .._base.validation import Section, bare, checked, inner, is_section
from .._base.values import FrozenTable
from .._game.rules import Rules
from .._version import ENGINE_VERSION, __version__
from .bots.bot import Bot, place_and_class, without_folder
from .bots.built_in import built_in_of
from .bots.code import path_in_bot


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
    package_version: str = __version__
    engine_version: int = ENGINE_VERSION
    """Of the release that played it, which for a stored plan need not be this one."""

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
    """Why line-ups of the old plan must be played anew: a sentence for each built-in bot."""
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
    return [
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
            "rules": _differences(variant.rules, first),
            "bots": {
                name: bots.setdefault(id(bot), (len(bots), bot))[0]
                for name, bot in variant.bots.items()
            },
        }
        for variant in plan.variants
    ]
    data = vars(plan) | {
        "rules": _dumped(first),
        "bots": [bot.to_json() for _, bot in bots.values()],
        "variants": variants,
        "tournaments": [
            vars(tournament) | {"lineups": [list(map(list, each)) for each in tournament.lineups]}
            for tournament in plan.tournaments
        ],
        "swept_paths": list(plan.swept_paths),
        "experiment": dict(plan.experiment),
    }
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
            rules=_restored(first, variant["rules"]),
            bots={name: bots[at] for name, at in variant["bots"].items()},
        )
        for variant in data["variants"]
    )
    tournaments = tuple(
        Tournament(
            name=tournament["name"],
            players=tournament["players"],
            lineups=tuple(Lineup(tuple(cast), tuple(team)) for cast, team in tournament["lineups"]),
            games=tournament["games"],
            precision=tournament["precision"],
        )
        for tournament in data["tournaments"]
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
    keys = dict(experiment)
    if isinstance(keys.get("rules"), str):
        keys["rules"] = without_folder(keys["rules"])
    for table in keys.keys() & {"bots", "set", "variants"}:
        keys[table] = _without_bots_folders(keys[table])
    return keys


def _without_bots_folders(value: Any) -> Any:
    if isinstance(value, Mapping):
        return {key: _without_bots_folders(entry) for key, entry in value.items()}
    is_file = isinstance(value, str) and place_and_class(value)[0].casefold().endswith(".py")
    return without_folder(value) if is_file else value


def _dumped(value: Any) -> Any:
    return value.model_dump(mode="json") if isinstance(value, Section) else value


def _differences(rules: Rules, first: Rules) -> dict[str, Any]:
    """The variants of one plan have the same names in the same order, so entries can be patched."""
    differences = {}
    for (key, value), common in zip(rules._keys().items(), first._keys().values(), strict=True):
        if isinstance(value, dict) and value != common:
            changed = {name: entry for name, entry in value.items() if entry != common.get(name)}
            differences[key] = {name: _dumped(entry) for name, entry in changed.items()}
        elif value is not common and value != common:
            differences[key] = _dumped(value)
    return differences


def _restored(first: Rules, differences: Mapping[str, Any]) -> Rules:
    common = first._keys()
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
