"""Games of a character against itself compare bots and seats, and never characters."""

import re

import pytest

import choc_sim
from choc_sim import Experiment, InputError, Results
from tests.analysis.runs import Reruns, results_of, texts
from tests.analysis.test_coverage import SHORT_GAMES, about_95_percent, coverage

MIRRORS = {"mirrors": "only", "characters": ["brute", "healer"]}
MIXED = MIRRORS | {"strategies": ["greedy", "hoarder"], "mix": True}


def test_every_seat_has_the_same_character():
    tournament = MIRRORS | {"mirrors": "Only", "players": 3}
    assert list(results_of(games=1, tournament=[tournament]).matchups["lineup"].unique()) == [
        " vs ".join([f"{name}:greedy"] * 3) for name in MIRRORS["characters"]
    ]
    with pytest.raises(InputError, match='must be true, false or "only"'):
        Experiment(tournament=[{"mirrors": "always"}])


def test_characters_get_no_verdict_from_games_against_themselves():
    variants = {"short": {"game.start_life": 5}}
    results = results_of(games=3_000, variants=variants, tournament=[MIRRORS, MIXED])
    assert results.verdicts.empty
    [reason] = texts(results, "no_verdict")
    assert "meets only itself" in reason
    assert not any(
        name in finding.text for finding in results.findings for name in ("brute", "healer")
    )
    assert any("hoarder wins" in finding.text for finding in results.findings)
    assert any("seat 1" in finding.text for finding in results.findings)


def test_the_summary_has_the_gap_with_mirrors_and_the_one_that_is_judged():
    results = results_of(games=500, tournament=[MIRRORS | {"mirrors": True}])
    [(gap, judged)] = results.summary[["character_gap", "verdict_gap"]].to_numpy()
    assert judged == results.verdicts["edge"].abs().max()
    assert judged == pytest.approx(2 * gap)  # Half of each character's seats are in a mirror.


def test_bots_too_close_to_call_need_only_the_games_that_would_part_them():
    close = MIXED | {"strategies": ["greedy", "twin"]}
    bots = {"twin": {"strategy": "hoarder", "reserve": 0}}
    results = results_of(games=10, set=SHORT_GAMES, bots=bots, tournament=[close])
    low, high = results.strategies.loc[0, ["ci_low", "ci_high"]]
    asked = int(re.search(r"try ([\d,]+) for each", results.answer.text)[1].replace(",", ""))
    assert 1 <= asked / (10 * ((high - low) / 2 / 0.01) ** 2) <= 2


def test_tune_refuses_to_close_a_gap_between_characters_that_never_meet():
    tune = {"vary": {"game.power_cost": [4, 5]}, "goals": {"character_gap": 0.01}}
    with pytest.raises(InputError, match="no gap to close"):
        choc_sim.tune(Experiment(tournament=[MIRRORS], tune=tune))


def test_the_pooled_interval_holds_although_both_seatings_share_their_luck():
    experiment = {"set": SHORT_GAMES, "tournament": [MIXED]}
    truth = results_of(games=200_000, seed=1_000, **experiment).strategies["win_rate"][0]
    table = Results(Reruns(200, games=300, **experiment)).strategies.query("strategy == 'greedy'")
    assert about_95_percent(coverage(table, "ci_low", "ci_high", truth))
    assert table["ci_high"].sub(table["ci_low"]).mean() < 2.2 * 1.96 * table["win_rate"].std()
