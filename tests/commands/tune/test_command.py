import shutil
from threading import Thread

import openpyxl
import pandas as pd
import pytest

import choc_sim
from choc_sim import InputError, Rules
from choc_sim._commands.tune.command import watched_tune
from choc_sim._commands.tune.progress import SearchProgress, StoppedError
from choc_sim._game.workbooks.writing import workbook_of
from choc_sim._play.runner import Runner
from tests.commands.tune.duels import BRUTE, FILE, command, tuned

OUTPUTS = ("rules.toml", "changes.csv", "report.html")


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tuned")
    (folder / "tame.toml").write_text(FILE, encoding="utf-8")
    return folder, tune(folder)


@pytest.fixture
def folder(original, tmp_path):
    """A copy of a finished tuning: tame.toml, and its output in out/."""
    return shutil.copytree(original[0], tmp_path / "copy")


def tune(folder, *options):
    return command("tune", folder / "tame.toml", "--out", folder / "out", "--jobs", 1, *options)


def outputs(folder):
    return [(folder / "out" / name).read_bytes() for name in OUTPUTS]


def test_it_writes_rules_that_differ_by_just_the_listed_changes(original):
    folder, result = original
    changes = pd.read_csv(folder / "out" / "changes.csv")
    expected = {BRUTE: 24} | dict(zip(changes["path"], changes["after"], strict=True))
    assert result.exit_code == 0
    assert "The goals are met" in result.stdout
    assert list(changes.columns) == ["path", "before", "after"]
    assert changes.set_index("path")["before"][BRUTE] == 24
    assert Rules.from_file(folder / "out" / "rules.toml") == Rules.default().changed(expected)
    assert all(path in (folder / "out" / "report.html").read_text("utf-8") for path in expected)


def test_a_second_time_it_plays_nothing_unless_asked(folder):
    before = outputs(folder)
    assert "Nothing to play" in tune(folder).stderr
    assert "Played" in tune(folder, "--fresh").stderr
    assert outputs(folder) == before
    assert "Played" in tune(folder, "--seed", 2).stderr
    assert outputs(folder) != before


def test_an_interrupted_search_carries_on_to_the_same_answer(folder, monkeypatch):
    before = outputs(folder)
    shutil.rmtree(folder / "out")
    play, calls = Runner.play, []

    def interrupted(runner, plan):
        calls.append(plan)
        if len(calls) == 4:
            raise KeyboardInterrupt
        return play(runner, plan)

    monkeypatch.setattr(Runner, "play", interrupted)
    stopped = tune(folder)
    assert stopped.exit_code == 130
    assert "run the same command again" in stopped.stderr
    assert not (folder / "out" / "rules.toml").exists()
    assert tune(folder).exit_code == 0
    assert outputs(folder) == before


def test_a_search_is_watched_as_a_whole_and_can_be_stopped(folder):
    before, out = outputs(folder), folder / "again"
    seen = []

    def watch(done, title):
        seen.append((done, title))
        if title.startswith("Confirming"):
            stopper = Thread(target=progress.stop)
            stopper.start()
            stopper.join()

    progress = SearchProgress(True, watch)
    with pytest.raises(StoppedError):
        watched_tune(folder / "tame.toml", progress, out=out, jobs=1)
    with pytest.raises(ZeroDivisionError):
        watched_tune(folder / "tame.toml", SearchProgress(True, lambda *_: 1 / 0), out=out, jobs=1)
    assert 0 < seen[-1][0] < 1
    assert not (out / "rules.toml").exists()
    shares = []
    watching = SearchProgress(True, lambda done, _: shares.append(done))
    watched_tune(folder / "tame.toml", watching, out=out, jobs=1)
    assert shares == sorted(shares)
    assert shares.index(1) == len(shares) - 1
    assert [(out / name).read_bytes() for name in OUTPUTS] == before


def test_further_proposals_have_files_of_their_own_for_as_long_as_they_are_wanted(folder):
    before, out = outputs(folder), folder / "out"
    (folder / "tame.toml").write_text(FILE.replace("[tune]", "[tune]\nproposals = 2"))
    (out / "rules_2.toml").write_text("mine")
    assert "rules_2.toml" in tune(folder).stderr
    (out / "rules_2.toml").rename(out / "rules_3.toml")
    assert "Another way to meet the goals: rules_2.toml" in tune(folder).stdout
    changes = pd.read_csv(out / "changes_2.csv")
    expected = {BRUTE: 24} | dict(zip(changes["path"], changes["after"], strict=True))
    assert Rules.from_file(out / "rules_2.toml") == Rules.default().changed(expected)
    assert outputs(folder)[:2] == before[:2]
    (folder / "tame.toml").write_text(FILE)
    tune(folder)
    assert [path.name for path in out.glob("*_?.*")] == ["rules_3.toml"]


def test_goals_out_of_reach_are_no_error_but_are_said_plainly(folder):
    (folder / "tame.toml").write_text(FILE.replace("*", "brute").replace("min = 4", "min = 22"))
    result = tune(folder)
    assert result.exit_code == 0
    for text in result.stdout, (folder / "out" / "report.html").read_text("utf-8"):
        assert "The goals are not met" in text
        assert "The goals are met" not in text


