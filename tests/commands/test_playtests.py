"""The playtests command, on logs of games that the engine played."""

from functools import cache

import pandas as pd
import pytest

import choc_sim
from choc_sim import Experiment, InputError
from choc_sim._commands.playtests import playtests

HEADER = "joueur1;héros1;joueur2;héros2;vainqueur;tours;vie restante"


@cache
def simulated(brute_life=50):
    """Rows of 120 games, from another seed than the prediction's."""
    experiment = Experiment(
        seed=7,
        games=60,
        set={"characters.brute.start_life": brute_life},
        tournament=[{"characters": ["brute", "healer"]}],
    )
    seats = choc_sim.run(experiment, jobs=1, quiet=True).games()
    one, two = (seats[seats["seat"] == seat].itertuples() for seat in (1, 2))
    return [
        ["A", a.character, "B", b.character, "A" if a.won else "B", a.turns, max(a.life, b.life)]
        for a, b in zip(one, two, strict=True)
    ]


@pytest.fixture
def review(tmp_path):
    def review(rows, header=HEADER, out="out", **options):
        lines = [header, *(";".join(map(str, row)) for row in rows)]
        (tmp_path / "playtests.csv").write_text("\n".join(lines), encoding="utf-8")
        options = {"bots": ["greedy"], "games": 4_096, "jobs": 1, "quiet": True} | options
        return " ".join(playtests(tmp_path / "playtests.csv", tmp_path / out, **options).split())

    return review


def test_a_table_that_plays_like_a_bot_agrees_with_it(review, tmp_path):
    summary = review(simulated(), bots=["greedy", "hoarder"])
    assert summary.startswith("These 120 games are within luck of the lab's prediction (greedy).")
    assert "most resembles greedy" in summary
    assert "A started 120 games out of 120" in summary
    table = pd.read_csv(tmp_path / "out" / "playtests.csv")
    wins = sum(row[1 if row[4] == "A" else 3] == "brute" for row in simulated())
    columns = " ".join(table.columns[:8])
    assert columns == "character games wins win_rate ci_low ci_high predicted agrees"
    assert table[["character", "games", "wins", "agrees"]].to_numpy().tolist() == [
        ["brute", 120, wins, True],
        ["healer", 120, 120 - wins, True],
    ]
    stored = choc_sim.load(tmp_path / "out" / "predictions").matchups
    brute = stored.query("strategy == 'greedy' and character == 'brute'")["win_rate"]
    assert table["predicted"][0] == pytest.approx(brute.mean(), abs=1e-4)
    measures = pd.read_csv(tmp_path / "out" / "comparisons.csv")["measure"].tolist()
    assert measures == ["wins", "wins", "first_seat", "turns", "life_left"] * 2
    lengths = pd.read_csv(tmp_path / "out" / "lengths.csv")
    assert lengths["length"] @ lengths["games"] == sum(row[5] for row in simulated())
    assert lengths["predicted_games"].sum() == pytest.approx(120, abs=0.01)
    assert len(list(tmp_path.glob("out/figures/*.svg"))) == 4


def test_a_character_that_is_stronger_than_its_rules_say_is_found(review, tmp_path):
    summary = review([row[:5] for row in simulated(brute_life=70)], HEADER.rsplit(";", 2)[0])
    assert summary.startswith("These 120 games disagree")
    assert "brute won" in summary
    assert not pd.read_csv(tmp_path / "out" / "playtests.csv")["agrees"].any()


def test_slips_in_keeping_the_log_are_pointed_out(review, tmp_path):
    names = "<b>A</b>", "B"
    rows = [
        [names[0], row[1 + 2 * won], names[1], row[3 - 2 * won], 1, (row[5] + 1) // 2]
        for row in simulated()
        for won in [row[4] == "B"]
    ]
    header = HEADER.rsplit(";", 1)[0]
    summary = review(rows, header)
    assert "Did you count rounds?" in summary
    assert "If you list the winner first" in summary
    assert "<b>A" not in (tmp_path / "out" / "report.html").read_text(encoding="utf-8")
    mended = review(rows, header, is_ordered=False, unit="rounds")
    assert mended.startswith("These 120 games are within luck")
    assert "first seat" not in mended


@pytest.mark.parametrize(
    "row",
    [["A", "brute", "B", "brute", "A", 900, ""], ["A", "brute", "B", "healer", "nul", "", ""]],
)
def test_one_game_that_tells_nothing(review, row):
    summary = review([row], games=64)
    assert "none says who is strong" in summary
    assert ("row 2 is far longer" in summary) == (row[5] == 900)


def test_the_log_is_never_replaced(review, tmp_path):
    with pytest.raises(InputError, match=r"has playtests\.csv, "):
        review(simulated(), out=".")
    assert [path.name for path in tmp_path.iterdir()] == ["playtests.csv"]


def test_unknown_names_are_refused_before_any_game(review, tmp_path):
    with pytest.raises(InputError, match="row 2, column B") as raised:
        review([["A", "Zorg", "B", "brute", "A", 9, 9]])
    assert "--rules" in raised.value.__notes__[0]
    with pytest.raises(InputError, match=r'^there is no strategy "gredy"\. Did you mean "greedy"'):
        review(simulated(), bots=["gredy"])
    assert not (tmp_path / "out").exists()
