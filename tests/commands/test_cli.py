import os
import subprocess
import sys
from pathlib import Path

import pytest
from typer.testing import CliRunner

import choc_sim
from choc_sim._commands import init as project
from choc_sim._commands.cli import app


def python(*arguments, **environment):
    return subprocess.run(
        [sys.executable, *arguments],
        cwd=Path(choc_sim.__file__).parents[1],
        env=os.environ | environment,
        capture_output=True,
        check=False,
    )


@pytest.mark.parametrize(
    ("error", "status", "message"),
    [
        (choc_sim.InputError("[red]wrong"), 2, "Error: [red]wrong\n"),
        (KeyboardInterrupt(), 130, "Interrupted.\n"),
        (OSError("disk full"), 1, "Error: disk full\n"),
    ],
)
def test_each_ending_has_its_status_and_one_message(monkeypatch, error, status, message):
    def fail():
        raise error

    monkeypatch.setattr(project, "starter_files", fail)
    result = CliRunner().invoke(app, ["init", "unused"])
    assert (result.exit_code, result.stdout, result.stderr) == (status, "", message)


def test_version():
    assert CliRunner().invoke(app, ["--version"]).stdout == f"choc-sim {choc_sim.__version__}\n"


def imported(process):
    return {line.rpartition("|")[2].strip() for line in process.stderr.decode().splitlines()}


def test_help_imports_nothing_slow():
    process = python("-X", "importtime", "-m", "choc_sim", "--help")
    assert b"check" in process.stdout
    assert "typer" in imported(process)
    assert not imported(process) & {"numpy", "pydantic", "rich"}


@pytest.mark.parametrize("command", ["check", "run"])
def test_bad_input_is_refused_before_anything_slow_is_imported(tmp_path, command):
    (tmp_path / "bad.toml").write_text("[[tournament]]\ncharacters = ['brute', 'nobody']")
    process = python("-X", "importtime", "-m", "choc_sim", command, tmp_path / "bad.toml")
    assert process.returncode == 2
    assert "pydantic" in imported(process)
    assert not imported(process) & {"numba", "pandas", "matplotlib"}


def test_a_run_says_once_that_it_compiles_and_greedy_needs_no_numba(tmp_path):
    (tmp_path / "small.toml").write_text(
        "games = 9\nsweep = { 'game.rolls' = [2, 3] }\n"
        "[[tournament]]\nseats = ['brute:greedy', 'rogue:greedy']"
    )
    arguments = ["-m", "choc_sim", "run", tmp_path / "small.toml", "--out", tmp_path / "out"]
    first, second = (
        python("-X", "importtime", *arguments, "--fresh", CHOC_SIM_CACHE=str(tmp_path / "cache"))
        for _ in range(2)
    )
    assert (first.returncode, second.returncode) == (0, 0)
    assert [process.stderr.count(b"Compiling") for process in (first, second)] == [1, 0]
    assert b"Played 18 games" in second.stderr
    assert "llvmlite" in imported(first)
    assert "numba" not in imported(first)


def test_a_console_that_cannot_show_a_name_does_not_end_the_program(tmp_path):
    process = python("-m", "choc_sim", "init", tmp_path / "竜", PYTHONIOENCODING="cp850")
    assert (process.returncode, process.stderr) == (0, b"")
    assert rb"\u7adc" in process.stdout


@pytest.mark.parametrize("games", ["1.000", "1 000", "1,000"])
def test_games_with_a_separator_are_refused_as_in_a_file(tmp_path, games):
    file = tmp_path / "duels.toml"
    file.write_text("[[tournament]]", encoding="utf-8")
    arguments = ["run", str(file), "--games", games, "--out", str(tmp_path / "out")]
    result = CliRunner().invoke(app, arguments)
    assert result.exit_code == 2
    assert "separator" in result.stderr
