"""A plan as JSON data, from which it comes back without its files and without running its bots."""

from collections.abc import Mapping
from typing import Any

from .._bots.bot import Bot
from .._files.sections import Section
from .._rules.model import Rules
from .plan import Lineup, Plan, Tournament, Variant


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
