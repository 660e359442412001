"""The answer is on the question that was asked, and rests on a bot that can bear it."""

import re
from dataclasses import replace
from functools import partial

import pandas as pd
import pytest

import choc_sim
from choc_sim import Experiment, Results
from choc_sim._analysis.follow_ups import follow_ups
from choc_sim._analysis.skill import luck_in_lineups
from choc_sim._game.description.path_names import change_in_words, name_of
from tests.analysis.runs import ADD_TRIPLETS, TRIPLETS, Games, results_of, texts
from tests.present.cases import PAIR

DUEL = {"characters": PAIR}
MEETING = DUEL | {"strategies": ["greedy", "random"], "mix": True}
triplets = partial(results_of, add=ADD_TRIPLETS, tournament=[{"characters": TRIPLETS}], games=4_000)


def run(**keys):
    keys = {"add": ADD_TRIPLETS, "tournament": [{"characters": TRIPLETS}], "games": 2_000} | keys
    return choc_sim.run(Experiment(**keys), jobs=1, quiet=True)


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({}, "the characters are"),
        ({"sweep": {"game.power_cost": [4, 5]}}, "to the characters than power cost 5"),
        ({"sweep": {"game.start_mana.2": [0, 3]}}, "the seats are"),
        ({"sweep": {"game.start_life": [20, 50]}}, "turns with starting life 20"),
        ({"sweep": {"cards.jab.amount": [2, 9]}}, "starting with jab in hand"),
        ({"variants": {"x": {"cards.jab.count": 0}}}, "to the characters than"),
        ({"variants": {"x": {"readings.overheal": 5}}}, "no reading is shown to move"),
        ({"card_worth": True}, "One copy is worth from"),
        ({"tournament": [MEETING]}, "greedy plays best"),
        ({"tournament": [{"seats": ["brute:greedy", "rogue:random"]}]}, "rogue under random wins"),
        ({"focus": "length"}, "turns on average"),
        ({"focus": "cards"}, "card_worth = true"),
        ({"focus": "seats", "sweep": {"game.power_cost": [4, 5]}}, "to the seats than"),
        ({"focus": "skill"}, "the characters are"),
    ],
)
def test_the_focus_is_given_or_follows_from_the_experiment(keys, words):
    assert words in results_of(**{"games": 20, "tournament": [DUEL]} | keys).answer.text


def test_it_says_which_is_fairest_by_how_much_how_long_and_whether_that_is_enough():
    sweep = {"characters.ada.power.damage": [14, 17, 20]}
    results = triplets(set={"characters.ada.power.damage": 20}, sweep=sweep)
    gaps, turns = results.summary["character_gap"] * 100, results.summary["mean_turns"]
    answer = results.answer
    assert answer.variant == "characters.ada.power.damage=14"
    assert (
        f"is ada's power damage 14: no character is more than {round(gaps[0], 1):g} " in answer.text
    )
    assert f"{turns[0]:.1f} turns instead of {turns[2]:.1f}. None of the 3 choices" in answer.text
    assert "Next, extend the sweep beyond ada's power damage 14" in answer.text


def test_a_variant_is_not_advised_for_timing_many_games_out():
    variants = {"cut": {"game.max_turns": 16}}
    results = triplets(set={"characters.ada.power.damage": 14}, variants=variants)
    assert results.summary["character_gap"].is_monotonic_decreasing
    assert results.answer.variant == "baseline"


def test_a_variant_is_not_blamed_for_the_edges_that_time_outs_hid():
    changes = {"characters.ada.power.damage": 16, "game.max_turns": 16}
    results = triplets(set=changes, variants={"cure": {"game.max_turns": 200}}, focus="characters")
    hidden, whole = results.summary["character_gap"]
    won = 1 - results.summary["timeout_share"][0] - results.summary["draw_share"][0]
    assert hidden < whole < hidden / won
    assert f" {round(100 * hidden / won, 1):g} points" in results.answer.text
    assert "gaps count only the games that have a winner" in results.answer.text


def test_a_variant_in_which_nobody_wins_is_not_drawn_as_fair_to_the_seats():
    variants = {"cut": {"game.max_turns": 1}, "long": {"game.start_life": 60}}
    axes = results_of(games=32, tournament=[DUEL], variants=variants).plot.first_seat()
    names = [label.get_text() for label in axes.get_yticklabels()]
    assert "long" in names
    assert "cut" not in names


