"""`make run` with stand-ins for Python, which install nothing."""

import os
import shutil
import subprocess

import pytest

from tests.play.lab import CHECKOUT

pytestmark = pytest.mark.skipif(os.name != "posix" or not shutil.which("make"), reason="needs make")

PYTHON = """#!/bin/sh
case "$*" in
    -c*) printf "{version}" ;;
    "-m venv --clear"*) rm -rf .venv; mkdir -p .venv/bin; cp "$0" .venv/bin/python ;;
    "-m venv"*) mkdir -p .venv/bin; test -e .venv/bin/python || cp "$0" .venv/bin/python ;;
    "-m pip"*) echo "installed for {version}" ;;
    *) echo "played on {version}" ;;
esac
"""


def test_an_old_python_is_refused_and_another_replaces_the_environment(tmp_path):
    def make(*settings):
        variables = {"PATH": f"{tmp_path}{os.pathsep}{os.environ['PATH']}"}
        line = ["make", "--silent", "-f", CHECKOUT / "Makefile", "run", *settings]
        done = subprocess.run(line, cwd=tmp_path, env=variables, capture_output=True, text=True)
        return done.stdout + done.stderr

    for name, version in {"python3": "", "newer": "3.12", "newest": "3.13"}.items():
        (tmp_path / name).write_text(PYTHON.format(version=version))
        (tmp_path / name).chmod(0o755)
    (tmp_path / "pyproject.toml").touch()
    subprocess.run([tmp_path / "python3", "-m", "venv"], cwd=tmp_path, check=True)

    assert 'needs Python 3.11 or later, and "python3" is older or missing' in make()
    assert make("PYTHON=newer") == "installed for 3.12\nplayed on 3.12\n"
    assert make() == make("PYTHON=newer") == "played on 3.12\n"
    assert make("PYTHON=newest") == "installed for 3.13\nplayed on 3.13\n"
