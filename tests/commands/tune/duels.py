"""A small lopsided game, and ways to tune it."""

from typer.testing import CliRunner

import choc_sim
from choc_sim._commands.cli import app

THREE = ["brute", "healer", "rogue"]
BRUTE = "characters.brute.power.damage"
DAMAGE = {"characters.*.power.damage": {"min": 4, "max": 26}}

FILE = """
title = "Tame the brute"

[set]
"characters.brute.power.damage" = 24

[[tournament]]
characters = ["brute", "healer", "rogue"]

[tune.vary]
"characters.*.power.damage" = { min = 4, max = 26 }

[tune.goals]
character_gap = 0.05
"""


def experiment(vary=DAMAGE, goals=None, max_games=None, **keys):
    tune = {"vary": vary, "goals": goals or {"character_gap": 0.05}}
    tune |= {"max_games": max_games} if max_games else {}
    usual = {"set": {BRUTE: 24}, "tournament": {"characters": THREE}}
    return choc_sim.Experiment(**usual | keys, tune=tune)


def tuned(*arguments, out=None, **keys):
    return choc_sim.tune(experiment(*arguments, **keys), jobs=1, out=out)


def command(*arguments):
    return CliRunner().invoke(app, [str(argument) for argument in arguments])


def rows(tuning):
    return [tuple(row) for row in tuning.changes.itertuples(index=False)]
