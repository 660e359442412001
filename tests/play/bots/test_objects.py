"""Bots as a notebook makes them: classes with no file, which read the globals of their cells."""

import linecache
import os
import pickle
import subprocess
import sys
import threading
import traceback
from importlib import import_module

import pytest

from choc_sim import BotError, Strategy
from choc_sim._play.bots.bot import Bot, bot_from_object

CELL = """
import dataclasses, functools
import numpy as np
import choc_sim
from choc_sim.strategies.hoarder import Hoarder

LIMIT, UNREAD, WEIGHTS, NAMES = 8, 1, np.arange(3), {"jab", "strike", "shield"}

@functools.cache
def helper(bonus=4):
    return [LIMIT + bonus for _ in NAMES][0]

@choc_sim.compiled
def kernel(x):
    return x * 11

def scaled(by):
    return lambda x: x * by

@dataclasses.dataclass
class Taste:
    spice: float = 0.25

class Patient(Hoarder):
    CLASS_LIMIT = 20

    def __init__(self):
        super().__init__(reserve=6)
        self.scale, self.taste = scaled(13), Taste()

    @functools.cached_property
    def base(self):
        return helper()

    @property
    def limit(self):
        return self.base + 17

    def use_power(self, view):
        return kernel(view.mana) >= self.limit + np.sum(WEIGHTS)

bot = Patient()
"""


def run_cell(text):
    scope = {"__name__": "__main__"}
    exec(text, scope)
    return scope


def fingerprint(text):
    return bot_from_object(run_cell(text)["bot"]).fingerprint


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("= 8,", "= 9,"),
        ("arange(3)", "arange(4)"),
        ('"jab"', '"thief"'),
        ("bonus=4", "bonus=5"),
        ("* 11", "* 12"),
        ("(13)", "(14)"),
        ("0.25", "0.5"),
        ("= 20", "= 21"),
        ("reserve=6", "reserve=7"),
        ("+ 17", "+ 18"),
        (">=", ">"),
        ("np.sum", "np.max"),
    ],
)
def test_the_fingerprint_follows_all_that_the_bot_reads(old, new):
    assert fingerprint(CELL) != fingerprint(CELL.replace(old, new))


def test_and_nothing_else():
    assert fingerprint(CELL) == fingerprint("\n\n" + CELL.replace("8, 1,", "8, 2,"))


def test_the_fingerprint_is_the_same_under_any_hash_seed():
    code = CELL + "from choc_sim._play.bots.bot import *\nprint(bot_from_object(bot).fingerprint)"
    variables = os.environ | {"PYTHONHASHSEED": "1", "PYTHONPATH": os.pathsep.join(sys.path)}
    printed = subprocess.check_output([sys.executable, "-c", code], env=variables, text=True)
    assert printed.strip() == fingerprint(CELL)


def test_sending_a_bot_changes_neither_its_fingerprint_nor_its_class():
    scope = run_cell(CELL)
    first = bot_from_object(scope["bot"])
    pickle.dumps(first)
    first.build().reserve = 0
    assert bot_from_object(scope["bot"]).fingerprint == first.fingerprint
    scope["LIMIT"] = 100
    assert scope["bot"].limit == 121


def test_a_bot_from_the_users_own_module_travels_with_its_code(tmp_path, monkeypatch):
    (tmp_path / "my_cell.py").write_text(CELL, encoding="utf-8")
    with monkeypatch.context() as patch:
        patch.syspath_prepend(tmp_path)
        sent = pickle.dumps(bot_from_object(import_module("my_cell").bot))
    del sys.modules["my_cell"]
    (tmp_path / "my_cell.py").unlink()
    linecache.clearcache()
    arrived = pickle.loads(sent).build()
    assert arrived.limit == 29
    with pytest.raises(AttributeError) as caught:
        arrived.use_power(None)
    frame = traceback.extract_tb(caught.tb)[-1]
    assert frame.filename == str(tmp_path / "my_cell.py")
    assert frame.line.startswith("return kernel(view.mana)")


def test_what_cannot_be_described_is_never_reused_and_says_that_it_cannot_travel():
    strategy = Strategy()
    strategy.lock = threading.Lock()
    bot = bot_from_object(strategy)
    assert bot.fingerprint != bot_from_object(strategy).fingerprint
    assert bot.build() is strategy
    with pytest.raises(BotError, match="jobs=1"):
        pickle.dumps(bot)


def test_an_object_is_not_stored():
    with pytest.raises(BotError, match="objects are not stored"):
        Bot.from_json(bot_from_object(Strategy()).to_json()).build()


def test_a_class_is_not_a_bot():
    with pytest.raises(BotError, match=r"Write Strategy\(\)"):
        bot_from_object(Strategy)
