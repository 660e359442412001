"""Two versions set against each other: what is compared, the verdict, and how sure it is."""

from dataclasses import replace
from functools import cache

import numpy as np
import pandas as pd
import pytest

from choc_sim import InputError, Rules
from choc_sim._analysis.comparison import Compared
from choc_sim._analysis.contrasts import Contrast, _gap_interval
from choc_sim._analysis.estimates import Estimate
from choc_sim._analysis.overlaps import Version, overlaps
from choc_sim._commands.compare.comparison import Comparison
from tests.analysis.runs import ADD_TRIPLETS, TRIPLET, TRIPLETS, Games, results_of

SHORT = Rules.default().changed({"game.start_life": 20}, add=ADD_TRIPLETS)
STRONG_ADA = {"characters.ada.start_life": 28}


def rules_with(names=TRIPLETS, changes=None, **add):
    rules = SHORT.changed(changes, add={f"characters.{name}": add[name] for name in add})
    return rules.model_copy(update={"characters": {name: rules.characters[name] for name in names}})


def games_of(changes=None, *, rules=None, games=2_000, count=None, **keys):
    keys = {"tournament": [{}]} | keys
    return Games(count, rules=rules or rules_with(changes=changes), games=games, **keys)


def versions_of(a, b):
    return [Version(name, run.plan, run.plan.reference) for name, run in (("v1", a), ("v2", b))]


def compared(a, b):
    versions = versions_of(a, b)
    return Compared(versions, [a, b], overlaps(*versions))


def comparison(a, b):
    return Comparison(compared(a, b), ["v1", "v2"], claim=lambda folder: None)


def by_name(table):
    return table.set_index("character")


def test_differences_are_those_of_one_run_with_both_variants():
    run = results_of(rules=rules_with(), games=2_000, tournament=[{}], variants={"v2": STRONG_ADA})
    columns = ["character", "games", "win_rate", "ci_low", "delta", "delta_low", "delta_high"]
    expected = run.characters.query("variant == 'v2'")[columns].reset_index(drop=True)
    found = comparison(games_of(), games_of(STRONG_ADA)).characters
    pd.testing.assert_frame_equal(found[columns], expected)
    assert list(found["moved"]) == ["up", "down", "down"]


def test_identical_versions_differ_by_exactly_nothing_in_any_order():
    turned = rules_with(TRIPLETS[::-1])
    found = comparison(games_of(), games_of(rules=turned))
    for table in found.balance, found.characters, found.seats, found.cards, found.length:
        assert len(table)
        assert (table[["delta", "delta_low", "delta_high"]] == 0).all(axis=None)
    assert found.answer.text.startswith("Nothing changed: v1 and v2 have the same rules.")
    assert (found.verdict, len(found.changes)) == ("no change", 0)


@pytest.mark.parametrize(
    ("before", "after", "verdict", "opening"),
    [
        (STRONG_ADA, {}, "helped", "Yes, v2 helped: under greedy, the character furthest"),
        ({}, STRONG_ADA, "hurt", "No, v2 is less balanced"),
        ({}, {"game.start_mana": [0, 2]}, "helped", "Yes, v2 helped the seats"),
        (STRONG_ADA, {"game.start_mana": [9, 0]}, "mixed", "In part"),
        (STRONG_ADA, STRONG_ADA | {"game.max_turns": 5}, "hurt", "No, v2 stalls"),
        (STRONG_ADA | {"game.max_turns": 5}, STRONG_ADA, "helped", "Yes, v2 helped: under greedy"),
        ({"game.max_turns": 1}, {"game.max_turns": 2}, "undecided", "Under greedy, too few"),
        ({}, {"game.mana_pool": 29}, "no change", "No, v2 is about as balanced as v1"),
    ],
)
def test_the_verdict(before, after, verdict, opening):
    found = comparison(games_of(before), games_of(after))
    assert found.verdict == verdict
    assert found.answer.text.startswith(opening)
    assert found.answer.text.count(". ") <= 2


@pytest.mark.parametrize(
    ("rates", "change"),
    [([0.44, 0.26], "unclear"), ([0.47, 0.23], "wider"), ([0.38, 0.32], "narrower")],
)
def test_draws_do_not_make_a_gap_move_the_other_way_from_its_figures(rates, change):
    a, b = games_of(games=4, **DUEL), games_of(STRONG_ADA, games=4, **DUEL)
    [outcome] = compared(a, b).outcomes

    def contest(rates):
        games = np.full((1, 2, 32), 100_000)
        wins = games * np.array(rates)[:, None]
        estimate = Estimate.of_rate(wins, games, np.array(1))
        return replace(outcome.contrast.gaps["character"].later, rates=estimate)

    assert outcome.contrast._gap(contest([0.6, 0.4]), contest(rates)).change == change


