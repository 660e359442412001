import json
import pickle
import shutil
import sys
import traceback

import pytest

from choc_sim import BotError
from choc_sim._play.bots.bot import Bot, find_bot
from choc_sim._play.bots.built_in import built_in_names

BOT = """
from choc_sim.strategies.greedy import Greedy
from tools.limits import FLOOR

class Mine(Greedy):
    def __init__(self, reserve: int = 3, bold=False, margin=1, order: tuple[int, int] = (1, 2)):
        if reserve < FLOOR:
            raise ValueError("réserve too low")
        self.reserve, self.bold, self.margin, self.order = reserve, bold, margin, order

    def fail(self):
        import tools.late
        return tools.late.MISSING
"""


def write(folder, **files):
    for module, text in files.items():
        path = folder / f"{module.replace('__', '/')}.py"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")
    return folder


@pytest.fixture
def folder(tmp_path):
    return write(tmp_path / "mes bots", mine=BOT, tools__limits="FLOOR = 0", tools__late="")


@pytest.mark.parametrize("name", built_in_names())
def test_each_file_of_the_strategies_folder_is_a_bot(name, tmp_path):
    strategy = find_bot(name.upper(), {}, tmp_path).build()
    assert type(strategy).__module__ == f"choc_sim.strategies.{name}"


@pytest.mark.parametrize("name", ["mine.py", "MINE.PY", "mine.py:Mine", "mine:Mine"])
def test_ways_to_name_a_file(folder, name):
    assert find_bot(name, {}, folder).fingerprint == find_bot("mine.py", {}, folder).fingerprint


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_as_notepad_saves_it(folder, encoding):
    clean = find_bot("mine.py", {}, folder)
    (folder / "mine.py").write_text(BOT, encoding=encoding, newline="\r\n")
    assert find_bot("mine.py", {}, folder).fingerprint == clean.fingerprint


def test_parameters_take_the_constructors_types(folder):
    given = {"Reserve": "5", "bold": "true", "margin": 2.0, "order": [3, 4.0]}
    stored = json.dumps(find_bot("mine.py", given, folder).to_json())
    built = vars(Bot.from_json(json.loads(stored)).build())
    assert repr(built) == repr({"reserve": 5, "bold": True, "margin": 2, "order": (3, 4)})


def test_the_fingerprint_follows_parameters_and_source_but_not_the_path(folder, tmp_path):
    def fingerprint(where=folder, **parameters):
        return find_bot("mine.py", parameters, where).fingerprint

    first = fingerprint()
    assert first == fingerprint(reserve=3.0) == fingerprint(shutil.copytree(folder, tmp_path / "b"))
    assert first != fingerprint(reserve=4)
    assert first != fingerprint(write(folder, tools__late="X = 1"))


def test_an_edit_is_seen_without_restarting(folder):
    find_bot("mine.py", {}, folder)
    with pytest.raises(BotError, match="too low"):
        find_bot("mine.py", {}, write(folder, tools__limits="FLOOR = 9"))


def test_a_built_in_parent_is_part_of_the_fingerprint_and_checked_on_workers(folder):
    bot = find_bot("mine.py", {}, folder)
    assert list(bot.installed) == ["choc_sim.strategies.greedy"]
    bot.check_installed()
    elsewhere = Bot.from_json(bot.to_json() | {"installed": dict.fromkeys(bot.installed, "other")})
    with pytest.raises(BotError, match="missing or different"):
        elsewhere.check_installed()


