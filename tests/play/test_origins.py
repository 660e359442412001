"""Files of the same name get folders of their own, and keep them."""

import shutil
from pathlib import Path

import pytest

from choc_sim import Experiment
from choc_sim._game.rules import DEFAULT_FILE
from choc_sim._play.origins import claim, default_folder
from choc_sim._play.planning import make_plan, question_of
from choc_sim._play.runner import Runner

SPRING, AUTUMN = Path("spring/duel.toml"), Path("autumn/duel.toml")
FIRST, SECOND = Path("results/duel"), Path("results/duel-2")
SIGNS = {"run": "tallies.sqlite", "solve": "exact.csv", "tune": "tuning/tallies.sqlite"}


def write(file, title):
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(f"title = '{title}'\n[[tournament]]\ncharacters = ['brute', 'rogue']")


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    write(tmp_path / "project" / SPRING, "Spring")
    write(tmp_path / "project" / AUTUMN, "Autumn")
    monkeypatch.chdir(tmp_path / "project")


def used(file, command="run", out=None):
    """The folder, left as the command would leave it."""
    folder = out or default_folder(command, file)
    claim(folder, command, file, make_plan(question_of(file)))
    (folder / SIGNS[command]).parent.mkdir(exist_ok=True)
    (folder / SIGNS[command]).touch()
    return folder


@pytest.mark.parametrize("first", SIGNS)
@pytest.mark.parametrize("second", SIGNS)
def test_another_file_gets_another_folder_and_is_told(first, second, capsys):
    assert (used(SPRING, first), capsys.readouterr().err) == (FIRST, "")
    assert used(AUTUMN, second) == SECOND
    said = capsys.readouterr().err
    assert f'{FIRST} holds the results of "Spring" (from {SPRING}), so these go to {SECOND}' in said
    assert [used(SPRING, second), used(AUTUMN, first)] == [FIRST, SECOND]
    assert "Replacing" not in capsys.readouterr().err


def test_a_file_keeps_its_folder_however_it_is_edited_or_named():
    used(SPRING), used(AUTUMN)
    write(AUTUMN, "Spring")
    assert used(AUTUMN) == used(AUTUMN.absolute()) == used("spring/.." / AUTUMN) == SECOND
    shutil.rmtree(FIRST)
    assert used(AUTUMN) == SECOND


@pytest.mark.parametrize("named", [Path, Path.absolute])
def test_a_copied_project_keeps_its_results_and_no_path_of_its_machine(
    named, tmp_path, monkeypatch
):
    used(named(SPRING)), used(named(AUTUMN))
    monkeypatch.chdir(shutil.copytree(".", tmp_path / "elsewhere" / "copy"))
    write(AUTUMN, "Edited")
    assert [used(named(AUTUMN)), used(named(SPRING))] == [SECOND, FIRST]
    assert not any(tmp_path.name in file.read_text() for file in Path("results").glob("*/.*"))


@pytest.mark.parametrize("named", [Path, Path.absolute])
def test_a_moved_file_keeps_its_results_but_a_copy_gets_its_own(named):
    used(named(SPRING))
    moved = SPRING.parent.rename("summer") / SPRING.name
    assert used(moved) == FIRST
    assert used(Path(shutil.copy(moved, AUTUMN))) == SECOND


def test_the_results_of_a_deleted_file_are_kept_but_an_emptied_folder_is_free():
    used(SPRING)
    SPRING.unlink()
    assert default_folder("run", AUTUMN) == SECOND
    (FIRST / SIGNS["run"]).unlink()
    assert default_folder("run", AUTUMN) == FIRST


@pytest.mark.parametrize("command", SIGNS)
def test_a_chosen_folder_is_used_and_what_it_loses_is_named(command, capsys):
    used(SPRING, command)
    used(AUTUMN, command, out=FIRST)
    assert f'Replacing the results of "Spring" (from {SPRING})' in capsys.readouterr().err
    assert [used(SPRING, command), used(AUTUMN, command)] == [SECOND, FIRST]


def test_an_experiment_built_in_python_is_no_files(capsys):
    for title in "AB":
        used(Experiment(title=title, tournament=[{}]), out=FIRST)
    assert not capsys.readouterr().err
    assert used(SPRING) == SECOND


@pytest.mark.parametrize("record", [None, "", "[1]", '{"run": {"new": 1}}'])
@pytest.mark.parametrize("named", [Path, Path.absolute])
def test_without_a_sound_record_the_store_tells_whose_it_is(named, record):
    with Runner(FIRST, jobs=1, quiet=True) as runner:
        runner.play(make_plan(named(SPRING), games=2, seed=5))
    if record is not None:
        (FIRST / ".choc-sim-origins.json").write_text(record)
    assert [default_folder("run", file) for file in (SPRING, AUTUMN)] == [FIRST, SECOND]


def test_rules_that_are_run_alone_keep_their_folders_too():
    for file in (SPRING, AUTUMN):
        shutil.copy(DEFAULT_FILE, file)
    assert [used(file) for file in (SPRING, AUTUMN, SPRING)] == [FIRST, SECOND, FIRST]
    assert used(AUTUMN.parent.rename("winter") / AUTUMN.name) == SECOND
