import linecache
import os
import subprocess
import sys
from pathlib import Path

import numpy as np

from choc_sim import cached

CALLER = """
from choc_sim import compiled
from callee import number

@compiled
def call():
    return number()

print(call(), sum(call.stats.cache_hits.values()))
"""
CALLEE = "import numba\n@numba.njit\ndef number():\n    return {}\n"


def result_and_cache_hits(folder):
    env = os.environ | {
        "PYTHONPATH": str(Path(__file__).parents[2]),
        "PYTHONDONTWRITEBYTECODE": "1",
        "NUMBA_CACHE_DIR": str(folder / "cache"),
    }
    return subprocess.check_output([sys.executable, folder / "caller.py"], env=env).split()


def test_compiled_code_is_reused_until_a_callee_changes_or_the_cache_is_damaged(tmp_path):
    (tmp_path / "caller.py").write_text(CALLER)
    (tmp_path / "callee.py").write_text(CALLEE.format(1))
    assert result_and_cache_hits(tmp_path) == [b"1", b"0"]
    assert result_and_cache_hits(tmp_path) == [b"1", b"1"]
    (tmp_path / "callee.py").write_text(CALLEE.format(2))
    assert result_and_cache_hits(tmp_path) == [b"2", b"0"]
    (index,) = tmp_path.rglob("*.nbi")
    index.write_bytes(b"damaged")
    assert result_and_cache_hits(tmp_path) == [b"2", b"0"]


def test_preparation_is_built_once_for_each_key_and_again_if_damaged(tmp_path, monkeypatch):
    monkeypatch.setenv("CHOC_SIM_CACHE", str(tmp_path))
    builds = []

    def build():
        builds.append(len(builds))
        return {"table": np.array(builds[-1:])}

    assert [cached("bot", key, build)["table"][0] for key in "aab"] == [0, 0, 1]
    for stored in tmp_path.glob("*.bin"):
        stored.write_bytes(stored.read_bytes()[:-20])
    assert [cached("bot", key, build)["table"][0] for key in "aa"] == [2, 2]


def test_preparation_follows_code_that_has_no_file(tmp_path, monkeypatch):
    monkeypatch.setenv("CHOC_SIM_CACHE", str(tmp_path))

    def prepared(module, number, helper):
        cell = f"lambda: {{'table': np.array({number} + helper)}}"
        monkeypatch.setitem(linecache.cache, "<cell>", (len(cell), None, [cell], "<cell>"))
        scope = {"__name__": module, "np": np, "helper": helper}
        return cached("bot", "key", eval(compile(cell, "<cell>", "eval"), scope))["table"]

    assert prepared("first", 1, helper=0) == 1
    assert prepared("first", 2, helper=0) == 2
    assert prepared("second", 2, helper=1) == 3


def test_preparation_needs_no_writable_folder(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("CHOC_SIM_CACHE", str(tmp_path / "file" / "cache"))
    assert cached("bot", "key", lambda: {"table": np.arange(3)})["table"].tolist() == [0, 1, 2]
