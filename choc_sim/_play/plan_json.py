"""A plan as JSON, from which it comes back without its files and without running its bots."""

from collections.abc import Iterable, Mapping
from dataclasses import fields
from typing import Any

from .._base.errors import InputError
from .._base.mistakes import Mistake
from .._base.names import fold
from .._base.validation import Section, bare, checked, inner, is_section
from .._base.values import FrozenTable
from .._game.rules import Rules
from .bots.bot import Bot, place_and_class, without_folder
from .bots.code import path_in_bot
from .plan import Lineup, Plan, Probe, Tournament, Variant
from .questions import question_from_json, question_to_json

# The plans of release 1.0.0 have none of these.
_LATER_KEYS = {"focus", "prices", "causes", "outliers_only", "exploitability"}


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