def test_a_bot_that_misplays_abilities_gives_no_advice():
    ability = {"characters.ada.power.does": "deal 9"}
    found = comparison(games_of(ability, games=200), games_of(ability | STRONG_ADA, games=200))
    assert "Next, play this again with expert" in found.answer.text
    assert "weaken" not in repr(found)


def test_win_rates_leave_out_mirrors_as_verdicts_do():
    plain, mirrored = (
        comparison(*(games_of(each, games=100, tournament=[keys]) for each in ({}, STRONG_ADA)))
        for keys in ({}, {"mirrors": True})
    )
    pd.testing.assert_frame_equal(plain.characters, mirrored.characters)


def test_other_opponents_are_not_called_the_same():
    after = rules_with(["ada", "x"], STRONG_ADA, x=TRIPLET)
    text = " ".join(repr(comparison(games_of(games=300), games_of(rules=after, games=300))).split())
    assert "The win rate of ada moves most" in text


def test_few_games_decide_nothing():
    found = comparison(games_of(STRONG_ADA, games=3), games_of(games=3))
    assert found.verdict == "undecided"


def test_a_newcomer_is_judged_among_all_and_moves_no_difference():
    giant = rules_with([*TRIPLETS, "giant"], giant=TRIPLET | {"start_life": 30})
    found = comparison(games_of(), games_of(rules=giant))
    table, alone = by_name(found.characters), results_of(rules=giant, games=2_000, tournament=[{}])
    assert (table.loc[TRIPLETS, ["delta", "delta_low", "delta_high"]] == 0).all(axis=None)
    assert table.loc["giant", "win_rate"] == by_name(alone.characters).loc["giant", "win_rate"]
    assert list(table.loc["giant", ["moved", "verdict"]]) == ["new", "too strong"]
    assert np.isnan(table.loc["giant", "delta"])
    assert found.verdict == "hurt"
    assert "The new character giant is too strong" in found.answer.text
    assert comparison(games_of(rules=giant), games_of()).verdict == "helped"


def test_versions_with_no_character_in_common_are_each_measured_on_their_own():
    found = comparison(
        games_of(STRONG_ADA),
        games_of(rules=rules_with(["x", "y"], x=TRIPLET, y=TRIPLET), games=20_000),
    )
    assert set(found.characters["moved"]) == {"new"}
    assert found.verdict == "helped"
    assert "each is measured on its own" in " ".join(repr(found).split())


def test_cards_are_matched_by_name():
    bomb = {"cards.bomb": {"kind": "attack", "amount": 9, "count": 3}}
    cards = dict(
        reversed(rules_with(changes={"cards.jab.amount": 8}).changed(add=bomb).cards.items())
    )
    del cards["potion"]
    after = rules_with().model_copy(update={"cards": cards})
    table = comparison(games_of(), games_of(rules=after)).cards.set_index("card")
    assert list(table.index) == list(cards)
    assert list(table.loc[["jab", "bomb"], "moved"]) == ["up", "new"]
    own = results_of(rules=rules_with(), games=2_000, tournament=[{}]).cards.set_index("card")
    assert table.loc["jab", "before"] == own.loc["jab", "opening_lift"]
    assert table.loc["jab", "plays_per_game_before"] == own.loc["jab", "plays_per_game"]


def test_the_worth_of_cards_is_compared_where_both_runs_measured_it():
    keys = {"card_worth": True, "games": 1_000, "tournament": [{"characters": TRIPLETS[:2]}]}
    deck = {"cards.*.count": 0, "cards.jab.count": 9, "cards.clover.count": 9}
    found = comparison(games_of(deck, **keys), games_of(deck | {"cards.jab.amount": 6}, **keys))
    assert list(found.cards.iloc[0][["card", "measure", "moved"]]) == [
        "jab",
        "worth_per_copy",
        "up",
    ]


def test_line_ups_are_found_whatever_their_tournaments_are_called():
    apart = [{"name": "x", "strategies": ["hoarder"]}, {"name": "y", "mirrors": True}]
    together = [{"strategies": ["random", "hoarder", "greedy"]}, {"players": 3}]
    found = comparison(*(games_of(games=64, tournament=each) for each in (apart, together)))
    assert list(found.characters["strategy"].unique()) == ["hoarder", "greedy"]
    assert (found.characters["delta"] == 0).all()
    assert found.answer.strategy == "greedy"
    assert "12 line-ups of v2 have nothing" in " ".join(repr(found).split())


def test_the_answer_says_if_it_leaves_out_characters_that_one_run_seats():
    found = comparison(games_of(STRONG_ADA), games_of(tournament=[{"characters": TRIPLETS[:2]}]))
    assert "so this is true only among ada and bea." in found.answer.text


