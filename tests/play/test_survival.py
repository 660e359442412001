"""Real processes and real signals: whatever stops a run, it ends with the same bytes."""

import os
import signal
import time
from _thread import interrupt_main
from contextlib import contextmanager, suppress
from functools import partial

import psutil
import pytest

import choc_sim
from choc_sim._play import workers
from choc_sim._play.interrupts import holding_interrupts, insisting_on_interrupts
from choc_sim._play.planning import make_plan
from choc_sim._play.runner import Runner
from tests.play.lab import command, eventually

pytestmark = pytest.mark.skipif(os.name != "posix", reason="sends POSIX signals")

GAMES = 2 * 12 * 600

DIE_ONCE = """
class Mortal(Saver):
    def use_power(self, view):
        with suppress(FileNotFoundError):
            Path(__file__).with_name("doom").unlink()
            {death}
        return super().use_power(view)
"""
KILLED = "os.kill(os.getpid(), 9)"
MID_ANSWER = (
    "Connection._send = lambda self, data: (os.write(self.fileno(), data[:6]), os._exit(1))"
)


@contextmanager
def under_way(lab):
    """A run that has stored some games, with both of its workers playing."""
    listening = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    with lab.start("--jobs", 2, start_new_session=True, preexec_fn=listening) as process:
        try:
            eventually(lambda: len(lab.players()) == 2 and lab.games_stored())
            yield process
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)


def is_alive(pid):
    with suppress(psutil.NoSuchProcess):
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    return False


def assert_carries_on(lab, finished):
    results = choc_sim.load(lab.out)
    assert results.partial
    assert "partial" in command("report", lab.out).stdout.lower()
    assert lab.games_played_by() <= GAMES - results.games_played < GAMES
    assert lab.tables() == finished.tables()


def test_ctrl_c(lab, finished):
    with under_way(lab) as process:
        os.killpg(process.pid, signal.SIGINT)  # As a terminal does.
        assert process.wait() == 130
        assert not any(map(is_alive, lab.players()))
        message = process.stderr.read()
    assert "run the same command again" in message
    assert "Traceback" not in message
    assert "\x1b" not in message
    assert_carries_on(lab, finished)


def test_ctrl_c_while_workers_load(lab):
    listening = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    with lab.start("--jobs", 2, start_new_session=True, preexec_fn=listening) as process:
        eventually(lambda: len(loading_workers(process)) == 2)
        loading = loading_workers(process)
        os.killpg(process.pid, signal.SIGINT)
        assert process.wait() == 130
        assert not any(map(is_alive, loading))
        assert "Traceback" not in process.stderr.read()


def test_ctrl_c_waits_until_a_worker_is_started_whole():
    before, steps = signal.signal(signal.SIGINT, signal.default_int_handler), []

    def start():
        with holding_interrupts():
            interrupt_main()  # As when another thread takes the signal.
            steps.extend(step for step in ("spawned", "told what to do"))

    try:
        with pytest.raises(KeyboardInterrupt):
            start()
        assert signal.getsignal(signal.SIGINT) is signal.default_int_handler
    finally:
        signal.signal(signal.SIGINT, before)
    assert steps == ["spawned", "told what to do"]


def loading_workers(process):
    """Python has started in them, and they have got as far as NumPy."""
    return [
        child.pid
        for child in psutil.Process(process.pid).children()
        if "LokyProcess" in " ".join(child.cmdline())
        and any("numpy" in each.path for each in child.memory_maps())
    ]


def test_kill_9(lab, finished):
    with under_way(lab) as process:
        assert "Another run" in lab.run().stderr
        process.kill()
        eventually(lambda: not any(map(is_alive, lab.players())))
    assert_carries_on(lab, finished)


def test_a_full_disk(lab, finished):
    import resource

    full = partial(resource.setrlimit, resource.RLIMIT_FSIZE, (120_000, 120_000))
    with lab.start("--jobs", 1, preexec_fn=full) as process:
        _, message = process.communicate()
    assert process.returncode == 1
    assert "disk has room" in message
    assert "Traceback" not in message
    assert_carries_on(lab, finished)


def make_mortal(lab, death):
    imports = "from contextlib import suppress\nfrom multiprocessing.connection import Connection\n"
    source = (lab.folder / "saver.py").read_text(encoding="utf-8") + DIE_ONCE.format(death=death)
    lab.write("saver.py", imports + source.replace("Saver", "_Saver"))
    lab.write("doom", "")


@pytest.mark.parametrize("death", [KILLED, MID_ANSWER], ids=["killed", "halfway through an answer"])
def test_a_dead_worker_is_replaced(lab, finished, death):
    make_mortal(lab, death)
    assert lab.games_played_by("--jobs", 2) == GAMES
    assert not (lab.folder / "doom").exists()
    assert lab.tables() == finished.tables()


def test_workers_that_keep_dying_end_the_run(lab, monkeypatch):
    monkeypatch.setattr("choc_sim._play.workers._ATTEMPTS", 1)
    make_mortal(lab, KILLED)
    result = lab.run("--jobs", 2)
    assert result.exit_code == 1
    assert "Workers keep dying" in result.stderr


def test_a_bot_that_raises_in_a_worker_is_named(lab):
    lab.edit("saver.py", "thresholds.MANA", "thresholds.MISSING")
    result = lab.run("--jobs", 2)
    assert result.exit_code == 2
    assert "saver.py, line 16" in result.stderr
    assert "Traceback" not in result.stderr


def test_a_worker_that_runs_out_of_memory_sends_no_traceback(monkeypatch):
    def exhaust(pickled):
        raise MemoryError

    monkeypatch.setattr(workers, "play_pickled", exhaust)
    with pytest.raises(MemoryError) as caught:
        workers.unpickled_tallies(workers._answer(b""))
    assert not hasattr(caught.value, "__notes__")


def test_a_run_beside_another_with_a_pool_plays_alone(lab, finished):
    with Runner(jobs=2, quiet=True) as runner:
        runner.play(make_plan(lab.file, games=10))
        assert lab.games_played_by("--jobs", 2) == GAMES
    assert lab.tables() == finished.tables()


def test_an_interrupt_that_is_swallowed_comes_again():
    def swallow_one():
        with suppress(KeyboardInterrupt):
            signal.raise_signal(signal.SIGINT)
        eventually(lambda: False)

    assert "eventually" in [entry.name for entry in interrupted(swallow_one).traceback]


def test_an_interrupt_does_not_come_again_while_it_is_being_answered(monkeypatch):
    tidied = []

    def tidy_up():
        try:
            signal.raise_signal(signal.SIGINT)
        except KeyboardInterrupt:
            time.sleep(0.1)
            tidied.append(True)
            raise

    monkeypatch.setattr("choc_sim._play.interrupts._REPEAT_SECONDS", 0.01)
    interrupted(tidy_up)
    assert tidied


def interrupted(steps):
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt) as caught, insisting_on_interrupts():
            steps()
    finally:
        signal.signal(signal.SIGINT, before)
    return caught
