import pytest

import choc_sim
from choc_sim import Experiment, Rules, Strategy
from tests.commands.tune.duels import BRUTE, DAMAGE, THREE, experiment, played, rows, tuned

SEATS = {"game.start_mana.2": {"min": 0, "max": 4}}


def test_it_finds_the_smallest_change_that_a_sweep_finds():
    tuning = tuned(goals={"character_gap": 0.06})
    sweep = Experiment(sweep={BRUTE: range(12, 25)}, tournament={"characters": THREE})
    summary = choc_sim.run(sweep, games=20_000, seed=77, jobs=1).summary
    assert tuning.met
    assert rows(tuning) == [(BRUTE, 24, summary[BRUTE][summary["character_gap"] < 0.06].max())]


def test_every_goal_holds_in_every_tournament_and_for_every_strategy():
    tournaments = [
        {"characters": THREE, "strategies": ["greedy", "hoarder"]},
        {"characters": THREE[:2], "name": "two"},
    ]
    goals = {"character_gap": 0.09, "seat_gap": 0.06, "mean_turns": {"min": 10, "max": 30}}
    tuning = tuned(DAMAGE | SEATS, goals, tournament=tournaments)
    check = Experiment(rules=tuning.rules, tournament=tournaments)
    summary = choc_sim.run(check, games=30_000, seed=77, jobs=1).summary
    assert tuning.met
    assert len(summary) == 3
    assert summary["character_gap"].max() < 0.09
    assert summary["seat_gap"].max() < 0.06
    assert summary["mean_turns"].between(10, 30).all()


def test_it_shortens_games_to_meet_a_goal_for_turns():
    tuning = tuned({"game.start_life": {"min": 10, "max": 200}}, {"mean_turns": {"max": 10}})
    ((_, _, life),) = rows(tuning)
    turns = [
        played(tuning.rules.changed({"game.start_life": value})).summary["mean_turns"].item()
        for value in (life, life + 2)
    ]
    assert tuning.met
    assert turns[0] < 10 < turns[1]


def test_a_power_that_wins_every_game_is_brought_back_alone():
    tuning = tuned({"characters.*.power.damage": {"min": 0, "max": 1_000}}, set={BRUTE: 900})
    assert tuning.met
    assert rows(tuning)[0][:2] == (BRUTE, 900)
    assert len(rows(tuning)) <= 2


def test_rules_that_meet_the_goals_stay_as_they_are():
    tuning = tuned(goals={"character_gap": 0.08}, set={})
    assert tuning.met
    assert tuning.rules == Rules.default()
    assert tuning.changes.empty
    assert tuning.contributions.empty
    assert tuning.figures["before"].equals(tuning.figures["after"])


def test_a_value_outside_its_range_is_brought_inside():
    tuning = tuned({BRUTE: {"min": 5, "max": 18}}, {"character_gap": 0.4})
    assert rows(tuning) == [(BRUTE, 24, 18)]
    assert "Outside the allowed range" in repr(tuning)


def test_lists_of_flags_and_words_are_searched():
    vary = {"readings.defence_on_miss": [True, False], "cards.potion.kind": ["heal", "attack"]}
    usual = played(Rules.default()).summary["mean_turns"].item()
    tuning = tuned(vary, {"mean_turns": {"max": usual - 0.9}}, set={})
    assert tuning.met
    assert rows(tuning) == [("cards.potion.kind", "heal", "attack")]


class Fussy(Strategy):
    def check(self, rules, players):
        if rules.characters["brute"].power.damage % 2:
            raise ValueError("It only plays even numbers.")


def test_candidates_that_the_rules_or_a_bot_refuse_are_skipped():
    vary = {BRUTE: {"min": 4, "max": 26}, "cards.jab.kind": ["attack", "shield"]}
    question = experiment(
        vary, {"character_gap": 0.07}, tournament={"characters": THREE, "strategies": ["fussy"]}
    )
    tuning = choc_sim.tune(question, bots={"fussy": Fussy()}, jobs=1)
    ((path, _, damage),) = rows(tuning)
    assert tuning.met
    assert (path, damage % 2) == (BRUTE, 0)


def test_the_figures_are_those_of_a_run_on_the_confirmation_seed():
    tuning = tuned(seed=5)
    assert tuning.confirmation_seed != 5
    games = 4 * 928  # The second look at a gap of 5 points, with four seats to a character.

    def edges(rules):
        table = played(rules, games, tuning.confirmation_seed).characters
        return (table["win_rate"] - table["fair_share"]).tolist()

    assert tuning.figures["before"].tolist() == pytest.approx(edges(experiment().rules))
    for path, before, _ in rows(tuning):
        own = tuning.contributions[tuning.contributions["path"] == path]
        assert own["without"].tolist() == pytest.approx(edges(tuning.rules.changed({path: before})))
        assert (own["without"] + own["effect"]).tolist() == pytest.approx(edges(tuning.rules))


def test_a_range_in_the_way_is_named():
    tuning = tuned({BRUTE: {"min": 21, "max": 26}})
    assert (tuning.met, tuning.verdict) == (False, "not met")
    assert rows(tuning) == [(BRUTE, 24, 21)]
    (obstacle,) = tuning.obstacles
    assert "character_gap is not met: brute" in obstacle
    assert "brute's power damage is at the bottom of its range (21 to 26)" in obstacle


def test_a_goal_out_of_reach_does_not_spoil_the_others():
    tuning = tuned(goals={"character_gap": 0.06, "seat_gap": 0.03})
    verdicts = tuning.figures.groupby("goal")["verdict"].agg(set).to_dict()
    assert verdicts == {"character_gap": {"met"}, "seat_gap": {"not met"}}
    assert "game.start_mana.2" in tuning.obstacles[0]


def test_a_small_budget_is_kept_to_and_named():
    vary = {"characters.*.start_life": {"min": 45, "max": 55}}
    tuning = tuned(vary, {"character_gap": 0.012}, {"max_games": 30_000}, set={})
    assert not tuning.met
    assert tuning.games_played <= 30_000
    assert "budget of 30,000 games" in tuning.obstacles[-1]


def test_a_number_inside_an_ability_is_tuned_even_below_zero():
    path = "characters.brute.on.attack"
    tuning = tuned({f"{path}.1": {"min": -4, "max": 9}}, set={path: "deal 6"})
    ((changed, before, after),) = rows(tuning)
    assert tuning.met
    assert (changed, before) == (f"{path}.1", 6)
    assert tuning.rules.characters["brute"].on.attack == f"deal {after}"
    assert "brute's attack ability: deal N" in repr(tuning)


def test_a_wide_range_takes_few_candidates():
    tuning = tuned({"game.start_life": {"min": 20, "max": 10_000}}, {"mean_turns": {"min": 300}})
    assert tuning.met
    assert 300 < tuning.figures["after"][0] < 320
    assert len(tuning._outcome.readings) < 30


def test_the_turn_limit_is_named_where_a_length_lies_beyond_it():
    tuning = tuned(
        {"game.start_life": {"min": 1, "max": 1_000}},
        {"mean_turns": {"min": 90}},
        set={"game.max_turns": 40},
    )
    assert "longer than game.max_turns, which is 40" in tuning.obstacles[-1]
    assert "range" not in " ".join(tuning.obstacles)


def test_a_character_who_is_not_seated_is_neither_changed_nor_blamed():
    tuning = tuned({"characters.*.start_life": {"min": 50, "max": 60}}, {"mean_turns": {"min": 40}})
    assert "healer's starting life is at the top" in tuning.obstacles[0]
    assert not any(name in repr(tuning) for name in ("guardian", "duelist", "mystic"))
