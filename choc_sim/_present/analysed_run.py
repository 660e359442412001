"""A run as it is handed over to be shown, and its record in run.json."""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import pandas as pd

from .._base.values import as_json
from .._play.plan import Plan, Variant
from .findings import Finding


@dataclass(frozen=True)
class AnalysedRun:
    """All that the summary, the figures and the report are made from."""

    plan: Plan
    title: str
    partial: bool
    games_played: int
    seconds: float
    tables: Mapping[str, pd.DataFrame]
    """Those that are saved, and `verdicts`."""
    findings: Sequence[Finding]
    reference: str
    """The variant that the findings describe."""
    strongest_first: Sequence[str]

    @property
    def caveats(self) -> list[Finding]:
        return [finding for finding in self.findings if finding.is_caveat]

    @property
    def conclusions(self) -> list[Finding]:
        return [finding for finding in self.findings if not finding.is_caveat]


def run_json(run: AnalysedRun) -> bytes:
    """What was played, with which rules, and by which version."""
    plan = run.plan
    reference = next(variant for variant in plan.variants if variant.name == variant.compared_to)
    rules = _rules(reference)
    record = {
        "title": plan.title,
        "seed": plan.seed,
        "package_version": plan.package_version,
        "engine_version": plan.engine_version,
        "partial": run.partial,
        "games_played": run.games_played,
        "seconds": round(run.seconds, 3),
        "source": plan.source,
        "experiment": plan.experiment,
        "rules": rules,
        "variants": [_variant(variant, rules) for variant in plan.variants],
    }
    return json.dumps(as_json(record), ensure_ascii=False, indent=2).encode() + b"\n"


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
