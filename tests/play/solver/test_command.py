"""`solve` and `optimal` as users meet them."""

import pandas as pd
import pytest
from typer.testing import CliRunner

import choc_sim
from choc_sim._commands.cli import app
from choc_sim.strategies.hoarder import Hoarder

SMALL = """
[set]
"game.hand_size" = 0
"game.start_life" = 8
"game.mana_pool" = 6
"""
DUEL = '[[tournament]]\nseats = ["brute:{}", "healer:{}"]\n'
GREEDY, OPTIMAL = DUEL.format("greedy", "greedy"), DUEL.format("optimal", "optimal")


@pytest.fixture
def command(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def invoke(name, text, *options):
        (tmp_path / "duel.toml").write_text(text, encoding="utf-8")
        return CliRunner().invoke(app, [name, "duel.toml", *options])

    return invoke


def test_the_table_has_a_row_for_each_variant_lineup_and_seat(command):
    sweep = '[sweep]\n"game.power_cost" = [2, 5]\n'
    result = command("solve", SMALL + sweep + OPTIMAL + DUEL.format("hoarder", "optimal"))
    assert result.exit_code == 0, result.output
    table = pd.read_csv("results/duel/exact.csv")
    assert " ".join(table.columns) == (
        "variant game.power_cost tournament players lineup seat character strategy "
        "win_rate draw_rate timeout_rate mean_turns plays"
    )
    assert list(table["game.power_cost"]) == [2] * 4 + [5] * 4
    assert list(table["character"]) == ["brute", "healer"] * 4
    assert list(table["plays"][:4]) == [*["equilibrium"] * 2, "hoarder", "best response to hoarder"]
    assert table["win_rate"].nunique() == 8
    pd.testing.assert_frame_equal(table, choc_sim.solve("duel.toml"), check_dtype=False)
    for expected in ("assumed", "best response to hoarder", f"{100 * table['win_rate'][7]:.4f}"):
        assert expected in result.stdout
    assert "Solving 4 line-ups" in result.stderr


def test_a_cached_solution_gives_the_same_bytes(command, tmp_path):
    for folder in ("cold", "warm"):
        command("solve", SMALL + OPTIMAL, "--out", folder)
    assert (tmp_path / "cold/exact.csv").read_bytes() == (tmp_path / "warm/exact.csv").read_bytes()


def test_run_plays_the_best_response_that_solve_reports():
    experiment = choc_sim.Experiment(
        set={"game.hand_size": 0, "game.start_life": 15, "game.mana_pool": 8},
        bots={"exploiter": {"strategy": "optimal", "against": "hoarder", "panic_life": 2}},
        tournament=[{"seats": ["mystic:calm", "rogue:exploiter"]}],
    )
    bots = {"calm": Hoarder(panic_life=2)}
    exact = choc_sim.solve(experiment, bots=bots)
    played = choc_sim.run(experiment, bots=bots, games=20_000, jobs=1).matchups
    assert list(played["lineup"]) == list(exact["lineup"])
    assert list(played["win_rate"]) == pytest.approx(list(exact["win_rate"]), abs=0.012)


def test_time_outs_are_pointed_out(command):
    result = command("solve", SMALL + '"game.max_turns" = 4\n' + GREEDY)
    assert "never ends within game.max_turns" in result.stdout
    assert "never ends" not in command("solve", SMALL + GREEDY).stdout


HARMLESS = """
"series.*.damage" = 0
"characters.*.power.damage" = 0
"characters.*.defence.*.counter" = 0
"""
HUGE = '[set]\n"game.hand_size" = 0\n"game.start_life" = {}\n"game.mana_pool" = {}\n'
TRIO = '[[tournament]]\nplayers = 3\nstrategies = ["{}"]\n'
PARAMETERS = '[bots.mine]\nstrategy = "optimal"\n{}\n' + DUEL.format("mine", "greedy")


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("solve", GREEDY, "game.hand_size is 3"),
        ("solve", SMALL + TRIO.format("greedy"), "3 players"),
        ("solve", SMALL + DUEL.format("optimal", "random"), '"random" is another strategy'),
        ("solve", HUGE.format(10_000, 10_000) + GREEDY, "too many states"),
        ("solve", HUGE.format(2_000, 0) + GREEDY, "too many states"),
        ("solve", SMALL + HARMLESS + GREEDY, "never ends"),
        ("solve", SMALL + HARMLESS + OPTIMAL, "never ends"),
        ("solve", SMALL + PARAMETERS.format('against = "random"'), "against must be one of"),
        ("solve", SMALL + PARAMETERS.format("reserve = 1"), 'need against = "hoarder"'),
        ("run", OPTIMAL, "game.hand_size is 3"),
        ("run", SMALL + TRIO.format("optimal"), "3 players"),
        ("run", HUGE.format(500, 30) + OPTIMAL, "too many states"),
    ],
    ids=lambda value: "file" if "\n" in value else value,
)
def test_what_cannot_be_solved_is_refused_and_nothing_is_written(
    command, tmp_path, name, text, message
):
    result = command(name, text)
    assert result.exit_code == 2
    assert message in result.stderr
    assert "duel.toml" in result.stderr
    assert not (tmp_path / "results").exists()


def test_an_unusable_folder_is_refused_before_the_work(command):
    result = command("solve", SMALL + OPTIMAL, "--out", "duel.toml/out")
    assert result.exit_code == 2
    assert "Solving" not in result.stderr
