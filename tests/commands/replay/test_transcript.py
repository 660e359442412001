"""What a transcript says."""

import re
from collections import Counter
from pathlib import Path

from hypothesis import given

import choc_sim
from choc_sim import Experiment
from tests.referee.dice import meets
from tests.referee.generating import cases, examples

ROLL = re.compile(r"(?:rolls|keeps (.*) and rerolls to) ([1-6 ]{9})$")
CLAIM = re.compile(r"^  (\w+).* claims (series\d+) ")


def played(seats, **keys):
    return choc_sim.run(Experiment(tournament=[{"seats": seats}], **keys), jobs=1)


def test_a_transcript_reads_as_it_did():
    results = played(
        ["duelist:greedy", "mystic:hoarder", "brute:greedy"],
        title="A short game",
        games=100,
        set={"game.start_life": 11, "game.power_cost": 3},
    )
    expected = Path(__file__).with_name("transcript.txt").read_text(encoding="utf-8")
    assert f"{choc_sim.replay(results, game=34)}\n" == expected


@examples(12)
@given(cases())
def test_under_any_rules_the_dice_make_the_claims_and_the_end_is_the_tallied_one(case):
    results = played(case.lineup, rules=case.rules, games=1)
    told = choc_sim.replay(results)
    rows = results.matchups
    assert list(rows.seat[rows.wins == 1]) == [told.winner] * (told.outcome == "win")
    assert rows.draws[0] == (told.outcome == "draw")
    assert rows.mean_turns[0] == told.turns == len(told.life) - 1

    dice = Counter()
    for line in str(told).splitlines():
        if roll := ROLL.search(line):
            kept = Counter(map(int, re.findall(r"\d", roll[1] or "")))
            before, dice = dice, Counter(map(int, roll[2].split()))
            assert kept <= before
            assert kept <= dice
        elif claim := CLAIM.search(line):
            series = case.rules.character(claim[1]).series[claim[2]]
            assert meets(list(dice.elements()), series.pattern, series.faces)


def test_a_standing_shield_is_told_from_the_table():
    results = played(
        ["brute:greedy", "healer:greedy"], games=5, set={"readings.standing_shield": True}
    )
    text = "\n".join(str(choc_sim.replay(results, game=game)) for game in range(5))
    assert "plays shield (stays on the table)" in text
    assert "stops it with shield, from the table" in text
    assert "from its hand" not in text


def test_names_stay_text():
    name = "[red]<b>$x$"
    card = {"kind": "attack", "amount": 1, "count": 99}
    results = played(["brute:greedy", "healer:greedy"], games=1, add={"cards": {name: card}})
    told = choc_sim.replay(results)
    assert f"plays {name} (1 damage)" in str(told)
    assert "plays [red]&lt;b&gt;$x$ (1 damage)" in told._repr_html_()
