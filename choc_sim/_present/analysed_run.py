"""A run as it is handed over to be shown, and its record in run.json."""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import pandas as pd

from .._analysis.facts import Answer, Setting
from .._base.messages import say, say_count, to_say
from .._base.values import as_json
from .._play.plan import Plan, Variant
from .findings import Finding
from .wording.phrases import Phrases

WITHOUT_MIRRORS = to_say("Games against itself are left out here, unlike in characters.csv.")
# They change how the answer itself must be read, so they come before it.
_WARNINGS = "partial", "timeouts"
_BESIDE_THE_ANSWER = "agreement", "disagreement"
GAME_COLUMNS = ["variant", "tournament", "strategy"]
"""Those that say which games a row is about."""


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
    answer: Finding
    """One of the findings. Until there are games to answer from, it is the warning that says so."""
    grounds: Answer | None
    """The answer as data, with its figure."""
    scope: Setting | None
    """The games that a finding is about, unless it says otherwise."""
    against_others: pd.DataFrame
    """The characters' figures without their games against themselves, where there are any."""

    @property
    def caveats(self) -> list[Finding]:
        return [finding for finding in self.findings if finding.is_caveat]

    @property
    def conclusions(self) -> list[Finding]:
        return [finding for finding in self.findings if not finding.is_caveat]

    # Each finding that is shown stands in one of these four, unless it is the answer.

    @property
    def warnings(self) -> list[Finding]:
        return [finding for finding in self.caveats if finding.kind in _WARNINGS]

    @property
    def beside_answer(self) -> list[Finding]:
        """The notes on what the answer names, and what the other bots say."""
        notes = [finding for finding in self.caveats if finding._is_in_answer]
        return notes + [each for each in self.findings if each.kind in _BESIDE_THE_ANSWER]

    @property
    def reservations(self) -> list[Finding]:
        return [f for f in self.caveats if f.kind not in _WARNINGS and not f._is_in_answer]

    @property
    def reasons(self) -> list[Finding]:
        """What the answer has not said."""
        apart = "answer", *_BESIDE_THE_ANSWER
        return [f for f in self.conclusions if f.kind not in apart and not f._is_in_answer]

    @property
    def heading_of_reasons(self) -> str:
        """It says once whose games they are about."""
        if self.scope is None:
            return ""
        return say("{where}, unless said otherwise:", where=self.words.where(self.scope))

    @property
    def bots_in_order(self) -> list[str]:
        """The one that the findings rest on, and then the rest from the strongest down."""
        leader = self.scope.strategy if self.scope else None
        return sorted(self.strongest_first, key=lambda name: name != leader)

    @cached_property
    def words(self) -> Phrases:
        return Phrases(self.plan)

    @property
    def headline(self) -> list[str]:
        """How much was played."""
        variants = len(self.plan.variants)
        return [
            say_count("{count:,} game", "{count:,} games", self.games_played),
            *[say_count("{count:,} variant", "{count:,} variants", variants)] * (variants > 1),
            say("seed {seed}", seed=self.plan.seed),
        ]

    def judged(self, table: str) -> pd.DataFrame:
        """A table as the verdicts see it, which is without any games against itself."""
        return self._without_mirrors.get(table, self.tables[table])

    def at_reference(self, table: str) -> pd.DataFrame:
        """Its rows on the variant that the findings describe."""
        rows = self.judged(table)
        return rows[rows["variant"] == self.reference]

    def leaves_out_mirrors(self, tournament: str) -> bool:
        return bool((self.against_others["tournament"] == tournament).any())

    @cached_property
    def _without_mirrors(self) -> dict[str, pd.DataFrame]:
        if self.against_others.empty:
            return {}
        rates = self.against_others.set_index([*GAME_COLUMNS, "character"]).loc[:, "win_rate":]
        characters = self.tables["characters"].set_index(list(rates.index.names))
        characters.update(rates)
        summary = self.tables["summary"]
        return {
            "characters": characters.reset_index(),
            "summary": summary.assign(character_gap=summary["verdict_gap"]),
        }


def run_json(run: AnalysedRun) -> bytes:
    """What was played, with which rules, and by which version."""
    plan = run.plan
    rules = _rules(plan.reference)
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
