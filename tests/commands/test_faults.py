"""Whole commands in other people's folders, and on other people's machines."""

import errno
import io
import json
import zipfile
from pathlib import Path

import pytest

import choc_sim
from choc_sim._game.rules import DEFAULT_FILE
from choc_sim._play.origins import default_folder
from choc_sim._present.terminal import print_summary
from tests.play.lab import command

DUEL = "[[tournament]]\nseats = ['brute:greedy', 'rogue:greedy']\n"
TINY = "[set.game]\nhand_size = 0\nstart_life = 3\nmana_pool = 2\n"
TUNE = (
    "[tune]\nmax_games = 100_000\ngoals = { seat_gap = 0.49 }\n"
    "vary = { 'game.start_life' = [49, 50] }\n[[tournament]]\ncharacters = ['brute', 'rogue']"
)
CAUTIOUS = """
from choc_sim.strategies.greedy import Greedy


class Cautious(Greedy):
    def __init__(self, caution: float = 0.25, limit=float("inf")):
        assert limit > 1e308 and isinstance(caution, float)
"""


@pytest.fixture(autouse=True)
def _in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def no_figures(monkeypatch):
    monkeypatch.setattr("choc_sim._present.report.REPORTED", [])


@pytest.mark.parametrize(("name", "text"), [("run", DUEL), ("solve", TINY + DUEL), ("tune", TUNE)])
def test_a_file_of_the_same_name_replaces_nothing_unasked(name, text, no_figures):
    for season in ("spring", "autumn"):
        Path(season).mkdir()
        Path(season, "duel.toml").write_text(f"title = '{season}'\n{text}")
    assert command(name, "spring/duel.toml", "--quiet").exit_code == 0
    before = {path: path.read_bytes() for path in Path("results/duel").glob("*.*")}
    assert "so these go to" in command(name, "autumn/duel.toml", "--quiet").stderr
    assert {path: path.read_bytes() for path in before} == before
    asked = command(name, "autumn/duel.toml", "--quiet", "--out", "results/duel")
    assert 'Replacing the results of "spring"' in asked.stderr


def test_a_log_of_the_same_name_replaces_nothing_unasked(monkeypatch, no_figures):
    def said(log, *options):
        return command("playtests", log, "--bot", "greedy", "--games", 9, *options).output

    monkeypatch.setattr("choc_sim._present.playtests.files._write_report", lambda *_: None)
    for season in ("spring", "autumn"):
        Path(season).mkdir()
        Path(season, "duel.csv").write_text("character 1,character 2,winner\nbrute,rogue,rogue")
    first = Path("results/duel")
    assert f"Tables: {first}\n" in said("spring/duel.csv")
    assert f"so these go to {first}-2." in said("autumn/duel.csv")
    Path("spring/duel.csv").write_text("character 1,character 2,winner\nbrute,rogue,brute")
    assert f"Tables: {first}\n" in said("spring/duel.csv")
    assert 'Replacing the results of "duel"' in said("autumn/duel.csv", "--out", first)
    Path("duel.toml").write_text(DUEL)
    assert default_folder("run", Path("duel.toml")) == Path(f"{first}-3")


def test_solve_replaces_no_table_of_the_users():
    Path("duel.toml").write_text(TINY + DUEL)
    Path("exact.csv").write_text("mine")
    assert "has exact.csv, from you or" in command("solve", "duel.toml", "--out", ".").stderr
    assert Path("exact.csv").read_text() == "mine"


def test_a_stray_byte_in_a_bot_gets_its_line():
    Path("mine.py").write_bytes("# épée\n".encode() + "# déjà".encode("cp1252"))
    Path("duel.toml").write_text(DUEL.replace("brute:greedy", "brute:mine.py"))
    assert "mine.py: line 2 has a letter in another" in command("check", "duel.toml").stderr


