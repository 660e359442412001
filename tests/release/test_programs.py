"""Programs and command lines written for the release keep working."""

import runpy
import shlex
import sys
from pathlib import Path

import pytest

import choc_sim
from choc_sim import Rules

pytestmark = pytest.mark.usefixtures("project")


@pytest.fixture
def command(monkeypatch, capsys):
    """Runs `choc-sim` in this process, and gives what it printed."""

    def run(line, status=0):
        monkeypatch.setattr(sys, "argv", ["choc-sim", *shlex.split(line)])
        with pytest.raises(SystemExit) as stop:
            runpy.run_module("choc_sim", run_name="__main__")
        printed = capsys.readouterr()
        assert (stop.value.code or 0) == status, printed.err
        return printed.out + printed.err

    return run


@pytest.mark.usefixtures("hasty_expert")  # `tune` now checks its proposal under the expert.
def test_a_program_that_uses_every_public_name_runs(capsys):
    runpy.run_path("every_name.py")
    assert "Every name works." in capsys.readouterr().out


@pytest.mark.parametrize(
    "line",
    [
        "run FILE --out DIR --jobs 2 --games 3 --seed 4 --fresh --cluster ADDRESS",
        "tune FILE --out DIR --jobs 2 --seed 4 --fresh --cluster ADDRESS",
        "replay DIR --variant A --tournament B --lineup C --game 1 --find upset",
        "solve FILE --out DIR",
        "report DIR",
        "check FILE",
        "init DIR",
    ],
)
def test_every_command_takes_its_flags(command, line):
    """With `--help`, the line is parsed and nothing is done."""
    assert line.split()[0] in command(f"{line} --help")
    assert "--unheard-of" in command(f"{line} --unheard-of --help", status=2)


def test_version(command):
    assert choc_sim.__version__ in command("--version")


def test_init_and_check(command):
    command("init new")
    assert Rules.from_file("new/rules.toml").fingerprint == Rules.default().fingerprint
    assert "triple_six" in command("check house.toml")
    assert "with_fire" in command("check shipped.toml")
    assert "absent.toml" in command("check absent.toml", status=2)


def test_run_and_replay(command):
    Path("short.toml").write_text('rules = "house.toml"\n[[tournament]]\n', encoding="utf-8")
    assert "Played 30 games" in command("run short.toml --jobs 1 --games 5 --seed 4 --fresh")
    alike = choc_sim.run("short.toml", games=5, seed=4)
    assert choc_sim.load("results/short").matchups.equals(alike.matchups)
    told = command("replay results/readings --variant hurried --find timeout")
    old = Path(__file__).parent / "replays/readings_7.txt"
    assert old.read_text(encoding="utf-8") in told


def test_solve_and_tune(command):
    command("solve perfect.toml --out exact")
    assert Path("exact/exact.csv").is_file()
    command("tune tune_missed.toml --out tuned --jobs 1 --seed 2 --fresh")
    for name in ("rules.toml", "changes.csv", "report.html", "tune.html"):
        assert Path("tuned", name).is_file()
