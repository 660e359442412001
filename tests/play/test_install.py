"""The parts of "installed anywhere" that need no installing. `make wheel-test` tries a wheel."""

import subprocess
import sys

import choc_sim
from tests.play.lab import environment

SCRIPT = """
import sys

import choc_sim

MANA = 7


class Saver(choc_sim.Strategy):
    def use_power(self, view):
        return view.mana >= MANA


print("started")
results = choc_sim.run(sys.argv[1], bots={"saver": Saver()}, jobs=2)
print(results.matchups.wins.tolist())
"""


def test_a_script_with_no_main_guard_plays_its_own_bot_in_workers(lab, finished):
    lab.edit("duels.toml", "saver.py", "saver")
    lab.write("script.py", SCRIPT)
    printed = subprocess.check_output(
        [sys.executable, lab.folder / "script.py", lab.file], env=environment(), text=True
    )
    assert printed.splitlines() == [
        "started",
        str(choc_sim.load(finished.out).matchups.wins.tolist()),
    ]
