"""`compiled` gives the right answer whatever changed, and whatever happened to its cache."""

import copy
import os
import pickle
import subprocess
import sys
import tempfile
import types
from pathlib import Path

import numba
import numpy as np
import pytest

from choc_sim import compiled

HEADER = "import numpy as np\nfrom choc_sim import compiled\n"


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("CHOC_SIM_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture
def load(tmp_path, monkeypatch):
    """Runs a module anew, as another process would. Its file stays untouched for the same text."""

    def load(source, **values):
        file, module = tmp_path / "mine.py", types.ModuleType("mine")
        if not file.exists() or file.read_text() != HEADER + source:
            file.write_text(HEADER + source)
        monkeypatch.setitem(sys.modules, "mine", module)
        vars(module).update(values)
        exec(compile(HEADER + source, str(file), "exec"), vars(module))
        return module

    return load


@pytest.fixture
def compilations(monkeypatch, capsys):
    """How many functions Numba has compiled and saved since the last look."""
    monkeypatch.setattr(numba.config, "DEBUG_CACHE", 1)
    return lambda: capsys.readouterr().out.count("data saved")


def module_with(**values):
    module = types.ModuleType("settings")
    vars(module).update(values)
    return module


def closure_of(number):
    return compiled(lambda: number)


ANSWER = "@compiled\ndef answer():\n    return {}\n"
READS = {
    "global": (ANSWER.format("X"), int),
    "array": (ANSWER.format("X[1]"), lambda number: np.array([0, number])),
    "tuple": (ANSWER.format("X[1][0]"), lambda number: (0.5, (number,))),
    "module": (ANSWER.format("X.inner.N"), lambda n: module_with(inner=module_with(N=n))),
    "renamed module": (
        "@compiled\ndef answer():\n    alias = X\n    return alias.N",
        lambda number: module_with(N=number),
    ),
    "comprehension": (ANSWER.format("[X for _ in range(1)][0]"), int),
    "callee": ("helper = compiled(lambda: X)\n" + ANSWER.format("helper()"), int),
    "callee's closure": (ANSWER.format("X()"), closure_of),
    "callee's default": ("helper = compiled(lambda x=X: x)\n" + ANSWER.format("helper()"), int),
    "plain njit": (ANSWER.format("X()"), lambda number: numba.njit(lambda: number)),
    "closure": ("answer = (lambda x: compiled(lambda: x))(X)", int),
    "default": ("answer = compiled(lambda x=X: x)", int),
}


@pytest.mark.parametrize("way", READS)
def test_a_value_that_changes_while_the_file_does_not_is_followed(load, way):
    source, holding = READS[way]
    assert [load(source, X=holding(number)).answer() for number in (1, 2, 1, 2)] == [1, 2, 1, 2]


def test_a_value_that_changes_between_two_calls_is_followed(load):
    source = "helper = compiled(lambda: N + TABLE[0])\n" + ANSWER.format("helper()")
    mine = load(source, N=1, TABLE=np.zeros(1))
    assert mine.answer() == 1
    mine.N = 2
    assert mine.answer() == 2
    mine.TABLE[0] = 10
    assert mine.answer() == 12


def test_a_function_given_as_an_argument_is_followed(load):
    apply = load("apply = compiled(lambda function: function())").apply
    assert [apply(closure_of(number)) for number in (1, 2)] == [1, 2]


def test_each_type_of_argument_is_compiled_once(load, compilations):
    source = "half = compiled(lambda x: x / 2)\ndouble = compiled(lambda x, by=4: half(x) * by)"
    for expected in (3, 0):
        double = load(source).double
        assert (double(2), double(by=4, x=3), double(0.25)) == (4, 6, 0.5)
        assert double(np.arange(2)).tolist() == [0, 2]
        assert compilations() == expected


def test_damaged_code_is_compiled_again_and_then_kept(load, cache, compilations):
    assert load(ANSWER.format(7)).answer() == 7
    (entry,) = cache.glob("*.bin")
    content = entry.read_bytes()
    entry.write_bytes(content[:1000] + bytes(512) + content[1512:])
    assert [load(ANSWER.format(7)).answer() for _ in range(2)] == [7, 7]
    assert compilations() == 2


def test_no_folder_need_be_writable(load, cache, monkeypatch):
    cache.touch()
    assert load(ANSWER.format("X"), X=1).answer() == 1
    monkeypatch.setattr(tempfile, "tempdir", str(cache))
    assert load(ANSWER.format("X"), X=2).answer() == 2


def test_code_that_cannot_be_compiled_gets_numbas_own_error(load):
    with pytest.raises(numba.TypingError, match="missing"):
        load(ANSWER.format("missing")).answer()


def test_it_can_recurse_be_called_from_njit_and_be_pickled(load):
    source = "@compiled\ndef factorial(n):\n    return 1 if n < 2 else n * factorial(n - 1)"
    factorial = load(source).factorial
    assert numba.njit(lambda: factorial(4))() == 24
    pickled = pickle.dumps(factorial)
    assert pickle.loads(pickled)(5) == 120
    assert pickle.loads(pickled) is pickle.loads(pickled)
    assert copy.deepcopy(factorial) is factorial


def test_another_process_follows_a_data_file_and_a_module_elsewhere_on_the_path(tmp_path):
    (library := tmp_path / "library").mkdir()
    (tmp_path / "script.py").write_text(
        f"{HEADER}import far\nLIMIT = int(open('limit.txt').read())\n"
        f"{ANSWER.format('LIMIT + far.bonus()')}import numba\nprint(numba.njit(lambda: answer())(),"
        " answer())"
    )
    paths = os.pathsep.join(map(str, (Path(__file__).parents[2], library)))
    env = os.environ | {"PYTHONPATH": paths, "PYTHONDONTWRITEBYTECODE": "1"}
    for limit, bonus in ((1, 20), (2, 20), (2, 30)):
        (tmp_path / "limit.txt").write_text(str(limit))
        (library / "far.py").write_text(f"{HEADER}bonus = compiled(lambda: {bonus})")
        printed = subprocess.check_output([sys.executable, "script.py"], cwd=tmp_path, env=env)
        assert list(map(int, printed.split())) == [limit + bonus] * 2
