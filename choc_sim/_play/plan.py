"""An experiment resolved: every variant's rules and bots, and every line-up.

A plan as JSON data, from which it comes back without its files and without running its bots.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from .._base.validation import Section
from .._game.rules import Rules
from .._version import ENGINE_VERSION, __version__
from .bots.bot import Bot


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
    """What the user asked for, as plain data in the shape of an experiment file."""
    source: str | None
    """The experiment file as the user named it, if there is one."""
    package_version: str = __version__
    engine_version: int = ENGINE_VERSION
    """Of the release that played it, which for a stored plan need not be this one."""

    def blanks(self, variant: Variant, tournament: Tournament) -> Iterator[Blank]:
        """The blanks with which each line-up is played again, besides its ordinary games."""
        if self.card_worth and variant.rules.game.hand_size:
            for name, card in variant.rules.cards.items():
                if card.count:
                    yield from (Blank(seat, name) for seat in range(tournament.players))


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
    return vars(plan) | {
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


def plan_from_json(data: Mapping[str, Any]) -> Plan:
    first = Rules(**data["rules"])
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
    return first.model_copy(
        update={
            key: common[key] | value if isinstance(common[key], dict) else value
            for key, value in differences.items()
        }
    )