@pytest.mark.parametrize(
    ("life", "words"), [(51, "nothing is shown to be fairer"), (150, "nothing is fairer")]
)
def test_the_reference_is_called_the_fairest_only_if_it_surely_is(life, words):
    variants = {"more": {"characters.ada.start_life": life}}
    results = triplets(set={"characters.ada.power.damage": 13}, variants=variants, games=100)
    assert results.summary["character_gap"].is_monotonic_increasing
    assert words in results.answer.text


@pytest.mark.parametrize(
    ("rivals", "games", "said"),
    [
        (["hoarder", "random"], 200, "matters, and b gives up the most."),
        (["random", "random"], 30, "gives up something that matters."),
        (["hoarder", "random", "random"], 4, None),
    ],
)
def test_only_handicaps_that_were_shown_are_told(rivals, games, said, monkeypatch):
    for players in "SOUND_PLAYERS", "POOR_PLAYERS":  # So that the rivals pass for a designer's own.
        monkeypatch.setattr(f"choc_sim._analysis.answers.{players}", {"greedy"})
    bots = {name: {"strategy": each} for name, each in zip("abc", rivals, strict=False)}
    meeting = MEETING | {"strategies": ["greedy", *bots]}
    text = results_of(bots=bots, games=games, tournament=[meeting]).answer.text
    assert (said or "greedy is not shown to beat a") in text
    assert ("gives up" in text) == bool(said)


def test_a_meeting_of_three_bots_has_an_answer_before_all_have_met():
    def begun(variant, lineup, twist):
        return 0 if {*lineup.strategies} == {"greedy", "random"} else 2

    meeting = MEETING | {"strategies": ["greedy", "hoarder", "random"]}
    results = results_of(begun, games=500, tournament=[meeting])
    assert "try 500 for each line-up" in results.answer.text


def test_a_card_is_not_given_up_on_under_a_bot_that_tried_no_cure():
    def begun(variant, lineup, twist):
        return 0 if "monte_carlo" in lineup.strategies else 100

    deck = {"cards.*.count": 0, "cards.jab.count": 9, "cards.potion.count": 9}
    results = results_of(
        begun,
        card_worth=True,
        set=deck | {"cards.jab.amount": 9, "cards.potion.amount": 0},
        tournament=[DUEL | {"strategies": ["monte_carlo", "greedy"]}],
    )
    assert "Next, play this again with greedy alone" in results.answer.text


@pytest.mark.parametrize(("other", "leader"), [("greedy", "greedy"), ("hoarder", "mine")])
def test_a_bot_with_more_games_leads_unless_it_is_much_weaker(other, leader):
    few = {"name": "few", "characters": PAIR, "strategies": ["mine"], "games": 2}
    many = DUEL | {"name": "many", "strategies": [other], "games": 4_000}
    bots = {"mine": {"strategy": "monte_carlo"}}
    results = results_of(
        bots=bots,
        set={"game.start_life": 8, "characters.brute.start_life": 14},
        tournament=[few, many],
    )
    assert results.answer.strategy == leader
    if leader == "greedy":
        assert "mine is stronger, but has too few games" in texts(results, "agreement")[0]
    else:
        assert "Next, play more games" in results.answer.text


def test_a_weak_bot_alone_gives_no_advice():
    tournament = [{"characters": TRIPLETS, "strategies": ["hoarder"]}]
    results = triplets(
        sweep={"characters.ada.start_life": [30, 50]}, tournament=tournament, games=200
    )
    assert "Next, play this again with expert" in results.answer.text
    assert "advised" not in repr(results)


def test_the_answer_says_how_far_a_challenger_can_beat_its_bot():
    played = Games(games=100, exploitability=True, tournament=[DUEL])
    played.plan = replace(played.plan, probes=tuple(follow_ups(played)))
    # A challenger takes seconds to train. With greedy in its seat, the gain is 0.
    played.tallies = lambda variant, tournament, _=None, *some: Games.tallies(
        played, variant, tournament, None, *some
    )
    results = Results(played)
    assert "A challenger trained against greedy is not shown to beat it" in results.answer.text
    assert repr(results).count("A challenger") == 1


