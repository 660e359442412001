"""A folder with a small experiment and a user's bot, and ways to run it."""

import os
import re
import subprocess
import sys
import time
from pathlib import Path

from typer.testing import CliRunner

import choc_sim
from choc_sim._commands.cli import app
from choc_sim._play.played import read_run

CHECKOUT = Path(choc_sim.__file__).parents[1]

EXPERIMENT = """
seed = 7
games = 600

[sweep]
"game.power_cost" = [4, 5]

[[tournament]]
name = "duels"
characters = ["brute", "healer", "rogue"]
strategies = ["greedy", "saver.py"]
"""

# While the environment names a folder, it signs in there and is slow, until told to hurry.
# It plays the same.
BOT = """
import os
import time
from pathlib import Path

import thresholds
from choc_sim import Strategy


class Saver(Strategy):
    def use_power(self, view):
        if watched := os.environ.get("WATCHED"):
            Path(watched, str(os.getpid())).touch()
            if not Path(watched).with_name("hurry").exists():
                time.sleep(len(view) * 1e-4)
        return view.mana >= thresholds.MANA
"""


class Lab:
    def __init__(self, folder):
        self.folder, self.out, self.file = folder, folder / "out", folder / "duels.toml"
        self.store = self.out / "tallies.sqlite"
        self.write("duels.toml", EXPERIMENT)
        self.write("saver.py", BOT)
        self.write("thresholds.py", "MANA = 7\n")

    def write(self, name, text):
        (self.folder / name).write_text(text, encoding="utf-8")

    def edit(self, name, old, new):
        text = (self.folder / name).read_text(encoding="utf-8")
        assert old in text
        self.write(name, text.replace(old, new))

    def arguments(self, *options):
        return ["run", str(self.file), "--out", str(self.out), *map(str, options)]

    def run(self, *options):
        return command(*self.arguments("--jobs", 1, *options))

    def games_played_by(self, *options):
        """How many games the command says that it played."""
        result = self.run(*options)
        assert result.exit_code == 0, result.output
        played = re.search(r"Played ([\d,]+) games", result.stderr)
        return int(played[1].replace(",", "")) if played else 0

    def start(self, *options, **popen):
        """The command in a process of its own, with a slow bot."""
        self.watched.mkdir()
        return subprocess.Popen(
            [sys.executable, "-m", "choc_sim", *self.arguments(*options)],
            env=environment(WATCHED=str(self.watched)),
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
            **popen,
        )

    @property
    def watched(self):
        return self.folder / "watched"

    def players(self):
        """The processes in which the slow bot has played."""
        return [int(path.name) for path in self.watched.iterdir()]

    def games_stored(self):
        try:
            return read_run(self.out).games_played
        except choc_sim.InputError:
            return 0

    def tables(self):
        return {path.name: path.read_bytes() for path in self.out.glob("*.csv")}


def command(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)))


def environment(**more):
    return os.environ | {"PYTHONPATH": str(CHECKOUT)} | more


def eventually(condition):
    """The limit is there only to end a test that has failed."""
    give_up = time.monotonic() + 180
    while not condition():
        assert time.monotonic() < give_up
        time.sleep(0.05)
