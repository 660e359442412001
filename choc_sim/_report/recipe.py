"""How to play a run again."""

import json
import re
from typing import NamedTuple

from .._experiment.plan import Plan

# run.json has the whole of a longer experiment.
_LONGEST_EXPERIMENT = 6_000


class Recipe(NamedTuple):
    command: str | None
    """None if there is no experiment file."""
    seed: int
    objects: list[str]
    """The bots that were given as Python objects."""
    lines: list[str]
    """The experiment as TOML."""


def recipe(plan: Plan) -> Recipe:
    objects = [name for name, bot in plan.variants[0].bots.items() if bot.module is None]
    return Recipe(_command(plan), plan.seed, objects, _as_toml(plan))


def _command(plan: Plan) -> str | None:
    if plan.source is None:
        return None
    # Double quotes work in every shell, Windows's too.
    file = plan.source if re.fullmatch(r"[\w./-]+", plan.source) else f'"{plan.source}"'
    command = f"choc-sim run {file} --seed {plan.seed}"
    # --games leaves every tournament with the same number, and is harmless if the file does so.
    (games, precision), *others = {(t.games, t.precision) for t in plan.tournaments}
    return command if others or precision else f"{command} --games {games}"


def _as_toml(plan: Plan) -> list[str]:
    text = json.dumps(dict(plan.experiment), ensure_ascii=False)
    if len(text) > _LONGEST_EXPERIMENT:
        return []
    import tomlkit

    without_nulls = json.loads(
        text, object_hook=lambda table: {k: v for k, v in table.items() if v is not None}
    )
    return tomlkit.dumps(without_nulls).strip().split("\n")