@pytest.mark.parametrize(
    ("change", "part"),
    [
        ({"characters.ada.start_life": 60}, "its starting life"),
        ({"characters.ada.power.damage": 18}, "its power"),
        ({"characters.ada.defence.*.block": 4}, "its defence"),
    ],
)
def test_a_cause_is_claimed_only_where_it_was_measured(change, part):
    measured = run(set=change, causes=True).answer.text
    assert re.search(rf"ada owes its edge to {part} \(\+[\d.]+ points\)\. Next, weaken", measured)
    unmeasured = triplets(set=change, games=500)
    assert not texts(unmeasured, "cause")
    assert "Next, add causes = true" in unmeasured.answer.text


def test_the_life_that_prices_advise_evens_the_game():
    keys = {"set": {"characters.ada.start_life": 54, "game.hand_size": 0}, "games": 4_000}
    assert "Next, try ada with 50 starting life" in run(prices=True, **keys).answer.text


def test_a_character_that_beats_all_others_is_named():
    results = triplets(set={"characters.ada.start_life": 56, "characters.bea.start_life": 53})
    assert texts(results, "picks") == [
        "ada beats all 2 others, so it is always the best pick; bea comes closest."
    ]
    assert not texts(triplets(), "picks")


def test_a_dead_card_is_named_with_a_cure_that_was_played():
    results = run(card_worth=True, set={"cards.jab.amount": 0}, tournament=[DUEL])
    path, amount = results.cards.set_index("card")["suggestion"]["jab"].split(" = ")
    assert re.match("Under greedy, jab .* dead", results.answer.text)
    assert path == "cards.jab.amount"
    assert f"jab's amount {amount} (+" in results.answer.text


def test_the_verdict_is_the_same_with_mirrors_and_says_that_it_leaves_them_out():
    plain, mirrored = (
        results_of(games=20_000, tournament=[{"characters": ["brute", "rogue"], "mirrors": each}])
        for each in (False, True)
    )
    verdict = plain.answer.text.split(". ")[0]
    assert "too strong" in verdict
    assert mirrored.answer.text.startswith(f"{verdict}, leaving out games against itself.")


def test_a_few_losses_are_not_rounded_away():
    results = results_of(games=20_000, set={"characters.brute.start_life": 125}, tournament=[DUEL])
    assert "brute (>99.9%) is too strong, and healer (<0.1%)" in results.answer.text
    assert ">99.9 ±" in repr(results)
    assert not re.search(r"100\.0|\b0\.0 ±", repr(results) + results._repr_html_().split("<svg")[0])


def test_the_seat_furthest_from_fair_is_named_though_it_is_behind():
    tournament = [{"players": 3, "characters": TRIPLETS}]
    results = triplets(set={"game.start_mana": [0, 0, 0, 0]}, tournament=tournament, focus="seats")
    rates = results.seats.set_index("seat")["win_rate"]
    assert rates.mean() - rates.min() > rates.max() - rates.mean() > 0.025
    assert f"is seat {rates.idxmin()}: it wins {rates.min():.1%}" in results.answer.text


def test_a_note_stands_beside_the_answer_that_it_touches():
    notes = {"characters.ada.approximate": "no flight", "cards.jab.approximate": "no range"}
    results = triplets(set=notes | {"characters.ada.start_life": 70}, games=200)
    assert re.search(r"ada \([\d.]+%, approximate\)", results.answer.text)
    text = repr(results)
    assert text.index("no flight") < text.index("Win rate by") < text.index("no range")


@pytest.mark.parametrize(
    ("wins", "share"), [([500, 500], 1), ([700, 300], 0.6), ([1_000, 0], 0), ([7, 3], None)]
)
def test_the_share_of_luck_is_what_lots_could_have_decided(wins, share):
    assert luck_in_lineups(pd.DataFrame({"lineup": "a", "seat": [1, 2], "wins": wins})) == share


def test_a_number_in_an_ability_is_named_by_the_words_around_it():
    rules = choc_sim.Rules.default().changed({"characters.brute.power.does": "deal 2, gain 3 life"})
    path = "characters.brute.power.does.2"
    assert name_of(path, rules) == "brute's power: gain N life"
    assert change_in_words(path, 5, rules) == "brute's power: gain 5 life"
