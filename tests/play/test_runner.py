"""What a second run plays, and that its tables are those of a first."""

import shutil

import pytest

import choc_sim
from choc_sim._play import planning
from choc_sim._play.plan import Plan
from choc_sim._play.runner import Runner
from tests.play.lab import command

LINEUPS, GAMES = 12, 600
ALL = 2 * LINEUPS * GAMES


@pytest.fixture
def again(lab, finished):
    shutil.copytree(finished.out, lab.out)
    return lab


def test_a_rerun_plays_nothing_even_in_another_folder(again, finished):
    assert again.games_played_by() == 0
    assert again.tables() == finished.tables()
    assert choc_sim.load(again.out).seconds == choc_sim.load(finished.out).seconds > 0


def test_fresh_plays_everything_and_keeps_the_games_of_other_runs(again, finished):
    assert again.games_played_by("--seed", 8, "--fresh") == ALL
    assert again.games_played_by() == 0
    assert again.games_played_by("--fresh") == ALL
    assert again.tables() == finished.tables()


def test_raising_and_lowering_games_give_the_tables_of_a_first_run(lab, finished):
    assert lab.games_played_by("--games", 250) == 2 * LINEUPS * 250
    few = lab.tables()
    assert lab.games_played_by() == 2 * LINEUPS * 350
    assert lab.tables() == finished.tables()
    assert lab.games_played_by("--games", 250) == 0
    assert lab.tables() == few


def test_lowering_games_into_a_stored_range(lab, finished):
    lab.games_played_by("--games", 1000)
    lab.games_played_by()
    assert lab.tables() == finished.tables()
    assert lab.games_played_by("--games", 1000) == 0


@pytest.mark.parametrize(
    ("name", "old", "new", "games"),
    [
        ("duels.toml", "[4, 5]", "[4, 5, 6]", ALL // 2),
        ("duels.toml", "[sweep]", '[set]\n"cards.jab.amount" = 3\n[sweep]', ALL),
        (
            "duels.toml",
            "[sweep]",
            '[set]\n"characters.rogue.power.heal" = 1\n[sweep]',
            ALL * 2 // 3,
        ),
        ("duels.toml", "[sweep]", '[variants.v]\n"characters.mystic.power.heal" = 1\n[sweep]', 0),
        ("saver.py", ">=", ">", ALL // 2),
        ("thresholds.py", "7", "8", ALL // 2),
    ],
    ids=["sweep value", "card", "seated character", "absent character", "bot", "bot's helper"],
)
def test_an_edit_plays_only_what_it_could_change(again, name, old, new, games):
    again.edit(name, old, new)
    assert again.games_played_by() == games


def test_another_engine_version_reuses_nothing(again, monkeypatch):
    monkeypatch.setattr(planning, "Plan", lambda **fields: Plan(**fields, engine_version=0))
    assert again.games_played_by() == ALL


def test_a_matchup_in_two_tournaments_is_played_once_and_counted_in_each(lab):
    seats = 'seats = ["brute:greedy", "rogue:greedy"]'
    lab.write(
        "duels.toml", f"games = 90\n[[tournament]]\n{seats}\n[[tournament]]\n{seats}\ngames = 40"
    )
    assert lab.games_played_by() == 90
    assert choc_sim.load(lab.out).matchups.games.tolist() == [90, 90, 40, 40]


def test_report_needs_only_the_folder(again, finished):
    for path in [*again.folder.glob("*.*"), *again.out.glob("*.csv")]:
        path.unlink()
    assert command("report", again.out).exit_code == 0
    assert again.tables() == finished.tables()


def test_without_a_folder_nothing_is_written(lab, finished, monkeypatch):
    monkeypatch.chdir(lab.folder)
    before = sorted(lab.folder.rglob("*"))
    results = choc_sim.run(lab.file, jobs=1)
    assert sorted(lab.folder.rglob("*")) == before
    assert results.matchups.equals(choc_sim.load(finished.out).matchups)


def test_one_runner_plays_many_plans_and_they_outlive_its_folder(lab):
    plans = [planning.make_plan(lab.file, games=games) for games in (20, 50, 20)]
    with Runner(lab.out, jobs=1, fresh=True, quiet=True) as runner:
        played = [runner.play(plan) for plan in plans]
    shutil.rmtree(lab.out)
    assert runner.progress.games == 2 * LINEUPS * 50
    assert [set(choc_sim.Results(each).matchups.games) for each in played] == [{20}, {50}, {20}]


def test_a_bot_that_raises_leaves_the_earlier_run_whole(again, finished):
    again.edit("duels.toml", '"greedy", ', "")
    again.edit("saver.py", "thresholds.MANA", "thresholds.MISSING")
    result = again.run("--fresh")
    assert result.exit_code == 2
    assert "saver.py, line 16" in result.stderr
    assert choc_sim.load(again.out).matchups.equals(choc_sim.load(finished.out).matchups)


@pytest.mark.parametrize("jobs", [0, -2, 10**6])
def test_a_senseless_number_of_jobs_is_refused(lab, jobs):
    result = lab.run("--jobs", jobs)
    assert (result.exit_code, lab.out.exists()) == (2, False)
    assert "jobs" in result.stderr


def test_a_built_in_bot_that_plays_differently_is_played_anew_with_a_reason(again, monkeypatch):
    monkeypatch.setattr("choc_sim._play.bots.code.play_stamp", lambda name: "a later play")
    said = again.run().stderr
    assert "The play of greedy has changed since the last run" in said
    assert f"Played {ALL // 2:,} games" in said
    assert "has changed" not in again.run("--games", 601).stderr