@pytest.mark.parametrize("line", ["init .", "convert rules.toml rules.xlsx"])
def test_a_folder_that_refuses_files_is_named_without_a_number(monkeypatch, line):
    def guarded(path, mode="r", *others, open=Path.open, **named):
        if "x" in mode:
            raise PermissionError(errno.EACCES, "Permission denied", str(path))
        return open(path, mode, *others, **named)

    Path("rules.toml").write_bytes(DEFAULT_FILE.read_bytes())
    monkeypatch.setattr(Path, "open", guarded)
    expected = "Error: rules.xlsx cannot be used: Permission denied. Check your rights"
    assert command(*line.split()).stderr.startswith(expected)


def test_a_path_cannot_steer_the_terminal():
    assert r"a\u202eb holds no stored run" in command("report", "a\u202eb").stderr


def test_a_workbook_that_is_held_open_stops_no_other_file(monkeypatch, no_figures):
    def guarded(draft, path, replace=Path.replace):
        if path.name == "results.xlsx":
            raise PermissionError(errno.EACCES, "Access is denied")
        return replace(draft, path)

    monkeypatch.setattr(Path, "replace", guarded)
    monkeypatch.setattr("choc_sim._base.writing._RETRY_PAUSES", (0,))
    Path("duel.toml").write_text(DUEL)
    result = command("run", "duel.toml")
    assert result.exit_code == 1
    assert "results.xlsx is open in another program" in result.stderr
    assert {"report.html", "run.json"} < {path.name for path in Path("results/duel").iterdir()}


def test_infinite_parameters_reach_the_bot_and_break_no_file(no_figures):
    Path("cautious.py").write_text(CAUTIOUS)
    Path("duel.toml").write_text(
        "games = 9\nbots.mine.strategy = 'cautious.py'\n"
        "sweep = { 'bots.mine.caution' = [0.25, inf, -inf, nan] }\n"
        + DUEL.replace("brute:greedy", "brute:mine")
    )
    assert command("run", "duel.toml", "--jobs", 1).exit_code == 0
    record = json.loads(Path("results/duel/run.json").read_bytes(), parse_constant=pytest.fail)
    assert record["experiment"]["sweep"] == {"bots.mine.caution": [0.25, "inf", "-inf", "nan"]}
    with zipfile.ZipFile("results/duel/results.xlsx") as workbook:
        cells = b"".join(map(workbook.read, workbook.namelist()))
    assert b"inf</v>" not in cells
    swept = choc_sim.load("results/duel").matchups["bots.mine.caution"]
    assert swept.unique().tolist() == [0.25, "inf", "-inf", "nan"]
    assert command("replay", "results/duel", "--variant", "bots.mine.caution=inf").exit_code == 0


@pytest.mark.parametrize("is_classic_windows", [False, True])
def test_a_classic_windows_console_gets_no_escape_codes(monkeypatch, is_classic_windows):
    results = choc_sim.run(choc_sim.Experiment(games=9, tournament=[{}]), jobs=1, quiet=True)
    terminal = io.StringIO()
    terminal.isatty = lambda: True
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr("rich.console.detect_legacy_windows", lambda: is_classic_windows)
    monkeypatch.setattr("sys.stdout", terminal)
    print_summary(results._analysed)
    assert "Under greedy" in terminal.getvalue()
    assert ("\x1b" in terminal.getvalue()) != is_classic_windows


def test_too_many_strategies_have_a_message_of_their_own():
    with pytest.raises(
        choc_sim.InputError, match="1 to 64 strategies, and this one has 65"
    ) as error:
        choc_sim.Experiment(tournament=[{"strategies": [f"s{n}" for n in range(65)], "mix": True}])
    assert "two or more" not in str(error.value)


def test_a_swept_parameter_cannot_reverse_the_text():
    Path("cautious.py").write_text(CAUTIOUS)
    Path("duel.toml").write_text(
        "bots.mine.strategy = 'cautious.py'\nsweep = { 'bots.mine.limit' = [\"\\u202Eab\"] }\n"
        + DUEL.replace("brute:greedy", "brute:mine")
    )
    refusal = command("check", "duel.toml").stderr
    assert "changes the direction of text" in refusal
    assert "\u202e" not in refusal
