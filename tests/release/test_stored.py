"""What the release stored still opens, carries on and replays, and its games are played alike."""

import json
import runpy
import sqlite3
import subprocess
import sys
import zlib
from contextlib import closing
from pathlib import Path

import pandas as pd
import pytest

import choc_sim
from choc_sim import Experiment, Rules

HERE = Path(__file__).parent
SAME_GAMES = ["shipped", "defaults", "readings", "perfect", "plugins", "object"]
# This bot may get better. Its runs must open even then, but are played anew.
SAME_GAMES_FOR_NOW = ["monte_carlo"]
FINISHED = SAME_GAMES + SAME_GAMES_FOR_NOW
# The expert has got better: it now learns at three players, and under this run's short turn limit.
EXPERTS_OLD_REPLAY = "expert_1"
RUNS = [*FINISHED, "worth", "expert", "interrupted"]
NOTHING_PLAYED = "Nothing to play"

pytestmark = pytest.mark.usefixtures("project")


def read_json(path):
    return json.loads(Path(path).read_text(encoding="utf-8"))


def read_cells(path):
    return pd.read_csv(path, dtype=str, keep_default_na=False, encoding="utf-8-sig")


def tables_in(folder):
    paths = sorted(folder.glob("*.csv"))
    assert paths
    return paths