def test_a_module_elsewhere_on_the_path_is_never_used_stale(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(write(tmp_path / "shared", house_rules="X = 1"))
    write(tmp_path, bot="import choc_sim, house_rules\nclass B(choc_sim.Strategy): pass")
    assert list(find_bot("bot.py", {}, tmp_path).installed) == ["house_rules"]
    write(tmp_path / "shared", house_rules="X = 2")
    with pytest.raises(BotError, match="Restart Python"):
        find_bot("bot.py", {}, tmp_path)


def test_helpers_that_a_bot_puts_on_the_path_count_with_all_that_they_import(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "path", [*sys.path])
    shared = write(
        tmp_path / "shared", outer="import inner", inner="import choc_sim.strategies.hoarder, outer"
    )
    text = f"import sys, choc_sim\nsys.path.append({str(shared)!r})\nimport outer\n"
    write(tmp_path, bot=f"{text}class B(choc_sim.Strategy): pass")
    bot = find_bot("bot.py", {}, tmp_path)
    assert list(bot.installed) == ["choc_sim.strategies.hoarder", "inner", "outer"]


def test_a_bot_travels_without_its_files_and_keeps_its_lines(folder):
    sent = pickle.dumps(find_bot("mine.py", {}, folder))
    shutil.rmtree(folder)
    with pytest.raises(AttributeError) as caught:
        pickle.loads(sent).build().fail()
    frame = traceback.extract_tb(caught.tb)[-1]
    assert (frame.filename, frame.line) == (str(folder / "mine.py"), "return tools.late.MISSING")


def test_numbas_own_cache_is_not_used_since_it_would_miss_an_edit(tmp_path):
    source = """
import choc_sim, numba
from numba import njit as fast
from limits import MOST

class Fast(choc_sim.Strategy):
    most = staticmethod(numba.njit(cache=True)(lambda: MOST))
    aliased = staticmethod(fast(cache=True)(lambda: MOST))
"""
    write(tmp_path, fast=source)
    for most in (1, 2):
        bot = find_bot("fast.py", {}, write(tmp_path, limits=f"MOST = {most}"))
        assert (bot.build().most(), bot.build().aliased()) == (most, most)


def test_compiled_code_follows_an_edit_in_a_subfolder(tmp_path):
    source = """
import choc_sim
from sub.limits import MOST

@choc_sim.compiled
def most():
    return MOST

class Fast(choc_sim.Strategy):
    most = staticmethod(most)
"""
    write(tmp_path, fast=source)
    (tmp_path / "sub").mkdir()
    for most in (1, 2):
        write(tmp_path / "sub", limits=f"MOST = {most}")
        assert find_bot("fast.py", {}, tmp_path).build().most() == most


def test_a_file_may_have_the_name_of_a_standard_module(tmp_path):
    write(tmp_path, random="import random, choc_sim\nclass R(choc_sim.Strategy): r = random.Random")
    assert find_bot("random.py", {}, tmp_path).build().r.__module__ == "random"


@pytest.mark.parametrize(
    ("name", "parameters", "message"),
    [
        ("gredy", {}, 'Did you mean "greedy"'),
        ("mime.py", {}, 'Did you mean "mine.py"'),
        ("mine.py:Mien", {}, 'Did you mean "Mine"'),
        ("nowhere.bots:Mine", {}, "No module named 'nowhere'"),
        ("greedy", {"depth": 1}, "It takes none"),
        ("mine.py", {"reserv": 1}, 'Did you mean "reserve"'),
        ("mine.py", {"reserve": 1.5}, "cannot take reserve = 1.5"),
        ("mine.py", {"reserve": True}, "cannot take reserve = true"),
        ("mine.py", {"reserve": -1}, r"réserve too low\n.*mine.py, line 8"),
        ("monte_carlo", {"rollouts": 10**6}, "rollouts must be from 1"),
    ],
)
def test_a_wrong_name_or_parameter(folder, name, parameters, message):
    with pytest.raises(BotError, match=message):
        find_bot(name, parameters, folder)


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("\n\ndef broken(:", r"SyntaxError.*\n.*bad.py, line 3"),
        ("\nimport no_such_library", r"no_such_library'\n.*bad.py, line 2: import no_such_library"),
        ("import sys\nsys.exit()", r"SystemExit.*\n.*bad.py, line 2"),
        ("\0\0\0\0", "not text"),
        ("from choc_sim.strategies.greedy import Greedy", "defines no class"),
        ("from choc_sim import Strategy\nclass A(Strategy): ...\nclass B(A): ...", "bad.py:B"),
        (
            "import choc_sim\nclass A(choc_sim.Strategy):\n def __init__(self, k): ...",
            "needs a value",
        ),
    ],
)
def test_a_faulty_file(tmp_path, source, message):
    with pytest.raises(BotError, match=message):
        find_bot("bad.py", {}, write(tmp_path, bad=source))
