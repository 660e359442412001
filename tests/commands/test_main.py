"""Endings that can come at any moment, even while the program is loading."""

import subprocess
import sys

import pytest

from tests.play.lab import environment

PROGRAM = """
import runpy, signal, sys

def press():
    signal.raise_signal(signal.SIGINT)

def press_in_generated_code():
    exec("press()")

def press_in_a_library():
    try:
        press()
    except KeyboardInterrupt:
        pass
    raise ImportError("failed to load")

def press_while_arguments_are_read():
    sys.modules["typer.core"].TyperGroup.parse_args = lambda *arguments: press()

def fail(error):
    raise error

class Saboteur:
    def find_spec(self, name, path, target=None):
        if name == "{module}":
            sys.meta_path.remove(self)
            {deed}

signal.signal(signal.SIGINT, signal.default_int_handler)
sys.meta_path.insert(0, Saboteur())
runpy.run_module("choc_sim", run_name="__main__")
"""


@pytest.fixture
def ending(tmp_path):
    def ending(module, deed, *options):
        """Of `check`, if that is done as the module is imported."""
        (tmp_path / "sabotaged.py").write_text(PROGRAM.format(module=module, deed=deed))
        line = [sys.executable, "-m", "sabotaged", "check", "unread.toml", *options]
        done = subprocess.run(
            line, cwd=tmp_path, env=environment(), capture_output=True, encoding="utf-8"
        )
        return done.returncode, done.stderr

    return ending


@pytest.mark.parametrize(
    ("module", "deed"),
    [
        ("choc_sim._version", "press()"),
        ("choc_sim._play.interrupts", "press()"),
        ("typer", "press()"),
        ("typer", "press_in_generated_code()"),
        ("choc_sim._base.names", "press_while_arguments_are_read()"),
        ("choc_sim._commands.check", "press()"),
        ("choc_sim._commands.check", "press_in_a_library()"),
    ],
)
def test_ctrl_c_while_the_program_loads_gives_one_line(ending, module, deed):
    assert ending(module, deed) == (130, "Interrupted.\n")


@pytest.mark.parametrize(
    "error", ["MemoryError()", "ImportError('x.so: failed to map segment from shared object')"]
)
def test_running_out_of_memory_gets_a_plain_message(ending, error):
    status, message = ending("choc_sim._commands.check", f"fail({error})")
    assert status == 1
    assert message.startswith("Error: there is not enough memory.")
    assert message.count("\n") == 1


@pytest.mark.parametrize(
    ("deed", "status", "start"),
    [
        ("fail(MemoryError())", 1, "Erreur"),
        ("fail(OSError(12, 'Cannot allocate memory'))", 1, "Erreur\N{NO-BREAK SPACE}: la mémoire"),
        ("press_in_a_library()", 130, "Interrompu."),
    ],
)
def test_an_ending_is_in_the_language_of_the_command(ending, deed, status, start):
    found, message = ending("choc_sim._commands.check", deed, "--lang", "fr")
    assert (found, message[: len(start)]) == (status, start)


def test_a_fault_of_the_program_keeps_its_traceback(ending):
    assert "Traceback" in ending("typer", "fail(ZeroDivisionError())")[1]
