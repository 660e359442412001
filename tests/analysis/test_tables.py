"""The tables of one run agree with each other, whatever its shape."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from choc_sim import Results
from choc_sim._analysis.tables import is_precise
from tests.analysis.runs import Games, results_of

THREE = ["brute", "healer", "rogue"]
BOTH = ["greedy", "hoarder"]
SETTING = ["variant", "tournament", "strategy"]
COUNTS = ["games", "wins", "draws", "timeouts"]
EXPERIMENT = {
    "games": 333,
    "set": {"readings.dying_counter": True, "game.max_turns": 22, "game.start_life": 35},
    "sweep": {"game.power_cost": [4, 5]},
    "variants": {"strong_brute": {"characters.brute.power.damage": 20}},
    "tournament": [
        {"name": "duels", "characters": THREE, "strategies": BOTH, "mirrors": True},
        {"name": "mixed", "players": 3, "characters": THREE, "strategies": BOTH, "mix": True},
        {"name": "exact", "seats": ["brute:greedy", "healer:hoarder"]},
    ],
}


@pytest.fixture(scope="module")
def results():
    return results_of(**EXPERIMENT)


def indexed(table, *keys):
    return table.set_index([*SETTING, *keys]).sort_index()


def assert_same(one, other):
    pd.testing.assert_series_equal(one, other, check_names=False, rtol=1e-12, atol=1e-14)


def test_every_table_starts_alike_and_has_no_gaps(results):
    for table in results.tables.values():
        assert list(table.columns[:4]) == ["variant", "game.power_cost", "tournament", "players"]
        assert table["game.power_cost"].dtype == np.int64
        assert len(table)
        assert table.notna().all(axis=None)


@pytest.mark.parametrize(("name", "keys"), [("characters", ["character"]), ("seats", ["seat"])])
def test_pooled_counts_are_sums_of_matchups(results, name, keys):
    table = indexed(results.tables[name], *keys)
    assert table[COUNTS].equals(results.matchups.groupby([*SETTING, *keys])[COUNTS].sum())
    assert table["win_rate"].equals(table["wins"] / table["games"])
    assert table["win_rate"].between(table["ci_low"], table["ci_high"]).all()
    assert table[["draws", "timeouts"]].any().all()


def test_strategies_are_listed_only_where_they_meet(results):
    met = results.matchups[results.matchups["tournament"] != "duels"]
    assert indexed(results.strategies)[COUNTS].equals(met.groupby(SETTING)[COUNTS].sum())


def test_head_to_head_pools_both_seatings_of_duels(results):
    duels = results.matchups[results.matchups["players"] == 2]
    duels = duels.assign(opponent=duels["character"].to_numpy().reshape(-1, 2)[:, ::-1].ravel())
    keys = ["character", "opponent"]
    expected = duels.groupby([*SETTING, *keys])[COUNTS].sum()
    assert indexed(results.head_to_head, *keys)[COUNTS].equals(expected)


def test_one_seat_has_the_same_interval_in_every_table(results):
    ends = [
        indexed(table[table["tournament"] == "exact"])[["ci_low", "ci_high"]]
        for table in (results.matchups, results.characters, results.seats, results.strategies)
    ]
    assert all(table.equals(ends[0]) for table in ends)


def test_gaps_are_the_largest_distances_from_a_fair_share(results):
    for gap, table in (("character_gap", results.characters), ("seat_gap", results.seats)):
        rates = indexed(table)["win_rate"]
        distances = (rates - rates.groupby(SETTING).transform("mean")).abs()
        assert_same(indexed(results.summary)[gap], distances.groupby(SETTING).max())
    characters = results.characters
    assert_same(characters["fair_share"], characters.groupby(SETTING)["win_rate"].transform("mean"))


def test_a_game_counts_once_for_each_strategy_in_it(results):
    games = results.matchups.drop_duplicates([*SETTING, "lineup"]).groupby(SETTING)
    summary, lengths = indexed(results.summary), indexed(results.lengths)
    assert_same(summary["games"], games["games"].sum())
    assert_same(summary["games"], lengths["games"].groupby(SETTING).sum())
    assert_same(summary["mean_turns"], games["mean_turns"].mean())
    turns = (lengths["games"] * lengths["turns"]).groupby(SETTING).sum()
    assert_same(summary["mean_turns"], turns / summary["games"])
    assert_same(summary["timeout_share"], games["timeouts"].sum() / summary["games"])
    assert_same(summary["draw_share"], games["draws"].sum() / summary["games"])


def test_the_first_seat_edge_follows_from_the_seats(results):
    rates = results.seats.query("tournament == 'duels'").groupby(SETTING)["win_rate"]
    summary = indexed(results.summary.query("tournament == 'duels'"))
    assert_same(summary["first_seat_edge"], rates.first() - rates.mean())


def test_actions_add_up_to_the_powers_and_cards_played(results):
    actions = results.actions.merge(results.characters[[*SETTING, "character", "games"]])
    actions["uses"] = actions["uses_per_game"] * actions["games"]
    summary = indexed(results.summary)
    powers = actions.query("kind == 'power'").groupby(SETTING)["uses"].sum()
    assert_same(summary["powers_per_game"], powers / summary["games"])
    plays = actions.query("kind == 'card'").groupby([*SETTING, "source"])["uses"].sum()
    cards = indexed(results.cards, "card")["plays_per_game"]
    np.testing.assert_allclose(cards * summary["games"], plays, rtol=1e-12)


def test_actions_name_their_sources(results):
    rows = results.actions[results.actions["variant"] == results.reference]
    brute = rows.query("tournament == 'exact' and character == 'brute'").set_index("source")
    each = brute[["damage_per_game", "mana_per_game"]].div(brute["uses_per_game"], axis=0)
    assert each.loc["power"].tolist() == pytest.approx([14, 0])
    assert each.loc["small_straight", "mana_per_game"] == 0
    assert 1.5 < each.loc["double_clover", "mana_per_game"] <= 2


def test_delta_is_the_difference_from_the_variant_compared_to(results):
    table = results.characters
    keys = ["tournament", "strategy", "character"]
    joined = table.merge(table, left_on=["compared_to", *keys], right_on=["variant", *keys])
    assert len(joined) == len(table)
    assert joined["delta_x"].equals(joined["win_rate_x"] - joined["win_rate_y"])


def test_a_paired_delta_is_tighter_than_the_rates_it_compares():
    variants = {"nudged": {"characters.brute.power.damage": 15}}
    table = results_of(
        games=5_000, variants=variants, tournament=[{"characters": THREE}]
    ).characters
    nudged = table.query("variant == 'nudged' and character == 'brute'").iloc[0]
    assert nudged["delta_low"] > 0
    assert nudged["delta_high"] - nudged["delta_low"] < (nudged["ci_high"] - nudged["ci_low"]) / 2


@pytest.mark.parametrize(
    "change",
    [
        {"game.power_cost": 5},
        {"characters.brute.power.cost": 5},
        {"characters.mystic.power.damage": 40},
        {"game.start_mana.3": 4},
        {"name": "Another name"},
    ],
    ids=str,
)
def test_a_variant_that_changes_nothing_differs_by_exactly_nothing(change):
    results = results_of(games=50, variants={"same": change}, tournament=[{"characters": THREE}])
    assert (results.characters[["delta", "delta_low", "delta_high"]] == 0).all(axis=None)


def test_a_real_change_that_went_unseen_is_not_called_nothing():
    variants = {"rare": {"series.five_of_a_kind.mana": 4}}
    table = results_of(games=2, variants=variants, tournament=[{"characters": THREE}]).characters
    rare = table.query("variant == 'rare'")
    assert (rare["delta"] == 0).all()
    assert (rare["delta_high"] > 0.1).all()


@pytest.mark.parametrize("games", [1, 3, 40])
@pytest.mark.parametrize(
    "changes",
    [{}, {"characters.brute.start_life": 5_000}, {"game.max_turns": 1}],
    ids=["even", "brute always wins", "nobody wins"],
)
def test_every_rate_has_an_interval(games, changes):
    tournaments = [
        {"name": "duels", "characters": THREE, "strategies": BOTH, "mix": True},
        {"name": "alone", "characters": ["rogue"], "mirrors": True},
    ]
    results = results_of(games=games, set=changes, tournament=tournaments)
    for table in results.tables.values():
        if "win_rate" in table:
            assert table["win_rate"].between(table["ci_low"], table["ci_high"]).all()
            assert ((table["ci_low"] >= 0) & (table["ci_high"] <= 1)).all()
            assert (table["ci_high"] - table["ci_low"] > 0.01).all()


def test_a_series_of_one_character_is_listed_for_it_alone():
    bonus = {"pattern": "pair", "damage": 1}
    add = {"characters.brute.series.bonus": bonus}
    table = results_of(games=200, add=add, tournament=[{"characters": THREE}]).actions
    assert table.query("source == 'bonus'")["character"].tolist() == ["brute"]


def test_swept_lists_become_text_and_flags_stay_flags():
    sweep = {"game.start_mana": [[0, 1, 0, 0]], "readings.card_optional": [True]}
    summary = results_of(games=1, sweep=sweep, tournament=[{"characters": THREE}]).summary
    assert summary["game.start_mana"].item() == "[0, 1, 0, 0]"
    assert summary["readings.card_optional"].dtype == bool


def test_what_a_run_measures_as_it_plays_matches_the_tables():
    games = Games(games=500, tournament=[{"characters": THREE, "strategies": BOTH}])
    results, (tournament,) = Results(games), games.plan.tournaments
    table = results.characters
    reach = np.maximum(table["ci_high"] - table["win_rate"], table["win_rate"] - table["ci_low"])
    assert is_precise(games, replace(tournament, precision=reach.max()))
    assert not is_precise(games, replace(tournament, precision=reach.max() * 0.999))
