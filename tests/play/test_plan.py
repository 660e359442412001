"""A stored plan names no folder of its machine, and opens whatever is refused today."""

import json
import shutil
import traceback
from functools import reduce

import pytest

import choc_sim
from choc_sim import BotError, Experiment, InputError, Rules
from choc_sim._base import limits
from choc_sim._game.rules import DEFAULT_FILE
from choc_sim._play.bots.bot import Bot, find_bot
from choc_sim._play.plan_json import plan_from_json, plan_to_json, without_absolute_paths
from choc_sim._play.planning import make_plan
from choc_sim._play.played import read_run

BOT = """
import os
from pathlib import Path

from choc_sim import Strategy
from tools.limits import LEAST


class Reader(Strategy):
    def use_power(self, view):
        if os.environ.get("BROKEN"):
            raise ValueError("broken")
        return view.mana >= LEAST + int(Path(__file__).with_name("more.txt").read_text())
"""


@pytest.fixture
def project(tmp_path):
    """A run whose experiment, rules and bot were all named by absolute paths."""
    folder = tmp_path / "secret"
    (folder / "tools").mkdir(parents=True)
    bot = json.dumps(f"{folder / 'reader.py'}:Reader")
    files = {
        "reader.py": BOT,
        "tools/__init__.py": "",
        "tools/limits.py": "LEAST = 5",
        "more.txt": "3",
        "duel.toml": f"""
            rules = {json.dumps(str(shutil.copy(DEFAULT_FILE, folder / "house.toml")))}
            games = 20
            bots.mine.strategy = {bot}
            variants.again."bots.mine.strategy" = {bot}
            tournament = [{{ seats = ["brute:mine", "rogue:greedy"] }}]
        """,
    }
    for name, text in files.items():
        (folder / name).write_text(text, encoding="utf-8")
    choc_sim.run(folder / "duel.toml", jobs=1, out=folder / "results" / "duel")
    return folder


def test_no_folder_reaches_the_store_or_the_files(project):
    out = project / "results" / "duel"
    plan = read_run(out).plan
    assert (plan.source, plan.experiment["rules"]) == ("duel.toml", "house.toml")
    bot = plan.variants[0].bots["mine"]
    assert bot.strategy == "reader.py:Reader"
    paths = {source.path for source in bot.sources.values()}
    assert paths == {"reader.py", "tools/__init__.py", "tools/limits.py"}
    assert "secret" not in repr(plan)
    assert [path.name for path in out.iterdir() if b"secret" in path.read_bytes()] == []


def test_a_moved_project_replays_and_blames_the_right_line(project, tmp_path, monkeypatch):
    told = choc_sim.replay(project / "results" / "duel")
    moved = project.rename(tmp_path / "moved")
    assert choc_sim.replay(moved / "results" / "duel") == told
    monkeypatch.setenv("BROKEN", "1")
    blame = r'reader.py, line 12\) raised ValueError: broken\n +raise ValueError\("broken"\)'
    with pytest.raises(BotError, match=rf"moved.{blame}"):
        choc_sim.replay(moved / "results" / "duel")
    (moved / "reader.py").unlink()
    with pytest.raises(BotError, match=rf"\({blame}"):
        choc_sim.replay(moved / "results" / "duel")


def test_two_stored_files_of_one_name_are_each_quoted(tmp_path):
    bots = []
    for number in range(2):
        text = f"import choc_sim\nclass B(choc_sim.Strategy):\n def fail(self): {number} / 0"
        (tmp_path / "twin.py").write_text(text, encoding="utf-8")
        bots.append(Bot.from_json(find_bot("twin.py", {}, tmp_path).to_json()).build())
    for number, bot in enumerate(bots):
        with pytest.raises(ZeroDivisionError) as caught:
            bot.fail()
        assert traceback.extract_tb(caught.tb)[-1].line.endswith(f"{number} / 0")


@pytest.mark.parametrize(
    "folder", ["/home/ann/secret/", "C:\\Users\\ann\\secret\\", "\\\\server\\share\\secret\\"]
)
def test_an_old_plan_of_any_system_loses_its_folders(folder):
    slash = folder[-1]
    sources = {"a": "a.py", "tools": f"tools{slash}__init__.py", "tools.b": f"tools{slash}b.py"}

    def plan(start, sources):
        files = {module: {"path": start + path, "text": ""} for module, path in sources.items()}
        return {
            "source": f"{start}duel.toml",
            "experiment": {
                "rules": f"{start}rules.toml",
                "bots": {"a": {"strategy": f"{start}a.py:A"}, "b": {"strategy": "../bots/b.py"}},
            },
            "bots": [{"strategy": f"{start}a.py:A", "sources": files}],
        }

    clean = plan("", {module: path.replace(slash, "/") for module, path in sources.items()})
    assert without_absolute_paths(plan(folder, sources)) == clean == without_absolute_paths(clean)


@pytest.mark.parametrize(
    ("path", "value"),
    [
        ("name", "bell\a"),
        ("game.start_life", limits.AMOUNT + 1),
        ("game.hand_size", 20),  # With the deck below, too few cards for two hands.
        ("characters.brute.power.damage", limits.AMOUNT + 1),
        ("characters.brute.defence", [{"block": limits.AMOUNT + 1}] * 6),
    ],
)
def test_rules_that_are_now_refused_open_and_do_not_play(path, value):
    experiment = Experiment(
        set={"cards.*.count": 1}, sweep={"game.power_cost": [4, 5]}, tournament={}
    )
    data = json.loads(json.dumps(plan_to_json(make_plan(experiment))))
    *way, last = path.split(".")
    reduce(dict.get, way, data["rules"])[last] = value
    if way == ["game"]:
        data["variants"][1]["rules"]["game"][last] = value
    with pytest.raises(InputError):
        Rules(**data["rules"])
    for variant, cost in zip(plan_from_json(data).variants, (4, 5), strict=True):
        held = reduce(dict.get, path.split("."), variant.rules.model_dump(exclude_defaults=True))
        assert json.loads(json.dumps(held)) == value
        assert variant.rules.character("brute").power_cost == cost
        with pytest.raises(InputError, match="now refused"):
            variant.check_playable()


def test_a_run_opens_after_a_limit_is_lowered(project, monkeypatch):
    out = project / "results" / "duel"
    before = choc_sim.load(out)
    monkeypatch.setattr(limits, "NAME_LENGTH", 4)
    with pytest.raises(InputError):
        Rules.from_file(DEFAULT_FILE)
    after = choc_sim.load(out)
    for table in ("matchups", "characters", "cards"):
        assert getattr(after, table).equals(getattr(before, table))
    with pytest.raises(InputError, match="now refused"):
        choc_sim.replay(out)
