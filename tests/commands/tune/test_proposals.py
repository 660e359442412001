"""Several ways to meet the goals, each checked where it was not tuned."""

from itertools import combinations

import pytest

from choc_sim._commands.tune import checks
from choc_sim._commands.tune.command import watched_tune
from choc_sim._commands.tune.progress import SearchProgress
from choc_sim._play.runner import Runner
from tests.commands.tune.duels import (
    BRUTE,
    DAMAGE,
    THREE,
    experiment,
    played,
    rows,
    said,
    task_of,
    tuned,
)

LIFE = {"characters.*.start_life": {"min": 30, "max": 70}}
QUICK = {"checks": "quick"}


@pytest.fixture
def hoarder_as_expert(monkeypatch):
    """The expert takes seconds to prepare, and the checks treat any bot alike."""
    find = checks.find_bot
    monkeypatch.setattr(
        checks, "find_bot", lambda name, *rest: find(name.replace("expert", "hoarder"), *rest)
    )


def verdicts(tuning):
    return tuning.checks.groupby(["strategy", "players"])["verdict"].agg(set).to_dict()


def test_proposals_are_really_different_and_each_meets_the_goals():
    tuning = tuned(DAMAGE | LIFE, {"character_gap": 0.07}, {"proposals": 3})
    paths = [set(proposal.changes["path"]) for proposal in tuning.proposals]
    assert tuning.proposals[0].rules == tuning.rules
    for earlier, later in combinations(paths, 2):
        assert 2 * len(earlier & later) <= len(earlier)
    assert len({proposal.confirmation_seed for proposal in tuning.proposals}) == 3
    for proposal in tuning.proposals:
        assert played(proposal.rules).summary["character_gap"].item() < 0.07


def test_a_nudge_of_the_same_value_is_no_other_way():
    tuning = tuned({BRUTE: {"min": 4, "max": 26}}, {"character_gap": 0.1}, {"proposals": 2})
    assert (tuning.met, len(tuning.proposals)) == (True, 1)
    assert "Found 1 of 2 proposals" in said(tuning)


def test_the_expert_checks_a_proposal_and_what_is_left_out_is_said(tmp_path):
    pair = {"characters": THREE[:2]}
    goals = {"character_gap": 0.2}
    tuning = tuned({BRUTE: [14, 24]}, goals, QUICK, tournament=pair, out=tmp_path)
    assert rows(tuning) == [(BRUTE, 24, 14)]
    assert verdicts(tuning).pop(("expert", 2)) == {"met"}
    for text in said(tuning), (tmp_path / "report.html").read_text("utf-8"):
        assert "The goals are met with 1 change, for greedy at 2 players." in text
        assert "It passes the check for expert at 2 players." in text
        assert "Not checked for greedy and expert at 3 and 4 players: too few characters" in text


@pytest.mark.usefixtures("hoarder_as_expert")
@pytest.mark.parametrize(("extent", "advice"), [("quick", "go by"), ("none", "confirm them with")])
def test_it_asks_for_the_expert_only_if_no_check_had_it(extent, advice):
    ability = {"characters.brute.power.does": "gain 1 life"}
    tuning = tuned({BRUTE: [14]}, {"seat_gap": 0.4}, {"checks": extent}, set=ability)
    assert f"{advice} expert" in said(tuning)


@pytest.mark.usefixtures("hoarder_as_expert")
def test_a_proposal_that_fails_at_another_table_gets_a_warning():
    goals = {"seat_gap": 0.03, "mean_turns": {"max": 20}}
    tuning = tuned({"game.start_mana.2": [0, 3], "game.start_mana.3": [9]}, goals, QUICK, set={})
    seats = played(tuning.rules, players=3).seats
    found = tuning.checks.query("players == 3 and strategy == 'greedy'")
    assert tuning.met
    assert found["after"].tolist() == pytest.approx((seats["win_rate"] - 1 / 3).tolist(), abs=0.02)
    assert tuning.warnings[0].startswith("Warning: seat_gap fails for greedy at 3 players: seat")
    assert "The check for greedy at 3 players leaves out mean_turns." in said(tuning)
    assert "Not checked for expert at 3 players, which is slow." in said(tuning)


@pytest.mark.usefixtures("hoarder_as_expert")
def test_full_checks_leave_out_only_the_tables_that_the_deck_cannot_serve():
    small = {"cards.*.count": 1}
    four = {"characters": [*THREE, "mystic"]}
    tuning = tuned({BRUTE: [14]}, {"seat_gap": 0.4}, {"checks": "full"}, set=small, tournament=four)
    assert verdicts(tuning) == {
        ("expert", 2): {"met"},
        ("expert", 3): {"met"},
        ("greedy", 3): {"met"},
        ("expert", 4): {"not checked"},
        ("greedy", 4): {"not checked"},
    }
    assert "at 4 players: the deck cannot fill the hands." in said(tuning)


def test_the_checks_keep_to_what_is_left_of_the_budget():
    task = task_of(experiment({BRUTE: [14]}, {"seat_gap": 0.01}, QUICK))
    with Runner(jobs=1, quiet=True) as runner:
        checker = checks.Checker(task, runner, SearchProgress(quiet=True), task.budget - 300)
        results = {check[:2]: check.result for check in checker.checks((14,), seed=1)}
    assert 0 < checker.spent == runner.progress.games <= 300
    assert results["expert", 2] is checks.Skipped.BUDGET


def test_a_goal_tighter_than_the_experts_learning_is_given_up_before_any_game(capsys):
    def stop_at_once(done, title):
        raise TimeoutError(title)

    table = {"characters": THREE, "players": 3, "strategies": ["expert"]}
    question = experiment(goals={"character_gap": 0.01}, tournament=table)
    with pytest.raises(TimeoutError, match="Confirming"):
        watched_tune(question, SearchProgress(watch=stop_at_once), jobs=1)
    assert "character_gap is beyond confirmation" in capsys.readouterr().err