@pytest.mark.parametrize("name", OUTPUTS)
def test_a_file_that_the_user_edited_is_never_replaced(folder, name):
    (folder / "out" / name).write_text("mine")
    result = tune(folder)
    assert result.exit_code == 2
    assert name in result.stderr
    assert (folder / "out" / name).read_text() == "mine"


def test_the_rules_that_it_starts_from_are_never_replaced(folder):
    before = outputs(folder)
    (folder / "tame.toml").write_text(f'rules = "out/rules.toml"\n{FILE}')
    result = tune(folder)
    assert result.exit_code == 2
    assert "starts from" in result.stderr
    assert outputs(folder) == before


def test_report_and_load_explain_that_a_tuning_is_not_a_run(folder):
    before = outputs(folder)
    assert "results of tune" in command("report", folder / "out").stderr
    with pytest.raises(InputError, match="results of tune"):
        choc_sim.load(folder / "out")
    assert outputs(folder) == before


def test_a_run_and_a_tuning_share_a_folder(folder):
    before, out = outputs(folder), folder / "out"
    run = command("run", folder / "tame.toml", "--out", out, "--games", 64, "--jobs", 1)
    assert run.exit_code == 0
    assert (out / "tune.html").read_bytes() == before[-1] != outputs(folder)[-1]
    assert "Nothing to play" in tune(folder).stderr
    assert outputs(folder) == before
    assert choc_sim.load(out).games_played == 6 * 64


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (FILE.partition("[tune.vary]")[0], "[tune.vary]"),
        (FILE.partition("[tune.goals]")[0], "there is no goal"),
        (FILE + '[sweep]\n"game.rolls" = [2, 3]', "line 18: sweep: tune starts from one rule set"),
        (FILE + '[variants.a]\n"game.rolls" = 2', "variants: tune starts from one rule set"),
        (FILE.replace("[tune]", "[tune]\nmax_games = 100"), "Allow at least 23,808"),
        (FILE.replace('"none"', '"some"'), "Allowed: quick, full, none"),
        (
            FILE.replace("[set]", '[set]\n"game.hand_size" = 0') + "card_worth.min = 0",
            "without cards",
        ),
        (FILE.replace("[tune]", "players = 3\n[tune]") + "matchup_gap = 0.1", "of 2 players"),
        (FILE.replace("[tune.goals]", '"cards.*.count" = [0]\n[tune.goals]'), "cannot fill"),
        (
            FILE.replace('["brute", "healer", "rogue"]', '["brute"]\nmirrors = true'),
            "no gap to close",
        ),
    ],
    ids=lambda value: value[-20:],
)
def test_a_file_that_cannot_be_tuned_is_refused_before_any_game(tmp_path, text, said):
    (tmp_path / "tame.toml").write_text(text)
    result = tune(tmp_path)
    assert result.exit_code == 2
    assert said in result.stderr
    assert not (tmp_path / "out").exists()


def test_names_stay_text_and_flags_stay_flags(tmp_path):
    name = "<script>x</script>{{ 7 * 7 }}"
    tuning = tuned(
        {f"characters.{name}.power.damage": [1], "readings.dying_counter": [True]},
        {"character_gap": 0.5},
        out=tmp_path,
        title=name,
        add={f"characters.{name}": {"power": {"damage": 9}, "defence": [{}] * 6}},
        tournament={"characters": ["brute", name], "name": name},
    )
    for page in (tmp_path / "report.html").read_text("utf-8"), tuning._repr_html_():
        assert "<script" not in page
        assert "&lt;script&gt;x&lt;/script&gt;{{ 7 * 7 }}" in page
    assert (tmp_path / "changes.csv").read_text("utf-8-sig").splitlines()[1:] == [
        f"characters.{name}.power.damage,9,1",
        "readings.dying_counter,false,true",
    ]
    assert Rules.from_file(tmp_path / "rules.toml") == tuning.rules


def test_a_workbook_comes_back_with_its_changed_cells_marked(folder):
    book = folder / "jeu.xlsx"
    book.write_bytes(original_bytes := workbook_of(Rules.default().changed({BRUTE: 24})))
    (folder / "tame.toml").write_text(f'rules = "jeu.xlsx"\n{FILE}', encoding="utf-8")
    assert tune(folder).exit_code == 0
    copy = folder / "out" / "jeu.xlsx"
    assert Rules.from_file(copy) == Rules.from_file(folder / "out" / "rules.toml")
    before, after = (openpyxl.load_workbook(each)["Characters"] for each in (book, copy))
    cells = [(old, after[old.coordinate]) for row in before for old in row]
    changed = [old.value != new.value for old, new in cells]
    assert any(changed)
    assert [old.fill.fgColor.rgb != new.fill.fgColor.rgb for old, new in cells] == changed
    assert command("tune", folder / "tame.toml", "--out", folder).exit_code == 2
    assert book.read_bytes() == original_bytes
