"""Picking a game, from the command line and from Python."""

import pytest
from typer.testing import CliRunner

import choc_sim
from choc_sim._commands.cli import app

EXPERIMENT = """
games = 300
[set]
"game.start_life" = 15
[variants.short]
"game.max_turns" = 5
[variants.deadly]
"readings.dying_counter" = true
[[tournament]]
name = "duels"
characters = ["brute", "duelist"]
strategies = ["greedy", "random"]
mix = true
[[tournament]]
name = "three"
seats = ["rogue:hoarder", "rogue:monte_carlo", "healer:greedy"]
games = 6
"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    home = tmp_path_factory.mktemp("replay")
    (home / "lab.toml").write_text(EXPERIMENT, encoding="utf-8")
    choc_sim.run(home / "lab.toml", jobs=1, out=home / "out")
    return home / "out"


@pytest.fixture(scope="module")
def results(folder):
    return choc_sim.load(folder)


def command(*arguments):
    return CliRunner().invoke(app, ["replay", *map(str, arguments)])


def test_with_no_options_it_is_the_first_game_of_the_baseline(folder, results):
    told = choc_sim.replay(results)
    assert (told.variant, told.tournament, told.game) == ("baseline", "duels", 0)
    assert told.lineup == results.matchups.lineup[0]
    assert "assumed" in str(told)
    assert command(folder).stdout == f"{told}\n"


def test_options_pick_the_game_in_any_letter_case(folder):
    options = "--variant", "Short", "--tournament", "DUELS", "--game", 299
    output = command(folder, *options, "--lineup", "Duelist:random, brute").stdout
    assert "Variant: short\n" in output
    assert "Line-up: duelist:random vs brute:greedy\n  Game: 299\n" in output


def test_all_the_replays_of_a_lineup_add_up_to_its_row(results):
    games = [choc_sim.replay(results, tournament="three", game=game) for game in range(6)]
    rows = results.matchups.query("variant == 'baseline' and tournament == 'three'")
    assert [sum(told.winner == seat for told in games) for seat in rows.seat] == list(rows.wins)
    assert sum(told.turns for told in games) / 6 == pytest.approx(rows.mean_turns.iloc[0])


@pytest.mark.parametrize(("find", "variant"), [("timeout", "short"), ("draw", "deadly")])
def test_an_ending_is_found_in_the_variant_that_has_it(results, find, variant):
    told = choc_sim.replay(results, find=find)
    assert (told.outcome, told.winner, told.variant) == (find, None, variant)


def test_the_longest_is_the_longest_of_the_run(results):
    assert choc_sim.replay(results, find="longest").turns == results.lengths.turns.max()
    assert choc_sim.replay(results, find="longest", variant="short").turns == 5


def test_an_upset_is_a_win_of_the_least_likely_seat_and_has_a_number(results):
    place = {"variant": "baseline", "tournament": "duels"}
    told = choc_sim.replay(results, find="upset", **place)
    rows = results.matchups.query("variant == 'baseline' and tournament == 'duels'")
    weakest = rows.loc[rows.wins.idxmin()]
    assert (told.lineup, told.winner) == (weakest.lineup, weakest.seat)
    assert choc_sim.replay(results, lineup=told.lineup, game=told.game, **place).life == told.life


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--game", 300], "Game 300 was not played. Choose a game from 0 to 299."),
        (["--game", -1], "Game -1 was not played."),
        (["--tournament", "three", "--game", 6], "from 0 to 5."),
        (["--variant", "shrot"], 'Did you mean "short"?'),
        (["--tournament", "duel"], 'Did you mean "duels"?'),
        (["--lineup", "brute vs rogue"], 'no line-up "brute vs rogue"'),
        (["--find", "upsat"], 'Did you mean "upset"?'),
        (["--find", "time-out", "--variant", "baseline"], 'No game that was played fits "timeout"'),
        (["--find", "draw", "--game", 0], "not both"),
    ],
)
def test_what_cannot_be_told_is_refused(folder, options, message):
    outcome = command(folder, *options)
    assert (outcome.exit_code, outcome.stdout) == (2, "")
    assert message in outcome.stderr


def test_a_folder_without_a_run_is_refused(tmp_path):
    outcome = command(tmp_path)
    assert outcome.exit_code == 2
    assert "holds no stored run" in outcome.stderr


def test_a_game_number_must_be_whole(results):
    with pytest.raises(choc_sim.InputError, match="whole number"):
        choc_sim.replay(results, game=1.5)
