"""A small lopsided game, and ways to tune it."""

from typer.testing import CliRunner

import choc_sim
from choc_sim._commands.cli import app
from choc_sim._commands.tune.task import make_task
from choc_sim._play.planning import make_plan, outline_of

THREE = ["brute", "healer", "rogue"]
BRUTE = "characters.brute.power.damage"
DAMAGE = {"characters.*.power.damage": {"min": 4, "max": 26}}

FILE = """
title = "Tame the brute"

[set]
"characters.brute.power.damage" = 24

[[tournament]]
characters = ["brute", "healer", "rogue"]

[tune]
checks = "none"

[tune.vary]
"characters.*.power.damage" = { min = 4, max = 26 }

[tune.goals]
character_gap = 0.05
"""


def experiment(vary=DAMAGE, goals=None, tune=None, **keys):
    tune = {"vary": vary, "goals": goals or {"character_gap": 0.05}, "checks": "none"} | (
        tune or {}
    )
    usual = {"set": {BRUTE: 24}, "tournament": {"characters": THREE}}
    return choc_sim.Experiment(**usual | keys, tune=tune)


def tuned(*arguments, out=None, **keys):
    return choc_sim.tune(experiment(*arguments, **keys), jobs=1, out=out)


def task_of(question):
    return make_task(outline_of(question), make_plan(question))


def said(tuning):
    """Its text, without the line breaks."""
    return " ".join(repr(tuning).split())


def played(rules, games=40_000, seed=77, card_worth=False, **tournament):
    tournament = {"characters": THREE} | tournament
    question = choc_sim.Experiment(rules=rules, card_worth=card_worth, tournament=tournament)
    return choc_sim.run(question, games=games, seed=seed, jobs=1)


def command(*arguments):
    return CliRunner().invoke(app, [str(argument) for argument in arguments])


def rows(tuning):
    return [tuple(row) for row in tuning.changes.itertuples(index=False)]