def test_runs_with_no_line_up_in_common_are_refused():
    with pytest.raises(InputError, match=r"no line-up in common.*ada:hoarder vs bea:hoarder"):
        compared(games_of(), games_of(tournament=[{"strategies": ["hoarder"]}]))


def test_a_bot_that_changed_is_a_change_and_carries_the_answer_only_for_want_of_another():
    def run(reserve, changes=None):
        bots = {"saver": {"strategy": "hoarder", "reserve": reserve}}
        return games_of(
            changes, games=64, bots=bots, tournament=[{"strategies": ["saver", "random"]}]
        )

    found = comparison(run(1), run(4))
    assert found.changes.to_numpy().tolist() == [["bots.saver.reserve", 1, 4]]
    assert found.answer.strategy == "saver"
    assert comparison(run(1), run(4, STRONG_ADA)).answer.strategy == "random"
    assert "The play of saver is not the same" in repr(found)


def test_an_unfinished_run_is_compared_where_it_has_every_line_up():
    def begun(variant, lineup, blank):
        return 0 if lineup == (("ada", "bea"), ("hoarder",) * 2) else 64

    keys = {"games": 128, "tournament": [{"strategies": ["hoarder", "greedy"]}]}
    found = comparison(games_of(**keys), games_of(count=begun, **keys))
    assert set(found.characters["strategy"]) == {"greedy"}
    assert "v2 is unfinished" in repr(found)
    with pytest.raises(InputError, match="v2 is unfinished"):
        compared(games_of(**keys), games_of(count=lambda *_: 0, **keys))


def test_the_noise_of_learning_widens_characters_and_gaps(monkeypatch):
    def margins():
        found = comparison(games_of(), games_of({"game.mana_pool": 9}))
        return [(t["delta_high"] - t["delta"]).min() for t in (found.characters, found.balance)]

    assert max(margins()) < 0.02
    monkeypatch.setattr(
        "choc_sim._analysis.totals.learning_variances",
        lambda plan, variants, layout, pools, of: np.full((1, len(pools.keys)), 0.02**2),
    )
    assert min(margins()) > 1.96 * 0.02 * 2**0.5


# Coverage

SEEDS = 60
CHEAP = {"game.power_cost": 3, "characters.ada.power.damage": 11}
DUEL = {"tournament": [{"characters": TRIPLETS[:2]}]}


def figures(a, b):
    """Each difference with its interval, by table."""
    versions = versions_of(a, b)
    contrast = Contrast(versions, [a, b], *overlaps(*versions), among=1)
    turns = [contrast.length["mean_turns"], contrast.length["comeback_share"]]
    kinds = contrast.characters[:1], contrast.seats[:1], contrast.cards, turns
    return [np.array([(s.delta, s.delta_low, s.delta_high) for s in kind]) for kind in kinds]


def reseeded(run, seed):
    run.plan = replace(run.plan, seed=seed)
    return run


@cache
def truth():
    return figures(*(games_of(each, games=200_000, seed=999, **DUEL) for each in ({}, CHEAP)))


def test_intervals_hold_whether_the_versions_share_all_of_their_luck_some_or_none():
    held = {}
    for sharing, games, other_seed in ("all", 400, 0), ("some", 1_500, 0), ("none", 700, 1_000):
        a, b = games_of(games=400, **DUEL), games_of(CHEAP, games=games, **DUEL)
        runs = [figures(reseeded(a, seed), reseeded(b, seed + other_seed)) for seed in range(SEEDS)]
        for kind, (true, found) in enumerate(zip(truth(), zip(*runs, strict=True), strict=True)):
            _, low, high = np.array(found).T
            held[sharing, kind] = ((true[:, 0] >= low.T) & (true[:, 0] <= high.T)).mean()
    shares = pd.Series(held)
    assert shares.min() >= 0.86
    for level in 0, 1:
        assert shares.groupby(level=level).mean().between(0.92, 0.985).all()


@pytest.mark.parametrize(
    ("before", "after"),
    [([0, 0, 0, 0], [0, 0, 0, 0]), ([3, -3, 1, -1], [-3, 1, 3, -1]), ([6, -2, -2, -2], [0] * 4)],
    ids=["even", "tied", "mended"],
)
def test_the_interval_of_a_gap_holds_even_where_the_furthest_are_tied(before, after):
    luck, games = np.random.default_rng(1), np.full((4, 32), 100)

    def edges(points):
        wins = luck.binomial(games, 0.5 + np.array(points)[:, None] / 100)
        rates = Estimate.of_rate(wins, games, np.array(1))
        return rates - rates.mean(axis=0)

    true = (np.abs(after).max() - np.abs(before).max()) / 100
    low, high = np.array([_gap_interval(edges(before), edges(after), 1) for _ in range(300)]).T
    assert ((low <= true) & (true <= high)).mean() >= 0.95
    assert (high < 0).mean() > 0.5 if true else (high - low).mean() < 0.08