def contents(folder):
    return {path: path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


def bots_of(name):
    return {"timid": runpy.run_path("timid.py")["Timid"]()} if name == "object" else None


def run(name, **arguments):
    return choc_sim.run(f"{name}.toml", bots=bots_of(name), jobs=1, **arguments)


def old_columns(table, old):
    """New columns may stand anywhere, but the old ones keep their order."""
    return table[[column for column in table if column in old]]


def assert_same_table(table, path, but_for_tournament=None):
    """A DataFrame against a released CSV file, which has 12 significant digits."""
    old = pd.read_csv(path, keep_default_na=False, na_values=[""], encoding="utf-8-sig")
    old = old.replace("'=dud", "=dud")  # The apostrophe is for spreadsheets alone.
    new = old_columns(table, old).reset_index(drop=True)
    assert list(new) == list(old), path.name
    if but_for_tournament:
        assert len(new) == len(old)
        new, old = (each[each["tournament"] != but_for_tournament] for each in (new, old))
    for column in old:
        expected = old[column].tolist()
        if old[column].dtype.kind == "f":
            expected = pytest.approx(expected, rel=1e-10, abs=1e-13, nan_ok=True)
        assert new[column].tolist() == expected, f"{column} of {path.name}"


def assert_same_tables(results, folder):
    for path in tables_in(folder):
        assert_same_table(results.tables[path.stem], path)


def assert_same_files(folder, old_folder):
    for path in tables_in(old_folder):
        old = read_cells(path)
        new = old_columns(read_cells(Path(folder, path.name)), old)
        pd.testing.assert_frame_equal(new, old, obj=path.name)


def assert_holds(new, old, where):
    """Every old key has its old value, at any depth. New keys may have joined them."""
    if isinstance(old, dict):
        for key, value in old.items():
            assert key in new, f"{where}.{key}"
            assert_holds(new[key], value, f"{where}.{key}")
    elif isinstance(old, list):
        assert len(new) == len(old), where
        for place, value in enumerate(old):
            assert_holds(new[place], value, f"{where}.{place}")
    else:
        assert new == old, where


def assert_same_attributes(thing, name):
    for key, old in read_json(f"attributes/{name}.json").items():
        assert getattr(thing, key) == (pytest.approx(old) if key == "seconds" else old), key


@pytest.mark.parametrize("name", RUNS)
def test_an_old_run_loads_with_the_same_figures_and_is_left_as_it_was(name, released):
    before = contents("results")
    results = choc_sim.load(f"results/{name}")
    assert_same_tables(results, released / "results" / name)
    # Corrected: a verdict now leaves out the games of a character against itself.
    corrected = "mirrors" if name == "shipped" else None
    assert_same_table(results.verdicts, released / f"attributes/{name}_verdicts.csv", corrected)
    assert_same_attributes(results, name)
    assert contents("results") == before


@pytest.mark.parametrize("name", ["plugins", "interrupted"])
def test_report_writes_the_same_files_from_the_store_alone(name, released):
    folder, old = Path("results", name), released / "results" / name
    for path in [*tables_in(folder), folder / "run.json", *Path().glob("*.*")]:
        path.unlink()
    subprocess.run([sys.executable, "-m", "choc_sim", "report", folder], check=True)
    assert_same_files(folder, old)
    assert_holds(read_json(folder / "run.json"), read_json(old / "run.json"), "run.json")
    assert "choc-sim 1.0.0, engine 1" in (folder / "report.html").read_text(encoding="utf-8")
    sheets = pd.ExcelFile(folder / "results.xlsx").sheet_names
    assert {path.stem for path in tables_in(old)} <= set(sheets)


@pytest.mark.parametrize("name", FINISHED)
@pytest.mark.usefixtures("no_report")
def test_running_again_in_an_old_folder_plays_nothing(name, released, capsys):
    if name == "object" and sys.version_info[:2] != (3, 11):
        pytest.skip("An object is known by its bytecode, and Python 3.11 stored this one.")
    results = run(name, out=f"results/{name}")
    assert NOTHING_PLAYED in capsys.readouterr().err
    assert_same_attributes(results, name)  # Games played again would have other `seconds`.
    assert_same_files(f"results/{name}", released / "results" / name)
    assert_same_tables(choc_sim.load(f"results/{name}"), released / "results" / name)


@pytest.mark.parametrize(("name", "games"), [("readings", 230), ("plugins", 130)])
@pytest.mark.usefixtures("no_report")
def test_more_games_in_an_old_folder_add_up_to_a_run_from_nothing(name, games, released, capsys):
    stored = read_json(f"attributes/{name}.json")["games_played"]
    carried_on = run(name, out=f"results/{name}", games=games)
    assert f"Played {carried_on.games_played - stored:,} games" in capsys.readouterr().err
    whole = run(name, games=games)
    for path in tables_in(released / "results" / name):
        old = list(read_cells(path))  # What the release never counted stays empty in its games.
        pd.testing.assert_frame_equal(
            carried_on.tables[path.stem][old], whole.tables[path.stem][old], check_exact=True
        )


@pytest.mark.usefixtures("no_report")
def test_an_interrupted_run_plays_only_what_it_lacks(released, capsys):
    stored = read_json("attributes/interrupted.json")["games_played"]
    results = run("interrupted", out="results/interrupted")
    assert f"Played {results.games_played - stored:,} games" in capsys.readouterr().err
    assert not results.partial
    assert_same_files("results/interrupted", released / "results/interrupted_finished")


@pytest.mark.parametrize("name", SAME_GAMES)
def test_the_same_file_and_seed_give_the_same_games(name, released):
    assert_same_tables(run(name), released / "results" / name)


@pytest.mark.usefixtures("no_report")
def test_only_the_games_with_a_blank_are_played_anew(released, capsys):
    """Corrected: a blank no longer changes the order in which a bot plays its cards."""
    old = choc_sim.load("results/worth")
    assert set(old.cards["verdict"]) == {""}
    new = run("worth", out="results/worth")
    said = capsys.readouterr().err
    assert "the games that measure the worth of cards are played anew" in said
    kept = old.summary["games"].sum()
    assert f"Played {new.games_played - kept:,} games" in said
    assert_same_table(new.matchups, released / "results/worth/matchups.csv")
    assert new.cards["opening_lift"].equals(old.cards["opening_lift"])
    assert not new.cards["worth"].equals(old.cards["worth"])
    assert new.actions["life_taken_per_game"].isna().all()
    assert run("worth").cards.equals(new.cards)


@pytest.mark.usefixtures("hasty_expert", "no_report")
def test_the_experts_old_games_are_refused_and_played_anew(capsys):
    folder, replay = "results/expert", read_json("attributes/replays.json")[EXPERTS_OLD_REPLAY]
    old = choc_sim.load(folder)
    with pytest.raises(choc_sim.BotError, match="The play of expert has changed since this run"):
        choc_sim.replay(folder, **replay["options"])

    assert run("expert", out=folder).games_played == old.games_played
    said = capsys.readouterr().err
    assert f"The play of expert has changed in {old.matchups['lineup'].nunique()} line-ups" in said
    assert f"Played {old.games_played} games" in said
    assert choc_sim.replay(folder, **replay["options"]).turns


@pytest.mark.parametrize(
    "name", sorted({path.stem for path in HERE.glob("replays/*.txt")} - {EXPERTS_OLD_REPLAY})
)
def test_a_replay_tells_the_same_game(name):
    old = read_json("attributes/replays.json")[name]
    bots = bots_of(old["run"])
    if bots and sys.version_info[:2] != (3, 11):
        pytest.skip("An object is known by its bytecode, and Python 3.11 stored this one.")
    for path in Path().glob("*.*"):
        path.unlink()  # A replay needs only the output folder.
    game = choc_sim.replay(f"results/{old['run']}", bots=bots, **old["options"])
    told = {key: getattr(game, key) for key in old["game"]}
    assert json.loads(json.dumps(told)) == old["game"]
    assert f"{game}\n" == (HERE / f"replays/{name}.txt").read_text(encoding="utf-8")


@pytest.mark.parametrize("name", ["tune_met", "tune_missed"])
def test_an_old_tuning_repeats_without_playing(name, released, capsys):
    folder, old = Path("results", name), released / "results" / name
    tuning = choc_sim.tune(f"{name}.toml", out=folder, jobs=1)
    assert NOTHING_PLAYED in capsys.readouterr().err
    assert_same_attributes(tuning, name)
    assert_same_table(tuning.figures, released / f"attributes/{name}_figures.csv")
    assert_same_table(tuning.contributions, released / f"attributes/{name}_contributions.csv")
    assert_same_files(folder, old)
    assert (folder / "rules.toml").read_bytes() == (old / "rules.toml").read_bytes()
    assert tuning.rules.fingerprint == Rules.from_file(old / "rules.toml").fingerprint


def test_solve_gives_the_same_exact_rates(released):
    choc_sim.solve("perfect.toml", out="again")
    old = pd.read_csv(released / "results/solved/exact.csv")
    new = old_columns(pd.read_csv("again/exact.csv"), old)
    pd.testing.assert_frame_equal(new, old, rtol=0, atol=1e-6)  # The solver's own tolerance.


def test_fingerprints_are_unchanged():
    old = read_json(HERE / "fingerprints.json")
    for case in old["rules"]:
        rules = Rules.from_file(case["file"]) if case["file"] else Rules.default()
        assert getattr(rules, case["method"])(**case["arguments"]).fingerprint == case["is"], case
    for name, expected in old["variants"].items():
        variants = Experiment.from_file(f"{name}.toml").variants
        assert {variant: rules.fingerprint for variant, rules in variants.items()} == expected


def test_the_fixtures_are_of_format_1_and_one_holds_absolute_paths():
    """Otherwise the tests above would say nothing about migration."""
    plans = {}
    for path in Path("results").rglob("tallies.sqlite"):
        with closing(sqlite3.connect(path)) as store:
            assert store.execute("PRAGMA user_version").fetchone() == (1,)
            [plan] = store.execute("SELECT data FROM run WHERE name = 'plan'").fetchone()
        plans[path.parts[1]] = zlib.decompress(plan).decode()
    assert set(plans) == {*RUNS, "tune_met", "tune_missed"}
    assert "/home/designer/choc/danger.py" in plans["plugins"]


@pytest.mark.parametrize("name", ["readings", "plugins", "interrupted"])
def test_an_old_run_gives_its_experiment_and_its_single_games(name):
    results = choc_sim.load(f"results/{name}")
    assert results.experiment.variants == Experiment.from_file(f"{name}.toml").variants
    assert results.rules == results.experiment.variants[results.reference]
    first = results.matchups.iloc[0]
    games = results.games(None, **first[["variant", "tournament", "lineup"]])
    assert games.query("seat == 1")["won"].agg(["size", "sum"]).tolist() == [
        first["games"],
        first["wins"],
    ]
