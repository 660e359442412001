"""A studio started as a user starts it, and a client that follows it as the page does."""

import os
import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import httpx
import psutil

import choc_sim

PATIENCE = 300
"""Seconds after which a wait is taken to be endless."""


class Client:
    """Unsaved edits are kept in `folder`, which is also where the studio runs."""

    def __init__(self, folder, *arguments):
        own = {"XDG_STATE_HOME": str(folder), "PYTHONPATH": str(Path(choc_sim.__file__).parents[1])}
        self.process = subprocess.Popen(
            [sys.executable, "-m", "choc_sim", "studio", "--no-browser", *map(str, arguments)],
            cwd=folder,
            env=os.environ | own,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
        )
        self.server, self.folder, self.printed = psutil.Process(self.process.pid), folder, []
        for line in self.process.stdout:
            self.printed.append(line.strip())
            if line.startswith("http://127.0.0.1:"):
                break
        else:
            raise AssertionError(self.printed)
        self.address = self.printed[-1]
        self.http = httpx.Client(base_url=self.address, timeout=PATIENCE, trust_env=False)
        self.parts, self._serial = {}, 0
        self.wait_until(lambda parts: "document" in parts)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        if self.process.poll() is None:
            self.stop()

    def do(self, command, **keys):
        """The command's result. A refusal raises, with the studio's reason."""
        answer = self.http.post(f"do/{command}?after={self._serial}", json=keys).json()
        if "reason" in answer:
            raise ValueError(answer["reason"])
        self._take(answer)
        return answer["result"]

    def set(self, *place_and_value):
        """Things are given by name."""
        *place, value = place_and_value
        self.do("edit", edit={"do": "set", "values": [[self.place(*place), value]]})

    def place(self, table, *rest):
        things = self.parts["document"]["draft"][table]
        if table in ("game", "readings"):
            return [table, *rest]
        return [table, next(id for id in things if things[id]["name"] == rest[0]), *rest[1:]]

    def wait_until(self, holds):
        deadline = time.monotonic() + PATIENCE
        while not holds(self.parts):
            progress = self.parts.get("progress", {})
            assert time.monotonic() < deadline, progress
            assert progress.get("stage") != "failed", progress
            self._take(self.http.get(f"news?after={self._serial}").json())
        return self.parts

    def sharp_figures(self):
        return self.wait_until(lambda parts: parts["progress"].get("isSharp"))["figures"]

    def workers(self):
        return self.server.children(recursive=True)

    def wait_for_workers(self, count):
        deadline = time.monotonic() + PATIENCE
        while len(workers := self.workers()) < count:
            assert time.monotonic() < deadline
            time.sleep(0.05)
        return workers

    def stop(self):
        """Press Ctrl-C. Returns what is printed from the address on."""
        self.http.close()
        self.process.send_signal(signal.SIGINT)
        return self.process.communicate(timeout=PATIENCE)[0]

    def _take(self, news):
        self._serial = news["serial"]
        self.parts |= news["parts"]


def survivors(processes):
    """Those that still run once they have had time to end."""
    deadline, left = time.monotonic() + PATIENCE / 10, list(processes)
    while (left := list(filter(_runs, left))) and time.monotonic() < deadline:
        time.sleep(0.05)
    return left


def _runs(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() != psutil.STATUS_ZOMBIE
    return False
