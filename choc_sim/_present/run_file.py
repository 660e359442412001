"""run.json: what was played, with which rules, and by which version."""

from __future__ import annotations

import json
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from .._play.plan import Variant

if TYPE_CHECKING:
    from .._commands.results import Results


def run_json(results: Results) -> bytes:
    plan = results._plan
    reference = next(variant for variant in plan.variants if variant.name == variant.compared_to)
    rules = _rules(reference)
    record = {
        "title": plan.title,
        "seed": plan.seed,
        "package_version": plan.package_version,
        "engine_version": plan.engine_version,
        "partial": results.partial,
        "games_played": results.games_played,
        "seconds": round(results.seconds, 3),
        "source": plan.source,
        "experiment": plan.experiment,
        "rules": rules,
        "variants": [_variant(variant, rules) for variant in plan.variants],
    }
    return json.dumps(record, ensure_ascii=False, indent=2, default=dict).encode() + b"\n"


def _variant(variant: Variant, common_rules: dict[str, Any]) -> dict[str, Any]:
    return {
        "name": variant.name,
        "compared_to": variant.compared_to,
        "swept": variant.swept,
        "rules_changed": dict(_changes(common_rules, _rules(variant))),
        "bots": {
            name: {"strategy": bot.strategy, "parameters": bot.parameters}
            for name, bot in variant.bots.items()
        },
    }


def _rules(variant: Variant) -> dict[str, Any]:
    return variant.rules.model_dump(exclude_none=True)


def _changes(before: Any, after: Any, *path: str) -> Iterator[tuple[str, Any]]:
    if before == after:
        return
    if isinstance(before, dict) and isinstance(after, dict):
        for key in before | after:
            yield from _changes(before.get(key), after.get(key), *path, key)
    else:
        yield ".".join(path), after
