"""A real scheduler and real workers, all on loopback."""

import re
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

import choc_sim
from choc_sim._play import cluster
from tests.play.lab import environment, eventually

PRIVATE = "--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"


def closed_address():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return f"tcp://127.0.0.1:{server.getsockname()[1]}"


class Dask:
    def __init__(self, folder):
        self.folder, self.address, self.processes = folder, closed_address(), []
        self.scheduler = self._start("scheduler", "--port", self.address.rpartition(":")[2])

    def add_workers(self, count, **variables):
        options = "--no-nanny", "--nthreads", "2", "--local-directory", str(self.folder)
        return [self._start("worker", self.address, *options, **variables) for _ in range(count)]

    def wait_for(self, workers):
        with cluster.distributed.Client(self.address, timeout=120) as client:
            client.wait_for_workers(workers, timeout=120)

    def _start(self, *arguments, **variables):
        self.processes.append(
            subprocess.Popen(
                [sys.executable, "-m", "dask", *arguments, *PRIVATE],
                cwd=self.folder,
                env=environment(**variables),
                stderr=subprocess.DEVNULL,
            )
        )
        return self.processes[-1]


@pytest.fixture
def dask(tmp_path_factory):
    dask = Dask(tmp_path_factory.mktemp("dask"))
    yield dask
    for process in dask.processes:
        process.kill()
        process.wait()


def test_tables_are_those_of_a_local_run_though_a_worker_is_killed(lab, finished, dask):
    lab.watched.mkdir()
    doomed, _ = dask.add_workers(2, WATCHED=str(lab.watched))
    dask.wait_for(2)
    with ThreadPoolExecutor() as thread:
        run = thread.submit(choc_sim.run, lab.file, out=lab.out, cluster=dask.address)
        eventually(lab.store.exists)
        for source in lab.folder.glob("*.py"):
            source.unlink()  # As on a machine that never had them.
        eventually(lambda: run.done() or (len(lab.players()) == 2 and lab.games_stored()))
        assert not run.done()
        doomed.kill()
        doomed.wait()
        lab.write("hurry", "")
        run.result()
    assert lab.tables() == finished.tables()


def test_no_workers_then_another_dask_then_another_engine(lab, dask, monkeypatch):
    eventually(lambda: is_listening(dask.address))
    with monkeypatch.context() as patch:
        patch.setattr(cluster, "FIRST_WORKER_SECONDS", 0)
        alone = lab.run("--cluster", dask.address)
    assert alone.exit_code == 2
    assert f"dask worker {dask.address}" in alone.stderr

    with monkeypatch.context() as patch:
        patch.setattr("distributed.versions.get_versions", claiming(dask="1999.1.0"))
        outdated = lab.run("--cluster", dask.address)
    assert outdated.exit_code == 2
    assert re.search(r"The scheduler at .* has Dask 2.* has Dask 1999.1.0\.", outdated.stderr)

    other = dask.folder / "other" / "choc_sim"
    other.mkdir(parents=True)
    (other / "__init__.py").touch()
    (other / "_version.py").write_text('__version__, ENGINE_VERSION = "9.0", 99', encoding="utf-8")
    dask.add_workers(1, PYTHONPATH=str(other.parent))
    dask.wait_for(1)
    mismatched = lab.run("--cluster", dask.address)
    assert mismatched.exit_code == 2
    assert "engine version 99" in mismatched.stderr
    assert not lab.out.exists()


def claiming(**packages):
    real = cluster.distributed.versions.get_versions()
    return lambda **_: real | {"packages": real["packages"] | packages}


class Client:
    """Stands in for Dask's, with workers that must never be sent a task."""

    status = "running"

    def __init__(self):
        self.workers = {}

    def sync(self, question, callback_timeout):
        return question()

    def nthreads(self):
        return dict.fromkeys(self.workers, 1)

    def get_versions(self):
        return {"client": claiming()(), "scheduler": claiming()(), "workers": self.workers}

    def get_executor(self, **options):
        return None

    def close(self, timeout):
        pass


@pytest.mark.parametrize("joins_later", [False, True])
def test_a_worker_on_another_python_is_named(monkeypatch, joins_later):
    client = Client()
    monkeypatch.setattr(cluster, "_connect", lambda address: client)
    if joins_later:
        monkeypatch.setattr(cluster.Cluster, "_check_workers", lambda self: None)
    begin = cluster.Cluster("here").count if joins_later else lambda: cluster.Cluster("here")
    patch_level = "{}.{}.99.final.0".format(*sys.version_info)
    client.workers["near"] = claiming(python=patch_level)()
    client.workers["far"] = claiming(python="3.99.1.final.0")()
    with pytest.raises(choc_sim.InputError, match=r"worker at far has Python 3\.99, but"):
        begin()


def is_listening(address):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", int(address.rpartition(":")[2]))) == 0


@pytest.mark.parametrize("address", ["{}", "{}x", "no{}", ""])
def test_an_unreachable_scheduler(lab, monkeypatch, address):
    monkeypatch.setattr(cluster, "ANSWER_SECONDS", 0.3)
    result = lab.run("--cluster", address.format(closed_address()))
    assert result.exit_code == 2
    assert "Cannot reach a Dask scheduler" in result.stderr
    assert not lab.out.exists()
